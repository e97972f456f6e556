"""The op types of look-up tables."""

from __future__ import annotations

import itertools
import math
import os
import threading
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.formats.numbers import parse_numbers
from fuseflow.formats.plain_records import read_lines
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import Element, call_on, handle_of, resource_op, stateful_op
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.strings.mapping import as_bytes
from fuseflow.ir import Value
from fuseflow.ir.meaning import zeros
from fuseflow.native.key_index import KeyIndex
from fuseflow.refusals import invalid

WHOLE_LINE, LINE_NUMBER = -2, -1  # in place of the number of a column in a text file
KEYS_AT_ONCE = 2**13  # so that their numbers stay in the cache, and take no fresh pages
TABLE_ATTRS = "key_dtype:type value_dtype:type container='' shared_name='' use_node_name_sharing=False"


class Table:
    """A table in one session. It is filled once.

    Its index numbers the keys. The values have a spare last row for the default, which -1, no key's number, finds.
    """

    key_shape: tuple[int, ...] = ()
    value_shape: tuple[int, ...] = ()

    def __init__(self, key_dtype: DType, value_dtype: DType) -> None:
        self.types, self._lock = (key_dtype.numpy, value_dtype.numpy), threading.RLock()
        self._index, self._values = self._new_index(), self._new_values(0)
        self.size, self._is_filled = 0, False

    def _new_index(self) -> KeyIndex:
        return KeyIndex(self.types[0], math.prod(self.key_shape))

    def _new_values(self, count: int) -> np.ndarray:
        return zeros((count + 1, *self.value_shape), self.types[1])

    def _check_types(self, keys: np.ndarray, values: np.ndarray) -> None:
        if (keys.dtype, values.dtype) != self.types:
            raise invalid(f"the table maps {self.types[0]} to {self.types[1]}, not {keys.dtype} to {values.dtype}")

    def _outer_shape(self, keys: np.ndarray) -> tuple[int, ...]:
        """That which the keys in an array form."""
        return keys.shape

    def _rows_of(self, keys: np.ndarray) -> np.ndarray:
        """Where their values are, or -1."""
        return self._index.find(keys.ravel())

    def _require_filled(self) -> None:
        if not self._is_filled:
            raise errors.FailedPreconditionError(None, None, "Table not initialized. Run tf.tables_initializer().")

    def fill(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._check_types(keys, values)
        if keys.shape != values.shape:
            raise invalid(f"the keys have shape {list(keys.shape)}, but the values {list(values.shape)}")
        keys, values, index = keys.ravel(), values.ravel(), self._new_index()
        numbers = index.add(keys)
        is_first = np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0
        held = self._new_values(len(index))
        held[:-1] = values[is_first]
        for i in np.flatnonzero(~is_first & (held[numbers] != values))[:1].tolist():
            found = f"Key {keys.item(i)!r} has {held.item(numbers[i])!r} and {values.item(i)!r}"
            raise errors.FailedPreconditionError(None, None, f"HashTable has different value for same key. {found}")
        with self._lock:
            if self._is_filled:
                rows = self._rows_of(keys)
                if len(index) != self.size or (rows < 0).any() or (self._values[rows] != values).any():
                    message = "Table was already initialized with different data."
                    raise errors.FailedPreconditionError(None, None, message)
            self._index, self._values, self.size, self._is_filled = index, held, len(index), True

    def read(self, path: bytes, columns: tuple[int, int], size: int, delimiter: bytes) -> None:
        lines = list(itertools.islice(read_lines(path, keeps_inner_returns=True), None if size < 0 else size))
        name = os.fsdecode(path)
        if not lines and size < 0:
            raise errors.OutOfRangeError(None, None, f"The vocabulary {name} is empty")
        if len(lines) < size:
            raise invalid(f"Invalid vocab_size in {name}: expected {size} but got {len(lines)}")

        if not all(lines):
            raise invalid(f"Invalid content in {name}: line {lines.index(b'') + 1} is empty")

        def refusal(number: int, column: int) -> errors.OpError:
            return invalid(f"Line {number + 1} of {name} has no valid column {column}: {lines[number]!r}")

        def entries(column: int, dtype: np.dtype) -> np.ndarray:
            if column == LINE_NUMBER:
                return np.arange(len(lines)).astype(dtype)
            texts = lines
            if column != WHOLE_LINE:
                found = [line.split(delimiter)[column : column + 1] if delimiter else [] for line in lines]
                if not all(found):
                    raise refusal(found.index([]), column)
                texts = [text for [text] in found]
            if dtype.kind == "O":
                return np.array(texts, object)
            numbers, bad = parse_numbers(np.array(texts, object), dtype)
            if bad >= 0:
                raise refusal(bad, column)
            return numbers

        self.fill(*map(entries, columns, self.types))

    def find(self, keys: np.ndarray, default: np.ndarray) -> Element:
        self._check_types(keys, default)
        outer = self._outer_shape(keys)
        if default.shape != self.value_shape:
            raise invalid(f"Expected shape {list(self.value_shape)} for default value, got {list(default.shape)}")
        self._require_filled()
        keys = keys.reshape(-1, self._index.width)
        found = np.empty((len(keys), *self.value_shape), default.dtype)
        with self._lock:
            self._values[-1:] = default
            for start in range(0, len(keys), KEYS_AT_ONCE):
                part = slice(start, start + KEYS_AT_ONCE)
                self._values.take(self._rows_of(keys[part]), 0, found[part], "wrap")
        return [found.reshape(outer + self.value_shape)]

    def export(self) -> Element:
        self._require_filled()
        return [self._index.keys().ravel(), self._values[:-1].copy()]


@resource_op("HashTableV2", signature=f"-> table_handle=resource; {TABLE_ATTRS}")
def lower_table(b: Lowering, *, key_dtype: DType, value_dtype: DType) -> Value:
    return handle_of(b, lambda: Table(key_dtype, value_dtype), (key_dtype.name, value_dtype.name))


@stateful_op("InitializeTableV2", signature="resource Tkey Tval ->")
@stateful_op("LookupTableImportV2", signature="resource Tin Tout ->")
def lower_fill(b: Lowering, handle: Value, keys: Value, values: Value) -> Any:
    return call_on(b, Table, lambda table, *arrays: table.fill(*arrays), handle, keys, values)


@stateful_op(
    "InitializeTableFromTextFileV2",
    signature="resource string ->; key_index:int value_index:int vocab_size=-1 delimiter='\\t' offset==0",
)
def lower_read(
    b: Lowering, handle: Value, filename: Value, *, key_index: int, value_index: int, vocab_size: int, delimiter: str
) -> Any:
    def read(table: Table, path: np.ndarray) -> None:
        table.read(path.item(), (key_index, value_index), vocab_size, as_bytes(delimiter))

    return call_on(b, Table, read, handle, b.conform(filename, []))


def _table_op(op: Operation) -> Operation:
    """The op that makes the table which `op` uses, as far as the graph tells."""
    source = op.inputs[0].op
    while source.type == "Identity":
        source = source.inputs[0].op
    return source


def _key_rank(op: Operation) -> int:
    table = _table_op(op)
    return table.inputs[0].shape.rank or 0 if table.type == "MutableDenseHashTableV2" else 0


def _found_shape(op: Operation) -> TensorShape:
    keys, rank = op.inputs[1].shape, _key_rank(op)
    return (keys.with_rank_at_least(rank)[:-rank] if rank else keys).concatenate(op.inputs[2].shape)


@stateful_op(
    "LookupTableFindV2",
    _found_shape,
    lambda op: op.inputs[2].dtype.base_dtype,
    signature="resource Tin Tout -> values=Tout",
)
def lower_find(b: Lowering, handle: Value, keys: Value, default: Value) -> Any:
    types = [(default.dtype, (*keys.shape[: keys.rank - _key_rank(b.op)], *default.shape))]
    return call_on(b, Table, lambda table, *arrays: table.find(*arrays), handle, keys, default, types=types)


@stateful_op("LookupTableSizeV2", scalar, always(dtypes.int64), signature="resource -> size=int64")
def lower_size(b: Lowering, handle: Value) -> Any:
    return call_on(b, Table, lambda table: [np.int64(table.size)], handle)


def _exported_shapes(op: Operation) -> TensorShape | list[TensorShape]:
    table = _table_op(op)
    if table.type == "MutableDenseHashTableV2" or "key_dtype" not in table.attrs:
        return TensorShape(None)
    return [TensorShape([None]), TensorShape([None]).concatenate(table.attrs.get("value_shape", []))]


@stateful_op(
    "LookupTableExportV2",
    _exported_shapes,
    lambda op: [op.attrs["Tkeys"], op.attrs["Tvalues"]],
    signature="resource -> keys=Tkeys values=Tvalues; Tkeys:type Tvalues:type",
)
def lower_export(b: Lowering, handle: Value) -> Any:
    is_dense = _table_op(b.op).type == "MutableDenseHashTableV2"  # TensorFlow refuses a graph that states its ranks
    types = [(y.dtype.numpy, [None, None]) for y in b.op.outputs] if is_dense else None
    return call_on(b, Table, lambda table: table.export(), handle, types=types)
