"""Initializers: callables that make the first value of a variable, given its shape."""

from __future__ import annotations

import inspect
import math
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import not_differentiable, on_export, op
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths, random
from fuseflow.frontend.ops.basic import constant

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering
    from fuseflow.ir import Value


TRUNCATED_STDDEV = 0.87962566103423978  # of a standard normal distribution that is cut off at -2 and 2


class Initializer:
    """Makes a tensor of a given shape. Each argument of a subclass's constructor is kept as an attribute."""

    dtype: DType

    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Tensor:
        whole_shape = shape if partition_info is None else partition_info.full_shape
        return self._make(shape, self.dtype if dtype is None else as_dtype(dtype).base_dtype, whole_shape)

    def _make(self, shape: Any, dtype: DType, whole_shape: Any) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")

    def get_config(self) -> dict[str, Any]:
        """The arguments from which `from_config` makes an equal initializer."""
        config = {name: getattr(self, name) for name in inspect.signature(type(self)).parameters if hasattr(self, name)}
        return {name: value.name if isinstance(value, DType) else value for name, value in config.items()}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


def _float_dtype(dtype: Any) -> DType:
    if not as_dtype(dtype).is_floating:
        raise ValueError(f"Expected floating point type, got {as_dtype(dtype).name}.")
    return as_dtype(dtype)


def _sizes(shape: Any) -> list[int]:
    shape = TensorShape(shape)
    shape.assert_is_fully_defined()
    return [int(size) for size in shape]


@export("zeros_initializer", "initializers.zeros")
class Zeros(Initializer):
    """All zeros."""

    def __init__(self, dtype: Any = dtypes.float32) -> None:
        self.dtype = as_dtype(dtype)

    def _make(self, shape: Any, dtype: DType, whole_shape: Any) -> Tensor:
        return arrays.zeros(shape, dtype)


@export("ones_initializer", "initializers.ones")
class Ones(Initializer):
    """All ones."""

    def __init__(self, dtype: Any = dtypes.float32) -> None:
        self.dtype = as_dtype(dtype)

    def _make(self, shape: Any, dtype: DType, whole_shape: Any) -> Tensor:
        return arrays.ones(shape, dtype)


@export("constant_initializer", "initializers.constant")
class Constant(Initializer):
    """The elements of `value` in row-major order. If they are too few, the last one fills the rest."""

    def __init__(self, value: Any = 0, dtype: Any = dtypes.float32, verify_shape: bool = False) -> None:
        if not (np.isscalar(value) or isinstance(value, list | tuple | np.ndarray)):
            raise TypeError(f"An initial value must be a scalar, a list, a tuple or a NumPy array, not {type(value)}")
        self.value, self.dtype, self._verify_shape = value, as_dtype(dtype), verify_shape

    def __call__(
        self, shape: Any, dtype: Any = None, partition_info: Any = None, verify_shape: bool | None = None
    ) -> Tensor:
        verify_shape = self._verify_shape if verify_shape is None else verify_shape
        return constant(self.value, self.dtype if dtype is None else dtype, shape, verify_shape=verify_shape)


@export("random_uniform_initializer", "initializers.random_uniform")
class RandomUniform(Initializer):
    """Numbers spread evenly over [minval, maxval)."""

    def __init__(
        self, minval: Any = 0, maxval: Any = None, seed: int | None = None, dtype: Any = dtypes.float32
    ) -> None:
        self.minval, self.maxval, self.seed, self.dtype = minval, maxval, seed, as_dtype(dtype)

    def _make(self, shape: Any, dtype: DType, whole_shape: Any) -> Tensor:
        return random.random_uniform(shape, self.minval, self.maxval, dtype, self.seed)


class _Normal(Initializer):
    def __init__(
        self, mean: Any = 0.0, stddev: Any = 1.0, seed: int | None = None, dtype: Any = dtypes.float32
    ) -> None:
        self.mean, self.stddev, self.seed, self.dtype = mean, stddev, seed, _float_dtype(dtype)


