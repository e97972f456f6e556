"""The grey that libpng 1.6 makes of a PNG file's colours. If the file states its gamma, they are mixed as light.

Gammas are whole numbers of 1/100,000, as in the file. The tables round where libpng's do, so every level agrees.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import numpy as np

_WEIGHTS = np.array([9797, 19234, 3737], np.uint32)  # 0.299, 0.587 and the rest, in units of 2**-15
_LINEAR, _SRGB = 100_000, 45_455
_NEGLIGIBLE = 5_000  # a gamma this close to 1 counts as 1
_NARROWED_BITS = 11  # how much of a 16-bit sample is looked at, if the result is to have 8 bits
# The CRCs of the published ICC profiles of sRGB. libpng takes these for an sRGB chunk, and ignores other profiles.
_SRGB_PROFILES = {0x3B8772B9, 0x427EBB21, 0x306FD8AE, 0xBBEF7812, 0x5D5129CE, 0x182EA552, 0xF29E526D}
_LONGEST_SRGB_PROFILE = 2**16

Chunks = Sequence[tuple[bytes, bytes]]


def _is_srgb_profile(chunk: bytes) -> bool:
    try:
        profile = zlib.decompressobj().decompress(chunk.partition(b"\0")[2][1:], _LONGEST_SRGB_PROFILE)
    except zlib.error:
        return False
    return zlib.crc32(profile) in _SRGB_PROFILES


def _matters(gamma: float) -> bool:
    return abs(gamma - _LINEAR) > _NEGLIGIBLE


def _gamma(chunks: Chunks) -> int:
    gamma, is_srgb = _LINEAR, False
    for name, body in chunks:
        if name == b"PLTE":  # what describes the colours must come before them
            break
        if name == b"sRGB" or (name == b"iCCP" and _is_srgb_profile(body)):
            gamma, is_srgb = _SRGB, True
        elif name == b"gAMA" and len(body) == 4 and 16 <= (stated := int.from_bytes(body)) <= 625_000_000:
            gamma = gamma if is_srgb and _matters(_SRGB * _LINEAR / stated) else stated
    return gamma


def _inverse(gamma: int) -> int:
    return int(_LINEAR**2 / gamma + 0.5)


def _curve(gamma: int, bits: int, white: int) -> np.ndarray:
    """For each sample of so many bits, its power `gamma` on the scale from 0 to `white`."""
    fractions = np.arange(2**bits) / (2**bits - 1)
    return np.floor(white * fractions ** (gamma / _LINEAR if _matters(gamma) else 1) + 0.5).astype(np.uint32)


def _significant_bits(chunks: Chunks, will_narrow: bool) -> int:
    """How many of the top bits of a 16-bit sample choose its entry in a table."""
    stated = next((max(body[:3]) for name, body in chunks if name == b"sBIT" and body and 0 not in body), 16)
    return max(8, min(stated, _NARROWED_BITS if will_narrow else 16))


def _nearest_bytes(bits: int) -> np.ndarray:
    """For each sample of so many bits, the nearest 16-bit one that has an 8-bit equal."""
    limits = ((np.arange(255) * 257 + 128) * (2**bits - 1) + 2**15) // 0xFFFF
    return np.searchsorted(limits, np.arange(2**bits)) * 257


def to_grey(colours: np.ndarray, chunks: Chunks, will_narrow: bool) -> np.ndarray:
    """[height, width, 1] from [height, width, 3], in the same type. `chunks` are those before the file's pixels."""
    gamma, depth, half = _gamma(chunks), 8 * colours.itemsize, 2**14
    if not _matters(gamma) and not _matters(_inverse(gamma)):
        return ((colours @ _WEIGHTS + (half if depth == 16 else 0)) >> 15).astype(colours.dtype)[..., None]
    bits, white = 8 if depth == 8 else _significant_bits(chunks, will_narrow), 2**depth - 1
    entries = colours >> (depth - bits)
    light = (_curve(_inverse(gamma), bits, white)[entries] @ _WEIGHTS + half) >> 15
    mixed = _curve(_inverse(_inverse(gamma)), bits, white)[light >> (depth - bits)]
    unchanged = _nearest_bytes(bits) if depth == 16 and will_narrow else _curve(_LINEAR, bits, white)
    is_grey = np.all(colours == colours[..., :1], -1)
    return np.where(is_grey, unchanged[entries[..., 0]], mixed).astype(colours.dtype)[..., None]
