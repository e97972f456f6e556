"""Writes, merges and removes checkpoints. Whenever the process stops, a prefix holds one whole checkpoint or none."""

from __future__ import annotations

import contextlib
import os
import re
import threading
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.formats import files, messages, paths, tables, varints
from fuseflow.formats.bundle_reader import VERSION, BundleReader, shard_path, string_checksums
from fuseflow.formats.checksums import masked_crc
from fuseflow.formats.slices import TensorSlice
from fuseflow.formats.tensors import shape_to_proto

Entries = dict[bytes, Any]

_committing = threading.Lock()


def write_bundle(prefix: str, tensors: Iterable[tuple[bytes, TensorSlice | None, np.ndarray]]) -> None:
    """Saves each array under its name: as the whole tensor, or as the given part of it."""
    entries: Entries = {}
    with files.os_errors(prefix), files.scratch(shard_path(prefix, 0, 1)) as data_path:
        files.makedirs(paths.dirname(prefix))
        with files.creating(data_path) as file:
            for name, part, array in tensors:
                entry = _append(file, array)
                if part is None or part.shape == part.full_shape:
                    _add(entries, name, entry)
                else:
                    shape, slices = shape_to_proto(part.full_shape), [part.to_proto()]
                    _add(entries, name, messages.BundleEntryProto(dtype=entry.dtype, shape=shape, slices=slices))
                    _add(entries, part.key(name), entry)
        _commit(prefix, [data_path], entries)


def _append(file: BinaryIO, array: np.ndarray) -> Any:
    dtype, offset = dtypes.as_dtype(array.dtype), file.tell()
    if dtype is dtypes.string:
        lengths, content = [len(item) for item in array.flat], b"".join(array.flat)
        of_lengths, checksum = string_checksums(lengths, content)
        file.writelines([b"".join(map(varints.encode, lengths)), of_lengths, content])
    else:
        data = np.ascontiguousarray(array, dtype.numpy).reshape(-1).view(np.uint8)
        checksum = masked_crc(data)
        file.write(data.data)
    shape, size = shape_to_proto(array.shape), file.tell() - offset
    return messages.BundleEntryProto(dtype=int(dtype), shape=shape, offset=offset, size=size, crc32c=checksum)


def _add(entries: Entries, key: bytes, entry: Any) -> None:
    if not key:
        raise errors.InvalidArgumentError(None, None, "A tensor in a checkpoint needs a name")
    if key not in entries:
        entries[key] = entry
        return
    first = entries[key]
    if not (first.slices and entry.slices and (first.dtype, first.shape) == (entry.dtype, entry.shape)):
        name = os.fsdecode(key.strip(b"\0").partition(b"\0")[0])
        raise errors.InvalidArgumentError(None, None, f"Two tensors would be saved under the name {name}")
    first.slices.extend(entry.slices)


def merge_bundles(sources: Sequence[str], prefix: str, delete_old_dirs: bool) -> None:
    """Makes one checkpoint of several, whose data files become its shards."""
    entries: Entries = {}
    shards: list[str] = []
    readers = [BundleReader(source) for source in sources]
    for reader in readers:
        for key in reader.table:
            entry = reader.entry(key)
            entry.shard_id += 0 if entry.slices else len(shards)
            _add(entries, key, entry)
        shards += [shard_path(reader.prefix, i, reader.shard_count) for i in range(reader.shard_count)]
    files.makedirs(paths.dirname(prefix))
    _commit(prefix, shards, entries)
    for source in {reader.prefix for reader in readers} - {prefix}:
        remove_bundle(source)
        if delete_old_dirs:
            with contextlib.suppress(errors.OpError):  # it still holds other files
                files.rmdir(paths.dirname(source))


def _commit(prefix: str, shards: Sequence[str], entries: Entries) -> None:
    """Moves finished data files into place under a new index.

    Only one file can be replaced at a time, and the old index must never describe new data. The names of the data
    files include their count, so a checkpoint that needs the names of the old one first goes in under another count.
    """
    count = len(shards)
    with _committing:
        if _shard_count(prefix) == count:
            for i, shard in enumerate(shards):
                files.duplicate(shard, shard_path(prefix, i, count + 1))
            _write_index(prefix, count + 1, entries)
        for i, shard in enumerate(shards):
            files.replace(shard, shard_path(prefix, i, count))
        _write_index(prefix, count, entries)
        for path in _data_files(prefix):
            if not path.endswith(f"{count:05}"):
                files.remove(path)


def _shard_count(prefix: str) -> int | None:
    try:
        return BundleReader(f"{prefix}.index").shard_count
    except (errors.NotFoundError, errors.DataLossError, errors.UnimplementedError):
        return None


def _data_files(prefix: str) -> list[str]:
    start = f"{prefix}.data-"
    return [path for path in files.starting_with(start) if re.fullmatch(r"\d{5}-of-\d{5}", path[len(start) :])]


def _write_index(prefix: str, shard_count: int, entries: Entries) -> None:
    header = messages.BundleHeaderProto(num_shards=shard_count, version={"producer": VERSION})
    table = {key: message.SerializeToString() for key, message in {b"": header, **entries}.items()}
    with files.replacing(f"{prefix}.index") as file:
        file.write(tables.serialize_table(table))


def remove_bundle(prefix: str) -> None:
    """Deletes a checkpoint, its index first."""
    for path in (f"{prefix}.index", *_data_files(prefix)):
        files.remove_if_present(path)
