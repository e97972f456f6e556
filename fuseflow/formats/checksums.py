"""CRC-32C as the formats store it: rotated and offset, so that a checksum of checksums stays useful."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np


def _masked(crc: Any) -> Any:
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def masked_crc(*pieces: Any) -> int:
    """The stored checksum of these buffers, taken as one."""
    import google_crc32c

    crc = 0
    for piece in pieces:
        crc = google_crc32c.extend(crc, piece)
    return _masked(crc)


def masked_crcs(buffers: Sequence[bytes]) -> np.ndarray:
    """That of each."""
    import google_crc32c

    return _masked(np.fromiter(map(google_crc32c.value, buffers), np.int64, len(buffers)))
