"""The check that an import puts before each op of a gradient that takes an index."""

from __future__ import annotations

from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import not_differentiable, on_export, op
from fuseflow.frontend.graph.shape_rules import scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.basic import identity
from fuseflow.ir import Value


def checked_index(index: Tensor, size: Tensor) -> Tensor:
    """`index`, once it is known to be in [0, size). The ops of gradients trust their indices, but a file may lie."""
    is_checked = index.op.type == "CheckedIndex" and index.op.inputs[1] is size
    return index if is_checked else make_op("CheckedIndex", [index, size])


@op("CheckedIndex", shape=scalar)
def lower_checked_index(b: Lowering, index: Value, size: Value) -> Value:
    [position], [count] = (b.as_dims(b.conform(x, [])) for x in (index, size))
    b.require_at_most(0, position, "index {} is not in [0, {})", position, count)
    b.require_at_most(position + 1, count, "index {} is not in [0, {})", position, count)
    return index


not_differentiable("CheckedIndex")


@on_export("CheckedIndex")
def export_checked_index(op: Operation, index: Tensor, size: Tensor) -> Tensor:
    return identity(index)
