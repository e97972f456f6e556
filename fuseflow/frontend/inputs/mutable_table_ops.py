"""The op types of the look-up tables that a run may change."""

from __future__ import annotations

import itertools
import math
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.dtypes import DType
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import Element, call_on, handle_of, invalid, resource_op, stateful_op
from fuseflow.frontend.inputs.table_ops import TABLE_ATTRS, Table
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.strings.hashing import old_hashes
from fuseflow.ir import Value

_DENSE_ATTRS = f"{TABLE_ATTRS} value_shape:shape=[] initial_num_buckets=131072 max_load_factor=0.800000011920929"
_GOLDEN = np.uint64(0x9E3779B97F4A7800)  # with which the hashes of a key's elements are combined


class MutableTable(Table):
    """A dictionary in one session. A value is an array of `value_shape`, and a key one of `key_shape`."""

    key_shape: tuple[int, ...] = ()
    entries: dict[Any, Any]

    def __init__(self, key_dtype: DType, value_dtype: DType, value_shape: Sequence[int]) -> None:
        super().__init__(key_dtype, value_dtype)
        self.entries, self.value_shape, self._lock = {}, tuple(value_shape), threading.RLock()

    def _keys(self, keys: np.ndarray) -> tuple[list[Any], tuple[int, ...]]:
        """Those in an array, as a dictionary takes them, and the shape that they form."""
        outer = keys.shape[: keys.ndim - len(self.key_shape)]
        if keys.dtype != self.types[0]:
            raise invalid(f"the table's keys have type {self.types[0]}, not {keys.dtype}")
        if outer + self.key_shape != keys.shape:
            raise invalid(f"Input key shape {list(keys.shape)} must end with the key shape {list(self.key_shape)}")
        if not self.key_shape:
            return keys.ravel().tolist(), outer
        return list(map(tuple, keys.reshape(-1, *self.key_shape).tolist())), outer

    def _pairs(self, keys: np.ndarray, values: np.ndarray) -> tuple[list[Any], list[Any]]:
        self._check_types(keys, values)
        listed, outer = self._keys(keys)
        if values.shape != outer + self.value_shape:
            raise invalid(f"Expected shape {list(outer + self.value_shape)} for value, got {list(values.shape)}")
        return listed, values.reshape(len(listed), *self.value_shape).tolist()

    def find(self, keys: np.ndarray, default: np.ndarray) -> Element:
        self._check_types(keys, default)
        listed, outer = self._keys(keys)
        if default.shape != self.value_shape:
            raise invalid(f"Expected shape {list(self.value_shape)} for default value, got {list(default.shape)}")
        with self._lock:
            found = list(map(self.entries.get, listed, itertools.repeat(default.tolist())))
        return [np.array(found, default.dtype).reshape(outer + self.value_shape)]

    def insert(self, keys: np.ndarray, values: np.ndarray) -> None:
        with self._lock:
            self.entries.update(zip(*self._pairs(keys, values)))

    def remove(self, keys: np.ndarray) -> None:
        with self._lock:
            for key in self._keys(keys)[0]:
                self.entries.pop(key, None)

    def fill(self, keys: np.ndarray, values: np.ndarray) -> None:
        with self._lock:
            self.entries = dict(zip(*self._pairs(keys, values)))

    def export(self) -> Element:
        with self._lock:
            keys, values = super().export()
        return [keys, values.reshape(len(keys), *self.value_shape)]


