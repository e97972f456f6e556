"""A host call for all the elements of a chunk. Where its op has a rule, that is one call; otherwise one for each."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from fuseflow.frontend.chunks.columns import Column, Dense, Listed, Ragged, repeated, shaped
from fuseflow.frontend.chunks.frames import Frame, Name
from fuseflow.frontend.ops.array_functions import splits_of
from fuseflow.ir import Instr
from fuseflow.ir.program import symbols_in

# It gives None for operands that it cannot take at once.
Rule = Callable[[Instr, Frame], Sequence[Column] | None]


def _called(host: Instr, operands: Sequence[np.ndarray]) -> list[np.ndarray]:
    return list(map(np.asarray, host.attrs["function"](*operands)))


def _with_vectors(host: Instr, frame: Frame, data: slice) -> list[np.ndarray] | None:
    """The results for vectors of all the items of the operands `data`. The others must be the same for all elements."""
    positions = range(len(host.operands))[data]
    like = max((host.operands[i] for i in positions), key=lambda x: x.rank)
    operands = []
    for i, x in enumerate(host.operands):
        if i not in positions:
            if x in frame.columns:
                return None
            operands.append(frame.shared[x])
        elif x.shape == like.shape:
            column = frame.column(x)
            operands.append(column.array.reshape(-1) if isinstance(column, Dense) else column.ragged().flat)
        elif not x.rank:
            operands.append(frame.column(x).stacked().repeat(frame.evaluate(like.size)))
        else:
            return None
    return _called(host, operands)


def _elementwise(data: slice) -> Rule:
    def rule(host: Instr, frame: Frame) -> Sequence[Column] | None:
        like = max(host.operands[data], key=lambda x: x.rank)
        for y in host.results:  # a result may have further axes, as that of a CSV record's fields is
            if y.shape[: like.rank] != like.shape or symbols_in(y.shape[like.rank :]):
                return None
        if (results := _with_vectors(host, frame, data)) is None:
            return None
        return [shaped(flat, frame.count, frame.shape_of(y)) for y, flat in zip(host.results, results)]

    return rule


def _decode_raw(host: Instr, frame: Frame) -> Sequence[Column] | None:
    """Strings of several lengths are decoded as one, and cut again."""
    if (x := host.operands[0]).rank or len(host.operands) > 1:
        return None
    strings = frame.column(x).stacked()
    lengths, width = np.fromiter(map(len, strings), np.int64, frame.count), host.result.dtype.itemsize
    if (lengths % width).any():
        return None
    [numbers] = _called(host, [np.array(b"".join(strings), object)])
    return [Ragged(numbers, lengths[:, None] // width)]


def _split(host: Instr, frame: Frame) -> Sequence[Column] | None:
    if (x := host.operands[0]).rank != 1 or [y.rank for y in host.results] != [2, 1, 1]:
        return None
    if (results := _with_vectors(host, frame, slice(1))) is None:
        return None
    indices, pieces, _ = results
    strings = np.broadcast_to(frame.evaluate(x.size), frame.count)
    firsts = splits_of(strings)
    starts = np.searchsorted(indices[:, 0], firsts)
    counts, longest = np.diff(starts), np.zeros(frame.count, np.int64)
    if (filled := counts > 0).any():
        longest[filled] = np.maximum.reduceat(indices[:, 1], starts[:-1][filled]) + 1
    indices[:, 0] -= firsts[:-1].repeat(counts)
    shapes = Dense(np.stack([strings, longest], 1))
    return [shaped(indices, frame.count, [counts, 2]), Ragged(pieces, counts[:, None], starts), shapes]


def _parse_single(host: Instr, frame: Frame) -> Sequence[Column] | None:
    from fuseflow.formats.example_wire import keys_of
    from fuseflow.formats.examples import Batch

    if any(x in frame.columns for x in host.operands[1:]):
        return None
    attrs: Any = host.origin and host.origin.operation.attrs
    _, keys, *defaults = host.attrs["function"].function.others(*(frame.shared[x] for x in host.operands[1:]))
    kinds = *attrs["sparse_types"], *attrs["Tdense"]
    batch = Batch(frame.column(host.operands[0]).stacked(), keys_of(tuple(zip(keys.tolist(), kinds))))
    sparse: list[tuple[Column, Column, Column]] = []
    for key in range(len(attrs["sparse_types"])):
        values, starts = batch.ragged(key)
        counts = starts[1:] - starts[:-1]
        places, sizes = np.arange(len(values)) - starts[:-1].repeat(counts), counts[:, None]
        sparse.append((shaped(places, frame.count, [counts, 1]), Ragged(values, sizes, starts), Dense(sizes)))
    dense: list[Column] = []
    for key, (shape, default) in enumerate(zip(attrs["dense_shapes"], defaults), len(sparse)):
        if shape.is_fully_defined():
            dense.append(Dense(batch.fixed(key, shape.sizes, default)))
            continue
        (values, starts), width = batch.ragged(key), math.prod(shape.sizes[1:])
        if not width or default.size != 1 or (starts % width).any():
            return None
        dense.append(shaped(values, frame.count, [np.diff(starts) // width, *shape.sizes[1:]]))
    return [part for parts in zip(*sparse) for part in parts] + dense


def _resize(host: Instr, frame: Frame) -> Sequence[Column] | None:
    """Each image goes straight to its place among the results."""
    if symbols_in(host.result.shape):
        return None
    results = np.empty([frame.count, *frame.shape_of(host.result)], host.result.dtype)
    for row in zip(*(frame.column(x).items() for x in host.operands), results):
        _called(host, row)
    return [Dense(results)]


_OF_FIRST = (
    "AsString DecodeBase64 DecodeCompressed DecodeCSV DecodeJSONExample EncodeBase64 ReadFile RegexFullMatch"
    " RegexReplace StaticRegexFullMatch StaticRegexReplace StringLength StringLower StringStrip StringToHashBucket"
    " StringToHashBucketFast StringToHashBucketStrong StringToNumber StringUpper UnicodeScript UnicodeTranscode"
)
RULES: dict[str, Rule] = {
    **dict.fromkeys(_OF_FIRST.split(), _elementwise(slice(1))),
    **dict.fromkeys(["Equal", "NotEqual", "StringJoin", "Substr"], _elementwise(slice(None))),
    "LookupTableFindV2": _elementwise(slice(1, 2)),
    "DecodeRaw": _decode_raw,
    "ParseSingleExample": _parse_single,
    "ResizeBilinear": _resize,
    "StringSplit": _split,
    "StringSplitV2": _split,
}


class Host:
    """A stage of a program."""

    def __init__(self, instr: Instr) -> None:
        self.instr, self.rule = instr, RULES.get(instr.origin.type if instr.origin else "")

    @property
    def uses(self) -> Collection[Name]:
        return self.instr.uses

    def _results(self, frame: Frame) -> Sequence[Column]:
        host = self.instr
        if not any(x in frame.columns for x in host.operands):
            return [repeated(y, frame.count) for y in _called(host, [frame.shared[x].copy() for x in host.operands])]
        if self.rule and (columns := self.rule(host, frame)) is not None:
            return columns
        rows = zip(*(frame.column(x).items() for x in host.operands))
        return [Listed(items) for items in zip(*(_called(host, [x.copy() for x in row]) for row in rows))]

    def run(self, frame: Frame) -> None:
        for y, column in zip(self.instr.results, self._results(frame), strict=True):
            frame.take(y, column, self.instr.defines)
