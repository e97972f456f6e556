"""Arrays that start at a cache line. A vector that lies across two lines takes twice as long to load."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence

import numpy as np

ALIGNMENT = 64  # a cache line, and the widest vector


def aligned_bytes(size: int) -> np.ndarray:
    if size > sys.maxsize // 2:
        raise MemoryError(f"Unable to allocate {size} bytes")
    raw = np.empty(size + ALIGNMENT, np.uint8)
    start = -raw.ctypes.data % ALIGNMENT
    return raw[start : start + size]


def aligned_empty(shape: Sequence[int], dtype: np.dtype) -> np.ndarray:
    return aligned_bytes(math.prod(shape) * dtype.itemsize).view(dtype).reshape(shape)


def aligned(array: np.ndarray) -> np.ndarray:
    """The array in row-major order, itself if it is so and is aligned. One that fills no vector may lie anywhere."""
    if array.nbytes < ALIGNMENT or array.dtype == object:
        return np.require(array, requirements=("C", "A"))
    if array.flags.c_contiguous and array.ctypes.data % ALIGNMENT == 0:
        return array
    copy = aligned_empty(array.shape, array.dtype)
    copy[...] = array
    return copy