@export("random_normal_initializer", "initializers.random_normal")
class RandomNormal(_Normal):
    """Normally distributed numbers."""

    def _make(self, shape: Any, dtype: DType, whole_shape: Any) -> Tensor:
        return random.random_normal(shape, self.mean, self.stddev, dtype, self.seed)


@export("truncated_normal_initializer", "initializers.truncated_normal")
class TruncatedNormal(_Normal):
    """Normally distributed numbers within two standard deviations of the mean."""

    def _make(self, shape: Any, dtype: DType, whole_shape: Any) -> Tensor:
        return random.truncated_normal(shape, self.mean, self.stddev, dtype, self.seed)


@export("uniform_unit_scaling_initializer", "initializers.uniform_unit_scaling")
class UniformUnitScaling(Initializer):
    """Uniform weights with which a layer's outputs have `factor` times the spread of its inputs."""

    def __init__(self, factor: float = 1.0, seed: int | None = None, dtype: Any = dtypes.float32) -> None:
        self.factor, self.seed, self.dtype = factor, seed, _float_dtype(dtype)

    def _make(self, shape: Any, dtype: DType, whole_shape: Any) -> Tensor:
        limit = math.sqrt(3 / max(1, math.prod(_sizes(whole_shape)[:-1]))) * self.factor
        return random.random_uniform(shape, -limit, limit, dtype, self.seed)


def fans(sizes: list[int]) -> dict[str, float]:
    """How many inputs and outputs a unit has. The axes before the last two are a convolution's window."""
    if len(sizes) < 2:
        fan_in = fan_out = math.prod(sizes)
    else:
        fan_in, fan_out = (math.prod(sizes[:-2]) * size for size in sizes[-2:])
    return {"fan_in": fan_in, "fan_out": fan_out, "fan_avg": (fan_in + fan_out) / 2}


@export("variance_scaling_initializer", "initializers.variance_scaling")
class VarianceScaling(Initializer):
    """Weights whose variance is `scale` over the number of a unit's inputs, of its outputs, or the mean of the two."""

    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: int | None = None,
        dtype: Any = dtypes.float32,
    ) -> None:
        if scale <= 0:
            raise ValueError(f"`scale` must be positive, but is {scale}")
        if mode not in ("fan_in", "fan_out", "fan_avg"):
            raise ValueError(f"`mode` must be fan_in, fan_out or fan_avg, not {mode!r}")
        if distribution.lower() not in ("normal", "truncated_normal", "untruncated_normal", "uniform"):
            raise ValueError(
                f"`distribution` must be truncated_normal, untruncated_normal or uniform, not {distribution!r}"
            )
        self.scale, self.mode, self.distribution = scale, mode, distribution.lower()
        self.seed, self.dtype = seed, _float_dtype(dtype)

    def _make(self, shape: Any, dtype: DType, whole_shape: Any) -> Tensor:
        variance = self.scale / max(1, fans(_sizes(whole_shape))[self.mode])
        if self.distribution == "uniform":
            limit = math.sqrt(3 * variance)
            return random.random_uniform(shape, -limit, limit, dtype, self.seed)
        if self.distribution == "untruncated_normal":
            return random.random_normal(shape, 0.0, math.sqrt(variance), dtype, self.seed)
        return random.truncated_normal(shape, 0.0, math.sqrt(variance) / TRUNCATED_STDDEV, dtype, self.seed)


@export("glorot_uniform_initializer", "initializers.glorot_uniform")
class GlorotUniform(VarianceScaling):
    """Uniform weights of variance 2 / (fan_in + fan_out), also called Xavier's."""

    def __init__(self, seed: int | None = None, dtype: Any = dtypes.float32) -> None:
        super().__init__(1.0, "fan_avg", "uniform", seed, dtype)


@export("glorot_normal_initializer", "initializers.glorot_normal")
class GlorotNormal(VarianceScaling):
    """Truncated normal weights of variance 2 / (fan_in + fan_out)."""

    def __init__(self, seed: int | None = None, dtype: Any = dtypes.float32) -> None:
        super().__init__(1.0, "fan_avg", "truncated_normal", seed, dtype)


