"""The gradient of a While: a counted While that goes through the same iterations in reverse."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from fuseflow.frontend.control.blocks import GradientBody, visible
from fuseflow.frontend.control.gradient_lists import zero_for
from fuseflow.frontend.control.loop_lowering import Loop, loop_variable
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.gradients import backpropagate, is_differentiable, needs_gradient, ops_between
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant, identity
from fuseflow.ir import Value

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering


def _active_variables(
    loop: Loop, captured: list[Tensor], grads: Sequence[Tensor | None], through_stops: bool = False
) -> list[int]:
    """The loop variables that both depend on an x and lead to one of `grads`, in any number of iterations."""
    between = partial(ops_between, within=loop.block, through_stops=through_stops)
    # Both walks go over tensors and ops, with an edge from each result back to its variable.
    after: defaultdict[Any, list[Any]] = defaultdict(list)
    for each in between(loop.variables + captured, loop.results)[0]:
        after[each] = list(filter(is_differentiable, each.outputs))
        for x in each.inputs:
            after[x].append(each)
    for variable, result in zip(loop.variables, loop.results):
        after[result].append(variable)
    xs = [x for x, first in zip(loop.variables, loop.initial) if needs_gradient(first)] + captured
    reached = reachable(xs, after.__getitem__)
    varied = {x: i for i, x in enumerate(loop.variables) if x in reached}

    kept = list(loop.seeded_histories(grads, loop.block))
    ops = set(between([*varied, *captured], loop.results + kept)[0])

    def before(x: Any) -> list[Any]:
        if isinstance(x, Operation):
            return x.inputs
        return [loop.results[varied[x]]] if x in varied else [x.op] if x.op in ops and is_differentiable(x) else []

    used = reachable([x for x, i in varied.items() if grads[i] is not None] + kept, before)
    return [i for x, i in varied.items() if x in used]


def _is_inexact(x: Tensor) -> bool:
    return x.dtype.is_floating or x.dtype.is_complex


def _stopped_inputs(loop: Loop, captured: list[Tensor], grads: Sequence[Tensor | None]) -> set[Tensor]:
    """The inputs that have a gradient even if ops like `stop_gradient` cut all their paths to `grads`.

    TensorFlow starts the gradient of each loop variable on such a path with zeros, so an optimizer takes these too.
    """
    connected = [i for i in _active_variables(loop, captured, grads, True) if _is_inexact(loop.variables[i])]
    results = [loop.results[i] for i in connected]
    used = {*results, *(x for op in ops_between(captured, results, within=loop.block)[0] for x in op.inputs)}
    return {loop.variables[i] for i in connected} | {x for x in captured if x in used and _is_inexact(x)}


class _ReversedLoop:
    """A loop in the making, to which variables can be added while its body is built."""

    def __init__(self, forward: Loop) -> None:
        self.block = GradientBody(forward, forward.block)
        self.inside = partial(forward.op.graph.building, self.block)
        self.count = visible(forward.trips)
        self.initial: dict[Tensor, Tensor] = {}
        self.results: dict[Tensor, Tensor] = {}
        self.step = self.variable(constant(0), TensorShape([]))
        with self.inside():
            self.predicate = self.step < self.count
            self.results[self.step] = self.step + 1
            self.block.index, self.block.count = self.count - 1 - self.step, self.count

    def variable(self, initial: Tensor, shape: TensorShape) -> Tensor:
        with self.inside():
            variable = loop_variable(initial.dtype, shape)
        self.initial[variable] = initial
        return variable

    def finish(self) -> dict[Tensor, Tensor]:
        """The final value of each variable."""
        variables = list(self.initial)
        with self.inside():
            results = [visible(self.results[x]) for x in variables]
        return dict(
            zip(variables, Loop(self.block, [*self.initial.values()], variables, self.predicate, results).final)
        )

    def summed(self, x: Tensor, grad: Tensor | IndexedSlices) -> Callable[[dict[Tensor, Tensor]], Any]:
        """Adds up the gradient of a captured tensor. It gives a function from the final values to the sum."""
        if isinstance(grad, Tensor):
            total = self.variable(zero_for(x), x.shape)
            with self.inside():
                self.results[total] = make_op("Accumulate", [total, grad])
            return lambda final: final[total]
        values, indices = self._collected(grad.values), self._collected(grad.indices)

        return lambda final: _as_slices(x, values(final), indices(final))

    def _collected(self, x: Tensor) -> Callable[[dict[Tensor, Tensor]], Tensor]:
        array = TensorArray(x.dtype, self.count, infer_shape=False, element_shape=[None] + x.shape[1:])
        flow = self.variable(array.flow, array.flow.shape)
        with self.inside():
            self.results[flow] = array._with_flow(flow).write(self.step, x).flow
        return lambda final: array._with_flow(final[flow]).concat()


def _as_slices(x: Tensor, values: Tensor, indices: Tensor) -> IndexedSlices:
    """The gradient of `x`. As in TensorFlow it starts with zeros for row 0, so an optimizer's slots decay there."""
    shape, indices = arrays.shape(x), arrays.reshape(indices, [-1])
    values = arrays.reshape(values, arrays.concat([arrays.shape(indices), shape[1:]], 0))
    first = arrays.zeros(arrays.concat([maths.minimum(shape[:1], 1), shape[1:]], 0), x.dtype.base_dtype)
    values = arrays.concat([first, values], 0)
    values.set_shape(TensorShape([None]).concatenate(x.shape[1:]))
    indices = arrays.concat([arrays.zeros(arrays.shape(first)[:1], indices.dtype), indices], 0)
    return IndexedSlices(values, indices, shape)


