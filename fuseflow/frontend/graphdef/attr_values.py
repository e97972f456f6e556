"""AttrValue messages, to and from the Python values that `Operation.attrs` holds."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow.dtypes import DType
from fuseflow.formats import messages
from fuseflow.formats.tensors import shape_from_proto, shape_to_proto, tensor_from_proto, tensor_to_proto
from fuseflow.frontend.graph.tensor_shape import TensorShape

_DECODERS: dict[str, Callable[[Any], Any]] = {
    "s": lambda data: data.decode(errors="surrogateescape"),
    "i": int,
    "f": float,
    "b": bool,
    "type": DType,
    "shape": lambda proto: TensorShape(shape_from_proto(proto)),
    "tensor": tensor_from_proto,
    "func": copy.copy,  # a part of a message would keep the whole, weights and all, alive
}
_FIELD_OF_KIND = {"str": "s", "int": "i", "float": "f", "bool": "b"}


def decode(attr: Any) -> Any:
    """The value of an AttrValue. It raises TypeError for a dtype that fuseflow lacks."""
    field = attr.WhichOneof("value")
    if field in _DECODERS:
        return _DECODERS[field](getattr(attr, field))
    if field == "placeholder":
        raise ValueError(f"it stands for the attr {attr.placeholder!r} of a function, which has no value")
    values: list[Any] = []
    for each, items in attr.list.ListFields():
        values += map(_DECODERS[each.name], items)
    return values


def as_shown(attr: Any) -> Any:
    """The value of an AttrValue as `Operation.get_attr` gives it, where only a type is converted."""
    if (field := attr.WhichOneof("value")) not in ("list", None):
        return DType(attr.type) if field == "type" else getattr(attr, field)
    return [DType(item) if each.name == "type" else item for each, items in attr.list.ListFields() for item in items]


def _field_for(value: Any) -> str | None:
    return _field_for_type(type(value))  # type: ignore[arg-type]


@functools.lru_cache(64)
def _field_for_type(own: type) -> str | None:
    fields: list[tuple[Any, str]] = [
        (bool | np.bool_, "b"), (int | np.integer, "i"), (float | np.floating, "f"), (str | bytes, "s"),
        (DType, "type"), (TensorShape, "shape"), (np.ndarray, "tensor"), (messages.NameAttrList, "func"),
    ]  # fmt: skip
    return next((field for kind, field in fields if issubclass(own, kind)), None)


def is_encodable(value: Any) -> bool:
    items = value if isinstance(value, list | tuple) else [value]
    return isinstance(value, messages.AttrValue) or all(map(_field_for, items))


def _encoded(field: str, value: Any) -> Any:
    if field == "s":
        return value if isinstance(value, bytes) else value.encode(errors="surrogateescape")
    if field in ("shape", "tensor"):
        return shape_to_proto(TensorShape(value).sizes) if field == "shape" else tensor_to_proto(value)
    return value if field == "func" else _DECODERS["i" if field == "type" else field](value)


def encode(value: Any, attr: Any, kind: str | None = None) -> None:
    """Fills an empty AttrValue. `kind` is that of the attr's signature; by default it follows from the value."""
    if isinstance(value, messages.AttrValue):
        attr.CopyFrom(value)
        return
    is_list = kind.endswith("s") if kind else isinstance(value, list | tuple)
    items = list(value) if is_list else [value]
    if not items:
        attr.list.SetInParent()
        return
    field: Any = _FIELD_OF_KIND.get(kind := kind.removesuffix("s"), kind) if kind else _field_for(items[0])
    if is_list:
        getattr(attr.list, field).extend(_encoded(field, item) for item in items)
    elif field == "tensor":
        tensor_to_proto(value, attr.tensor)
    elif field in ("shape", "func"):
        getattr(attr, field).CopyFrom(_encoded(field, value))
    else:
        setattr(attr, field, _encoded(field, value))
