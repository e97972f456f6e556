"""Consecutive elements of a stream, held as one column for each component. No column changes once it is made."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.composites import CompositeSpec, split_up
from fuseflow.frontend.graph.sparse_tensor import SparseTensorSpec, SparseTensorValue
from fuseflow.frontend.ops.array_functions import splits_of
from fuseflow.refusals import invalid

Index = slice | np.ndarray

QUICK_COPY_BYTES = 2**18  # `copy` would let go of the GIL, and getting it back takes longer than copying so many
LONG_RUN = 256  # items; longer runs are copied one by one, and shorter ones through an index of each item


class Column:
    """One component of some elements. Its items are arrays, the values of composites, or nested datasets."""

    def __len__(self) -> int:
        raise NotImplementedError

    def item(self, i: int) -> Any:
        raise NotImplementedError

    def pick(self, index: Index) -> Column:
        raise NotImplementedError

    def ragged(self) -> Ragged:
        """The same arrays, end to end. It raises ValueError if their ranks differ."""
        raise NotImplementedError

    def items(self) -> list[Any]:
        return list(map(self.item, range(len(self))))

    def shapes(self) -> np.ndarray:
        """A row for each array. It raises ValueError if their ranks differ."""
        return self.ragged().sizes

    def stacked(self) -> np.ndarray:
        """The arrays as one, which may be the column's own."""
        whole = self.ragged()
        if (whole.sizes != whole.sizes[0]).any():
            raise _unequal(list(map(tuple, whole.sizes.tolist())))
        return whole.flat.reshape(len(self), *whole.sizes[0].tolist())


def _unequal(shapes: Sequence[tuple[int, ...]]) -> errors.OpError:
    listed = " and ".join(str(list(shape)) for shape in dict.fromkeys(shapes))
    return invalid(f"Cannot batch tensors with different shapes: {listed}")


def _repeated_shape(count: int, shape: Sequence[int]) -> np.ndarray:
    sizes = np.empty((count, len(shape)), np.int64)
    sizes[:] = shape
    return sizes


class Dense(Column):
    """The slices of an array along its first axis."""

    def __init__(self, array: np.ndarray) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def item(self, i: int) -> Any:
        return self.array[i, ...]

    def items(self) -> list[Any]:
        return list(self.array) if self.array.ndim > 1 else [self.array[i, ...] for i in range(len(self.array))]

    def pick(self, index: Index) -> Column:
        return Dense(self.array[index])

    def ragged(self) -> Ragged:
        return Ragged(self.array.reshape(-1), self.shapes())

    def shapes(self) -> np.ndarray:
        return _repeated_shape(len(self), self.array.shape[1:])

    def stacked(self) -> np.ndarray:
        return self.array


class Picked(Column):
    """Some slices of an array that outlives the stream. They are copied only when a batch or a function needs them."""

    def __init__(self, base: np.ndarray, index: np.ndarray) -> None:
        self.base, self.index = base, index

    def __len__(self) -> int:
        return len(self.index)

    def item(self, i: int) -> Any:
        return self.base[self.index[i], ...]

    def pick(self, index: Index) -> Column:
        return Picked(self.base, self.index[index])

    def ragged(self) -> Ragged:
        return Ragged(self.stacked().reshape(-1), self.shapes())

    def shapes(self) -> np.ndarray:
        return _repeated_shape(len(self), self.base.shape[1:])

    def stacked(self) -> np.ndarray:
        return self.base.take(self.index, 0) if self.base.flags.c_contiguous else self.base[self.index]


def detached(item: Any) -> Any:
    """An item that keeps no other elements' memory alive, for a buffer in which it may stay long."""
    if not isinstance(item, np.ndarray) or item.base is None:
        return item
    if item.dtype == object or item.nbytes > QUICK_COPY_BYTES:
        return item.copy()
    return np.ndarray(item.shape, item.dtype, item.tobytes())


