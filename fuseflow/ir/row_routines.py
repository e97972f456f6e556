"""The primitives that turn each row of an operand into a row of int64 numbers, by an algorithm that no loop nest has.

argsort: the positions of the least keys, in order; ties keep theirs. Only as many as the result holds.
number_keys: for each key, how many different ones came before its first occurrence.
true_positions: where bools are true. Only as many as the result holds, and zeros if there are fewer.
swapped_order: 0, 1, 2... after each place in turn has swapped with the one that the operand names, if that is later.

All but `argsort` take one row, as a vector.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuseflow.ir import dims
from fuseflow.ir.dims import Dim
from fuseflow.ir.program import BOOL, INT32, INT64

LEAF = 32  # so many keys are sorted by comparing each with all the others at once


def _argsort(keys: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(keys, -1, kind="stable")[..., :count]


def _number_keys(keys: np.ndarray, count: int) -> np.ndarray:
    _, firsts, ranks = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[ranks]


def _true_positions(mask: np.ndarray, count: int) -> np.ndarray:
    found = np.flatnonzero(mask)[:count]
    return np.pad(found, (0, count - len(found)))


def _swapped_order(partners: np.ndarray, count: int) -> np.ndarray:
    order = list(range(count))
    for i, j in enumerate(partners.tolist()):
        if i < j < count:
            order[i], order[j] = order[j], order[i]
    return np.array(order, INT64)


class RowPrimitive(NamedTuple):
    meaning: Callable[[np.ndarray, int], np.ndarray]  # from the operand and the length of the result's rows
    dtypes: tuple[np.dtype, ...]
    costs: tuple[int, int]  # rough operations for each element of the operand, and of the result
    workspace: Callable[[Dim], Dim] = lambda length: 1  # the 64-bit words that a row needs while it is worked on
    keeps_length: bool = True


ROW_PRIMITIVES = {
    # Two copies of the keys and of their positions, the runs that wait, and what a leaf reads past its end.
    "argsort": RowPrimitive(
        _argsort, (INT32, INT64), (8, 120), lambda n: 4 * n + dims.minimum(2 * n, n // 8 + 128) + LEAF, False
    ),
    # The different keys, and a power of two of slots that is at least twice their number.
    "number_keys": RowPrimitive(_number_keys, (INT32, INT64), (30, 0), lambda n: 5 * n + 1),
    "true_positions": RowPrimitive(_true_positions, (BOOL,), (1, 8), keeps_length=False),
    "swapped_order": RowPrimitive(_swapped_order, (INT64,), (30, 0)),
}
