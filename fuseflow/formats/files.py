"""What all the formats ask of the file system: TensorFlow's error classes, and writes that are all or nothing."""

from __future__ import annotations

import contextlib
import errno
import os
from collections.abc import Iterator
from typing import BinaryIO

from fuseflow import errors

Path = str | bytes | os.PathLike

_CODE_OF_ERRNO = {
    errno.ENOENT: errors.NOT_FOUND, errno.EEXIST: errors.ALREADY_EXISTS, errno.EACCES: errors.PERMISSION_DENIED,
    errno.EPERM: errors.PERMISSION_DENIED, errno.EROFS: errors.PERMISSION_DENIED,
    errno.EISDIR: errors.FAILED_PRECONDITION, errno.ENOTDIR: errors.FAILED_PRECONDITION,
    errno.ENOTEMPTY: errors.FAILED_PRECONDITION, errno.ENOSPC: errors.RESOURCE_EXHAUSTED,
    errno.EDQUOT: errors.RESOURCE_EXHAUSTED, errno.EFBIG: errors.RESOURCE_EXHAUSTED,
    errno.EMFILE: errors.RESOURCE_EXHAUSTED, errno.ENAMETOOLONG: errors.INVALID_ARGUMENT,
}  # fmt: skip

# How files that are taken for ours begin, and what to say of each.
_IMPOSTORS = {
    b"version https://git-lfs": "a Git LFS pointer, not the file itself; run `git lfs pull`",
    b"/annex/objects/": "a git-annex pointer, not the file itself; run `git annex get`",
    b"<!doctype html": "a web page, perhaps from a download that failed",
    b"<html": "a web page, perhaps from a download that failed",
    b"pk\x03\x04": "a zip archive; unpack it first",
    b"\x1f\x8b\x08": "compressed with gzip; unpack it first",
    b"\x89hdf": "an HDF5 file, such as Keras writes",
    b"\x93numpy": "a NumPy .npy file",
}


def impostor(start: bytes) -> str | None:
    """What a file is, to follow "it is", if its first bytes show that it has none of our formats."""
    if start[4:8] == b"TFL3":
        return "a TensorFlow Lite model"
    start = start[:256].lstrip().lower()
    return next((what for magic, what in _IMPOSTORS.items() if start.startswith(magic)), None)


def data_loss(message: str) -> errors.DataLossError:
    return errors.DataLossError(None, None, message)


@contextlib.contextmanager
def os_errors(path: Path) -> Iterator[None]:
    """Raises an OSError as the `tf.errors` class that programs catch, with the path."""
    try:
        yield
    except OSError as error:
        cls = errors.exception_type_from_error_code(_CODE_OF_ERRNO.get(error.errno or 0, errors.UNKNOWN))
        raise cls(None, None, f"{os.fsdecode(path)}; {error.strerror or error}") from None


def read_bytes(path: Path) -> bytes:
    with os_errors(path), open(path, "rb") as file:
        return file.read()


@contextlib.contextmanager
def scratch(beside: Path) -> Iterator[str]:
    """A new name in the directory of `beside`. A file that still has that name at the end is removed."""
    path = f"{os.fsdecode(beside)}.tempstate{os.urandom(8).hex()}"
    try:
        yield path
    finally:
        with contextlib.suppress(OSError):
            os.remove(path)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is whole and on the disk."""
    with os_errors(path), scratch(path) as temporary:
        with open(temporary, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
