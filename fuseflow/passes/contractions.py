"""Decides how each contraction is computed: as a plain reduction, or in tiles, with operands laid out for them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from fuseflow.ir import Dim, Instr, Module, Shape, Value, dims
from fuseflow.ir.alignment import ALIGNMENT
from fuseflow.ir.forms import origin_and_recipe
from fuseflow.ir.memos import memoised
from fuseflow.ir.stages import TYPICAL_SIZE, Product, estimate, extent
from fuseflow.ir.target import MAX_UNPACKED_STRIDE, MIN_PACKED_ROWS, Target
from fuseflow.passes.accesses import offset_through_views
from fuseflow.passes.folding import fold
from fuseflow.passes.rewriting import Rewriter, rewrite

MAX_PLAIN_DEPTH = 4  # so few terms are better unrolled and fused with their neighbours
MAX_PLAIN_COLUMNS = 2  # a tile would leave most lanes idle
MAX_PLAIN_PRODUCTS = 256  # in one matrix: less than setting up a tile
MAX_PLAIN_GPU_PRODUCTS = 2**22  # in all: done in less time than a kernel of their own takes to start
MIN_LOOP_ROWS = 16  # over all the iterations of a loop. With fewer, packing the right operand would not pay
MAX_SELF_PACKING_ROWS = 1024  # each block of them copies the panels as it comes to them. More do better to share a copy
MIN_STREAMED_SIZE = 2**16  # elements of a right operand that is too large to transpose for a few rows
MIN_GATHERED_WORK = 2**22  # of a product whose scattered left operand is worth copying


def axis_groups(instr: Instr) -> tuple[Shape, Shape, Shape, Shape]:
    """The batch, row, depth and column axes."""
    (left, right), batch, depth = instr.operands, instr.attrs["batch"], instr.attrs["depth"]
    return (
        left.shape[:batch],
        left.shape[batch : left.rank - depth],
        right.shape[batch : batch + depth],
        right.shape[batch + depth :],
    )


def product_of(instr: Instr, producers: Mapping[Value, Instr], target: Target) -> tuple[Product, Value, Value]:
    """A contraction as a stage, and the two values that it reads through views."""
    groups = axis_groups(instr)
    axes = [dims.axis(position, dims.product(group)) for position, group in enumerate(groups)]
    b, m, k, n = (dims.unflatten_index(axis.dim, group) for axis, group in zip(axes, groups))
    left, left_offset = offset_through_views(instr.operands[0], b + m + k, producers)
    right, right_offset = offset_through_views(instr.operands[1], b + k + n, producers)
    panel = target.panel_width(instr.result.dtype.itemsize, extent(axes[1]), extent(axes[3]))
    return (
        Product(instr.result.dtype, axes[0], axes[1], axes[2], axes[3], left_offset, right_offset, panel),
        left,
        right,
    )


def _as_reduction(b: Rewriter, instr: Instr) -> Value:
    batch, rows, depth, columns = axis_groups(instr)
    left = b.reshape(instr.operands[0], batch + rows + depth + (1,) * len(columns))
    right = b.reshape(instr.operands[1], batch + (1,) * len(rows) + depth + columns)
    left, right = (b.emit("broadcast", [x], x.dtype, batch + rows + depth + columns) for x in (left, right))
    return b.reduce("add", left * right, range(len(batch + rows), len(batch + rows + depth)))


def _swapped(b: Rewriter, instr: Instr, emit: Callable[[Rewriter, Instr], Value]) -> Value:
    """As the transpose of the product of the transposes, which reads a transposed right operand along its rows."""
    batch, rows, depth, columns = axis_groups(instr)

    def exchanged(x: Value, first: Shape) -> Value:
        middle = len(batch + first)
        return b.transpose(x, [*range(len(batch)), *range(middle, x.rank), *range(len(batch), middle)])

    operands = exchanged(instr.operands[1], depth), exchanged(instr.operands[0], rows)
    other = replace(instr, operands=operands, results=(Value(instr.result.dtype, batch + columns + rows),))
    return exchanged(emit(b, other), columns)


def _as_form(b: Rewriter, x: Value, steady: Collection[Value]) -> Value:
    """The same value, which the runtime keeps from run to run if it is only a steady variable laid out anew."""
    source, recipe = origin_and_recipe(x, b.producers)
    return b.emit("form", [source], x.dtype, x.shape, recipe=recipe) if source in steady else x


def _packed(b: Rewriter, instr: Instr, width: int, steady: Collection[Value]) -> Value:
    """The right operand, as a view of a copy that holds one panel of columns after another."""
    batch, _, depth, columns = axis_groups(instr)
    right, front, count = instr.operands[1], batch + depth, dims.product(columns)
    panels, start = dims.ceil_div(count, width), len(b.instrs)
    x = b.pad(b.reshape(right, (*front, count)), [0] * (len(front) + 1), (*front, panels * width))
    x = b.move_axis(b.reshape(x, (*front, panels, width)), len(front), len(batch))
    x = b.emit("copy", [x], x.dtype, x.shape)
    constants: dict[Value, Value] = {}
    for step in b.instrs[start:]:
        # However large the copy is, each run would otherwise have to make it.
        if (constant := fold(b, step.with_operands(constants), at_any_size=True)) is not None:
            constants[step.result] = constant
    x = constants[x] if x in constants else _as_form(b, x, steady)
    x = b.reshape(b.move_axis(x, len(batch), len(front)), (*front, panels * width))
    return b.reshape(b.narrow(x, -1, 0, count), right.shape)


def _demote(target: Target, b: Rewriter, instr: Instr) -> Value | None:
    batches, rows, depth, columns = (estimate(dims.product(group)) for group in axis_groups(instr))
    small = depth <= MAX_PLAIN_DEPTH or columns <= MAX_PLAIN_COLUMNS or rows * depth * columns <= MAX_PLAIN_PRODUCTS
    if small or instr.result.dtype.kind != "f":
        return _as_reduction(b, instr)
    if target.is_gpu:
        is_plain = rows <= MAX_PLAIN_COLUMNS or batches * rows * depth * columns <= MAX_PLAIN_GPU_PRODUCTS
        return _as_reduction(b, instr) if is_plain else None
    is_lopsided = rows <= MAX_PLAIN_COLUMNS or (rows < MIN_PACKED_ROWS and depth * columns >= MIN_STREAMED_SIZE)
    if not is_lopsided or _depth_stride(product_of(instr, b.producers, target)[0]) is not None:
        return None
    return _swapped(b, instr, _as_reduction if rows <= MAX_PLAIN_COLUMNS else lambda b, other: b.append(other)[0])


def demote_contractions(module: Module, target: Target) -> Module:
    """Those that tiles would not suit become a multiplication and a sum, or swap their operands."""
    return rewrite(module, functools.partial(_demote, target), {"contract"})


@memoised
def _stride_of(stage: Product) -> Dim | None:
    return stage.depth_stride


def _depth_stride(stage: Product) -> Dim | None:
    """Asked once for all the products that differ only in their left operand, or in where the right one starts."""
    right = stage.right - dims.terms_of(stage.right).get((), 0)
    return _stride_of(Product(stage.dtype, stage.batch, stage.row, stage.depth, stage.column, 0, right, stage.panel))


def _is_scattered(stage: Product) -> bool:
    """Whether each element that a tile takes from the left operand is in a cache line of its own."""
    if stage.sizes or estimate(stage.work) < MIN_GATHERED_WORK:
        return False
    origin = dict.fromkeys(stage.own_symbols, 0)
    start = dims.evaluate(stage.left, origin)
    steps = (dims.evaluate(stage.left, origin | {axis: 1}) - start for axis in (stage.row, stage.depth))
    return min(map(abs, steps)) * stage.dtype.itemsize >= ALIGNMENT


def _gathered(b: Rewriter, x: Value) -> Value:
    """A matrix is copied before it is transposed, so that a product and its gradient share the copy."""
    if x.rank == 2 and (turned := b.made_by(x, "transpose")):
        return b.transpose(_gathered(b, turned.operands[0]), turned.attrs["perm"])
    return b.emit("copy", [x], x.dtype, x.shape)


def _repeats(b: Rewriter, source: Value, offset: Dim) -> int:
    """About how often a loop reads the same elements of a value. If it does, their packing will be hoisted."""
    if (loop := b.enclosing_loop) is None or not dims.symbols_of(offset).isdisjoint(loop.defines):
        return 1
    if not b.made_by(source, "constant") and not any(source in region.captures for region in loop.regions):
        return 1
    return TYPICAL_SIZE if loop.attrs["count"] is None else estimate(loop.attrs["count"])


def _laid_out(target: Target, steady: Collection[Value], b: Rewriter, instr: Instr) -> Instr:
    stage, left_source, source = product_of(instr, b.producers, target)
    left, right = instr.operands
    stride, rows = _depth_stride(stage), estimate(extent(stage.row))
    repeats = _repeats(b, source, stage.right)
    is_reread = rows > MAX_SELF_PACKING_ROWS or (repeats > 1 and rows * repeats >= MIN_LOOP_ROWS)
    if not stage.is_separable:
        left = b.emit("copy", [left], left.dtype, left.shape)
    elif _is_scattered(stage) and estimate(left.size) <= estimate(left_source.size):
        left = _gathered(b, left)
    is_far = stride is not None and estimate(stride) * stage.dtype.itemsize > MAX_UNPACKED_STRIDE
    # A constant is packed once, and aligned too. A view of one, such as a broadcast, would be packed in every run.
    is_free = b.made_by(right, "constant") is not None and stride != stage.panel and (is_far or rows >= MIN_PACKED_ROWS)
    is_kept = is_far and origin_and_recipe(right, b.producers)[0] in steady
    if stride is None or (is_reread and is_far) or is_free or is_kept:
        key = right, instr.attrs["batch"], instr.attrs["depth"], stage.panel
        if key not in b.at_hand:  # an unrolled recurrence multiplies by one matrix again and again
            b.at_hand[key] = _packed(b, instr, stage.panel, steady)
        right = b.at_hand[key]
    return instr if (left, right) == instr.operands else instr.reading((left, right))


def _lay_out(target: Target, steady: Collection[Value], b: Rewriter, instr: Instr) -> Value | None:
    if instr.op == "winograd_filter":  # folded only now, since `simplify` would fold its views too, and undo the layout
        constant = fold(b, instr, at_any_size=True)
        return _as_form(b, b.append(instr)[0], steady) if constant is None else constant
    laid_out = _laid_out(target, steady, b, instr)
    if laid_out is instr or _depth_stride(product_of(laid_out, b.producers, target)[0]) is not None:
        return b.append(laid_out)[0]
    # The indices of several symbolic axes may not simplify to those of the copy. Those of plain matrices do.
    batch, rows, depth, columns = map(dims.product, axis_groups(instr))
    operands = b.reshape(instr.operands[0], (batch, rows, depth)), b.reshape(instr.operands[1], (batch, depth, columns))
    result = Value(instr.result.dtype, (batch, rows, columns))
    plain = replace(instr, operands=operands, results=(result,), attrs={"batch": 1, "depth": 1})
    return b.reshape(b.append(_laid_out(target, steady, b, plain))[0], instr.result.shape)


def lay_out_contractions(module: Module, target: Target) -> Module:
    """Copies the operands that a product cannot read where they are. No later pass may change their views."""
    if target.is_gpu:
        return module
    return rewrite(module, functools.partial(_lay_out, target, module.steady_values), {"contract", "winograd_filter"})
