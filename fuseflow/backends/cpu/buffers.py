"""Memory for temporaries and results."""

from __future__ import annotations

import functools
import itertools
import math
import sys
from collections.abc import Callable

import numpy as np

from fuseflow.ir.alignment import aligned_bytes, aligned_empty

MIN_ALIGNED_BYTES = 2**12  # smaller results are plain arrays, which are quicker to make
MAX_RECYCLED = 3  # a result that the caller holds, one being written, and one to spare
MIN_RECYCLED_COPY_BYTES = 2**16  # malloc keeps the pages of smaller arrays
MAX_COPIES = 16  # of a step's operands of host calls, which take turns in the blocks
MAX_COPIES_BYTES = 2**26


def address_of(array: np.ndarray) -> int:
    return int(array.ctypes.data)


def aligned_copy(array: np.ndarray) -> np.ndarray:
    if array.nbytes < MIN_ALIGNED_BYTES or array.dtype == object:
        return np.array(array, order="C")
    copy = aligned_empty(array.shape, array.dtype)
    copy[...] = array
    return copy


class Recycler:
    """Makes one result of a step, in the memory of an earlier one that nobody refers to: fresh pages are slow."""

    def __init__(self, before_growing: Callable[[], None] = lambda: None) -> None:
        self.blocks: list[np.ndarray] = []
        self.before_growing = before_growing

    def maker(self, shape: tuple[int, ...], dtype: np.dtype) -> Callable[[], np.ndarray]:
        size = math.prod(shape) * dtype.itemsize
        if size < MIN_ALIGNED_BYTES:
            return functools.partial(np.empty, shape, dtype)
        return functools.partial(self._make, size, shape, dtype)

    def _make(self, size: int, shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        for block in self.blocks:
            if size <= block.size <= 2 * size:
                view = block[:size]  # first, so of two threads that look at one block, at most one finds it unused
                if _references(block) == _UNUSED + 1:
                    break
        else:
            self.before_growing()
            block = aligned_bytes(size)
            view = block[:size]  # before another thread can see the block
            self.blocks = self._worth_keeping([block, *self.blocks])
        return view.view(dtype).reshape(shape)

    def _worth_keeping(self, blocks: list[np.ndarray]) -> list[np.ndarray]:
        """Of the blocks, which come newest first."""
        return blocks[:MAX_RECYCLED]


class Copier(Recycler):
    """Makes all the copies that one step takes out of its buffers. Whoever keeps a copy keeps its block from reuse."""

    def copy(self, array: np.ndarray) -> np.ndarray:
        if not MIN_RECYCLED_COPY_BYTES <= array.nbytes <= MAX_COPIES_BYTES or array.dtype == object:
            return aligned_copy(array)
        copy = self._make(array.nbytes, array.shape, array.dtype)
        copy[...] = array
        return copy

    def _worth_keeping(self, blocks: list[np.ndarray]) -> list[np.ndarray]:
        totals = itertools.accumulate(block.size for block in blocks[:MAX_COPIES])
        return [block for block, total in zip(blocks, totals) if total <= MAX_COPIES_BYTES]


def _references(block: np.ndarray) -> int:
    """Every view of a block refers to the array that owns its memory."""
    return sys.getrefcount(block.base)


_UNUSED = _references(aligned_bytes(0))
