"""Chains stages that can run one after another on a block of rows, so that what passes between them stays in cache.

Each stage gets the earliest level that its inputs allow. It shares the level of those that made them, and their chain,
if each of its rows needs only what the same row of theirs wrote. The parts of a sum over a symbolic number of rows join
too, though each spans several rows and the last few are left over.
"""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fuseflow.ir import Dim, Expr, Instr, Kind, Shape, Symbol, Value, dims
from fuseflow.ir.memos import memoised
from fuseflow.ir.plan import bytes_of
from fuseflow.ir.stages import Guard, LoopNest, Product, Stage, estimate, extent, rows_of
from fuseflow.ir.target import Target
from fuseflow.passes.bound_stages import BoundStage
from fuseflow.passes.ownership import Control, ScheduleItem
from fuseflow.passes.templates import Template

MAX_REORDERED_STAGES = 512
MAX_REORDERED_BYTES = 2**26  # written by stages that may all run before any of their users
MIN_CHAIN_ROWS = 8
MAX_GPU_ROW_WORK = 2**15  # what one group of threads does in less time than another kernel takes to start
MIN_BLOCK_WORK = 200_000  # operations on elements; with fewer, handing a block to a thread costs more than it saves
MIN_PRODUCT_ROWS = 96  # in a block, which reads all of the right operand
BALANCED_ROWS = 4  # of a product that multiplies as fast as the second-level cache can feed it
FINE_ROWS = 1024  # a block of so many is cut at a multiple of ROW_GRAIN, where vectors and cache lines end
ROW_GRAIN = 64


@dataclass(eq=False)
class Chain:
    members: list[BoundStage]
    rows: Dim
    level: int
    spans: dict[BoundStage, Dim] = field(default_factory=dict)  # for those whose rows each take several of the chain's
    grain: int = 1  # a block is a multiple of this, so that it cuts neither a span nor the rows that are left over


class _Use(NamedTuple):
    """How a stage holds one value."""

    template: Template
    numbers: tuple[int, ...]  # of the buffers
    size: Dim


def _use(bound: BoundStage, value: Value) -> _Use:
    return _Use(bound.template, bound.numbers_of(value), value.size)


@memoised
def _common_factor(a: Dim, b: Dim) -> Dim:
    if a == b or len(dims.terms_of(a)) > 1 or len(dims.terms_of(b)) > 1:
        return a if a == b or b % a == 0 else b if a % b == 0 else 1
    ((first, m),), ((second, n),) = dims.terms_of(a).items(), dims.terms_of(b).items()
    return math.gcd(m, n) * dims.product(atom.dim for atom in (Counter(first) & Counter(second)).elements())


def _where_guarded(guard: Guard, axes: Sequence[Symbol]) -> dict[Symbol, Dim]:
    """Values for the axes that cover just the points where the guard holds."""
    values: dict[Symbol, Dim] = {}
    for position, (index, size) in enumerate(guard, dims.position_after(axes)):
        for axis in axes:
            slope, rest = dims.linear_in(index, axis) or (0, 0)
            if slope == 1 and not isinstance(rest, Expr):
                values[axis] = dims.axis(position, size).dim - rest
    return values


@memoised
def _touches_only(use: _Use, part_size: Dim, part: Dim) -> bool:
    """Whether the stage keeps to one part of a value, whose number may depend on the stage's row."""
    stage = use.template.stage
    single: dict[Symbol, Dim] = {axis: 0 for axis in stage.row_axes if extent(axis) == 1}
    for buffer, offset, guard in stage.accesses():
        if buffer in use.numbers:
            inside = _where_guarded(guard, stage.own_symbols) | single
            if dims.substitute(offset, inside) // part_size != dims.substitute(part, inside):
                return False
    return True


def _row_number(stage: Stage) -> Dim:
    return dims.flatten_index([axis.dim for axis in stage.row_axes], [extent(axis) for axis in stage.row_axes])


def _own_part(stage: Stage, parts: Dim) -> Dim:
    """Which of so many equal parts the stage's row is in."""
    return _row_number(stage) // (rows_of(stage) // parts)


@memoised
def _goes_row_by_row(use: _Use) -> bool:
    """Whether each row of the stage keeps to its own run of the value, as most do. That needs no divisions to prove."""
    stage, rows = use.template.stage, use.template.rows
    if use.size % rows != 0:
        return False
    length = use.size // rows
    start = _row_number(stage) * length
    return all(dims.proves_within(at - start, length) for number in use.numbers for at in use.template.offsets[number])


