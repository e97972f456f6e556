"""The part of a layer that owns variables and inner layers, and finds them among what is assigned to it."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.frontend.variables.partitioned import parts_of
from fuseflow.libraries.keras import constraints, initializers, regularizers
from fuseflow.libraries.keras.backend.graph_state import track_variable
from fuseflow.libraries.keras.backend.sessions import batch_get_value, batch_set_value
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.engine.structures import leaves, unique
from fuseflow.libraries.objects.module import Module
from fuseflow.libraries.objects.trackable import NoDependency, is_container, is_trackable

AUTO, ON_READ = tf.VariableSynchronization.AUTO, tf.VariableSynchronization.ON_READ


def own_list() -> Any:
    """An attribute that starts as an empty list, even if a subclass sets others before it calls the constructor."""
    return functools.cached_property(lambda self: [])


def has_weights(value: Any) -> bool:
    return hasattr(type(value), "trainable_weights") and hasattr(type(value), "non_trainable_weights")


def contents(items: Iterable[Any]) -> list[Any]:
    """The items, with each list and dictionary replaced by what it holds now."""
    return [leaf for item in items for leaf in (_held(item) if is_container(item) else [item])]


def _held(container: Any) -> list[Any]:
    if isinstance(container, dict):
        is_sortable = {type(key) for key in container} in ({str}, {int})
        container = [container[key] for key in (sorted(container) if is_sortable else container)]
    return contents(item for item in container if not isinstance(item, int | float | str))


def make_variable(name: Any, shape: Any, dtype: Any, initializer: Any, **options: Any) -> tf.Variable:
    """A new variable in the current name scope, whatever the variable scope. It is whole, as in TensorFlow."""
    options.pop("partitioner", None)
    if isinstance(initializer, type):
        initializer = initializer()
    if callable(initializer):
        initializer = functools.partial(initializer, shape, dtype=dtype)
    options["use_resource"] = options.get("use_resource") is not False
    return tf.Variable(initializer, name=name, dtype=dtype, **options)


class Weighted(Module):
    """Its weights are its own variables, and then those of the layers among its attributes."""

    _TF_MODULE_IGNORED_PROPERTIES = Module._TF_MODULE_IGNORED_PROPERTIES | {"_inbound_nodes", "_outbound_nodes"}
    _trainable, built = True, False
    _dtype: str | None = None

    _trainable_weights = own_list()
    _non_trainable_weights = own_list()
    _layers = own_list()  # layers, templates, and the lists and dictionaries that may hold some

    @property
    def dtype(self) -> Any:
        """The name of the weights' type. If none was given, it is that of the first input."""
        return self._dtype

    @property
    def trainable(self) -> bool:
        """Setting it sets that of the inner layers too, but as in TensorFlow 1.15, not of those in lists."""
        return self._trainable

    @trainable.setter
    def trainable(self, value: bool) -> None:
        self._trainable = value
        for layer in self._layers:
            if isinstance(layer, Weighted):
                layer.trainable = value

    def __setattr__(self, name: str, value: Any) -> None:
        old = vars(self).get(name)
        if old is not None and old is not value and self._setattr_tracking:
            self._release(name, old)
        object.__setattr__(self, name, value.value if isinstance(value, NoDependency) else value)
        if self._setattr_tracking and name not in _LISTS:
            self._adopt(name, value)

    def __delattr__(self, name: str) -> None:
        self._release(name, vars(self).get(name))
        object.__delattr__(self, name)

    def _adopt(self, name: str, value: Any) -> None:
        if (has_weights(value) or is_container(value)) and not any(value is known for known in self._layers):
            self._layers.append(value)
        for variable in leaves(value):
            if isinstance(variable, tf.Variable) and variable._gradient_target().op is variable.op:  # not an update
                self._keep_weight(variable, variable.trainable)
        if is_trackable(value):
            self._track_trackable(value, name, overwrite=True)

    def _release(self, name: str, old: Any) -> None:
        """Forgets what an attribute held, unless another holds it too."""
        if not is_trackable(old) or name in _LISTS:
            return
        if self._dependencies.get(name) is old:
            del self._dependencies[name]
        if not any(value is old for key, value in vars(self).items() if key != name):
            for items in (self._layers, self._trainable_weights, self._non_trainable_weights):
                items[:] = [item for item in items if item is not old]

    def _keep_weight(self, variable: Any, trainable: bool) -> None:
        if not any(variable is known for known in self._trainable_weights + self._non_trainable_weights):
            (self._trainable_weights if trainable else self._non_trainable_weights).append(variable)
            for part in parts_of(variable):
                track_variable(part)

    def _holders(self) -> list[Any]:
        return unique(item for item in contents(self._layers) if has_weights(item))

    def _inner_layers(self) -> list[Any]:
        return [holder for holder in self._holders() if isinstance(holder, Weighted)]

    def _all_layers(self) -> list[Any]:
        """This layer, and all within it at any depth."""
        return unique([self, *(layer for inner in self._inner_layers() for layer in inner._all_layers())])

    def _gathered(self, attribute: str) -> list[Any]:
        return [item for holder in self._holders() for item in getattr(holder, attribute, ())]

    def add_weight(
        self,
        name: Any = None,
        shape: Any = None,
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        trainable: bool | None = None,
        constraint: Any = None,
        partitioner: Any = None,
        use_resource: bool | None = None,
        synchronization: Any = AUTO,
        aggregation: Any = tf.VariableAggregation.NONE,
        **kwargs: Any,
    ) -> Any:
        """A new variable of the layer. By default floats start as Glorot's uniform numbers, and others as zeros."""
        if unknown := kwargs.keys() - {"getter", "collections", "experimental_autocast"}:
            raise TypeError(f"Unknown keyword argument of add_weight: {', '.join(sorted(unknown))}")
        dtype = tf.as_dtype(dtype or self.dtype or floatx()).base_dtype
        self._dtype = self._dtype or dtype.name
        trainable = checked_trainable(trainable, synchronization)
        if initializer is None:
            initializer = "glorot_uniform" if dtype.is_floating else "zeros"
        variable = kwargs.get("getter", make_variable)(
            name=name,
            shape=() if shape is None else shape,
            dtype=dtype,
            initializer=initializers.get(initializer),
            trainable=trainable and self.trainable,
            constraint=constraints.get(constraint),
            partitioner=partitioner,
            use_resource=use_resource,
            collections=kwargs.get("collections"),
            synchronization=synchronization,
            aggregation=aggregation,
        )
        self._register(name, variable, trainable, regularizers.get(regularizer))
        return variable

    def _register(self, name: Any, variable: Any, trainable: bool, regularizer: Any) -> None:
        self._keep_weight(variable, trainable)
        if name is not None and is_trackable(variable):
            self._track_trackable(variable, name, overwrite=True)
        for part in parts_of(variable) if regularizer is not None else ():
            self.add_loss(functools.partial(_penalty, regularizer, part))

    add_loss: Any

    def add_variable(self, *args: Any, **kwargs: Any) -> Any:
        """The old name of `add_weight`."""
        return self.add_weight(*args, **kwargs)

    @property
    def trainable_weights(self) -> list[Any]:
        return self._trainable_weights + self._gathered("trainable_weights") if self.trainable else []

    @property
    def non_trainable_weights(self) -> list[Any]:
        if self.trainable:
            return self._non_trainable_weights + self._gathered("non_trainable_weights")
        return self._trainable_weights + self._non_trainable_weights + self._gathered("weights")

    @property
    def weights(self) -> list[Any]:
        return self.trainable_weights + self.non_trainable_weights

    variables = property(lambda self: self.weights)
    trainable_variables = property(lambda self: self.trainable_weights)
    non_trainable_variables = property(lambda self: self.non_trainable_weights)

    def get_weights(self) -> list[Any]:
        """The values of `weights`."""
        return batch_get_value(self.weights)

    def set_weights(self, weights: Sequence[Any]) -> None:
        """Gives `weights` these values, or if one does not fit, changes none."""
        variables = self.weights
        if len(variables) != len(weights):
            raise ValueError(f"Layer {self.name} has {len(variables)} weights, but `set_weights` got {len(weights)}")
        for variable, value in zip(variables, weights):
            if not variable.shape.is_compatible_with(np.shape(value)):
                raise ValueError(
                    f"The shape {variable.shape} of {variable.name} is not compatible with the provided weight shape "
                    f"{np.shape(value)}"
                )
        batch_set_value(zip(variables, weights))

    def count_params(self) -> int:
        """The number of elements in the layer's weights."""
        if not self.built:
            raise ValueError(f"Layer {self.name} isn't built, so it has no weights to count. Call it, or its `build`")
        return count_elements(self.weights)


_LISTS = frozenset({"_layers", "_trainable_weights", "_non_trainable_weights", "_losses", "_updates", "_metrics"})


def count_elements(weights: Iterable[Any]) -> int:
    return sum(weight.shape.num_elements() for weight in unique(weights))


def checked_trainable(trainable: bool | None, synchronization: Any) -> bool:
    if trainable and synchronization is ON_READ:
        raise ValueError("Synchronization value can be set to VariableSynchronization.ON_READ only if not trainable")
    return synchronization is not ON_READ if trainable is None else bool(trainable)


def _penalty(regularizer: Any, variable: Any) -> Any:
    with variable.graph.as_default(), tf.init_scope(), tf.name_scope(f"{variable.name.split(':')[0]}/Regularizer/"):
        return regularizer(variable)
