"""`tf.compat`: conversions between bytes and text. `tf.compat.v1` is fuseflow itself."""

from __future__ import annotations

import numbers
import os
from typing import Any

import numpy as np

from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.tensor_shape import dimension_at_index as dimension_at_index
from fuseflow.frontend.graph.tensor_shape import dimension_value as dimension_value

bytes_or_text_types = (bytes, str)
integral_types = (numbers.Integral, np.integer)
real_types = (numbers.Real, np.integer, np.floating)
complex_types = (numbers.Complex, np.number)


@export("compat.as_bytes")
def as_bytes(bytes_or_text: bytes | bytearray | str, encoding: str = "utf-8") -> bytes:
    if not isinstance(bytes_or_text, bytes | bytearray | str):
        raise TypeError(f"Expected binary or unicode string, got {bytes_or_text!r}")
    return bytes_or_text.encode(encoding) if isinstance(bytes_or_text, str) else bytes(bytes_or_text)


@export("compat.as_str", "compat.as_text")
def as_text(bytes_or_text: bytes | str, encoding: str = "utf-8") -> str:
    if not isinstance(bytes_or_text, bytes | str):
        raise TypeError(f"Expected binary or unicode string, got {bytes_or_text!r}")
    return bytes_or_text.decode(encoding) if isinstance(bytes_or_text, bytes) else bytes_or_text


as_str = as_text


@export("compat.as_str_any")
def as_str_any(value: Any) -> str:
    """`str(value)`, except that bytes are decoded."""
    return as_text(value) if isinstance(value, bytes) else str(value)


@export("compat.path_to_str")
def path_to_str(path: Any) -> Any:
    """The text of a path object. Anything else is returned as it is."""
    return as_str_any(os.fspath(path)) if isinstance(path, os.PathLike) else path


export_names(__name__, "bytes_or_text_types complex_types integral_types real_types", "compat")
