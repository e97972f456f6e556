"""The distributions of choices among classes."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control import map_fn
from fuseflow.frontend.distributions.base import (
    FULLY_REPARAMETERIZED,
    NOT_REPARAMETERIZED,
    Distribution,
    RegisterKL,
    derived_seed,
)
from fuseflow.frontend.distributions.vectors import OverLastAxis
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, assertions, maths, random
from fuseflow.frontend.ops.nn import cross_entropy
from fuseflow.frontend.ops.nn.activations import softplus
from fuseflow.frontend.ops.nn.softmax import log_softmax, softmax


class _Choice(Distribution):
    def _logits_or_probs(self, arguments: dict[str, Any]) -> Tensor:
        """Initialises from the constructor's `locals()`, and gives whichever of the two it has."""
        if (arguments["logits"] is None) == (arguments["probs"] is None):
            raise ValueError("Must pass probs or logits, but not both.")
        [given] = self._set_up(arguments, "probs" if arguments["logits"] is None else "logits")
        self.dtype = dtypes.as_dtype(arguments.get("dtype") or self.dtype)
        self.reparameterization_type = NOT_REPARAMETERIZED
        return given


@export("distributions.Bernoulli")
class Bernoulli(_Choice):
    """1 with probability `probs`, which is `sigmoid(logits)`, and otherwise 0."""

    def __init__(
        self,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = dtypes.int32,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Bernoulli",
    ) -> None:
        given = self._logits_or_probs(locals())
        if probs is None:
            self.logits, self.probs = given, maths.sigmoid(given)
        else:
            self.probs = self._checked(given, lambda p: assertions.assert_non_negative(p * (1 - p)))
            self.logits = maths.log(self.probs) - maths.log1p(-self.probs)

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        u = random.random_uniform(self._draws_shape(n), dtype=self.probs.dtype, seed=seed)
        return maths.cast(u < self.probs, self.dtype)

    def _log_prob(self, x: Tensor) -> Tensor:
        x = maths.cast(x, self.logits.dtype)
        x = self._checked(x, lambda x: assertions.assert_equal(x * x, x, message="An event must be 0 or 1"))
        labels, logits = x * arrays.ones_like(self.logits), self.logits * arrays.ones_like(x)
        return -cross_entropy.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits)

    def _entropy(self) -> Tensor:
        return self.logits * maths.sigmoid(-self.logits) + softplus(-self.logits)

    def _mean(self) -> Tensor:
        return self.probs

    def _variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def _mode(self) -> Tensor:
        return maths.cast(self.probs > 0.5, self.dtype)


@RegisterKL(Bernoulli, Bernoulli)
def _between_bernoullis(a: Bernoulli, b: Bernoulli, name: str | None = None) -> Tensor:
    with name_scope(name, "kl_bernoulli_bernoulli"):
        one, zero = (
            maths.sigmoid(sign * a.logits) * (softplus(-sign * b.logits) - softplus(-sign * a.logits))
            for sign in (1, -1)
        )
        return one + zero


class _Classes(_Choice, OverLastAxis):
    """The last axis of `logits` and `probs` is that of the classes."""

    def _set_classes(self, arguments: dict[str, Any]) -> None:
        given = self._logits_or_probs(arguments)
        given.shape.with_rank_at_least(1)
        if arguments["probs"] is None:
            self.logits, self.probs = given, softmax(given)
        else:
            self.probs = self._checked(given, assertions.assert_non_negative, self._assert_sums_to_one)
            self.logits = maths.log(self.probs)
        self.event_size = arrays.shape(given)[-1]

    def _draw_classes(self, n: Any, seed: int | None) -> Tensor:
        draws = random.multinomial(
            arrays.reshape(self.logits, [-1, self.event_size]), n, seed, output_dtype=dtypes.int32
        )
        return arrays.reshape(arrays.transpose(draws), self._draws_shape(n))

    def _one_hot(self, classes: Tensor) -> Tensor:
        return arrays.one_hot(classes, self.event_size, dtype=self.dtype)

    def _class_entropy(self) -> Tensor:
        return -maths.reduce_sum(log_softmax(self.logits) * self.probs, -1)


