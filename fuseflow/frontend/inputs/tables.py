"""Look-up tables, such as from words to their numbers, and what fills them."""

from __future__ import annotations

import os
from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import as_dtype
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor, is_tensor
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import add_to_collection, get_collection, init_scope, name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.inputs import table_ops
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import group, no_op
from fuseflow.frontend.ops.strings.decoding import as_string
from fuseflow.frontend.ops.strings.text import string_to_hash_bucket_fast

FastHashSpec = ("fasthash", None)


@export("initialize_all_tables", "tables_initializer")
def tables_initializer(name: str = "init_all_tables") -> Operation:
    """An op that fills all the tables that exist now."""
    initializers = get_collection(GraphKeys.TABLE_INITIALIZERS)
    return group(initializers, name=name) if initializers else no_op(name)


initialize_all_tables = tables_initializer


@export("lookup.TextFileIndex", "contrib.lookup.TextFileIndex")
class TextFileIndex:
    """What may stand in place of the number of a column."""

    WHOLE_LINE, LINE_NUMBER = table_ops.WHOLE_LINE, table_ops.LINE_NUMBER


@export("lookup.KeyValueTensorInitializer", "contrib.lookup.KeyValueTensorInitializer")
class KeyValueTensorInitializer:
    """Fills a table from a vector of keys and one of values."""

    def __init__(
        self, keys: Any, values: Any, key_dtype: Any = None, value_dtype: Any = None, name: str | None = None
    ) -> None:
        self._keys = convert_to_tensor(keys, key_dtype, "keys")
        self._values = convert_to_tensor(values, value_dtype, "values")
        self._keys.shape.assert_is_compatible_with(self._values.shape)
        self.key_dtype, self.value_dtype = self._keys.dtype.base_dtype, self._values.dtype.base_dtype
        self._name = name or "key_value_init"

    def initialize(self, table: HashTable) -> Operation:
        return make_op("LookupTableImportV2", [table.resource_handle, self._keys, self._values], self._name)


@export("lookup.TextFileInitializer", "contrib.lookup.TextFileInitializer")
class TextFileInitializer:
    """Fills a table with an entry for each line of a file, or for each of the first `vocab_size`."""

    def __init__(
        self,
        filename: Any,
        key_dtype: Any,
        key_index: int,
        value_dtype: Any,
        value_index: int,
        vocab_size: int | None = None,
        delimiter: str = "\t",
        name: str | None = None,
    ) -> None:
        if not is_tensor(filename) and not filename:
            raise ValueError("A table needs the name of a file to read")
        if vocab_size is not None and vocab_size <= 0:
            raise ValueError(f"Invalid vocab_size {vocab_size}.")
        self.key_dtype, self.value_dtype = as_dtype(key_dtype), as_dtype(value_dtype)
        for index, dtype in ((key_index, self.key_dtype), (value_index, self.value_dtype)):
            if index < TextFileIndex.WHOLE_LINE:
                raise ValueError(f"Invalid column index {index}.")
            if index == TextFileIndex.LINE_NUMBER and dtype is not dtypes.int64:
                raise ValueError(f"Signature mismatch. A line number is an int64, not a {dtype.name}.")
        self._filename = filename if is_tensor(filename) else os.fsencode(filename)
        self._name = name or "text_file_init"
        self._attrs: dict[str, Any] = {"key_index": key_index, "value_index": value_index, "delimiter": delimiter}
        self._attrs["vocab_size"] = vocab_size or -1

    def initialize(self, table: HashTable) -> Operation:
        filename = convert_to_tensor(self._filename, dtypes.string, "asset_filepath")
        if filename.op.type == "Const":
            add_to_collection(GraphKeys.ASSET_FILEPATHS, filename)
        return make_op("InitializeTableFromTextFileV2", [table.resource_handle, filename], self._name, **self._attrs)


