"""`tf.keras.datasets.reuters`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.datasets import (reuters_word_index as get_word_index, load_reuters as load_data)

__all__ = [
    "get_word_index", "load_data",
]
