"""Keeps compiled code on disk, in FUSEFLOW_CACHE_DIR or the user's cache folder. A cache that fails is only slower."""

from __future__ import annotations

import functools
import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from fuseflow.backends import llvm

_DIGEST_BYTES = 32


@functools.cache
def _generator_digest() -> bytes:
    """Stands for all that turns a description into code."""
    package = Path(__file__).parents[1]
    files = sorted(path for folder in ("backends", "ir") for path in (package / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files) + llvm.VERSION.encode()).digest()


def cached(description: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gives. The description must determine that, and so must name the machine."""
    key = hashlib.sha256(_generator_digest() + description.encode()).digest()
    folder = Path(os.environ.get("FUSEFLOW_CACHE_DIR") or platformdirs.user_cache_dir("fuseflow"))
    path = folder / key.hex()
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:_DIGEST_BYTES] == hashlib.sha256(key + stored[_DIGEST_BYTES:]).digest():
            return stored[_DIGEST_BYTES:]
    code = make()
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        handle, temporary = tempfile.mkstemp(dir=folder)
        try:
            with open(handle, "wb") as file:
                file.write(hashlib.sha256(key + code).digest() + code)
            os.replace(temporary, path)
        except BaseException:
            os.unlink(temporary)
            raise
    return code