def runs_of(flat: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """These runs of a vector end to end, and where each starts there."""
    new = splits_of(lengths)
    if new[-1] > LONG_RUN * len(lengths):
        return np.concatenate([flat[at : at + size] for at, size in zip(starts.tolist(), lengths.tolist())]), new
    return flat[np.arange(new[-1]) + (starts - new[:-1]).repeat(lengths)], new


class Ragged(Column):
    """Arrays of one rank, end to end in `flat`. Each row of `sizes` is the shape of one."""

    def __init__(self, flat: np.ndarray, sizes: np.ndarray, starts: np.ndarray | None = None) -> None:
        self.flat, self.sizes, self._starts = flat, sizes, starts

    @property
    def starts(self) -> np.ndarray:
        if self._starts is None:
            self._starts = splits_of(self.sizes.prod(1))
        return self._starts

    def __len__(self) -> int:
        return len(self.sizes)

    def item(self, i: int) -> Any:
        return self.flat[self.starts[i] : self.starts[i + 1]].reshape(self.sizes[i])

    def items(self) -> list[Any]:
        parts = [self.flat[start:end] for start, end in itertools.pairwise(self.starts.tolist())]
        return parts if self.sizes.shape[1] == 1 else list(map(np.ndarray.reshape, parts, self.sizes.tolist()))

    def pick(self, index: Index) -> Column:
        starts = self.starts
        if isinstance(index, slice):
            first, end, step = index.indices(len(self))
            if step == 1:
                return Ragged(self.flat[starts[first] : starts[end]], self.sizes[index])
            index = np.arange(first, end, step)
        flat, new = runs_of(self.flat, starts[index], starts[index + 1] - starts[index])
        return Ragged(flat, self.sizes[index], new)

    def ragged(self) -> Ragged:
        return self


class Listed(Column):
    """Items of any kind."""

    def __init__(self, listed: Sequence[Any]) -> None:
        self.listed = listed

    def __len__(self) -> int:
        return len(self.listed)

    def item(self, i: int) -> Any:
        return self.listed[i]

    def items(self) -> list[Any]:
        return list(self.listed)

    def pick(self, index: Index) -> Column:
        return Listed(self.listed[index] if isinstance(index, slice) else [self.listed[i] for i in index.tolist()])

    def ragged(self) -> Ragged:
        flat = self.listed[0].reshape(-1) if len(self) == 1 else np.concatenate(self.listed, axis=None)
        return Ragged(flat, self.shapes())

    def shapes(self) -> np.ndarray:
        return np.array([x.shape for x in self.listed], np.int64)

    def stacked(self) -> np.ndarray:
        parts = self.listed
        if len(set(shapes := [x.shape for x in parts])) > 1:
            raise _unequal(shapes)
        if len(parts) == 1:
            return parts[0][None]
        if parts[0].dtype != object:
            return np.array(parts)
        return np.concatenate(parts, axis=None).reshape(len(parts), *shapes[0])


class Parts(Column):
    """The values of a composite, as a column for each of their parts."""

    def __init__(self, spec: CompositeSpec, parts: Sequence[Column]) -> None:
        self.spec, self.parts = spec, parts

    def __len__(self) -> int:
        return len(self.parts[0])

    def item(self, i: int) -> Any:
        return self.spec.from_arrays([part.item(i) for part in self.parts])

    def items(self) -> list[Any]:
        return list(map(self.spec.from_arrays, zip(*(part.items() for part in self.parts))))

    def pick(self, index: Index) -> Column:
        return Parts(self.spec, [part.pick(index) for part in self.parts])


def parts_of(column: Column) -> Sequence[Column]:
    """The columns of the parts of a composite. A ragged one of rank 0 is a plain array."""
    if isinstance(column, Parts):
        return column.parts
    return [Listed(part) for part in zip(*(split_up([x]) for x in column.items()))]


def stacked_composites(spec: CompositeSpec, column: Column) -> Any:
    if not (isinstance(spec, SparseTensorSpec) and isinstance(column, Parts)) or spec.shape.rank is None:
        return spec.stack(column.items())
    indices, values, shapes = column.parts[0].ragged(), column.parts[1].ragged(), column.parts[2].stacked()
    counts = indices.sizes[:, 0]
    placed = np.empty((counts.sum(), shapes.shape[1] + 1), np.int64)
    placed[:, 0], placed[:, 1:] = np.arange(len(counts)).repeat(counts), indices.flat.reshape(placed[:, 1:].shape)
    return SparseTensorValue(placed, values.flat, np.array([len(counts), *shapes.max(0)], np.int64))


def repeated(array: np.ndarray, count: int) -> Column:
    """A column whose every item is `array`."""
    return Picked(array[None], np.zeros(count, np.int64))


def with_shapes(column: Column, shape: Sequence[Any]) -> Column:
    """The arrays reshaped. Each size is a number, or has one for each array."""
    if isinstance(column, Listed):
        sizes = (np.broadcast_to(size, len(column)).tolist() for size in shape)
        return Listed([x.reshape(own) for x, *own in zip(column.listed, *sizes)])
    flat = column.array if type(column) is Dense else column.ragged().flat
    return shaped(flat, len(column), shape)


def shaped(flat: np.ndarray, count: int, shape: Sequence[Any]) -> Column:
    """The column of `count` arrays that lie at the start of `flat`."""
    flat = flat.reshape(-1)
    if not any(isinstance(size, np.ndarray) for size in shape):
        return Dense(flat[: count * math.prod(shape)].reshape(count, *shape))
    sizes = np.empty((count, len(shape)), np.int64)
    for axis, size in enumerate(shape):
        sizes[:, axis] = size
    starts = splits_of(sizes.prod(1))
    return Ragged(flat[: starts[-1]], sizes, starts)


def joined(columns: Sequence[Any]) -> Column:
    if len(columns) == 1:
        return columns[0]
    first = columns[0]
    kinds = set(map(type, columns))
    if kinds == {Picked} and all(x.base is first.base for x in columns):
        return Picked(first.base, np.concatenate([x.index for x in columns]))
    if kinds == {Parts}:
        return Parts(first.spec, [joined(parts) for parts in zip(*(x.parts for x in columns))])
    if kinds <= {Dense, Picked}:
        columns = [Dense(x.stacked()) for x in columns]
        if len({x.array.shape[1:] for x in columns}) == 1:
            return Dense(np.concatenate([x.array for x in columns]))
    if kinds <= {Dense, Picked, Ragged}:
        wholes = [x.ragged() for x in columns]
        if len({x.sizes.shape[1] for x in wholes}) == 1:
            return Ragged(np.concatenate([x.flat for x in wholes]), np.concatenate([x.sizes for x in wholes]))
    return Listed([item for x in columns for item in x.items()])


class Chunk(NamedTuple):
    size: int
    columns: Sequence[Column]

    @staticmethod
    def of_rows(rows: Sequence[Sequence[Any]]) -> Chunk:
        return Chunk(len(rows), [Listed(items) for items in zip(*rows)])

    @staticmethod
    def of_strings(*columns: Sequence[bytes]) -> Chunk:
        return Chunk(len(columns[0]), [Dense(np.fromiter(strings, object, len(strings))) for strings in columns])

    @staticmethod
    def joined(chunks: Sequence[Chunk]) -> Chunk:
        if len(chunks) == 1:
            return chunks[0]
        return Chunk(sum(x.size for x in chunks), list(map(joined, zip(*(x.columns for x in chunks)))))

    def row(self, i: int) -> list[Any]:
        return [column.item(i) for column in self.columns]

    def rows(self) -> list[Any]:
        return list(zip(*(column.items() for column in self.columns))) if self.columns else [()] * self.size

    def part(self, first: int, end: int, step: int = 1) -> Chunk:
        if (size := len(range(first, end, step))) == self.size:
            return self
        return Chunk(size, [column.pick(slice(first, end, step)) for column in self.columns])

    def pick(self, index: np.ndarray) -> Chunk:
        return Chunk(len(index), [column.pick(index) for column in self.columns])
