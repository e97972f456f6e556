"""Look-up tables, such as from words to their numbers, and what fills them."""

from __future__ import annotations

import numbers
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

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
from fuseflow.frontend.ops.strings.hashing import (
    string_to_hash_bucket,
    string_to_hash_bucket_fast,
    string_to_hash_bucket_strong,
)


@export("contrib.lookup.HasherSpec")
class HasherSpec(NamedTuple):
    """The hash that picks a bucket for an unknown key: "fasthash", "legacy", or "stronghash" with a key."""

    hasher: str
    key: Any


@export("contrib.lookup.StrongHashSpec")
class StrongHashSpec(HasherSpec):
    """That of SipHash under a key of two integers."""

    def __new__(cls, key: Sequence[int]) -> Any:
        if len(key) != 2:
            raise ValueError(f"key must have size 2, got {len(key)}.")
        if not all(isinstance(part, numbers.Integral) for part in key):
            raise TypeError(f"Invalid key {key}. Must be unsigned integer values.")
        return super().__new__(cls, "stronghash", key)


FastHashSpec = HasherSpec("fasthash", None)
_HASHES: dict[str, Any] = {
    "fasthash": string_to_hash_bucket_fast,
    "legacy": string_to_hash_bucket,
    "stronghash": string_to_hash_bucket_strong,
}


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


@export("contrib.lookup.TableInitializerBase")
class TableInitializerBase:
    """What fills a table."""

    def __init__(self, key_dtype: Any, value_dtype: Any) -> None:
        self.key_dtype, self.value_dtype = as_dtype(key_dtype).base_dtype, as_dtype(value_dtype).base_dtype

    def initialize(self, table: Any) -> Operation:
        raise NotImplementedError

    def _initializing(self, op_type: str, table: Any, inputs: list[Tensor], name: str, **attrs: Any) -> Operation:
        if (table.key_dtype, table.value_dtype) != (self.key_dtype, self.value_dtype):
            raise TypeError(f"Invalid dtypes: the table maps {table.key_dtype.name} to {table.value_dtype.name}")
        made = make_op(op_type, [table.resource_handle, *inputs], name, **attrs)
        add_to_collection(GraphKeys.TABLE_INITIALIZERS, made)
        return made


@export("lookup.KeyValueTensorInitializer", "contrib.lookup.KeyValueTensorInitializer")
class KeyValueTensorInitializer(TableInitializerBase):
    """Fills a table from a vector of keys and one of values."""

    def __init__(
        self, keys: Any, values: Any, key_dtype: Any = None, value_dtype: Any = None, name: str | None = None
    ) -> None:
        self._keys = convert_to_tensor(keys, key_dtype, "keys")
        self._values = convert_to_tensor(values, value_dtype, "values")
        self._keys.shape.assert_is_compatible_with(self._values.shape)
        super().__init__(self._keys.dtype, self._values.dtype)
        self._name = name or "key_value_init"

    def initialize(self, table: HashTable) -> Operation:
        return self._initializing("LookupTableImportV2", table, [self._keys, self._values], self._name)


@export("lookup.TextFileInitializer", "contrib.lookup.TextFileInitializer")
class TextFileInitializer(TableInitializerBase):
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
        super().__init__(key_dtype, value_dtype)
        for index, dtype in ((key_index, self.key_dtype), (value_index, self.value_dtype)):
            if index < TextFileIndex.WHOLE_LINE:
                raise ValueError(f"Invalid column index {index}.")
            if index == TextFileIndex.LINE_NUMBER and dtype is not dtypes.int64:
                raise ValueError(f"Signature mismatch. A line number is an int64, not a {dtype.name}.")
        if key_index == TextFileIndex.WHOLE_LINE and not (self.key_dtype.is_integer or self.key_dtype is dtypes.string):
            raise ValueError(f"Signature mismatch. Keys must be integers or strings, not {self.key_dtype.name}.")
        if value_index == TextFileIndex.WHOLE_LINE and self.value_dtype is not dtypes.string:
            raise ValueError(f"Signature mismatch. A whole line is a string, not a {self.value_dtype.name}.")
        self._filename = filename if is_tensor(filename) else os.fsencode(filename)
        self._name = name or "text_file_init"
        self._attrs: dict[str, Any] = {"key_index": key_index, "value_index": value_index, "delimiter": delimiter}
        self._attrs["vocab_size"] = vocab_size or -1
        size = f"_{vocab_size}" if vocab_size else ""  # tables that read one file in one way are one table
        source = filename if is_tensor(filename) else os.fsdecode(filename)
        self._shared_name = (
            f"hash_table_{source}{size}_{key_index}_{value_index}" + (delimiter != "\t") * f"_{delimiter}"
        )

    def initialize(self, table: HashTable) -> Operation:
        filename = convert_to_tensor(self._filename, dtypes.string, "asset_filepath")
        filename.shape.assert_has_rank(0)
        if filename.op.type == "Const":
            add_to_collection(GraphKeys.ASSET_FILEPATHS, filename)
        return self._initializing("InitializeTableFromTextFileV2", table, [filename], self._name, **self._attrs)


