"""What a hand-written loop takes and gives, written as in "u8[] f32[,] i64 *i64[] -> i64".

`[]` is an array of one axis and `[,]` of two. A loop may write only into those that are marked `*`. A `str[]` is an
array of objects, of which the loop sees the addresses. Python passes scalars as `i64`, `u64`, `f64` or `bool`.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

ELEMENTS = {
    "bool": np.dtype(bool),
    "str": np.dtype(object),
    **{f"{kind}{8 * size}": np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)},
    **{f"{kind}{8 * size}": np.dtype(f"{kind}{size}") for kind, size in [("f", 4), ("f", 8), ("c", 8), ("c", 16)]},
}


class Parameter(NamedTuple):
    element: str
    rank: int  # 0 for a scalar
    is_written: bool

    @property
    def dtype(self) -> np.dtype:
        return ELEMENTS[self.element]


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    result: str  # empty if there is none


def _parameter(word: str) -> Parameter:
    match = re.fullmatch(r"(\*?)(\w+)(\[,*\])?", word)
    if not match or match[2] not in ELEMENTS:
        raise ValueError(f"{word!r} is no parameter of a loop")
    return Parameter(match[2], len(match[3]) - 1 if match[3] else 0, bool(match[1]))


def parse(text: str) -> Signature:
    parameters, _, result = map(str.strip, text.partition("->"))
    if result and result not in ELEMENTS:
        raise ValueError(f"{result!r} is no result of a loop")
    return Signature(tuple(map(_parameter, parameters.split())), result)
