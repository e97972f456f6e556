"""Between strings and numbers: formatting, parsing, raw bytes, CSV and base64."""

from __future__ import annotations

import binascii
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.formats.csv_fields import Columns, places_of
from fuseflow.formats.numbers import parse_numbers
from fuseflow.frontend.graph.building import BOOLS, COMPLEX, NUMBERS, make_operation, make_uniform_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.strings.mapping import as_bytes, call_with, for_all, for_each, make_string_op, string_op
from fuseflow.frontend.ops.strings.text_loops import read_base64
from fuseflow.ir import Value
from fuseflow.native.strings import pack, unpack
from fuseflow.refusals import invalid

__all__ = ["as_string", "decode_base64", "decode_csv", "decode_raw", "encode_base64", "string_to_number"]

_PARSED = (dtypes.float32, dtypes.float64, dtypes.int32, dtypes.int64)
_OTHER_BASE64 = bytes.maketrans(b"+/-_", b"-_+/")  # between the usual alphabet and the one that is safe in URLs


def _one_of(op_type: str, dtype: Any, allowed: Any) -> DType:
    if (dtype := as_dtype(dtype).base_dtype) not in allowed:
        raise TypeError(f"'{op_type}' gives {', '.join(sorted(each.name for each in allowed))}, not {dtype.name}")
    return dtype


@export("as_string", "strings.as_string")
@or_ragged("unary")
def as_string(
    input: Any,
    precision: int = -1,
    scientific: bool = False,
    shortest: bool = False,
    width: int = -1,
    fill: str = "",
    name: str | None = None,
) -> Tensor:
    """Each number or boolean as text, as `printf` writes it."""
    attrs: Any = {"precision": precision, "scientific": scientific, "shortest": shortest, "width": width, "fill": fill}
    return make_uniform_op("AsString", NUMBERS | BOOLS | COMPLEX, {"input": input}, name, **attrs)


@string_op("AsString", signature="T -> string; precision=-1 scientific=False shortest=False width=-1 fill=''")
def lower_as_string(
    b: Lowering, x: Value, *, precision: int, scientific: bool, shortest: bool, width: int, fill: str
) -> Any:
    is_float = x.dtype.kind in "fc"
    if (not is_float and (scientific or shortest or precision >= 0)) or (scientific and shortest):
        message = "precision and one of scientific and shortest may be given, and only for floating-point numbers"
        raise b.error(errors.InvalidArgumentError, message)
    if fill not in ("", " ", "0", "+", "-", "#"):
        raise b.error(errors.InvalidArgumentError, f"the fill {fill!r} is not supported")
    if x.dtype.kind == "b":
        return for_each(b, lambda flag: b"true" if flag else b"false", x)
    letter = "d" if not is_float else "g" if shortest else "e" if scientific else "f"
    form = f"%{fill}{str(width) * (width >= 0)}{f'.{precision}' * (precision >= 0)}{letter}".encode()

    def spelt(number: float) -> bytes:
        if math.isfinite(number):
            return form % number
        sign = "-" if math.copysign(1, number) < 0 else fill if fill in ("+", " ") else ""
        word = f"{sign}{abs(number)}"  # unlike Python, C gives a NaN its sign, and pads these with spaces
        return (word.ljust(width) if fill == "-" else word.rjust(width)).encode()

    def texts(numbers: np.ndarray) -> np.ndarray:
        return np.fromiter(map(form.__mod__ if np.isfinite(numbers).all() else spelt, numbers.tolist()), object)

    if x.dtype.kind == "c":
        return for_each(b, lambda z: b"(%s,%s)" % (spelt(z.real), spelt(z.imag)), x)
    return for_all(b, texts, x)


@export("string_to_number", "strings.to_number", "python.ops.string_ops.string_to_number")
def string_to_number(
    string_tensor: Any = None, out_type: Any = dtypes.float32, name: str | None = None, input: Any = None
) -> Tensor:
    """The number that each string spells."""
    inputs = {"string_tensor": renamed_argument("input", input, "string_tensor", string_tensor)}
    return make_string_op("StringToNumber", inputs, name, out_type=_one_of("StringToNumber", out_type, _PARSED))


@string_op("StringToNumber", signature="string -> out_type; out_type:type='float32'", dtype=dtype_attr("out_type"))
def lower_to_number(b: Lowering, x: Value, *, out_type: DType) -> Any:
    def parse(strings: np.ndarray) -> np.ndarray:
        numbers, bad = parse_numbers(strings, out_type.numpy)
        if bad >= 0:
            raise invalid(f"could not correctly convert string {strings[bad]!r} to {out_type.name}")
        return numbers

    return for_all(b, parse, x)


@export("decode_raw", "io.decode_raw")
def decode_raw(
    input_bytes: Any = None,
    out_type: Any = None,
    little_endian: bool = True,
    name: str | None = None,
    bytes: Any = None,
) -> Tensor:
    """The bytes of each string as a vector of numbers. All the strings must have one length."""
    if out_type is None:
        raise ValueError("decode_raw needs an out_type")
    inputs = {"bytes": renamed_argument("input_bytes", input_bytes, "bytes", bytes)}
    dtype = _one_of("DecodeRaw", out_type, NUMBERS | BOOLS | COMPLEX)
    return make_string_op("DecodeRaw", inputs, name, out_type=dtype, little_endian=bool(little_endian))


