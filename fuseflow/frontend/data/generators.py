"""The stream of `Dataset.from_generator`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.data.chunked import Element, Stream
from fuseflow.frontend.data.streams import stream_of
from fuseflow.frontend.data.structure import leaves
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.ops.host import as_op_error, result_array


def _array(value: Any, spec: TensorSpec) -> np.ndarray:
    dtype = spec.dtype.numpy
    try:
        array = result_array(value) if dtype.kind == "O" else np.array(value, dtype)
        array = array if array.size else array.astype(dtype)
    except (OverflowError, TypeError, ValueError, errors.InternalError):
        array = None
    if array is None or array.dtype != dtype:
        raise TypeError(f"`generator` yielded {value!r}, which could not be converted to {spec.dtype.name}.")
    if not spec.shape.is_compatible_with(array.shape):
        raise ValueError(f"`generator` yielded an element of shape {array.shape} where {spec.shape} was expected.")
    return array


def generated(start: Callable[[], Iterable[Any]], specs: Any) -> Stream:
    items: Iterator[Any] | None = None
    flat = leaves(specs)

    def step() -> Element | None:
        nonlocal items
        try:
            items = iter(start()) if items is None else items
            return list(map(_array, leaves(next(items), specs), flat))
        except StopIteration:
            return None
        except Exception as error:
            raise as_op_error(error) from error

    return stream_of(step)
