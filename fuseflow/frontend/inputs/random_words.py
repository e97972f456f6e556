"""Philox on the host, one word at a time, for the shuffles that happen there. Seeded streams are TensorFlow's."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from fuseflow.frontend.ops.random.philox import KEY_STEPS, LOW_WORD, MULTIPLIERS, ROUNDS, first_state

FEWEST_BLOCKS, MOST_BLOCKS = 256, 4096  # at once; with the most, NumPy's overhead is small


def random_words(seed: int, seed2: int) -> Iterator[int]:
    """An endless stream of 32-bit numbers. Two zeros stand for no seed."""
    seed, seed2, _ = first_state(seed, seed2).tolist()
    return itertools.chain.from_iterable(_blocks(seed, seed2))


def _blocks(seed: int, seed2: int) -> Iterator[list[int]]:
    end = 0
    while True:
        counter: Any = np.arange(end, end := end + min(max(end, FEWEST_BLOCKS), MOST_BLOCKS), dtype=np.uint64)
        x0, x1 = counter & LOW_WORD, counter >> 32
        x2, x3 = counter * 0 + (seed2 & LOW_WORD), counter * 0 + (seed2 >> 32)
        for turn in range(ROUNDS):
            key0, key1 = (seed + turn * KEY_STEPS[0]) & LOW_WORD, ((seed >> 32) + turn * KEY_STEPS[1]) & LOW_WORD
            p0, p1 = x0 * MULTIPLIERS[0], x2 * MULTIPLIERS[1]
            x0, x1, x2, x3 = (p1 >> 32) ^ x1 ^ key0, p1 & LOW_WORD, (p0 >> 32) ^ x3 ^ key1, p0 & LOW_WORD
        yield np.stack([x0, x1, x2, x3], -1).ravel().tolist()
