"""URLs such as `gs://bucket/run`, through fsspec.

It asks only for what an object store has: to read a range of bytes, and to upload, copy, delete and list whole files.
"""

from __future__ import annotations

import atexit
import contextlib
import errno
import io
import os
import posixpath
import re
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fuseflow import errors
from fuseflow.formats import paths
from fuseflow.formats.stores import FileStatistics, Kind

READ_AHEAD_BYTES = 4 << 20  # a request takes tens of milliseconds, in which about this much could arrive


def locate_url(url: str) -> tuple[RemoteStore, str]:
    def unsupported(why: str) -> errors.UnimplementedError:
        return errors.UnimplementedError(None, None, f"Cannot use {url}: {why}")

    if "::" in url:
        raise unsupported("fsspec's chains of URLs, with '::', are not supported")
    scheme = paths.scheme(url)
    try:
        import fsspec
    except ImportError:
        advice = "pip install 'fuseflow[remote]', and its package for the scheme: gcsfs for gs, or s3fs for s3"
        raise unsupported(f"the scheme {scheme!r} needs fsspec: {advice}") from None
    try:
        fsspec.get_filesystem_class(scheme)
    except ImportError as error:
        raise unsupported(f"the package for the scheme {scheme!r} is missing. {error}") from None
    except ValueError:
        raise unsupported(f"fsspec has no file system for the scheme {scheme!r}; install one that adds it") from None
    with _as_os_errors():
        system, name = fsspec.url_to_fs(url.replace(os.sep, "/"))
        system.invalidate_cache()  # or a listing would hide the checkpoints that another process has saved since
    return RemoteStore(system), name


@contextlib.contextmanager
def _as_os_errors() -> Iterator[None]:
    """Each back end has errors of its own, and a ValueError from one must not pass for a corrupt file."""
    try:
        yield
    except OSError:
        raise
    except Exception as error:
        raise OSError(f"{type(error).__name__}: {error}") from error


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))


@dataclass(frozen=True)
class RemoteStore:
    """The methods of LocalStore, on a file system of fsspec's."""

    system: Any

    @_as_os_errors()
    def open(self, name: str, mode: str, reads_ahead: bool) -> Any:
        if mode == "rb":
            if (size := self._file_info(name)["size"]) is None:  # a web server need not tell
                return io.BufferedReader(io.BytesIO(self.system.cat_file(name)))
            buffer_size = READ_AHEAD_BYTES if reads_ahead else io.DEFAULT_BUFFER_SIZE
            return io.BufferedReader(_Ranges(self.system, name, size), buffer_size)
        if (kind := self.kind(name)) == "directory":
            raise _error(errno.EISDIR)
        if kind and "x" in mode:
            raise _error(errno.EEXIST)
        if not kind and "r" in mode:
            raise _error(errno.ENOENT)
        return _Upload(self.system, name, mode, continues=bool(kind) and "w" not in mode)

    @contextlib.contextmanager
    def creating(self, name: str) -> Iterator[Any]:
        with self.open(name, "wb", False) as file:
            try:
                yield file
            except BaseException:
                file.discard()
                raise

    def _file_info(self, name: str) -> dict[str, Any]:
        if (info := self.system.info(name))["type"] == "directory":
            raise _error(errno.EISDIR)
        return info

    @_as_os_errors()
    def kind(self, name: str) -> Kind | None:
        # fsspec's own `exists` takes any failure for a missing file, so an outage would look like a new run.
        try:
            return "directory" if self.system.info(name)["type"] == "directory" else "file"
        except (FileNotFoundError, NotADirectoryError):
            return None

    @_as_os_errors()
    def stat(self, name: str) -> FileStatistics:
        if (info := self.system.info(name))["type"] == "directory":
            return FileStatistics(0, 0, True)
        try:
            seconds = self.system.modified(name).timestamp()
        except NotImplementedError:
            seconds = 0
        return FileStatistics(info["size"] or 0, int(seconds * 1e9), False)

    @_as_os_errors()
    def listdir(self, name: str) -> list[str]:
        entries = {entry.rstrip("/") for entry in self.system.ls(name, detail=False)}
        # A file lists itself, and so does a directory that an empty object stands for.
        if (itself := name.rstrip("/")) in entries and self.kind(name) == "file":
            raise _error(errno.ENOTDIR)
        return [posixpath.basename(entry) for entry in entries - {itself}]

    @_as_os_errors()
    def makedirs(self, name: str) -> None:
        if (kind := self.kind(name)) == "file":
            raise _error(errno.EEXIST)
        if kind is None:
            self.system.makedirs(name, exist_ok=True)

    mkdir = makedirs  # in an object store, the parent of a first file never exists

    @_as_os_errors()
    def remove(self, name: str) -> None:
        self._file_info(name)
        self.system.rm_file(name)

    @_as_os_errors()
    def rmdir(self, name: str) -> None:
        if self.kind(name):  # in an object store, a directory goes with its last file
            if self.listdir(name):
                raise _error(errno.ENOTEMPTY)
            self.system.rmdir(name)

    @_as_os_errors()
    def rmtree(self, name: str) -> None:
        # fsspec's `rm` takes a pattern: it would delete run1 for run[1].
        if self.system.info(name)["type"] != "directory":
            self.system.rm_file(name)
            return
        for child in self.listdir(name):
            self.rmtree(posixpath.join(name, child))
        self.rmdir(name)

    @_as_os_errors()
    def replace(self, source: str, target: str) -> None:
        is_directory, kind = self.system.info(source)["type"] == "directory", self.kind(target)
        if source == target:
            return
        if is_directory:
            self._move_directory(source, target, kind)
        elif kind == "directory":
            raise _error(errno.EISDIR)
        elif re.search(r"[*?[]", source + target):  # `mv` takes patterns too
            self.system.cp_file(source, target)
            self.system.rm_file(source)
        else:
            self.system.mv(source, target)

    def _move_directory(self, source: str, target: str, kind: Kind | None) -> None:
        if target.startswith(posixpath.join(source, "")):
            raise _error(errno.EINVAL)
        if kind and self.listdir(target):
            raise _error(errno.ENOTEMPTY)
        self.makedirs(target)
        for child in self.listdir(source):
            self.replace(posixpath.join(source, child), posixpath.join(target, child))
        self.rmdir(source)

    @_as_os_errors()
    def copy(self, source: str, target: str) -> None:
        self._file_info(source)
        if self.kind(target) == "directory":
            raise _error(errno.EISDIR)
        try:
            self.system.cp_file(source, target)
        except NotImplementedError:  # as over SFTP
            with contextlib.closing(_Upload(self.system, target, "wb", continues=False)) as file:
                file.download(source)

    link = copy


