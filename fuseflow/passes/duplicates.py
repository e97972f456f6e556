"""Common subexpression elimination."""

from __future__ import annotations

from typing import Any

from fuseflow.ir import PRIMITIVES, Instr, Kind, Module, Region, Value
from fuseflow.ir.target import Target

MAX_COMPARED_BYTES = 4096  # larger constants are the same only if they are one array, as equal ones in a graph are


_KEPT_APART = (Kind.EFFECT, Kind.BIND, Kind.UPDATE, Kind.CONTROL, Kind.FUSED)  # effects, and what may write in place
_MERGED = {op: each.commutes for op, each in PRIMITIVES.items() if each.kind not in _KEPT_APART}
del _MERGED["empty"], _MERGED["assign"]


def _key(instr: Instr) -> Any:
    op = instr.op
    if op == "check":
        return op, instr.operands[0]
    attrs: Any = instr.attrs
    if op != "constant":
        attrs = tuple(attrs.values()) if attrs else None
    elif (array := attrs["value"]).nbytes > MAX_COMPARED_BYTES:
        attrs = id(array)
    else:
        attrs = tuple(array.flat) if array.dtype.hasobject else array.tobytes()
    operands = frozenset(instr.operands) if _MERGED[op] else instr.operands
    return op, operands, attrs, instr.result.dtype, instr.result.shape


def _merge(region: Region, seen: dict[Any, Instr], renamed: dict[Value, Value]) -> Region:
    kept, outside, is_untouched = [], len(seen), renamed.keys().isdisjoint
    for instr in region.instrs:
        if not is_untouched(instr.operands):
            instr = instr.reading(tuple(map(renamed.get, instr.operands, instr.operands)))
        if instr.regions:
            instr = instr.holding(_merge(inner, seen, renamed) for inner in instr.regions)
        if (instr.op in _MERGED or instr.op == "check") and (twin := seen.setdefault(_key(instr), instr)) is not instr:
            renamed.update(zip(instr.results, twin.results))
        else:
            kept.append(instr)
    while len(seen) > outside:  # what this region made ends with it
        seen.popitem()
    return region.holding(kept, map(renamed.get, region.results, region.results))


def merge_duplicates(module: Module, target: Target) -> Module:
    return module.with_body(_merge(module.body, {}, {}))