class _Table:
    key_dtype: dtypes.DType
    initializer: Operation
    name: str

    @property
    def init(self) -> Operation:
        return self.initializer

    def _find(self, keys: Tensor) -> Tensor:
        raise NotImplementedError

    def lookup(self, keys: Any, name: str | None = None) -> Any:
        """The value for each key, in a tensor or a SparseTensor of the same shape."""
        given = keys.values if isinstance(keys, SparseTensor) else keys
        if is_tensor(given) and given.dtype.base_dtype is not self.key_dtype:
            raise TypeError(f"Signature mismatch. Keys must be dtype {self.key_dtype}, got {given.dtype}.")
        with name_scope(name, f"{self.name}_Lookup", [given]):
            values = self._find(convert_to_tensor(given, self.key_dtype, "keys"))
        return SparseTensor(keys.indices, values, keys.dense_shape) if isinstance(keys, SparseTensor) else values


@export("contrib.lookup.HashTable")
class HashTable(_Table):
    """A table that never changes once its `initializer` has run. A key that it lacks gives `default_value`."""

    def __init__(
        self, initializer: Any, default_value: Any, shared_name: str | None = None, name: str | None = None
    ) -> None:
        self.key_dtype, self.value_dtype = initializer.key_dtype, initializer.value_dtype
        types = {"key_dtype": self.key_dtype, "value_dtype": self.value_dtype}
        with init_scope(), name_scope(name, "hash_table") as scope:
            self.default_value = convert_to_tensor(default_value, self.value_dtype)
            self.default_value.shape.assert_has_rank(0)
            self.resource_handle = make_op("HashTableV2", [], scope, shared_name=shared_name or "", **types)
            self.name = self.resource_handle.op.name.rpartition("/")[2]
            self.initializer = initializer.initialize(self)
        add_to_collection(GraphKeys.TABLE_INITIALIZERS, self.initializer)

    def _find(self, keys: Tensor) -> Tensor:
        return make_op("LookupTableFindV2", [self.resource_handle, keys, self.default_value])

    def size(self, name: str | None = None) -> Tensor:
        return make_op("LookupTableSizeV2", [self.resource_handle], name)

    def export(self, name: str | None = None) -> tuple[Tensor, Tensor]:
        """All the keys, and their values."""
        types: Any = {"Tkeys": self.key_dtype, "Tvalues": self.value_dtype}
        keys, values = make_op("LookupTableExportV2", [self.resource_handle], name, **types)
        return keys, values


@export("lookup.StaticHashTable")
class StaticHashTable(HashTable):
    """The newer name of HashTable."""

    def __init__(self, initializer: Any, default_value: Any, name: str | None = None) -> None:
        super().__init__(initializer, default_value, name=name)


@export("contrib.lookup.IdTableWithHashBuckets")
class IdTableWithHashBuckets(_Table):
    """Gives a key that `table` lacks one of `num_oov_buckets` further ids, by its hash."""

    value_dtype = dtypes.int64

    def __init__(
        self,
        table: HashTable | None,
        num_oov_buckets: int,
        hasher_spec: Any = FastHashSpec,
        name: str | None = None,
        key_dtype: Any = None,
    ) -> None:
        if tuple(hasher_spec) != FastHashSpec:
            raise NotImplementedError(f"Only FastHashSpec is supported, not {hasher_spec!r}")
        if num_oov_buckets < (table is None):
            raise ValueError(f"num_oov_buckets must not be negative, nor 0 without a table, but is {num_oov_buckets}")
        if table is not None and table.value_dtype is not dtypes.int64:
            raise TypeError(f"Invalid value dtype, expected int64 but got {table.value_dtype.name}.")
        self._table, self._buckets, self.name = table, num_oov_buckets, name or "hash_bucket"
        self.key_dtype = as_dtype(key_dtype or (table.key_dtype if table else dtypes.string))
        self.initializer = table.initializer if table else no_op()

    def _find(self, keys: Tensor) -> Tensor:
        table, keys = self._table, maths.cast(keys, dtypes.int64) if keys.dtype.is_integer else keys
        if table and not self._buckets:
            return table.lookup(keys)
        buckets = string_to_hash_bucket_fast(as_string(keys) if keys.dtype.is_integer else keys, self._buckets)
        if table is None:
            return buckets
        ids = table.lookup(keys)
        return arrays.where(maths.not_equal(ids, table.default_value), ids, buckets + table.size())

    def size(self, name: str | None = None) -> Tensor:
        return maths.add(self._table.size() if self._table else convert_to_tensor(0, dtypes.int64), self._buckets, name)


