"""Files whose records are lines of text, or runs of bytes of one length."""

from __future__ import annotations

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fuseflow import errors
from fuseflow.formats import files
from fuseflow.formats.records import Inflated


@contextmanager
def _opened(path: files.Path, compression: str) -> Iterator[Any]:
    if compression not in ("", "GZIP", "ZLIB"):
        raise errors.InvalidArgumentError(None, None, f"Unsupported compression_type {compression!r}")
    with files.os_errors(path), open(path, "rb") as file:
        try:
            if compression == "ZLIB":
                yield io.BufferedReader(Inflated(file))
            else:
                yield gzip.GzipFile(fileobj=file) if compression else file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise files.data_loss(f"{os.fsdecode(path)} is not a whole {compression} file: {error}") from None


def read_lines(path: files.Path, compression: str = "") -> Iterator[bytes]:
    """The lines of a file, without line feeds or carriage returns."""
    with _opened(path, compression) as file:
        for line in file:
            yield line.removesuffix(b"\n").replace(b"\r", b"")


def read_fixed(
    path: files.Path, size: int, header: int, footer: int, hop: int = 0, compression: str = "", is_strict: bool = False
) -> Iterator[bytes]:
    """Records that start every `hop` bytes, by default end to end. If `is_strict`, none may be cut short."""
    if size <= 0 or min(header, footer, hop) < 0:
        message = f"A record needs at least one byte, and no size may be negative: {[size, header, footer, hop]}"
        raise errors.InvalidArgumentError(None, None, message)
    with _opened(path, compression) as file:
        file.read(header)
        window, hop = b"", hop or size
        while len(window := window + file.read(size + footer - len(window))) == size + footer:
            yield window[:size]
            file.read(max(hop - len(window), 0))
            window = window[hop:]
    if is_strict and len(window) != footer:
        message = f"Without its header and footer, {os.fsdecode(path)} is not a whole number of {size}-byte records"
        raise errors.InvalidArgumentError(None, None, message)
