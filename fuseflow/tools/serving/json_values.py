"""Tensors and Examples as TensorFlow Serving writes them in JSON. Whatever is wrong with a request is a ValueError."""

from __future__ import annotations

import base64
import codecs
import itertools
import json
from typing import Any

import numpy as np
import orjson

from fuseflow.formats import messages

MAX_RANK = 32  # the most that every op takes
MAX_QUOTED = 60  # characters of a request that an error repeats

# For each kind of NumPy type, the JSON values that it takes.
_ACCEPTED: dict[str, set[type]] = {"b": {bool}, "i": {int}, "u": {int}, "f": {int, float}, "O": {str, dict}}


def loads(body: bytes | bytearray) -> dict[str, Any]:
    if body.startswith(codecs.BOM_UTF8):  # as Windows's editors and .NET write it
        body = body[len(codecs.BOM_UTF8) :]
    elif body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError("The request is in UTF-16, but JSON must be sent in UTF-8")
    try:
        try:
            request = orjson.loads(body)
        except orjson.JSONDecodeError:
            if b"NaN" not in body and b"Infinity" not in body:
                raise
            request = json.loads(body.decode())  # several times slower, but it knows those two words
    except RecursionError:
        raise ValueError("The request's JSON is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"The request is not valid JSON: {error}") from None
    if not isinstance(request, dict):
        raise ValueError(f"The request must be a JSON object, not {quoted(request)}")
    return request


def dumps(answer: Any) -> bytes:
    return orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY)


def quoted(value: Any) -> str:
    """A part of a request, for an error."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = json.dumps(value[:MAX_QUOTED] if isinstance(value, str) else value)
    return text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}..."


def is_record(value: Any) -> bool:
    """Whether it is an object of values by name, and not one that stands for bytes."""
    return isinstance(value, dict) and not (len(value) == 1 and isinstance(value.get("b64"), str))


def _bytes(value: Any) -> bytes:
    if isinstance(value, str):
        return value.encode()
    if is_record(value):
        raise ValueError('an object must be {"b64": "..."} to stand for a string')
    digits = "".join(value["b64"].split()).rstrip("=")  # line breaks and missing padding are both common
    try:
        return base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)
    except ValueError:
        raise ValueError(f"{quoted(value['b64'])} is not valid base64") from None


def to_array(value: Any, dtype: np.dtype) -> np.ndarray:
    """Nested lists as an array. NumPy alone would take "1" or true for a number, and cut 1.5 down to an integer."""
    shape: list[int] = []
    items = [value]
    while list in (kinds := set(map(type, items))):
        if len(kinds) > 1:
            raise ValueError(f"it has both lists and values at depth {len(shape)}")
        if len(lengths := set(map(len, items))) > 1:
            raise ValueError(f"its lists at depth {len(shape)} have from {min(lengths)} to {max(lengths)} items")
        if len(shape) == MAX_RANK:
            raise ValueError(f"it is nested more than {MAX_RANK} lists deep")
        shape += lengths
        items = list(itertools.chain.from_iterable(items))
    if wrong := kinds - _ACCEPTED[dtype.kind]:
        example = next(item for item in items if type(item) in wrong)
        raise ValueError(f"{quoted(example)} is not of type {'string' if dtype.kind == 'O' else dtype.name}")
    if dtype.kind == "O":
        items = list(map(_bytes, items))
    elif dtype.kind in "iu" and items:
        for extreme in (min(items), max(items)):
            if not np.iinfo(dtype).min <= extreme <= np.iinfo(dtype).max:
                raise ValueError(f"{quoted(extreme)} is out of the range of {dtype.name}")
    try:
        with np.errstate(over="ignore"):
            return np.fromiter(items, dtype, len(items)).reshape(shape)
    except OverflowError as error:
        raise ValueError(str(error)) from None


def to_example(features: Any) -> Any:
    """The kind of each feature follows from its values, so 1 is an integer and 1.0 is not."""
    if not isinstance(features, dict):
        raise ValueError(f"it must be an object of features, not {quoted(features)}")
    example = messages.Example()
    for name, value in features.items():
        items = value if isinstance(value, list) else [value]
        kinds, feature = set(map(type, items)), example.features.feature[name]
        try:
            if not items:
                continue
            if kinds <= {int, bool}:
                feature.int64_list.value.extend(map(int, items))
            elif kinds <= {int, float}:
                feature.float_list.value.extend(map(float, items))
            elif kinds <= {str, dict}:
                feature.bytes_list.value.extend(map(_bytes, items))
            else:
                raise ValueError("it must be a number, a string, or a flat list of either")
        except (OverflowError, ValueError) as error:
            raise ValueError(f"the feature {quoted(name)}: {error}") from None
    return example


def from_array(array: Any, is_binary: bool = False) -> Any:
    """What `dumps` takes for a tensor. A float gets the fewest digits that tell it from the others of its type."""
    if isinstance(array, bytes):
        if not is_binary:
            try:
                return array.decode()
            except UnicodeDecodeError:
                pass  # JSON has no other way to hold it
        return {"b64": base64.b64encode(array).decode()}
    if array.dtype.kind == "O":
        return [from_array(part, is_binary) for part in array]
    array = np.ascontiguousarray(array) if array.ndim else array
    if array.dtype.kind != "f" or (is_finite := np.isfinite(array)).all():
        return array
    # orjson writes null for each of the others.
    words = [json.dumps(number).encode() for number in np.ravel(array)[~np.ravel(is_finite)].tolist()]
    return orjson.Fragment(b"".join(itertools.chain(*zip(dumps(array).split(b"null"), [*words, b""]))))
