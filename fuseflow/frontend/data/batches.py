"""Joining elements into batches, and cutting batches into elements."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.chunks.columns import Chunk, Column, Dense, Listed, Picked, joined, stacked_composites
from fuseflow.frontend.data.chunked import MAX_CHUNK, Blocks, Chunks, Element, Stream, chunked
from fuseflow.frontend.graph.composites import CompositeSpec
from fuseflow.frontend.graph.sparse_tensor import SparseTensorValue
from fuseflow.frontend.inputs.handles import padded_stack
from fuseflow.refusals import invalid

Joiner = Callable[[Column], Any]

LARGE_BYTES = 2**13  # of one element's array
MAX_BEGUN_BYTES = 2**30  # a batch may turn out to be far smaller than its stated size
_INTERRUPTIONS = errors.CancelledError, errors.DeadlineExceededError, errors.OutOfRangeError  # no element's fault


class Batched(Chunks):
    """After a timeout it keeps the elements found so far. Any other error spoils them.

    If it `keeps_places`, as one that is fused with a map does, the rest of a spoilt batch is passed over too.
    """

    def __init__(
        self, source: Stream, size: int, drops: bool, joiners: Sequence[Joiner], keeps_places: bool = False
    ) -> None:
        self._source, self._size, self._drops, self._joiners = chunked(source), size, drops, joiners
        self._keeps_places, self._spoilt = keeps_places, 0
        self._start_batch()

    def _start_batch(self) -> None:
        self._chunks: list[Chunk] = []
        self._count = 0
        self._begun: dict[int, np.ndarray] = {}  # by component

    def _add(self, chunk: Chunk) -> None:
        """Large arrays go to their place at once, while they are in cache and other threads make the next."""
        columns, begun, first = list(chunk.columns), self._begun, self._count
        for i, column in enumerate(columns) if begun or (not first and chunk.size < self._size) else ():
            if not isinstance(column, Dense) or (i in begun and begun[i].shape[1:] != column.array.shape[1:]):
                begun.pop(i, None)
                continue
            is_large = LARGE_BYTES <= column.array[:1].nbytes <= MAX_BEGUN_BYTES / self._size
            if is_large and not first and self._joiners[i] is _stack:
                begun[i] = np.empty((self._size, *column.array.shape[1:]), column.array.dtype)
            if i in begun:
                begun[i][first : first + chunk.size] = column.array
                columns[i] = Dense(begun[i][first : first + chunk.size])
        self._chunks.append(Chunk(chunk.size, columns))
        self._count += chunk.size

    def _pass_spoilt(self) -> None:
        while self._spoilt:
            try:
                chunk = self._source.take(self._spoilt)
                self._spoilt = 0 if chunk is None else self._spoilt - chunk.size
            except _INTERRUPTIONS:
                raise
            except errors.OpError:
                self._spoilt -= 1

    def _gather(self) -> None:
        self._pass_spoilt()
        while self._count < self._size:
            try:
                if (chunk := self._source.take(self._size - self._count)) is None:
                    return
                self._add(chunk)
            except errors.DeadlineExceededError:
                raise
            except BaseException as error:
                if self._keeps_places and isinstance(error, errors.OpError) and not isinstance(error, _INTERRUPTIONS):
                    self._spoilt = self._size - self._count - 1
                self._start_batch()
                raise

    def _skip(self, count: int) -> int:
        whole, rest = divmod(self._source.skip(count * self._size), self._size)
        return whole + (rest > 0 and not self._drops)

    def _more(self, needed: int) -> Chunk | None:
        self._gather()
        chunks, count, begun = self._chunks, self._count, self._begun
        self._start_batch()
        if not count or (self._drops and count < self._size):
            return None
        whole = {i: x if count == len(x) else x[:count] for i, x in begun.items()}
        columns = enumerate(zip(self._joiners, zip(*(chunk.columns for chunk in chunks))))
        return Chunk.of_rows([[whole[i] if i in whole else join(joined(parts)) for i, (join, parts) in columns]])


def _stack(column: Column) -> np.ndarray:
    return column.stacked()


def joiners_for(specs: Sequence[Any]) -> list[Joiner]:
    return [functools.partial(stacked_composites, x) if isinstance(x, CompositeSpec) else _stack for x in specs]


def _fitting_shapes(column: Column, sizes: np.ndarray, what: str, too_large: str) -> np.ndarray:
    """Those of the arrays, which must have the rank of `sizes`, and be no larger but where that has -1."""
    try:
        shapes = column.shapes()
        if shapes.shape[1] == len(sizes) and ((sizes < 0) | (shapes <= sizes)).all():
            return shapes
    except ValueError:
        pass
    shown = [None if size < 0 else size for size in sizes.tolist()]
    for part in column.items():
        if part.ndim != len(sizes):
            raise invalid(f"an element of shape {list(part.shape)} {what} {shown}")
        if ((sizes >= 0) & (sizes < part.shape)).any():
            break
    raise errors.DataLossError(None, None, too_large.format(list(part.shape), shown))


def stack_padded(column: Column, shape: np.ndarray, padding: np.ndarray) -> np.ndarray:
    too_large = "Attempted to pad {} to a smaller size, {}"
    shapes = _fitting_shapes(column, shape, "cannot be padded to the shape", too_large)
    sizes = np.where(shape < 0, shapes.max(0), shape)
    if (shapes == sizes).all():
        return column.stacked()
    if (shapes[:, 1:] != sizes[1:]).any():
        return padded_stack(column.items(), sizes.tolist(), padding)
    batch = np.full((len(shapes), *sizes.tolist()), padding, padding.dtype)
    batch[np.arange(sizes[0]) < shapes[:, :1]] = column.ragged().flat.reshape(shapes[:, 0].sum(), *sizes[1:].tolist())
    return batch


def stack_sparse(column: Column, shape: np.ndarray) -> SparseTensorValue:
    """Every entry of every array. A size -1 in `shape` is that of the longest."""
    too_large = "an element of shape {} is larger than {}"
    shapes = _fitting_shapes(column, shape, "does not have the rank of the row shape", too_large)
    whole = column.ragged()
    rows = np.arange(len(shapes)).repeat(np.diff(whole.starts))
    indices, places = np.empty((len(rows), 1 + len(shape)), np.int64), np.arange(len(rows)) - whole.starts[rows]
    indices[:, 0] = rows
    for axis in reversed(range(len(shape))):
        places, indices[:, 1 + axis] = np.divmod(places, shapes[rows, axis])
    sizes = np.where(shape < 0, shapes.max(0), shape)
    return SparseTensorValue(indices, whole.flat, np.array([len(shapes), *sizes], np.int64))


def _slices(wholes: Sequence[Any], count: int, are_kept: bool) -> Iterator[Chunk]:
    for first in range(0, count, MAX_CHUNK):
        index = np.arange(first, end := min(first + MAX_CHUNK, count))
        yield Chunk(
            end - first,
            [
                Listed(x[first:end]) if isinstance(x, list) else Picked(x, index) if are_kept else Dense(x[first:end])
                for x in wholes
            ],
        )


def rows(element: Element, specs: Sequence[Any], are_kept: bool = False) -> Chunks:
    """The slices of an element along its first axis. If its arrays `are_kept` anyway, they are not copied early."""
    wholes = [spec.unstack(x) if isinstance(spec, CompositeSpec) else x for x, spec in zip(element, specs)]
    if len(sizes := {(len(x),) if isinstance(x, list) else x.shape[:1] for x in wholes}) > 1 or () in sizes:
        raise invalid(f"All components must have the same size in the 0th dimension, not {sorted(sizes)}")
    return Blocks(_slices(wholes, len(wholes[0]), are_kept))
