"""`tf.contrib.lookup`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.inputs.tables import (
    FastHashSpec as FastHashSpec, HashTable as HashTable, IdTableWithHashBuckets as IdTableWithHashBuckets,
    KeyValueTensorInitializer as KeyValueTensorInitializer, TextFileIndex as TextFileIndex,
    TextFileInitializer as TextFileInitializer, index_table_from_file as index_table_from_file,
    index_table_from_tensor as index_table_from_tensor,
    index_to_string_table_from_file as index_to_string_table_from_file,
    index_to_string_table_from_tensor as index_to_string_table_from_tensor,
)

__all__ = [
    "FastHashSpec", "HashTable", "IdTableWithHashBuckets", "KeyValueTensorInitializer", "TextFileIndex",
    "TextFileInitializer", "index_table_from_file", "index_table_from_tensor", "index_to_string_table_from_file",
    "index_to_string_table_from_tensor",
]
