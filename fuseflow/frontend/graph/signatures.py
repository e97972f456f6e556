"""What a NodeDef of an op type holds, as the type's record states it.

    INPUT INPUT ... -> OUTPUT OUTPUT ...; ATTR ATTR ...        T int32 -> values=T indices=int32; sorted=True

An input or an output is a dtype, or the attr that holds its dtype. `N*T` is a list whose length is the attr N, and
`*T` is a list whose dtypes are the attr T. `name=` gives the name by which the body of a function knows an output, if
that is not "output".

An attr is `name:kind`, or `name=default`, or `name:kind=default`. Those that the inputs determine are left out.
`+` marks one that came after TensorFlow 1.15: it is written only if it is not the default. `name==value` is one of
which only that value is supported, and `~name` a hint that is dropped.
"""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.frontend.graph.tensor_shape import TensorShape

REQUIRED: Any = object()  # in place of an attr's default

_DTYPES = {
    name: dtypes.as_dtype(name)
    for name in ["bool", "int8", "uint8", "complex64", "float32", "float64", "int32", "int64"]
    + ["uint64", "resource", "string", "variant"]
}
_KINDS: dict[str, Any] = {
    "bool": bool, "int": int, "float": float, "str": str, "type": DType, "shape": TensorShape, "tensor": np.ndarray,
    "func": object,
}  # fmt: skip


class Arg(NamedTuple):
    """An input or an output, or a list of them."""

    name: str
    type: DType | str  # or the attr that holds it
    length: str | None  # the attr that holds a list's length; "" if `type` lists a dtype for each; None for one tensor


class Attr(NamedTuple):
    kind: str  # a key of _KINDS, with an "s" for a list
    default: Any
    is_recent: bool  # TensorFlow 1.15 does not know it
    is_fixed: bool  # only the default is supported

    def accepts(self, value: Any) -> bool:
        if self.kind in _KINDS:
            return isinstance(value, _KINDS[self.kind])
        return isinstance(value, list) and all(isinstance(item, _KINDS[self.kind[:-1]]) for item in value)

    def is_default(self, value: Any) -> bool:
        if self.default is REQUIRED or self.default is None:
            return value is self.default
        if self.kind == "shape":
            return value.sizes == self.default.sizes
        return (list(value) if isinstance(value, tuple) else value) == self.default


@dataclass(frozen=True)
class Signature:
    inputs: tuple[Arg, ...]
    outputs: tuple[Arg, ...]
    attrs: dict[str, Attr]
    hints: frozenset[str]

    @functools.cached_property
    def defaults(self) -> dict[str, Any]:
        """The attrs that an op has even if its node leaves them out."""
        old = {name: attr.default for name, attr in self.attrs.items() if not attr.is_recent}
        return {name: value for name, value in old.items() if value is not REQUIRED and value is not None}

    @functools.cached_property
    def input_type_attrs(self) -> frozenset[str]:
        return frozenset(arg.type for arg in self.inputs if isinstance(arg.type, str))

    @functools.cached_property
    def known(self) -> dict[str, None]:
        """All the attrs that an op of the type keeps: a set with an order."""
        return dict.fromkeys([*self.attrs, *sorted(self.derived)])

    @functools.cached_property
    def output_lists(self) -> tuple[Arg, ...]:
        return tuple(arg for arg in self.outputs if arg.length is not None)

    @functools.cached_property
    def derived(self) -> frozenset[str]:
        """The attrs that hold the dtypes and lengths of inputs and outputs."""
        return frozenset(x for arg in self.inputs + self.outputs for x in arg[1:] if x and isinstance(x, str))


def length_of(arg: Arg, attrs: Mapping[str, Any]) -> int | None:
    """How many tensors `arg` stands for, if the attrs say."""
    if arg.length is None:
        return 1
    value = attrs.get(arg.length or str(arg.type))
    return len(value) if isinstance(value, list | tuple) else value if isinstance(value, int) else None


def are_single(args: Sequence[Arg], count: int) -> bool:
    """Whether each of `args` is one of `count` tensors. Most types have no lists, and need not pay for them."""
    for arg in args:
        if arg.length is not None:
            return False
    return len(args) == count


def split_among(args: Sequence[Arg], count: int, attrs: Mapping[str, Any]) -> Iterator[tuple[Arg, slice]]:
    """Each of `args` with its part of `count` tensors. Lists whose lengths the attrs do not give share what is left."""
    lengths = [length_of(arg, attrs) for arg in args]
    left, open_lists = count - sum(filter(None, lengths)), lengths.count(None)
    if left < 0 or (left % open_lists if open_lists else left):
        raise ValueError(f"has {count} inputs where {count - left} are needed")
    start = 0
    for arg, length in zip(args, lengths):
        length = left // open_lists if length is None else length
        yield arg, slice(start, start + length)
        start += length


def expected_dtypes(args: Sequence[Arg], count: int, attrs: Mapping[str, Any]) -> list[DType | None]:
    """What the signature and the attrs say of the dtypes of `count` tensors."""
    expected: list[Any] = []
    if are_single(args, count):
        expected = [attrs.get(arg.type) if type(arg.type) is str else arg.type for arg in args]
        return [dtype.base_dtype if isinstance(dtype, DType) else None for dtype in expected]
    for arg, part in split_among(args, count, attrs):
        known = attrs.get(arg.type) if isinstance(arg.type, str) else arg.type
        expected += known if isinstance(known, list | tuple) else [known] * (part.stop - part.start)
    return [dtype.base_dtype if isinstance(dtype, DType) else None for dtype in expected]


def derived_attrs(args: Sequence[Arg], types: Sequence[DType], attrs: Mapping[str, Any]) -> dict[str, Any]:
    """The attrs that follow from tensors of these types being `args`."""
    derived: dict[str, Any] = {}
    if are_single(args, len(types)):
        for arg, dtype in zip(args, types):
            if type(arg.type) is str and arg.type not in derived:
                derived[arg.type] = dtype.base_dtype
        return derived
    for arg, part in split_among(args, len(types), attrs):
        own = [dtype.base_dtype for dtype in types[part]]
        if arg.length:
            derived[arg.length] = len(own)
        if isinstance(arg.type, str) and (own or arg.length == ""):
            derived.setdefault(arg.type, own if arg.length == "" else own[0])
    return derived


def _arg(text: str) -> Arg:
    name, _, text = text.rpartition("=")
    length, star, kind = text.rpartition("*")
    return Arg(name, _DTYPES.get(kind, kind), length if star else None)


def _attr(mark: str, kind: str, equals: str, literal: str) -> Attr:
    default: Any = ast.literal_eval(literal) if equals else REQUIRED
    kind = kind or ("ints" if isinstance(default, list) else type(default).__name__)
    if equals and kind in ("type", "shape"):
        default = dtypes.as_dtype(default) if kind == "type" else TensorShape(default)
    elif equals and kind == "float":
        default = float(np.float32(default))
    return Attr(kind, default, mark == "+" or equals == "==", equals == "==")


def parse(text: str) -> Signature:
    if not (parts := re.fullmatch(r"(.*?)->([^;]*);?(.*)", text, re.DOTALL)):
        raise ValueError(f"The signature {text!r} has no '->'")
    inputs, outputs, attrs = parts.groups()
    found = re.findall(r"([+~]?)(\w+)(?::(\w+))?(?:(==?)(\S+))?", attrs)
    return Signature(
        tuple(map(_arg, inputs.split())),
        tuple(map(_arg, outputs.split())),
        {name: _attr(mark, *rest) for mark, name, *rest in found if mark != "~"},
        frozenset(name for mark, name, *_ in found if mark == "~"),
    )
