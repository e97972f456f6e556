"""`tf.keras.utils.get_file`: Keras's cache of downloads. A file or a folder gets its name there only once whole."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
import tarfile
import tempfile
import urllib.request
import zipfile
from http.client import HTTPException
from typing import Any

from fuseflow.exports import export
from fuseflow.formats import files
from fuseflow.libraries.keras.training.progress import Progbar

SILENT_SECONDS = 60  # a server that sends nothing for so long is given up
CHUNK_BYTES = 2**20

_PATH = "python.keras.utils.data_utils"


@export(f"{_PATH}._hash_file")
def _hash_file(fpath: Any, algorithm: str = "sha256", chunk_size: int = 65535) -> str:
    with open(fpath, "rb") as file:  # `chunk_size` is only a hint
        return hashlib.file_digest(file, algorithm).hexdigest()


@export(f"{_PATH}.validate_file")
def validate_file(fpath: Any, file_hash: str, algorithm: str = "auto", chunk_size: int = 65535) -> bool:
    """Whether a file has this hash. With "auto", its length tells "sha256" from "md5"."""
    if algorithm == "auto":
        algorithm = "sha256" if len(file_hash) == 64 else "md5"
    return _hash_file(fpath, algorithm, chunk_size) == file_hash.lower()


def _unpack_tar(source: Any, folder: str) -> None:
    with tarfile.open(source) as archive:
        if hasattr(tarfile, "data_filter"):
            return archive.extractall(folder, filter="data")
        for member in archive:  # before Python 3.11.4
            if not (member.isfile() or member.isdir()) or member.name[:1] == "/" or ".." in member.name.split("/"):
                raise tarfile.TarError(f"{member.name} is no plain file within the folder")
        archive.extractall(folder)


def _unpack_zip(source: Any, folder: str) -> None:
    with zipfile.ZipFile(source) as archive:
        archive.extractall(folder)


_ARCHIVES: dict[str, Any] = {"tar": (tarfile.is_tarfile, _unpack_tar), "zip": (zipfile.is_zipfile, _unpack_zip)}


@export(f"{_PATH}._extract_archive")
def _extract_archive(file_path: Any, path: Any = ".", archive_format: Any = "auto") -> bool:
    """False if the file has none of these formats."""
    kinds = [*_ARCHIVES] if archive_format == "auto" else archive_format or []
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if unknown := set(kinds) - _ARCHIVES.keys():
        raise ValueError(f'`archive_format` must be "auto", "tar", "zip" or None, not {min(unknown)!r}')
    if not (unpack := next((_ARCHIVES[kind][1] for kind in kinds if _ARCHIVES[kind][0](file_path)), None)):
        return False
    os.makedirs(path, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path) as folder:
        unpack(file_path, folder)
        _merge(folder, path)
    return True


def _merge(source: str, target: Any) -> None:
    for entry in list(os.scandir(source)):
        place = os.path.join(target, entry.name)
        if entry.is_dir(follow_symlinks=False) and os.path.isdir(place):
            _merge(entry.path, place)
        else:
            os.replace(entry.path, place)


def _download(origin: str, path: str, file_hash: str | None, algorithm: str) -> None:
    print(f"Downloading data from {origin}")
    with files.scratch(path) as partial:
        try:
            with urllib.request.urlopen(origin, timeout=SILENT_SECONDS) as source, open(partial, "wb") as file:
                size = int(source.headers.get("Content-Length") or 0) or None
                bar = Progbar(size)
                while chunk := source.read(CHUNK_BYTES):
                    file.write(chunk)
                    bar.update(file.tell())
                if size and file.tell() < size:
                    raise OSError(f"only {file.tell()} of {size} bytes came")
        except (OSError, HTTPException) as error:
            raise OSError(f"Cannot download {origin} ({error}). If you have the file, put it at {path}") from None
        if file_hash is not None and not validate_file(partial, file_hash, algorithm):
            raise ValueError(f"What {origin} gave does not have the hash {file_hash}, and was not kept")
        shutil.move(partial, path)


def _folder(cache_dir: Any, cache_subdir: Any, name: str) -> str:
    """Where the file is, or can be put."""
    home = os.path.expanduser(cache_dir or os.environ.get("KERAS_HOME") or "~/.keras")
    folder = os.path.join(home, cache_subdir)
    with contextlib.suppress(OSError):
        os.makedirs(folder, exist_ok=True)
    if not (os.path.exists(os.path.join(folder, name)) or os.access(folder, os.W_OK)):
        os.makedirs(folder := os.path.join(tempfile.gettempdir(), ".keras", cache_subdir), exist_ok=True)
    return folder


@export("keras.utils.get_file")
def get_file(
    fname: Any,
    origin: str,
    untar: bool = False,
    md5_hash: str | None = None,
    file_hash: str | None = None,
    cache_subdir: Any = "datasets",
    hash_algorithm: str = "auto",
    extract: bool = False,
    archive_format: Any = "auto",
    cache_dir: Any = None,
) -> str:
    """The path of a file in the cache, `~/.keras` by default. It is downloaded unless it is there with the right hash.

    `extract` unpacks it beside itself. With `untar`, the file is `fname` and ".tar.gz", and unpacks into `fname`.
    """
    if file_hash is None and md5_hash is not None:
        file_hash, hash_algorithm = md5_hash, "md5"
    name = os.fsdecode(fname) + (".tar.gz" if untar else "")
    folder = _folder(cache_dir, cache_subdir, name)
    path = os.path.join(folder, name)
    is_present = os.path.exists(path)
    if is_present and file_hash is not None and not validate_file(path, file_hash, hash_algorithm):
        print(f"{path} does not have the hash {file_hash}, so it is downloaded again")
        is_present = False
    if not is_present:
        _download(origin, path, file_hash, hash_algorithm)
    result = path.removesuffix(".tar.gz") if untar else path
    if not os.path.exists(result) if untar else extract:
        _extract_archive(path, folder, "tar" if untar else archive_format)
    return result