@export("contrib.lookup.TextFileStringTableInitializer")
class TextFileStringTableInitializer(TextFileInitializer):
    """One from ids to strings: by default, from the number of each line to the line."""

    def __init__(
        self,
        filename: Any,
        key_column_index: int = TextFileIndex.LINE_NUMBER,
        value_column_index: int = TextFileIndex.WHOLE_LINE,
        vocab_size: int | None = None,
        delimiter: str = "\t",
        name: str = "text_file_string_table_init",
    ) -> None:
        columns = dtypes.int64, key_column_index, dtypes.string, value_column_index
        super().__init__(filename, *columns, vocab_size, delimiter, name)


@export("contrib.lookup.TextFileIdTableInitializer")
class TextFileIdTableInitializer(TextFileInitializer):
    """One from keys to ids: by default, from each line to its number."""

    def __init__(
        self,
        filename: Any,
        key_column_index: int = TextFileIndex.WHOLE_LINE,
        value_column_index: int = TextFileIndex.LINE_NUMBER,
        vocab_size: int | None = None,
        delimiter: str = "\t",
        name: str = "text_file_id_table_init",
        key_dtype: Any = dtypes.string,
    ) -> None:
        columns = key_dtype, key_column_index, dtypes.int64, value_column_index
        super().__init__(filename, *columns, vocab_size, delimiter, name)


@export("contrib.lookup.LookupInterface")
class LookupInterface:
    """What all tables have."""

    name: str

    def __init__(self, key_dtype: Any, value_dtype: Any) -> None:
        self.key_dtype, self.value_dtype = as_dtype(key_dtype).base_dtype, as_dtype(value_dtype).base_dtype

    def size(self, name: str | None = None) -> Tensor:
        raise NotImplementedError

    def _find(self, keys: Tensor) -> Tensor:
        raise NotImplementedError

    def _as_keys(self, keys: Any) -> Tensor:
        if is_tensor(keys) and keys.dtype.base_dtype is not self.key_dtype:
            raise TypeError(f"Signature mismatch. Keys must be dtype {self.key_dtype}, got {keys.dtype}.")
        return convert_to_tensor(keys, self.key_dtype, "keys")

    def lookup(self, keys: Any, name: str | None = None) -> Any:
        """The value for each key, in a tensor or a SparseTensor of the same shape."""
        given = keys.values if isinstance(keys, SparseTensor) else keys
        with name_scope(name, f"{self.name}_Lookup", [given]):
            values = self._find(self._as_keys(given))
        return SparseTensor(keys.indices, values, keys.dense_shape) if isinstance(keys, SparseTensor) else values


class StoredTable(LookupInterface):
    """One whose entries a session holds."""

    resource_handle: Tensor
    _default_value: Tensor

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.resource_handle.op.name.rpartition("/")[2]

    def _find(self, keys: Tensor) -> Tensor:
        return make_op("LookupTableFindV2", [self.resource_handle, keys, self._default_value])

    def size(self, name: str | None = None) -> Tensor:
        return make_op("LookupTableSizeV2", [self.resource_handle], name)

    def export(self, name: str | None = None) -> tuple[Tensor, Tensor]:
        """All the keys, and their values."""
        types: Any = {"Tkeys": self.key_dtype, "Tvalues": self.value_dtype}
        keys, values = make_op("LookupTableExportV2", [self.resource_handle], name, **types)
        return keys, values


@export("contrib.lookup.InitializableLookupTableBase")
class InitializableLookupTableBase(StoredTable):
    """A table that never changes once its `initializer` has run. A key that it lacks gives `default_value`."""

    def __init__(self, default_value: Any, initializer: Any) -> None:
        super().__init__(initializer.key_dtype, initializer.value_dtype)
        with init_scope():
            self.default_value = self._default_value = convert_to_tensor(default_value, self.value_dtype)
            self.default_value.shape.assert_has_rank(0)
            self.resource_handle = self._create_resource()
            self.initializer = self.init = initializer.initialize(self)

    def _create_resource(self) -> Tensor:
        raise NotImplementedError


@export("contrib.lookup.HashTable")
class HashTable(InitializableLookupTableBase):
    """The one kind of those. Tables of one `shared_name` have the same entries."""

    def __init__(
        self, initializer: Any, default_value: Any, shared_name: str | None = None, name: str | None = None
    ) -> None:
        with init_scope(), name_scope(name, "hash_table") as self._scope:
            self._shared_name = shared_name or getattr(initializer, "_shared_name", "")
            super().__init__(default_value, initializer)

    def _create_resource(self) -> Tensor:
        types: Any = {"key_dtype": self.key_dtype, "value_dtype": self.value_dtype}
        return make_op("HashTableV2", [], self._scope, shared_name=self._shared_name, **types)


@export("lookup.StaticHashTable")
class StaticHashTable(HashTable):
    """The newer name of HashTable."""

    def __init__(self, initializer: Any, default_value: Any, name: str | None = None) -> None:
        super().__init__(initializer, default_value, name=name)