@gradient("While", accepts_none=True)
def while_gradient(op: Operation, *grads: Tensor | None) -> list[Any]:
    forward: Loop = op.attrs["regions"]
    captured = [x for x in forward.captured if needs_gradient(x)]
    active = _active_variables(forward, captured, grads)

    loop = _ReversedLoop(forward)
    carried = {
        i: loop.variable(zero_for(forward.final[i]) if (grad := grads[i]) is None else grad, forward.variables[i].shape)
        for i in active
    }
    with loop.inside():
        kept, kept_seeds = loop.block.history_seeds(grads)
        ys = [forward.results[i] for i in active] + kept
        xs = [forward.variables[i] for i in active]
        # Copies, since what the body says of a gradient's shape need not hold before the first iteration.
        seeds = [identity(x) for x in carried.values()] + kept_seeds
        found = backpropagate(ys, xs + captured, seeds, within=forward.block)
        for variable, x, grad in zip(carried.values(), xs, found):
            loop.results[variable] = zero_for(x) if grad is None else convert_to_tensor(grad)
    sums = {x: loop.summed(x, grad) for x, grad in zip(captured, found[len(xs) :]) if grad is not None}

    final = loop.finish()
    initial_grads = [identity(final[carried[i]]) if i in carried else None for i in range(len(forward.initial))]
    totals = initial_grads + [sums[x](final) if x in sums else None for x in forward.captured]
    stopped = _stopped_inputs(forward, captured, grads)
    return [
        zero_for(x) if grad is None and inner in stopped and needs_gradient(x) else grad
        for x, inner, grad in zip(op.inputs, forward.variables + forward.captured, totals, strict=True)
    ]


@op("Accumulate", shape=same_as_input)
def lower_accumulate(b: Lowering, total: Any, term: Any) -> Any:
    """A sum that started as zeros. The gradient of a slice is added to just that slice."""
    if not isinstance(term, Value):
        return total + term
    term = b.conform(term, total.shape)
    pad = b.producers.get(term)
    if pad is None or pad.op != "pad" or (fill := b.known(pad.operands[1])) is None or fill:
        return total + term
    part, starts, steps = pad.operands[0], pad.attrs["starts"], pad.attrs["steps"]
    return b.update(total, b.slice(total, starts, part.shape, steps) + part, starts, steps)


@gradient("Accumulate")
def accumulate_gradient(op: Operation, grad: Tensor) -> list[Tensor]:
    return [grad, grad]
