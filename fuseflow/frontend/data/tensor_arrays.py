"""A TensorArray as three plain tensors, in which form it passes from one of a dataset's steps to the next.

They are the marks, the buffer and the shapes of control/elements.py. A scalar stands for one that the array lacks.
"""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.frontend.control.elements import Elements
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Value
from fuseflow.ir.program import INT64

PART_SHAPES = (TensorShape([None]), TensorShape(None), TensorShape(None))


def parts_of(array: TensorArray) -> list[Tensor]:
    if array.flow.op.type == "TensorArrayFromParts":
        return array.flow.op.inputs
    return make_op("TensorArrayToParts", [array.flow], dtype=array.dtype, element_shape=array.element_shape)


@op("TensorArrayToParts", shape=lambda op: PART_SHAPES, dtype=lambda op: [dtypes.bool, op.attrs["dtype"], dtypes.int64])
def lower_to_parts(b: Lowering, array: Elements, *, dtype: DType) -> list[Any]:
    def rows(x: Value | None, of_type: Any) -> Value:
        return b.zeros([], of_type) if x is None else b.narrow(x, 0, 0, array.length)

    return [array._written(b), rows(array.buffer, dtype.numpy), rows(array.shapes, INT64)]


@op("TensorArrayFromParts", shape=scalar, dtype=always(dtypes.variant))
def lower_from_parts(b: Lowering, marks: Value, buffer: Value, shapes: Value, *, dynamic_size: bool) -> Elements:
    [size] = marks.shape
    rows, sizes = (b.conform(x, [size, *x.shape[1:]]) if x.rank else None for x in (buffer, shapes))
    return Elements(size, dynamic_size, None, None, marks, rows, sizes)


not_differentiable("TensorArrayToParts", "TensorArrayFromParts")
