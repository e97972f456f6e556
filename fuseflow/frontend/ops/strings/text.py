"""Joining, splitting, cutting and measuring strings."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import INDICES, convert_alike, convert_index, make_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.dispatch import or_ragged
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always, broadcast
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.strings.mapping import (
    as_bytes,
    as_text,
    call_with,
    for_all,
    for_each,
    make_string_op,
    string_op,
)
from fuseflow.frontend.ops.strings.text_loops import count_characters, find_pieces, find_substrings
from fuseflow.ir import Value
from fuseflow.native.strings import cut, offsets_of, pack, sparse_indices

__all__ = ["reduce_join", "string_join", "string_split", "string_strip", "substr"]

_STRING = dtypes.string.numpy


@export("string_join", "strings.join")
def string_join(inputs: Sequence[Any], separator: str = "", name: str | None = None) -> Tensor:
    """The strings at each index, joined. The inputs have one shape, or are scalars."""
    if not isinstance(inputs, list | tuple) or not inputs:
        raise TypeError(f"Expected a list of tensors for 'inputs' of 'StringJoin', not {inputs!r}")
    named = {f"inputs_{i}": x for i, x in enumerate(inputs)}
    return make_string_op("StringJoin", named, name, N=len(inputs), separator=separator)


@export("reduce_join", "strings.reduce_join")
@or_ragged("reduce_join")
def reduce_join(
    inputs: Any,
    axis: Any = None,
    keep_dims: bool | None = None,
    separator: str = "",
    name: str | None = None,
    reduction_indices: Any = None,
    keepdims: bool | None = None,
) -> Tensor:
    """Joins the strings along these axes, in their order. By default it joins them all, row after row."""
    axis = renamed_argument("axis", axis, "reduction_indices", reduction_indices)
    keeps = bool(renamed_argument("keepdims", keepdims, "keep_dims", keep_dims))
    with name_scope(name, "ReduceJoin", [inputs, axis]) as scope:
        x = convert_to_tensor(inputs, dtypes.string, "inputs")
        if axis is None:
            rank = x.shape.rank
            axis = arrays.range(arrays.rank(x) - 1, -1, -1) if rank is None else list(range(rank))[::-1]
        axes = maths.cast(convert_index("ReduceJoin", "reduction_indices", axis), dtypes.int32)
        return make_op("ReduceJoin", [x, axes], scope, keep_dims=keeps, separator=separator)


def _joined(shape: Sequence[Any], axes: np.ndarray, keeps: bool) -> tuple[list[int], list[Any]]:
    """The axes counted from the front, and the shape of the result."""
    found = [axis % len(shape) for axis in axes.ravel().tolist() if -len(shape) <= axis < len(shape)]
    if len(set(found)) != axes.size:
        raise ValueError(f"Invalid reduction dimensions {axes.tolist()} for an input of rank {len(shape)}")
    return found, [1 if i in found else size for i, size in enumerate(shape) if keeps or i not in found]


def _joined_shape(op: Operation) -> TensorShape:
    sizes, axes = op.inputs[0].shape.sizes, constant_value(op.inputs[1])
    return TensorShape(None if sizes is None or axes is None else _joined(sizes, axes, op.attrs["keep_dims"])[1])


@string_op("ReduceJoin", _joined_shape, signature="string int32 -> string; keep_dims=False separator=''")
def lower_reduce_join(b: Lowering, x: Value, axis: Value, *, keep_dims: bool, separator: str) -> Any:
    given = b.static(axis, "the axis")
    try:
        axes, shape = _joined(x.shape, given, keep_dims)
    except ValueError as error:
        raise b.error(errors.InvalidArgumentError, str(error)) from None

    def join(strings: np.ndarray) -> list[np.ndarray]:
        kept = [axis for axis in range(x.rank) if axis not in axes]
        sizes = [math.prod(strings.shape[axis] for axis in some) for some in (kept, axes)]
        rows = strings.transpose(kept + axes[::-1]).reshape(sizes).tolist()
        joined = np.fromiter(map(as_bytes(separator).join, rows), object, len(rows))
        return [joined.reshape(_joined(strings.shape, given, keep_dims)[1])]

    return b.host(join, [x], [(_STRING, shape)])


def _split(result_type: str, strings: Any, sparse_pieces: Callable[[Any], SparseTensor]) -> Any:
    if result_type == "SparseTensor":
        return sparse_pieces(strings)
    if result_type != "RaggedTensor":
        raise ValueError(f"result_type must be 'RaggedTensor' or 'SparseTensor', not {result_type!r}")
    from fuseflow.frontend.ops.strings.pieces import ragged_pieces

    return ragged_pieces(strings, sparse_pieces)


@export("string_split")
def string_split(
    source: Any,
    sep: Any = None,
    skip_empty: bool = True,
    delimiter: Any = None,
    result_type: str = "SparseTensor",
    name: str | None = None,
) -> Any:
    """The pieces of a vector of strings, cut at each byte that `sep` has. An empty `sep` gives single bytes."""
    sep = renamed_argument("sep", sep, "delimiter", delimiter)

    def pieces(x: Any) -> SparseTensor:
        inputs = {"input": convert_to_tensor(x, dtypes.string, "input"), "delimiter": " " if sep is None else sep}
        return SparseTensor(*make_string_op("StringSplit", inputs, name, skip_empty=bool(skip_empty)))

    return _split(result_type, source, pieces)


@export("strings.split")
def split(
    input: Any = None,
    sep: Any = None,
    maxsplit: int = -1,
    result_type: str = "SparseTensor",
    source: Any = None,
    name: str | None = None,
) -> Any:
    """The pieces of a string or a vector of them, much as Python's `split` gives them."""

    def pieces(strings: Any) -> SparseTensor:
        x = convert_to_tensor(strings, dtypes.string)
        inputs = {"input": arrays.expand_dims(x, 0) if x.shape.rank == 0 else x, "sep": "" if sep is None else sep}
        return SparseTensor(*make_string_op("StringSplitV2", inputs, name, maxsplit=int(maxsplit)))

    return _split(result_type, renamed_argument("input", input, "source", source), pieces)


