"""Arrays in the forms that `fit` takes."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from fuseflow.exports import export

_PATH = "python.keras.utils.generic_utils"


@export("keras.utils.to_categorical")
def to_categorical(y: Any, num_classes: int | None = None, dtype: Any = "float32") -> np.ndarray:
    """One-hot rows for class numbers. They take a new last axis, or the place of one of size 1."""
    classes = np.array(y, int)
    if classes.ndim < 2 or classes.shape[-1] != 1:
        classes = classes[..., None]
    rows = np.zeros((*classes.shape[:-1], operator.index(num_classes or classes.max() + 1)), dtype)
    np.put_along_axis(rows, classes, 1, -1)
    return rows


@export("keras.utils.normalize")
def normalize(x: Any, axis: int = -1, order: Any = 2) -> np.ndarray:
    """Divides by the norm along an axis, where that is not 0. A vector becomes a row or a column."""
    norms = np.atleast_1d(np.linalg.norm(x, order, axis))
    return x / np.expand_dims(np.where(norms == 0, 1, norms), axis)


@export(f"{_PATH}.make_batches")
def make_batches(size: int, batch_size: int) -> list[tuple[int, int]]:
    """Where each batch starts and stops."""
    return [(start, min(start + batch_size, size)) for start in range(0, size, batch_size)]


@export(f"{_PATH}.slice_arrays")
def slice_arrays(arrays: Any, start: Any = None, stop: int | None = None) -> Any:
    """Rows of an array, or of each in a list. `start` may be the list of those rows."""
    if hasattr(start, "__len__") and stop is not None:
        raise ValueError("`stop` must be None if `start` lists the rows")
    rows = np.asarray(start).tolist() if hasattr(start, "__len__") else slice(start, stop)
    if isinstance(arrays, list):
        return [x[rows] if hasattr(x, "__getitem__") else None for x in arrays]
    return [None] if arrays is None else arrays[rows]