@string_op(
    "DecodeRaw",
    lambda op: op.inputs[0].shape.concatenate([None]),
    dtype_attr("out_type"),
    signature="string -> out_type; out_type:type little_endian=True",
)
def lower_decode_raw(b: Lowering, x: Value, *, out_type: DType, little_endian: bool) -> Any:
    dtype = out_type.numpy
    stored = np.dtype(np.uint8) if dtype.kind == "b" else dtype.newbyteorder("<" if little_endian else ">")

    def decode(strings: np.ndarray) -> list[np.ndarray]:
        if len(sizes := set(map(len, strings.flat))) > 1:
            raise invalid(f"all input strings must have the same size, but they have sizes {sorted(sizes)}")
        count, odd = divmod(max(sizes, default=0), dtype.itemsize)
        if odd:
            raise invalid(f"the length {max(sizes)} is not a multiple of {dtype.itemsize}, the size of {dtype.name}")
        return [np.frombuffer(b"".join(strings.flat), stored).astype(dtype).reshape(*strings.shape, count)]

    return b.host(decode, [x], [(dtype, [*x.shape, None])])


@export("decode_csv", "io.decode_csv")
def decode_csv(
    records: Any,
    record_defaults: Sequence[Any],
    field_delim: str = ",",
    use_quote_delim: bool = True,
    name: str | None = None,
    na_value: str = "",
    select_cols: Sequence[int] | None = None,
) -> list[Tensor]:
    """A tensor for each column of some lines. Its default gives its type; with an empty one, it is required."""
    columns = [] if select_cols is None else [int(column) for column in select_cols]
    if select_cols is not None and (len(columns) != len(record_defaults) or columns != sorted(set(columns))):
        raise ValueError("select_cols must be strictly increasing, and as long as record_defaults")
    if min(columns, default=0) < 0:
        raise ValueError("select_cols contains negative values.")
    with name_scope(name, "DecodeCSV", [records, *record_defaults]) as scope:
        inputs = [convert_to_tensor(records, dtypes.string, "records"), *map(convert_to_tensor, record_defaults)]
        for default in inputs[1:]:
            _one_of("DecodeCSV", default.dtype, (*_PARSED, dtypes.string))
            if (default.shape.with_rank_at_most(1).num_elements() or 0) > 1:
                raise ValueError(f"Shape of a default must be a length-0 or length-1 vector, not {default.shape}")
        attrs: Any = {"field_delim": field_delim, "use_quote_delim": bool(use_quote_delim), "na_value": na_value}
        return list(make_operation("DecodeCSV", inputs, scope, select_cols=columns, **attrs).outputs)


@string_op(
    "DecodeCSV",
    signature="string *OUT_TYPE -> *OUT_TYPE; field_delim=',' use_quote_delim=True na_value='' select_cols=[]",
    dtype=lambda op: [x.dtype.base_dtype for x in op.inputs[1:]],
)
def lower_decode_csv(
    b: Lowering, x: Value, *defaults: Value, field_delim: str, use_quote_delim: bool, na_value: str, select_cols: Any
) -> Any:
    if len(delimiter := as_bytes(field_delim)) != 1:
        raise b.error(errors.InvalidArgumentError, "field_delim should be only 1 char")
    if select_cols and len(select_cols) != len(defaults):
        raise b.error(errors.InvalidArgumentError, "select_cols must be as long as record_defaults")
    options = delimiter, use_quote_delim, as_bytes(na_value), select_cols
    groups, places = places_of([default.dtype for default in defaults])
    # An array for each type crosses from the host, since one for each field would cost more than parsing a record.
    types = [(dtype, [*x.shape, len(fields)]) for dtype, fields in groups.items()]
    known = [array for each in defaults if (array := b.known(each)) is not None and array.dtype == each.dtype]
    if len(known) < len(defaults):
        arrays = call_with(b, lambda records, *given: Columns(given, *options).parse(records), x, defaults, types)
    else:
        arrays = b.host(Columns(known, *options).parse, [x], types)
    return [b.pick(arrays[group], x.rank, column) for group, column in places]


@export("encode_base64", "io.encode_base64")
def encode_base64(input: Any, pad: bool = False, name: str | None = None) -> Tensor:
    """Each string in the base64 that is safe in URLs."""
    return make_string_op("EncodeBase64", {"input": input}, name, pad=bool(pad))


@string_op("EncodeBase64", signature="string -> string; pad=False")
def lower_encode_base64(b: Lowering, x: Value, *, pad: bool) -> Any:
    dropped = b"\n" if pad else b"\n="
    return for_each(b, lambda item: binascii.b2a_base64(item).translate(_OTHER_BASE64, dropped), x)


@export("decode_base64", "io.decode_base64")
def decode_base64(input: Any, name: str | None = None) -> Tensor:
    """The inverse of `encode_base64`, with or without padding."""
    return make_string_op("DecodeBase64", {"input": input}, name)


@string_op("DecodeBase64", signature="string -> string")
def lower_decode_base64(b: Lowering, x: Value) -> Any:
    def decode(items: np.ndarray) -> np.ndarray:
        data, offsets = pack(items)
        if (bad := read_base64(data, offsets, decoded := np.empty_like(data), ends := np.zeros_like(offsets))) >= 0:
            raise invalid(f"Invalid character, length or padding in base64: {items[bad][:80]!r}")
        return unpack(decoded, ends)

    return for_all(b, decode, x)