def _split_shapes(op: Operation) -> list[TensorShape]:
    op.inputs[0].shape.assert_has_rank(1)
    op.inputs[1].shape.assert_has_rank(0)
    return [TensorShape([None, 2]), TensorShape([None]), TensorShape([2])]


def _splitting_op(op_type: str, attr: str) -> Any:
    signature = f"string string -> indices=int64 values=string shape=int64; {attr}"
    return string_op(op_type, _split_shapes, always(dtypes.int64, dtypes.string, dtypes.int64), signature=signature)


def _lower_pieces(b: Lowering, x: Value, sep: Value, split: Callable[[np.ndarray, bytes], Any]) -> Any:
    """`split` gives all the pieces, and how many each string has."""

    def pieces(strings: np.ndarray, sep: np.ndarray) -> list[np.ndarray]:
        values, counts = split(strings, sep.item())
        shape = len(counts), len(values) if len(counts) < 2 else counts.max()
        return [sparse_indices(counts, len(values)), values, np.array(shape, np.int64)]

    if x.rank != 1:
        raise b.error(errors.InvalidArgumentError, "input must be a vector, got shape: {}", x.shape)
    types: Any = [(dtypes.int64.numpy, [None, 2]), (_STRING, [None]), (dtypes.int64.numpy, [2])]
    return call_with(b, pieces, x, [b.conform(sep, [])], types)


@functools.lru_cache(64)
def _table_of(marks: bytes) -> np.ndarray:
    return np.bincount(list(marks), minlength=256) > 0


@_splitting_op("StringSplit", "skip_empty=True")
def lower_string_split(b: Lowering, x: Value, delimiter: Value, *, skip_empty: bool) -> Any:
    def split(strings: np.ndarray, marks: bytes) -> tuple[np.ndarray, np.ndarray]:
        data, offsets = pack(strings)
        if not marks:
            places = np.arange(len(data) + 1)
            return cut(data, places[:-1], places[1:]), np.diff(offsets)
        counts, room, total = np.empty(len(strings), np.int64), -1, len(data) // 3 + len(strings)
        while total > room:  # the first is a guess
            room, starts, ends = total, np.empty(total, np.int64), np.empty(total, np.int64)
            total = find_pieces(data, offsets, _table_of(marks), skip_empty, counts, starts, ends)
        return cut(data, starts[:total], ends[:total]), counts

    return _lower_pieces(b, x, delimiter, split)


@_splitting_op("StringSplitV2", "maxsplit=-1")
def lower_split(b: Lowering, x: Value, sep: Value, *, maxsplit: int) -> Any:
    def split(strings: np.ndarray, mark: bytes) -> tuple[np.ndarray, np.ndarray]:
        if maxsplit == 0:
            return strings.copy(), np.ones(len(strings), np.int64)
        rows = [item.split(mark or None, maxsplit) for item in strings.tolist()]
        if not mark and maxsplit > 0:  # after `maxsplit` words, the rest is a piece even if it is empty
            rows = [[*row, b""] if len(row) == maxsplit else row for row in rows]
        return np.fromiter(itertools.chain.from_iterable(rows), object), np.fromiter(map(len, rows), np.int64)

    return _lower_pieces(b, x, sep, split)


