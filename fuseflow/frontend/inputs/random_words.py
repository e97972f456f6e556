"""Philox on the host, one word at a time, for the shuffles that happen there. Seeded streams are TensorFlow's."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from fuseflow.frontend.ops.random.philox import KEY_STEPS, LOW_WORD, MULTIPLIERS, ROUNDS, first_state

BLOCKS_AT_ONCE = 256  # enough to make NumPy's overhead small


def random_words(seed: int, seed2: int) -> Iterator[int]:
    """An endless stream of 32-bit numbers. Two zeros stand for no seed."""
    seed, seed2, _ = first_state(seed, seed2).tolist()
    for first in itertools.count(0, BLOCKS_AT_ONCE):
        counter: Any = np.arange(first, first + BLOCKS_AT_ONCE, dtype=np.uint64)
        x0, x1 = counter & LOW_WORD, counter >> 32
        x2, x3 = counter * 0 + (seed2 & LOW_WORD), counter * 0 + (seed2 >> 32)
        for turn in range(ROUNDS):
            key0, key1 = (seed + turn * KEY_STEPS[0]) & LOW_WORD, ((seed >> 32) + turn * KEY_STEPS[1]) & LOW_WORD
            p0, p1 = x0 * MULTIPLIERS[0], x2 * MULTIPLIERS[1]
            x0, x1, x2, x3 = (p1 >> 32) ^ x1 ^ key0, p1 & LOW_WORD, (p0 >> 32) ^ x3 ^ key1, p0 & LOW_WORD
        yield from np.stack([x0, x1, x2, x3], -1).ravel().tolist()
