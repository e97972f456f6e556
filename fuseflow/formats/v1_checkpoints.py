"""Checkpoints from before TensorFlow 0.12, such as slim's published `vgg_16.ckpt`.

Each file is one table. The empty key lists its tensors and their slices, and each slice is a message under its own key.
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.formats import files, messages, paths, tables
from fuseflow.formats.bundle_reader import BundleReader, as_key, damage, find_prefix, v1_files
from fuseflow.formats.message_files import parse_binary
from fuseflow.formats.slices import TensorSlice
from fuseflow.formats.tensors import list_values, shape_to_proto, tensor_from_proto

VERSION = 1  # of the format


def open_checkpoint(path: files.Path) -> BundleReader:
    """A reader of the checkpoint that `path` names, in either format."""
    prefix = find_prefix(path)
    return BundleReader(prefix) if files.exists(f"{prefix}.index") else V1Reader(prefix)


class V1Reader(BundleReader):
    """Describes the tensors as the newer format would, each as a partitioned one. The files are read at once."""

    def __init__(self, prefix: str) -> None:
        self.prefix = self._index_path = prefix
        self._data: dict[bytes, bytes] = {}
        entries: dict[bytes, Any] = {}
        for path in (shards := v1_files(prefix)):
            with damage(path):
                table = tables.parse_table(files.read_bytes(path))
                header = parse_binary(messages.SavedTensorSlices, table.pop(b"", b""), path)
                if not header.HasField("meta"):
                    raise ValueError("it has no header")
            self._data |= table
            for tensor in header.meta.tensor:
                entry = messages.BundleEntryProto(dtype=tensor.type, shape=tensor.shape)
                entries.setdefault(as_key(tensor.name), entry).slices.extend(tensor.slice)
        self.shard_count = len(shards)
        self.table = {name: entries[name].SerializeToString() for name in sorted(entries)}

    def read(self, name: str | bytes, part: TensorSlice | None = None) -> np.ndarray:
        if not self.entry(name).slices:
            raise files.data_loss(f"Cannot read {self.prefix}: it lists {os.fsdecode(name)} without any slice")
        return super().read(name, part)

    def _piece(self, name: str, dtype: dtypes.DType, piece: TensorSlice) -> np.ndarray:
        data = self._data.get(piece.key(as_key(name)), b"")
        saved = parse_binary(messages.SavedTensorSlices, data, f"{name} in {self.prefix}")
        proto = saved.data.data
        # A TensorProto would repeat its last value, and here that means that some are lost.
        if not saved.HasField("data") or proto.ByteSize() < math.prod(piece.shape):
            raise ValueError(f"a slice of {name} lacks values")
        proto.dtype = int(dtype)
        proto.tensor_shape.CopyFrom(shape_to_proto(piece.shape))
        return tensor_from_proto(proto)


def write_v1(path: str, tensors: Iterable[tuple[bytes, TensorSlice | None, np.ndarray]]) -> None:
    """Saves each array under its name: as the whole tensor, or as the given part of it."""
    described: dict[bytes, Any] = {}
    table: dict[bytes, bytes] = {}
    for name, part, array in tensors:
        part, label = part or TensorSlice.whole(array.shape), os.fsdecode(name)
        shape, dtype = shape_to_proto(part.full_shape), int(dtypes.as_dtype(array.dtype))
        meta = described.setdefault(name, messages.SavedSliceMeta(name=label, shape=shape, type=dtype))
        if part.key(name) in table or (meta.shape, meta.type) != (shape, dtype):
            raise errors.InvalidArgumentError(None, None, f"Two tensors would be saved under the name {label}")
        if array.nbytes > messages.MAX_BYTES:
            raise errors.InvalidArgumentError(None, None, f"{label} is too large for the V1 format, which holds 2 GiB")
        meta.slice.append(part.to_proto())
        saved = messages.SavedTensorSlices(data={"name": label, "slice": part.to_proto(), "data": {}})
        list_values(array, saved.data.data)
        table[part.key(name)] = saved.SerializeToString()
    header = {"tensor": list(described.values()), "versions": {"producer": VERSION}}
    table[b""] = messages.SavedTensorSlices(meta=header).SerializeToString()
    files.makedirs(paths.dirname(path))
    with files.replacing(path) as file:
        file.write(tables.serialize_table(table))
