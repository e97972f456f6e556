"""Ops on the diagonals and bands of matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.building import ANY_NUMBERS, make_op, make_uniform_op
from fuseflow.frontend.graph.registry import gradient, on_import, op
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.arrays.arguments import array_op, known_on_import, only_first, require, single, smaller
from fuseflow.ir import Shape, Value, dims
from fuseflow.ir.program import INT32

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node
    from fuseflow.frontend.lowering.lowering import Lowering

__all__ = ["diag", "diag_part", "matrix_band_part", "matrix_diag", "matrix_diag_part", "matrix_set_diag"]


def _main_diagonal_only(function: str, **is_default: bool) -> None:
    for argument, holds in is_default.items():
        if not holds:
            raise NotImplementedError(f"{function} supports only the default value of `{argument}`")


def _matrix_sizes(b: Lowering, x: Value) -> Shape:
    require(b, x.rank >= 2, "the input must be at least a matrix, but has shape {}", x.shape)
    return x.shape[-2:]


def _offsets(b: Lowering, sizes: Shape) -> Value:
    """How far above the main diagonal each element of a matrix is."""
    return b.iota(sizes, 1, INT32) - b.iota(sizes, 0, INT32)


def _diagonal_shape(matrices: TensorShape) -> TensorShape:
    sizes = [matrices.with_rank_at_least(2)[axis].value for axis in (-2, -1)]
    return matrices[:-2] + [None if None in sizes else min(sizes)]


@export("matrix_diag", "linalg.diag")
def matrix_diag(
    diagonal: Any, name: str | None = "diag", k: int = 0, num_rows: int = -1, num_cols: int = -1, padding_value: Any = 0
) -> Tensor:
    """Square matrices with the last axis of `diagonal` on their diagonals, and zero elsewhere."""
    _main_diagonal_only(
        "matrix_diag", k=k == 0, num_rows=num_rows == -1, num_cols=num_cols == -1, padding_value=padding_value == 0
    )
    return make_op("MatrixDiag", {"diagonal": diagonal}, name)


@op(
    "MatrixDiag",
    signature="T -> T",
    shape=lambda op: op.inputs[0].shape.with_rank_at_least(1) + op.inputs[0].shape[-1:],
)
def lower_matrix_diag(b: Lowering, x: Value) -> Value:
    require(b, x.rank >= 1, "the diagonal must be at least a vector")
    return b.select(b.equal(_offsets(b, x.shape[-1:] * 2), 0), b.expand_dims(x, -2), b.zeros([], x.dtype))


@export("matrix_diag_part", "linalg.diag_part")
def matrix_diag_part(input: Any, name: str | None = "diag_part", k: int = 0, padding_value: Any = 0) -> Tensor:
    """The main diagonal of each matrix, which never needs padding."""
    _main_diagonal_only("matrix_diag_part", k=k == 0)
    return make_op("MatrixDiagPart", {"input": input}, name)


@op("MatrixDiagPart", signature="T -> diagonal=T", shape=lambda op: _diagonal_shape(op.inputs[0].shape))
def lower_matrix_diag_part(b: Lowering, x: Value) -> Value:
    rows, columns = _matrix_sizes(b, x)
    count, flat = smaller(b, rows, columns), b.reshape(x, [*x.shape[:-2], rows * columns])
    if isinstance(columns, int):
        return b.narrow(flat, -1, 0, count, columns + 1)
    return b.move_axis(b.gather(b.move_axis(flat, -1, 0), b.iota([count]) * (columns + 1)), 0, -1)


@export("matrix_set_diag", "linalg.set_diag")
def matrix_set_diag(input: Any, diagonal: Any, name: str | None = "set_diag", k: int = 0) -> Tensor:
    """The matrices of `input` with new main diagonals."""
    _main_diagonal_only("matrix_set_diag", k=k == 0)
    return make_uniform_op("MatrixSetDiag", None, {"input": input, "diagonal": diagonal}, name)


def _set_diag_shape(op: Operation) -> TensorShape:
    matrices, diagonal = (x.shape for x in op.inputs)
    return matrices.merge_with(_diagonal_shape(matrices).merge_with(diagonal)[:-1] + [None, None])


@op("MatrixSetDiag", signature="T T -> T", shape=_set_diag_shape)
def lower_matrix_set_diag(b: Lowering, x: Value, diagonal: Value) -> Value:
    sizes = _matrix_sizes(b, x)
    diagonal = b.conform(diagonal, [*x.shape[:-2], smaller(b, *sizes)], "the diagonal has shape {} where {} is needed")
    row = b.pad(diagonal, [0] * diagonal.rank, [*x.shape[:-2], sizes[1]])
    return b.select(b.equal(_offsets(b, sizes), 0), b.expand_dims(row, -2), x)


@gradient("MatrixDiag")
def matrix_diag_gradient(op: Operation, grad: Tensor) -> Tensor:
    return matrix_diag_part(grad)


@gradient("MatrixDiagPart")
def matrix_diag_part_gradient(op: Operation, grad: Tensor) -> Tensor:
    return matrix_set_diag(arrays.zeros_like(op.inputs[0]), grad)


@gradient("MatrixSetDiag")
def matrix_set_diag_gradient(op: Operation, grad: Tensor) -> list[Tensor]:
    on_diagonal = matrix_diag_part(grad)
    return [matrix_set_diag(grad, arrays.zeros_like(on_diagonal)), on_diagonal]


@export("matrix_band_part", "linalg.band_part")
def matrix_band_part(input: Any, num_lower: Any, num_upper: Any, name: str | None = None) -> Tensor:
    """Each matrix with only so many diagonals below and above its main one. A negative number keeps them all."""
    return array_op("MatrixBandPart", {"input": input, "num_lower": num_lower, "num_upper": num_upper}, name)


@op("MatrixBandPart", signature="T Tindex Tindex -> band=T", shape=lambda op: op.inputs[0].shape.with_rank_at_least(2))
def lower_matrix_band_part(b: Lowering, x: Value, num_lower: Value, num_upper: Value) -> Value:
    sizes = _matrix_sizes(b, x)
    above, kept = _offsets(b, sizes), []
    for what, count, size, distance in zip(("num_lower", "num_upper"), (num_lower, num_upper), sizes, (-above, above)):
        count = single(b, count, what)
        b.check(count <= size, what + " must be negative or at most {}, but is {}", size, count)
        kept.append(distance <= b.cast(b.select(count < 0, size, count), INT32))
    return b.select(kept[0] & kept[1], x, b.zeros([], x.dtype))


@gradient("MatrixBandPart")
def matrix_band_part_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return only_first(op, matrix_band_part(grad, op.inputs[1], op.inputs[2]))


@export("diag", "linalg.tensor_diag")
def diag(diagonal: Any, name: str | None = None) -> Tensor:
    """A tensor of twice the rank, with `diagonal[i...]` at `[i..., i...]` and zero elsewhere."""
    return make_uniform_op("Diag", ANY_NUMBERS, {"diagonal": diagonal}, name)


@op("Diag", signature="T -> T", shape=lambda op: op.inputs[0].shape.with_rank_at_least(1) + op.inputs[0].shape)
def lower_diag(b: Lowering, x: Value) -> Value:
    require(b, x.rank >= 1, "the diagonal must be at least a vector")
    return b.reshape(lower_matrix_diag(b, b.reshape(x, [x.size])), x.shape * 2)


@export("diag_part", "linalg.tensor_diag_part")
def diag_part(input: Any, name: str | None = None) -> Tensor:
    """The inverse of `diag`."""
    return make_uniform_op("DiagPart", ANY_NUMBERS, {"input": input}, name)


def _half_shape(op: Operation) -> TensorShape:
    if (shape := op.inputs[0].shape).rank is None:
        return shape
    if len(shape) % 2 or not len(shape):
        raise ValueError(f"Input must have even and non-zero rank, input rank is {len(shape)}")
    return shape[: len(shape) // 2].merge_with(shape[len(shape) // 2 :])


@op("DiagPart", signature="T -> diagonal=T", shape=_half_shape)
def lower_diag_part(b: Lowering, x: Value) -> Value:
    require(b, x.rank >= 2, "the input must be at least a matrix, but has shape {}", x.shape)
    half = x.shape[: x.rank // 2]
    square = b.reshape(b.conform(x, half * 2), [dims.product(half)] * 2)
    return b.reshape(lower_matrix_diag_part(b, square), half)


@gradient("Diag", "DiagPart")
def diag_gradient(op: Operation, grad: Tensor) -> Tensor:
    return diag_part(grad) if op.type == "Diag" else diag(grad)


@on_import("MatrixDiagV2", "MatrixDiagV3", signature="T int32 int32 int32 T -> T; ~align")
@on_import("MatrixDiagPartV2", "MatrixDiagPartV3", signature="T int32 T -> diagonal=T; ~align")
@on_import("MatrixSetDiagV2", "MatrixSetDiagV3", signature="T T int32 -> T; ~align")
def import_main_diagonal(node: Node, *inputs: Tensor) -> Operation:
    op_type, count = node.type[:-2], 2 if node.type.startswith("MatrixSet") else 1
    wanted = [0, -1, -1, 0] if op_type == "MatrixDiag" else [0]
    if not all(
        np.all(known_on_import(x, "the diagonal's position") == value) for x, value in zip(inputs[count:], wanted)
    ):
        raise NotImplementedError("only the main diagonal is supported")
    return node.as_op(op_type, inputs[:count])
