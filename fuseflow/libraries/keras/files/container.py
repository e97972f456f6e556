"""HDF5 itself: opening a file, writing one whole, and reading nothing but what the file holds.

HDF5 lets a file link to others, keep an array's bytes in any file, and ask for a plug-in. Keras writes none of these,
so `member` refuses them.
"""

from __future__ import annotations

import contextlib
import io
import itertools
import os
from collections.abc import Iterator, Sequence
from typing import Any

import h5py
import numpy as np

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import files

MAGIC = b"\x89HDF"
MAX_ATTRIBUTE_BYTES = 63 * 1024  # HDF5 keeps an attribute in a header of 64 KiB

_BUILT_IN_FILTERS = {
    getattr(h5py.h5z, f"FILTER_{name}") for name in ("DEFLATE", "SHUFFLE", "FLETCHER32", "NBIT", "SCALEOFFSET", "LZF")
}
_OS_ERRORS: dict[type, type[OSError]] = {
    errors.NotFoundError: FileNotFoundError,
    errors.PermissionDeniedError: PermissionError,
}


class DamagedFileError(OSError):
    """Part of an HDF5 file cannot be read."""


@contextlib.contextmanager
def _as_os_errors() -> Iterator[None]:
    """Keras programs catch OSError, where other TensorFlow programs catch `tf.errors`."""
    try:
        yield
    except errors.OpError as error:
        raise _OS_ERRORS.get(type(error), OSError)(error.message) from None


@contextlib.contextmanager
def _readable(what: str) -> Iterator[None]:
    """h5py reports damage as any of these."""
    try:
        yield
    except (OSError, KeyError, RuntimeError, TypeError, ValueError, OverflowError) as error:
        raise DamagedFileError(f"{what} cannot be read ({error})") from None


@contextlib.contextmanager
def reading(source: Any) -> Iterator[Any]:
    """The root of the file at a path. An open group of h5py's is given back, and is left open."""
    if isinstance(source, h5py.Group):
        yield source
        return
    path = os.fsdecode(source)
    with _as_os_errors():
        stream = files.open_file(path, "rb")
    with stream:
        start = stream.read(256)
        try:
            with _readable("its header"):
                root = h5py.File(stream, "r")
            with root:
                yield root
        except DamagedFileError as error:
            if start.startswith(MAGIC):
                raise DamagedFileError(f"{path} is damaged or cut short: {error}") from None
            raise OSError(f"{path} is {files.impostor(start) or ('not an HDF5 file' if start else 'empty')}") from None


@contextlib.contextmanager
def writing(target: Any) -> Iterator[Any]:
    """The root of a new file, which takes its path only once it is whole. It is made in memory, since HDF5 seeks."""
    if isinstance(target, h5py.Group):
        yield target
        target.file.flush()
        return
    with io.BytesIO() as image:
        with h5py.File(image, "w") as root:
            yield root
        with _as_os_errors(), files.replacing(target) as file, image.getbuffer() as data:
            file.write(data)


def has(group: Any, name: str) -> bool:
    with _readable(f"the group {group.name}"):
        return group.id.links.exists(name.encode())


def member(group: Any, name: str, kind: type = h5py.Group) -> Any:
    """The group or the array at a path under `group`."""
    item, where = group, f"{group.name.rstrip('/')}/{name}"
    for part in filter(None, name.split("/")):
        if not isinstance(item, h5py.Group) or not has(item, part):
            raise DamagedFileError(f"{where} is missing")
        with _readable(where):
            is_link = item.id.links.get_info(part.encode()).type != h5py.h5l.TYPE_HARD
            item = item if is_link else item[part]
        if is_link:
            raise ValueError(f"{where} in the HDF5 file is a link, which could lead to another file. Keras writes none")
    if not isinstance(item, kind):
        raise DamagedFileError(f"{where} is not a {kind.__name__.lower()}")
    return item


def array(group: Any, name: str) -> Any:
    """An array that has not been read yet, so that its size can be checked first. `values` reads it."""
    found = member(group, name, h5py.Dataset)
    with _readable(found.name):
        layout, kind = found.id.get_create_plist(), found.dtype.kind
        is_outside = layout.get_external_count() or layout.get_layout() == h5py.h5d.VIRTUAL
        plugins = {layout.get_filter(index)[0] for index in range(layout.get_nfilters())} - _BUILT_IN_FILTERS
    if is_outside:
        raise ValueError(f"{found.name} in the HDF5 file keeps its values in other files, which are not read")
    if plugins:
        raise ValueError(f"{found.name} in the HDF5 file needs the filter plug-in {min(plugins)}, which is not loaded")
    if kind not in "biufc" or found.shape is None:
        raise DamagedFileError(f"{found.name} is not an array of numbers")
    if found.size and not found.id.get_storage_size():
        raise DamagedFileError(f"the values of {found.name} were never written")
    return found


def values(dataset: Any) -> np.ndarray:
    with _readable(dataset.name):
        return np.asarray(dataset[()])


def _attribute(group: Any, name: str) -> Any:
    with _readable(f"the attribute {name} of {group.name}"):
        return group.attrs[name] if name in group.attrs else None  # noqa: SIM401, since `get` would hide damage


def _decoded(value: Any, name: str) -> str:
    if not isinstance(value, str | bytes):
        raise DamagedFileError(f"the attribute {name} is not text")
    with _readable(f"the attribute {name}"):
        return (value.encode(errors="surrogateescape") if isinstance(value, str) else value).decode()


def text(group: Any, name: str) -> str | None:
    """An attribute that is a string, if there is one."""
    return None if (value := _attribute(group, name)) is None else _decoded(value, name)


def has_names(group: Any, name: str) -> bool:
    return any(_attribute(group, key) is not None for key in (name, f"{name}0"))


@export("python.keras.saving.hdf5_format.load_attributes_from_hdf5_group")
def read_names(group: Any, name: str) -> list[str]:
    """An attribute that is a list of strings. A long one is in pieces, under its name and a number from 0."""
    pieces = [_attribute(group, name)]
    if pieces[0] is None:
        numbered = (_attribute(group, f"{name}{number}") for number in itertools.count())
        pieces = list(itertools.takewhile(lambda piece: piece is not None, numbered))
    return [_decoded(item, name) for piece in pieces for item in np.ravel(piece)]


@export("python.keras.saving.hdf5_format.save_attributes_to_hdf5_group")
def write_names(group: Any, name: str, data: Sequence[str | bytes]) -> None:
    """Undone by `read_names`."""
    table = np.array([item.encode() if isinstance(item, str) else item for item in data], bytes)
    if table.itemsize > MAX_ATTRIBUTE_BYTES:
        raise RuntimeError(f"One of the {name} is too long for HDF5: it has {table.itemsize} bytes")
    step = MAX_ATTRIBUTE_BYTES // table.itemsize
    if len(table) <= step:
        group.attrs[name] = table
    else:
        for number, start in enumerate(range(0, len(table), step)):
            group.attrs[f"{name}{number}"] = table[start : start + step]
