"""`tf.keras.datasets.imdb`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.datasets import (imdb_word_index as get_word_index, load_imdb as load_data)

__all__ = [
    "get_word_index", "load_data",
]
