"""The fields of any protocol buffers as tensors, and back."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import DecodeError

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.formats import files, schema
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.array_functions import host_op
from fuseflow.frontend.ops.strings.mapping import as_bytes, as_text

_ATTRS = "message_type:str field_names:strs descriptor_source='local://'"

# By a field's C++ type: the dtype that has its values, then others that may hold them.
_DTYPES = {
    1: "int32 int64", 2: "int64", 3: "uint32 uint64 int32 int64", 4: "uint64 int64", 5: "float64", 6: "float32 float64",
    7: "bool", 8: "int32", 9: "string", 10: "string",
}  # fmt: skip


@export("io.decode_proto")
def decode_proto(
    bytes: Any,
    message_type: str,
    field_names: Sequence[str],
    output_types: Sequence[Any],
    descriptor_source: str = "local://",
    message_format: str = "binary",
    sanitize: bool = False,
    name: str | None = None,
) -> tuple[Tensor, list[Tensor]]:
    """How many values each message has for each field, and for each field those values, padded with its default.

    `descriptor_source` is a file that holds a FileDescriptorSet, or "bytes://" and one, or "local://" for TensorFlow's
    own messages. A field that is a message gives its bytes. Every message is parsed whole, with `sanitize` or without.
    """
    attrs: Any = {"message_type": message_type, "field_names": list(field_names), "sanitize": bool(sanitize)}
    attrs |= {"descriptor_source": descriptor_source, "message_format": message_format}
    inputs = [convert_to_tensor(bytes, dtypes.string, "bytes")]
    made = make_operation("DecodeProtoV2", inputs, name, output_types=list(map(as_dtype, output_types)), **attrs)
    return made.outputs[0], list(made.outputs[1:])


@export("io.encode_proto")
def encode_proto(
    sizes: Any,
    values: Sequence[Any],
    field_names: Sequence[str],
    message_type: str,
    descriptor_source: str = "local://",
    name: str | None = None,
) -> Tensor:
    """The inverse of `decode_proto`."""
    attrs: Any = {
        "message_type": message_type,
        "field_names": list(field_names),
        "descriptor_source": descriptor_source,
    }
    return make_op("EncodeProto", [convert_to_tensor(sizes, dtypes.int32, "sizes"), *values], name, **attrs)


def _described(source: str, message_type: str, names: Sequence[str], types: Sequence[DType]) -> tuple[Any, list[Any]]:
    """The class of the messages, and the descriptors of these fields."""
    pool, given = schema.POOL, as_bytes(source)
    try:
        if given not in (b"local://", b""):
            data = given[len(b"bytes://") :] if given.startswith(b"bytes://") else files.read_bytes(as_text(given))
            pool = descriptor_pool.DescriptorPool()
            for file in descriptor_pb2.FileDescriptorSet.FromString(data).file:
                pool.Add(file)
        descriptor = pool.FindMessageTypeByName(message_type)
        fields = [descriptor.fields_by_name.get(name) or pool.FindExtensionByName(name) for name in names]
    except (DecodeError, KeyError, TypeError) as error:
        raise ValueError(f"No descriptor was found for {message_type} with the fields {names}: {error}") from None
    for field, dtype in zip(fields, types, strict=True):
        if dtype.name not in _DTYPES[field.cpp_type].split():
            raise ValueError(f"Incompatible type for the field {field.full_name}: {dtype.name}")
    return message_factory.GetMessageClass(descriptor), fields


def _is_repeated(field: Any) -> bool:
    return field.is_repeated if hasattr(field, "is_repeated") else field.label == field.LABEL_REPEATED


def _listed(field: Any, parsed: list[Any]) -> list[Any]:
    """For each message, the values that it has for a field."""
    if _is_repeated(field) and not field.is_extension:
        rows = list(map(operator.attrgetter(field.name), parsed))
    else:
        found = (dict(message.ListFields()).get(field) for message in parsed)
        rows = [[] if value is None else value if _is_repeated(field) else [value] for value in found]
    if field.message_type is None:
        return (
            [list(map(as_bytes, row)) for row in rows] if field.type == field.TYPE_STRING else [row[:] for row in rows]
        )
    if field.message_type.GetOptions().map_entry:
        entry: Any = message_factory.GetMessageClass(field.message_type)
        rows = [[entry(key=key, value=row[key]) for key in sorted(row)] for row in rows]
    return [[item.SerializeToString(deterministic=True) for item in row] for row in rows]


def _decoded_shapes(op: Operation) -> list[TensorShape]:
    count, outer = len(op.attrs["output_types"]), op.inputs[0].shape
    return [outer.concatenate([count])] + [outer.concatenate([None])] * count


@host_op(
    "DecodeProtoV2",
    signature=f"string -> sizes=int32 values=*output_types; {_ATTRS} output_types:types message_format='binary'"
    " sanitize=False",
    shape=_decoded_shapes,
    dtype=lambda op: [dtypes.int32, *op.attrs["output_types"]],
)
def _decode(
    strings: np.ndarray,
    *,
    message_type: str,
    field_names: Sequence[str],
    output_types: Sequence[DType],
    descriptor_source: str,
    message_format: str,
) -> list[np.ndarray]:
    kind, fields = _described(descriptor_source, message_type, field_names, output_types)
    if message_format not in ("binary", "text"):
        raise ValueError(f"message_format must be 'binary' or 'text', not {message_format!r}")
    try:
        parsed = [
            kind.FromString(x) if message_format == "binary" else text_format.Parse(x, kind()) for x in strings.flat
        ]
    except (DecodeError, text_format.ParseError) as error:
        raise errors.DataLossError(None, None, f"Unable to parse a {message_type}: {error}") from None
    sizes, columns = np.zeros((len(parsed), len(fields)), np.int32), []
    for i, field in enumerate(fields):
        rows = _listed(field, parsed)
        own = as_dtype(_DTYPES[field.cpp_type].split()[0]).numpy
        has_default = field.message_type is None and not _is_repeated(field)
        default = as_bytes(field.default_value) if has_default else b"" if own.kind == "O" else 0
        sizes[:, i] = list(map(len, rows))
        width = sizes[:, i].max(initial=1)
        column = np.full((len(rows), width), np.array(default, own))
        column[np.arange(width) < sizes[:, i, None]] = np.fromiter(itertools.chain.from_iterable(rows), own)
        columns.append(column.reshape(*strings.shape, width).astype(output_types[i].numpy))
    return [sizes.reshape(*strings.shape, len(fields)), *columns]


def _put(made: list[Any], field: Any, rows: list[list[Any]]) -> None:
    """Gives each message a row of values for a field."""
    rows = [list(map(bytes.decode, row)) for row in rows] if field.type == field.TYPE_STRING else rows
    name, is_extension, is_repeated, inner = field.name, field.is_extension, _is_repeated(field), field.message_type
    for message, values in zip(made, rows):
        held = message.Extensions[field] if is_extension else getattr(message, name)
        if inner is not None:
            for data in values:
                item: Any = message_factory.GetMessageClass(inner).FromString(data)
                if inner.GetOptions().map_entry:
                    message.MergeFrom(type(message)(**{name: {item.key: item.value}}))
                else:
                    (held.add() if is_repeated else held).MergeFromString(data)
        elif is_repeated:
            held.extend(values)
        elif values and is_extension:
            message.Extensions[field] = values[-1]
        elif values:
            setattr(message, name, values[-1])


@host_op(
    "EncodeProto",
    signature=f"int32 *Tinput_types -> bytes=string; {_ATTRS}",
    shape=lambda op: op.inputs[0].shape.with_rank_at_least(1)[:-1],
    dtype=always(dtypes.string),
)
def _encode(
    sizes: np.ndarray, *columns: np.ndarray, message_type: str, field_names: Sequence[str], descriptor_source: str
) -> np.ndarray:
    kind, fields = _described(descriptor_source, message_type, field_names, [as_dtype(x.dtype) for x in columns])
    if sizes.shape[-1:] != (len(fields),) or any(not x.ndim or x.shape[:-1] != sizes.shape[:-1] for x in columns):
        raise ValueError(f"sizes of shape {list(sizes.shape)} do not fit values of {[list(x.shape) for x in columns]}")
    if ((sizes < 0) | (sizes > [x.shape[-1] for x in columns])).any():
        raise ValueError("A size is negative, or larger than the number of values")
    count = math.prod(sizes.shape[:-1])
    made = [kind() for _ in range(count)]
    for field, column, lengths in zip(fields, columns, sizes.reshape(count, len(fields)).T.tolist()):
        own = as_dtype(_DTYPES[field.cpp_type].split()[0]).numpy
        rows = column.astype(own).reshape(count, column.shape[-1]).tolist()
        try:
            _put(made, field, [row[:length] for row, length in zip(rows, lengths)])
        except DecodeError as error:
            raise ValueError(f"A value is not a message of its field's type: {error}") from None
    encoded = [message.SerializePartialToString(deterministic=True) for message in made]
    return np.array(encoded, object).reshape(sizes.shape[:-1])


not_differentiable("DecodeProtoV2", "EncodeProto")
