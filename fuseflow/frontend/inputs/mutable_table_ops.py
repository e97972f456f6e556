"""The op types of the look-up tables that a run may change."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.dtypes import DType
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import Element, call_on, handle_of, resource_op, stateful_op
from fuseflow.frontend.inputs.table_ops import TABLE_ATTRS, Table
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.strings.hashing import old_hashes
from fuseflow.ir import Value
from fuseflow.native.loops import loop
from fuseflow.refusals import invalid

_DENSE_ATTRS = f"{TABLE_ATTRS} value_shape:shape=[] initial_num_buckets=131072 max_load_factor=0.800000011920929"
_GOLDEN = np.uint64(0x9E3779B97F4A7800)  # with which the hashes of a key's elements are combined
_EMPTY, _DELETED, _HELD = range(3)  # what a bucket may be
MIN_SWEPT_KEYS = 1024  # the index is made anew when it has so many removed keys, and more than it has others


class MutableTable(Table):
    """A dictionary in one session. A value is an array of `value_shape`, and a key one of `key_shape`.

    The index cannot forget a key, so `_rows` says for each number where the value is, or has -1. Its last is always -1.
    """

    def __init__(self, key_dtype: DType, value_dtype: DType, value_shape: Sequence[int]) -> None:
        self.value_shape = tuple(value_shape)
        super().__init__(key_dtype, value_dtype)
        self._rows, self._is_filled = np.full(1, -1, np.int64), True

    def _outer_shape(self, keys: np.ndarray) -> tuple[int, ...]:
        outer = keys.shape[: keys.ndim - len(self.key_shape)]
        if keys.dtype != self.types[0]:
            raise invalid(f"the table's keys have type {self.types[0]}, not {keys.dtype}")
        if outer + self.key_shape != keys.shape:
            raise invalid(f"Input key shape {list(keys.shape)} must end with the key shape {list(self.key_shape)}")
        return outer

    def _rows_of(self, keys: np.ndarray) -> np.ndarray:
        numbers = super()._rows_of(keys)
        return numbers if self._numbers_are_rows else self._rows.take(numbers)

    @property
    def _numbers_are_rows(self) -> bool:
        return self.size == len(self._index)

    def _as_rows(self, keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self._check_types(keys, values)
        if values.shape != (shape := (outer := self._outer_shape(keys)) + self.value_shape):
            raise invalid(f"Expected shape {list(shape)} for value, got {list(values.shape)}")
        return keys.reshape(-1, self._index.width), values.reshape(math.prod(outer), *self.value_shape)

    def _entries(self) -> tuple[np.ndarray, np.ndarray]:
        """The keys that it has, and the rows of their values."""
        numbers = np.flatnonzero(self._rows >= 0)
        return self._index.keys()[numbers], self._rows[numbers]

    def _numbered(self, keys: np.ndarray) -> np.ndarray:
        """Finding is quicker than adding, and makes no room for keys that are there already."""
        numbers = self._index.find(keys.ravel())
        if len(new := np.flatnonzero(numbers < 0)):
            if (most := len(self._index) + len(new)) >= len(self._rows):
                self._rows = np.concatenate([self._rows, np.full(2 * most + 1 - len(self._rows), -1)])
            numbers[new] = self._index.add(keys.take(new, 0).ravel())
        return numbers

    def insert(self, keys: np.ndarray, values: np.ndarray) -> None:
        """Here a key's row is its number."""
        keys, values = self._as_rows(keys, values)
        with self._lock:
            known, has_all, numbers = len(self._index), self._numbers_are_rows, self._numbered(keys)
            if len(self._index) >= len(self._values):
                larger = self._new_values(2 * len(self._index))
                larger[: len(self._values)] = self._values
                self._values = larger
            absent = np.arange(known, len(self._index)) if has_all else numbers[self._rows.take(numbers) < 0]
            self._values[numbers] = values
            self._rows[absent] = absent
            self.size += len(self._index) - known + len(np.unique(absent[absent < known]))

    def remove(self, keys: np.ndarray) -> None:
        self._outer_shape(keys)
        with self._lock:
            numbers = self._index.find(keys.ravel())
            numbers = np.unique(numbers[self._rows.take(numbers) >= 0])
            self._free(self._rows[numbers])
            self._rows[numbers] = -1
            self.size -= len(numbers)
            if len(self._index) - self.size > max(self.size, MIN_SWEPT_KEYS):
                self._sweep()

    def _free(self, rows: np.ndarray) -> None:
        """Is told of the rows of keys that are being removed."""

    def _sweep(self) -> None:
        self.fill(*self.export())

    def fill(self, keys: np.ndarray, values: np.ndarray) -> None:
        keys, values = self._as_rows(keys, values)
        numbers = (index := self._new_index()).add(keys.ravel())
        held, rows = self._new_values(len(index)), np.append(np.arange(len(index)), -1)
        held[numbers] = values
        with self._lock:
            self._index, self._rows, self._values, self.size = index, rows, held, len(index)

    def export(self) -> Element:
        with self._lock:
            keys, rows = self._entries()
            return [keys.ravel(), self._values[rows]]