@export("lookup.StaticVocabularyTable")
class StaticVocabularyTable(IdTableWithHashBuckets):
    """A table of ids, and `num_oov_buckets` more for the keys that it lacks."""

    def __init__(
        self, initializer: Any, num_oov_buckets: int, lookup_key_dtype: Any = None, name: str | None = None
    ) -> None:
        if num_oov_buckets <= 0:
            raise ValueError("oov_buckets must be > 0.")
        table = None if initializer is None else HashTable(initializer, -1)
        super().__init__(table, num_oov_buckets, name=name, key_dtype=lookup_key_dtype)


def _index_table(initializer: Any, default: int, buckets: int, hasher: Any, key_dtype: Any, name: str | None) -> Any:
    with name_scope(name, "string_to_index"):
        table = HashTable(initializer, default)
        is_plain = not buckets and as_dtype(key_dtype) is table.key_dtype
        return table if is_plain else IdTableWithHashBuckets(table, buckets, hasher, key_dtype=key_dtype)


@export("contrib.lookup.index_table_from_file")
def index_table_from_file(
    vocabulary_file: Any = None,
    num_oov_buckets: int = 0,
    vocab_size: int | None = None,
    default_value: int = -1,
    hasher_spec: Any = FastHashSpec,
    key_dtype: Any = dtypes.string,
    name: str | None = None,
    key_column_index: int = TextFileIndex.WHOLE_LINE,
    value_column_index: int = TextFileIndex.LINE_NUMBER,
    delimiter: str = "\t",
) -> Any:
    """A table from the lines of a file to their numbers."""
    keys = dtypes.int64 if as_dtype(key_dtype).is_integer else key_dtype
    columns = keys, key_column_index, dtypes.int64, value_column_index
    initializer = TextFileInitializer(vocabulary_file, *columns, vocab_size, delimiter)
    return _index_table(initializer, default_value, num_oov_buckets, hasher_spec, key_dtype, name)


def _positions(vector: Tensor) -> Tensor:
    return maths.cast(arrays.range(arrays.size(vector)), dtypes.int64)


@export("contrib.lookup.index_table_from_tensor")
def index_table_from_tensor(
    mapping: Any,
    num_oov_buckets: int = 0,
    default_value: int = -1,
    hasher_spec: Any = FastHashSpec,
    dtype: Any = dtypes.string,
    name: str | None = None,
) -> Any:
    """A table from the elements of a vector to their positions."""
    keys = convert_to_tensor(mapping)
    if keys.dtype.is_integer != as_dtype(dtype).is_integer:
        raise ValueError(f"Expected {as_dtype(dtype).name} keys, got {keys.dtype.name}.")
    keys = maths.cast(keys, dtypes.int64) if keys.dtype.is_integer else keys
    initializer = KeyValueTensorInitializer(keys, _positions(keys))
    return _index_table(initializer, default_value, num_oov_buckets, hasher_spec, dtype, name)


@export("contrib.lookup.index_to_string_table_from_file")
def index_to_string_table_from_file(
    vocabulary_file: Any,
    vocab_size: int | None = None,
    default_value: str = "UNK",
    name: str | None = None,
    key_column_index: int = TextFileIndex.LINE_NUMBER,
    value_column_index: int = TextFileIndex.WHOLE_LINE,
    delimiter: str = "\t",
) -> HashTable:
    """A table from the numbers of a file's lines to the lines."""
    columns = dtypes.int64, key_column_index, dtypes.string, value_column_index
    with name_scope(name, "index_to_string"):
        return HashTable(TextFileInitializer(vocabulary_file, *columns, vocab_size, delimiter), default_value)


@export("contrib.lookup.index_to_string_table_from_tensor")
def index_to_string_table_from_tensor(mapping: Any, default_value: str = "UNK", name: str | None = None) -> HashTable:
    """A table from the positions in a vector to its strings."""
    with name_scope(name, "index_to_string"):
        strings = convert_to_tensor(mapping, dtypes.string)
        return HashTable(KeyValueTensorInitializer(_positions(strings), strings), default_value)


export_names(__name__, "FastHashSpec", "contrib.lookup")
