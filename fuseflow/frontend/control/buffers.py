"""Lists of tensors as one buffer, with a row for each. A row that is smaller than the buffer fills its corner."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from fuseflow.ir import Dim, Region, Value, dims
from fuseflow.ir.program import INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering


def _fits(b: Lowering, size: Dim, capacity: Dim) -> bool | None:
    """`at_most`, which also sees that what fits in a loop's last iteration fits in all."""
    for symbol in dims.symbols_of(size):
        slope, rest = dims.linear_in(size, symbol) or (0, 0)
        if symbol.limit is not None and slope == 1 and dims.proves_le(symbol.limit - 1 + rest, capacity):
            return True
    return b.at_most(size, capacity)


def with_room(b: Lowering, buffer: Value, shape: Sequence[Dim]) -> Value:
    """`buffer`, extended with zeros if it is smaller than `shape`. It doubles, so that growing stays linear."""
    fits = [_fits(b, size, capacity) for size, capacity in zip(shape, buffer.shape, strict=True)]
    if all(fits):
        return buffer
    axes = list(zip(fits, shape, buffer.shape))
    larger = [capacity if fit else dims.maximum(capacity, 2 * size) for fit, size, capacity in axes]
    if False in fits:
        return b.pad(buffer, [0] * buffer.rank, larger)
    with b.nested() as instrs:
        grown = b.pad(buffer, [0] * buffer.rank, larger)
    tests = [b.sizes(size) <= b.sizes(capacity) for fit, size, capacity in axes if not fit]
    return b.cond(reduce(operator.and_, tests), Region((), (), (buffer,)), Region((), tuple(instrs), (grown,)))[0]


def fitted(b: Lowering, x: Value, shape: Sequence[Dim]) -> Value:
    """`x` cut, or extended with zeros, to this shape."""
    common = [want if b.at_most(want, have) else dims.minimum(want, have) for want, have in zip(shape, x.shape)]
    return b.pad(b.slice(x, [0] * x.rank, common), [0] * x.rank, shape)


def row(b: Lowering, buffer: Value, index: Sequence[Dim], shape: Sequence[Dim]) -> Value:
    """The corner of `buffer[index]` that has this shape."""
    return b.reshape(b.slice(buffer, [*index, *[0] * len(shape)], [*[1] * len(index), *shape]), shape)


def with_row(b: Lowering, buffer: Value, index: Sequence[Dim], x: Value) -> Value:
    """`buffer` with `x` in the corner of `buffer[index]`."""
    return b.update(buffer, b.reshape(x, [*[1] * len(index), *x.shape]), [*index, *[0] * x.rank])


def largest(b: Lowering, sizes: Value) -> list[Dim]:
    """The maxima along the first axis of a table of sizes; 0 if it is empty."""
    return b.as_dims(b.maximum(b.reduce("maximum", sizes, [0]), 0), 0)


def common_length(b: Lowering, lengths: Value) -> Dim | None:
    """The one value of all `lengths`, if they are known to have one."""
    if (producer := b.producers.get(lengths)) is not None and producer.op == "broadcast":
        lengths = producer.operands[0]
    known = b.known(lengths)
    values = set() if known is None else set(known.ravel().tolist())
    return values.pop() if len(values) == 1 else None


def split_rows(b: Lowering, flat: Value, lengths: Value) -> Value:
    """Consecutive pieces of `flat` with these lengths, as the rows of a buffer."""
    if (length := common_length(b, lengths)) is not None:
        return b.reshape(flat, [lengths.shape[0], length, *flat.shape[1:]])
    starts = b.cumulative("add", lengths, 0) - lengths
    offsets = b.iota([lengths.shape[0], *largest(b, lengths)], 1)
    inside = offsets < b.expand_dims(lengths, 1)
    return b.gather(flat, b.select(inside, offsets + b.expand_dims(starts, 1), -1))


def joined_rows(b: Lowering, buffer: Value, lengths: Value) -> Value:
    """The inverse of `split_rows`. What lies outside the buffer is zero."""
    ends = b.cumulative("add", lengths, 0)
    total = b.as_dims(b.reduce("add", lengths, [0]), 0)
    rows = b.cumulative("add", b.scatter("add", b.zeros(total, INT64), b.constant(1, INT64), ends), 0)
    return b.gather(buffer, rows, b.iota(total) - b.gather(ends - lengths, rows))
