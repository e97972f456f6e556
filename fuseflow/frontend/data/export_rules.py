"""The ops of iterators and of datasets' functions that only fuseflow has, in those of TensorFlow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.frontend.control.tensor_array_export import list_length, stated_shape
from fuseflow.frontend.graph.registry import on_export
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef.unsupported import tensorflow_op
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import constant


def ragged_from_variant(types: Sequence[DType]) -> tuple[list[DType], dict[str, Any]]:
    """The output types and attrs of TensorFlow's node for a ragged tensor with such parts. It has the values last."""
    values, *splits = types
    attrs = {"input_ragged_rank": -1, "output_ragged_rank": len(splits), "Tvalues": values}
    return [*splits, values], attrs | {"Tsplits": splits[0] if splits else dtypes.int64}


@on_export("IteratorGetNext", when=lambda op: "sparse" in op.attrs or "ragged" in op.attrs)
def export_next_with_composites(op: Operation, handle: Tensor) -> list[Tensor]:
    """TensorFlow's iterators give a sparse or ragged tensor as one variant."""
    types, shapes = op.attrs["output_types"], op.attrs["output_shapes"]
    sparse, ragged = op.attrs.get("sparse", []), op.attrs.get("ragged", [])
    ends = {i: i + 3 for i in sparse} | dict(zip(ragged[::2], ragged[1::2]))
    places = [i for i in range(len(types)) if not any(start < i < end for start, end in ends.items())]
    given = [dtypes.variant if i in ends else types[i] for i in places]
    stated = [TensorShape(None) if i in ends else shapes[i] for i in places]

    def parts(i: int, x: Tensor) -> list[Tensor]:
        if i not in ends:
            return [x]
        if i in sparse:
            return tensorflow_op("DeserializeSparse", [x], types[i : i + 3])
        outputs, attrs = ragged_from_variant(types[i : ends[i]])
        *splits, values = tensorflow_op("RaggedTensorFromVariant", [x], outputs, **attrs)
        return [values, *splits]

    element = tensorflow_op("IteratorGetNext", [handle], given, output_types=given, output_shapes=stated)
    return [part for i, x in zip(places, element) for part in parts(i, x)]


@on_export("TensorArrayToParts")
def export_to_parts(op: Operation, flow: Tensor) -> list[Tensor]:
    [rows] = tensorflow_op("TensorListStack", [flow, stated_shape(op.attrs["element_shape"])], [op.attrs["dtype"]])
    return [arrays.fill([list_length(flow)], True), rows, constant(0, dtypes.int64)]


@on_export("TensorArrayFromParts")
def export_from_parts(op: Operation, marks: Tensor, rows: Tensor, shapes: Tensor) -> Tensor:
    return tensorflow_op("TensorListFromTensor", [rows, -1], [dtypes.variant])[0]
