"""The Distribution base class, and the table of Kullback-Leibler divergences."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, Self

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import FLOATS, convert_alike
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, assertions, maths
from fuseflow.frontend.ops.basic import identity, with_dependencies


@export("distributions.ReparameterizationType")
@dataclass(frozen=True)
class ReparameterizationType:
    """Whether gradients flow from a distribution's samples to its parameters."""

    rep_type: str


FULLY_REPARAMETERIZED = ReparameterizationType("FULLY_REPARAMETERIZED")
NOT_REPARAMETERIZED = ReparameterizationType("NOT_REPARAMETERIZED")

# How a quantity follows from another, for a distribution that defines only the other.
_DERIVED: dict[str, tuple[str, Callable[[Tensor], Tensor]]] = {
    "prob": ("log_prob", maths.exp),
    "log_prob": ("prob", maths.log),
    "cdf": ("log_cdf", maths.exp),
    "log_cdf": ("cdf", maths.log),
    "survival_function": ("cdf", lambda p: 1.0 - p),
    "log_survival_function": ("cdf", lambda p: maths.log1p(-p)),
    "stddev": ("variance", maths.sqrt),
    "variance": ("stddev", maths.square),
}


def _statistic(quantity: str, doc: str) -> Callable[..., Tensor]:
    def method(self: Distribution, name: str = quantity) -> Tensor:
        with name_scope(self.name), name_scope(name):
            return self._compute(quantity)

    method.__doc__ = doc
    return method


def _function(quantity: str, doc: str) -> Callable[..., Tensor]:
    def method(self: Distribution, value: Any, name: str = quantity) -> Tensor:
        with name_scope(self.name), name_scope(name, values=[value]):
            return self._compute(quantity, convert_to_tensor(value, name="value", preferred_dtype=self.dtype))

    method.__doc__ = doc
    return method


@export("distributions.Distribution")
class Distribution:
    """A batch of distributions. A sample has the shape `sample_shape + batch_shape + event_shape`.

    A subclass defines the methods that it can, with an underscore before their names, and `_sample_n(n, seed)`.
    """

    def __init__(
        self,
        dtype: Any,
        reparameterization_type: ReparameterizationType,
        validate_args: bool,
        allow_nan_stats: bool,
        parameters: dict[str, Any] | None = None,
        graph_parents: list[Tensor] | None = None,
        name: str | None = None,
    ) -> None:
        self.dtype, self.reparameterization_type = dtype, reparameterization_type
        self.validate_args, self.allow_nan_stats = validate_args, allow_nan_stats
        self.parameters = {key: x for key, x in (parameters or {}).items() if key not in ("self", "__class__")}
        self._graph_parents = graph_parents or []
        with name_scope(name, type(self).__name__) as self.name:
            pass

    def _set_up(self, arguments: dict[str, Any], *names: str, positive: tuple[str, ...] = ()) -> list[Tensor]:
        """Initialises a continuous distribution from its constructor's `locals()`, and gives the named parameters."""
        tensors = convert_alike(type(self).__name__, FLOATS, {name: arguments[name] for name in names})
        options = arguments["validate_args"], arguments["allow_nan_stats"], dict(arguments), None, arguments["name"]
        Distribution.__init__(self, tensors[0].dtype.base_dtype, FULLY_REPARAMETERIZED, *options)
        with name_scope(self.name):
            self._graph_parents = [
                identity(self._checked(x, assertions.assert_positive) if name in positive else x, name)
                for name, x in zip(names, tensors)
            ]
            reduce(arrays.broadcast_static_shape, (x.shape for x in tensors))
        return self._graph_parents

    def _checked(self, x: Tensor, *checks: Callable[[Tensor], Any]) -> Tensor:
        return with_dependencies([check(x) for check in checks], x) if self.validate_args else x

    def _where_defined(self, is_defined: Tensor, value: Tensor) -> Tensor:
        """A statistic that is NaN, or without `allow_nan_stats` an error, where it does not exist."""
        if self.allow_nan_stats:
            return arrays.where_v2(is_defined, value, convert_to_tensor(np.nan, value.dtype))
        message = f"A statistic of {self.name} is not defined for these parameters"
        return with_dependencies([assertions.Assert(maths.reduce_all(is_defined), [message])], value)

    def _for_batch(self, value: Tensor) -> Tensor:
        """`value`, repeated for the parameters that it does not depend on."""
        return reduce(lambda x, parent: x * arrays.ones_like(parent), self._graph_parents, value)

    def copy(self, **override_parameters_kwargs: Any) -> Self:
        return type(self)(**(self.parameters | override_parameters_kwargs))

    def __repr__(self) -> str:
        shapes = f"batch_shape={self.batch_shape} event_shape={self.event_shape}"
        return f"<tf.distributions.{type(self).__name__} '{self.name}' {shapes} dtype={self.dtype.name}>"

    # Shapes. By default the parameters broadcast to the batch, and an event is a scalar.

    def _batch_shape(self) -> TensorShape:
        shapes = [x.shape for x in self._graph_parents]
        return reduce(arrays.broadcast_static_shape, shapes) if shapes else TensorShape(None)

    def _batch_shape_tensor(self) -> Tensor:
        return reduce(arrays.broadcast_dynamic_shape, map(arrays.shape, self._graph_parents))

    def _event_shape(self) -> TensorShape:
        return TensorShape([])

    def _event_shape_tensor(self) -> Tensor:
        return convert_to_tensor(self.event_shape.as_list(), dtypes.int32)

    @property
    def batch_shape(self) -> TensorShape:
        return TensorShape(self._batch_shape())

    @property
    def event_shape(self) -> TensorShape:
        return TensorShape(self._event_shape())

    batch_shape_tensor = _statistic("batch_shape_tensor", "The shape of the batch of distributions, at run time.")
    event_shape_tensor = _statistic("event_shape_tensor", "The shape of one draw from one distribution, at run time.")

    def is_scalar_batch(self, name: str = "is_scalar_batch") -> Tensor:
        return maths.equal(arrays.size(self.batch_shape_tensor()), 0, name)

    def is_scalar_event(self, name: str = "is_scalar_event") -> Tensor:
        return maths.equal(arrays.size(self.event_shape_tensor()), 0, name)

    # Samples and quantities

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        raise NotImplementedError(f"sample is not implemented for {type(self).__name__}")

    def _draws_shape(self, n: Tensor) -> Tensor:
        return arrays.concat([[n], self.batch_shape_tensor()], 0)

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: str = "sample") -> Tensor:
        """Independent draws from each distribution of the batch."""
        with name_scope(self.name), name_scope(name, values=[sample_shape]):
            sizes = arrays.reshape(convert_to_tensor(sample_shape, dtypes.int32, "sample_shape"), [-1])
            known = constant_value_as_shape(sizes)
            count = known.num_elements()
            draws = self._sample_n(maths.reduce_prod(sizes) if count is None else convert_to_tensor(count), seed)
            samples = arrays.reshape(draws, arrays.concat([sizes, arrays.shape(draws)[1:]], 0))
            samples.set_shape(known.concatenate(self.batch_shape).concatenate(self.event_shape))
            return samples

    def _compute(self, quantity: str, *values: Tensor) -> Tensor:
        if direct := getattr(self, f"_{quantity}", None):
            return direct(*values)
        if quantity in _DERIVED and (other := getattr(self, f"_{_DERIVED[quantity][0]}", None)):
            return _DERIVED[quantity][1](other(*values))
        raise NotImplementedError(f"{quantity} is not implemented for {type(self).__name__}")

    prob = _function("prob", "The probability density or mass.")
    log_prob = _function("log_prob", "The logarithm of the probability density or mass.")
    cdf = _function("cdf", "The cumulative distribution function.")
    log_cdf = _function("log_cdf", "The logarithm of `cdf`.")
    survival_function = _function("survival_function", "`1 - cdf`.")
    log_survival_function = _function("log_survival_function", "The logarithm of `1 - cdf`.")
    quantile = _function("quantile", "The inverse of `cdf`.")
    entropy = _statistic("entropy", "The entropy, in nats.")
    mean = _statistic("mean", "The mean.")
    mode = _statistic("mode", "The most likely value.")
    stddev = _statistic("stddev", "The standard deviation.")
    variance = _statistic("variance", "The variance.")
    covariance = _statistic("covariance", "The covariance matrix of a vector's elements.")

    def kl_divergence(self, other: Distribution, name: str = "kl_divergence") -> Tensor:
        """KL(self || other)."""
        return kl_divergence(self, other, self.allow_nan_stats, name)

    def cross_entropy(self, other: Distribution, name: str = "cross_entropy") -> Tensor:
        """The expectation of `-other.log_prob` under this distribution."""
        with name_scope(name):
            return self.entropy() + self.kl_divergence(other)


