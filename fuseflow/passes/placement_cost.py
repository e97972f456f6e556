"""How long an instruction takes on a device, and a tensor on its way there. Only the ratios have to be right."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from fuseflow.ir import PRIMITIVES, Instr, Kind, Symbol, Value, dims
from fuseflow.ir.stages import estimate

HANDOFF_SECONDS = 1e-4  # for one device's thread to pass a value to another's
HOST_CALL_SECONDS = 2e-5
UNCOUNTED_TURNS = 16  # assumed of a loop that has no count
SORT_COST = 100  # operations for each element

FUSIBLE = (Kind.SOURCE, Kind.VIEW, Kind.ELEMENTWISE, Kind.LOOKUP)


@dataclass(frozen=True)
class Speeds:
    """Rates are per second, and times in seconds."""

    processor: str  # devices that have the same one take turns
    products: float  # multiply-adds in matrix products
    operations: float  # units of a primitive's `cost`, one for each element
    memory: float  # bytes read or written
    launch: float  # to start a kernel
    link: float = math.inf  # bytes to or from the host
    latency: float = 0.0  # of a copy to or from the host
    fuses: bool = True

    def slower(self, factor: float) -> Speeds:
        """The same device and link, if computing takes `factor` times as long."""
        rates = {name: getattr(self, name) / factor for name in ("products", "operations", "memory")}
        return replace(self, launch=self.launch * factor, **rates)

    def copying(self, item: Value | Symbol) -> float:
        """The time to copy a value between the device and the host."""
        return self.latency + bytes_of(item) / self.link if isinstance(item, Value) else 0.0


def bytes_of(value: Value) -> int:
    return estimate(value.size) * value.dtype.itemsize


def seconds_for(instrs: Iterable[Instr], speeds: Speeds) -> float:
    """The time for instructions that follow each other on one device."""
    total, unstored = 0.0, None
    for instr in instrs:
        total += _seconds(instr, speeds)
        if instr.kind in (Kind.ELEMENTWISE, Kind.LOOKUP):
            unstored = instr.result
        elif instr.kind is Kind.REDUCTION:
            unstored = None
    # What fuses has cost arithmetic alone so far, but the last of it needs a kernel.
    return total + (
        speeds.launch + 2 * bytes_of(unstored) / speeds.memory if speeds.fuses and unstored is not None else 0.0
    )


def _seconds(instr: Instr, speeds: Speeds) -> float:
    kind = instr.kind
    if kind is Kind.CONTROL:
        times = [seconds_for(region.instrs, speeds) for region in instr.regions]
        if instr.op == "cond":
            return speeds.latency + max(times)
        turns = UNCOUNTED_TURNS if instr.attrs["count"] is None else estimate(instr.attrs["count"])
        return turns * (sum(times) + speeds.latency * (len(times) > 1))
    if instr.op == "host":
        return HOST_CALL_SECONDS + sum(map(speeds.copying, instr.operands + instr.results))
    if kind in (Kind.SOURCE, Kind.VIEW, Kind.EFFECT, Kind.BIND):
        return speeds.latency if kind is Kind.BIND else 0.0 if speeds.fuses else speeds.launch
    if kind is Kind.CONTRACTION:
        batch, depth = instr.attrs["batch"], instr.attrs["depth"]
        terms = dims.product(instr.operands[1].shape[batch : batch + depth])
        touched = [*instr.operands, instr.result]
        arithmetic = estimate(instr.result.size * terms) / speeds.products
    else:
        touched = list(instr.operands[1:2]) * 3 if kind is Kind.UPDATE else [instr.result]
        touched += instr.operands if kind not in (Kind.UPDATE, Kind.LOOKUP) else ()
        cost = SORT_COST if kind is Kind.LIBRARY else max(1, PRIMITIVES[instr.op].cost)
        arithmetic = max(estimate(x.size) for x in touched) * cost / speeds.operations
    if speeds.fuses and kind in FUSIBLE:
        return arithmetic
    return speeds.launch + max(arithmetic, sum(map(bytes_of, touched)) / speeds.memory)
