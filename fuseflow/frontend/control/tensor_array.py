"""`tf.TensorArray`."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.control import tensor_array_ops as tensor_array_ops
from fuseflow.frontend.graph.building import convert_index, make_op, make_operation
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import maths
from fuseflow.frontend.ops.basic import identity, no_op


@dataclass
class _Shared:
    """What all versions of one array have in common. A write in a loop body thus tells the shape to those outside."""

    dtype: DType
    element_shape: TensorShape
    infer_shape: bool
    dynamic_size: bool
    handle: Tensor


@export("TensorArray")
class TensorArray:
    """A list of tensors, each written at most once. A write gives a new version, which later ops must use.

    `clear_after_read`, `tensor_array_name` and `colocate_with_first_write_call` are only hints.
    """

    def __init__(
        self,
        dtype: Any,
        size: Any = None,
        dynamic_size: bool | None = None,
        clear_after_read: bool | None = None,
        tensor_array_name: str | None = None,
        handle: Tensor | None = None,
        flow: Tensor | None = None,
        infer_shape: bool = True,
        element_shape: Any = None,
        colocate_with_first_write_call: bool = True,
        name: str | None = None,
    ) -> None:
        if (size is None) == (flow is None):
            raise ValueError("A TensorArray needs either a size or the flow of another, and not both")
        dtype = dtypes.as_dtype(dtype).base_dtype
        if flow is None:
            with name_scope(name, "TensorArray", [size]) as scope:
                size = _index("TensorArray", "size", size, 0)
                flow = make_op("TensorArray", [size], scope, dtype=dtype, dynamic_size=bool(dynamic_size))
        if not isinstance(flow, Tensor) or flow.dtype is not dtypes.variant:
            raise TypeError(f"flow must be the flow of a TensorArray, not {flow!r}")
        self.flow = flow
        handle = flow if handle is None else handle
        self._shared = _Shared(dtype, TensorShape(element_shape), bool(infer_shape), bool(dynamic_size), handle)

    @property
    def dtype(self) -> DType:
        return self._shared.dtype

    @property
    def element_shape(self) -> TensorShape:
        return self._shared.element_shape

    @property
    def dynamic_size(self) -> bool:
        return self._shared.dynamic_size

    @property
    def handle(self) -> Tensor:
        """A tensor that all versions of this array share. The contents go with `flow`."""
        return self._shared.handle

    def __repr__(self) -> str:
        return f"<tf.TensorArray '{self.flow.name}' element_shape={self.element_shape} dtype={self.dtype.name}>"

    @property
    def _type_spec(self) -> Any:
        from fuseflow.frontend.data.structure import TensorArraySpec

        return TensorArraySpec.from_value(self)

    def _with_flow(self, flow: Tensor, other: TensorArray | None = None) -> TensorArray:
        """Another version of this array. With `other`, it may turn out to be a version of that one instead."""
        version = copy.copy(self)
        version.flow = flow
        if other is not None and other._shared is not self._shared:
            version._shared = copy.copy(self._shared)
            version._shared.element_shape = self.element_shape.most_specific_compatible_shape(other.element_shape)
        return version

    def identity(self) -> TensorArray:
        """The same array, once the current control dependencies are done."""
        return self._with_flow(identity(self.flow))

    def size(self, name: str | None = None) -> Tensor:
        """The number of elements, written or not."""
        return make_op("TensorArraySize", [self.flow], name or "TensorArraySizeV3")

    def close(self, name: str | None = None) -> Operation:
        """An op that does nothing: an array's memory is freed after its last use."""
        with name_scope(name, "TensorArrayClose", [self.flow]) as scope:
            return no_op(scope)

    def grad(self, source: str, flow: Tensor | None = None, name: str | None = None) -> TensorArray:
        raise NotImplementedError("TensorArray.grad is not supported; tf.gradients goes through TensorArrays")

    # Reading

    def _reading(self, op_type: str, name: str | None, *inputs: Tensor) -> Tensor:
        attrs = {"dtype": self.dtype, "element_shape": self.element_shape}
        return make_operation(op_type, [self.flow, *inputs], name, None, **attrs).outputs[0]

    def read(self, index: Any, name: str | None = None) -> Tensor:
        """One element."""
        with name_scope(name, "TensorArrayReadV3", [self.flow, index]) as scope:
            return self._reading("TensorArrayRead", scope, _index("TensorArrayRead", "index", index, 0))

    def stack(self, name: str | None = None) -> Tensor:
        """All elements, along a new first axis."""
        with name_scope(name, "TensorArrayStack", [self.flow]):
            return self._reading("TensorArrayStack", name or "TensorArrayGatherV3")

    def gather(self, indices: Any, name: str | None = None) -> Tensor:
        """These elements, along a new first axis."""
        with name_scope(name, "TensorArrayGatherV3", [self.flow, indices]) as scope:
            return self._reading("TensorArrayGather", scope, _index("TensorArrayGather", "indices", indices, 1))

    def concat(self, name: str | None = None) -> Tensor:
        """All elements, joined along their first axis."""
        return self._reading("TensorArrayConcat", name or "TensorArrayConcatV3")

    # Writing

    def _writing(self, op_type: str, scope: str, inputs: list[Tensor], element_shape: TensorShape) -> TensorArray:
        shared = self._shared
        if not element_shape.is_compatible_with(shared.element_shape):
            raise ValueError(f"Inconsistent shapes: saw {element_shape} but expected {shared.element_shape}")
        if shared.infer_shape:
            shared.element_shape = shared.element_shape.merge_with(element_shape)
        attrs = {"dtype": shared.dtype, "element_shape": shared.element_shape, "infer_shape": shared.infer_shape}
        return self._with_flow(make_operation(op_type, [self.flow, *inputs], scope, None, **attrs).outputs[0])

    def _value(self, value: Any, min_rank: int) -> Tensor:
        tensor = convert_to_tensor(value, name="value", preferred_dtype=self.dtype)
        tensor.shape.with_rank_at_least(min_rank)
        return tensor

    def write(self, index: Any, value: Any, name: str | None = None) -> TensorArray:
        """The array with one element written."""
        with name_scope(name, "TensorArrayWrite", [self.flow, index, value]) as scope:
            index, value = _index("TensorArrayWrite", "index", index, 0), self._value(value, 0)
            return self._writing("TensorArrayWrite", scope, [index, value], value.shape)

    def unstack(self, value: Any, name: str | None = None) -> TensorArray:
        """The array with the rows of `value` as its first elements."""
        with name_scope(name, "TensorArrayUnstack", [self.flow, value]) as scope:
            value = self._value(value, 1)
            return self._writing("TensorArrayUnstack", scope, [value], value.shape[1:])

    def scatter(self, indices: Any, value: Any, name: str | None = None) -> TensorArray:
        """The array with the rows of `value` written at `indices`."""
        with name_scope(name, "TensorArrayScatter", [self.flow, indices, value]) as scope:
            indices, value = _index("TensorArrayScatter", "indices", indices, 1), self._value(value, 1)
            return self._writing("TensorArrayScatter", scope, [indices, value], value.shape[1:])

    def split(self, value: Any, lengths: Any, name: str | None = None) -> TensorArray:
        """The array with consecutive pieces of `value`, of these lengths, as its elements."""
        with name_scope(name, "TensorArraySplit", [self.flow, value, lengths]) as scope:
            value, lengths = self._value(value, 1), _index("TensorArraySplit", "lengths", lengths, 1)
            known = constant_value(lengths)
            length = int(known[0]) if known is not None and len(set(known)) == 1 and known[0] >= 0 else None
            shape = TensorShape([length]).concatenate(value.shape[1:])
            return self._writing("TensorArraySplit", scope, [value, maths.cast(lengths, dtypes.int64)], shape)


def _index(op_type: str, parameter: str, value: Any, rank: int) -> Tensor:
    tensor = convert_index(op_type, parameter, value)
    if tensor.shape.rank not in (rank, None):
        raise ValueError(f"The {parameter} of '{op_type}' must have rank {rank}, but has shape {tensor.shape}")
    return tensor
