"""What `tf.gfile` and `tf.io.gfile` offer beyond the functions of `files`."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import IO, Any, Self

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import files, globs, paths
from fuseflow.formats.files import Path, os_errors

_MODES = ("r", "w", "a", "r+", "w+", "a+")


@export("gfile.FastGFile", "gfile.GFile", "gfile.Open", "io.gfile.GFile")
class GFile:
    """A file that is opened when it is first used. Text is UTF-8. Only `read` keeps carriage returns."""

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
                self._file = files.open_file(self.name, self.mode.replace("b", "") + "b")
            yield self._file

    def _decoded(self, data: bytes) -> Any:
        return data if "b" in self.mode else data.decode()

    def read(self, n: int = -1) -> Any:
        """The next `n` bytes, or all that are left."""
        with self._opened("reading") as file:
            return self._decoded(file.read(n))

    def readline(self) -> Any:
        with self._opened("reading") as file:
            return self._decoded(file.readline().replace(b"\r", b""))

    def readlines(self) -> list[Any]:
        with self._opened("reading") as file:
            return [self._decoded(line) for stored in file if (line := stored.replace(b"\r", b""))]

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
        return files.stat(self.name).length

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


@export("io.gfile.glob")
def glob(pattern: Path | list[Path] | tuple[Path, ...]) -> list[str]:
    """The paths that match a pattern, or each of several in turn. Hidden files match too."""
    patterns = pattern if isinstance(pattern, list | tuple) else [pattern]
    return [path for one in patterns for path in globs.matching(one)]


@export("io.gfile.walk")
def walk(
    top: Path, topdown: bool = True, onerror: Callable[[errors.OpError], Any] | None = None
) -> Iterator[tuple[str, list[str], list[str]]]:
    """As `os.walk`, following links."""
    top = os.fsdecode(top)
    try:
        is_directory = {name: files.isdir(paths.join(top, name)) for name in files.listdir(top)}
    except (errors.NotFoundError, errors.FailedPreconditionError, errors.PermissionDeniedError) as error:
        if onerror is not None:
            onerror(error)
        return
    directories = [name for name in is_directory if is_directory[name]]
    here = top, directories, [name for name in is_directory if not is_directory[name]]
    if topdown:
        yield here
    for name in directories:
        yield from walk(paths.join(top, name), topdown, onerror)
    if not topdown:
        yield here


def _check_target(dst: Path, overwrite: bool) -> None:
    if not overwrite and files.exists(dst):
        raise errors.AlreadyExistsError(None, None, f"{os.fsdecode(dst)} already exists")


@export("io.gfile.copy")
def copy(src: Path, dst: Path, overwrite: bool = False) -> None:
    _check_target(dst, overwrite)
    files.copy(src, dst)


@export("io.gfile.rename")
def rename(src: Path, dst: Path, overwrite: bool = False) -> None:
    _check_target(dst, overwrite)
    files.replace(src, dst)