@memoised
def _is_local(use: _Use, rows: Dim) -> bool:
    """Whether, with the stage and the value both cut into `rows` parts, each part of one touches only its own."""
    if use.size % rows != 0:
        return False
    if use.template.rows % rows == 0 and _goes_row_by_row(use):
        return True
    return _touches_only(use, use.size // rows, _own_part(use.template.stage, rows))


def _spanned_rows(bound: BoundStage, inputs: Mapping[Value, BoundStage]) -> tuple[Dim, Dim, int] | None:
    """(rows, span, grain), if the stage works on whole spans of its inputs' rows, or on the rows that are left over."""
    sizes = (extent(axis) for axis in bound.stage.own_symbols if axis.limit is not None)
    for cut in (atom for size in sizes for atom in dims.compounds_of(size) if atom.op in ("//", "%")):
        rows, length = cut.left, cut.right
        if bound.overwrites or isinstance(length, Expr) or dims.bounds(rows)[0] < 1:
            continue
        if not all(w.template.rows % rows == 0 and _is_local(_use(w, value), rows) for value, w in inputs.items()):
            continue
        if cut.op == "//" and bound.template.rows % cut.dim != 0:
            continue
        part, span = (_own_part(bound.stage, cut.dim), length) if cut.op == "//" else (rows // length, rows)
        if all(_touches_only(_use(bound, value), value.size // rows * length, part) for value in inputs):
            return rows, span, length
    return None


@memoised
def _most_rows(rows: Dim, shape: Shape, user: Template, uses: tuple[_Use, ...]) -> Dim:
    sizes = [shape, [extent(axis) for axis in user.stage.row_axes]]
    leading = {_common_factor(rows, dims.product(shape[:i])) for shape in sizes for i in range(1, len(shape) + 1)}
    for count in sorted(leading | {rows}, key=lambda count: (estimate(count), dims.sort_key(count)), reverse=True):
        if count == 1:
            break
        if all(_is_local(use, count) for use in uses):
            return count
    return 1


def _shared_rows(writer: BoundStage, value: Value, user: BoundStage, rows: Dim) -> Dim:
    """The most rows, of those that divide `rows`, by which a value can pass from one stage to another."""
    if rows == 1:
        return 1
    uses = [_use(writer, value), _use(user, value)]
    uses += [_use(user, new) for new, old in user.overwrites.items() if old is value]
    return _most_rows(rows, value.shape, user.template, tuple(uses))


def _pays(bound: BoundStage, chains: list[Chain], rows: int, target: Target) -> bool:
    """Whether one chain of them all, with so many rows, keeps enough of the device busy."""
    if not target.is_gpu:
        return rows >= max(MIN_CHAIN_ROWS, target.threads)
    templates = {bound.template, *(member.template for chain in chains for member in chain.members)}
    if not all(isinstance(each.stage, LoopNest) for each in templates):
        return False
    return rows >= target.threads or all(estimate(each.work) <= MAX_GPU_ROW_WORK * rows for each in templates)


def _why_apart(rows: Dim, target: Target) -> str:
    if rows == 1:
        return "the two cannot be cut into the same independent rows"
    if target.is_gpu:
        return "on a GPU, products run alone, and long rows are chained only if there are enough to fill the device"
    return "they have too few rows in common to share among the threads"


def _join(bound: BoundStage, inputs: Mapping[Value, BoundStage], chains: list[Chain], target: Target) -> Chain | str:
    """Adds the stage and the other chains to the longest of those that wrote its inputs; or says why it cannot."""
    rows, spans = bound.template.rows, dict[BoundStage, Dim]()
    grain = math.lcm(*(chain.grain for chain in chains))
    for chain in chains:
        rows = _common_factor(rows, chain.rows)
        spans |= chain.spans
    if spans and not spans.keys().isdisjoint(inputs.values()):
        return "it reads the parts of a sum, which are whole only after the last block of rows"
    for value, writer in inputs.items():
        rows = _shared_rows(writer, value, bound, rows)
    if rows == 1 and not target.is_gpu and (spanned := _spanned_rows(bound, inputs)):
        rows, spans[bound], length = spanned
        grain = math.lcm(grain, length)
    if not all(chain.rows == rows if chain.spans else chain.rows % rows == 0 for chain in chains):
        return _why_apart(1, target)
    if not _pays(bound, chains, estimate(rows), target):
        return _why_apart(rows, target)
    longest = max(chains, key=lambda chain: len(chain.members))
    longest.members += [member for chain in chains if chain is not longest for member in chain.members]
    longest.members.append(bound)
    longest.rows, longest.spans, longest.grain = rows, spans, grain
    return longest


def _chained(members: list[BoundStage], target: Target) -> list[Chain]:
    chains: dict[BoundStage, Chain] = {}
    writers: dict[Value, BoundStage] = {}
    floors: dict[Value, int] = {}  # the first level at which each value may be written over
    for bound in members:
        inputs = {value: writers[value] for value in (*bound.reads, *bound.overwrites.values()) if value in writers}
        floor = max([floors.get(old, 0) for old in bound.overwrites.values()]) if bound.overwrites else 0
        level = max([chains[writer].level for writer in inputs.values()]) if inputs else -1
        chain: Chain | str = "it writes over a value that other kernels must read first" if inputs else ""
        if level >= floor:
            latest = {value: writer for value, writer in inputs.items() if chains[writer].level == level}
            joined = list(dict.fromkeys(map(chains.__getitem__, latest.values())))
            if isinstance(chain := _join(bound, latest, joined, target), Chain) and len(joined) > 1:
                chains.update((member, chain) for other in joined if other is not chain for member in other.members)
        if isinstance(chain, str):
            bound.apart, chain = chain, Chain([bound], bound.template.rows, max(floor, level + 1))
        chains[bound] = chain
        for value in bound.writes:
            writers[value] = bound
        for value in bound.reads:
            if floors.get(value, 0) <= chain.level:
                floors[value] = chain.level + 1
    found, order = set(chains.values()), {bound: i for i, bound in enumerate(members)}
    for chain in found:
        chain.members.sort(key=order.__getitem__)
    return sorted(found, key=lambda chain: (chain.level, order[chain.members[-1]]))


def chain_stages(items: Iterable[ScheduleItem], target: Target) -> Iterator[Chain | Control | Instr]:
    """The items, with the stages in chains. No stage moves past an effect, a binding or control flow."""
    waiting: list[BoundStage] = []
    written = 0
    for item in items:
        is_barrier = not isinstance(item, BoundStage) and (isinstance(item, Control) or item.kind is not Kind.SOURCE)
        if waiting and (is_barrier or len(waiting) >= MAX_REORDERED_STAGES or written > MAX_REORDERED_BYTES):
            yield from _chained(waiting, target)
            waiting, written = [], 0
        if isinstance(item, BoundStage):
            waiting.append(item)
            for value in item.writes:
                written += 0 if value in item.overwrites else estimate(bytes_of(value))
        else:
            yield item
    yield from _chained(waiting, target)


_over, _min, _max = (functools.partial(dims.coarse, op) for op in ("//", "min", "max"))


def _ceil_over(dim: Dim, divisor: Dim) -> Dim:
    return _over(dim + divisor - 1, divisor)


def _slowness(stage: Stage) -> int:
    """A product of a few rows waits for its right operand, and so takes as long as one with more."""
    if not isinstance(stage, Product) or stage.panels is None:
        return 1
    return max(1, BALANCED_ROWS // estimate(extent(stage.row)))


def block_size(chain: Chain, row_bytes: Dim, target: Target) -> Dim:
    """How many rows to run at a time, if each keeps `row_bytes` in the cache."""
    rows, threads = chain.rows, target.threads
    if rows == 1 and not chain.spans:
        return 1
    most = _max(1, _over(target.cache_bytes, _max(row_bytes, 1)))
    counts = Counter([bound.template for bound in chain.members])
    work = dims.total([_over(each.work, rows) * count * _slowness(each.stage) for each, count in counts.items()])
    for template in counts:
        if isinstance(template.stage, Product) and template.stage.panels is None:
            most = _max(most, _ceil_over(MIN_PRODUCT_ROWS, _max(_over(template.rows, rows), 1)))
    blocks = _max(1, _ceil_over(rows, most * threads) * threads)
    # However little is computed, writing a byte takes as long as an operation.
    worthwhile = _max(1, _over(rows * _max(work, row_bytes), MIN_BLOCK_WORK))
    block = _max(1, _ceil_over(rows, _min(blocks, worthwhile)))
    grain = math.lcm(ROW_GRAIN if estimate(block) >= FINE_ROWS else 1, chain.grain)
    return _ceil_over(block, grain) * grain
