"""Tells the results of a host call that were made for it alone, and so need no copy, from those that it may change."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np


def _holders(arrays: list[Any], i: int) -> int:
    return sys.getrefcount(arrays[i])


_ONE_HOLDER = _holders([np.empty(0)], 0)


def is_unshared(arrays: list[Any], i: int) -> bool:
    """Whether nothing but this list, which must be the caller's own, holds a plain array or can reach its memory."""
    is_alone = _holders(arrays, i) == _ONE_HOLDER and type(arrays[i]) is np.ndarray
    return is_alone and arrays[i].flags.owndata and arrays[i].flags.carray
