"""Philox-4x32-10 (Salmon et al., 2011) in IR, and the numbers that are made of its bits.

A block of four 32-bit words is a pure function of the seeds and the block's number. Everything here is elementwise on
a tensor of block numbers, until the results are stacked, so that a draw fuses into one kernel.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import FLOAT32, FLOAT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

ROUNDS = 10
MULTIPLIERS = (0xD2511F53, 0xCD9E8D57)
KEY_STEPS = (0x9E3779B9, 0xBB67AE85)
LOW_WORD = 0xFFFFFFFF
BLOCKS_PER_OUTPUT = 256  # how far TensorFlow moves a stream for each number, to leave room for rejections
SMALLEST_LOG_ARGUMENT = 1e-7  # keeps a normal number finite


@dataclass(frozen=True)
class Stream:
    """The blocks that one run of an op may use. The fields are uint64 scalars."""

    b: Lowering
    key: Value
    counter_high: Value
    counter_low: Value
    may_carry: bool = field(default=False, kw_only=True)  # a counter that starts at 0 never fills its low half

    def words(self, blocks: Value) -> list[Value]:
        """The four uint32 words of each block with these numbers."""
        b = self.b
        half, low = b.constant(32, np.uint64), b.constant(LOW_WORD, np.uint64)
        factor0, factor1, step0, step1 = (b.constant(x, np.uint64) for x in (*MULTIPLIERS, *KEY_STEPS))
        # Words stay in 64-bit lanes, where their products fit. Only those about to be multiplied need clean tops.
        counter = self.counter_low + b.cast(blocks, np.uint64)
        high = self.counter_high
        if self.may_carry:
            high += b.cast(counter < self.counter_low, np.uint64)
        x0, x1, x2, x3 = counter & low, counter >> half, high & low, high >> half
        key0, key1 = self.key, self.key >> half
        for turn in range(ROUNDS):
            if turn:
                key0, key1 = key0 + step0, key1 + step1
            p0, p1 = x0 * factor0, x2 * factor1
            x0, x1, x2, x3 = ((p1 >> half) ^ x1 ^ key0) & low, p1, ((p0 >> half) ^ x3 ^ key1) & low, p0
        return [b.cast(x, np.uint32) for x in (x0, x1, x2, x3)]

    def fill(self, shape: Sequence[Dim], per_block: int, convert: Callable[[list[Value]], list[Value]]) -> Value:
        """A tensor made of successive blocks, the words of each of which `convert` to `per_block` numbers."""
        blocks = self.b.iota([blocks_for(shape, per_block)])
        return trimmed(self.b, self.b.stack(convert(self.words(blocks)), -1), shape)


def first_state(seed: int, seed2: int) -> np.ndarray:
    """The key and the counter at the start of a stream. Two zeros stand for no seed."""
    seeds = [seed % 2**64, seed2 % 2**64] if seed or seed2 else np.frombuffer(os.urandom(16), np.uint64).tolist()
    return np.array([*seeds, 0], np.uint64)


def reserve(b: Lowering, seed: int, seed2: int, blocks: Dim) -> Stream:
    """The current op's stream, which moves on by `blocks` for its next run."""
    state = b.advance(b.hidden_variable(lambda: first_state(seed, seed2)), b.sizes([0, 0, blocks], np.uint64))
    return Stream(b, *(b.pick(state, 0, i) for i in range(3)))


def numbers_per_block(dtype: np.dtype) -> int:
    return 2 if dtype.itemsize == 8 else 4


def blocks_for(shape: Sequence[Dim], per_block: int) -> Dim:
    return (dims.product(shape) + (per_block - 1)) // per_block


def trimmed(b: Lowering, numbers: Value, shape: Sequence[Dim]) -> Value:
    """As many of `numbers`, which fill whole blocks, as `shape` holds."""
    return b.reshape(b.narrow(b.reshape(numbers, [numbers.size]), 0, 0, dims.product(shape)), shape)


def joined(b: Lowering, high: Value, low: Value) -> Value:
    """Two words as one uint64."""
    return (b.cast(high, np.uint64) << 32) | b.cast(low, np.uint64)


def unsigned(b: Lowering, words: list[Value], dtype: np.dtype) -> list[Value]:
    """A block as unsigned integers of the size of `dtype`."""
    return [joined(b, words[i + 1], words[i]) for i in (0, 2)] if dtype.itemsize == 8 else words


def uniforms(b: Lowering, words: list[Value], dtype: np.dtype) -> list[Value]:
    """Floats in [0, 1): random bits fill the mantissa of a number in [1, 2)."""
    bits = np.dtype(f"u{dtype.itemsize}")
    if dtype == FLOAT64:
        words = [joined(b, *words[:2]), joined(b, *words[2:])]
    mantissa, one = 2 ** np.finfo(dtype).nmant - 1, dtype.type(1).view(bits)
    return [b.bitcast((b.cast(word, bits) & mantissa) | one, dtype) - 1 for word in words]


def normals(b: Lowering, words: list[Value], dtype: np.dtype) -> list[Value]:
    """Standard normal numbers, by the Box-Muller transform. Float32 stands in for float16."""
    wide = FLOAT64 if dtype == FLOAT64 else FLOAT32
    units, numbers = uniforms(b, words, wide), []
    for first, second in zip(units[::2], units[1::2]):
        radius = b.sqrt(-2 * b.log(b.maximum(first, SMALLEST_LOG_ARGUMENT)))
        angle = b.cast(b.cast(second, FLOAT64) * math.tau, wide)
        numbers += [b.sin(angle) * radius, b.cos(angle) * radius]
    return numbers
