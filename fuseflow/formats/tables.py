"""The sorted table of a checkpoint's `.index` file, in LevelDB's layout.

Blocks of entries come first, then a block that says where each is, then a footer that says where that one is.
"""

from __future__ import annotations

import contextlib
import struct
from collections.abc import Iterator, Mapping

from fuseflow.formats import varints
from fuseflow.formats.checksums import masked_crc

MAGIC = struct.pack("<Q", 0xDB4775248B80FB57)
_FOOTER_SIZE = 48
_MAX_SNAPPY_GROWTH = 22  # its best case is 64 bytes from 3
_MAX_KEY_GROWTH = 1000  # keys share prefixes, so a corrupt block could spell out far more bytes than it has


def parse_table(data: bytes) -> dict[bytes, bytes]:
    """The entries of a table. Raises ValueError if it is damaged."""
    if len(data) < _FOOTER_SIZE or not data.endswith(MAGIC):
        raise ValueError("its last bytes are missing or wrong")
    (_, _, offset, size), _ = varints.read_many(data, len(data) - _FOOTER_SIZE, 4)
    table: dict[bytes, bytes] = {}
    end = 0
    for _, handle in _entries(_block(data, offset, size)):
        (offset, size), _ = varints.read_many(handle, 0, 2)
        if offset < end:
            raise ValueError("its blocks overlap")
        end = offset + size
        table.update(_entries(_block(data, offset, size)))
    return table


def _block(data: bytes, offset: int, size: int) -> bytes:
    end = offset + size
    if size < 4 or end + 5 > len(data):
        raise ValueError("a block lies outside the file")
    if masked_crc(data[offset : end + 1]) != int.from_bytes(data[end + 1 : end + 5], "little"):
        raise ValueError("a block's checksum does not match")
    return _from_snappy(data[offset:end]) if data[end] else data[offset:end]


def _from_snappy(block: bytes) -> bytes:
    """Some builds of TensorFlow compress their blocks."""
    import cramjam

    if varints.read(block, 0)[0] <= _MAX_SNAPPY_GROWTH * len(block):
        with contextlib.suppress(cramjam.DecompressionError):
            return bytes(cramjam.snappy.decompress_raw(block))
    raise ValueError("a compressed block is malformed")


def _entries(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    end = len(block) - 4 - 4 * int.from_bytes(block[-4:], "little")
    key, position, allowance = b"", 0, _MAX_KEY_GROWTH * len(block)
    while position < end:
        (shared, fresh, size), position = varints.read_many(block, position, 3)
        allowance -= shared
        if shared > len(key) or position + fresh + size > end or allowance < 0:
            raise ValueError("an entry is malformed")
        key = key[:shared] + block[position : position + fresh]
        position += fresh + size
        yield key, block[position - size : position]


def serialize_table(table: Mapping[bytes, bytes]) -> bytes:
    data = bytearray()

    def append_block(entries: list[tuple[bytes, bytes]]) -> bytes:
        block, starts = bytearray(), []
        for key, value in entries:
            starts.append(len(block))
            block += b"\0" + varints.encode(len(key)) + varints.encode(len(value)) + key + value
        starts = starts or [0]
        block += struct.pack(f"<{len(starts) + 1}I", *starts, len(starts))
        handle = varints.encode(len(data)) + varints.encode(len(block))
        block.append(0)  # not compressed
        data.extend(block + struct.pack("<I", masked_crc(bytes(block))))
        return handle

    entries = append_block(sorted(table.items()))
    handles = append_block([]) + append_block([(max(table), entries)])
    return bytes(data) + handles.ljust(_FOOTER_SIZE - len(MAGIC), b"\0") + MAGIC
