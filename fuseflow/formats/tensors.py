"""TensorProto and TensorShapeProto, to and from NumPy. Strings are arrays of `bytes` objects."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.formats import messages, varints

MAX_RANK = 64  # NumPy's

# The field that lists a tensor's values where it has no `tensor_content`. Any other type uses `int_val`.
_VALUE_FIELDS = {
    "float16": "half_val", "float32": "float_val", "float64": "double_val", "int64": "int64_val", "bool": "bool_val",
    "uint32": "uint32_val", "uint64": "uint64_val", "string": "string_val", "complex64": "scomplex_val",
    "complex128": "dcomplex_val",
}  # fmt: skip


def shape_from_proto(proto: Any) -> tuple[int | None, ...] | None:
    """The sizes in a TensorShapeProto, with None for an unknown size or an unknown rank."""
    return None if proto.unknown_rank else tuple(None if dim.size < 0 else dim.size for dim in proto.dim)


def shape_to_proto(sizes: Iterable[int | None] | None) -> Any:
    """The inverse of `shape_from_proto`."""
    if sizes is None:
        return messages.TensorShapeProto(unknown_rank=True)
    return messages.TensorShapeProto(dim=[{"size": -1 if size is None else size} for size in sizes])


def tensor_from_proto(proto: Any) -> np.ndarray:
    """A TensorProto as a read-only array, which does not keep `proto` alive.

    The content is copied out of the message once. One value that stands for all is broadcast, not repeated.
    """
    dtype = dtypes.as_dtype(proto.dtype).base_dtype
    if not dtype.is_numpy_compatible:
        raise TypeError(f"A TensorProto of type {dtype.name} has no value as an array")
    shape = tuple(dim.size for dim in proto.tensor_shape.dim)
    if proto.tensor_shape.unknown_rank or any(size < 0 for size in shape):
        raise ValueError(f"The shape of a TensorProto must be known, but it is {shape_from_proto(proto.tensor_shape)}")
    if len(shape) > MAX_RANK:
        raise ValueError(f"A TensorProto has {len(shape)} axes, but the limit is {MAX_RANK}")
    count = math.prod(shape)
    if content := proto.tensor_content:
        values = _packed_strings(content, count) if dtype is dtypes.string else _packed_numbers(content, dtype, shape)
    else:
        values = _listed_values(proto, dtype)
        if len(values) > max(count, 1):
            raise ValueError(f"A TensorProto of shape {list(shape)} lists {len(values)} values")
        if len(values) == 1 and count != 1:
            return np.broadcast_to(values.reshape(()), shape)
        if len(values) < count:  # the last value stands for the rest
            if padding_bytes(proto) > messages.MAX_BYTES:
                raise ValueError(f"A TensorProto of shape {list(shape)} is larger than the limit of 2 GiB")
            values = np.concatenate([values, np.broadcast_to(values[-1:], count - len(values))])
    values.flags.writeable = False
    return values.reshape(shape)


def padding_bytes(proto: Any) -> int:
    """How much `tensor_from_proto` would allocate to repeat the last of several values. 0 if the dtype is unknown."""
    try:
        dtype = dtypes.as_dtype(proto.dtype).base_dtype
    except TypeError:
        return 0
    listed = len(getattr(proto, _VALUE_FIELDS.get(dtype.name, "int_val"))) // (2 if dtype.is_complex else 1)
    if listed < 2 or not dtype.is_numpy_compatible:
        return 0
    return max(0, math.prod(dim.size for dim in proto.tensor_shape.dim[:MAX_RANK]) - listed) * dtype.numpy.itemsize


def _listed_values(proto: Any, dtype: dtypes.DType) -> np.ndarray:
    listed = getattr(proto, _VALUE_FIELDS.get(dtype.name, "int_val"))
    if dtype is dtypes.string:
        return np.array(list(listed) or [b""], object)
    if not listed:
        return np.zeros(1, dtype.numpy)
    if dtype is dtypes.float16:
        return np.array(listed, np.int32).astype(np.uint16).view(np.float16)
    if dtype.is_complex:
        if len(listed) % 2:
            raise ValueError(f"A {dtype.name} TensorProto lists {len(listed)} parts, which do not make pairs")
        return np.array(listed, dtype.real_dtype.numpy).view(dtype.numpy)
    stored = dtype.numpy if dtype.name in _VALUE_FIELDS else np.int32
    return np.array(listed, stored).astype(dtype.numpy, copy=False)


def _packed_numbers(content: bytes, dtype: dtypes.DType, shape: tuple[int, ...]) -> np.ndarray:
    if len(content) != math.prod(shape) * dtype.size:
        raise ValueError(
            f"A {dtype.name} TensorProto of shape {list(shape)} needs {math.prod(shape) * dtype.size} bytes, "
            f"but holds {len(content)}"
        )
    return np.frombuffer(content, np.uint8) != 0 if dtype.is_bool else np.frombuffer(content, dtype.numpy)


def _packed_strings(content: bytes, count: int) -> np.ndarray:
    lengths, position = varints.read_many(content, 0, count)
    if position + sum(lengths) != len(content):
        raise ValueError("The strings of a TensorProto do not match their stated lengths")
    return split_strings(content, position, lengths)


def split_strings(data: bytes, start: int, lengths: list[int]) -> np.ndarray:
    """The consecutive strings of these lengths that begin at `data[start]`."""
    ends = itertools.accumulate(lengths, initial=start)
    return np.array([data[begin:end] for begin, end in itertools.pairwise(ends)], object)


def tensor_to_proto(array: np.ndarray, proto: Any = None) -> Any:
    """`array` as a TensorProto. Pass an empty `proto` that is part of a larger message to save copying it there."""
    proto = messages.TensorProto() if proto is None else proto
    dtype = dtypes.as_dtype(array.dtype)
    proto.dtype = dtype.as_datatype_enum
    proto.tensor_shape.CopyFrom(shape_to_proto(array.shape))
    if array.size == 0:
        return proto
    if array.size == 1 or not any(array.strides):
        array = np.array([array.flat[0]], dtype.numpy)
    elif dtype is not dtypes.string:
        proto.tensor_content = array.astype(dtype.numpy, copy=False).tobytes()
        return proto
    list_values(array, proto)
    return proto


def list_values(array: np.ndarray, proto: Any) -> None:
    """Adds the elements to the field of a TensorProto that lists those of their type."""
    dtype, array = dtypes.as_dtype(array.dtype), array.ravel()
    values = array.view(np.uint16) if dtype is dtypes.float16 else array
    values = values.view(dtype.real_dtype.numpy) if dtype.is_complex else values
    getattr(proto, _VALUE_FIELDS.get(dtype.name, "int_val")).extend(values.tolist())
