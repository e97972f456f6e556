"""Numbers the different keys of a row, as generated code: a hash table with linear probing, which grows as it fills."""

from __future__ import annotations

import numpy as np

from fuseflow.backends.code import Function, Vec
from fuseflow.backends.cpu.row_routines.rows import Row, advance, as_long_as, bit_length
from fuseflow.ir.program import INT64

FIRST_BITS = 14  # a table of that size stays in the cache, and few keys meet in it
GROWTH_BITS = 3
_ODD = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio
_FREE = -1


def _slot_of(code: Function, key: Vec, bits: Vec, slots: Row, distinct: Row) -> Vec:
    """The slot that has the key's number, or else the free one where it belongs."""
    mixed = key.to(np.uint64) * _ODD
    mixed = (mixed ^ (mixed >> 32)) * _ODD  # with one product, keys that are evenly spaced can crowd together
    at = code.cell((mixed >> (64 - bits).to(np.uint64)).to(INT64))
    with as_long_as(code, lambda: slots[at.get()].ne(_FREE)) as found:
        code.jump(found, distinct[slots[at.get()]].eq(key))
        at.set((at.get() + 1) & ((1 << bits) - 1))
    return at.get()


def number_keys(code: Function, keys: Row, length: Vec, workspace: Row, numbers: Row, count: Vec) -> None:
    distinct, slots = workspace.after(0, keys.dtype), workspace.after(length)
    most_bits = bit_length(2 * length - 1)
    wanted_bits, done, seen = code.cell(FIRST_BITS), code.cell(0), code.cell(0)
    with as_long_as(code, lambda: done.get() < length):
        bits = code.minimum(advance(wanted_bits, GROWTH_BITS), most_bits)
        with code.loop(0, 1 << bits, 2) as i:
            slots[i] = code.constant(_FREE, INT64, 2)
        with code.loop(0, seen.get()) as i:
            slots[_slot_of(code, distinct[i], bits, slots, distinct)] = i
        with as_long_as(code, lambda: (done.get() < length) & (seen.get() < 1 << (bits - 1))):
            at = _slot_of(code, key := keys[done.get()], bits, slots, distinct)
            with code.when(slots[at].eq(_FREE)):
                distinct[seen.get()] = key
                slots[at] = advance(seen)
            numbers[advance(done)] = slots[at]
