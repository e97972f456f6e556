"""The distributions of real numbers."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.distributions.base import Distribution, RegisterKL, derived_seed
from fuseflow.frontend.distributions.gaussian import LOG_ROOT_TWO_PI, log_ndtr, ndtr, ndtri
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, assertions, maths, random, special
from fuseflow.frontend.ops.maths.arithmetic import xlogy


class _Symmetric(Distribution):
    """A standard distribution that is symmetric about 0, times `scale`, plus `loc`."""

    loc: Tensor
    scale: Tensor

    def _z(self, x: Tensor) -> Tensor:
        return (x - self.loc) / self.scale

    def _mode(self) -> Tensor:
        return self._for_batch(self.loc)

    def _mean(self) -> Tensor:
        return self._mode()


@export("distributions.Normal")
class Normal(_Symmetric):
    """The normal distribution with mean `loc` and standard deviation `scale`."""

    def __init__(
        self, loc: Any, scale: Any, validate_args: bool = False, allow_nan_stats: bool = True, name: str = "Normal"
    ) -> None:
        self.loc, self.scale = self._set_up(locals(), "loc", "scale", positive=("scale",))

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        return random.random_normal(self._draws_shape(n), dtype=self.dtype, seed=seed) * self.scale + self.loc

    def _log_prob(self, x: Tensor) -> Tensor:
        return -0.5 * maths.square(self._z(x)) - (LOG_ROOT_TWO_PI + maths.log(self.scale))

    def _cdf(self, x: Tensor) -> Tensor:
        return ndtr(self._z(x))

    def _log_cdf(self, x: Tensor) -> Tensor:
        return log_ndtr(self._z(x))

    def _survival_function(self, x: Tensor) -> Tensor:
        return ndtr(-self._z(x))

    def _log_survival_function(self, x: Tensor) -> Tensor:
        return log_ndtr(-self._z(x))

    def _quantile(self, p: Tensor) -> Tensor:
        return ndtri(p) * self.scale + self.loc

    def _entropy(self) -> Tensor:
        return 0.5 + LOG_ROOT_TWO_PI + maths.log(self._stddev())

    def _stddev(self) -> Tensor:
        return self._for_batch(self.scale)


@RegisterKL(Normal, Normal)
def _between_normals(a: Normal, b: Normal, name: str | None = None) -> Tensor:
    with name_scope(name, "kl_normal_normal"):
        variance = maths.square(b.scale)
        ratio = maths.square(a.scale) / variance
        return maths.squared_difference(a.loc, b.loc) / (2 * variance) + 0.5 * (ratio - 1 - maths.log(ratio))


@export("distributions.Laplace")
class Laplace(_Symmetric):
    """The distribution with density `exp(-|x - loc| / scale) / (2 * scale)`."""

    def __init__(
        self, loc: Any, scale: Any, validate_args: bool = False, allow_nan_stats: bool = True, name: str = "Laplace"
    ) -> None:
        self.loc, self.scale = self._set_up(locals(), "loc", "scale", positive=("scale",))

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        lowest = np.nextafter(*np.array([-1, 0], self.dtype.numpy))
        u = random.random_uniform(self._draws_shape(n), lowest, 1.0, self.dtype, seed)
        return self.loc - self.scale * maths.sign(u) * maths.log1p(-abs(u))

    def _log_prob(self, x: Tensor) -> Tensor:
        return -abs(self._z(x)) - (math.log(2) + maths.log(self.scale))

    def _cdf(self, x: Tensor) -> Tensor:
        return maths.exp(self._log_cdf(x))

    def _log_cdf(self, x: Tensor) -> Tensor:
        return self._standard_log_cdf(self._z(x))

    def _log_survival_function(self, x: Tensor) -> Tensor:
        return self._standard_log_cdf(-self._z(x))

    @staticmethod
    def _standard_log_cdf(z: Tensor) -> Tensor:
        return arrays.where_v2(z < 0, z - math.log(2), maths.log1p(-0.5 * maths.exp(-maths.maximum(z, 0))))

    def _entropy(self) -> Tensor:
        return math.log(2) + 1 + maths.log(self._for_batch(self.scale))

    def _stddev(self) -> Tensor:
        return math.sqrt(2) * self._for_batch(self.scale)


@export("distributions.StudentT")
class StudentT(_Symmetric):
    """Student's t distribution with `df` degrees of freedom."""

    def __init__(
        self,
        df: Any,
        loc: Any,
        scale: Any,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "StudentT",
    ) -> None:
        self.df, self.loc, self.scale = self._set_up(locals(), "df", "loc", "scale", positive=("df",))

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        normal, df = random.random_normal(self._draws_shape(n), dtype=self.dtype, seed=seed), self._for_batch(self.df)
        chi_squared = random.random_gamma([n], 0.5 * df, 0.5, self.dtype, derived_seed(seed, "student_t"))
        return normal * maths.rsqrt(chi_squared / df) * self.scale + self.loc

    def _log_normalizer(self) -> Tensor:
        gammas = maths.lgamma(0.5 * self.df) - maths.lgamma(0.5 * (self.df + 1))
        return maths.log(abs(self.scale)) + 0.5 * maths.log(math.pi * self.df) + gammas

    def _log_prob(self, x: Tensor) -> Tensor:
        return -0.5 * (self.df + 1) * maths.log1p(maths.square(self._z(x)) / self.df) - self._log_normalizer()

    def _cdf(self, x: Tensor) -> Tensor:
        z = (x - self.loc) / abs(self.scale)
        share = self.df / (self.df + maths.square(z))
        tail = 0.5 * special.betainc(0.5 * self.df * arrays.ones_like(share), 0.5, share)
        return arrays.where_v2(z < 0, tail, 1 - tail)

    def _entropy(self) -> Tensor:
        half = 0.5 * (self.df + 1)
        return self._for_batch(self._log_normalizer() + half * (maths.digamma(half) - maths.digamma(0.5 * self.df)))

    def _mean(self) -> Tensor:
        return self._where_defined(self.df > 1, self._for_batch(self.loc))

    def _mode(self) -> Tensor:
        return self.loc

    def _variance(self) -> Tensor:
        finite = self._for_batch(maths.square(self.scale) * self.df / (self.df - 2))
        return self._where_defined(self.df > 1, arrays.where_v2(self.df > 2, finite, self.dtype.numpy.type(np.inf)))


