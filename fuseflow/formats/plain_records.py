"""Files whose records are lines of text, or runs of bytes of one length."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fuseflow import errors
from fuseflow.formats import files
from fuseflow.formats.records import inflated


@contextmanager
def opened(path: files.Path, compression: str) -> Iterator[Any]:
    if compression not in ("", "GZIP", "ZLIB"):
        raise errors.InvalidArgumentError(None, None, f"Unsupported compression_type {compression!r}")
    with files.reading(path) as file:
        try:
            yield inflated(file, compression) if compression else file
        except (EOFError, zlib.error) as error:
            raise files.data_loss(f"{os.fsdecode(path)} is not a whole {compression} file: {error}") from None


def read_lines(path: files.Path, compression: str = "", keeps_inner_returns: bool = False) -> Iterator[bytes]:
    """The lines of a file, without their ends.

    TensorFlow's datasets drop every carriage return. Its readers and tables drop only one, at the end of the line.
    """
    with opened(path, compression) as file:
        for stored in file:
            line = stored.removesuffix(b"\n")
            line = line.removesuffix(b"\r") if keeps_inner_returns else line.replace(b"\r", b"")
            if line or stored.endswith(b"\n"):
                yield line


def read_fixed(
    path: files.Path, size: int, header: int, footer: int, hop: int = 0, compression: str = "", is_strict: bool = False
) -> Iterator[bytes]:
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
        while len(window := window + file.read(size + footer - len(window))) == size + footer:
            yield window[:size]
            file.read(max(hop - len(window), 0))
            window = window[hop:]
    if is_strict and (len(window) != footer or not has_header):
        raise files.data_loss(ragged)
