"""Tensors and sparse tensors as strings and back, and strings that are compressed or in JSON."""

from __future__ import annotations

import functools
import math
import zlib
from contextlib import suppress
from typing import Any

import numpy as np
from google.protobuf import json_format
from google.protobuf.message import DecodeError

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.formats import messages, varints
from fuseflow.formats.tensors import shape_from_proto, shape_to_proto, tensor_from_proto
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import not_differentiable
from fuseflow.frontend.graph.shape_rules import always, dtype_attr, scalar, unknown
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, as_sparse
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.array_functions import check_entries, host_op, shaped, sparse_shapes
from fuseflow.frontend.ops.strings.mapping import for_each, make_string_op, string_op
from fuseflow.ir import Value

_STRING = always(dtypes.string)
_SERIALIZES = "int64 T int64 -> serialized_sparse=out_type; out_type:type='string'"
_SPARSE_OUTPUTS = "sparse_indices=int64 sparse_values=dtype sparse_shape=int64; dtype:type"
_WINDOW_BITS = {"ZLIB": zlib.MAX_WBITS, "GZIP": zlib.MAX_WBITS + 16}
_CONTENT_TAG = b"\x22"  # of a TensorProto's field `tensor_content`
MAX_REMEMBERED_HEADS = 1024


@export("serialize_tensor", "io.serialize_tensor")
def serialize_tensor(tensor: Any, name: str | None = None) -> Tensor:
    """The bytes of its TensorProto."""
    return make_op("SerializeTensor", {"tensor": tensor}, name)


@functools.lru_cache(MAX_REMEMBERED_HEADS)
def _head(dtype: np.dtype, shape: tuple[int, ...]) -> bytes:
    """What comes before the numbers of a TensorProto. Protobuf would take longer, and copy them twice."""
    head = messages.TensorProto(dtype=int(as_dtype(dtype)), tensor_shape=shape_to_proto(shape)).SerializeToString()
    length = math.prod(shape) * dtype.itemsize
    return head + _CONTENT_TAG + varints.encode(length) if length else head


@functools.lru_cache(MAX_REMEMBERED_HEADS)
def _layout(start: bytes, dtype: np.dtype) -> tuple[bytes, Any, int]:
    """The head, shape and length of the TensorProto of numbers that begins so. If none does, the length is -1."""
    with suppress(DecodeError):
        shape = shape_from_proto(messages.TensorProto.FromString(start).tensor_shape)
        if dtype.kind in "iufc" and shape is not None and None not in shape:
            sizes: Any = shape
            return (head := _head(dtype, shape)), shape, len(head) + math.prod(sizes) * dtype.itemsize
    return b"", None, -1


def _serialized(array: np.ndarray, packs_strings: bool = False) -> bytes:
    if array.dtype != object:
        return b"".join([_head(array.dtype, array.shape), array.ravel().data])
    proto = messages.TensorProto(dtype=int(dtypes.string), tensor_shape=shape_to_proto(array.shape))
    if packs_strings:
        proto.tensor_content = b"".join([*map(varints.encode, map(len, array.flat)), *array.flat])
    else:
        proto.string_val.extend(array.flat)
    return proto.SerializeToString()


host_op("SerializeTensor", signature="T -> serialized=string", shape=scalar, dtype=_STRING)(_serialized)


@export("parse_tensor", "io.parse_tensor")
def parse_tensor(serialized: Any, out_type: Any, name: str | None = None) -> Tensor:
    """The inverse of `serialize_tensor`."""
    return make_string_op("ParseTensor", {"serialized": serialized}, name, out_type=as_dtype(out_type).base_dtype)


