"""Between encoded strings and code points."""

from __future__ import annotations

import codecs
import functools
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op, make_uniform_op
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.registry import not_differentiable
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always, same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.array_functions import check_splits, host_op, splits_of
from fuseflow.frontend.ops.strings.mapping import make_string_op
from fuseflow.frontend.ops.strings.pieces import with_new_rows
from fuseflow.frontend.ops.strings.text_loops import REPLACEMENT, decode_utf8, encode_points
from fuseflow.frontend.ragged.conversions import with_ragged_rank
from fuseflow.frontend.ragged.gathering import known_rank
from fuseflow.frontend.ragged.tensor import as_dense_or_ragged, cut, index_type_of
from fuseflow.native.strings import pack, unpack

_ERRORS = "errors='replace' replacement_char=65533"
_DECODING = f"input_encoding:str {_ERRORS} replace_control_characters=False"
_LAST_CONTROL, _LAST_CODE_POINT = 0x1F, 0x10FFFF
_UNIT_BYTES = {"UTF-8": 1, "UTF-16-BE": 2, "UTF-32-BE": 4}

# Valid text decodes to no surrogate, so one stands for each run of invalid bytes, and tells its length.
_SURROGATES, _MARK = range(0xD800, 0xE000), "fuseflow.mark"


def _mark(error: Any) -> tuple[str, int]:
    return chr(_SURROGATES[error.end - error.start]), error.end


codecs.register_error(_MARK, _mark)

# ISO 15924's codes, in the order of ICU's numbers. A dash stands for one that no character has.
_SCRIPTS = """
    Zyyy Zinh Arab Armn Beng Bopo Cher Copt Cyrl Dsrt Deva Ethi Geor Goth Grek Gujr Guru Hani Hang Hebr Hira Knda
    Kana Khmr Laoo Latn Mlym Mong Mymr Ogam Ital Orya Runr Sinh Syrc Taml Telu Thaa Thai Tibt Cans Yiii Tglg Hano
    Buhd Tagb Brai Cprt Limb Linb Osma Shaw Tale Ugar - Bugi Glag Khar Sylo Talu Tfng Xpeo Bali Batk - Brah Cham - -
    - - Egyp - - - Hmng Hung - Java Kali - - Lepc Lina Mand - Mero Nkoo Orkh Perm Phag Phnx Plrd - - - - - - Vaii -
    Xsux - Zzzz Cari - Lana Lyci Lydi Olck Rjng Saur Sgnw Sund - Mtei Armi Avst Cakm - Kthi Mani Phli Phlp - Prti
    Samr Tavt - - Bamu Lisu - Sarb Bass Dupl Elba Gran - - Mend Merc Narb Nbat Palm Sind Wara - - Mroo Nshu Shrd
    Sora Takr Tang - Hluw Khoj Tirh Aghb Mahj Ahom Hatr Modi Mult Pauc Sidd Adlm Bhks Marc Newa Osge - - - Gonm Soyo
    Zanb Dogr Gong Maka Medf Rohg Sogd Sogo
""".split()  # noqa: SIM905


def _policy(errors: str, replacement_char: int, **others: Any) -> dict[str, Any]:
    if errors not in ("strict", "replace", "ignore"):
        raise ValueError(f"errors must be 'strict', 'replace' or 'ignore', not {errors!r}")
    if others.get("output_encoding", "UTF-8") not in _UNIT_BYTES:
        raise ValueError(f"Strings are encoded as UTF-8, UTF-16-BE or UTF-32-BE, not {others['output_encoding']!r}")
    if not 0 <= replacement_char <= _LAST_CODE_POINT:
        raise ValueError(f"replacement_char must be a code point, not {replacement_char}")
    return {"errors": errors, "replacement_char": int(replacement_char), **others}


def _decode(op_type: str, input: Any, name: str | None, attrs: dict[str, Any]) -> list[Any]:
    def rows(vector: Tensor) -> list[Any]:
        splits, *columns = make_op(op_type, [vector], Tsplits=dtypes.int64, **attrs)
        return [cut(column, splits) for column in columns]

    with name_scope(name, op_type, [input]):
        return with_new_rows(input, rows)


@export("strings.unicode_decode")
def unicode_decode(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = REPLACEMENT,
    replace_control_characters: bool = False,
    name: str | None = None,
) -> Any:
    """Each string as a row of code points. `errors` says whether bad bytes fail the run, are replaced or dropped."""
    attrs = {"input_encoding": input_encoding, "replace_control_characters": bool(replace_control_characters)}
    return _decode("UnicodeDecode", input, name, _policy(errors, replacement_char, **attrs))[0]


@export("strings.unicode_decode_with_offsets")
def unicode_decode_with_offsets(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = REPLACEMENT,
    replace_control_characters: bool = False,
    name: str | None = None,
) -> tuple[Any, ...]:
    """What `unicode_decode` gives, and at which byte of its string each character starts."""
    attrs = {"input_encoding": input_encoding, "replace_control_characters": bool(replace_control_characters)}
    return tuple(_decode("UnicodeDecodeWithOffsets", input, name, _policy(errors, replacement_char, **attrs)))


