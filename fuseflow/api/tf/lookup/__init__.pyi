"""`tf.lookup`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.lookup import (experimental as experimental)
from fuseflow.frontend.inputs.tables import (
    KeyValueTensorInitializer as KeyValueTensorInitializer, StaticHashTable as StaticHashTable,
    StaticVocabularyTable as StaticVocabularyTable, TextFileIndex as TextFileIndex,
    TextFileInitializer as TextFileInitializer,
)

__all__ = [
    "KeyValueTensorInitializer", "StaticHashTable", "StaticVocabularyTable", "TextFileIndex", "TextFileInitializer",
    "experimental",
]
