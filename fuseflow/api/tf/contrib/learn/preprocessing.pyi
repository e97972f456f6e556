"""`tf.contrib.learn.preprocessing`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.learn.preprocessing import (
    CategoricalVocabulary as CategoricalVocabulary, VocabularyProcessor as VocabularyProcessor, tokenizer as tokenizer,
)

__all__ = [
    "CategoricalVocabulary", "VocabularyProcessor", "tokenizer",
]