def _parsed(data: bytes, dtype: DType) -> np.ndarray:
    """A read-only array. As `_serialized` writes it, the fourth byte is the length of the shape."""
    if len(data) > 3:
        head, shape, length = _layout(data[: 4 + data[3]], dtype.numpy)
        if len(data) == length and data.startswith(head):
            return np.ndarray(shape, dtype.numpy, data, len(head))
    try:
        array = tensor_from_proto(messages.TensorProto.FromString(data))
    except (DecodeError, TypeError):
        raise ValueError(f"Could not parse {data[:40]!r} as a TensorProto") from None
    if array.dtype != dtype.numpy:
        raise ValueError(f"Type mismatch: the parsed tensor has type {as_dtype(array.dtype).name}, not {dtype.name}")
    return array


@host_op("ParseTensor", signature="string -> out_type; out_type:type", shape=unknown, dtype=dtype_attr("out_type"))
def _parse_tensor(serialized: np.ndarray, *, out_type: DType) -> np.ndarray:
    if serialized.ndim:
        raise ValueError(f"Expected `serialized` to be a scalar, but it has shape {list(serialized.shape)}")
    return _parsed(serialized.item(), out_type).copy()


def _serialize(op_type: str, sp_input: Any, name: str | None, out_type: Any) -> Tensor:
    if as_dtype(out_type) is not dtypes.string:
        raise NotImplementedError(f"'{op_type}' supports only tf.string as out_type, not {out_type!r}")
    return make_op(op_type, list(as_sparse(sp_input)._parts), name, out_type=dtypes.string)


@export("serialize_sparse", "io.serialize_sparse")
def serialize_sparse(sp_input: Any, name: str | None = None, out_type: Any = dtypes.string) -> Tensor:
    """Three strings: its serialized indices, values and shape."""
    return _serialize("SerializeSparse", sp_input, name, out_type)


@host_op("SerializeSparse", signature=_SERIALIZES, shape=shaped([3]), dtype=_STRING, ranks=[2, 1, 1])
def _serialize_sparse(*parts: np.ndarray) -> np.ndarray:
    return np.array([_serialized(part, packs_strings=True) for part in parts], object)


@export("serialize_many_sparse", "io.serialize_many_sparse")
def serialize_many_sparse(sp_input: Any, name: str | None = None, out_type: Any = dtypes.string) -> Tensor:
    """What `serialize_sparse` gives for each slice along the first axis. The entries must be in order."""
    return _serialize("SerializeManySparse", sp_input, name, out_type)


@host_op("SerializeManySparse", signature=_SERIALIZES, shape=shaped([None, 3]), dtype=_STRING, ranks=[2, 1, 1])
def _serialize_many(indices: np.ndarray, values: np.ndarray, shape: np.ndarray) -> np.ndarray:
    if len(shape) < 2:
        raise ValueError(f"the rank of its input must be at least 2, but is {len(shape)}")
    check_entries(indices, values, shape, is_ordered=True)
    bounds = np.searchsorted(indices[:, 0], np.arange(shape[0] + 1)).tolist()
    inner, sizes = indices[:, 1:].copy(), _serialized(shape[1:])
    rows = [(_serialized(inner[row]), _serialized(values[row], True), sizes) for row in map(slice, bounds, bounds[1:])]
    return np.array(rows, object).reshape(-1, 3)


@export("deserialize_many_sparse", "io.deserialize_many_sparse")
def deserialize_many_sparse(
    serialized_sparse: Any, dtype: Any, rank: int | None = None, name: str | None = None
) -> SparseTensor:
    """Stacks serialized SparseTensors of one rank. `rank` is that of the result, whose sizes are the largest."""
    inputs = {"serialized_sparse": serialized_sparse}
    indices, values, shape = make_string_op("DeserializeManySparse", inputs, name, dtype=as_dtype(dtype).base_dtype)
    indices.set_shape([None, rank])
    shape.set_shape([rank])
    return SparseTensor(indices, values, shape)