@export("strings.unicode_encode")
def unicode_encode(
    input: Any,
    output_encoding: str,
    errors: str = "replace",
    replacement_char: int = REPLACEMENT,
    name: str | None = None,
) -> Any:
    """Each row of code points, along the last axis, as a string."""
    attrs = _policy(errors, replacement_char, output_encoding=output_encoding)

    def encoded(x: Any) -> Any:
        if x.ragged_rank > 1:
            return x.with_values(encoded(x.values))
        return make_op("UnicodeEncode", [x.values, x.row_splits], **attrs)

    with name_scope(name, "UnicodeEncode", [input]):
        x = as_dense_or_ragged(input, dtypes.int32, name="input")
        if not (rank := known_rank(x, "the code points")):
            raise ValueError("The rank of the code points must be at least 1.")
        if rank == 1:
            return encoded(with_ragged_rank(x[None], 1, dtypes.int64))[0]
        strings = encoded(with_ragged_rank(x, rank - 1, index_type_of(x)))
        if isinstance(x, Tensor) and rank > 2:
            return arrays.reshape(strings.flat_values, arrays.shape(x)[:-1])
        return strings


@export("strings.unicode_split")
def unicode_split(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = REPLACEMENT,
    name: str | None = None,
) -> Any:
    """Each string as a row of its characters, in the same encoding."""
    return unicode_split_with_offsets(input, input_encoding, errors, replacement_char, name)[0]


@export("strings.unicode_split_with_offsets")
def unicode_split_with_offsets(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = REPLACEMENT,
    name: str | None = None,
) -> tuple[Any, Any]:
    """What `unicode_split` gives, and at which byte of its string each character starts."""
    with name_scope(name, "UnicodeSplit", [input]):
        points, offsets = unicode_decode_with_offsets(input, input_encoding, errors, replacement_char)
        flat = getattr(points, "flat_values", points)
        characters = unicode_encode(flat[:, None], input_encoding, errors, replacement_char)
        return characters if flat is points else points.with_flat_values(characters), offsets


@export("strings.unicode_transcode")
def unicode_transcode(
    input: Any,
    input_encoding: str,
    output_encoding: str,
    errors: str = "replace",
    replacement_char: int = REPLACEMENT,
    replace_control_characters: bool = False,
    name: str | None = None,
) -> Tensor:
    """Each string in another encoding."""
    attrs = _policy(errors, replacement_char, input_encoding=input_encoding, output_encoding=output_encoding)
    attrs["replace_control_characters"] = bool(replace_control_characters)
    return make_string_op("UnicodeTranscode", {"input": input}, name, **attrs)


@export("strings.unicode_script")
@or_ragged("unary")
def unicode_script(input: Any, name: str | None = None) -> Tensor:
    """ICU's number for the script of each code point, or -1 for what is none."""
    return make_uniform_op("UnicodeScript", {dtypes.int32}, {"input": input}, name)


def _by_codec(data: bytes, codec: str, has_offsets: bool) -> tuple[str, list[int]]:
    """The text of one string, and perhaps where each character starts. It may begin with a mark of its byte order."""
    start = 0
    if codec in ("utf-16", "utf-32"):
        marks = {order: "\ufeff".encode(f"{codec}-{order}") for order in ("be", "le")}
        order = next((order for order, mark in marks.items() if data.startswith(mark)), None)
        codec, start = f"{codec}-{order or 'be'}", len(marks[order]) if order else 0
    text = data[start:].decode(codec, _MARK)
    if not (has_offsets and text):
        return text, []
    widths = {
        c: ord(c) - _SURROGATES.start if ord(c) in _SURROGATES else len(c.encode(codec, "replace")) for c in set(text)
    }
    return text, [0, *(start + splits_of(list(map(widths.get, text)))[1:-1]).tolist()]


