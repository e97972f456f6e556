"""Products of matrices and vectors."""

from __future__ import annotations

from typing import Any

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import ANY_NUMBERS, convert_alike, make_op
from fuseflow.frontend.graph.gradients import needs_gradient
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import broadcast_shapes
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.maths.complex_numbers import conj
from fuseflow.frontend.ops.maths.contraction import Labelled, batch_labels, multiplied
from fuseflow.frontend.ops.maths.elementwise import sum_to_shape_of
from fuseflow.ir import Value

__all__ = ["batch_matmul", "matmul"]


@export("matmul", "linalg.matmul")
def matmul(
    a: Any,
    b: Any,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    """The product of matrices, or of stacks of them whose leading axes broadcast. Sparsity is only a hint."""
    for which, transpose, adjoint in (("a", transpose_a, adjoint_a), ("b", transpose_b, adjoint_b)):
        if transpose and adjoint:
            raise ValueError(f"Only one of transpose_{which} and adjoint_{which} can be True.")
    flip_a, flip_b = bool(transpose_a or adjoint_a), bool(transpose_b or adjoint_b)
    with name_scope(name, "MatMul", [a, b]) as scope:
        inputs = convert_alike("MatMul", ANY_NUMBERS, {"a": a, "b": b})
        is_batch = any(x.shape.rank is None or x.shape.rank > 2 for x in inputs)
        # The op for stacks takes adjoints, and the one for matrices transposes.
        conjugates = (transpose_a, transpose_b) if is_batch else (adjoint_a, adjoint_b)
        inputs = [conj(x) if is_needed else x for x, is_needed in zip(inputs, conjugates)]
        if is_batch:
            return make_op("BatchMatMulV2", inputs, scope, adj_x=flip_a, adj_y=flip_b)
        return make_op("MatMul", inputs, scope, transpose_a=flip_a, transpose_b=flip_b)


@export("batch_matmul")
def batch_matmul(x: Any, y: Any, adj_x: bool = False, adj_y: bool = False, name: str | None = None) -> Tensor:
    """The old spelling of `matmul` for stacks of matrices."""
    return matmul(x, y, adjoint_a=adj_x, adjoint_b=adj_y, name=name or "BatchMatMul")


def _flips(op: Operation) -> tuple[bool, bool]:
    first, second = ("transpose_a", "transpose_b") if op.type == "MatMul" else ("adj_x", "adj_y")
    return op.attrs[first], op.attrs[second]


def _adjoints(op: Operation) -> tuple[bool, bool]:
    return (False, False) if op.type == "MatMul" else _flips(op)


def _product_shape(op: Operation) -> TensorShape:
    a, b = (x.shape.with_rank(2) if op.type == "MatMul" else x.shape.with_rank_at_least(2) for x in op.inputs)
    if a.sizes is None or b.sizes is None:
        return TensorShape(None)
    flip_a, flip_b = _flips(op)
    rows, inner_a = reversed(a.sizes[-2:]) if flip_a else a.sizes[-2:]
    inner_b, columns = reversed(b.sizes[-2:]) if flip_b else b.sizes[-2:]
    if None not in (inner_a, inner_b) and inner_a != inner_b:
        raise ValueError(f"Dimensions must be equal, but are {inner_a} and {inner_b}")
    return broadcast_shapes(a[:-2], b[:-2]).concatenate([rows, columns])


def _matrix_labels(op: Operation) -> tuple[str, str]:
    flip_a, flip_b = _flips(op)
    return "km" if flip_a else "mk", "nk" if flip_b else "kn"


@op("MatMul", signature="T T -> product=T; transpose_a=False transpose_b=False ~grad_a ~grad_b", shape=_product_shape)
@op(
    "BatchMatMulV2",
    signature="T T -> T; adj_x=False adj_y=False ~grad_x ~grad_y",
    older=["BatchMatMul"],
    shape=_product_shape,
)
def lower_matmul(b: Lowering, x: Value, y: Value) -> Value:
    rank = max(x.rank, y.rank)
    if min(x.rank, y.rank) < 2 or (b.op.type == "MatMul" and rank > 2):
        raise b.error(errors.InvalidArgumentError, "cannot multiply {} by {}: it takes matrices", x.shape, y.shape)
    x, y = (b.conj(v) if is_adjoint else v for v, is_adjoint in zip((x, y), _adjoints(b.op)))
    left, right = (Labelled(v, [*batch_labels(v.rank - 2), *own]) for v, own in zip((x, y), _matrix_labels(b.op)))
    return multiplied(b, left, right, [*batch_labels(rank - 2), "m", "n"]).value


@gradient("MatMul", "BatchMatMulV2")
def matmul_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    (flip_a, flip_b), adjoints, labels = _flips(op), _adjoints(op), _matrix_labels(op)
    a, b = (x if is_adjoint else conj(x) for x, is_adjoint in zip(op.inputs, adjoints))
    factors = (
        (b, grad, flip_b, True) if flip_a else (grad, b, False, not flip_b),
        (grad, a, True, flip_a) if flip_b else (a, grad, not flip_a, False),
    )

    def of(i: int) -> Tensor:
        x, other = op.inputs[i], (b, a)[i]
        if op.type == "MatMul" or other.shape.rank == 2:
            return matmul(*factors[i])
        if x.shape.rank == 2:  # one product, with the sum over the stack inside it
            return make_op("Einsum", [other, grad], equation=f"...{labels[1 - i]},...mn->{labels[i]}", N=2)
        return sum_to_shape_of(matmul(*factors[i]), x)

    grads = [of(i) if needs_gradient(x) else None for i, x in enumerate(op.inputs)]
    return [conj(g) if is_adjoint and g is not None else g for g, is_adjoint in zip(grads, adjoints)]
