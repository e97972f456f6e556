"""The ops of iterators and of datasets' functions that only fuseflow has, in those of TensorFlow."""

from __future__ import annotations

from fuseflow import dtypes
from fuseflow.frontend.control.tensor_array_export import list_length, stated_shape
from fuseflow.frontend.graph.registry import on_export
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef.unsupported import tensorflow_op
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import constant


@on_export("IteratorGetNext", when=lambda op: "sparse" in op.attrs)
def export_next_with_sparse(op: Operation, handle: Tensor) -> list[Tensor]:
    """TensorFlow's iterators give a sparse tensor as one variant."""
    sparse, types, shapes = (op.attrs[name] for name in ("sparse", "output_types", "output_shapes"))
    places = [i for i in range(len(types)) if i - 1 not in sparse and i - 2 not in sparse]
    given = [dtypes.variant if i in sparse else types[i] for i in places]
    stated = [TensorShape(None) if i in sparse else shapes[i] for i in places]
    element = tensorflow_op("IteratorGetNext", [handle], given, output_types=given, output_shapes=stated)
    return [
        part
        for i, x in zip(places, element)
        for part in (tensorflow_op("DeserializeSparse", [x], types[i : i + 3]) if i in sparse else [x])
    ]


@on_export("TensorArrayToParts")
def export_to_parts(op: Operation, flow: Tensor) -> list[Tensor]:
    [rows] = tensorflow_op("TensorListStack", [flow, stated_shape(op.attrs["element_shape"])], [op.attrs["dtype"]])
    return [arrays.fill([list_length(flow)], True), rows, constant(0, dtypes.int64)]


@on_export("TensorArrayFromParts")
def export_from_parts(op: Operation, marks: Tensor, rows: Tensor, shapes: Tensor) -> Tensor:
    return tensorflow_op("TensorListFromTensor", [rows, -1], [dtypes.variant])[0]
