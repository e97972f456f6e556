"""The gradient of an If: another If on the same predicate."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.control.blocks import GradientBody, visible
from fuseflow.frontend.control.cond_lowering import Branch, Conditional
from fuseflow.frontend.control.gradient_lists import zero_for
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.gradients import backpropagate, needs_gradient
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import gradient
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant, identity


@gradient("If", accepts_none=True)
def if_gradient(op: Operation, *grads: Tensor | None) -> list[Any]:
    forward: Conditional = op.attrs["regions"]
    xs = [x for x in forward.captured if needs_gradient(x)]
    blocks, found = zip(*(_differentiate(forward, branch, xs, grads) for branch in forward.branches))
    pairs = {x: pair for x, *pair in zip(xs, *found) if any(grad is not None for grad in pair)}
    if not pairs:
        return [None] * len(op.inputs)
    sparse = {x for x, pair in pairs.items() if None in pair and any(isinstance(g, IndexedSlices) for g in pair)}

    branches = []
    for side, block in enumerate(blocks):
        with op.graph.building(block):
            results = [y for x, pair in pairs.items() for y in _as_results(x, pair[side], x in sparse)]
            branches.append(Branch(block, [visible(y) for y in results]))
    outputs = iter(Conditional(forward.predicate, *branches).op.outputs)
    totals = {
        x: IndexedSlices(next(outputs), next(outputs), arrays.shape(x)) if x in sparse else next(outputs) for x in pairs
    }
    return [None, *(totals.get(x) for x in forward.captured)]


def _differentiate(
    forward: Conditional, branch: Branch, xs: Sequence[Tensor], grads: Sequence[Tensor | None]
) -> tuple[GradientBody, list[Any]]:
    block = GradientBody(forward, branch.block)
    with forward.op.graph.building(block):
        block.index, block.count = constant(0), constant(1)
        kept, kept_seeds = block.history_seeds(grads)
        # Copies, since what this branch says of a gradient's shape does not hold for the other.
        seeds = [None if grad is None else identity(grad) for grad in grads[: len(branch.results)]]
        return block, backpropagate(branch.results + kept, xs, seeds + kept_seeds, within=branch.block)


def _as_results(x: Tensor, grad: Any, is_sparse: bool) -> list[Tensor]:
    if not is_sparse:
        return [zero_for(x) if grad is None else convert_to_tensor(grad)]
    if grad is None:
        # As in TensorFlow, the branch that does not use `x` names all its rows, so an optimizer's slots decay.
        return [zero_for(x), arrays.range(arrays.shape(x, out_type=dtypes.int64)[0], dtype=dtypes.int64)]
    return [grad.values, maths.cast(grad.indices, dtypes.int64)]
