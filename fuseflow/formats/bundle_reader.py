"""Reads a checkpoint: `PREFIX.index` describes tensors whose bytes are in `PREFIX.data-0000K-of-0000N`."""

from __future__ import annotations

import contextlib
import math
import os
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.formats import files, messages, paths, tables, varints
from fuseflow.formats.checksums import masked_crc
from fuseflow.formats.message_files import parse_binary
from fuseflow.formats.slices import TensorSlice
from fuseflow.formats.tensors import MAX_RANK, split_strings

VERSION = 1  # of the format, which TensorFlow calls a tensor bundle
_FILE_SUFFIX = re.compile(r"\.(index|meta|data-\d{5}-of-\d{5})$")


def shard_path(prefix: str, shard: int, count: int) -> str:
    return f"{prefix}.data-{shard:05}-of-{count:05}"


def find_prefix(path: files.Path) -> str:
    """The prefix of the checkpoint that `path` names, by its prefix or by one of its files."""
    path = os.fsdecode(path)
    for prefix in (path, _FILE_SUFFIX.sub("", path)):
        if files.exists(f"{prefix}.index"):
            return prefix
    if v1_files(path):
        return path
    raise errors.NotFoundError(None, None, f"There is no checkpoint at {path}: {_why_missing(path)}")


def v1_files(path: str) -> list[str]:
    """The files of a checkpoint in the V1 format: `path` itself, or the shards of `PREFIX-?????-of-0000N`."""
    found = [path]
    if shards := re.fullmatch(r"(.*)-\?{5}-of-(\d{5})", path, re.DOTALL):
        found = [f"{shards[1]}-{i:05}-of-{shards[2]}" for i in range(int(shards[2]))]
    with contextlib.suppress(errors.OpError, IndexError), files.reading(found[0], reads_ahead=False) as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - len(tables.MAGIC)))
        return found if file.read() == tables.MAGIC else []
    return []


def _why_missing(path: str) -> str:
    if files.isdir(path):
        if files.exists(variables := paths.join(path, "variables", "variables.index")):
            return f"it is a SavedModel, whose variables are at {variables.removesuffix('.index')}"
        return f"it is a directory{_suggestions(paths.join(path, ''))}"
    for candidate in (path, *files.starting_with(f"{path}-00000-of-")):
        with contextlib.suppress(errors.OpError), files.reading(candidate, reads_ahead=False) as file:
            if what := files.impostor(file.read(256)):
                return f"it is {what}"
        if candidate != path and v1_files(candidate):
            return f"it has shards in the V1 format, which are named as {path}-?????-of-{candidate[-5:]}"
    return f"{_FILE_SUFFIX.sub('', path)}.index does not exist{_suggestions(path)}"


def _suggestions(start: str) -> str:
    found = [name.removesuffix(".index") for name in files.starting_with(start) if name.endswith(".index")]
    return f"; did you mean {' or '.join(found[-3:])}?" if found else ""


def entry_shape(entry: Any) -> tuple[int, ...]:
    return tuple(dim.size for dim in entry.shape.dim)


def string_checksums(lengths: list[int], content: bytes) -> tuple[bytes, int]:
    """The checksum that follows the lengths of a string tensor, and that of the whole tensor."""
    fixed = b"".join(length.to_bytes(4 if length < 2**32 else 8, "little") for length in lengths)
    of_lengths = masked_crc(fixed).to_bytes(4, "little")
    return of_lengths, masked_crc(fixed, of_lengths, content)


