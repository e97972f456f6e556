"""Common subexpression elimination."""

from __future__ import annotations

from collections import ChainMap
from dataclasses import replace
from typing import Any

from fuseflow.ir import PRIMITIVES, Instr, Kind, Module, Region, Value
from fuseflow.ir.target import Target

MAX_COMPARED_BYTES = 4096  # larger constants are the same only if they are one array, as equal ones in a graph are


def _key(instr: Instr) -> Any:
    """None for what must stay apart: effects, and what may be written in place."""
    if instr.op == "check":
        return "check", instr.operands[0]
    if instr.regions or instr.kind in (Kind.EFFECT, Kind.BIND, Kind.UPDATE) or instr.op in ("empty", "assign"):
        return None
    attrs: Any = tuple(instr.attrs.values())
    if instr.op == "constant":
        (array,) = attrs
        attrs = (
            id(array)
            if array.nbytes > MAX_COMPARED_BYTES
            else tuple(array.flat)
            if array.dtype == object
            else array.tobytes()
        )
    operands = frozenset(instr.operands) if PRIMITIVES[instr.op].commutes else instr.operands
    return instr.op, operands, attrs, instr.result.dtype, instr.result.shape


def _merge(region: Region, seen: ChainMap[Any, Instr], renamed: dict[Value, Value]) -> Region:
    kept = []
    for instr in region.instrs:
        operands = tuple(renamed.get(operand, operand) for operand in instr.operands)
        if instr.regions or operands != instr.operands:
            regions = tuple(_merge(inner, seen.new_child(), renamed) for inner in instr.regions)
            instr = replace(instr, operands=operands, regions=regions)
        key = _key(instr)
        if key is not None and (twin := seen.setdefault(key, instr)) is not instr:
            renamed.update(zip(instr.results, twin.results))
        else:
            kept.append(instr)
    return Region(region.params, tuple(kept), tuple(renamed.get(result, result) for result in region.results))


def merge_duplicates(module: Module, target: Target) -> Module:
    return module.with_body(_merge(module.body, ChainMap(), {}))