class DenseTable(MutableTable):
    """It also keeps each key's bucket, since it is exported as the buckets, and TensorFlow searches those as they are.

    A key goes to the first free bucket at 0, 1, 3, 6, 10... past its hash. `marks` are the empty and the deleted key.
    """

    def __init__(self, marks: np.ndarray, size: int, max_load: float, *types_and_shape: Any) -> None:
        super().__init__(*types_and_shape)
        self.key_shape, self._max_load = marks.shape[1:], np.float32(max_load)
        self._empty, self._deleted = super()._keys(marks)[0]
        self._buckets: list[Any] = [self._empty] * size
        self._places: dict[Any, int] = {}
        self._left: dict[int, Any] = {}  # by bucket, the values of deleted keys, which an export still shows

    def _keys(self, keys: np.ndarray) -> tuple[list[Any], tuple[int, ...]]:
        listed, outer = super()._keys(keys)
        for name, mark in (("empty_key", self._empty), ("deleted_key", self._deleted)):
            if mark in listed:
                raise invalid(f"Using the {name} as a table key is not allowed")
        return listed, outer

    def _as_rows(self, keys: Sequence[Any]) -> np.ndarray:
        return np.array(keys, self.types[0]).reshape(len(keys), math.prod(self.key_shape))

    def _place(self, keys: list[Any]) -> None:
        rows = self._as_rows(keys)
        parts = (
            old_hashes(rows.ravel().tolist()).reshape(rows.shape) if rows.dtype == object else rows.astype(np.uint64)
        )
        hashes = np.zeros(len(keys), np.uint64)
        for part in parts.T:
            hashes ^= part + _GOLDEN + (hashes << np.uint64(10)) + (hashes >> np.uint64(4))
        buckets, free, size = self._buckets, (self._empty, self._deleted), len(self._buckets)
        for key, at in zip(keys, (parts[:, 0] if parts.shape[1] == 1 else hashes).tolist()):
            step = 0
            while buckets[at := (at + step) % size] not in free:
                step += 1
            buckets[at], self._places[key] = key, at

    def insert(self, keys: np.ndarray, values: np.ndarray) -> None:
        listed, rows = self._pairs(keys, values)
        with self._lock:
            size, most = len(self._buckets), len(self.entries) + len(listed)
            while most > size * self._max_load:
                size *= 2
            if size > len(self._buckets):
                self._buckets, self._left = [self._empty] * size, {}
                self._place(sorted(self._places, key=self._places.__getitem__))
            self._place([key for key in dict.fromkeys(listed) if key not in self.entries])
            self.entries.update(zip(listed, rows))

    def remove(self, keys: np.ndarray) -> None:
        with self._lock:
            for key in self._keys(keys)[0]:
                if key in self.entries:
                    at = self._places.pop(key)
                    self._buckets[at], self._left[at] = self._deleted, self.entries.pop(key)

    def fill(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._check_types(keys, values)
        size = len(keys) if keys.ndim else 0
        sizes = size * math.prod(self.key_shape), size * math.prod(self.value_shape)
        if not _is_bucket_count(size) or (keys.size, values.size) != sizes:
            raise invalid(f"keys of shape {list(keys.shape)} and values of {list(values.shape)} are not its buckets")
        buckets = super()._keys(keys.reshape(size, *self.key_shape))[0]
        places = {key: at for at, key in enumerate(buckets) if key not in (self._empty, self._deleted)}
        rows = values.reshape(size, *self.value_shape)[list(places.values())].tolist()
        with self._lock:
            self._buckets, self._places, self.entries, self._left = buckets, places, dict(zip(places, rows)), {}

    def export(self) -> Element:
        with self._lock:
            values = np.full((len(self._buckets), math.prod(self.value_shape)), b"" if self.types[1].kind == "O" else 0)
            values = values.astype(self.types[1])
            held = self._left | {at: self.entries[key] for key, at in self._places.items()}
            rows = np.array(list(held.values()), self.types[1])
            values[list(held)] = rows.reshape(len(rows), values.shape[1])
            return [self._as_rows(self._buckets), values]


def _is_bucket_count(size: int) -> bool:
    return size >= 4 and size.bit_count() == 1


def _value_sizes(b: Lowering) -> list[int]:
    shape = b.op.attrs.get("value_shape", TensorShape([]))
    if not shape.is_fully_defined() or shape.rank > 1:
        raise b.error(errors.InvalidArgumentError, f"Default value must be a scalar or a vector, got shape {shape}")
    return shape.as_list()


@resource_op("MutableHashTableV2", signature=f"-> table_handle=resource; {TABLE_ATTRS}")
@resource_op("MutableHashTableOfTensorsV2", signature=f"-> table_handle=resource; {TABLE_ATTRS} value_shape:shape=[]")
def lower_mutable_table(b: Lowering, *, key_dtype: DType, value_dtype: DType) -> Value:
    sizes = _value_sizes(b)
    return handle_of(b, lambda: MutableTable(key_dtype, value_dtype, sizes), (key_dtype.name, value_dtype.name, sizes))


@resource_op("MutableDenseHashTableV2", signature=f"key_dtype key_dtype -> table_handle=resource; {_DENSE_ATTRS}")
def lower_dense_table(
    b: Lowering,
    empty_key: Value,
    deleted_key: Value,
    *,
    key_dtype: DType,
    value_dtype: DType,
    initial_num_buckets: int,
    max_load_factor: float,
) -> Value:
    empty, deleted = b.static(empty_key, "empty_key"), b.static(deleted_key, "deleted_key")
    sizes, size = _value_sizes(b), initial_num_buckets
    problems = {
        f"Empty key must be a scalar or a vector, got shape {list(empty.shape)}": empty.ndim > 1 or not empty.size,
        "Empty and deleted keys must have same shape": empty.shape != deleted.shape,
        "Empty and deleted keys cannot be equal": np.array_equal(empty, deleted),
        f"Number of buckets must be at least 4 and a power of 2, got {size}": not _is_bucket_count(size),
        f"max_load_factor must be between 0 and 1, got {max_load_factor}": not 0 < max_load_factor < 1,
    }
    if problem := next((text for text, holds in problems.items() if holds), None):
        raise b.error(errors.InvalidArgumentError, problem)
    arguments = np.stack([empty, deleted]), size, max_load_factor, key_dtype, value_dtype, sizes
    return handle_of(b, lambda: DenseTable(*arguments), (key_dtype.name, value_dtype.name, sizes))


@stateful_op("LookupTableInsertV2", signature="resource Tin Tout ->")
def lower_insert(b: Lowering, handle: Value, keys: Value, values: Value) -> Any:
    return call_on(b, MutableTable, lambda table, *arrays: table.insert(*arrays), handle, keys, values)


@stateful_op("LookupTableRemoveV2", signature="resource Tin ->")
def lower_remove(b: Lowering, handle: Value, keys: Value) -> Any:
    return call_on(b, MutableTable, lambda table, keys: table.remove(keys), handle, keys)