@export("distributions.Categorical")
class Categorical(_Classes):
    """The index of a class, drawn with probabilities `probs`, which is `softmax(logits)`."""

    def __init__(
        self,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = dtypes.int32,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Categorical",
    ) -> None:
        self._set_classes(locals())

    _event_shape, _event_shape_tensor = Distribution._event_shape, Distribution._event_shape_tensor
    _entropy = _Classes._class_entropy

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        return maths.cast(self._draw_classes(n, seed), self.dtype)

    def _log_prob(self, k: Tensor) -> Tensor:
        k = k if k.dtype.is_integer else maths.cast(k, dtypes.int32)
        labels = k * arrays.ones_like(self.logits[..., 0], k.dtype)
        logits = self.logits * arrays.ones_like(k[..., None], self.logits.dtype)
        return -cross_entropy.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)

    def _cdf(self, k: Tensor) -> Tensor:
        """The probability of a class below `k`: TensorFlow 1.15 leaves out `k` itself."""
        is_below = arrays.range(self.event_size) < maths.cast(k, dtypes.int32)[..., None]
        return maths.reduce_sum(self.probs * maths.cast(is_below, self.probs.dtype), -1)

    def _mode(self) -> Tensor:
        return maths.cast(maths.argmax(self.logits, -1), self.dtype)


@export("contrib.distributions.OneHotCategorical")
class OneHotCategorical(_Classes):
    """Categorical, with each class as a one-hot vector."""

    def __init__(
        self,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = dtypes.int32,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "OneHotCategorical",
    ) -> None:
        self._set_classes(locals())

    _entropy = _Classes._class_entropy

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        return self._one_hot(self._draw_classes(n, seed))

    def _log_prob(self, x: Tensor) -> Tensor:
        x = self._checked(maths.cast(x, self.logits.dtype), assertions.assert_non_negative, self._assert_sums_to_one)
        return maths.reduce_sum(x * log_softmax(self.logits), -1)

    def _mode(self) -> Tensor:
        return self._one_hot(maths.argmax(self.logits, -1))


@RegisterKL(Categorical, Categorical)
@RegisterKL(OneHotCategorical, OneHotCategorical)
def _between_categoricals(a: _Classes, b: _Classes, name: str | None = None) -> Tensor:
    with name_scope(name, "kl_categorical_categorical"):
        return maths.reduce_sum(softmax(a.logits) * (log_softmax(a.logits) - log_softmax(b.logits)), -1)


@export("contrib.distributions.RelaxedOneHotCategorical")
class RelaxedOneHotCategorical(_Classes):
    """The Gumbel-softmax distribution: points of the simplex, which come nearer to one-hot as `temperature` falls."""

    def __init__(
        self,
        temperature: Any,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "RelaxedOneHotCategorical",
    ) -> None:
        self._set_classes(locals())
        self.reparameterization_type = FULLY_REPARAMETERIZED
        self.temperature = self._checked(convert_to_tensor(temperature, self.dtype), assertions.assert_positive)

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        shape = arrays.concat([[n], arrays.shape(self.logits)], 0)
        u = random.random_uniform(shape, np.finfo(self.dtype.numpy).tiny, 1.0, self.dtype, seed)
        return softmax((self.logits - maths.log(-maths.log(u))) / self.temperature[..., None])

    def _log_prob(self, x: Tensor) -> Tensor:
        logs = maths.log(self._checked(x, assertions.assert_positive, self._assert_sums_to_one))
        count = maths.cast(self.event_size, self.dtype)
        terms = log_softmax(self.logits - logs * self.temperature[..., None]) - logs
        return maths.lgamma(count) + (count - 1) * maths.log(self.temperature) + maths.reduce_sum(terms, -1)


