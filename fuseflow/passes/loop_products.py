"""Takes the part of a product that is known before a loop out of it, where it becomes one large product.

A recurrent cell multiplies `concat([x[t], h])` by its weights. All the `x[t]` are known at the start, so the loop is
left with `h` and half of the weights, which may then stay in the cache.
"""

from __future__ import annotations

from fuseflow.ir import Dim, Instr, Module, Symbol, Value, dims
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.passes.rewriting import Rewriter, rewrite

MAX_ROWS = 32  # of one iteration's product. With more, it already uses each weight often enough
MIN_WEIGHTS = 2**13  # fewer stay in the nearest cache
MIN_ITERATIONS = 4
MAX_GROWTH = 32  # of the results that are kept for the loop, against the inputs that they are made from


class _Hoister:
    def __init__(self, b: Rewriter, loop: Instr) -> None:
        self.b, self.counter, self.count, (body,) = b, loop.defines[0], loop.attrs["count"], loop.regions
        self.local: set[Value | Symbol] = {*body.params, *loop.defines}
        self.local.update(item for instr in body.instrs for item in instr.results + instr.defines)
        self.before: list[Instr] = []

    def _sequence_of(self, x: Value) -> Value | None:
        """The value from outside whose row `x` is, counting from the first."""
        row = self.b.made_by(x, "reshape")
        source = self.b.made_by(row.operands[0] if row else x, "slice")
        if source is None or (whole := source.operands[0]) in self.local:
            return None
        starts, steps = source.attrs["starts"], source.attrs["steps"]
        is_row = starts == (self.counter.dim, *[0] * (whole.rank - 1)) and set(steps) == {1}
        is_steady = all(self.local.isdisjoint(dims.symbols_of(size)) for size in x.shape)
        return whole if is_row and is_steady and source.result.shape == (1, *whole.shape[1:]) else None

    def _hoisted(self, inner: Rewriter, x: Value, sequence: Value, weights: Value, start: Dim) -> Value:
        # A check within the loop may be all that keeps the counter inside the sequence.
        count, (rows, depth) = dims.minimum(dims.maximum(self.count, 0), sequence.shape[0]), x.shape
        with inner.nested() as instrs:
            inputs = inner.reshape(inner.narrow(sequence, 0, 0, count), (count, rows, depth))
            products = inner.contract(inputs, "trk", inner.narrow(weights, 0, start, depth), "kn", "trn")
        self.before += instrs
        return inner.pick(products, 0, self.counter.dim)

    def rule(self, inner: Rewriter, instr: Instr) -> Value | None:
        left, weights = instr.operands
        if (left.rank, weights.rank, instr.attrs["batch"], instr.attrs["depth"]) != (2, 2, 0, 1):
            return None
        if weights in self.local or weights.dtype.kind != "f" or estimate(left.shape[0]) > MAX_ROWS:
            return None
        joined = self.b.made_by(left, "concat")
        parts = joined.operands if joined and joined.attrs["axis"] == 1 else (left,)
        for position, start in ((0, 0), (len(parts) - 1, left.shape[1] - parts[-1].shape[1])):
            x, others = parts[position], parts[:position] + parts[position + 1 :]
            depth, columns = estimate(x.shape[1]), estimate(weights.shape[1])
            pays = depth * columns >= MIN_WEIGHTS and columns <= MAX_GROWTH * depth
            if pays and (whole := self._sequence_of(x)) is not None:
                known = self._hoisted(inner, x, whole, weights, start)
                if not others:
                    return known
                rest = inner.concat([inner.renamed.get(other, other) for other in others], 1)
                remaining = inner.narrow(weights, 0, 0 if position else x.shape[1], rest.shape[1])
                return known + inner.contract(rest, "rk", remaining, "kn", "rn")
        return None


def _without_known_products(b: Rewriter, loop: Instr) -> Value | None:
    count, body = loop.attrs["count"], loop.regions[0]
    is_counted = len(loop.regions) == 1 and count is not None and estimate(count) >= MIN_ITERATIONS
    if not is_counted or not loop.results or "contract" not in body.ops:
        return None
    hoister = _Hoister(b, loop)
    own = {instr.result for instr in body.instrs if instr.op == "contract"}  # one within a branch may never be needed

    def rule(inner: Rewriter, instr: Instr) -> Value | None:
        return hoister.rule(inner, instr) if instr.result in own else None

    with Rewriter(rule, {"contract"}) as inner:
        region = inner.region(body)
    if not hoister.before:
        return None
    for instr in hoister.before:
        b.append(instr)
    return b.append(loop.holding([region]))[0]


def multiply_before_loops(module: Module, target: Target) -> Module:
    return rewrite(module, _without_known_products, {"loop"}) if "contract" in module.body.ops else module
