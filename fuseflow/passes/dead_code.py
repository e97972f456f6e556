"""Removes instructions, results of branches and carried values that nothing needs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from fuseflow.ir import Instr, Module, Region, Symbol, Value
from fuseflow.ir.dims import as_atom
from fuseflow.ir.program import symbols_in
from fuseflow.ir.target import Target

T = TypeVar("T")
Live = set[Value | Symbol]


def _pick(items: Sequence[T], positions: Iterable[int]) -> tuple[T, ...]:
    return tuple(items[i] for i in sorted(positions))


def _prune(region: Region, results: tuple[Value, ...]) -> tuple[Region, Live]:
    live: Live = {*results, *(symbol for result in results for symbol in symbols_in(result.shape))}
    kept = []
    for instr in reversed(region.instrs):
        is_used = not live.isdisjoint(instr.results) or not live.isdisjoint(instr.defines)
        if is_used or (instr.has_effect and instr.op != "load"):
            if instr.regions and instr.op != "fused":
                instr = _narrowed(instr, live)
            kept.append(instr)
            live.update(instr.uses)
    return region.holding(reversed(kept), results), live


def _needed(values: Sequence[Value], defines: Sequence[Symbol], live: Live, needed: set[int]) -> set[int]:
    """`needed`, with the positions of live values, and of one value to give each live symbol its size."""
    needed = needed | {i for i, value in enumerate(values) if value in live}
    for symbol in defines:
        if symbol in live:
            carriers = [i for i, value in enumerate(values) if symbol.dim in value.shape]
            if needed.isdisjoint(carriers):
                needed.update(carriers[:1])
    return needed


def _with_sources(body: Region, needed: set[int]) -> set[int]:
    """`needed`, with the carried values that flow into those. Pruning finds them too, but one iteration at a time."""
    sources = {result: instr.operands for instr in body.instrs if not instr.regions for result in instr.results}
    sources.update((param, (result,)) for param, result in zip(body.params, body.results))
    pending, reached = [body.params[i] for i in needed], set()
    while pending:
        if (value := pending.pop()) not in reached:
            reached.add(value)
            pending += sources.get(value, ())
    return {i for i, param in enumerate(body.params) if param in reached}


def _narrowed(instr: Instr, live: Live) -> Instr:
    needed = _needed(instr.results, instr.defines, live, set())
    if instr.op == "cond":
        regions = tuple(_prune(region, _pick(region.results, needed))[0] for region in instr.regions)
        operands = instr.operands
    else:
        while True:
            needed = _with_sources(instr.regions[0], needed)
            wanted = [_pick(instr.regions[0].results, needed), *(test.results for test in instr.regions[1:])]
            pruned = list(map(_prune, instr.regions, wanted))
            before = needed
            for region, used in pruned:
                needed = _needed(region.params, instr.defines, used, needed)
            if needed == before:
                break
        regions = tuple(region for region, _ in pruned)
        if len(needed) < len(instr.operands):
            regions = tuple(replace(region, params=_pick(region.params, needed)) for region in regions)
        operands = _pick(instr.operands, needed)
    if regions == instr.regions and len(needed) == len(instr.results):
        return instr
    results = _pick(instr.results, needed)
    sizes = {as_atom(size) for result in results for size in result.shape}
    defines = tuple(s for i, s in enumerate(instr.defines) if s in sizes or (i == 0 and instr.op == "loop"))
    return replace(instr, operands=operands, results=results, regions=regions, defines=defines)


def without_dead_code(region: Region) -> Region:
    return _prune(region, region.results)[0]


def remove_dead_code(module: Module, target: Target) -> Module:
    return module.with_body(without_dead_code(module.body))