@export("distributions.Multinomial")
class Multinomial(_Classes):
    """How often each class comes up in `total_count` draws."""

    def __init__(
        self,
        total_count: Any,
        logits: Any = None,
        probs: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Multinomial",
    ) -> None:
        self._set_classes(locals())
        self.total_count = self._checked(convert_to_tensor(total_count, self.dtype), assertions.assert_non_negative)

    def _batch_shape(self) -> TensorShape:
        return self._mean().shape[:-1]

    def _batch_shape_tensor(self) -> Tensor:
        return arrays.shape(self._mean())[:-1]

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        def draw(row: tuple[Tensor, Tensor]) -> Tensor:
            logits, count = row
            classes = random.multinomial(logits[None], n * count, seed)
            return maths.reduce_sum(self._one_hot(arrays.reshape(classes, [n, count])), 1)

        shape = arrays.shape(self._mean())
        logits = arrays.reshape(arrays.broadcast_to(self.logits, shape), [-1, self.event_size])
        counts = arrays.reshape(arrays.broadcast_to(maths.cast(self.total_count, dtypes.int32), shape[:-1]), [-1])
        draws = arrays.transpose(map_fn(draw, (logits, counts), self.dtype), [1, 0, 2])
        return arrays.reshape(draws, arrays.concat([[n], shape], 0))

    def _log_prob(self, counts: Tensor) -> Tensor:
        counts = self._checked(
            counts,
            assertions.assert_non_negative,
            lambda x: assertions.assert_equal(maths.reduce_sum(x, -1), self.total_count),
        )
        terms = counts * log_softmax(self.logits) - maths.lgamma(counts + 1)
        return maths.lgamma(self.total_count + 1) + maths.reduce_sum(terms, -1)

    def _mean(self) -> Tensor:
        return self.total_count[..., None] * self.probs

    def _variance(self) -> Tensor:
        return self._mean() * (1 - self.probs)

    def _covariance(self) -> Tensor:
        return arrays.matrix_set_diag(-self._mean()[..., None] * self.probs[..., None, :], self._variance())


@export("distributions.DirichletMultinomial")
class DirichletMultinomial(OverLastAxis):
    """Multinomial, with probabilities that are drawn from a Dirichlet distribution."""

    def __init__(
        self,
        total_count: Any,
        concentration: Any,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "DirichletMultinomial",
    ) -> None:
        [self.concentration] = self._set_up(locals(), "concentration", positive=("concentration",))
        self.reparameterization_type = NOT_REPARAMETERIZED
        self.total_count = self._checked(convert_to_tensor(total_count, self.dtype), assertions.assert_non_negative)
        self.total_concentration = maths.reduce_sum(self.concentration, -1)
        self._shares = self.concentration / self.total_concentration[..., None]

    def _batch_shape(self) -> TensorShape:
        return self.total_concentration.shape

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        logits = maths.log(random.random_gamma([n], self.concentration, None, self.dtype, seed))
        classes = arrays.shape(logits)[-1]
        count, second_seed = maths.to_int32(self.total_count), derived_seed(seed, "dirichlet_multinomial")
        draws = random.multinomial(arrays.reshape(logits, [-1, classes]), count, second_seed)
        counts = maths.reduce_sum(arrays.one_hot(draws, classes, dtype=self.dtype), -2)
        return arrays.reshape(counts, arrays.shape(logits))

    def _log_prob(self, counts: Tensor) -> Tensor:
        counts = self._checked(
            counts,
            assertions.assert_non_negative,
            lambda x: assertions.assert_equal(maths.reduce_sum(x, -1), self.total_count),
            lambda x: assertions.assert_equal(x, maths.floor(x), message="The counts must be whole numbers"),
        )
        orders = maths.lgamma(self.total_count + 1) - maths.reduce_sum(maths.lgamma(counts + 1), -1)
        return orders + maths.lbeta(self.concentration + counts) - maths.lbeta(self.concentration)

    def _mean(self) -> Tensor:
        """Here, as in TensorFlow 1.15, a batch of counts needs a last axis of 1."""
        return self.total_count * self._shares

    def _spread(self) -> Tensor:
        """The mean, times the ratio of the variance to a Multinomial's."""
        total = self.total_concentration[..., None]
        return (self.total_count + total) / (1 + total) * self._mean()

    def _variance(self) -> Tensor:
        return self._spread() * (1 - self._shares)

    def _covariance(self) -> Tensor:
        return arrays.matrix_set_diag(-self._spread()[..., None] * self._shares[..., None, :], self._variance())
