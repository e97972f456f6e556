"""MurmurHash64A and SipHash-2-4, of strings that lie end to end in `data` and are cut at `splits`."""

from __future__ import annotations

from typing import Any

import numba
import numpy as np
from numba import uint64


@numba.njit(cache=True, inline="always")
def _word(data: np.ndarray, start: int, end: int) -> Any:
    """Up to eight bytes, as a little-endian number."""
    word = uint64(0)
    for i in range(end - start):
        word |= uint64(data[start + i]) << uint64(8 * i)
    return word


@numba.njit(cache=True, nogil=True)
def murmur(data: np.ndarray, splits: np.ndarray, seed: Any) -> np.ndarray:
    factor, shift = uint64(0xC6A4A7935BD1E995), uint64(47)
    hashes = np.empty(len(splits) - 1, np.uint64)
    for row in range(len(hashes)):
        start, end = splits[row], splits[row + 1]
        state = seed ^ uint64(end - start) * factor
        for at in range(start, end, 8):
            word = _word(data, at, min(at + 8, end))
            if at + 8 <= end:
                word *= factor
                word = (word ^ word >> shift) * factor
            state = (state ^ word) * factor
        state = (state ^ state >> shift) * factor
        hashes[row] = state ^ state >> shift
    return hashes


@numba.njit(cache=True, inline="always")
def _rotated(x: Any, bits: int) -> Any:
    return x << uint64(bits) | x >> uint64(64 - bits)


@numba.njit(cache=True)
def _sip_rounds(a: Any, b: Any, c: Any, d: Any, count: int) -> Any:
    for _ in range(count):
        a, c = a + b, c + d
        a, b, d = _rotated(a, 32), _rotated(b, 13) ^ a, _rotated(d, 16) ^ c
        a, c = a + d, c + b
        b, c, d = _rotated(b, 17) ^ c, _rotated(c, 32), _rotated(d, 21) ^ a
    return a, b, c, d


@numba.njit(cache=True, nogil=True)
def sip(data: np.ndarray, splits: np.ndarray, key: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(splits) - 1, np.uint64)
    for row in range(len(hashes)):
        start, end = splits[row], splits[row + 1]
        a, b = key[0] ^ uint64(0x736F6D6570736575), key[1] ^ uint64(0x646F72616E646F6D)
        c, d = key[0] ^ uint64(0x6C7967656E657261), key[1] ^ uint64(0x7465646279746573)
        for at in range(start, end + 1, 8):
            word = _word(data, at, min(at + 8, end))
            if at + 8 > end:
                word |= uint64(end - start) << uint64(56)
            a, b, c, d = _sip_rounds(a, b, c, d ^ word, 2)
            a ^= word
        a, b, c, d = _sip_rounds(a, b, c ^ uint64(0xFF), d, 4)
        hashes[row] = a ^ b ^ c ^ d
    return hashes
