"""`tf.keras.utils.HDF5Matrix`."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from typing import Any

import h5py
import numpy as np

from fuseflow.exports import export
from fuseflow.formats import files, paths


@export("keras.utils.HDF5Matrix")
class HDF5Matrix:
    """The rows from `start` to `end` of an array in an HDF5 file. They are read, and normalized, when asked for."""

    def __init__(
        self,
        datapath: Any,
        dataset: str,
        start: int = 0,
        end: int | None = None,
        normalizer: Callable[[np.ndarray], Any] | None = None,
    ) -> None:
        path = os.fsdecode(datapath)
        self.data = h5py.File(paths.local(path) or files.open_file(path, "rb", reads_ahead=False), "r")[dataset]
        self.start, self.end, self.normalizer = start, len(self.data) if end is None else end, normalizer
        if not 0 <= self.start <= self.end <= len(self.data):
            raise IndexError(f"{dataset} in {path} has {len(self.data)} rows, and so not {self.start} to {self.end}")

    def __len__(self) -> int:
        return self.end - self.start

    def __getitem__(self, key: Any) -> Any:
        rows = range(self.start, self.end)
        if isinstance(key, slice):
            if (key.stop or 0) > len(self):
                raise IndexError(f"There are only {len(self)} rows, not {key.stop}")
            found = self.data[rows[key].start : rows[key].stop : rows[key].step]
        elif np.ndim(key):
            wanted, places = np.unique([rows[index] for index in key], return_inverse=True)  # HDF5 reads in order
            found = self.data[wanted.tolist()][places]
        else:
            found = self.data[rows[key]]
        return found if self.normalizer is None else self.normalizer(found)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self[:], dtype)

    shape = property(lambda self: (len(self), *self.data.shape[1:]))
    dtype = property(lambda self: self.data.dtype)
    ndim = property(lambda self: self.data.ndim)
    size = property(lambda self: math.prod(self.shape))