def derived_seed(seed: int | None, salt: str) -> int | None:
    """The seed of a distribution's second random op."""
    if seed is None:
        return None
    return int(hashlib.md5(f"{seed}{salt}".encode(), usedforsecurity=False).hexdigest()[:8], 16) & 0x7FFFFFFF


_DIVERGENCES: dict[tuple[type, type], Callable[..., Tensor]] = {}


@export("distributions.RegisterKL")
class RegisterKL:
    """Decorates `function(a, b, name=None)` as the divergence between distributions of these two classes."""

    def __init__(self, dist_cls_a: type, dist_cls_b: type) -> None:
        self._key = dist_cls_a, dist_cls_b

    def __call__(self, kl_fn: Callable[..., Tensor]) -> Callable[..., Tensor]:
        if self._key in _DIVERGENCES:
            raise ValueError(f"KL({self._key[0].__name__} || {self._key[1].__name__}) has already been registered")
        _DIVERGENCES[self._key] = kl_fn
        return kl_fn


@export("distributions.kl_divergence")
def kl_divergence(
    distribution_a: Distribution, distribution_b: Distribution, allow_nan_stats: bool = True, name: str | None = None
) -> Tensor:
    """KL(a || b), by the rule that is registered for the nearest base classes of the two."""
    first, second = type(distribution_a).__mro__, type(distribution_b).__mro__
    keys = [(a, b) for a in first for b in second if (a, b) in _DIVERGENCES]
    if not keys:
        raise NotImplementedError(f"No KL divergence is registered from {first[0].__name__} to {second[0].__name__}")
    nearest = min(keys, key=lambda key: first.index(key[0]) + second.index(key[1]))
    with name_scope("KullbackLeibler"):
        divergence = _DIVERGENCES[nearest](distribution_a, distribution_b, name=name)
        if allow_nan_stats:
            return divergence
        is_defined = ~maths.reduce_any(maths.is_nan(divergence))
        return with_dependencies([assertions.Assert(is_defined, ["The KL divergence is NaN"])], divergence)


export_names(__name__, "FULLY_REPARAMETERIZED NOT_REPARAMETERIZED", "distributions")
