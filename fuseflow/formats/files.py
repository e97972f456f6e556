"""The one way to a user's files, local or remote, with TensorFlow's errors and writes that are all or nothing.

Give it every path that comes from a program. `open` and `os` would take `gs://bucket` for a directory named "gs:".
"""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator
from typing import Any, BinaryIO

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import paths
from fuseflow.formats.paths import Path
from fuseflow.formats.stores import FileStatistics, Kind, locate

_CODE_OF_ERRNO = {
    errno.ENOENT: errors.NOT_FOUND, errno.EEXIST: errors.ALREADY_EXISTS, errno.EACCES: errors.PERMISSION_DENIED,
    errno.EPERM: errors.PERMISSION_DENIED, errno.EROFS: errors.PERMISSION_DENIED,
    errno.EISDIR: errors.FAILED_PRECONDITION, errno.ENOTDIR: errors.FAILED_PRECONDITION,
    errno.ENOTEMPTY: errors.FAILED_PRECONDITION, errno.ENOSPC: errors.RESOURCE_EXHAUSTED,
    errno.EDQUOT: errors.RESOURCE_EXHAUSTED, errno.EFBIG: errors.RESOURCE_EXHAUSTED,
    errno.EMFILE: errors.RESOURCE_EXHAUSTED, errno.ENAMETOOLONG: errors.INVALID_ARGUMENT,
}  # fmt: skip
# fsspec raises these with no number.
_ERRNO_OF_CLASS = {
    FileNotFoundError: errno.ENOENT, FileExistsError: errno.EEXIST, PermissionError: errno.EACCES,
    IsADirectoryError: errno.EISDIR, NotADirectoryError: errno.ENOTDIR,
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
        number = error.errno or next((n for cls, n in _ERRNO_OF_CLASS.items() if isinstance(error, cls)), 0)
        cls = errors.exception_type_from_error_code(_CODE_OF_ERRNO.get(number, errors.UNKNOWN))
        reason = error.strerror or (f"{os.strerror(number)}: {error}" if number else error)
        raise cls(None, None, f"{os.fsdecode(path)}; {reason}") from None


def _ask(method: str, path: Path, *arguments: Any) -> Any:
    with os_errors(path):
        store, name = locate(path)
        return getattr(store, method)(name, *arguments)


# Looking


def is_local(path: Path) -> bool:
    return paths.local(os.fsdecode(path)) is not None


def _kind(path: Path) -> Kind | None:
    return _ask("kind", path)


@export("io.gfile.exists")
def exists(path: Path) -> bool:
    return _kind(path) is not None


def isfile(path: Path) -> bool:
    return _kind(path) == "file"


@export("io.gfile.isdir")
def isdir(path: Path) -> bool:
    return _kind(path) == "directory"


@export("io.gfile.stat")
def stat(path: Path) -> FileStatistics:
    return _ask("stat", path)


@export("io.gfile.listdir")
def listdir(path: Path) -> list[str]:
    return sorted(_ask("listdir", path))


def starting_with(start: str) -> list[str]:
    """The paths in one directory that are `start` and then any text, in order."""
    stem = os.path.basename(start)
    try:
        names = listdir(paths.dirname(start) or ".")
    except (errors.NotFoundError, errors.FailedPreconditionError):
        return []
    return [start + name[len(stem) :] for name in names if name.startswith(stem)]


# Reading and writing


def open_file(path: Path, mode: str, reads_ahead: bool = True) -> Any:
    """A binary file, whose methods raise OSError. What is written to a remote one arrives at `flush` or `close`."""
    return _ask("open", path, mode, reads_ahead)


@contextlib.contextmanager
def reading(path: Path, reads_ahead: bool = True) -> Iterator[Any]:
    """The open file. Without `reads_ahead`, a remote one fetches little more than is asked for."""
    with os_errors(path), open_file(path, "rb", reads_ahead) as file:
        yield file


def read_bytes(path: Path) -> bytes:
    with reading(path) as file:
        return file.read()


def write_bytes(path: Path, data: bytes) -> None:
    """Writes in place, so that `path` may be a link or a device."""
    with os_errors(path), open_file(path, "wb") as file:
        file.write(data)


def creating(path: Path) -> contextlib.AbstractContextManager[BinaryIO]:
    """A file to write, which is on the disk or uploaded once the block has ended. It raises OSError."""
    return _ask("creating", path)


@contextlib.contextmanager
def scratch(beside: Path) -> Iterator[str]:
    """A new name in the directory of `beside`. A file that still has that name at the end is removed."""
    path = f"{os.fsdecode(beside)}.tempstate{os.urandom(8).hex()}"
    try:
        yield path
    finally:
        with contextlib.suppress(errors.OpError):
            remove(path)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is whole and on the disk."""
    with os_errors(path), scratch(path) as temporary:
        store, name = locate(path)
        temporary_name = locate(temporary)[1]
        with store.creating(temporary_name) as file:
            yield file
        store.replace(temporary_name, name)


# Changing names


@export("io.gfile.mkdir")
def mkdir(path: Path) -> None:
    """Makes a directory, unless it is there. Its parent must exist."""
    _ask("mkdir", path)


@export("io.gfile.makedirs")
def makedirs(path: Path) -> None:
    _ask("makedirs", path)


@export("io.gfile.remove")
def remove(path: Path) -> None:
    _ask("remove", path)


def remove_if_present(path: Path) -> None:
    with contextlib.suppress(errors.NotFoundError):
        remove(path)


def rmdir(path: Path) -> None:
    _ask("rmdir", path)


@export("io.gfile.rmtree")
def rmtree(path: Path) -> None:
    """Removes a directory with all that it holds, or a file."""
    _ask("rmtree", path)


def _within_store(method: str, source: Path, target: Path) -> bool:
    """Calls a method of the store that has both paths. False if they are in two."""
    with os_errors(target if exists(source) else source):
        (store, name), (other, new_name) = locate(source), locate(target)
        if store == other:
            getattr(store, method)(name, new_name)
        return store == other


def replace(source: Path, target: Path) -> None:
    """Renames a file, which takes the place of `target` in one step, or a directory."""
    if not _within_store("replace", source, target):
        message = f"Cannot rename {os.fsdecode(source)} to {os.fsdecode(target)}, on another file system; copy it"
        raise errors.UnimplementedError(None, None, message)


def copy(source: Path, target: Path) -> None:
    if not _within_store("copy", source, target):
        with reading(source) as original, os_errors(target), creating(target) as file:
            shutil.copyfileobj(original, file)


def duplicate(source: Path, target: Path) -> None:
    """Gives a file that will not change a second name beside its first, in one step."""
    with scratch(target) as link:
        _within_store("link", source, link)
        replace(link, target)
