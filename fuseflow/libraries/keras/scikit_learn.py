"""`tf.keras.wrappers.scikit_learn`: a Sequential model as an estimator of scikit-learn's."""

from __future__ import annotations

import copy
import importlib
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from fuseflow.exports import export
from fuseflow.libraries.keras import losses
from fuseflow.libraries.keras.engine.sequential import Sequential
from fuseflow.libraries.keras.engine.structures import leaves
from fuseflow.libraries.keras.losses.functions import categorical_crossentropy
from fuseflow.libraries.keras.serialization import has_arg
from fuseflow.libraries.keras.utils.arrays import to_categorical

_SPACE = "keras.wrappers.scikit_learn"


@export(f"python.{_SPACE}.BaseWrapper")
class BaseWrapper:
    """`build_fn`, or else a subclass's `__call__`, makes a compiled model for each `fit`.

    Each of `sk_params` goes to whichever of that function, `fit`, `predict` and `evaluate` has such a parameter.
    """

    def __init__(self, build_fn: Any = None, **sk_params: Any) -> None:
        self.build_fn, self.sk_params = build_fn, sk_params
        self.check_params(sk_params)

    @property
    def _builder(self) -> Any:
        return self if self.build_fn is None else self.build_fn

    def check_params(self, params: Mapping[str, Any]) -> None:
        takers = self._builder, Sequential.fit, Sequential.predict, Sequential.evaluate
        for name in params:
            if name != "nb_epoch" and not any(has_arg(taker, name) for taker in takers):
                raise ValueError(f"{name} is not a legal parameter: neither `build_fn` nor the model's methods take it")

    def get_params(self, **params: Any) -> dict[str, Any]:
        return self.sk_params | {"build_fn": self.build_fn}

    def set_params(self, **params: Any) -> Self:
        self.check_params(params)
        self.sk_params.update(params)
        return self

    def filter_sk_params(self, fn: Any, override: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The parameters that a function takes, and then `override`."""
        return {name: value for name, value in self.sk_params.items() if has_arg(fn, name)} | dict(override or {})

    def _targets(self, y: Any) -> Any:
        """Classes are one-hot if the loss needs that."""
        loss = self.model.loss
        function = losses.get(loss) if isinstance(loss, str) else getattr(loss, "fn", loss)
        count = getattr(self, "n_classes_", None)
        return to_categorical(y, count) if function is categorical_crossentropy and np.ndim(y) != 2 else y

    def fit(self, x: Any, y: Any, **kwargs: Any) -> Any:
        """Trains a new model, and gives its History."""
        self.model = self._builder(**self.filter_sk_params(self._builder))
        options = copy.deepcopy(self.filter_sk_params(Sequential.fit))  # callbacks have state
        return self.model.fit(x, self._targets(y), **options | kwargs)

    def _evaluate(self, x: Any, y: Any, options: Mapping[str, Any]) -> dict[str, Any]:
        results = self.model.evaluate(x, y, **self.filter_sk_params(Sequential.evaluate, options))
        return dict(zip(self.model.metrics_names, leaves(results)))

    def _predict(self, x: Any, options: Mapping[str, Any]) -> Any:
        return self.model.predict(x, **self.filter_sk_params(Sequential.predict, options))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model")

    def __sklearn_tags__(self) -> Any:
        """scikit-learn asks for these since 1.6. It is of no type, as it was, so its folds are not stratified."""
        utils = importlib.import_module("sklearn.utils")
        return utils.Tags(estimator_type=None, target_tags=utils.TargetTags(required=True))


@export(f"{_SPACE}.KerasClassifier")
class KerasClassifier(BaseWrapper):
    """Targets are labels of any type, or one-hot rows."""

    def fit(self, x: Any, y: Any, **kwargs: Any) -> Any:
        y = np.asarray(y)
        if y.ndim not in (1, 2):
            raise ValueError(f"Invalid shape for y: {y.shape}. It must be a vector of labels, or one-hot rows")
        self.classes_ = np.arange(y.shape[1]) if _is_one_hot(y) else np.unique(y)
        self.n_classes_ = len(self.classes_)
        return super().fit(x, self._numbered(y), **kwargs)

    def _numbered(self, y: Any) -> Any:
        return y if _is_one_hot(y) else np.searchsorted(self.classes_, y)

    def predict(self, x: Any, **kwargs: Any) -> np.ndarray:
        """The likeliest labels. A model with one output gives a column."""
        chances = self._predict(x, kwargs)
        return self.classes_[chances.argmax(-1) if chances.shape[-1] > 1 else (chances > 0.5).astype(int)]

    def predict_proba(self, x: Any, **kwargs: Any) -> np.ndarray:
        """The chance of each class."""
        chances = self._predict(x, kwargs)
        return np.hstack([1 - chances, chances]) if chances.shape[1] == 1 else chances

    def score(self, x: Any, y: Any, **kwargs: Any) -> Any:
        """The accuracy, which the model must have been compiled with."""
        results = self._evaluate(x, self._targets(self._numbered(np.asarray(y))), kwargs)
        if (accuracy := results.get("acc", results.get("accuracy"))) is None:
            raise ValueError('The model does not compute its accuracy. Compile it with metrics=["accuracy"]')
        return accuracy


def _is_one_hot(y: np.ndarray) -> bool:
    return y.ndim == 2 and y.shape[1] > 1


@export(f"{_SPACE}.KerasRegressor")
class KerasRegressor(BaseWrapper):
    """Targets are numbers."""

    def predict(self, x: Any, **kwargs: Any) -> np.ndarray:
        """The model's outputs, without their axes of size 1."""
        return np.squeeze(self._predict(x, kwargs))

    def score(self, x: Any, y: Any, **kwargs: Any) -> Any:
        """The loss, negated so that more is better."""
        return -self._evaluate(x, y, kwargs)["loss"]
