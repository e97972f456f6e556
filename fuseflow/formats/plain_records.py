"""Files whose records are lines of text, or runs of bytes of one length."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fuseflow import errors
from fuseflow.formats import files
from fuseflow.formats.records import BLOCK_BYTES, inflated


@contextmanager
def opened(path: files.Path, compression: str) -> Iterator[Any]:
    if compression not in ("", "GZIP", "ZLIB"):
        raise errors.InvalidArgumentError(None, None, f"Unsupported compression_type {compression!r}")
    with files.reading(path) as file:
        try:
            yield inflated(file, compression) if compression else file
        except (EOFError, zlib.error) as error:
            raise files.data_loss(f"{os.fsdecode(path)} is not a whole {compression} file: {error}") from None


def whole_lines(file: Any) -> Iterator[bytes]:
    """Its contents, in pieces that end with a line feed. What follows the last is a piece of its own."""
    unended: list[bytes] = []
    while piece := file.read1(BLOCK_BYTES):
        if end := piece.rfind(b"\n") + 1:
            yield b"".join([*unended, piece[:end]])
            unended = []
        unended.append(piece[end:])
    if rest := b"".join(unended):
        yield rest


def read_lines(path: files.Path, compression: str = "", keeps_inner_returns: bool = False) -> Iterator[bytes]:
    for block in line_blocks(path, compression, keeps_inner_returns):
        yield from block


def line_blocks(path: files.Path, compression: str = "", keeps_inner_returns: bool = False) -> Iterator[list[bytes]]:
    """The lines of a file, without their ends, as many at a time as one read completes.

    TensorFlow's datasets drop every carriage return. Its readers and tables drop only one, at the end of the line.
    """
    returns = (b"\r\n", b"\n") if keeps_inner_returns else (b"\r", b"")
    with opened(path, compression) as file:
        for text in whole_lines(file):
            is_ended = text.endswith(b"\n")
            text = text if is_ended else text + b"\n"
            lines = (text.replace(*returns) if b"\r" in text else text).split(b"\n")[:-1]
            if is_ended or lines[0]:
                yield lines


def fixed_blocks(
    path: files.Path, size: int, header: int, footer: int, hop: int = 0, compression: str = "", is_strict: bool = False
) -> Iterator[list[bytes]]:
    """Records that start every `hop` bytes, by default end to end. If `is_strict`, none may be cut short."""
    if size <= 0 or min(header, footer, hop) < 0:
        message = f"A record needs at least one byte, and no size may be negative: {[size, header, footer, hop]}"
        raise errors.InvalidArgumentError(None, None, message)
    ragged = f"Without its header and footer, {os.fsdecode(path)} is not a whole number of {size}-byte records"
    with opened(path, compression) as file:
        if is_strict and file.seekable():  # a wrong size shifts every record, so none is given
            if (body := file.seek(0, os.SEEK_END) - header - footer) < 0 or body % size:
                raise errors.InvalidArgumentError(None, None, ragged)
            file.seek(0)
        has_header = len(file.read(header)) == header
        window, hop = b"", hop or size
        while piece := file.read1(max(BLOCK_BYTES, size + footer - len(window))):
            window += piece
            if starts := range(0, len(window) - size - footer + 1, hop):
                yield [window[start : start + size] for start in starts]
                file.read(max(len(starts) * hop - len(window), 0))
                window = window[len(starts) * hop :]
    if is_strict and (len(window) != footer or not has_header):
        raise files.data_loss(ragged)
