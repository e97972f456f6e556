"""`tf.compat`: conversions between bytes and text. `tf.compat.v1` is fuseflow itself."""

from __future__ import annotations

import numbers as _numbers
import os as _os
from typing import Any as _Any

import numpy as _np

from fuseflow.frontend.tensor_shape import dimension_at_index as dimension_at_index
from fuseflow.frontend.tensor_shape import dimension_value as dimension_value
from fuseflow.namespaces import late_names as _late_names

bytes_or_text_types = (bytes, str)
integral_types = (_numbers.Integral, _np.integer)
real_types = (_numbers.Real, _np.integer, _np.floating)
complex_types = (_numbers.Complex, _np.number)


def as_bytes(bytes_or_text: bytes | bytearray | str, encoding: str = "utf-8") -> bytes:
    if not isinstance(bytes_or_text, bytes | bytearray | str):
        raise TypeError(f"Expected binary or unicode string, got {bytes_or_text!r}")
    return bytes_or_text.encode(encoding) if isinstance(bytes_or_text, str) else bytes(bytes_or_text)


def as_text(bytes_or_text: bytes | str, encoding: str = "utf-8") -> str:
    if not isinstance(bytes_or_text, bytes | str):
        raise TypeError(f"Expected binary or unicode string, got {bytes_or_text!r}")
    return bytes_or_text.decode(encoding) if isinstance(bytes_or_text, bytes) else bytes_or_text


as_str = as_text


def as_str_any(value: _Any) -> str:
    """`str(value)`, except that bytes are decoded."""
    return as_text(value) if isinstance(value, bytes) else str(value)


def path_to_str(path: _Any) -> _Any:
    """The text of a path object. Anything else is returned as it is."""
    return as_str_any(_os.fspath(path)) if isinstance(path, _os.PathLike) else path


__getattr__ = _late_names(__name__)