class BundleReader:
    """The index is read at once, and each tensor when it is asked for. No file stays open."""

    def __init__(self, path: files.Path) -> None:
        self.prefix = find_prefix(path)
        self._index_path = f"{self.prefix}.index"
        data = files.read_bytes(self._index_path)
        if not data.endswith(tables.MAGIC) and (what := files.impostor(data)):
            raise files.data_loss(f"Cannot read {self._index_path}: it is {what}")
        with damage(self._index_path):
            self.table = tables.parse_table(data)
            if b"" not in self.table:
                raise ValueError("it has no header")
        header = parse_binary(messages.BundleHeaderProto, self.table.pop(b""), self._index_path)
        if header.endianness != header.LITTLE or header.version.min_consumer > VERSION:
            what = (
                "is big-endian" if header.endianness else f"needs version {header.version.min_consumer} of the format"
            )
            raise errors.UnimplementedError(None, None, f"{self.prefix} {what}, which fuseflow does not read")
        self.shard_count: int = header.num_shards

    def names(self) -> list[str]:
        """The names of the tensors, in order."""
        return [key.decode(errors="surrogateescape") for key in self.table if not key.startswith(b"\0")]

    def __contains__(self, name: str | bytes) -> bool:
        return as_key(name) in self.table

    def entry(self, name: str | bytes) -> Any:
        """The BundleEntryProto of a tensor, with its `dtype` and `shape`."""
        if name not in self:
            raise errors.NotFoundError(None, None, f"Key {os.fsdecode(name)} not found in checkpoint {self.prefix}")
        entry = parse_binary(messages.BundleEntryProto, self.table[as_key(name)], f"an entry of {self._index_path}")
        with damage(self._index_path):
            if entry.dtype not in messages.DataType.values() or len(entry.shape.dim) > MAX_RANK:
                raise ValueError(f"{os.fsdecode(name)} has the type {entry.dtype} and {len(entry.shape.dim)} axes")
        return entry

    def read(self, name: str | bytes, part: TensorSlice | None = None) -> np.ndarray:
        """A tensor, or a part of it, in a new array. How it was partitioned when it was saved does not matter."""
        entry, label = self.entry(name), os.fsdecode(name)
        shape = entry_shape(entry)
        if part is not None and part.full_shape != shape:
            message = f"{label} has shape {list(shape)} in {self.prefix}, but the slice is of {list(part.full_shape)}"
            raise errors.InvalidArgumentError(None, None, message)
        if not entry.slices:
            array = self._stored(label, entry)
            return array if part is None else array[part.box].copy()
        with damage(self._index_path):
            stored = [TensorSlice.from_proto(shape, proto) for proto in entry.slices]
            return self._assembled(label, _dtype(label, entry), stored, part or TensorSlice.whole(shape))

    def _assembled(self, name: str, dtype: dtypes.DType, stored: list[TensorSlice], part: TensorSlice) -> np.ndarray:
        pieces = [piece for piece in stored if part.overlap(piece) is not None]
        incomplete = errors.InvalidArgumentError(None, None, f"{self.prefix} holds only some of the slices of {name}")
        if sum(math.prod(piece.shape) for piece in pieces) < math.prod(part.shape):
            raise incomplete
        if len(set(pieces)) < len(pieces):
            raise ValueError(f"the slices of {name} are not those that it lists")
        arrays = [self._piece(name, dtype, piece) for piece in pieces]
        if any((array.dtype, array.shape) != (dtype.numpy, piece.shape) for piece, array in zip(pieces, arrays)):
            raise ValueError(f"a slice of {name} has the wrong type or shape")
        result, filled = np.empty(part.shape, dtype.numpy), np.zeros(part.shape, bool)
        for piece in reversed(pieces):
            result[part.overlap(piece)] = arrays.pop()[piece.overlap(part)]
            filled[part.overlap(piece)] = True
        if not filled.all():
            raise incomplete
        return result

    def _piece(self, name: str, dtype: dtypes.DType, piece: TensorSlice) -> np.ndarray:
        if (key := piece.key(as_key(name))) not in self.table:
            raise ValueError(f"the slices of {name} are not those that it lists")
        return self._stored(name, self.entry(key))

    def _stored(self, name: str, entry: Any) -> np.ndarray:
        dtype, shape = _dtype(name, entry), entry_shape(entry)
        count = math.prod(shape)
        with damage(self._index_path):
            fits = count <= entry.size if dtype is dtypes.string else count * dtype.size == entry.size
            if not fits or min((entry.offset, *shape)) < 0:
                raise ValueError(f"{name} has shape {list(shape)} and {entry.size} bytes at {entry.offset}")
        path = shard_path(self.prefix, entry.shard_id, self.shard_count)
        with files.reading(path, reads_ahead=False) as file:
            try:
                if (size := file.seek(0, os.SEEK_END)) < entry.offset + entry.size:
                    raise ValueError(f"it has {size} bytes, but {name} ends at {entry.offset + entry.size}")
                data = np.empty(entry.size, np.uint8)
                file.seek(entry.offset)
                file.readinto(data.data)
                array, checksum = _strings(data, count) if dtype is dtypes.string else (data, masked_crc(data))
                if checksum != entry.crc32c:
                    raise ValueError(f"the checksum of {name} does not match")
                return array.view(dtype.numpy).reshape(shape)
            except ValueError as error:
                file.seek(0)
                what = files.impostor(file.read(256)) or f"truncated, corrupt or from another save ({error})"
                raise files.data_loss(f"Cannot read {path}: it is {what}") from None


def as_key(name: str | bytes) -> bytes:
    return name.encode(errors="surrogateescape") if isinstance(name, str) else name


def _dtype(name: str, entry: Any) -> dtypes.DType:
    try:
        dtype = dtypes.DType(entry.dtype).base_dtype
        if not dtype.is_numpy_compatible:
            raise TypeError(f"a {dtype.name} has no value as an array")
    except TypeError as error:
        raise errors.UnimplementedError(None, None, f"Cannot read {name}: {error}") from None
    return dtype


def _strings(stored: np.ndarray, count: int) -> tuple[np.ndarray, int | None]:
    data = stored.tobytes()
    lengths, position = varints.read_many(data, 0, count)
    if position + 4 + sum(lengths) != len(data):
        raise ValueError("its strings do not match their stated lengths")
    of_lengths, checksum = string_checksums(lengths, data[position + 4 :])
    return split_strings(data, position + 4, lengths), checksum if data.startswith(of_lengths, position) else None


@contextlib.contextmanager
def damage(path: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise files.data_loss(f"Cannot read {path}: it is truncated or corrupt ({error})") from None
