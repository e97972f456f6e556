"""The distributions of real vectors and larger events."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.distributions.base import Distribution, RegisterKL, kl_divergence
from fuseflow.frontend.distributions.continuous import Normal
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, assertions, maths, random
from fuseflow.frontend.ops.maths.arithmetic import xlogy


class OverLastAxis(Distribution):
    """A distribution with one parameter, whose last axis is that of an event."""

    def _batch_shape(self) -> TensorShape:
        return self._graph_parents[0].shape[:-1]

    def _batch_shape_tensor(self) -> Tensor:
        return arrays.shape(self._graph_parents[0])[:-1]

    def _event_shape(self) -> TensorShape:
        return TensorShape([self._graph_parents[0].shape[-1]])

    def _event_shape_tensor(self) -> Tensor:
        return arrays.shape(self._graph_parents[0])[-1:]

    @staticmethod
    def _assert_sums_to_one(x: Tensor) -> Any:
        return assertions.assert_near(maths.reduce_sum(x, -1), arrays.ones([], x.dtype), message="The sum must be 1")


@export("distributions.Dirichlet")
class Dirichlet(OverLastAxis):
    """The distribution on the simplex with a density in proportion to `prod(x**(concentration - 1))`."""

    def __init__(
        self, concentration: Any, validate_args: bool = False, allow_nan_stats: bool = True, name: str = "Dirichlet"
    ) -> None:
        [self.concentration] = self._set_up(locals(), "concentration", positive=("concentration",))
        self._total = maths.reduce_sum(self.concentration, -1, keepdims=True)
        self.total_concentration = self._total[..., 0]

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        gammas = random.random_gamma([n], self.concentration, None, self.dtype, seed)
        return gammas / maths.reduce_sum(gammas, -1, keepdims=True)

    def _log_prob(self, x: Tensor) -> Tensor:
        x = self._checked(x, assertions.assert_positive, self._assert_sums_to_one)
        return maths.reduce_sum(xlogy(self.concentration - 1, x), -1) - maths.lbeta(self.concentration)

    def _expected_logs(self, weights: Tensor) -> Tensor:
        """The expectation of `sum(weights * log(x))`."""
        return maths.reduce_sum(weights * (maths.digamma(self.concentration) - maths.digamma(self._total)), -1)

    def _entropy(self) -> Tensor:
        return maths.lbeta(self.concentration) - self._expected_logs(self.concentration - 1)

    def _mean(self) -> Tensor:
        return self.concentration / self._total

    def _variance(self) -> Tensor:
        return self._mean() * (1 - self._mean()) / (1 + self._total)

    def _covariance(self) -> Tensor:
        scaled = self._mean() * maths.rsqrt(1 + self._total)
        return arrays.matrix_set_diag(-scaled[..., None] * scaled[..., None, :], self._variance())

    def _mode(self) -> Tensor:
        excess = self.concentration - 1
        is_defined = maths.reduce_all(excess > 0, -1, keepdims=True)
        return self._where_defined(is_defined, excess / maths.reduce_sum(excess, -1, keepdims=True))


@RegisterKL(Dirichlet, Dirichlet)
def _between_dirichlets(a: Dirichlet, b: Dirichlet, name: str | None = None) -> Tensor:
    with name_scope(name, "kl_dirichlet_dirichlet"):
        normalizers = maths.lbeta(b.concentration) - maths.lbeta(a.concentration)
        return normalizers + a._expected_logs(a.concentration - b.concentration)


@export("contrib.distributions.Independent")
class Independent(Distribution):
    """Takes the last batch axes of a distribution, by default all but the first, as those of one event."""

    def __init__(
        self,
        distribution: Distribution,
        reinterpreted_batch_ndims: int | None = None,
        validate_args: bool = False,
        name: str | None = None,
    ) -> None:
        given, rank = dict(locals()), distribution.batch_shape.rank
        name = name or f"Independent{type(distribution).__name__}"
        kind = distribution.reparameterization_type
        super().__init__(distribution.dtype, kind, validate_args, distribution.allow_nan_stats, given, None, name)
        if reinterpreted_batch_ndims is None:
            reinterpreted_batch_ndims = max(0, len(distribution.batch_shape) - 1)
        if rank is not None and reinterpreted_batch_ndims > rank:
            raise ValueError(f"{name} needs {reinterpreted_batch_ndims} batch axes, but the batch has only {rank}")
        self.distribution, self.reinterpreted_batch_ndims = distribution, reinterpreted_batch_ndims
        count = reinterpreted_batch_ndims
        self._kept: slice = slice(-count if count else None)
        self._joined: slice = slice(-count, None) if count else slice(0)

    def _batch_shape(self) -> TensorShape:
        return self.distribution.batch_shape[self._kept]

    def _batch_shape_tensor(self) -> Tensor:
        return self.distribution.batch_shape_tensor()[self._kept]

    def _event_shape(self) -> TensorShape:
        return self.distribution.batch_shape[self._joined].concatenate(self.distribution.event_shape)

    def _event_shape_tensor(self) -> Tensor:
        inner = self.distribution
        return arrays.concat([inner.batch_shape_tensor()[self._joined], inner.event_shape_tensor()], 0)

    def _total(self, x: Tensor) -> Tensor:
        return maths.reduce_sum(x, list(range(-self.reinterpreted_batch_ndims, 0)))

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        return self.distribution._sample_n(n, seed)

    def _mean(self) -> Tensor:
        return self.distribution.mean()

    def _mode(self) -> Tensor:
        return self.distribution.mode()

    def _stddev(self) -> Tensor:
        return self.distribution.stddev()

    def _variance(self) -> Tensor:
        return self.distribution.variance()

    def _log_prob(self, x: Tensor) -> Tensor:
        return self._total(self.distribution.log_prob(x))

    def _entropy(self) -> Tensor:
        return self._total(self.distribution.entropy())


@RegisterKL(Independent, Independent)
def _between_independents(a: Independent, b: Independent, name: str | None = None) -> Tensor:
    if a.reinterpreted_batch_ndims != b.reinterpreted_batch_ndims or not a.event_shape.is_compatible_with(
        b.event_shape
    ):
        raise ValueError(f"The events of {a.name} and {b.name} differ in shape: {a.event_shape} and {b.event_shape}")
    return a._total(kl_divergence(a.distribution, b.distribution, name=name))


@export("contrib.distributions.MultivariateNormalDiag")
class MultivariateNormalDiag(Independent):
    """A vector of independent normals, with standard deviations `|scale_diag + scale_identity_multiplier|`."""

    def __init__(
        self,
        loc: Any = None,
        scale_diag: Any = None,
        scale_identity_multiplier: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalDiag",
    ) -> None:
        given = {key: value for key, value in locals().items() if key not in ("self", "__class__")}
        if loc is None and scale_diag is None:
            raise ValueError("MultivariateNormalDiag cannot infer the size of an event without `loc` or `scale_diag`")
        self.loc = arrays.zeros_like(scale_diag) if loc is None else convert_to_tensor(loc)
        dtype = self.loc.dtype.base_dtype
        parts = [] if scale_diag is None else [convert_to_tensor(scale_diag, dtype)]
        if scale_identity_multiplier is not None:
            parts.append(convert_to_tensor(scale_identity_multiplier, dtype)[..., None])
        self._scale = sum(parts[1:], parts[0]) if parts else arrays.ones([], dtype)
        super().__init__(Normal(self.loc, abs(self._scale), validate_args, allow_nan_stats), 1, validate_args, name)
        self.parameters = given

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        noise = random.random_normal(self.distribution._draws_shape(n), dtype=self.dtype, seed=seed)
        return noise * self._scale + self.loc

    def _stddev(self) -> Tensor:
        return abs(self._scale) * arrays.ones(self.event_shape_tensor(), self.dtype)

    def _variance(self) -> Tensor:
        return maths.square(self._stddev())

    def _covariance(self) -> Tensor:
        return arrays.matrix_diag(self._variance())
