"""Look-up tables that a run may change, and that a Saver keeps."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import add_to_collection, init_scope, name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.inputs.tables import StoredTable
from fuseflow.frontend.saving.saveables import SaveableObject, SaveSpec


class _Saveable(SaveableObject):
    def __init__(self, table: _MutableTable, name: str) -> None:
        keys, values = table.export()
        super().__init__(table, [SaveSpec(keys, "", f"{name}-keys"), SaveSpec(values, "", f"{name}-values")], name)

    def restore(self, restored_tensors: Sequence[Tensor], restored_shapes: Any) -> Operation:
        return make_op("LookupTableImportV2", [self.op.resource_handle, *restored_tensors])


class _MutableTable(StoredTable):
    def _create(self, op_type: str, marks: Sequence[Any], name: str, checkpoint: bool, **attrs: Any) -> None:
        attrs |= {"key_dtype": self.key_dtype, "value_dtype": self.value_dtype, "use_node_name_sharing": checkpoint}
        with init_scope():
            inputs = [convert_to_tensor(x, self.key_dtype, key) for key, x in zip(("empty_key", "deleted_key"), marks)]
            self.resource_handle = make_op(op_type, inputs, name, **attrs)
            self._key = name or self.name
            if checkpoint:
                add_to_collection(GraphKeys.SAVEABLE_OBJECTS, self.saveable)

    @functools.cached_property
    def saveable(self) -> SaveableObject:
        return _Saveable(self, self._key)

    def lookup(self, keys: Any, name: str | None = None) -> Tensor:
        """The value for each key, or the default."""
        with name_scope(name, f"{self.name}_lookup_table_find", [self.resource_handle, keys]):
            return self._find(convert_to_tensor(keys, self.key_dtype, "keys"))

    def insert(self, keys: Any, values: Any, name: str | None = None) -> Operation:
        """An op that gives these keys these values."""
        with name_scope(name, f"{self.name}_lookup_table_insert", [self.resource_handle, keys, values]):
            keys = convert_to_tensor(keys, self.key_dtype, "keys")
            values = convert_to_tensor(values, self.value_dtype, "values")
            return make_op("LookupTableInsertV2", [self.resource_handle, keys, values])

    def remove(self, keys: Any, name: str | None = None) -> Operation:
        """An op that takes out those of these keys that the table has."""
        with name_scope(name, f"{self.name}_lookup_table_remove", [self.resource_handle, keys]):
            return make_op("LookupTableRemoveV2", [self.resource_handle, self._as_keys(keys)])

    def _gather_saveables_for_checkpoint(self) -> dict[str, Any]:
        return {"table": functools.partial(_Saveable, self)}


@export("contrib.lookup.MutableHashTable")
class MutableHashTable(_MutableTable):
    """Its values have the shape of `default_value`, a scalar or a vector. A checkpoint has it under `name`."""

    def __init__(
        self,
        key_dtype: Any,
        value_dtype: Any,
        default_value: Any,
        name: str = "MutableHashTable",
        checkpoint: bool = True,
    ) -> None:
        super().__init__(key_dtype, value_dtype)
        with init_scope():
            self._default_value = convert_to_tensor(default_value, self.value_dtype)
        if (shape := self._default_value.shape).rank == 0:
            self._create("MutableHashTableV2", [], name, bool(checkpoint))
        else:
            self._create("MutableHashTableOfTensorsV2", [], name, bool(checkpoint), value_shape=shape)


@export("contrib.lookup.MutableDenseHashTable", "lookup.experimental.DenseHashTable")
class DenseHashTable(_MutableTable):
    """Its keys may be vectors too. `export` gives all its buckets, with `empty_key` or `deleted_key` in the free."""

    def __init__(
        self,
        key_dtype: Any,
        value_dtype: Any,
        default_value: Any,
        empty_key: Any,
        deleted_key: Any,
        initial_num_buckets: int | None = None,
        name: str = "MutableDenseHashTable",
        checkpoint: bool = True,
    ) -> None:
        super().__init__(key_dtype, value_dtype)
        with init_scope():
            self._default_value = convert_to_tensor(default_value, self.value_dtype, "default_value")
        attrs: Any = {"value_shape": self._default_value.shape, "max_load_factor": 0.8}
        attrs["initial_num_buckets"] = 2**17 if initial_num_buckets is None else int(initial_num_buckets)
        self._create("MutableDenseHashTableV2", [empty_key, deleted_key], name, bool(checkpoint), **attrs)

    insert_or_assign, erase = _MutableTable.insert, _MutableTable.remove
