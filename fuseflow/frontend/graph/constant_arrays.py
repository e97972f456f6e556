"""Python and NumPy values as arrays, by TensorFlow's rules, and the store of the arrays that constants hold."""

from __future__ import annotations

import reprlib
import weakref
import zlib
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType, as_dtype
from fuseflow.frontend.graph.tensor import Operand
from fuseflow.frontend.graph.tensor_shape import Dimension, TensorShape

MIN_NATIVE_STRINGS = 2000  # for fewer, the native check is not worth loading
MIN_SHARED_BYTES = 256  # a smaller array costs less to copy than to look up

_shared: weakref.WeakValueDictionary[Any, np.ndarray] = weakref.WeakValueDictionary()

# For each kind of NumPy dtype, the kinds of Python value that convert to it: nothing is rounded or parsed.
_ACCEPTED_KINDS = {"c": "cfiub", "f": "fiub", "i": "iub", "u": "iub", "b": "b", "O": "O"}


def to_array(value: Any, dtype: DType | None = None) -> np.ndarray:
    """`value` as a native-endian array, with strings as objects of type bytes. It may share memory with `value`.

    A NumPy value keeps its type, or is cast to `dtype`. Python floats become float32 and ints int32 (int64 if they
    need it); they convert to `dtype` only from a kind that it includes, so 1 is a float but 1.0 is not an int.
    """
    if dtype is not None and not dtype.is_numpy_compatible:
        raise TypeError(f"There are no constants of type {dtype.name}")
    if dtype is dtypes.string and isinstance(value, list) and (strings := _as_strings(value)) is not None:
        return strings  # NumPy would first pad them all to the length of the longest
    from_numpy = hasattr(value, "__array__")
    array = np.asarray(value) if from_numpy else _python_array(value)
    if array.dtype.kind in "OSUT":
        array = _from_objects(array if from_numpy else np.array(value, object))
    if dtype is None:
        if isinstance(value, int) and not -(2**63) <= value < 2**63:
            raise TypeError(f"The integer {value} does not fit in int64")
        dtype = as_dtype(array.dtype) if from_numpy else _default_dtype(array)
    elif array.size:
        if isinstance(value, TensorShape | Dimension) and dtype.is_integer and array.max() > dtype.max:
            raise ValueError(f"Cannot convert {value!r} to {dtype.name}: the size {array.max()} is too large")
        kind = "O" if as_dtype(array.dtype) is dtypes.string else array.dtype.kind
        is_cast = from_numpy and "O" not in (kind, dtype.numpy.kind)
        if not is_cast and kind not in _ACCEPTED_KINDS[dtype.numpy.kind]:
            raise TypeError(
                f"Expected {dtype.base_dtype.name}, got {reprlib.repr(value)} of type '{type(value).__name__}' instead."
            )
    if array.dtype == dtype.numpy:
        return array
    if array.dtype.kind == "c" and not dtype.is_complex and not dtype.is_bool:
        array = array.real
    with np.errstate(over="ignore", invalid="ignore"):
        return array.astype(dtype.numpy, copy=False)


def _python_array(value: Any) -> np.ndarray:
    if value is None:
        raise ValueError("None values not supported.")
    if isinstance(value, TensorShape):
        if not value.is_fully_defined():
            raise ValueError(f"Cannot convert a partially known TensorShape to a Tensor: {value}")
        return np.array(value.sizes, np.int64)
    if isinstance(value, Dimension) and value.value is None:
        raise ValueError("Cannot convert an unknown Dimension to a Tensor: ?")
    try:
        return np.array(value)
    except UnicodeDecodeError:  # beside text, NumPy takes bytes for ASCII
        return np.array(value, object)
    except ValueError:
        raise ValueError(f"Argument must be a dense tensor, but {reprlib.repr(value)} is not rectangular") from None


def _as_strings(items: list[Any]) -> np.ndarray | None:
    """A vector of them as `bytes`, if all are strings."""
    kinds = set(map(type, items))
    if not all(issubclass(kind, str | bytes) for kind in kinds):
        return None
    if kinds != {bytes}:
        items = [item.encode() if isinstance(item, str) else bytes(item) for item in items]
    return np.fromiter(items, object, len(items))


def _from_objects(array: np.ndarray) -> np.ndarray:
    if array.size >= MIN_NATIVE_STRINGS and array.dtype == object:
        from fuseflow.native.strings import are_bytes

        if are_bytes(array):
            return array
    if (strings := _as_strings(items := array.ravel().tolist())) is not None:
        return strings.reshape(array.shape)
    items = [item.value if isinstance(item, Dimension) else item for item in items]
    for item in items:
        if isinstance(item, Operand):
            raise TypeError(f"Expected a constant value, got {item!r}")
        if not isinstance(item, int | float | complex | np.number | np.bool_):
            raise TypeError(f"Failed to convert {reprlib.repr(array.tolist())} to a Tensor: it holds {item!r}")
    numbers = np.array(items)
    return (numbers.astype(np.float64) if numbers.dtype == object else numbers).reshape(array.shape)


def _default_dtype(array: np.ndarray) -> DType:
    if array.dtype == np.float64:
        return dtypes.float32
    if array.dtype == np.int64 and (array.astype(np.int32) == array).all():
        return dtypes.int32
    return as_dtype(array.dtype)


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only copy of `array`, shared among equal arrays. It is C-contiguous, or one element broadcast."""
    if array.size > 1 and not any(array.strides):
        return np.broadcast_to(np.array(array.flat[0], array.dtype), array.shape)
    if array.nbytes < MIN_SHARED_BYTES or array.dtype == object:
        return _read_only_copy(array)
    data = np.ascontiguousarray(array).view(np.uint8)
    key = (array.dtype, array.shape, zlib.crc32(data.data))
    stored = _shared.get(key)
    if stored is None or not np.array_equal(stored.view(np.uint8), data):
        stored = _shared[key] = _read_only_copy(array)
    return stored


def _read_only_copy(array: np.ndarray) -> np.ndarray:
    copy = array.copy(order="C")
    copy.flags.writeable = False
    return copy
