"""Counts what a kernel does: its floating-point operations, and the bytes that it must read and write."""

from __future__ import annotations

import math
from collections.abc import Iterator

from fuseflow.ir import PRIMITIVES, Dim, Kind, dims
from fuseflow.ir import plan as p
from fuseflow.ir.program import FLOAT32, INT64
from fuseflow.ir.stages import LoopNest, Product, RowRoutine, Stage, Transform, estimate, extent

_NO_ARITHMETIC = ("select", "cast", "bitcast")


def _nest_flops(nest: LoopNest) -> Dim:
    is_inner: list[bool] = []
    counts = [0, 0]  # outside the inner loops, and inside them
    for node in nest.nodes:
        used = frozenset().union(*map(dims.symbols_of, node.dims()))
        inside = not used.isdisjoint(nest.inner_axes) or any(is_inner[arg] for arg in node.args)
        combines = node.op in ("reduce", "scan")
        computes = node.op in PRIMITIVES and PRIMITIVES[node.op].kind is Kind.ELEMENTWISE
        counts[inside or combines] += (
            node.dtype.kind == "f" and (combines or computes) and node.op not in _NO_ARITHMETIC
        )
        is_inner.append(node.op == "scan" or (inside and not combines))
    return dims.product(map(extent, nest.axes)) * (counts[0] + counts[1] * dims.product(map(extent, nest.inner_axes)))


def flops_of(kernel: p.Kernel) -> Dim:
    """A multiplication and an addition are two, and a function such as `exp` is one."""
    stages = [call.stage for call in kernel.calls]
    in_products = sum(2 * stage.work for stage in stages if isinstance(stage, Product))
    return in_products + sum(_nest_flops(stage) for stage in stages if isinstance(stage, LoopNest))


def _footprints(stage: Stage) -> Iterator[tuple[int, Dim]]:
    """For each buffer of a stage, about how many of its bytes are touched."""
    if isinstance(stage, Transform):
        for buffer, (start, length) in enumerate(stage.spans):
            end = dims.substitute(start, {stage.row: extent(stage.row) - 1}) + length
            if stage.kind.part != "output" or buffer not in (1, 2):  # those two are read only after a NaN
                yield buffer, end * FLOAT32.itemsize
        return
    if isinstance(stage, RowRoutine):
        yield 0, extent(stage.row) * stage.length * stage.dtype.itemsize
        yield 2, extent(stage.row) * stage.count * INT64.itemsize
        return
    loops = stage.axes + stage.inner_axes if isinstance(stage, LoopNest) else stage.own_symbols
    if isinstance(stage, LoopNest):
        sizes = {node.data: node.dtype.itemsize for node in stage.nodes if node.op == "load"}
        sizes |= {store.buffer: stage.nodes[store.value].dtype.itemsize for store in stage.stores}
    else:
        sizes = dict.fromkeys(range(3), stage.dtype.itemsize)
    for buffer, itemsize in sizes.items():
        offsets = {offset for number, offset, _ in stage.accesses() if number == buffer}
        used = frozenset().union(*map(dims.symbols_of, offsets))
        looks_up = not used.isdisjoint(set(stage.own_symbols).difference(loops))
        count = len(offsets) * dims.product(extent(axis) for axis in loops if looks_up or axis in used)
        # Windows overlap, so they visit more than there is.
        lows, highs = zip(*map(dims.bounds, offsets))
        span = max(highs) - min(lows) + 1
        yield buffer, (count if math.isinf(span) else dims.minimum(count, max(0, int(span)))) * itemsize


def bytes_moved(kernel: p.Kernel) -> Dim:
    """What passes between the kernel's own stages is taken to stay in the cache, and to cost nothing."""
    moved: dict[tuple[p.Pointer, bool], Dim] = {}
    for call in kernel.calls:
        stored = {store.buffer for store in call.stage.stores} if isinstance(call.stage, LoopNest) else None
        earlier = {pointer for pointer, is_written in moved if is_written}
        for buffer, size in _footprints(call.stage):
            pointer = call.pointers[buffer]
            is_written = buffer == len(call.pointers) - 1 if stored is None else buffer in stored
            if pointer.row_bytes == 0 and (is_written or pointer not in earlier):
                moved[pointer, is_written] = max(moved.get((pointer, is_written), 0), size, key=estimate)
    return sum(moved.values())
