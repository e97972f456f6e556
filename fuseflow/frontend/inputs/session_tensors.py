"""Tensors that a session keeps from one run to later ones, which name them by handles."""

from __future__ import annotations

import itertools
import weakref
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.shape_rules import always, dtype_attr, scalar, unknown
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.inputs.handles import output_types, stateful_op
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.frontend.ops.basic import placeholder
from fuseflow.ir import Value
from fuseflow.refusals import invalid

HOST = "/job:localhost/replica:0/task:0/device:CPU:0"  # where they are kept


class _Kept:
    def __init__(self) -> None:
        self.arrays: dict[bytes, np.ndarray] = {}
        self.numbers = itertools.count()

    @staticmethod
    def of(resources: Resources) -> _Kept:
        resources.check_open()
        return resources.ensure(b":session tensors", _Kept)

    def find(self, handle: bytes) -> np.ndarray:
        if handle not in self.arrays:
            raise invalid(f"{handle!r} names a tensor that is not in the session")
        return self.arrays[handle]


def _forget(resources: Resources, handle: bytes) -> None:
    if not resources.is_closed:
        _Kept.of(resources).arrays.pop(handle, None)


@export("python.ops.session_ops.TensorHandle")
class TensorHandle:
    """What fetching the result of `get_session_handle` gives. It can be fed in place of the value.

    The tensor is deleted with this object, unless `get_raw_handle` has been called.
    """

    def __init__(self, handle: bytes, resources: Resources) -> None:
        self.handle, self._resources = handle.decode(), resources
        self._delete = weakref.finalize(self, _forget, resources, handle)

    def __str__(self) -> str:
        return self.handle

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.array(_Kept.of(self._resources).find(self.handle.encode()), dtype)

    def _check_owned(self) -> None:
        if not self._delete.alive:
            raise TypeError(f"This object no longer owns {self.handle}: it has been deleted, or given out raw")

    def eval(self) -> Any:
        self._check_owned()
        return self.__array__()[()]

    def delete(self) -> None:
        self._check_owned()
        self._delete()

    def get_raw_handle(self) -> str:
        self._delete.detach()
        return self.handle


@export("get_session_handle")
def get_session_handle(data: Tensor, name: str | None = None) -> Tensor:
    """Fetching it leaves the value in the session, and gives a TensorHandle."""
    if not isinstance(data, Tensor):
        raise TypeError(f"`data` must be a Tensor, not {data!r}")
    return make_op("GetSessionHandle", [data], name)


@export("get_session_tensor")
def get_session_tensor(handle: Any, dtype: Any, name: str | None = None) -> tuple[Tensor, Tensor]:
    """A placeholder to feed the string of any handle, and that handle's tensor."""
    holder = placeholder(dtypes.string)
    return holder, make_op("GetSessionTensor", [holder], name, dtype=dtypes.as_dtype(dtype).base_dtype)


@export("delete_session_tensor")
def delete_session_tensor(handle: Any, name: str | None = None) -> tuple[Tensor, Operation]:
    """A placeholder to feed the string of any handle, and the op that deletes that handle's tensor."""
    holder = placeholder(dtypes.string)
    return holder, make_op("DeleteSessionTensor", [holder], name)


@stateful_op("GetSessionHandle", scalar, always(dtypes.string), signature="T -> handle=string")
def lower_keep(b: Lowering, x: Value) -> Any:
    resources, name = b.inputs.resources, b.op.name

    def keep(array: np.ndarray) -> list[np.ndarray]:
        kept = _Kept.of(resources)
        kept.arrays[handle := f"{name};{next(kept.numbers)};{HOST}".encode()] = np.array(array)
        return [np.array(handle, object)]

    return b.host(keep, [x], output_types(b))


@stateful_op("GetSessionTensor", unknown, dtype_attr("dtype"), signature="string -> value=dtype; dtype:type")
def lower_recall(b: Lowering, handle: Value, *, dtype: dtypes.DType) -> Any:
    resources = b.inputs.resources

    def recall(handle: np.ndarray) -> list[np.ndarray]:
        if (array := _Kept.of(resources).find(handle.item())).dtype != dtype.numpy:
            raise invalid(f"The tensor is of type {dtypes.as_dtype(array.dtype).name}, not {dtype.name}")
        return [array.copy()]

    return b.host(recall, [b.conform(handle, [])], output_types(b))


@stateful_op("DeleteSessionTensor", signature="string ->")
def lower_delete(b: Lowering, handle: Value) -> Any:
    resources = b.inputs.resources

    def delete(handle: np.ndarray) -> list[np.ndarray]:
        _Kept.of(resources).find(handle.item())
        _forget(resources, handle.item())
        return []

    return b.host(delete, [b.conform(handle, [])], [])
