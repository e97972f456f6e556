"""Local files, with TensorFlow's functions and error classes: what `tf.gfile` and `tf.io.gfile` offer."""

from __future__ import annotations

import contextlib
import glob as globbing
import os
import re
import shutil
from collections.abc import Callable, Iterator
from stat import S_ISDIR
from typing import IO, Any, NamedTuple, Self

from fuseflow import errors
from fuseflow.formats.files import Path, os_errors

_MODES = ("r", "w", "a", "r+", "w+", "a+")


def _local(path: Path) -> str:
    text = os.fsdecode(path).removeprefix("file://")
    if scheme := re.match(r"(\w{2,})://", text):
        raise errors.UnimplementedError(None, None, f"File system scheme {scheme[1]!r} is not supported: {text}")
    return text


class GFile:
    """A file that is opened when it is first used. Text is UTF-8, with its line ends as they are."""

    def __init__(self, name: Path, mode: str = "r") -> None:
        if mode.replace("b", "") not in _MODES:
            raise errors.InvalidArgumentError(None, None, f"The mode must be one of {', '.join(_MODES)}, not {mode!r}")
        self.name, self.mode = name, mode
        self._file: IO[bytes] | None = None

    @contextlib.contextmanager
    def _opened(self, purpose: str | None = None) -> Iterator[IO[bytes]]:
        if purpose and "+" not in self.mode and ("r" in self.mode) != (purpose == "reading"):
            raise errors.PermissionDeniedError(None, None, f"File {os.fsdecode(self.name)} isn't open for {purpose}")
        with os_errors(self.name):
            if self._file is None:
                self._file = open(_local(self.name), self.mode.replace("b", "") + "b")  # noqa: SIM115
            yield self._file

    def _decoded(self, data: bytes) -> Any:
        return data if "b" in self.mode else data.decode()

    def read(self, n: int = -1) -> Any:
        """The next `n` bytes, or all that are left."""
        with self._opened("reading") as file:
            return self._decoded(file.read(n))

    def readline(self) -> Any:
        with self._opened("reading") as file:
            return self._decoded(file.readline())

    def readlines(self) -> list[Any]:
        with self._opened("reading") as file:
            return [self._decoded(line) for line in file]

    def write(self, file_content: Any) -> None:
        """Writes text or bytes, whatever the mode."""
        with self._opened("writing") as file:
            file.write(file_content.encode() if isinstance(file_content, str) else file_content)

    def seek(self, offset: int, whence: int = 0) -> None:
        with self._opened() as file:
            file.seek(offset, whence)

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        with self._opened() as file:
            return file.tell()

    def size(self) -> int:
        self.flush()
        return stat(self.name).length

    def flush(self) -> None:
        if self._file is not None:
            with os_errors(self.name):
                self._file.flush()

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with os_errors(self.name):
                file.close()

    def __del__(self) -> None:
        if getattr(self, "_file", None) is not None:
            self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    next = __next__


class FileStatistics(NamedTuple):
    length: int
    mtime_nsec: int
    is_directory: bool


def stat(path: Path) -> FileStatistics:
    with os_errors(path):
        found = os.stat(_local(path))
    return FileStatistics(found.st_size, found.st_mtime_ns, S_ISDIR(found.st_mode))


def exists(path: Path) -> bool:
    return os.path.exists(_local(path))


def isdir(path: Path) -> bool:
    return os.path.isdir(_local(path))


def glob(pattern: Path | list[Path] | tuple[Path, ...]) -> list[str]:
    """The paths that match a pattern, or each of several in turn. Hidden files match too."""
    patterns = pattern if isinstance(pattern, list | tuple) else [pattern]
    return [path for one in patterns for path in sorted(globbing.glob(_local(one), include_hidden=True))]


def listdir(path: Path) -> list[str]:
    with os_errors(path):
        return sorted(os.listdir(_local(path)))


def walk(
    top: Path, topdown: bool = True, onerror: Callable[[errors.OpError], Any] | None = None
) -> Iterator[tuple[str, list[str], list[str]]]:
    """As `os.walk`, following links."""

    def report(error: OSError) -> None:
        try:
            with os_errors(error.filename):
                raise error
        except errors.OpError as translated:
            if onerror is not None:
                onerror(translated)

    return os.walk(_local(top), topdown, report, followlinks=True)


def mkdir(path: Path) -> None:
    """Makes a directory, unless it is there. Its parent must exist."""
    with os_errors(path), contextlib.suppress(FileExistsError):
        os.mkdir(_local(path))


def makedirs(path: Path) -> None:
    with os_errors(path):
        os.makedirs(_local(path) or ".", exist_ok=True)


def remove(path: Path) -> None:
    with os_errors(path):
        os.remove(_local(path))


def rmtree(path: Path) -> None:
    """Removes a directory with all that it holds, or a file."""
    with os_errors(path):
        (shutil.rmtree if isdir(path) and not os.path.islink(_local(path)) else os.remove)(_local(path))


def _transfer(action: Callable[[str, str], Any], src: Path, dst: Path, overwrite: bool) -> None:
    if not overwrite and exists(dst):
        raise errors.AlreadyExistsError(None, None, f"{os.fsdecode(dst)} already exists")
    with os_errors(dst if exists(src) else src):
        action(_local(src), _local(dst))


def copy(src: Path, dst: Path, overwrite: bool = False) -> None:
    _transfer(shutil.copyfile, src, dst, overwrite)


def rename(src: Path, dst: Path, overwrite: bool = False) -> None:
    _transfer(os.replace, src, dst, overwrite)
