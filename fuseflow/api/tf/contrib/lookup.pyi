"""`tf.contrib.lookup`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.inputs.mutable_tables import (
    DenseHashTable as MutableDenseHashTable, MutableHashTable as MutableHashTable,
)
from fuseflow.frontend.inputs.tables import (
    FastHashSpec as FastHashSpec, HashTable as HashTable, HasherSpec as HasherSpec,
    IdTableWithHashBuckets as IdTableWithHashBuckets, InitializableLookupTableBase as InitializableLookupTableBase,
    KeyValueTensorInitializer as KeyValueTensorInitializer, LookupInterface as LookupInterface,
    StrongHashSpec as StrongHashSpec, TableInitializerBase as TableInitializerBase,
    TextFileIdTableInitializer as TextFileIdTableInitializer, TextFileIndex as TextFileIndex,
    TextFileInitializer as TextFileInitializer, TextFileStringTableInitializer as TextFileStringTableInitializer,
    index_table_from_file as index_table_from_file, index_table_from_tensor as index_table_from_tensor,
    index_to_string as index_to_string, index_to_string_table_from_file as index_to_string_table_from_file,
    index_to_string_table_from_tensor as index_to_string_table_from_tensor, string_to_index as string_to_index,
    string_to_index_table_from_file as string_to_index_table_from_file,
    string_to_index_table_from_tensor as string_to_index_table_from_tensor,
)

__all__ = [
    "FastHashSpec", "HashTable", "HasherSpec", "IdTableWithHashBuckets", "InitializableLookupTableBase",
    "KeyValueTensorInitializer", "LookupInterface", "MutableDenseHashTable", "MutableHashTable", "StrongHashSpec",
    "TableInitializerBase", "TextFileIdTableInitializer", "TextFileIndex", "TextFileInitializer",
    "TextFileStringTableInitializer", "index_table_from_file", "index_table_from_tensor", "index_to_string",
    "index_to_string_table_from_file", "index_to_string_table_from_tensor", "string_to_index",
    "string_to_index_table_from_file", "string_to_index_table_from_tensor",
]
