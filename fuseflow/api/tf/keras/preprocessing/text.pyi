"""`tf.keras.preprocessing.text`."""
# Written by tools/generate_api.py. Do not edit it.
from keras_preprocessing.text import (
    Tokenizer as Tokenizer, hashing_trick as hashing_trick, one_hot as one_hot,
    text_to_word_sequence as text_to_word_sequence,
)

__all__ = [
    "Tokenizer", "hashing_trick", "one_hot", "text_to_word_sequence",
]