@export("contrib.lookup.IdTableWithHashBuckets")
class IdTableWithHashBuckets(LookupInterface):
    """Gives a key that `table` lacks one of `num_oov_buckets` further ids, by its hash."""

    def __init__(
        self,
        table: HashTable | None,
        num_oov_buckets: int,
        hasher_spec: Any = FastHashSpec,
        name: str | None = None,
        key_dtype: Any = None,
    ) -> None:
        if not isinstance(hasher_spec, HasherSpec):
            raise TypeError(f"hasher_spec must be a HasherSpec, not {hasher_spec!r}")
        if num_oov_buckets < (table is None):
            raise ValueError(f"num_oov_buckets must not be negative, nor 0 without a table, but is {num_oov_buckets}")
        if table is not None and table.value_dtype is not dtypes.int64:
            raise TypeError(f"Invalid value dtype, expected int64 but got {table.value_dtype.name}.")
        super().__init__(key_dtype or (table.key_dtype if table else dtypes.string), dtypes.int64)
        stored = table.key_dtype if table else dtypes.int64 if self.key_dtype.is_integer else self.key_dtype
        if stored not in (dtypes.int64, dtypes.string) or stored.is_integer != self.key_dtype.is_integer:
            raise TypeError(f"Invalid key dtype: cannot find {self.key_dtype.name} among keys of {stored.name}")
        self._table, self._buckets, self._hasher = table, num_oov_buckets, hasher_spec
        self.name = (name or (table.name if table else "hash_bucket")).rstrip("/").rpartition("/")[2]
        self.resource_handle = table and table.resource_handle
        self.initializer = self.init = table.initializer if table else no_op()

    def _find(self, keys: Tensor) -> Tensor:
        table, keys = self._table, maths.cast(keys, dtypes.int64) if keys.dtype.is_integer else keys
        if table and not self._buckets:
            return table.lookup(keys)
        hasher, key = self._hasher
        if hasher not in _HASHES:
            raise ValueError(f"Unknown hasher {hasher}")
        strings = as_string(keys) if keys.dtype.is_integer else keys
        buckets = _HASHES[hasher](strings, self._buckets, *([key] if hasher == "stronghash" else []))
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
    if buckets < 0:
        raise ValueError(f"num_oov_buckets must not be negative, but is {buckets}")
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
    if mapping is None:
        raise ValueError("mapping must be specified.")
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
    if mapping is None:
        raise ValueError("mapping must be specified.")
    with name_scope(name, "index_to_string"):
        strings = convert_to_tensor(mapping, dtypes.string)
        return HashTable(KeyValueTensorInitializer(_positions(strings), strings), default_value)


@export("contrib.lookup.string_to_index_table_from_file")
def string_to_index_table_from_file(
    vocabulary_file: Any = None,
    num_oov_buckets: int = 0,
    vocab_size: int | None = None,
    default_value: int = -1,
    hasher_spec: Any = FastHashSpec,
    name: str | None = None,
) -> Any:
    """The older name of `index_table_from_file`."""
    return index_table_from_file(vocabulary_file, num_oov_buckets, vocab_size, default_value, hasher_spec, name=name)


@export("contrib.lookup.string_to_index_table_from_tensor")
def string_to_index_table_from_tensor(
    mapping: Any,
    num_oov_buckets: int = 0,
    default_value: int = -1,
    hasher_spec: Any = FastHashSpec,
    name: str | None = None,
) -> Any:
    """The older name of `index_table_from_tensor`."""
    return index_table_from_tensor(mapping, num_oov_buckets, default_value, hasher_spec, name=name)


@export("contrib.lookup.string_to_index")
def string_to_index(tensor: Any, mapping: Any, default_value: int = -1, name: str | None = None) -> Any:
    """The position of each string in `mapping`, by a new table."""
    return index_table_from_tensor(mapping, default_value=default_value, name=name).lookup(tensor)


@export("contrib.lookup.index_to_string")
def index_to_string(tensor: Any, mapping: Any, default_value: str = "UNK", name: str | None = None) -> Any:
    """The string at each position of `mapping`, by a new table."""
    return index_to_string_table_from_tensor(mapping, default_value, name).lookup(tensor)


def _with_vocabulary_list(function: Any) -> Any:
    """`tensorflow.python.ops.lookup_ops` has another name for the first parameter."""

    def make_table(vocabulary_list: Any, *args: Any, **kwargs: Any) -> Any:
        if vocabulary_list is None:
            raise ValueError("vocabulary_list must be specified.")
        return function(vocabulary_list, *args, **kwargs)

    return make_table


index_table_from_list = _with_vocabulary_list(index_table_from_tensor)
string_table_from_list = _with_vocabulary_list(index_to_string_table_from_tensor)

export_names(
    __name__,
    "index_table_from_tensor=index_table_from_list index_to_string_table_from_tensor=string_table_from_list",
    "python.ops.lookup_ops",
)
export_names(__name__, "FastHashSpec", "contrib.lookup")