def _code_points(strings: np.ndarray, encoding: str, has_offsets: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Row splits, code points with a surrogate for what is invalid, and their offsets if those are wanted."""
    try:
        if (codec := codecs.lookup(encoding).name) != "utf-8":
            rows = [_by_codec(data, codec, has_offsets) for data in strings.flat]
            points = np.frombuffer("".join(text for text, _ in rows).encode("utf-32-le", "surrogatepass"), np.int32)
            places = np.array([place for _, row in rows for place in row], np.int64)
            return splits_of([len(text) for text, _ in rows]), points, places
    except LookupError:
        raise ValueError(f"Could not create converter for input encoding: {encoding}") from None
    (data, offsets), splits = pack(strings), np.empty(strings.size + 1, np.int64)
    points, places = np.empty(len(data), np.int32), np.empty(len(data) if has_offsets else 0, np.int64)
    decode_utf8(data, offsets, points, places, splits)
    return splits, points[: splits[-1]], places[: splits[-1]]


def _decoded(strings: np.ndarray, attrs: dict[str, Any], has_offsets: bool = False) -> list[np.ndarray]:
    """The same, once what is invalid has been dealt with."""
    splits, points, places = _code_points(strings, attrs["input_encoding"], has_offsets)
    is_bad = (points >= _SURROGATES.start) & (points < _SURROGATES.stop)
    if attrs["errors"] == "strict" and is_bad.any():
        data = strings.item(splits.searchsorted(is_bad.argmax(), "right") - 1)
        raise ValueError(f"Invalid formatting on input string {data[:80]!r}")
    if attrs["replace_control_characters"]:
        is_bad |= points <= _LAST_CONTROL
    others = [places] if has_offsets else []
    if not is_bad.any():
        return [splits, points, *others]
    if attrs["errors"] == "ignore":
        return [splits_of(~is_bad)[splits], *(each[~is_bad] for each in (points, *others))]
    return [splits, np.where(is_bad, np.int32(attrs["replacement_char"]), points), *others]


def _encoded(splits: np.ndarray, points: np.ndarray, *, encoding: str) -> np.ndarray:
    data, offsets = np.empty(4 * len(points), np.uint8), np.empty(len(splits), np.int64)
    encode_points(points, splits, _UNIT_BYTES[encoding], data, offsets)
    return unpack(data, offsets)


def _decoding_op(op_type: str, more_outputs: str) -> None:
    count = 2 if more_outputs else 1

    def shapes(op: Operation) -> list[TensorShape]:
        size = op.inputs[0].shape.num_elements()
        return [TensorShape([None if size is None else size + 1])] + [TensorShape([None])] * count

    @host_op(
        op_type,
        signature=f"string -> row_splits=Tsplits char_values=int32 {more_outputs}; {_DECODING} Tsplits:type='int64'",
        shape=shapes,
        dtype=lambda op: [op.attrs["Tsplits"], dtypes.int32, dtypes.int64][: count + 1],
    )
    def decode(
        strings: np.ndarray,
        *,
        input_encoding: str,
        errors: str,
        replacement_char: int,
        replace_control_characters: bool,
    ) -> list[np.ndarray]:
        attrs = _policy(errors, replacement_char, input_encoding=input_encoding)
        attrs["replace_control_characters"] = replace_control_characters
        return _decoded(strings, attrs, count == 2)


_decoding_op("UnicodeDecode", "")
_decoding_op("UnicodeDecodeWithOffsets", "char_to_byte_starts=int64")


@host_op(
    "UnicodeEncode",
    signature=f"int32 Tsplits -> string; output_encoding:str {_ERRORS}",
    shape=lambda op: TensorShape([op.inputs[1].shape[0] - 1]),
    dtype=always(dtypes.string),
    ranks=[1, 1],
)
def _encode(points: np.ndarray, splits: np.ndarray, *, output_encoding: str, errors: str, replacement_char: int) -> Any:
    check_splits(splits, len(points))
    _policy(errors, replacement_char, output_encoding=output_encoding)
    is_bad = (points < 0) | (points > _LAST_CODE_POINT)
    if errors == "strict" and is_bad.any():
        raise ValueError(f"Code point {points[is_bad][0]} is out of range for Unicode")
    if errors == "ignore":
        points, splits = points[~is_bad], splits_of(~is_bad)[splits]
    else:
        points = np.where(is_bad, np.int32(replacement_char), points)
    return _encoded(splits, points, encoding=output_encoding)


@host_op(
    "UnicodeTranscode",
    signature=f"string -> string; output_encoding:str {_DECODING}",
    shape=same_as_input,
    dtype=always(dtypes.string),
)
def _transcode(
    strings: np.ndarray,
    *,
    input_encoding: str,
    output_encoding: str,
    errors: str,
    replacement_char: int,
    replace_control_characters: bool,
) -> np.ndarray:
    attrs = _policy(errors, replacement_char, input_encoding=input_encoding, output_encoding=output_encoding)
    attrs["replace_control_characters"] = replace_control_characters
    return _encoded(*_decoded(strings, attrs), encoding=output_encoding).reshape(strings.shape)


@functools.cache
def _script_pattern() -> Any:
    """It has a group for each script."""
    import regex

    return regex.compile("|".join("((?!))" if code == "-" else rf"(\p{{Script={code}}})" for code in _SCRIPTS))


@functools.cache
def _known_scripts() -> np.ndarray:
    """For each code point, and last for what is none. It is filled in as they are met; -2 stands for the rest."""
    scripts = np.full(_LAST_CODE_POINT + 2, -2, np.int16)
    scripts[-1] = -1
    return scripts


@host_op("UnicodeScript", signature="int32 -> int32", shape=same_as_input, dtype=always(dtypes.int32))
def _script(points: np.ndarray) -> np.ndarray:
    scripts, places = _known_scripts(), np.minimum(points.ravel().view(np.uint32), _LAST_CODE_POINT + 1)
    if (found := scripts.take(places)).min(initial=0) == -2:
        for point in np.unique(places[found == -2]).tolist():
            match = _script_pattern().match(chr(point))
            scripts[point] = match.lastindex - 1 if match else _SCRIPTS.index("Zzzz")
        found = scripts.take(places)
    return found.reshape(points.shape)


not_differentiable("UnicodeDecode", "UnicodeDecodeWithOffsets", "UnicodeEncode", "UnicodeTranscode", "UnicodeScript")