@loop("i64[] u64[] *i64[] *u8[] -> i64")
def _choose_buckets(numbers: Any, hashes: Any, rows: Any, buckets: Any) -> int:
    """For the keys that have none. It gives how many those were."""
    count, last = 0, len(buckets) - 1
    for i in range(len(numbers)):
        if rows[numbers[i]] < 0:
            at, step = np.int64(hashes[i]) & last, 1
            while buckets[at] == _HELD:
                at, step = (at + step) & last, step + 1
            buckets[at], rows[numbers[i]], count = _HELD, at, count + 1
    return count


def _hashes(keys: np.ndarray) -> np.ndarray:
    """TensorFlow's, of each row."""
    parts = old_hashes(keys.ravel()).reshape(keys.shape) if keys.dtype == object else keys.astype(np.uint64)
    if parts.shape[1] == 1:
        return parts[:, 0]
    hashes = np.zeros(len(keys), np.uint64)
    for part in parts.T:
        hashes ^= part + _GOLDEN + (hashes << np.uint64(10)) + (hashes >> np.uint64(4))
    return hashes


class DenseTable(MutableTable):
    """Here a key's row is its bucket, since it is exported as the buckets, and TensorFlow searches those as they are.

    A key goes to the first free bucket at 0, 1, 3, 6, 10... past its hash. `marks` are the empty and the deleted key.
    """

    _numbers_are_rows = False

    def __init__(self, marks: np.ndarray, size: int, max_load: float, *types_and_shape: Any) -> None:
        self.key_shape, self._marks, self._max_load = marks.shape[1:], marks.reshape(2, -1), np.float32(max_load)
        super().__init__(*types_and_shape)
        self._buckets, self._values = np.full(size, _EMPTY, np.uint8), self._new_values(size)

    def _is_mark(self, keys: np.ndarray, state: int) -> np.ndarray:
        return (keys.reshape(-1, self._index.width) == self._marks[state]).all(1)

    def _outer_shape(self, keys: np.ndarray) -> tuple[int, ...]:
        outer = super()._outer_shape(keys)
        for name, state in (("empty_key", _EMPTY), ("deleted_key", _DELETED)):
            if self._is_mark(keys, state).any():
                raise invalid(f"Using the {name} as a table key is not allowed")
        return outer

    def _hold(self, keys: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
        """Starts anew with these keys, whose values are at these rows of `values`."""
        numbers = (index := self._new_index()).add(keys.ravel())
        places = np.full(len(index) + 1, -1, np.int64)
        places[numbers] = rows
        self._index, self._rows, self._values, self.size = index, places, values, len(index)

    def _grow(self, size: int) -> None:
        """The keys move in the order of their old buckets."""
        numbers = np.flatnonzero(self._rows >= 0)
        numbers = numbers[np.argsort(self._rows[numbers])]
        rows, buckets, values = np.full_like(self._rows, -1), np.full(size, _EMPTY, np.uint8), self._new_values(size)
        _choose_buckets(numbers, _hashes(self._index.keys()[numbers]), rows, buckets)
        values[rows[numbers]] = self._values[self._rows[numbers]]
        self._rows, self._buckets, self._values = rows, buckets, values

    def insert(self, keys: np.ndarray, values: np.ndarray) -> None:
        keys, values = self._as_rows(keys, values)
        with self._lock:
            size = len(self._buckets)
            while self.size + len(keys) > size * self._max_load:
                size *= 2
            if size > len(self._buckets):
                self._grow(size)
            numbers = self._numbered(keys)
            if len(new := np.flatnonzero((rows := self._rows.take(numbers)) < 0)):
                self.size += _choose_buckets(numbers[new], _hashes(keys[new]), self._rows, self._buckets)
                rows = self._rows.take(numbers)
            self._values[rows] = values

    def _free(self, rows: np.ndarray) -> None:
        self._buckets[rows] = _DELETED

    def _sweep(self) -> None:
        self._hold(*self._entries(), self._values)

    def fill(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._check_types(keys, values)
        size = len(keys) if keys.ndim else 0
        sizes = size * math.prod(self.key_shape), size * math.prod(self.value_shape)
        if not _is_bucket_count(size) or (keys.size, values.size) != sizes:
            raise invalid(f"keys of shape {list(keys.shape)} and values of {list(values.shape)} are not its buckets")
        is_empty, held = self._is_mark(keys, _EMPTY), self._new_values(size)
        rows = np.flatnonzero(~is_empty & ~self._is_mark(keys, _DELETED))
        held[:-1] = values.reshape(size, *self.value_shape)
        with self._lock:
            self._hold(keys[rows], rows, held)
            self._buckets = np.where(is_empty, _EMPTY, _DELETED).astype(np.uint8)
            self._buckets[self._rows[:-1]] = _HELD

    def export(self) -> Element:
        with self._lock:
            keys, rows = self._entries()
            buckets = self._marks[np.minimum(self._buckets, _DELETED)]
            buckets[rows] = keys
            return [buckets, self._values[:-1].reshape(len(buckets), math.prod(self.value_shape)).copy()]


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
