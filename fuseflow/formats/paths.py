"""Paths as text. One with a scheme, such as `gs://bucket/run`, is a URL, which `os.path` alone would spoil."""

from __future__ import annotations

import os
import re

from fuseflow import errors

Path = str | bytes | os.PathLike

# One letter is a drive of Windows. The colon lets in fsspec's chains, `cache::gs://`, so that they are not local.
_SCHEME = re.compile(r"([A-Za-z][\w+.:-]+)://")
_COLLAPSED = re.compile(r"(abfss?|az|file|gcs|gs|hdfs|https?|memory|s3a?):[/\\]")


def scheme(path: str) -> str:
    """What comes before "://", or "" for a plain path."""
    found = _SCHEME.match(path)
    return found[1] if found else ""


def local(path: str) -> str | None:
    """The operating system's name for a plain path or a `file://` URL. None for any other URL."""
    if not (kind := scheme(path)):
        if _COLLAPSED.match(path):
            cause = "is a URL that has lost a slash, as in pathlib or os.path.normpath"
            raise errors.InvalidArgumentError(None, None, f"{path} {cause}. A local path of that name is ./{path}")
        return path
    if kind.lower() != "file":
        return None
    name = re.sub("^localhost/", "/", path[len("file://") :])
    if os.path.splitdrive(on_drive := name.removeprefix("/"))[0]:
        return on_drive
    if not name.startswith("/"):
        raise errors.InvalidArgumentError(None, None, f"{path} must have an absolute path, as in file:///tmp/run")
    return name


def absolute(path: str) -> str:
    """One spelling for the paths that name the same file."""
    name = local(path)
    return path if name is None else os.path.abspath(name)


def join(directory: Path, *names: Path) -> str:
    path = os.fsdecode(directory)
    for name in map(os.fsdecode, names):
        if scheme(name):
            path = name
        elif scheme(path) and not os.path.isabs(name):
            path = f"{path.removesuffix('/')}/{name}"
        else:
            path = os.path.join(path, name)
    return path


def dirname(path: Path) -> str:
    path = os.fsdecode(path)
    start = len(f"{kind}://") if (kind := scheme(path)) else 0
    return path[:start] + os.path.dirname(path[start:])


def relative(path: str, directory: str) -> str:
    """What `join` turns into `path`, given `directory`. An object store has no "..", so that may be the whole URL."""
    name, start = local(path), local(directory)
    if name is not None and start is not None:
        return os.path.relpath(name, start or ".")
    inside = join(directory, "")
    return path.removeprefix(inside).lstrip("/") if path.startswith(inside) else absolute(path)