def _deserializing_op(op_type: str, input: str, shape: Any) -> Any:
    def shapes(op: Operation) -> list[TensorShape]:
        op.inputs[0].shape.assert_is_compatible_with(shape)
        return sparse_shapes(None)

    return host_op(
        op_type,
        signature=f"{input} -> {_SPARSE_OUTPUTS}",
        shape=shapes,
        dtype=lambda op: [dtypes.int64, op.attrs["dtype"], dtypes.int64],
    )


@_deserializing_op("DeserializeSparse", "Tserialized", None)
@_deserializing_op("DeserializeManySparse", "string", [None, 3])
def _deserialize(serialized: np.ndarray, *, dtype: DType) -> list[Any]:
    if serialized.shape[-1:] != (3,) or not serialized.size:
        raise ValueError(f"it needs at least one row of 3 strings, but its input has shape {list(serialized.shape)}")
    columns, parsed = serialized.reshape(-1, 3).T.tolist(), functools.cache(_parsed)  # the shapes are mostly equal
    indices, values = [_parsed(x, dtypes.int64) for x in columns[0]], [_parsed(x, dtype) for x in columns[1]]
    shapes = [parsed(x, dtypes.int64) for x in columns[2]]
    for places, entries, shape in zip(indices, values, shapes):
        if places.shape != entries.shape + shape.shape or entries.ndim != 1 or shape.ndim != 1:
            check_entries(places, entries, shape)
    if len(ranks := set(map(len, shapes))) > 1:
        raise ValueError(f"Inconsistent rank across SparseTensors: they have the ranks {sorted(ranks)}")
    owners = np.repeat(np.arange(len(values)), [*map(len, values)])
    inner, sizes, batch = np.concatenate(indices), np.array(shapes), serialized.shape[:-1]
    if (sizes < 0).any() or ((inner < 0) | (inner >= sizes[owners])).any():
        for parts in zip(indices, values, shapes):
            check_entries(*parts)
    outer = np.indices(batch).reshape(len(batch), len(values)).T[owners]
    return [np.hstack([outer, inner]), np.concatenate(values), [*batch, *sizes.max(0)]]


@export("decode_compressed", "io.decode_compressed")
def decode_compressed(bytes: Any, compression_type: str = "", name: str | None = None) -> Tensor:
    """Each string without its compression: "ZLIB", "GZIP" or none."""
    return make_string_op("DecodeCompressed", {"bytes": bytes}, name, compression_type=compression_type)


@string_op("DecodeCompressed", signature="string -> string; compression_type=''")
def lower_decode_compressed(b: Lowering, x: Value, *, compression_type: str) -> Any:
    def decompress(data: bytes) -> bytes:
        try:
            return zlib.decompressobj(_WINDOW_BITS[compression_type]).decompress(data)
        except zlib.error as error:
            raise errors.DataLossError(None, None, f"the data is not {compression_type}: {error}") from None

    if compression_type and compression_type not in _WINDOW_BITS:
        raise b.error(errors.InvalidArgumentError, f"compression_type is ZLIB, GZIP or empty, not {compression_type!r}")
    return for_each(b, decompress, x) if compression_type else x


@export("decode_json_example", "io.decode_json_example")
def decode_json_example(json_examples: Any, name: str | None = None) -> Tensor:
    """Each Example in JSON, as the binary one that `parse_example` takes."""
    return make_string_op("DecodeJSONExample", {"json_examples": json_examples}, name)


@string_op("DecodeJSONExample", signature="string -> binary_examples=string")
def lower_decode_json_example(b: Lowering, x: Value) -> Any:
    def convert(text: bytes) -> bytes:
        try:
            return json_format.Parse(text, messages.Example()).SerializeToString(deterministic=True)
        except (json_format.ParseError, UnicodeDecodeError) as error:
            raise errors.InvalidArgumentError(None, None, f"Error while parsing JSON: {error}") from None

    return for_each(b, convert, x)


not_differentiable(
    "SerializeTensor",
    "ParseTensor",
    "SerializeSparse",
    "SerializeManySparse",
    "DeserializeSparse",
    "DeserializeManySparse",
)
