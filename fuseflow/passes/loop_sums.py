"""Turns the gradient of a loop's weights, a small product added up in every iteration, into one product after it.

Only the sums of gradients are reordered this way: those that `tf.gradients` made, and those of an imported graph, which
are known by their reading a history from its end to its start. Other sums keep their order.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from fuseflow.ir import Dim, Instr, Module, Region, Value, dims
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.passes.contractions import axis_groups
from fuseflow.passes.rewriting import Rewriter, rewrite

MIN_RESULTS = 1024  # a smaller total stays in the nearest cache, and costs little to add to
MAX_GROWTH = 16  # of what is kept for the product, against the history that the loop reads in any case


def _summed_products(b: Rewriter, loop: Instr, stacker: _Stacker) -> dict[int, Instr]:
    """By position, the product that is all that a carried value gains in an iteration, and has no other use."""
    (body,), found = loop.regions, {}
    uses = Counter([*(use for instr in body.instrs for use in instr.uses), *body.results])
    local = {*loop.defines, *(symbol for instr in body.instrs for symbol in instr.defines)}
    for position, (param, result) in enumerate(zip(body.params, body.results)):
        total = b.made_by(result, "add")
        if not total or total.operands[0] is not param:
            continue
        product = b.made_by(total.operands[1], "contract")
        if not product or product.attrs["batch"] or any(uses[x] != 1 for x in (param, result, product.result)):
            continue
        stored = sum(estimate(x.size) for x in product.operands)
        histories = sum(estimate(x.size) for x in product.operands if stacker.is_history(x))
        if stored > MAX_GROWTH * histories and not (total.origin and total.origin.type == "Accumulate"):
            continue
        shapes = [x.shape for x in product.operands]
        is_steady = all(local.isdisjoint(dims.symbols_of(size)) for shape in shapes for size in shape)
        pays = estimate(result.size) >= max(MIN_RESULTS, stored)
        if is_steady and pays and product in body.instrs and product.result.shape == result.shape:
            found[position] = product
    return found


class _Stacker:
    """Makes a loop keep what some values were in each iteration, the last first, as the histories that it reads do."""

    def __init__(self, b: Rewriter, loop: Instr) -> None:
        self.b, self.loop, (self.body,) = b, loop, loop.regions
        self.counter = loop.defines[0]
        self.count: Dim = dims.maximum(loop.attrs["count"], 0)
        self.local = {*self.body.params, *(item for i in self.body.instrs for item in i.results + i.defines)}
        self.local.update(loop.defines[1:])
        self.stacks: dict[Value, Value] = {}

    def _viewed(self, x: Value) -> Instr | None:
        view = self.b.made_by(x, "reshape") or self.b.made_by(x, "transpose")
        symbols = {symbol for size in view.operands[0].shape for symbol in dims.symbols_of(size)} if view else set()
        return view if x in self.local and self.local.isdisjoint(symbols) and self.counter not in symbols else None

    def _first_row(self, x: Value) -> Dim | None:
        """If `x` is one row of a value from outside, and goes back a row in each iteration: where it ends up."""
        source, counter = self.b.made_by(x, "slice"), self.counter
        if not source or not self.local.isdisjoint(source.uses) or x.shape[0] != 1:
            return None
        first, *others = source.attrs["starts"]
        slope, rest = dims.linear_in(first, counter) or (0, 0)
        is_row = slope == -1 and not any(counter in dims.symbols_of(start) for start in others)
        return rest + 1 - self.count if is_row else None

    def _source(self, x: Value) -> Value:
        while view := self._viewed(x):
            x = view.operands[0]
        return x

    def is_history(self, x: Value) -> bool:
        return self._first_row(self._source(x)) is not None

    def emit_loop(self, wanted: list[Value], dropped: set[int]) -> dict[int, Value]:
        """The loop, without some of its carried values. It gives the results of the others by position."""
        b, loop, body, stored = self.b, self.loop, self.body, {}
        for x in map(self._source, wanted):
            if not self.is_history(x):
                stored[x] = Value(x.dtype, (self.count, *x.shape))
        row = loop.attrs["count"] - 1 - self.counter.dim
        with b.nested() as stores:
            written = [b.update(stack, b.expand_dims(x, 0), [row, *[0] * x.rank]) for x, stack in stored.items()]
        kept = [position for position in range(len(body.params)) if position not in dropped]
        params = (*(body.params[i] for i in kept), *stored.values())
        gone = {x for i in dropped for x in (body.results[i], b.producers[body.results[i]].operands[1])}
        instrs = (instr for instr in body.instrs if gone.isdisjoint(instr.results))
        region = Region(params, (*instrs, *stores), (*(body.results[i] for i in kept), *written))
        operands = (*(loop.operands[i] for i in kept), *(b.empty(x.shape, x.dtype) for x in stored.values()))
        results = b.append(replace(loop, operands=operands, results=tuple(x.like() for x in params), regions=(region,)))
        self.stacks = dict(zip(stored, results[len(kept) :]))
        return dict(zip(kept, results))

    def stacked(self, x: Value) -> Value:
        b, shape = self.b, (self.count, *x.shape)
        if view := self._viewed(x):
            whole = self.stacked(view.operands[0])
            return b.reshape(whole, shape) if view.op == "reshape" else b.transpose(whole, _after_first(view))
        if (first := self._first_row(x)) is None:
            return self.stacks[x]
        source = b.producers[x]
        starts, steps = (first, *source.attrs["starts"][1:]), (1, *source.attrs["steps"][1:])
        return b.reshape(b.slice(source.operands[0], starts, (self.count, *x.shape[1:]), steps), shape)


def _after_first(transpose: Instr) -> list[int]:
    return [0, *(axis + 1 for axis in transpose.attrs["perm"])]


def _sum_afterwards(b: Rewriter, loop: Instr) -> Value | None:
    is_counted = len(loop.regions) == 1 and loop.attrs["count"] is not None
    if not is_counted or not (products := _summed_products(b, loop, stacker := _Stacker(b, loop))):
        return None
    results = stacker.emit_loop([x for product in products.values() for x in product.operands], set(products))
    for position, product in products.items():
        b.origin, (left, right) = product.origin, map(stacker.stacked, product.operands)
        operands = b.move_axis(left, 0, len(axis_groups(product)[1])), right
        total = b.emit(
            "contract", operands, left.dtype, product.result.shape, batch=0, depth=product.attrs["depth"] + 1
        )
        results[position] = loop.operands[position] + total
    b.renamed.update((result, results[position]) for position, result in enumerate(loop.results))
    return results[0]


def sum_after_loops(module: Module, target: Target) -> Module:
    return rewrite(module, _sum_afterwards, {"loop"}) if "contract" in module.body.ops else module
