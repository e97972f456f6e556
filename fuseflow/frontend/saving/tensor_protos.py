"""`tf.make_tensor_proto` and `tf.make_ndarray`."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow.dtypes import as_dtype
from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.formats.tensors import shape_to_proto, tensor_from_proto, tensor_to_proto
from fuseflow.frontend.graph.constant_arrays import to_array


@export("make_tensor_proto")
def make_tensor_proto(
    values: Any, dtype: Any = None, shape: Any = None, verify_shape: bool = False, allow_broadcast: bool = False
) -> Any:
    """A TensorProto of `values`. If `shape` has room for more, the last value fills the rest."""
    if isinstance(values, messages.TensorProto):
        return values
    array = to_array(values, None if dtype is None else as_dtype(dtype).base_dtype)
    if shape is None:
        return tensor_to_proto(array)
    shape = tuple(int(size) for size in shape)
    count = int(np.prod(shape))
    if (verify_shape and array.shape != shape) or (allow_broadcast and array.size not in (1, count)):
        raise TypeError(f"Expected Tensor's shape: {shape}, got {array.shape}.")
    if array.size > max(count, 1):
        raise ValueError(f"Too many elements provided. Takes at most {count}, but got {array.size}")
    if 1 < array.size < count:
        array = np.pad(array.ravel(), (0, count - array.size), "edge")
    proto = tensor_to_proto(array.ravel()[:count])
    proto.tensor_shape.CopyFrom(shape_to_proto(shape))
    return proto


@export("make_ndarray")
def make_ndarray(tensor: Any) -> np.ndarray:
    """The value of a TensorProto, in a new array."""
    return tensor_from_proto(tensor).copy()
