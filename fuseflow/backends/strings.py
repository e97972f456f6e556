"""Strings as kernels see them: numbers in a table, equal only if the strings are."""

from __future__ import annotations

import numpy as np

from fuseflow.ir.program import INT64, STRING


class Strings:
    """The strings of a step's constants, or of one run, which follow those."""

    def __init__(self, constants: Strings | None = None) -> None:
        self._fixed: dict[bytes, int] = constants._numbers if constants else {}
        self._fixed_items: list[bytes] = constants._items if constants else []
        self._numbers: dict[bytes, int] = {} if constants else {b"": 0}
        self._items: list[bytes] = list(self._numbers)

    def _number(self, item: bytes) -> int:
        if (number := self._fixed.get(item, self._numbers.get(item))) is None:
            number = self._numbers[item] = len(self._fixed) + len(self._items)
            self._items.append(item)
        return number

    def encode(self, array: np.ndarray) -> np.ndarray:
        """The array as a buffer holds it."""
        if array.dtype != STRING:
            return array
        return np.fromiter(map(self._number, array.flat), INT64, array.size).reshape(array.shape)

    def decode(self, numbers: np.ndarray) -> np.ndarray:
        fixed, own = self._fixed_items, self._items
        items = (fixed[n] if n < len(fixed) else own[n - len(fixed)] for n in numbers.ravel().tolist())
        return np.fromiter(items, STRING, numbers.size).reshape(numbers.shape)