class _Ranges(io.RawIOBase):
    """A file that is read by ranges. The open files of `memory://` would share one position among all readers."""

    def __init__(self, system: Any, name: str, size: int) -> None:
        self.name, self._system, self._size, self._position = name, system, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if (position := offset + (0, self._position, self._size)[whence]) < 0:
            raise _error(errno.EINVAL)
        self._position = position
        return position

    @_as_os_errors()
    def _next(self, count: int) -> bytes:
        end = min(self._position + count, self._size)
        data = self._system.cat_file(self.name, start=self._position, end=end) if self._position < end else b""
        self._position += len(data)
        return data

    def readall(self) -> bytes:
        return self._next(self._size)

    def readinto(self, buffer: Any) -> int:
        data = self._next(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class _Upload(io.BufferedIOBase):
    """A local file that each `flush` and `close` uploads whole, since an object cannot be appended to."""

    def __init__(self, system: Any, name: str, mode: str, continues: bool) -> None:
        self._system, self._name, self._is_stale = system, name, False
        handle, self._path = tempfile.mkstemp(prefix="fuseflow-upload-")
        os.close(handle)
        self._file = open(self._path, "a+b" if "a" in mode else "r+b")  # noqa: SIM115
        if continues:
            self.download(name)
            self._file.seek(0, os.SEEK_END if "a" in mode else os.SEEK_SET)
        self._is_stale = not continues
        _uploads.add(self)

    def download(self, name: str) -> None:
        self._is_stale = False  # half a download must not be uploaded
        ranges = _Ranges(self._system, name, self._system.info(name)["size"])
        while piece := ranges.read(READ_AHEAD_BYTES):
            self._file.write(piece)
        self._is_stale = True

    def readable(self) -> bool:
        return True

    writable = seekable = readable

    def read(self, size: int | None = -1) -> bytes:
        return self._file.read(size)

    def readline(self, size: int | None = -1) -> bytes:
        return self._file.readline(size)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def write(self, data: Any) -> int:
        count = self._file.write(data)
        self._is_stale |= count > 0
        return count

    def discard(self) -> None:
        self._is_stale = False

    @_as_os_errors()
    def flush(self) -> None:
        if self._is_stale:
            self._file.flush()
            self._system.put_file(self._path, self._name)
            self._is_stale = False

    def close(self) -> None:
        if self.closed:
            return
        with contextlib.ExitStack() as afterwards:
            afterwards.callback(os.remove, self._path)
            afterwards.callback(self._file.close)
            afterwards.callback(self.discard)
            super().close()


_uploads: weakref.WeakSet[_Upload] = weakref.WeakSet()


@atexit.register
def _flush_open_files() -> None:
    """By the time that Python closes the files that were left open, a back end's threads have stopped."""
    with contextlib.ExitStack() as each:  # one failure does not stop the others
        for upload in list(_uploads):
            each.callback(upload.flush)
