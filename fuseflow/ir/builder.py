"""Builds tensor IR with NumPy-like calls that broadcast, and that check sizes now or, failing that, in the run.

Inside `with builder:` the operators of `Value` emit into it. Python scalars and symbolic sizes take the dtype of the
value beside them; values must agree in dtype.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from fuseflow import errors
from fuseflow.ir import dims
from fuseflow.ir.dims import Dim, Shape
from fuseflow.ir.emitter import Emitter, InvalidArgument, Operand
from fuseflow.ir.primitives import PRIMITIVES
from fuseflow.ir.program import BOOL, FLOAT16, FLOAT32, INT32, INT64, Value, active, part_dtype

_ORDERING = ("maximum", "minimum")


def _method(op: str) -> Callable[..., Value]:
    return lambda self, *operands: self.elementwise(op, *operands)


class Builder(Emitter):
    _outers: tuple[Builder | None, ...] = ()  # what was active at each entry that has not been left

    def __enter__(self) -> Self:
        self._outers += (getattr(active, "builder", None),)
        active.builder = self
        return self

    def __exit__(self, *exception: object) -> None:
        outer, self._outers = self._outers[-1], self._outers[:-1]
        if outer is None:
            del active.builder
        else:
            active.builder = outer

    # Sources

    def full(self, shape: Sequence[Dim], fill: Operand, dtype: DTypeLike | None = None) -> Value:
        return self.broadcast(self.value(fill, dtype), shape)

    def zeros(self, shape: Sequence[Dim], dtype: DTypeLike) -> Value:
        """Zeros, or empty strings."""
        return self.full(shape, b"" if np.dtype(dtype).kind == "O" else 0, dtype)

    def empty(self, shape: Sequence[Dim], dtype: DTypeLike) -> Value:
        """A buffer to `update`, which costs nothing to make. Parts never written must not reach a result."""
        if np.dtype(dtype).kind == "O":
            return self.zeros(shape, dtype)
        return self.emit("empty", [], np.dtype(dtype), shape)

    def iota(self, shape: Sequence[Dim], axis: int = 0, dtype: DTypeLike = INT64) -> Value:
        """Each element's index along `axis`."""
        axis %= len(shape)
        line = self.emit("iota", [], INT32 if np.dtype(dtype) == INT32 else INT64, [shape[axis]])
        return self.broadcast(self.reshape(self.cast(line, dtype), line.shape + (1,) * (len(shape) - axis - 1)), shape)

    # Elementwise

    def elementwise(self, op: str, *operands: Operand) -> Value:
        x, y, primitive = operands[0], operands[-1], PRIMITIVES[op]
        if (  # most calls have one or two values that need no conversion and no broadcast
            isinstance(x, Value)
            and isinstance(y, Value)
            and len(operands) < 3
            and (x.shape == y.shape or not x.rank or not y.rank)
            and x.dtype == y.dtype
            and x.dtype.kind in primitive.dtypes
        ):
            like = x if x.rank else y
            result = Value(BOOL, like.shape) if primitive.compares else like.like()
            return self._emit(op, (x, y)[: len(operands)], result, {})
        first = int(op == "select")
        dtype = next((x.dtype for x in operands[first:] if isinstance(x, (Value, np.generic))), INT64)
        values = [self.value(x, BOOL if i < first else dtype) for i, x in enumerate(operands)]
        if any(x.dtype != dtype for x in values[first:]) or dtype.kind not in primitive.dtypes:
            if "c" not in primitive.dtypes:
                self._require_real(*values)
            raise TypeError(f"the primitive {op} does not take {values}")
        shape = self.broadcast_shape(*(x.shape for x in values))
        values = [self._stretch(x, shape) if x.rank else x for x in values]
        return self.emit(op, values, BOOL if primitive.compares else dtype, shape)

    abs, floor, ceil, rint, sqrt = _method("abs"), _method("floor"), _method("ceil"), _method("rint"), _method("sqrt")
    exp, expm1, log, log1p, tanh = _method("exp"), _method("expm1"), _method("log"), _method("log1p"), _method("tanh")
    sin, cos, erf, erfc = _method("sin"), _method("cos"), _method("erf"), _method("erfc")
    maximum, minimum, rem = _method("maximum"), _method("minimum"), _method("rem")
    pow, atan2 = _method("pow"), _method("atan2")
    equal, not_equal, select = _method("equal"), _method("not_equal"), _method("select")

    def cast(self, x: Value, dtype: DTypeLike) -> Value:
        if x.dtype.kind == "c" and np.dtype(dtype).kind != "c":
            self._require_real(x)
        return x if x.dtype == dtype else self.emit("cast", [x], np.dtype(dtype), x.shape)

    def bitcast(self, x: Value, dtype: DTypeLike) -> Value:
        self._require_real(x)
        return x if x.dtype == dtype else self.emit("bitcast", [x], np.dtype(dtype), x.shape)

    def widened(self, x: Value) -> Value:
        """Float16 as float32, for the inside of a composition; anything else as it is."""
        return self.cast(x, FLOAT32) if x.dtype == FLOAT16 else x

    def copysign(self, size: Value, sign: Value) -> Value:
        """`size`, which is not negative, with the sign of `sign`, even that of a zero."""
        return self.select(self.bitcast(sign, f"i{sign.dtype.itemsize}") < 0, -size, size)

    def hypot(self, x: Value, y: Value) -> Value:
        """sqrt(x * x + y * y). Scaling by a power of two keeps the squares in range, and rounds nothing."""
        far, shift = (2.0**50, 2.0**80) if x.dtype == FLOAT32 else (2.0**500, 2.0**600)
        x, y = self.abs(x), self.abs(y)
        is_large, is_small = (x > far) | (y > far), (x < 1 / far) & (y < 1 / far)

        def scaled(value: Value, factor: float) -> Value:
            return value * self.select(is_large, 1 / factor, self.select(is_small, factor, self.value(1, x.dtype)))

        u, v = scaled(x, shift), scaled(y, shift)
        return self.select(self.equal(x, inf) | self.equal(y, inf), inf, scaled(self.sqrt(u * u + v * v), 1 / shift))

    # Complex numbers

    def complex(self, real: Value, imag: Value) -> Value:
        shape = self.broadcast_shape(real.shape, imag.shape)
        parts = [self._stretch(x, shape) if x.rank else x for x in (real, imag)]
        return self.emit("complex", parts, np.dtype(f"c{2 * real.dtype.itemsize}"), shape)

    def real(self, x: Value) -> Value:
        return self.emit("real", [x], part_dtype(x.dtype), x.shape) if x.dtype.kind == "c" else x

    def imag(self, x: Value) -> Value:
        if x.dtype.kind != "c":
            return self.zeros(x.shape, x.dtype)
        return self.emit("imag", [x], part_dtype(x.dtype), x.shape)

    def conj(self, x: Value) -> Value:
        return self.complex(self.real(x), -self.imag(x)) if x.dtype.kind == "c" else x

    def _require_real(self, *values: Value) -> None:
        for x in values:
            if x.dtype.kind == "c":
                raise self.error(errors.UnimplementedError, f"it has no meaning for {x.dtype.name} numbers")

    # Broadcasting

    def broadcast_shape(self, *shapes: Sequence[Dim]) -> Shape:
        """The shape that NumPy would broadcast these to; an error if there is none."""
        result = tuple(shapes[0])
        for shape in shapes[1:]:
            if shape and tuple(shape) != result:
                rank, details = max(len(result), len(shape)), (result, shape)
                pairs = zip(_with_rank(result, rank), _with_rank(shape, rank))
                result = tuple(self._broadcast_size(a, b, details) for a, b in pairs)
        return result

    def _broadcast_size(self, a: Dim, b: Dim, shapes: Sequence[Sequence[Dim]]) -> Dim:
        message = "Incompatible shapes: {} vs. {}"
        if a == 1:  # before any question about `b`, whose answer would become a guard
            return b
        if a == b or (b_is_one := self.same_size(b, 1)):
            return a
        if a_is_one := self.same_size(a, 1):
            return b
        if a_is_one is False and b_is_one is False:
            return self.require_same(a, b, message, *shapes)
        x, y = self.sizes(a), self.sizes(b)
        self.check(self.equal(x, y) | self.equal(x, 1) | self.equal(y, 1), message, *shapes)
        if a_is_one is False or b_is_one is False:
            return a if a_is_one is False else b
        return dims.maximum(a, b) * dims.minimum(1, dims.minimum(a, b))

    def _stretch(self, x: Value, shape: Shape) -> Value:
        if x.shape == shape:
            return x
        ends = shape[len(shape) - x.rank :]
        x = self._resized(x, [b if a == b or self.same_size(a, 1) is False else a for a, b in zip(x.shape, ends)])
        return x if x.shape == shape else self.emit("broadcast", [x], x.dtype, shape)

    def _resized(self, x: Value, shape: Sequence[Dim]) -> Value:
        """`x` with its sizes written in another way."""
        return x if x.shape == tuple(shape) else self.slice(x, [0] * x.rank, shape)

    def broadcast(self, x: Value, shape: Sequence[Dim]) -> Value:
        message = "cannot broadcast {} to {}"
        if x.rank > len(shape):
            raise self.error(InvalidArgument, message, x.shape, shape)
        for a, b in zip(reversed(x.shape), reversed(shape)):
            if a != b and (is_one := self.same_size(a, 1)) is None:
                self.check(self.equal(self.sizes(a), b) | self.equal(self.sizes(a), 1), message, x.shape, shape)
            elif a != b and not is_one:
                self.require_same(a, b, message, x.shape, shape)
        return self._stretch(x, tuple(shape))

    def conform(self, x: Value, shape: Sequence[Dim], message: str = "has shape {} where {} is needed") -> Value:
        """`x` with exactly this shape, which its own must equal."""
        if x.shape == tuple(shape):
            return x
        if x.rank != len(shape):
            raise self.error(InvalidArgument, message, x.shape, shape)
        for a, b in zip(x.shape, shape):
            self.require_same(a, b, message, x.shape, shape)
        return self._resized(x, shape)

    def sum_to_shape(self, x: Value, shape: Sequence[Dim]) -> Value:
        """Undo a broadcast from `shape` by summing: the gradient of broadcasting."""
        x = self.reduce("add", x, range(x.rank - len(shape)))
        ones = [axis for axis, size in enumerate(shape) if size != x.shape[axis] and self.same_size(size, 1)]
        x = self.reduce("add", x, ones, keepdims=True)
        for axis, size in enumerate(shape):
            if size != x.shape[axis] and self.same_size(size, 1) is None:
                split = [*x.shape[:axis], x.shape[axis] // dims.maximum(size, 1), size, *x.shape[axis + 1 :]]
                x = self.reduce("add", self.emit("reshape", [x], x.dtype, split), [axis])
        return self.conform(x, shape)

    # Movement

    def reshape(self, x: Value, shape: Sequence[Dim]) -> Value:
        """No size may be -1."""
        if x.shape == tuple(shape):
            return x
        self.require_same(x.size, dims.product(shape), "cannot reshape {} to {}", x.shape, shape)
        return self.emit("reshape", [x], x.dtype, shape)

    def expand_dims(self, x: Value, axis: int) -> Value:
        axis %= x.rank + 1
        return self.reshape(x, [*x.shape[:axis], 1, *x.shape[axis:]])

    def transpose(self, x: Value, perm: Sequence[int]) -> Value:
        if list(perm) == list(range(x.rank)):
            return x
        return self.emit("transpose", [x], x.dtype, [x.shape[axis] for axis in perm], perm=tuple(perm))

    def move_axis(self, x: Value, source: int, destination: int) -> Value:
        perm = list(range(x.rank))
        perm.insert(destination % x.rank, perm.pop(source))
        return self.transpose(x, perm)

    def slice(self, x: Value, starts: Sequence[Dim], shape: Sequence[Dim], steps: Sequence[int] | None = None) -> Value:
        """`result[i] = x[starts + steps * i]`; steps may be negative. The caller has checked that it stays inside."""
        steps = (1,) * x.rank if steps is None else tuple(steps)
        if tuple(shape) == x.shape and all(start == 0 for start in starts) and all(step == 1 for step in steps):
            return x
        return self.emit("slice", [x], x.dtype, shape, starts=tuple(starts), steps=steps)

    def narrow(self, x: Value, axis: int, start: Dim, size: Dim, step: int = 1) -> Value:
        """A slice along one axis."""
        starts: list[Dim] = [0] * x.rank
        shape, steps = list(x.shape), [1] * x.rank
        starts[axis], shape[axis], steps[axis] = start, size, step
        return self.slice(x, starts, shape, steps)

    def pick(self, x: Value, axis: int, index: Dim) -> Value:
        """One index of an axis, which goes away."""
        axis %= x.rank
        return self.reshape(self.narrow(x, axis, index, 1), x.shape[:axis] + x.shape[axis + 1 :])

    def reverse(self, x: Value, axes: Sequence[int]) -> Value:
        for axis in axes:
            x = self.narrow(x, axis, x.shape[axis] - 1, x.shape[axis], -1)
        return x

    def update(self, x: Value, part: Value, starts: Sequence[Dim], steps: Sequence[int] | None = None) -> Value:
        """`x` with the slice at `starts` replaced by `part`, of the same rank. The caller has checked that it fits."""
        steps = (1,) * x.rank if steps is None else tuple(steps)
        return self.emit("update", [x, part], x.dtype, x.shape, starts=tuple(starts), steps=steps)

    def pad(
        self,
        x: Value,
        starts: Sequence[Dim],
        shape: Sequence[Dim],
        fill: Any = None,
        steps: Sequence[int] | None = None,
    ) -> Value:
        """A tensor of `shape` with `result[starts + steps * i] = x[i]` and `fill` (zero by default) elsewhere.

        Steps are positive. The caller has checked that all of `x` fits.
        """
        steps = (1,) * x.rank if steps is None else tuple(steps)
        if tuple(shape) == x.shape:
            return x
        fill = self.zeros([], x.dtype) if fill is None else self.value(fill, x.dtype)
        return self.emit("pad", [x, fill], x.dtype, shape, starts=tuple(starts), steps=steps)

    def windows(
        self, x: Value, axes: Sequence[int], sizes: Sequence[Dim], steps: Sequence[int], dilations: Sequence[int]
    ) -> Value:
        """All windows that fit, as a view. Each of `axes` counts windows, and new last axes run within a window."""
        shape = list(x.shape)
        for axis, size, step, dilation in zip(axes, sizes, steps, dilations, strict=True):
            shape[axis] = dims.maximum(0, (shape[axis] - (size - 1) * dilation - 1) // step + 1)
        attrs = {"axes": tuple(axes), "steps": tuple(steps), "dilations": tuple(dilations)}
        return self.emit("windows", [x], x.dtype, [*shape, *sizes], **attrs)

    def concat(self, parts: Sequence[Value], axis: int) -> Value:
        first, message = parts[0], "cannot join shapes {} and {}"
        axis %= first.rank
        shape = list(first.shape)
        for part in parts[1:]:
            if part.rank != first.rank:
                raise self.error(InvalidArgument, message, first.shape, part.shape)
            for i, size in enumerate(part.shape):
                shape[i] = (
                    shape[i] + size
                    if i == axis
                    else self.require_same(shape[i], size, message, first.shape, part.shape)
                )
        parts = [self._resized(p, [*shape[:axis], p.shape[axis], *shape[axis + 1 :]]) for p in parts]
        parts = [part for part in parts if part.shape[axis] != 0] or parts[:1]
        return parts[0] if len(parts) == 1 else self.emit("concat", parts, first.dtype, shape, axis=axis)

    def stack(self, parts: Sequence[Value], axis: int = 0) -> Value:
        return self.concat([self.expand_dims(part, axis) for part in parts], axis % (parts[0].rank + 1))

    # Indices that come from data

    def _indices(self, indices: Sequence[Value]) -> list[Value]:
        shape = self.broadcast_shape(*(index.shape for index in indices))
        return [self._stretch(i if i.dtype == INT32 else self.cast(i, INT64), shape) for i in indices]

    def gather(self, x: Value, *indices: Value) -> Value:
        """`x[indices[0], indices[1], ...]` on the leading axes, the indices broadcast; zero where out of range."""
        aligned = self._indices(indices)
        return self.emit("gather", [x, *aligned], x.dtype, aligned[0].shape + x.shape[len(indices) :])

    def scatter(self, combine: str, x: Value, updates: Value, *indices: Value) -> Value:
        """`x` with `updates` set ("set") or combined in, where gather would read. What is out of range is dropped."""
        if combine in _ORDERING:
            self._require_real(x)
        aligned = self._indices(indices)
        updates = self.broadcast(updates, aligned[0].shape + x.shape[len(indices) :])
        return self.emit("scatter", [x, updates, *aligned], x.dtype, x.shape, combine=combine)

    def check_indices(self, indices: Value, size: Dim, message: str = "index {} is not in [0, {})") -> None:
        """Fail unless `0 <= indices < size`. The message is given one index that is not, and the size."""
        wide = self.cast(indices, INT64)
        # As unsigned numbers, negative indices are the largest, so one maximum finds any that is out of range.
        worst = self.reduce("maximum", self.bitcast(wide, np.uint64), range(wide.rank))
        # With no indices that is 0, which must pass even if the size is 0 too.
        limit = dims.maximum(size, 1 - dims.minimum(wide.size, 1))
        self.check(worst < self.sizes(limit, np.uint64), message, self.bitcast(worst, INT64), size)

    def argsort(self, x: Value, count: Dim | None = None, descending: bool = False) -> Value:
        """Int64 positions of the first `count` elements in order, along the last axis. Ties keep their order.

        NaN is greater than every number. The caller has checked that `count` is no more than there are.
        """
        keys, shape = self._keys(x), x.shape if count is None else (*x.shape[:-1], count)
        return self.emit("argsort", [~keys if descending else keys], INT64, shape)

    def number_keys(self, x: Value) -> Value:
        """For each element of a vector, how many different ones came before its first occurrence. No NaN is another."""
        keys = self._keys(x)
        if x.dtype.kind == "f":
            keys = self.select(self.not_equal(x, x), 2**63 - 1 - self.iota(x.shape), self.cast(keys, INT64))
        return self.emit("number_keys", [keys], INT64, x.shape)

    def _keys(self, x: Value) -> Value:
        """Int32 or int64 in the order of `x`, and equal where that is. NaN is the greatest."""
        dtype = INT64 if x.dtype.itemsize == 8 else INT32
        limits = np.iinfo(dtype)
        if x.dtype.kind == "f":
            bits = self.bitcast(self.widened(self.select(self.equal(x, 0), 0, x)), dtype)
            return self.select(self.not_equal(x, x), limits.max, bits ^ ((bits >> (limits.bits - 1)) & limits.max))
        return self.bitcast(x, dtype) ^ limits.min if x.dtype in (np.uint32, np.uint64) else self.cast(x, dtype)

    # Reductions

    def reduce(self, combine: str, x: Value, axes: Sequence[int], keepdims: bool = False) -> Value:
        """Combine along `axes` with add, mul, maximum, minimum, and, or."""
        axes = tuple(sorted({axis % x.rank for axis in axes}))
        if not axes:
            return x
        if combine in _ORDERING:
            self._require_real(x)
        wide = self.widened(x)
        kept = [size for axis, size in enumerate(x.shape) if axis not in axes]
        result = self.cast(self.emit("reduce", [wide], wide.dtype, kept, combine=combine, axes=axes), x.dtype)
        return (
            self.reshape(result, [1 if i in axes else size for i, size in enumerate(x.shape)]) if keepdims else result
        )

    def cumulative(self, combine: str, x: Value, axis: int) -> Value:
        """Running results along `axis`, each including its own element."""
        wide = self.widened(x)
        return self.cast(
            self.emit("cumulative", [wide], wide.dtype, x.shape, combine=combine, axis=axis % x.rank), x.dtype
        )

    def contract(
        self, a: Value, a_axes: Sequence[Hashable], b: Value, b_axes: Sequence[Hashable], axes: Sequence[Hashable]
    ) -> Value:
        """A sum of products, with axes labelled as in einsum: `contract(x, "mk", w, "kn", "mn")`.

        No label repeats in one operand, and each is in at least two of the three lists. Summed axes run in the order
        that `b` has them. Operands may be any views: `windows` of a padded image makes this a convolution.
        """
        message, sizes = "cannot multiply {} by {}", dict(zip(a_axes, a.shape, strict=True))
        for label, size in zip(b_axes, b.shape, strict=True):
            sizes[label] = self.require_same(sizes.get(label, size), size, message, a.shape, b.shape)
        batch = [label for label in axes if label in a_axes and label in b_axes]
        rows, columns = ([label for label in axes if label not in other] for other in (b_axes, a_axes))
        summed = [label for label in b_axes if label not in axes]

        def arranged(x: Value, labels: Sequence[Hashable], order: list[Hashable]) -> Value:
            x = self._resized(self.widened(x), [sizes[label] for label in labels])
            return self.transpose(x, [list(labels).index(label) for label in order])

        left, right = arranged(a, a_axes, batch + rows + summed), arranged(b, b_axes, batch + summed + columns)
        order = batch + rows + columns
        shape = [sizes[label] for label in order]
        result = self.emit("contract", [left, right], left.dtype, shape, batch=len(batch), depth=len(summed))
        return self.transpose(self.cast(result, a.dtype), [order.index(label) for label in axes])


def _with_rank(shape: Sequence[Dim], rank: int) -> Shape:
    return (1,) * (rank - len(shape)) + tuple(shape)
