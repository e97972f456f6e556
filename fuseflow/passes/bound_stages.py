"""Bound stages: stages together with the values that are their buffers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from fuseflow.ir import Dim, Expr, Instr, Kind, Origin, Value, dims
from fuseflow.ir.plan import held_as
from fuseflow.ir.stages import LoopNest, Product, Sort, Stage, copying, extent
from fuseflow.ir.target import Target
from fuseflow.passes.axes import normalise_axes
from fuseflow.passes.contractions import product_of
from fuseflow.passes.loop_nests import loop_nest_of

MAX_ROWS_BY_PANEL = 12  # a product with no more rows is shared out by its columns


@dataclass(eq=False)
class BoundStage:
    stage: Stage
    reads: tuple[Value, ...]  # the stage's first buffers
    writes: tuple[Value, ...]  # the others
    origin: Origin | None
    overwrites: dict[Value, Value] = field(default_factory=dict)  # for a written value, the one whose buffer it takes
    apart: str = ""  # why it joined no chain of the stages that it reads from, for reports

    @property
    def buffers(self) -> tuple[Value, ...]:
        return self.reads + self.writes

    def may_overwrite(self, old: Value, new: Value) -> bool:
        """Whether each element of `old` that it reads is read just where `new` is then written."""
        if old not in self.reads:
            return True
        if not isinstance(self.stage, LoopNest) or any(store.when is not None for store in self.stage.stores):
            return False
        return len({offset for buffer, offset, _ in self.stage.accesses() if self.buffers[buffer] in (old, new)}) == 1


def _product(instr: Instr, source_of: Callable[[Value], Value], target: Target) -> BoundStage:
    region = instr.regions[0]
    stage, *operands = product_of(region.instrs[-1], {view.result: view for view in region.instrs}, target)
    rows, panels = extent(stage.batch) * extent(stage.row), dims.ceil_div(extent(stage.column), stage.panel)
    if not isinstance(rows, Expr) and rows <= MAX_ROWS_BY_PANEL and panels != 1 and not target.is_gpu:
        stage = replace(stage, panels=dims.axis(dims.position_after(stage.own_symbols), panels, "p"))
    reads = tuple(source_of(instr.operands[region.params.index(operand)]) for operand in operands)
    return BoundStage(stage, reads, instr.results, instr.origin)


def bound_stage_of(instr: Instr, source_of: Callable[[Value], Value], target: Target) -> BoundStage:
    """The stage of a `fused` or `argsort` instruction. `source_of` gives the value whose buffer another shares."""
    if instr.op == "argsort":
        (keys,), row = instr.operands, dims.axis(0, dims.product(instr.result.shape[:-1]))
        sort = Sort(row, keys.shape[-1], instr.result.shape[-1])
        return BoundStage(sort, (source_of(keys),), instr.results, instr.origin)
    if instr.regions[0].instrs[-1].kind is Kind.CONTRACTION:
        return _product(instr, source_of, target)
    nest, given = loop_nest_of(instr.regions[0]), [*map(source_of, instr.operands), *instr.results]
    # Buffers are numbered in order of use, so that equal work gives equal stages.
    number = {value: i for i, value in enumerate(dict.fromkeys(given[buffer] for buffer, _, _ in nest.accesses()))}
    nodes = tuple(node._replace(data=number[given[node.data]]) if node.op == "load" else node for node in nest.nodes)
    stores = tuple(store._replace(buffer=number[given[store.buffer]]) for store in nest.stores)
    values, count = tuple(number), len(number) - len(instr.results)
    nest = normalise_axes(replace(nest, nodes=nodes, stores=stores))
    return BoundStage(nest, values[:count], values[count:], instr.origin)


def updated_operands(instr: Instr) -> dict[Value, Value]:
    """For each result of a `fused` instruction that is an update, the operand that it updates."""
    if instr.op != "fused":
        return {}
    region = instr.regions[0]
    outer = dict(zip(region.params + region.results, instr.operands + instr.results))
    return {outer[inner.result]: outer[inner.operands[0]] for inner in region.instrs if inner.kind is Kind.UPDATE}


def bound_copy(source: Value, copy: Value, origin: Origin | None) -> BoundStage:
    return BoundStage(copying(copy.size, held_as(copy.dtype)), (source,), (copy,), origin)


def rebased(stage: Stage) -> tuple[Stage, dict[int, Dim]]:
    """The stage with each buffer starting where it is first read, and those starts. So many slices share one code."""
    own = frozenset(stage.own_symbols)
    bases: dict[int, Dim] = {}
    for buffer, offset, _ in stage.accesses():
        fixed = offset - dims.terms_with(offset, own)
        bases.setdefault(buffer, fixed if isinstance(stage, (LoopNest, Product)) else 0)
    return stage.shifted(bases), bases