@export("initializers.he_normal")
def he_normal(seed: int | None = None) -> VarianceScaling:
    """Truncated normal weights of variance 2 / fan_in."""
    return VarianceScaling(2.0, "fan_in", "truncated_normal", seed)


@export("initializers.he_uniform")
def he_uniform(seed: int | None = None) -> VarianceScaling:
    """Uniform weights of variance 2 / fan_in."""
    return VarianceScaling(2.0, "fan_in", "uniform", seed)


@export("initializers.lecun_normal")
def lecun_normal(seed: int | None = None) -> VarianceScaling:
    """Truncated normal weights of variance 1 / fan_in."""
    return VarianceScaling(1.0, "fan_in", "truncated_normal", seed)


@export("initializers.lecun_uniform")
def lecun_uniform(seed: int | None = None) -> VarianceScaling:
    """Uniform weights of variance 1 / fan_in."""
    return VarianceScaling(1.0, "fan_in", "uniform", seed)


@export("orthogonal_initializer", "initializers.orthogonal")
class Orthogonal(Initializer):
    """`gain` times a random matrix with orthonormal rows or columns. All axes but the last count as rows."""

    def __init__(self, gain: Any = 1.0, seed: int | None = None, dtype: Any = dtypes.float32) -> None:
        self.gain, self.seed, self.dtype = gain, seed, _float_dtype(dtype)

    def _make(self, shape: Any, dtype: DType, whole_shape: Any) -> Tensor:
        sizes = _sizes(shape)
        if len(sizes) < 2:
            raise ValueError(f"An orthogonal initializer needs at least two dimensions, but the shape is {sizes}")
        rows, columns = math.prod(sizes[:-1]), sizes[-1]
        tall = random.random_normal([max(rows, columns), min(rows, columns)], dtype=dtype, seed=self.seed)
        basis = make_op("OrthonormalColumns", [tall])
        return self.gain * arrays.reshape(arrays.transpose(basis) if rows < columns else basis, sizes)


@op("OrthonormalColumns", shape=same_as_input)
def lower_orthonormal_columns(b: Lowering, matrix: Value) -> Value:
    """Q of the one QR factorisation whose R has a positive diagonal, so that every Q is equally likely."""

    def orthonormalise(array: np.ndarray) -> list[np.ndarray]:
        q, r = np.linalg.qr(array.astype(np.float64))
        return [(q * np.sign(np.diagonal(r))).astype(array.dtype)]

    return b.host(orthonormalise, [matrix], [(matrix.dtype, matrix.shape)])[0]


@on_export("OrthonormalColumns")
def export_orthonormal_columns(op: Operation, matrix: Tensor) -> Tensor:
    q, r = make_op("Qr", [matrix], full_matrices=False)
    return q * maths.sign(arrays.matrix_diag_part(r))


not_differentiable("OrthonormalColumns")


@export("initializers.identity")
class Identity(Initializer):
    """`gain` times the identity matrix."""

    def __init__(self, gain: Any = 1.0, dtype: Any = dtypes.float32) -> None:
        self.gain, self.dtype = gain, _float_dtype(dtype)

    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Tensor:
        sizes = _sizes(shape if partition_info is None else partition_info.full_shape)
        if len(sizes) != 2:
            raise ValueError(f"An identity initializer makes only matrices, but the shape is {sizes}")
        matrix = arrays.eye(sizes[0], sizes[1], dtype=self.dtype if dtype is None else dtype)
        if partition_info is not None:
            matrix = arrays.slice(matrix, partition_info.var_offset, shape)
        return self.gain * matrix


constant_initializer = Constant
glorot_normal_initializer = GlorotNormal
glorot_uniform_initializer = GlorotUniform
ones_initializer = Ones
orthogonal_initializer = Orthogonal
random_normal_initializer = RandomNormal
random_uniform_initializer = RandomUniform
truncated_normal_initializer = TruncatedNormal
uniform_unit_scaling_initializer = UniformUnitScaling
variance_scaling_initializer = VarianceScaling
zeros_initializer = Zeros
