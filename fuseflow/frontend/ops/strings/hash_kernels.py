"""MurmurHash64A and SipHash-2-4, of strings that lie end to end in `data` and are cut at `splits`."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow.native.loops import loop
from fuseflow.native.string_index import murmur, word_at


@loop("u8[] i64[] u64 *u64[]")
def murmur_hashes(data: Any, splits: Any, seed: Any, hashes: Any) -> None:
    for row in range(len(hashes)):
        hashes[row] = murmur(data, splits[row], splits[row + 1], seed)


def _rotated(x: Any, bits: int) -> Any:
    return x << np.uint64(bits) | x >> np.uint64(64 - bits)


def _sip_round(a: Any, b: Any, c: Any, d: Any) -> Any:
    a, c = a + b, c + d
    a, b, d = _rotated(a, 32), _rotated(b, 13) ^ a, _rotated(d, 16) ^ c
    a, c = a + d, c + b
    return a, _rotated(b, 17) ^ c, _rotated(c, 32), _rotated(d, 21) ^ a


@loop("u8[] i64[] u64 u64 *u64[]")
def sip_hashes(data: Any, splits: Any, first_key: Any, second_key: Any, hashes: Any) -> None:
    for row in range(len(hashes)):
        start, end = splits[row], splits[row + 1]
        a, b = first_key ^ np.uint64(0x736F6D6570736575), second_key ^ np.uint64(0x646F72616E646F6D)
        c, d = first_key ^ np.uint64(0x6C7967656E657261), second_key ^ np.uint64(0x7465646279746573)
        for at in range(start, end + 1, 8):
            word = word_at(data, at, min(at + 8, end))
            if at + 8 > end:
                word |= np.uint64(end - start) << np.uint64(56)
            d ^= word
            for _ in range(2):
                a, b, c, d = _sip_round(a, b, c, d)
            a ^= word
        c ^= np.uint64(0xFF)
        for _ in range(4):
            a, b, c, d = _sip_round(a, b, c, d)
        hashes[row] = a ^ b ^ c ^ d
