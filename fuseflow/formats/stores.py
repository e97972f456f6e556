"""What keeps the file that a path names: the operating system, or a file system of fsspec's."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from stat import S_ISDIR, S_ISREG
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, NamedTuple

from fuseflow.formats import paths

if TYPE_CHECKING:
    from fuseflow.formats.remote_store import RemoteStore

Kind = Literal["file", "directory", "other"]


class FileStatistics(NamedTuple):
    length: int
    mtime_nsec: int
    is_directory: bool


class LocalStore:
    """Its methods raise OSError, as do those of RemoteStore."""

    def open(self, name: str, mode: str, reads_ahead: bool) -> Any:
        return open(name, mode)

    @contextlib.contextmanager
    def creating(self, name: str) -> Iterator[BinaryIO]:
        with open(name, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())

    def kind(self, name: str) -> Kind | None:
        try:
            mode = os.stat(name).st_mode
        except (OSError, ValueError):
            return None
        return "file" if S_ISREG(mode) else "directory" if S_ISDIR(mode) else "other"

    def stat(self, name: str) -> FileStatistics:
        found = os.stat(name)
        return FileStatistics(found.st_size, found.st_mtime_ns, S_ISDIR(found.st_mode))

    def listdir(self, name: str) -> list[str]:
        return os.listdir(name)

    def mkdir(self, name: str) -> None:
        with contextlib.suppress(FileExistsError):
            os.mkdir(name)

    def makedirs(self, name: str) -> None:
        os.makedirs(name or ".", exist_ok=True)

    def remove(self, name: str) -> None:
        os.remove(name)

    def rmdir(self, name: str) -> None:
        os.rmdir(name)

    def rmtree(self, name: str) -> None:
        (shutil.rmtree if os.path.isdir(name) and not os.path.islink(name) else os.remove)(name)

    def replace(self, source: str, target: str) -> None:
        os.replace(source, target)

    def copy(self, source: str, target: str) -> None:
        shutil.copyfile(source, target)

    def link(self, source: str, target: str) -> None:
        """Makes a durable copy of a file that will not change, in the cheapest way."""
        try:
            os.link(source, target)
        except OSError:  # the file system has no hard links
            with open(source, "rb") as original, self.creating(target) as copy:
                shutil.copyfileobj(original, copy)


LOCAL = LocalStore()


def locate(path: paths.Path) -> tuple[LocalStore | RemoteStore, str]:
    """The store of a path, and its name there."""
    path = os.fsdecode(path)
    if (name := paths.local(path)) is not None:
        return LOCAL, name
    from fuseflow.formats.remote_store import locate_url

    return locate_url(path)
