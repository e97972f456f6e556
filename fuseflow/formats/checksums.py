"""CRC-32C as the formats store it: rotated and offset, so that a checksum of checksums stays useful."""

from __future__ import annotations

from typing import Any


def masked_crc(*pieces: Any) -> int:
    """The stored checksum of these buffers, taken as one."""
    import google_crc32c

    crc = 0
    for piece in pieces:
        crc = google_crc32c.extend(crc, piece)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF
