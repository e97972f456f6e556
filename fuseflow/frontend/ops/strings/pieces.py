"""Strings as ragged rows of pieces, and pieces joined into n-grams or by segment."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_index, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.array_functions import check_splits, host_op, rows_and_columns, splits_of
from fuseflow.frontend.ops.arrays.arguments import known_int
from fuseflow.frontend.ops.arrays.segments import trailing_shape
from fuseflow.frontend.ops.strings.mapping import as_bytes
from fuseflow.frontend.ops.strings.text import string_split
from fuseflow.frontend.ops.strings.text_loops import join_chosen
from fuseflow.frontend.ragged import rows
from fuseflow.frontend.ragged.conversions import with_ragged_rank
from fuseflow.frontend.ragged.gathering import known_rank
from fuseflow.frontend.ragged.tensor import as_dense_or_ragged, cut, index_type_of
from fuseflow.native.strings import offsets_of, pack, unpack

MAX_JOINED = 2**40  # no memory holds more, and below this their count cannot overflow


def _joined(strings: np.ndarray, chosen: np.ndarray, splits: np.ndarray, separator: str) -> np.ndarray:
    """For each row of `chosen`, the strings at those positions, joined."""
    ends, parts = np.empty(len(splits), np.int64), (*pack(strings), chosen, splits, as_bytes(separator))
    size = join_chosen(*parts, np.empty(0, np.uint8), ends)
    join_chosen(*parts, data := np.empty(size, np.uint8), ends)
    return unpack(data, ends)


def with_new_rows(strings: Any, split: Callable[[Tensor], list[Any]]) -> list[Any]:
    """Strings of any shape, each replaced by a row. `split` makes one or more ragged matrices from a vector."""
    x = as_dense_or_ragged(strings, dtypes.string, name="input")
    if (rank := known_rank(x, "the strings")) < 2:
        return split(x) if rank else [each.values for each in split(x[None])]
    x = with_ragged_rank(x, rank - 1, index_type_of(x))
    return list(map(x.with_flat_values, split(x.flat_values)))


def ragged_pieces(strings: Any, split: Callable[[Tensor], SparseTensor]) -> Any:
    def pieces(vector: Tensor) -> list[Any]:
        sparse = split(vector)
        splits = rows.segment_ids_to_row_splits(sparse.indices[:, 0], rows.size_of(vector, dtypes.int64))
        return [cut(sparse.values, splits)]

    return with_new_rows(strings, pieces)[0]


@export("strings.bytes_split")
def bytes_split(input: Any, name: str | None = None) -> Any:
    """Each string as a row of its bytes."""
    with name_scope(name, "StringsByteSplit", [input]):
        return ragged_pieces(input, lambda vector: string_split(vector, "", skip_empty=False))


@export("strings.ngrams")
def ngrams(
    data: Any,
    ngram_width: Any,
    separator: str = " ",
    pad_values: Any = None,
    padding_width: int | None = None,
    preserve_short_sequences: bool = False,
    name: str | None = None,
) -> Any:
    """The runs of each width along the last axis, joined. `pad_values` is one string, or one for each end."""
    widths = list(map(int, ngram_width)) if isinstance(ngram_width, list | tuple) else [int(ngram_width)]
    pads = pad_values if isinstance(pad_values, list | tuple) else ["" if pad_values is None else pad_values] * 2
    if len(pads) != 2 or not all(isinstance(pad, str | bytes) for pad in pads):
        raise TypeError("pad_values must be a string, tuple of strings, or None.")
    if padding_width is not None and (pad_values is None or padding_width < 1):
        raise ValueError("padding_width must be greater than 0, and needs pad_values")
    if min(widths, default=1) < 1:
        raise ValueError(f"All ngram_widths must be greater than 0. Got {ngram_width}")
    attrs: Any = {"separator": separator, "ngram_widths": widths, "left_pad": pads[0], "right_pad": pads[1]}
    attrs["pad_width"] = 0 if pad_values is None else padding_width or -1
    attrs["preserve_short_sequences"] = bool(preserve_short_sequences)

    def of_rows(x: Any) -> Any:
        if x.ragged_rank > 1:
            return x.with_values(of_rows(x.values))
        return cut(*make_op("StringNGrams", [x.values, x.row_splits], **attrs))

    with name_scope(name, "StringNGrams", [data]):
        x = as_dense_or_ragged(data, dtypes.string, name="data")
        if (rank := known_rank(x, "data")) < 2:
            x.shape.assert_has_rank(1)
            return of_rows(with_ragged_rank(x[None], 1, dtypes.int64)).values
        found = of_rows(with_ragged_rank(x, rank - 1, index_type_of(x)))
        if not isinstance(x, Tensor):
            return found
        dense = found.to_tensor()
        dense.set_shape(x.shape[:-1].concatenate([None]))
        return dense


@host_op(
    "StringNGrams",
    signature="string Tsplits -> ngrams=string ngrams_splits=Tsplits; separator:str ngram_widths:ints left_pad:str"
    " right_pad:str pad_width:int preserve_short_sequences:bool",
    shape=lambda op: [TensorShape([None]), op.inputs[1].shape.with_rank(1)],
    dtype=lambda op: [x.dtype.base_dtype for x in op.inputs],
    ranks=[1, 1],
)
def _ngrams(
    data: np.ndarray,
    splits: np.ndarray,
    *,
    separator: str,
    ngram_widths: Sequence[int],
    left_pad: str,
    right_pad: str,
    pad_width: int,
    preserve_short_sequences: bool,
) -> list[np.ndarray]:
    check_splits(splits, len(data))
    if not all(0 < width < 2**31 for width in ngram_widths) or abs(pad_width) >= 2**31:
        raise ValueError(f"ngram_widths must be positive and, like pad_width, fit in int32: {ngram_widths}")
    # A run is the n-grams of one width in one row. The last of each row is the whole of it, if it is too short for any.
    starts, lengths = splits[:-1, None].astype(np.int64), np.diff(splits)[:, None].astype(np.int64)
    pads = np.array([width - 1 if pad_width < 0 else min(pad_width, width - 1) for width in ngram_widths], np.int64)
    counts = np.maximum(lengths + 2 * pads - np.array(ngram_widths, np.int64) + 1, 0)
    is_short = (lengths > 0) & ~counts.any(1, keepdims=True) & preserve_short_sequences
    counts, pads = np.hstack([counts, is_short]), np.append(pads, max(pad_width, 0))
    widths = lengths + 2 * pads - counts + 1
    if (counts * widths.astype(float)).sum() > MAX_JOINED:
        raise ValueError(f"the n-grams would join more than {MAX_JOINED} strings")
    runs, places = rows_and_columns(counts.ravel())
    rows, sizes = runs // len(pads), widths.ravel()[runs]
    gram_splits = splits_of(sizes)
    chosen = np.arange(gram_splits[-1]) + ((starts - pads).ravel()[runs] + places - gram_splits[:-1]).repeat(sizes)
    if pads.any():
        is_before, is_after = chosen < splits[rows].repeat(sizes), chosen >= splits[rows + 1].repeat(sizes)
        chosen[is_before], chosen[is_after] = len(data), len(data) + 1
    words = np.concatenate([data, np.array([as_bytes(left_pad), as_bytes(right_pad)], object)])
    return [_joined(words, chosen, gram_splits, separator), splits_of(counts.sum(1))]


@export("strings.unsorted_segment_join")
def unsorted_segment_join(
    inputs: Any, segment_ids: Any, num_segments: Any, separator: str = "", name: str | None = None
) -> Tensor:
    """The strings with each id, joined in their order. No separator follows empty strings at the start."""
    op_type = "UnsortedSegmentJoin"
    with name_scope(name, op_type, [inputs, segment_ids, num_segments]) as scope:
        ids, count = convert_index(op_type, "segment_ids", segment_ids), convert_index(op_type, "num", num_segments)
        strings = convert_to_tensor(inputs, dtypes.string, "inputs")
        return make_op(op_type, [strings, ids, count], scope, separator=separator)


@host_op(
    "UnsortedSegmentJoin",
    signature="string Tindices Tnumsegments -> string; separator=''",
    shape=lambda op: [known_int(op.inputs[2])] + trailing_shape(op.inputs[0].shape, op.inputs[1].shape),
    dtype=always(dtypes.string),
    ranks=[None, None, 0],
)
def _join_segments(strings: np.ndarray, ids: np.ndarray, count: np.ndarray, *, separator: str) -> np.ndarray:
    if strings.shape[: ids.ndim] != ids.shape:
        raise ValueError(f"the ids have shape {list(ids.shape)}, which does not start {list(strings.shape)}")
    if count < 0 or ((ids < 0) | (ids >= count)).any():
        raise ValueError(f"segment_ids must be in [0, {count})")
    inner = strings.shape[ids.ndim :]
    width = int(np.prod(inner))
    places = (ids.reshape(-1, 1).astype(np.int64) * width + np.arange(width)).ravel()
    if len(empty := np.flatnonzero(np.diff(offsets_of(strings)) == 0)):
        firsts = np.full(int(count) * width, len(places))  # the first string of each segment that is not empty
        np.minimum.at(firsts, np.delete(places, empty), np.delete(np.arange(len(places)), empty))
        leading = empty[empty < firsts[places[empty]]]
        strings, places = np.delete(strings, leading), np.delete(places, leading)
    order = np.argsort(places.astype(np.min_scalar_type(int(count) * width)), kind="stable")
    splits = splits_of(np.bincount(places, minlength=int(count) * width))
    return _joined(strings, order, splits, separator).reshape(int(count), *inner)


not_differentiable("StringNGrams", "UnsortedSegmentJoin")
