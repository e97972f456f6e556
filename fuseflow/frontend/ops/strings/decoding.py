"""Between strings and numbers: formatting, parsing, raw bytes, CSV and base64."""

from __future__ import annotations

import base64
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import BOOLS, COMPLEX, NUMBERS, make_operation, make_uniform_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.strings.mapping import as_bytes, for_each, make_string_op, string_op
from fuseflow.ir import Value

__all__ = ["as_string", "decode_base64", "decode_csv", "decode_raw", "encode_base64", "string_to_number"]

_PARSED = (dtypes.float32, dtypes.float64, dtypes.int32, dtypes.int64)
_SPECIAL_IN_CSV = re.compile(rb'["\r\n]')
_BASE64 = re.compile(rb"(?:[\w-]{4})*+(?:[\w-]{2}(?:==)?|[\w-]{3}=?)?")


def _invalid(message: str) -> errors.InvalidArgumentError:
    return errors.InvalidArgumentError(None, None, message)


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
    if x.dtype.kind == "c":
        return for_each(b, lambda z: b"(%s,%s)" % (form % z.real, form % z.imag), x)
    return for_each(b, form.__mod__, x)


def parse_number(text: bytes, dtype: np.dtype) -> int | float:
    """A number of this type. It raises ValueError if the text is anything else."""
    if b"_" in text:
        raise ValueError(text)
    if dtype.kind == "f":
        if text.isspace():
            return 0.0  # as in TensorFlow, where "1, ,3" is a row of three floats
        return float.fromhex(text.decode()) if b"x" in text.lower() else float(text)
    if b"+" in text or not -(limit := 1 << 8 * dtype.itemsize - 1) <= (number := int(text)) < limit:
        raise ValueError(text)
    return number


@export("string_to_number", "strings.to_number", "python.ops.string_ops.string_to_number")
def string_to_number(
    string_tensor: Any = None, out_type: Any = dtypes.float32, name: str | None = None, input: Any = None
) -> Tensor:
    """The number that each string spells."""
    inputs = {"string_tensor": renamed_argument("input", input, "string_tensor", string_tensor)}
    return make_string_op("StringToNumber", inputs, name, out_type=_one_of("StringToNumber", out_type, _PARSED))


@string_op("StringToNumber", signature="string -> out_type; out_type:type='float32'", dtype=dtype_attr("out_type"))
def lower_to_number(b: Lowering, x: Value, *, out_type: DType) -> Any:
    def parse(text: bytes) -> int | float:
        try:
            return parse_number(text, out_type.numpy)
        except ValueError:
            raise _invalid(f"could not correctly convert string {text!r} to {out_type.name}") from None

    return for_each(b, parse, x)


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
            raise _invalid(f"all input strings must have the same size, but they have sizes {sorted(sizes)}")
        count, odd = divmod(max(sizes, default=0), dtype.itemsize)
        if odd:
            raise _invalid(f"the length {max(sizes)} is not a multiple of {dtype.itemsize}, the size of {dtype.name}")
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


def _fields(line: bytes, delimiter: bytes, has_quotes: bool) -> Iterator[bytes]:
    """Line ends before a field are skipped. Anywhere else, they must be within quotes."""
    if not _SPECIAL_IN_CSV.search(line):
        yield from line.split(delimiter) if line else ()
        return
    mark, position = re.escape(delimiter), 0
    text = rb'"((?:[^"]|"")*+)"|([^"\r\n%s]*)' if has_quotes else rb"(?!)()|([^\r\n%s]*)"
    field = re.compile(rb"[\r\n]*+(?:\Z|(?:%s)(?:%s|\Z))" % (text % mark, mark))
    while match := field.match(line, position):
        if match.lastindex is None:
            yield from [b""] if line.endswith(delimiter) else ()
            return
        yield match[2] if match[1] is None else match[1].replace(b'""', b'"')
        position = match.end()
    rule = "a quote must enclose a whole field, and one inside it must be doubled"
    if re.search(rb"[\r\n]", line):
        rule = f"an unquoted field cannot hold a line end, so strip the record's own; {rule}"
    raise _invalid(f"{rule}: {line!r}")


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
    missing = (b"", as_bytes(na_value))
    needed = max(select_cols) + 1 if select_cols else None  # what follows the last selected field is not checked

    def value_of(text: bytes, default: np.ndarray, where: str) -> Any:
        if text in missing:
            if default.size != 1:
                raise _invalid(f"{where} is required but missing!")
            return default.item()
        try:
            return text if default.dtype == object else parse_number(text, default.dtype)
        except ValueError:
            raise _invalid(f"{where} is not a valid {default.dtype.name}: {text!r}") from None

    def decode(lines: np.ndarray, *defaults: np.ndarray) -> list[np.ndarray]:
        columns: list[list[Any]] = [[] for _ in defaults]
        for number, line in enumerate(lines.flat):
            fields = list(itertools.islice(_fields(line, delimiter, use_quote_delim), needed))
            fields = [fields[i] for i in select_cols if i < len(fields)] if select_cols else fields
            if len(fields) != len(defaults):
                raise _invalid(f"Expect {len(defaults)} fields but have {len(fields)} in record {number}")
            for i, text in enumerate(fields):
                columns[i].append(value_of(text, defaults[i], f"Field {i} in record {number}"))
        return [np.array(column, default.dtype).reshape(lines.shape) for column, default in zip(columns, defaults)]

    return b.host(decode, [x, *defaults], [(default.dtype, x.shape) for default in defaults])


@export("encode_base64", "io.encode_base64")
def encode_base64(input: Any, pad: bool = False, name: str | None = None) -> Tensor:
    """Each string in the base64 that is safe in URLs."""
    return make_string_op("EncodeBase64", {"input": input}, name, pad=bool(pad))


@string_op("EncodeBase64", signature="string -> string; pad=False")
def lower_encode_base64(b: Lowering, x: Value, *, pad: bool) -> Any:
    return for_each(b, lambda item: base64.urlsafe_b64encode(item).rstrip(b"" if pad else b"="), x)


@export("decode_base64", "io.decode_base64")
def decode_base64(input: Any, name: str | None = None) -> Tensor:
    """The inverse of `encode_base64`, with or without padding."""
    return make_string_op("DecodeBase64", {"input": input}, name)


@string_op("DecodeBase64", signature="string -> string")
def lower_decode_base64(b: Lowering, x: Value) -> Any:
    def decode(item: bytes) -> bytes:
        if not _BASE64.fullmatch(item):
            raise _invalid(f"Invalid character, length or padding in base64: {item[:80]!r}")
        return base64.urlsafe_b64decode(item + b"==")

    return for_each(b, decode, x)
