"""`tf.keras.preprocessing.sequence` and `text`."""

from __future__ import annotations

from typing import Any

import numpy as np
from keras_preprocessing import sequence

from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.training.enqueuers import Sequence

for _module, _names in {
    "sequence": "make_sampling_table skipgrams",
    "text": "Tokenizer hashing_trick one_hot text_to_word_sequence",
}.items():
    _space = f"keras.preprocessing.{_module}"
    export_names(f"keras_preprocessing.{_module}", _names, _space, f"python.{_space}")


@export("keras.preprocessing.sequence.TimeseriesGenerator")
class TimeseriesGenerator(sequence.TimeseriesGenerator, Sequence):
    """Batches of windows of a series, each with the target that follows it."""


# The package's own asks for a type that NumPy 2 lacks.
@export("keras.preprocessing.sequence.pad_sequences", "python.keras.preprocessing.sequence.pad_sequences")
def pad_sequences(
    sequences: Any,
    maxlen: int | None = None,
    dtype: Any = "int32",
    padding: str = "pre",
    truncating: str = "pre",
    value: Any = 0.0,
) -> np.ndarray:
    """An array with a row for each sequence, filled up and cut at its start ("pre") or at its end ("post")."""
    if not {padding, truncating} <= {"pre", "post"}:
        raise ValueError(f'`padding` and `truncating` must be "pre" or "post", not {padding!r} and {truncating!r}')
    if not (hasattr(sequences, "__len__") and all(hasattr(items, "__len__") for items in sequences)):
        raise ValueError("`sequences` must be a list of lists, or of other things that have lengths")
    if isinstance(value, str) and np.dtype(dtype).kind not in "OU":
        raise ValueError(f"The `value` {value!r} does not fit the type {dtype}. For strings, pass dtype=object")
    width = max(map(len, sequences)) if maxlen is None else maxlen
    item_shape = next((np.shape(items)[1:] for items in sequences if len(items)), ())
    padded = np.full((len(sequences), width, *item_shape), value, dtype)
    for row, items in zip(padded, sequences):
        if count := min(len(items), width):
            kept = np.asarray(items[-count:] if truncating == "pre" else items[:count], dtype)
            if kept.shape[1:] != item_shape:
                raise ValueError(f"The items of the sequences have different shapes: {item_shape} and {kept.shape[1:]}")
            row[slice(-count, None) if padding == "pre" else slice(count)] = kept
    return padded
