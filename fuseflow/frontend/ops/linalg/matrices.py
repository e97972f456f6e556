"""What the ops on batches of matrices share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.arrays.arguments import require
from fuseflow.ir import Dim, Value

LAPACK_TYPES = frozenset({dtypes.float32, dtypes.float64, dtypes.complex64, dtypes.complex128})


def square_shape(op: Operation) -> TensorShape:
    """The shape of the first input, whose matrices must be square."""
    shape = op.inputs[0].shape.with_rank_at_least(2)
    size = shape[-1].merge_with(shape[-2])
    return shape[:-2] + [size, size]


def of_matrices(b: Lowering, x: Value, square: bool = True) -> Value:
    require(b, x.rank >= 2, "needs matrices, but the input has shape {}", x.shape)
    if square:
        b.require_same(x.shape[-2], x.shape[-1], "needs square matrices, but the input has shape {}", x.shape)
    return x


def on_host(
    b: Lowering,
    function: Callable[..., Any],
    operands: Sequence[Value],
    shapes: Sequence[Sequence[Dim]],
    failure: str = "the computation did not converge",
) -> tuple[Value, ...]:
    """The current op's outputs, from a function of NumPy arrays that raises LinAlgError where it fails."""
    types = [y.dtype.numpy for y in b.op.outputs]

    def call(*inputs: np.ndarray) -> list[np.ndarray]:
        try:
            with np.errstate(all="ignore"):
                results = function(*inputs)
                results = results if isinstance(results, tuple) else [results]
                return [np.asarray(y, dtype, order="C") for y, dtype in zip(results, types)]
        except np.linalg.LinAlgError:
            raise errors.InvalidArgumentError(None, None, failure) from None

    return b.host(call, operands, list(zip(types, shapes)))


def one_by_one(function: Callable[..., np.ndarray], *batches: np.ndarray) -> np.ndarray:
    """`function` of each matrix of the batches. Its results have the shape of the last batch's."""
    results = np.empty_like(batches[-1])
    for index in np.ndindex(results.shape[:-2]) if results.size else ():
        results[index] = function(*(batch[index] for batch in batches))
    return results


def host_adjoint(a: np.ndarray) -> np.ndarray:
    return a.swapaxes(-1, -2).conj()


def adjoint_of(x: Any) -> Tensor:
    return arrays.matrix_transpose(x, conjugate=True)


def identity_like(x: Tensor) -> Tensor:
    """An identity matrix in place of each square one."""
    return arrays.matrix_diag(arrays.ones_like(arrays.matrix_diag_part(x)))


def triangle(x: Any, lower: bool = True) -> Tensor:
    return arrays.matrix_band_part(x, -1, 0) if lower else arrays.matrix_band_part(x, 0, -1)
