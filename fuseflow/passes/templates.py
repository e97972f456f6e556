"""Templates: a stage is worked out once for all the fused regions that are written alike, as repeated layers' are.

A region is first reduced to its signature, which is plain data with numbers for values. The stage is made from that
alone, so it cannot depend on which region came first, and the memo holds no graph and no weights.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fuseflow.ir import Dim, Expr, Instr, Kind, Region, Shape, Value, dims
from fuseflow.ir.memos import lazy, memoised
from fuseflow.ir.row_routines import ROW_PRIMITIVES
from fuseflow.ir.stages import (
    LoopNest,
    Product,
    RowRoutine,
    Stage,
    Transform,
    TransformKind,
    TransformSizes,
    copying,
    estimate,
    extent,
    rows_of,
)
from fuseflow.ir.target import MAX_UNPACKED_STRIDE, Target
from fuseflow.passes.axes import normalise_axes
from fuseflow.passes.contractions import product_of
from fuseflow.passes.loop_nests import loop_nest_of

MAX_ROWS_BY_PANEL = 12  # a product with no more rows is shared out by its columns
MAX_SHORT_ROWS = 256  # and so is one of up to these, if it is far wider and each block would copy all its right operand
MIN_WIDENESS = 4


@dataclass(frozen=True, eq=False)
class Template:
    """A stage with what is asked of it again and again. It compares by identity, so it is a cheap key for memos."""

    stage: Stage
    reads: tuple[int, ...]  # its first buffers, as positions among the operands
    writes: tuple[int, ...]  # the others, as positions among the results

    @lazy
    def rows(self) -> Dim:
        return rows_of(self.stage)

    @lazy
    def work(self) -> Dim:
        return self.stage.work

    @lazy
    def offsets(self) -> list[set[Dim]]:
        """Those at which each buffer is touched."""
        found: list[set[Dim]] = [set() for _ in self.reads + self.writes]
        for buffer, offset, _ in self.stage.accesses():
            found[buffer].add(offset)
        return found

    @lazy
    def bases(self) -> dict[int, Dim]:
        """Where each buffer is first touched."""
        own, bases = frozenset(self.stage.own_symbols), dict[int, Dim]()
        for buffer, offset, _ in self.stage.accesses():
            if buffer not in bases:
                is_whole = isinstance(self.stage, RowRoutine | Transform)
                bases[buffer] = 0 if is_whole else dims.terms_without(offset, own)
        return bases

    @lazy
    def rebased(self) -> Stage:
        """The stage with each buffer starting at its base. So many slices share one code."""
        return self.stage if all(base == 0 for base in self.bases.values()) else self.stage.shifted(self.bases)

    @lazy
    def whole(self) -> Stage:
        """`rebased`, for a kernel that is one block."""
        return replace(self.rebased, row_rank=0) if isinstance(self.rebased, LoopNest) else self.rebased


class _Signature(NamedTuple):
    """Values are numbered as they are defined, the parameters first."""

    params: tuple[tuple[np.dtype, Shape], ...]
    instrs: tuple[tuple[str, tuple[int, ...], np.dtype, Shape, Any], ...]  # op, operands, type, and bytes or attributes
    results: tuple[int, ...]


def _signature_of(region: Region) -> _Signature:
    numbers = {param: i for i, param in enumerate(region.params)}
    number_of, instrs = numbers.__getitem__, []
    for instr in region.instrs:
        result, attrs = instr.result, instr.attrs
        data = attrs["value"].tobytes() if instr.op == "constant" else tuple(attrs.items())
        instrs.append((instr.op, tuple(map(number_of, instr.operands)), result.dtype, result.shape, data))
        numbers[result] = len(numbers)
    params = tuple([(param.dtype, param.shape) for param in region.params])
    return _Signature(params, tuple(instrs), tuple(map(number_of, region.results)))


def _region_of(signature: _Signature) -> Region:
    values, instrs = [Value(*param) for param in signature.params], []
    for op, operands, dtype, shape, data in signature.instrs:
        attrs = {"value": np.frombuffer(data, dtype)} if op == "constant" else dict(data)
        values.append(Value(dtype, shape))
        instrs.append(Instr(op, tuple([values[i] for i in operands]), (values[-1],), attrs))
    return Region(tuple(values[: len(signature.params)]), tuple(instrs), tuple(values[i] for i in signature.results))


def _goes_by_panels(stage: Product) -> bool:
    if isinstance(rows := extent(stage.batch) * extent(stage.row), Expr):
        return False
    if rows <= MAX_ROWS_BY_PANEL:
        return True
    is_short_and_wide = rows <= MAX_SHORT_ROWS and estimate(extent(stage.column)) >= MIN_WIDENESS * rows
    if not is_short_and_wide or (stride := stage.depth_stride) is None:
        return False
    return estimate(stride) * stage.dtype.itemsize > MAX_UNPACKED_STRIDE


@memoised
def _product(signature: _Signature, target: Target) -> Template:
    region = _region_of(signature)
    stage, *operands = product_of(region.instrs[-1], {view.result: view for view in region.instrs}, target)
    panels = dims.ceil_div(extent(stage.column), stage.panel)
    if panels != 1 and not target.is_gpu and _goes_by_panels(stage):
        stage = replace(stage, panels=dims.axis(dims.position_after(stage.own_symbols), panels, "p"))
    return Template(stage, tuple(map(region.params.index, operands)), (0,))


@memoised
def _loop_nest(signature: _Signature, firsts: tuple[int, ...]) -> Template:
    """`firsts` has, for each parameter, the first that is in the same buffer."""
    nest, count = loop_nest_of(_region_of(signature)), len(firsts)
    given = [*firsts, *range(count, count + len(signature.results))]
    # Buffers are numbered in order of use, so that equal work gives equal stages.
    number = {old: i for i, old in enumerate(dict.fromkeys(given[buffer] for buffer, _, _ in nest.accesses()))}
    nodes = tuple(node._replace(data=number[given[node.data]]) if node.op == "load" else node for node in nest.nodes)
    stores = tuple(store._replace(buffer=number[given[store.buffer]]) for store in nest.stores)
    reads, writes = tuple(i for i in number if i < count), tuple(i - count for i in number if i >= count)
    return Template(normalise_axes(LoopNest(nest.axes, nest.inner_axes, nodes, stores)), reads, writes)


def fused_template(region: Region, buffers: Sequence[Hashable], target: Target) -> Template:
    """`buffers` stand for those of the parameters, some of which may be the same."""
    if region.instrs[-1].kind is Kind.CONTRACTION:
        return _product(_signature_of(region), target)
    return _loop_nest(_signature_of(region), tuple(map(buffers.index, buffers)))


def _transform(part: str, shapes: tuple[Shape, ...], attrs: dict[str, Any]) -> Transform:
    wholes: list[tuple[Dim, Dim]] = [(0, dims.product(shape)) for shape in shapes]
    window = attrs.get("window") or tuple(map(estimate, shapes[-1 if part == "taps" else -2][:2]))
    kind, starts = TransformKind(part, attrs["tile"], window), attrs.get("starts", (0, 0))
    if part == "taps":
        sizes = TransformSizes[Dim]._make([*shapes[1], shapes[2][3], *starts, shapes[2][1], 0, shapes[2][2], 0])
        return Transform(kind, dims.axis(0, sizes.inputs), sizes, tuple(wholes))
    if part == "filter":
        sizes = TransformSizes[Dim]._make([0, 0, 0, *shapes[0][2:], 0, 0, 0, 0, 0, shapes[1][3]])
        return Transform(kind, dims.axis(0, sizes.inputs), sizes, tuple(wholes))
    image, points = (shapes[1], shapes[0]) if part == "output" else shapes
    blocks, _, bands, columns, channels = points
    sizes = TransformSizes[Dim]._make([*image, channels, *starts, attrs["count"], bands, columns, 0])
    row, block_size = dims.axis(0, blocks * bands), dims.product(points[1:])
    block = 0 if blocks == 1 else row.dim // bands * block_size, block_size
    band_size = kind.tile[0] * dims.product(shapes[-1][1:])
    spans = (block, *wholes[1:3], (row.dim * band_size, band_size)) if part == "output" else (wholes[0], block)
    return Transform(kind, row, sizes, spans)


@memoised
def _library(op: str, dtype: np.dtype, shapes: tuple[Shape, ...], attrs: tuple[tuple[str, Any], ...]) -> Template:
    if op in ROW_PRIMITIVES:
        row = dims.axis(0, dims.product(shapes[0][:-1]))
        return Template(RowRoutine(op, dtype, row, shapes[0][-1], shapes[1][-1]), (0,), (1, 0))
    return Template(_transform(op.removeprefix("winograd_"), shapes, dict(attrs)), tuple(range(len(shapes) - 1)), (0,))


def library_template(instr: Instr) -> Template:
    """The workspace of a row routine counts as a second result."""
    shapes = tuple(x.shape for x in (*instr.operands, instr.result))
    return _library(instr.op, instr.operands[0].dtype, shapes, tuple(instr.attrs.items()))


@memoised
def copy_template(size: Dim, dtype: np.dtype) -> Template:
    return Template(copying(size, dtype), (0,), (0,))