@export("distributions.Uniform")
class Uniform(Distribution):
    """The uniform distribution on [low, high)."""

    def __init__(
        self,
        low: Any = 0.0,
        high: Any = 1.0,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Uniform",
    ) -> None:
        low, self.high = self._set_up(locals(), "low", "high")
        self.low = self._checked(low, lambda x: assertions.assert_less(x, self.high))

    def range(self, name: str = "range") -> Tensor:
        return maths.subtract(self.high, self.low, name)

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        return self.low + self.range() * random.random_uniform(self._draws_shape(n), dtype=self.dtype, seed=seed)

    def _prob(self, x: Tensor) -> Tensor:
        density = maths.cast((x >= self.low) & (x < self.high), self.dtype) / self.range()
        return arrays.where_v2(maths.is_nan(x), x, density)

    def _cdf(self, x: Tensor) -> Tensor:
        share = maths.maximum((x - self.low) / self.range(), 0.0)
        return arrays.where_v2(x >= self.high, arrays.ones_like(share), share)

    def _entropy(self) -> Tensor:
        return maths.log(self.range())

    def _mean(self) -> Tensor:
        return (self.low + self.high) / 2

    def _variance(self) -> Tensor:
        return maths.square(self.range()) / 12


@export("distributions.Gamma")
class Gamma(Distribution):
    """The distribution with a density in proportion to `x**(concentration - 1) * exp(-rate * x)`."""

    def __init__(
        self,
        concentration: Any,
        rate: Any,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Gamma",
    ) -> None:
        self.concentration, self.rate = self._set_up(
            locals(), "concentration", "rate", positive=("concentration", "rate")
        )

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        return random.random_gamma([n], self.concentration, self.rate, self.dtype, seed)

    def _log_prob(self, x: Tensor) -> Tensor:
        x, a = self._checked(x, assertions.assert_positive), self.concentration
        return xlogy(a - 1, x) - self.rate * x - (maths.lgamma(a) - a * maths.log(self.rate))

    def _cdf(self, x: Tensor) -> Tensor:
        return special.igamma(self.concentration, self.rate * self._checked(x, assertions.assert_positive))

    def _entropy(self) -> Tensor:
        a = self.concentration
        return a - maths.log(self.rate) + maths.lgamma(a) + (1 - a) * maths.digamma(a)

    def _mean(self) -> Tensor:
        return self.concentration / self.rate

    def _variance(self) -> Tensor:
        return self.concentration / maths.square(self.rate)

    def _mode(self) -> Tensor:
        return self._where_defined(self.concentration > 1, (self.concentration - 1) / self.rate)


