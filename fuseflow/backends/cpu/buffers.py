"""Memory for temporaries and results."""

from __future__ import annotations

import functools
import math
import sys
from collections.abc import Callable

import numpy as np

from fuseflow.ir.alignment import aligned_bytes, aligned_empty

MIN_ALIGNED_BYTES = 2**12  # smaller results are plain arrays, which are quicker to make
MAX_RECYCLED = 3  # a result that the caller holds, one being written, and one to spare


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
            # The view is made first, so of two threads that look at one block, at most one finds it unused.
            view = block[:size]
            if size <= block.size <= 2 * size and _references(block) == _UNUSED + 1:
                break
        else:
            self.before_growing()
            view = aligned_bytes(size)
            self.blocks = [view, *self.blocks[: MAX_RECYCLED - 1]]
        return view.view(dtype).reshape(shape)


def _references(block: np.ndarray) -> int:
    """Every view of a block refers to the array that owns its memory."""
    return sys.getrefcount(block.base)


_UNUSED = _references(aligned_bytes(0))
