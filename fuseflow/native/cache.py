"""Keeps compiled code on disk, in FUSEFLOW_CACHE_DIR or the user's cache folder. A cache that fails is only slower.

An entry is a checksum of its key and its code, then the code. Entries are dealt into folders by the first byte of the
key, and each folder has its share of the size limit. So a write looks at one small folder, and a read at none.
The few entries that would crowd such a folder have one of their own.
"""

from __future__ import annotations

import functools
import hashlib
import os
import re
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress

from fuseflow.native import llvm

FOLDER_BYTES = 2**20  # so 256 MiB in all, which is some 30,000 stages
LARGE_FOLDER_BYTES = 2**28
MAX_ENTRY_BYTES = 2**25
_DIGEST_BYTES = 32
_BLOCK_BYTES = 4096  # what the smallest file takes on a disk
_OUR_NAME = re.compile(r"[0-9a-f]{64}(\.\w+)?")  # an entry, or one that is being written; no other file is ever removed


def _sources(folder: str) -> Iterator[bytes]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith(".py"):
            with open(entry.path, "rb", buffering=0) as file:
                yield file.readall()
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _sources(entry.path)


@functools.cache
def source_digest(*folders: str) -> bytes | None:
    """Stands for the source in some of the package's folders. None if it cannot be read, as in a frozen application."""
    package = os.path.dirname(os.path.dirname(__file__))
    with suppress(OSError):
        if sources := [source for folder in folders for source in _sources(os.path.join(package, folder))]:
            return hashlib.sha256(b"\0".join(sources)).digest()
    return None


def _root() -> str | None:
    if chosen := os.environ.get("FUSEFLOW_CACHE_DIR"):
        return chosen
    import platformdirs

    with suppress(KeyError, OSError, RuntimeError):  # a user may have no home
        if os.path.isabs(default := platformdirs.user_cache_dir("fuseflow")):
            return default
    return None


def _is_private(status: os.stat_result) -> bool:
    """Whether only this user, or root, can have written a file. Its code will be run."""
    if not hasattr(os, "geteuid"):
        return True
    return status.st_uid in (0, os.geteuid()) and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def _read(path: str, key: bytes) -> bytes | None:
    with suppress(OSError), open(path, "rb", opener=_without_waiting) as file:
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode) and status.st_size <= MAX_ENTRY_BYTES and _is_private(status):
            checksum, code = file.read(_DIGEST_BYTES), file.read()
            return code if checksum == hashlib.sha256(key + code).digest() else None
    return None


def _space(size: int) -> int:
    return max(1, -(-size // _BLOCK_BYTES)) * _BLOCK_BYTES


def _trim(folder: str, room: int) -> None:
    """Removes the entries that have gone unused for longest, until the rest fit in `room` bytes."""
    entries = []
    for entry in list(os.scandir(folder)):
        with suppress(OSError):  # another process may be trimming too
            if _OUR_NAME.fullmatch(entry.name):
                status = entry.stat(follow_symlinks=False)
                entries.append((max(status.st_atime, status.st_mtime), _space(status.st_size), entry.path))
    for _, size, path in sorted(entries, reverse=True):
        if (room := room - size) < 0:
            with suppress(OSError):
                os.unlink(path)


def _temporary(folder: str, name: str) -> tuple[int, str]:
    try:
        return tempfile.mkstemp(prefix=f"{name}.", dir=folder)
    except FileNotFoundError:
        for missing in (os.path.dirname(folder), folder):
            os.makedirs(missing, 0o700, exist_ok=True)
        return tempfile.mkstemp(prefix=f"{name}.", dir=folder)


def _write(path: str, data: bytes, room: int) -> None:
    folder, name = os.path.split(path)
    with suppress(FileNotFoundError):
        _trim(folder, room - _space(len(data)))
    handle, temporary = _temporary(folder, name)
    try:
        with open(handle, "wb") as file:
            file.write(data)
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def _places(description: str) -> tuple[bytes, str, str] | None:
    """An entry's key, its path if it is small, and its path if it is large."""
    generator, root = source_digest("backends", "ir", "native"), _root()
    if generator is None or root is None:
        return None
    key = hashlib.sha256(generator + f"{llvm.VERSION}\n{description}".encode()).digest()
    return key, os.path.join(root, key[:1].hex(), key.hex()), os.path.join(root, "large", key.hex())


def read(description: str) -> bytes | None:
    if (places := _places(description)) is None:
        return None
    key, small, large = places
    return _read(large, key) if (data := _read(small, key)) is None else data


def write(description: str, data: bytes) -> None:
    """The description must determine the data, and so must name the machine."""
    if (size := _DIGEST_BYTES + len(data)) <= MAX_ENTRY_BYTES and (places := _places(description)):
        key, small, large = places
        path, room = (small, FOLDER_BYTES) if size <= FOLDER_BYTES // 4 else (large, LARGE_FOLDER_BYTES)
        with suppress(OSError):
            _write(path, hashlib.sha256(key + data).digest() + data, room)


def cached(description: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, now or earlier."""
    if (data := read(description)) is None:
        write(description, data := make())
    return data
