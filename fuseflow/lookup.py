"""`tf.lookup`."""

from fuseflow.frontend.inputs.tables import (
    KeyValueTensorInitializer,
    StaticHashTable,
    StaticVocabularyTable,
    TextFileIndex,
    TextFileInitializer,
)
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "KeyValueTensorInitializer", "StaticHashTable", "StaticVocabularyTable", "TextFileIndex", "TextFileInitializer",
]  # fmt: skip

__getattr__ = _late_names(__name__)
