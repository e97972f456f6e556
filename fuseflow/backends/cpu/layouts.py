"""Where CPython keeps a list's items and NumPy an array's data. The walker reads them there, because asking for an
address in Python takes a microsecond."""

from __future__ import annotations

import ctypes
import platform

import numpy as np

from fuseflow import errors
from fuseflow.backends.cpu.buffers import address_of

LIST_ITEMS, ARRAY_DATA = object.__basicsize__ + 8, object.__basicsize__  # bytes from the start of the object


def _word_at(address: int) -> int:
    return ctypes.c_uint64.from_address(address).value


def _are_as_expected() -> bool:
    if platform.python_implementation() != "CPython":  # elsewhere, an id is not an address
        return False
    arrays = [np.empty(2), np.empty(3)[1:], np.empty(5)]
    if any(_word_at(id(array) + ARRAY_DATA) != address_of(array) for array in arrays):
        return False
    # A list has its length, its items and its capacity. Following a word that is one of the numbers would crash.
    length, items = _word_at(id(arrays) + LIST_ITEMS - 8), _word_at(id(arrays) + LIST_ITEMS)
    is_address = length == len(arrays) and items > 2**12 and items % 8 == 0
    return is_address and all(_word_at(items + 8 * i) == id(array) for i, array in enumerate(arrays))


def check_layouts() -> None:
    if not _are_as_expected():
        versions = f"{platform.python_implementation()} {platform.python_version()} with NumPy {np.__version__}"
        message = f"Compiled steps cannot read the lists and arrays of {versions}, which lays them out in a new way"
        raise errors.UnimplementedError(None, None, f"{message}; set FUSEFLOW_BACKEND=interpreter")
