"""Dropped functions of Python and NumPy that have no namesake today."""

from __future__ import annotations

import html
import inspect
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

NINF = -math.inf


class ArgSpec(NamedTuple):
    args: list[str]
    varargs: str | None
    keywords: str | None
    defaults: tuple[Any, ...] | None


def getargspec(func: Any) -> ArgSpec:
    """It leaves out keyword-only parameters, where the old one raised: today's libraries have many more of them."""
    return ArgSpec(*inspect.getfullargspec(func)[:4])


def gcd(a: Any, b: Any) -> Any:
    """Unlike `math.gcd`, it takes any numbers, and has the sign of `b`."""
    while b:
        a, b = b, a % b
    return a


def escape(s: str, quote: bool | None = None) -> str:
    text = html.escape(s, quote=False)
    return text.replace('"', "&quot;") if quote else text


def asfarray(a: Any, dtype: Any = float) -> np.ndarray:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)


def asscalar(a: np.ndarray) -> Any:
    return a.item()


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> np.ndarray:
    return np.isin(ar1, ar2, assume_unique, invert).ravel()


def msort(a: Any) -> np.ndarray:
    return np.sort(a, axis=0)


class _Casts:
    def __getitem__(self, dtype: Any) -> Callable[[Any], np.ndarray]:
        return lambda x: np.asarray(x).astype(dtype)


cast = _Casts()
