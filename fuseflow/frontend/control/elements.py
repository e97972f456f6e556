"""What a TensorArray lowers to: one buffer with a row for each element, and a note of which rows were written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.control import buffers
from fuseflow.frontend.control.records import Local, Record, is_local, outer_shape
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.ir import Dim, Symbol, Value, dims
from fuseflow.ir.program import BOOL, INT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering

_OUT_OF_RANGE = "index {} is out of range for a TensorArray of size {}"
_WRITTEN_TWICE = "an element of a TensorArray cannot be written twice"
_OTHER_SHAPE = "an element of shape {} cannot go in a TensorArray whose elements have shape {}"


@dataclass(frozen=True, eq=False)
class Elements(Record):
    """It keeps to the cheapest form that is exact, so that a loop which writes in order needs no checks.

    The written elements are those in [start, stop), until one is written elsewhere; from then on `marks` tells.
    They have the shape of the buffer's rows, until one may not; from then on `shapes` has a row for each.
    All three tensors have room for `length` rows. The buffer's unwritten parts hold anything, and are read as zeros.
    """

    PARTS = ("size", "start", "stop", "marks", "buffer", "shapes")

    size: Dim
    grows: bool
    start: Any = 0
    stop: Any = 0
    marks: Value | None = None
    buffer: Value | None = None
    shapes: Value | None = None
    latest: Dim | None = None  # the index of the last write, from which to guess how a loop goes on

    @property
    def length(self) -> Dim:
        return dims.maximum(self.size, self.stop) if self.grows and self.marks is None else self.size

    # Forms

    def _written(self, b: Lowering, indices: Value | None = None) -> Value:
        """Whether each of these elements was written; by default, each of all."""
        if self.marks is not None:
            return b.narrow(self.marks, 0, 0, self.length) if indices is None else b.gather(self.marks, indices)
        indices = b.iota([self.length]) if indices is None else b.cast(indices, INT64)
        return (indices >= self.start) & (indices < self.stop)

    def _has_written(self, b: Lowering, first: Dim, end: Dim) -> bool:
        """Whether all of [first, end) is sure to have been written."""
        return self.marks is None and bool(b.at_most(self.start, first) and b.at_most(end, self.stop))

    def _marked(self, b: Lowering) -> Elements:
        if self.marks is not None:
            return self
        return replace(self, size=self.length, start=None, stop=None, marks=self._written(b))

    def _ragged(self, b: Lowering) -> Elements:
        if self.shapes is not None:
            return self
        assert self.buffer is not None
        return replace(self, shapes=b.select(b.expand_dims(self._written(b), 1), b.sizes(self.buffer.shape[1:]), 0))

    def covering(self, b: Lowering, other: Elements, local: Local) -> Elements:
        wide = self
        if other.grows and not self.grows:
            wide = replace(wide._marked(b), grows=True)
        if self.buffer is None and other.buffer is not None:
            shape = [self.length, *outer_shape(other.buffer.shape[1:], local)]
            wide = replace(wide, buffer=b.empty(shape, other.buffer.dtype))
        if other.marks is not None or (self.grows and not other.grows):
            wide = wide._marked(b)
        return wide if other.shapes is None else wide._ragged(b)

    def guess_fixed_point(
        self, b: Lowering, after: Elements, counter: Symbol, count: Dim | None, local: Local
    ) -> tuple[Elements, dict[Any, int]] | None:
        """The guess that each iteration writes the next element, upwards or downwards."""
        if self.marks is not None or after.latest is None:
            return None
        step, first = dims.linear_in(after.latest, counter) or (0, 0)
        if step not in (1, -1) or is_local(first, local):
            return None
        moving, edge = ("stop", first) if step == 1 else ("start", first + 1)
        guess = self
        if self.start == self.stop and b.at_most(0, edge) and b.at_most(edge, self.size):
            guess = replace(self, start=edge, stop=edge)
        if getattr(guess, moving) != edge:
            return None
        if self.grows and step == 1 and count is not None and self.buffer is None and after.buffer is not None:
            shape = [dims.maximum(self.length, first + count), *outer_shape(after.buffer.shape[1:], local)]
            guess = replace(guess, buffer=b.empty(shape, after.buffer.dtype))
        # Always a new record, which tells the loop to try again.
        return replace(guess.covering(b, replace(after, marks=None), local)), {moving: 1 if step == 1 else -1}

    def guiding_sizes(self, counter: Symbol) -> list[Dim]:
        _, first = (self.latest is not None and dims.linear_in(self.latest, counter)) or (0, 0)
        return [first, *(() if self.buffer is None else self.buffer.shape[1:])]

    # Writing

    def _with_room(self, b: Lowering, end: Dim) -> Elements:
        if not self.grows:
            return self
        tensors = {name: x for name, x in self.parts().items() if isinstance(x, Value)}
        return self.with_parts({name: buffers.with_room(b, x, [end, *x.shape[1:]]) for name, x in tensors.items()})

    def _holding(self, b: Lowering, rows: Value, is_uniform: bool) -> Elements:
        """The same elements, in a form that can take these too."""
        shape = rows.shape[1:]
        if self.buffer is None:
            return replace(self, buffer=b.empty([self.length, *shape], rows.dtype))
        own = self.buffer.shape[1:]
        if len(own) != len(shape):
            raise b.error(
                errors.InvalidArgumentError if is_uniform else errors.UnimplementedError, _OTHER_SHAPE, shape, own
            )
        if self.shapes is None and all(map(b.same_size, own, shape)):
            return self
        if self.shapes is None and is_uniform and self.marks is None and b.at_most(self.start + 1, self.stop):
            for have, want in zip(shape, own):
                b.require_same(have, want, _OTHER_SHAPE, shape, own)
            return self
        return replace(self._ragged(b), buffer=buffers.with_room(b, self.buffer, [self.buffer.shape[0], *shape]))

    def _claimed(self, b: Lowering, first: Dim, count: Dim) -> Elements:
        """With these elements, which must not have been, noted as written."""
        end = first + count
        if self.marks is None and self.stop == first:
            return replace(self, stop=end)._with_room(b, end)
        if self.marks is None and self.start == end:
            return replace(self, start=first)
        if self.marks is None and self.start == self.stop:
            return replace(self, start=first, stop=end)._with_room(b, end)
        marked = self._marked(b)._with_room(b, end)
        assert marked.marks is not None
        b.check(~b.narrow(marked.marks, 0, first, count), _WRITTEN_TWICE + ", as is tried from index {}", first)
        size = dims.maximum(marked.size, end) if self.grows else self.size
        return replace(marked, size=size, marks=b.update(marked.marks, b.full([count], True, BOOL), [first]))

    def with_rows(
        self, b: Lowering, first: Dim, rows: Value, is_uniform: bool, shapes: Value | None = None
    ) -> Elements:
        """With `rows` written from `first` on. If `shapes` is given, each is only that corner of its row."""
        count = rows.shape[0]
        b.require_at_most(0, first, _OUT_OF_RANGE, first, self.size)
        if not self.grows:
            b.require_at_most(first + count, self.size, _OUT_OF_RANGE, first + count - 1, self.size)
        if self.buffer is None and first == 0 and b.at_most(self.length, count):
            done = replace(self, buffer=rows)
            done = (done if shapes is None else done._ragged(b))._claimed(b, first, count)
        else:
            done = self._holding(b, rows, is_uniform and shapes is None)
            done = (done if shapes is None else done._ragged(b))._claimed(b, first, count)
            assert done.buffer is not None
            done = replace(done, buffer=b.update(done.buffer, rows, [first, *[0] * (rows.rank - 1)]))
        if done.shapes is not None:
            shapes = b.broadcast(b.sizes(rows.shape[1:]), [count, rows.rank - 1]) if shapes is None else shapes
            done = replace(done, shapes=b.update(done.shapes, shapes, [first, 0]))
        return replace(done, latest=first)

    def scattered(self, b: Lowering, indices: Value, rows: Value, is_uniform: bool) -> Elements:
        done = self._holding(b, rows, is_uniform)._marked(b)
        if self.grows:
            [end] = buffers.largest(b, b.cast(indices, INT64) + 1)
            done = replace(done._with_room(b, end), size=dims.maximum(done.size, end))
        b.check_indices(indices, done.size, _OUT_OF_RANGE)
        assert done.marks is not None and done.buffer is not None
        writes = b.scatter("add", b.cast(done.marks, INT64), b.constant(1, INT64), indices)
        b.check(writes <= 1, _WRITTEN_TWICE)
        padded = buffers.fitted(b, rows, [rows.shape[0], *done.buffer.shape[1:]])
        shapes = None if done.shapes is None else b.scatter("set", done.shapes, b.sizes(rows.shape[1:]), indices)
        return replace(done, marks=writes > 0, buffer=b.scatter("set", done.buffer, padded, indices), shapes=shapes)

    # Reading. `static` is what the graph knows of the elements' shape.

    def _zeros(self, b: Lowering, leading: Sequence[Dim], static: TensorShape, dtype: np.dtype) -> Value:
        """Elements of an array in which none was written."""
        if not static.is_fully_defined():
            error = errors.UnimplementedError if list(leading) == [0] else errors.InvalidArgumentError
            raise b.error(error, f"nothing was written to the TensorArray, and its element shape {static} is not known")
        return b.zeros([*leading, *static.as_list()], dtype)

    def read(self, b: Lowering, index: Dim, static: TensorShape, dtype: np.dtype) -> Value:
        b.require_at_most(0, index, _OUT_OF_RANGE, index, self.length)
        b.require_at_most(index + 1, self.length, _OUT_OF_RANGE, index, self.length)
        if self.buffer is None:
            return self._zeros(b, [], static, dtype)
        is_written = self._has_written(b, index, index + 1)
        if self.shapes is None:
            x = b.pick(self.buffer, 0, index)
            return x if is_written else b.select(self._written(b, b.sizes(index)), x, b.zeros([], dtype))
        if not is_written:
            b.check(self._written(b, b.sizes(index)), "element {} of the TensorArray was never written", index)
        return buffers.row(b, self.buffer, [index], b.as_dims(b.pick(self.shapes, 0, index), 0))

    def gathered(self, b: Lowering, indices: Value | None, static: TensorShape, dtype: np.dtype) -> Value:
        """These elements as one tensor; by default, all."""

        def chosen(x: Value) -> Value:
            return b.narrow(x, 0, 0, self.length) if indices is None else b.gather(x, indices)

        if indices is not None:
            b.check_indices(indices, self.length, _OUT_OF_RANGE)
        if self.buffer is None:
            return self._zeros(b, [self.length] if indices is None else indices.shape, static, dtype)
        rows = chosen(self.buffer)
        if self.shapes is not None:
            shape = _common_shape(b, chosen(self.shapes), self._written(b, indices), static.sizes)
            rows = buffers.fitted(b, rows, [rows.shape[0], *shape])
        if self._has_written(b, 0, self.length):
            return rows
        written = b.reshape(self._written(b, indices), [rows.shape[0], *[1] * (rows.rank - 1)])
        return b.select(written, rows, b.zeros([], dtype))

    def joined(self, b: Lowering, static: TensorShape, dtype: np.dtype) -> tuple[Value, Value]:
        """The elements, concatenated, and the length of each."""
        if self.buffer is None and self.length == 0:
            return b.zeros([0, *(size or 0 for size in (static.sizes or ())[1:])], dtype), b.zeros([0], INT64)
        if (static.rank if self.buffer is None else self.buffer.rank - 1) == 0:
            raise b.error(errors.InvalidArgumentError, "scalars cannot be concatenated; use stack")
        if self.buffer is None or self.shapes is None:
            rows = self.gathered(b, None, static, dtype)
            count, each, *rest = rows.shape
            return b.reshape(rows, [count * each, *rest]), b.full([count], each, INT64)
        shapes = b.narrow(self.shapes, 0, 0, self.length)
        trailing = b.narrow(shapes, 1, 1, shapes.shape[1] - 1)
        rest = _common_shape(b, trailing, self._written(b), static.sizes and static.sizes[1:])
        lengths = b.pick(shapes, 1, 0)
        return buffers.joined_rows(b, buffers.fitted(b, self.buffer, [*self.buffer.shape[:2], *rest]), lengths), lengths


def _common_shape(b: Lowering, shapes: Value, written: Value, static: Sequence[int | None] | None) -> list[Dim]:
    """The one shape that all written rows of a table must have."""
    shape = buffers.largest(b, shapes)
    if static is not None and len(static) == len(shape):
        shape = [found if size is None else size for found, size in zip(shape, static)]
    agrees = b.equal(shapes, b.sizes(shape)) | ~b.expand_dims(written, 1)
    b.check(agrees, "the elements of the TensorArray have inconsistent shapes: {}", shapes)
    return shape
