"""The base of the builder: appends instructions, tracks what is known, checks sizes, and builds regions."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import DTypeLike

from fuseflow import errors
from fuseflow.ir import dims
from fuseflow.ir.assumptions import Assumptions
from fuseflow.ir.dims import Dim, Expr, Symbol
from fuseflow.ir.faults import fill_in, op_error
from fuseflow.ir.known import evaluate_known
from fuseflow.ir.program import BOOL, INT32, INT64, Instr, Origin, Region, Value

Operand: TypeAlias = "Value | Expr | bool | int | float | bytes | np.generic"
Detail: TypeAlias = "Value | Dim | Sequence[Dim]"
InvalidArgument = errors.InvalidArgumentError
_NEVER_EVALUATED = frozenset(["constant", "dims", "empty", "assign"])


class Emitter:
    def __init__(self) -> None:
        self.instrs: list[Instr] = []
        self.origin: Origin | None = None
        self.assumptions = Assumptions()
        self.producers: dict[Value, Instr] = {}
        self._known: dict[Value, np.ndarray] = {}

    # Instructions

    def append(self, instr: Instr) -> tuple[Value, ...]:
        self.instrs.append(instr)
        for result in instr.results:
            self.producers[result] = instr
        if not instr.operands:
            self._note_source(instr)
        return instr.results

    def _note_source(self, instr: Instr) -> None:
        if instr.op == "constant":
            self._known[instr.result] = instr.attrs["value"]
        elif instr.op == "dims" and instr.result.dtype in (INT32, INT64):  # in other types a size may have wrapped
            shape = cast(tuple[int, ...], instr.result.shape)
            self._known[instr.result] = np.array(instr.attrs["values"], object).reshape(shape)

    def emit(self, op: str, operands: Sequence[Value], dtype: np.dtype, shape: Iterable[Dim], **attrs: Any) -> Value:
        """One primitive with one result, unchecked. It is evaluated at once if it is small and its operands known."""
        result = Value(dtype, shape)
        if type(result.size) is not int or not result.size:  # only then may a size be one of NumPy's integers
            result = Value(dtype, [size if isinstance(size, Expr) else int(size) for size in result.shape])
        return self._emit(op, operands, result, attrs)

    def _emit(self, op: str, operands: Sequence[Value], result: Value, attrs: dict[str, Any]) -> Value:
        known = self._known
        if op not in _NEVER_EVALUATED and all(map(known.__contains__, operands)):
            array = evaluate_known(op, [known[x] for x in operands], result, attrs, self.assumptions)
            if array is not None:
                return self.constant(array) if array.dtype == result.dtype else self.sizes(array, result.dtype)
        self.append(Instr(op, tuple(operands), (result,), attrs, (), (), self.origin))
        return result

    def constant(self, value: Any, dtype: DTypeLike | None = None) -> Value:
        """A constant. The array is not copied, so it must never change. Axes of stride 0 are not expanded."""
        array = np.asarray(value, dtype)
        if array.size > 1 and 0 in array.strides:
            core = array[tuple(slice(None if stride else 1) for stride in array.strides)]
            if core.size < array.size:
                seed = self.constant(core.reshape(()) if core.size == 1 else core)
                result = self.append(
                    Instr("broadcast", (seed,), (Value(array.dtype, array.shape),), origin=self.origin)
                )[0]
                self._known[result] = array
                return result
        if not (array.flags.c_contiguous and array.flags.aligned):
            array = array.copy("C")
        return self._emit("constant", (), Value(array.dtype, array.shape), {"value": array})

    def sizes(self, values: Dim | Sequence[Any] | np.ndarray, dtype: DTypeLike = INT64) -> Value:
        """Sizes, or any integer expressions, as a scalar or a small tensor."""
        array, dtype = np.array(values, object), np.dtype(dtype)
        integral = dtype if dtype.kind in "iu" else INT64
        if any(isinstance(item, Expr) for item in array.flat):
            flat = tuple(item if isinstance(item, Expr) else int(item) for item in array.flat)
            result = self.emit("dims", [], integral, array.shape, values=flat)
        else:
            result = self.constant(array.astype(INT64).astype(integral))
        return result if dtype == integral else self.emit("cast", [result], dtype, result.shape)

    def value(self, x: Operand, dtype: DTypeLike | None) -> Value:
        """`x` if it is a value; otherwise a scalar of `dtype`, or of its own type if that is None."""
        if isinstance(x, Value):
            return x
        if isinstance(x, Expr):
            return self.sizes(x, INT64 if dtype is None else dtype)
        with np.errstate(over="ignore"):
            return self.constant(x, dtype)

    # What is known

    def known(self, x: Value) -> np.ndarray | None:
        """The elements of `x`, if they are known now. An integer tensor with symbolic elements has dtype object."""
        return self._known.get(x)

    def as_dims(self, x: Value, low: float = -math.inf) -> list[Dim]:
        """The elements of a small integer tensor, flat. Those that only the run can tell become new symbols.

        `low` is a promise about those symbols, so check it first.
        """
        if (array := self.known(x)) is not None:
            return list(array.ravel().tolist())
        if x.rank == 1 and (producer := self.producers.get(x)) is not None and producer.op == "concat":
            # In a list such as [count, 3], the 3 stays known.
            return [dim for part in producer.operands for dim in self.as_dims(part, low)]
        if isinstance(count := x.size, Expr):
            raise self.error(errors.UnimplementedError, "a list of sizes whose length depends on data is unsupported")
        flat = self.emit("reshape", [x], x.dtype, [count])
        found: list[Dim] = []
        for position in range(count):
            one = self.emit("slice", [flat], x.dtype, [1], starts=(position,), steps=(1,))
            scalar = self.emit("cast", [self.emit("reshape", [one], x.dtype, [])], INT64, [])
            symbol = Symbol("d", low)
            self.append(Instr("bind", (scalar,), (), defines=(symbol,), origin=self.origin))
            found.append(symbol.dim)
        return found

    def same_size(self, a: Dim, b: Dim) -> bool | None:
        """Whether `a == b`; None if only the run can tell."""
        return self.assumptions.equal(a, b)

    def at_most(self, a: Dim, b: Dim) -> bool | None:
        """Whether `a <= b`; None if only the run can tell."""
        return self.assumptions.at_most(a, b)

    # Errors

    def error(self, error: type[errors.OpError], message: str, *details: Dim | Sequence[Dim]) -> errors.OpError:
        """An error to raise now, naming the current op. Each `{}` takes a size or a shape."""

        def shown(dim: Any) -> Any:
            if isinstance(dim, (list, tuple)):
                return f"[{', '.join(str(shown(size)) for size in dim)}]"
            return "?" if isinstance(value := dims.substitute(dim, self.assumptions.examples), Expr) else value

        return op_error(error, fill_in(message, [shown(detail) for detail in details]), self.origin)

    def check(self, condition: Value, message: str, *details: Detail, error: Any = InvalidArgument) -> None:
        """Fail at this point of the run unless `condition` is true throughout. Each `{}` takes a detail."""
        if condition.rank:
            condition = self.emit("reduce", [condition], BOOL, [], combine="and", axes=tuple(range(condition.rank)))
        if (known := self.known(condition)) is None or not known:
            values = [detail if isinstance(detail, Value) else self.sizes(detail) for detail in details]
            attrs = {"error": error, "message": message}
            self.append(Instr("check", (condition, *values), (), attrs, origin=self.origin))

    def _require(self, holds: bool | None, op: str, pair: tuple[Dim, Dim], message: str, *details: Any) -> None:
        if holds is None:
            self.check(self.emit(op, [self.sizes(size) for size in pair], BOOL, []), message, *details)
        elif not holds:
            raise self.error(InvalidArgument, message, *details)

    def require_same(self, a: Dim, b: Dim, message: str, *details: Dim | Sequence[Dim]) -> Dim:
        """Fail, now or in the run, unless `a == b`. Returns the better known of the two."""
        if a == b:
            return a
        self._require(self.same_size(a, b), "equal", (a, b), message, *details)
        return min(a, b, key=lambda dim: (not self.assumptions.has_example(dim), len(dims.symbols_of(dim))))

    def require_at_most(self, a: Dim, b: Dim, message: str, *details: Dim | Sequence[Dim]) -> None:
        """Fail, now or in the run, unless `a <= b`."""
        self._require(self.at_most(a, b), "less_equal", (a, b), message, *details)

    # Host calls and control flow

    def host(
        self,
        function: Callable[..., Sequence[np.ndarray]],
        operands: Sequence[Value],
        types: Sequence[tuple[np.dtype, Sequence[Dim | None]]],
    ) -> tuple[Value, ...]:
        """Call Python on copies of `operands`, in order with the other effects. A size None is up to the call."""
        fresh: list[Symbol] = []
        results = tuple(Value(dtype, [_new_size(fresh) if s is None else s for s in shape]) for dtype, shape in types)
        return self.append(
            Instr("host", tuple(operands), results, {"function": function}, (), tuple(fresh), self.origin)
        )

    @contextmanager
    def nested(self) -> Iterator[list[Instr]]:
        """Collect what is emitted, for a Region, in place of appending it. It may be entered again: see `resumed`."""
        with self.resumed([]) as instrs:
            yield instrs

    @contextmanager
    def resumed(self, instrs: list[Instr]) -> Iterator[list[Instr]]:
        """Emit at the end of `instrs`."""
        outer, origin, self.instrs = self.instrs, self.origin, instrs
        try:
            yield instrs
        finally:
            self.instrs, self.origin = outer, origin

    def cond(self, predicate: Value, if_true: Region, if_false: Region) -> tuple[Value, ...]:
        """The results of one of two regions without parameters. Their dtypes and ranks agree; sizes may differ."""
        inner = {symbol for region in (if_true, if_false) for instr in region.instrs for symbol in instr.defines}
        fresh: dict[tuple[Dim, Dim], Symbol] = {}

        def size(pair: tuple[Dim, Dim]) -> Dim:
            if pair[0] == pair[1] and inner.isdisjoint(dims.symbols_of(pair[0])):
                return pair[0]
            return fresh.setdefault(pair, Symbol("d")).dim

        pairs = zip(if_true.results, if_false.results, strict=True)
        results = tuple(Value(a.dtype, map(size, zip(a.shape, b.shape, strict=True))) for a, b in pairs)
        return self.append(
            Instr("cond", (predicate,), results, {}, (if_true, if_false), tuple(fresh.values()), self.origin)
        )

    def loop(
        self,
        initial: Sequence[Value],
        body: Region,
        counter: Symbol,
        count: Dim | None = None,
        condition: Region | None = None,
        varying: Sequence[Symbol] = (),
    ) -> tuple[Value, ...]:
        """Carry values through `body`, at most `count` times and while `condition` gives true.

        Both regions take the carried values as parameters. `counter`, a `Symbol("i", 0, count)`, is the iteration's
        number and exists only inside them. Each symbol of `varying` is a whole size of a parameter: it starts as the
        initial value's size there, then follows the body's result, and after the loop it is the size of the loop's
        result. All other sizes of initial values, parameters and results must be the same expressions.
        """
        regions = (body,) if condition is None else (body, condition)
        results = tuple(param.like() for param in body.params)
        return self.append(
            Instr("loop", tuple(initial), results, {"count": count}, regions, (counter, *varying), self.origin)
        )


def _new_size(fresh: list[Symbol]) -> Dim:
    fresh.append(Symbol("d"))
    return fresh[-1].dim
