"""Running sums and products."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import ANY_NUMBERS, convert_alike, convert_index, make_op
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.maths.axes import lowered_axes
from fuseflow.frontend.ops.maths.casts import cast
from fuseflow.frontend.ops.maths.elementwise import select
from fuseflow.frontend.ops.maths.logic import equal
from fuseflow.ir import Value

__all__ = ["cumprod", "cumsum"]


def _scan(op_type: str, x: Any, axis: Any, exclusive: bool, reverse: bool, name: str | None) -> Tensor:
    with name_scope(name, op_type, [x, axis]) as scope:
        inputs = [*convert_alike(op_type, ANY_NUMBERS, {"x": x}), convert_index(op_type, "axis", axis)]
        return make_op(op_type, inputs, scope, exclusive=bool(exclusive), reverse=bool(reverse))


@export("cumsum", "math.cumsum")
def cumsum(x: Any, axis: Any = 0, exclusive: bool = False, reverse: bool = False, name: str | None = None) -> Tensor:
    """Running sums along an axis. If `exclusive`, each leaves out its own element."""
    return _scan("Cumsum", x, axis, exclusive, reverse, name)


@export("cumprod", "math.cumprod")
def cumprod(x: Any, axis: Any = 0, exclusive: bool = False, reverse: bool = False, name: str | None = None) -> Tensor:
    """Running products along an axis. If `exclusive`, each leaves out its own element."""
    return _scan("Cumprod", x, axis, exclusive, reverse, name)


@op("Cumsum", signature="T Tidx -> out=T; exclusive=False reverse=False", shape=same_as_input)
@op("Cumprod", signature="T Tidx -> out=T; exclusive=False reverse=False", shape=same_as_input)
def lower_scan(b: Lowering, x: Value, axis: Value, *, exclusive: bool, reverse: bool) -> Value:
    if axis.rank:
        raise b.error(errors.InvalidArgumentError, "axis must be a scalar, not of shape {}", axis.shape)
    [along] = lowered_axes(b, axis, x.rank)
    combine, identity = ("add", 0) if b.op.type == "Cumsum" else ("mul", 1)
    flipped = [along] if reverse else []
    result = b.cumulative(combine, b.reverse(x, flipped), along)
    if exclusive:
        starts = [int(i == along) for i in range(x.rank)]
        longer = b.pad(result, starts, [size + start for size, start in zip(x.shape, starts)], identity)
        result = b.narrow(longer, along, 0, x.shape[along])
    return b.reverse(result, flipped)


def _sums_backward(op: Operation, terms: Tensor) -> Tensor:
    return cumsum(terms, op.inputs[1], op.attrs["exclusive"], not op.attrs["reverse"])


@gradient("Cumsum")
def cumsum_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [_sums_backward(op, grad), None]


@gradient("Cumprod")
def cumprod_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    """Dividing a product by an element leaves the other factors. The first zero needs products made without it."""
    x, axis = op.inputs
    is_zero = equal(x, 0)
    is_first_zero = is_zero & equal(cumsum(cast(is_zero, dtypes.int32), axis, reverse=op.attrs["reverse"]), 1)
    without_zero = cumprod(select(is_first_zero, 1, x), axis, op.attrs["exclusive"], op.attrs["reverse"])
    usual = _sums_backward(op, op.outputs[0] * grad) / select(is_zero, 1, x)
    return [select(is_first_zero, _sums_backward(op, without_zero * grad), usual), None]