def _checked_unit(unit: str) -> str:
    if unit not in ("BYTE", "UTF8_CHAR"):
        raise ValueError(f'unit must be "BYTE" or "UTF8_CHAR", not {unit!r}')
    return unit


@export("substr", "strings.substr")
@or_ragged("unary")
def substr(input: Any, pos: Any, len: Any, name: str | None = None, unit: str = "BYTE") -> Tensor:
    """At most `len` units of each string, from `pos`, which counts from the end if it is negative."""
    with name_scope(name, "Substr", [input, pos, len]) as scope:
        start, count = convert_alike("Substr", INDICES, {"pos": pos, "len": len})
        start.shape.assert_is_compatible_with(count.shape)
        strings = convert_to_tensor(input, dtypes.string, "input")
        return make_op("Substr", [strings, start, count], scope, unit=_checked_unit(unit))


@string_op("Substr", broadcast, signature="string T T -> string; unit='BYTE'")
def lower_substr(b: Lowering, x: Value, pos: Value, length: Value, *, unit: str) -> Any:
    def parts(strings: np.ndarray, places: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        (data, offsets), starts, ends = pack(strings), *np.empty((2, len(strings)), np.int64)
        places, sizes = places.astype(np.int64).ravel(), sizes.astype(np.int64).ravel()
        if (bad := find_substrings(data, offsets, places, sizes, unit != "BYTE", starts, ends)) >= 0:
            message = f"pos {places[bad % len(places)]} out of range for string {strings[bad]!r}"
            raise errors.InvalidArgumentError(None, None, message)
        return cut(data, starts, ends)

    shape = b.broadcast_shape(x.shape, pos.shape, length.shape)
    if not pos.rank and not length.rank:
        return for_all(b, parts, x, pos, length)
    operands = [b.broadcast(each, shape) for each in (x, pos, length)]
    return b.host(lambda x, *rest: [parts(x.ravel(), *rest).reshape(x.shape)], operands, [(_STRING, shape)])


@export("strings.length")
def length(input: Any, name: str | None = None, unit: str = "BYTE") -> Tensor:
    """How many bytes, or UTF-8 characters, each string has."""
    return make_string_op("StringLength", {"input": input}, name, unit=_checked_unit(unit))


@string_op("StringLength", signature="string -> int32; unit='BYTE'", dtype=always(dtypes.int32))
def lower_length(b: Lowering, x: Value, *, unit: str) -> Any:
    def lengths(strings: np.ndarray) -> np.ndarray:
        if unit == "BYTE":
            offsets = offsets_of(strings)
            return (offsets[1:] - offsets[:-1]).astype(np.int32)
        count_characters(*pack(strings), counts := np.empty(len(strings), np.int32))
        return counts

    return for_all(b, lengths, x)


@export("string_strip", "strings.strip")
def string_strip(input: Any, name: str | None = None) -> Tensor:
    """Each string without the white space at its ends."""
    return make_string_op("StringStrip", {"input": input}, name)


@string_op("StringStrip", signature="string -> string")
def lower_strip(b: Lowering, x: Value) -> Any:
    return for_each(b, bytes.strip, x)


@export("strings.lower")
def lower(input: Any, encoding: str = "", name: str | None = None) -> Tensor:
    """Each string in lower case. Only ASCII letters change, unless `encoding` is "utf-8"."""
    return make_string_op("StringLower", {"input": input}, name, encoding=encoding)


@export("strings.upper")
def upper(input: Any, encoding: str = "", name: str | None = None) -> Tensor:
    """Each string in upper case. Only ASCII letters change, unless `encoding` is "utf-8"."""
    return make_string_op("StringUpper", {"input": input}, name, encoding=encoding)


@string_op("StringLower", signature="string -> string; encoding=''")
@string_op("StringUpper", signature="string -> string; encoding=''")
def lower_case_change(b: Lowering, x: Value, *, encoding: str) -> Any:
    if encoding not in ("", "utf-8"):
        raise b.error(errors.InvalidArgumentError, f"only utf-8 or '' (no encoding) is supported, not {encoding!r}")
    change = getattr(str if encoding else bytes, "lower" if b.op.type == "StringLower" else "upper")
    return for_each(b, (lambda item: as_bytes(change(as_text(item)))) if encoding else change, x)