@RegisterKL(Gamma, Gamma)
def _between_gammas(a: Gamma, b: Gamma, name: str | None = None) -> Tensor:
    with name_scope(name, "kl_gamma_gamma"):
        p, q = a.concentration, b.concentration
        of_shapes = (p - q) * maths.digamma(p) + maths.lgamma(q) - maths.lgamma(p)
        return of_shapes + q * (maths.log(a.rate) - maths.log(b.rate)) + p * (b.rate / a.rate - 1)


@export("distributions.Exponential")
class Exponential(Gamma):
    """The distribution with density `rate * exp(-rate * x)`."""

    def __init__(
        self, rate: Any, validate_args: bool = False, allow_nan_stats: bool = True, name: str = "Exponential"
    ) -> None:
        [self.rate] = self._set_up(locals(), "rate", positive=("rate",))
        self.concentration = arrays.ones([], self.dtype)

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        u = random.random_uniform(self._draws_shape(n), np.finfo(self.dtype.numpy).tiny, 1.0, self.dtype, seed)
        return -maths.log(u) / self.rate

    def _cdf(self, x: Tensor) -> Tensor:
        return arrays.where_v2(x < 0, self.dtype.numpy.type(np.nan), -maths.expm1(-self.rate * x))

    def _log_survival_function(self, x: Tensor) -> Tensor:
        return -self.rate * x


@export("distributions.Beta")
class Beta(Distribution):
    """The distribution on (0, 1) whose density goes as `x**(concentration1 - 1) * (1 - x)**(concentration0 - 1)`."""

    def __init__(
        self,
        concentration1: Any = None,
        concentration0: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Beta",
    ) -> None:
        self.concentration1, self.concentration0 = self._set_up(locals(), *_BOTH, positive=_BOTH)
        self.total_concentration = self.concentration1 + self.concentration0

    def _sample_n(self, n: Tensor, seed: int | None = None) -> Tensor:
        one, zero = (
            random.random_gamma([n], self._for_batch(concentration), None, self.dtype, own_seed)
            for concentration, own_seed in zip(self._graph_parents, (seed, derived_seed(seed, "beta")))
        )
        return one / (one + zero)

    def _log_normalizer(self) -> Tensor:
        parts = maths.lgamma(self.concentration1) + maths.lgamma(self.concentration0)
        return parts - maths.lgamma(self.total_concentration)

    def _log_prob(self, x: Tensor) -> Tensor:
        x = self._checked(x, assertions.assert_positive, lambda x: assertions.assert_positive(1 - x))
        unscaled = xlogy(self.concentration1 - 1, x) + (self.concentration0 - 1) * maths.log1p(-x)
        return unscaled - self._log_normalizer()

    def _cdf(self, x: Tensor) -> Tensor:
        ones = arrays.ones_like(self.total_concentration * x)
        return special.betainc(self.concentration1 * ones, self.concentration0 * ones, x * ones)

    def _expected_logs(self, weight1: Any, weight0: Any) -> Tensor:
        """The expectation of `weight1 * log(x) + weight0 * log(1 - x)`."""
        parts = weight1 * maths.digamma(self.concentration1) + weight0 * maths.digamma(self.concentration0)
        return parts - (weight1 + weight0) * maths.digamma(self.total_concentration)

    def _entropy(self) -> Tensor:
        return self._log_normalizer() - self._expected_logs(self.concentration1 - 1, self.concentration0 - 1)

    def _mean(self) -> Tensor:
        return self.concentration1 / self.total_concentration

    def _variance(self) -> Tensor:
        return self._mean() * (1 - self._mean()) / (1 + self.total_concentration)

    def _mode(self) -> Tensor:
        is_defined = (self.concentration1 > 1) & (self.concentration0 > 1)
        return self._where_defined(is_defined, (self.concentration1 - 1) / (self.total_concentration - 2))


_BOTH = ("concentration1", "concentration0")


@RegisterKL(Beta, Beta)
def _between_betas(a: Beta, b: Beta, name: str | None = None) -> Tensor:
    with name_scope(name, "kl_beta_beta"):
        excess = a.concentration1 - b.concentration1, a.concentration0 - b.concentration0
        return b._log_normalizer() - a._log_normalizer() + a._expected_logs(*excess)
