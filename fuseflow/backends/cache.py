"""Keeps compiled code on disk, in FUSEFLOW_CACHE_DIR or the user's cache folder. A cache that fails is only slower.

An entry is a checksum of its key and its code, then the code. Entries are dealt into folders by the first byte of the
key, and each folder has its share of the size limit. So a write looks at one small folder, and a read at none.
"""

from __future__ import annotations

import functools
import hashlib
import os
import re
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from fuseflow.backends import llvm

FOLDER_BYTES = 2**20  # so 256 MiB in all, which is some 50,000 stages
_DIGEST_BYTES = 32
_BLOCK_BYTES = 4096  # what the smallest file takes on a disk
_OUR_NAME = re.compile(r"[0-9a-f]{64}(\.\w+)?")  # an entry, or one that is being written; no other file is ever removed


@functools.cache
def _generator_digest() -> bytes | None:
    """Stands for all that turns a description into code. None if that cannot be read, as in a frozen application."""
    package = Path(__file__).parents[1]
    with suppress(OSError):
        if files := sorted(path for folder in ("backends", "ir") for path in (package / folder).rglob("*.py")):
            return hashlib.sha256(b"".join(path.read_bytes() for path in files) + llvm.VERSION.encode()).digest()
    return None


def _root() -> Path | None:
    if chosen := os.environ.get("FUSEFLOW_CACHE_DIR"):
        return Path(chosen)
    with suppress(KeyError, OSError, RuntimeError):  # a user may have no home
        if (default := Path(platformdirs.user_cache_dir("fuseflow"))).is_absolute():
            return default
    return None


def _is_private(status: os.stat_result) -> bool:
    """Whether only this user, or root, can have written a file. Its code will be run."""
    if not hasattr(os, "geteuid"):
        return True
    return status.st_uid in (0, os.geteuid()) and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def _read(path: Path, key: bytes) -> bytes | None:
    with suppress(OSError), open(path, "rb", opener=_without_waiting) as file:
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode) and status.st_size <= FOLDER_BYTES and _is_private(status):
            checksum, code = file.read(_DIGEST_BYTES), file.read()
            return code if checksum == hashlib.sha256(key + code).digest() else None
    return None


def _space(size: int) -> int:
    return max(1, -(-size // _BLOCK_BYTES)) * _BLOCK_BYTES


def _trim(folder: Path, room: int) -> None:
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


def _write(path: Path, data: bytes) -> None:
    for folder in (path.parent.parent, path.parent):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    _trim(path.parent, FOLDER_BYTES - _space(len(data)))
    handle, temporary = tempfile.mkstemp(prefix=f"{path.name}.", dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(data)
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def cached(description: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gives. The description must determine that, and so must name the machine."""
    generator, root = _generator_digest(), _root()
    if generator is None or root is None:
        return make()
    key = hashlib.sha256(generator + description.encode()).digest()
    path = root / key[:1].hex() / key.hex()
    if (code := _read(path, key)) is None:
        code = make()
        if _DIGEST_BYTES + len(code) <= FOLDER_BYTES:
            with suppress(OSError):
                _write(path, hashlib.sha256(key + code).digest() + code)
    return code
