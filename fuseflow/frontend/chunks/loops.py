"""Instructions for one element, compiled as the body of a loop over a chunk.

The body is the function's own code, so an element's bits do not depend on how many others share its chunk. A value of
one shape goes in and out with a first axis for the elements. Any other lies end to end in a vector, and each symbol of
its shape has a vector of its own.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fuseflow.frontend.chunks.columns import shaped
from fuseflow.frontend.chunks.frames import Frame, Name
from fuseflow.frontend.lowering.resources import InputCompiler
from fuseflow.frontend.ops.array_functions import splits_of
from fuseflow.ir import Builder, Dim, Instr, Module, Region, Symbol, Value, dims, meaning
from fuseflow.ir.program import INT64, STRING, symbols_in


def _is_static(x: Value) -> bool:
    return not symbols_in(x.shape)


def _bind(b: Builder, symbol: Symbol, scalar: Value) -> Dim:
    b.append(Instr("bind", (scalar,), (), defines=(symbol,)))
    return symbol.dim


def _define(b: Builder, value: Value, elements: Value) -> None:
    b.append(Instr("reshape", (elements,), (value,)))


def _with_room(b: Builder, buffer: Value, start: Dim, size: Dim, left: Dim) -> Value:
    """`buffer`, or if `size` more do not fit, one in which `left` such parts would."""
    capacity = buffer.shape[0]
    with b.nested() as instrs:
        grown = b.pad(buffer, [0], [dims.maximum(2 * capacity, start + size * left)])
    fits = b.sizes(start + size) <= b.sizes(capacity)
    return b.cond(fits, Region((), (), (buffer,)), Region((), tuple(instrs), (grown,)))[0]


class _Carried(NamedTuple):
    first: Value
    before: Value  # each turn of the loop
    after: Value
    is_result: bool = True


class Loop:
    """A stage of a program.

    `prelude` computes what is the same for all elements, from the parameters `shared`. `body` reads `inputs` and
    defines `outputs`, both with symbols before values. `states` has the value that each element leaves in a parameter.
    """

    def __init__(
        self,
        prelude: Sequence[Instr],
        body: Sequence[Instr],
        shared: Sequence[Value],
        inputs: Sequence[Name],
        outputs: Sequence[Name],
        states: Mapping[Value, Value],
        compiler: InputCompiler,
    ) -> None:
        self.shared, self.inputs, self.outputs, self.states = shared, inputs, outputs, states
        self._count, self._counter = (count := Symbol("n", 1, seen=32)), Symbol("i", 0, count.dim)
        self._params = [Value(INT64, [count.dim]), *shared]  # the first only says how many elements there are
        self._carried: list[_Carried] = []
        self._capacities: list[Symbol] = []
        late = {symbol for instr in body for symbol in instr.defines}
        self._growing = {y for y in outputs if isinstance(y, Value) and not late.isdisjoint(symbols_in(y.shape))}
        with Builder() as b:
            for instr in prelude:
                b.append(instr)
            results = self._loop(b, body)
        symbols = tuple(dict.fromkeys(symbol for x in self._params for symbol in symbols_in(x.shape)))
        firsts = [each.first for each in self._carried if each.is_result]
        updates = {i: self._params.index(x) for i, x in enumerate(firsts) if x in self._params and x.dtype != STRING}
        self._run = compiler.compile(Module(Region(tuple(self._params), tuple(b.instrs), results), symbols, updates))

    def _param(self, dtype: np.dtype, shape: Sequence[Dim]) -> Value:
        self._params.append(param := Value(dtype, shape))
        return param

    def _number(self, b: Builder, symbol: Symbol) -> Dim:
        """Binds it to the element's number in a new parameter."""
        return _bind(b, symbol, b.pick(self._param(INT64, [self._count.dim]), 0, self._counter.dim))

    def _read(self, b: Builder, x: Name) -> None:
        if isinstance(x, Symbol):
            self._number(b, x)
        elif _is_static(x):
            _define(b, x, b.narrow(self._param(x.dtype, [self._count.dim, *x.shape]), 0, self._counter.dim, 1))
        else:
            start = self._number(b, Symbol("start"))
            _define(b, x, b.slice(self._param(x.dtype, [Symbol("total").dim]), [start], [x.size]))

    def _write(self, b: Builder, y: Value) -> None:
        """In place, in a parameter."""
        if _is_static(y):
            first, part = self._param(y.dtype, [self._count.dim, *y.shape]), b.expand_dims(y, 0)
            starts: list[Dim] = [self._counter.dim, *[0] * y.rank]
        else:
            starts = [self._number(b, Symbol("start"))]
            first, part = self._param(y.dtype, [Symbol("total").dim]), b.reshape(y, [y.size])
        self._carried.append(_Carried(first, buffer := first.like(), b.update(buffer, part, starts)))

    def _append(self, b: Builder, y: Value, outside: list[Instr]) -> None:
        """To a buffer that grows, since only the loop finds out the sizes."""
        with b.resumed(outside):
            empty, zero = b.empty([0], y.dtype), b.constant(0, INT64)
        self._capacities.append(capacity := Symbol("capacity"))
        buffer, used = Value(y.dtype, [capacity.dim]), Value(INT64, [])
        start = _bind(b, Symbol("start"), used)
        roomy = _with_room(b, buffer, start, y.size, self._count.dim - self._counter.dim)
        self._carried.append(_Carried(empty, buffer, b.update(roomy, b.reshape(y, [y.size]), [start])))
        self._carried.append(_Carried(zero, used, b.sizes(start + y.size), is_result=False))

    def _loop(self, b: Builder, body: Sequence[Instr]) -> tuple[Value, ...]:
        outside, carried = b.instrs, self._carried
        with b.nested() as instrs:
            for x in self.inputs:
                self._read(b, x)
            for instr in body:
                b.append(instr)
            carried += [_Carried(self._param(x.dtype, x.shape), x, after) for x, after in self.states.items()]
            for y in (b.sizes(y.dim) if isinstance(y, Symbol) else y for y in self.outputs):
                if y in self._growing:
                    self._append(b, y, outside)
                else:
                    self._write(b, y)
        region = Region(tuple(x.before for x in carried), tuple(instrs), tuple(x.after for x in carried))
        final = b.loop([x.first for x in carried], region, self._counter, self._count.dim, None, self._capacities)
        return tuple(result for result, each in zip(final, carried) if each.is_result)

    @property
    def uses(self) -> Collection[Name]:
        return self.inputs

    def _room_for(self, y: Name, frame: Frame) -> list[np.ndarray]:
        if isinstance(y, Symbol):
            return [np.empty(frame.count, INT64)]
        if y in self._growing:
            return []
        allocate: Any = meaning.zeros if y.dtype == STRING else np.empty
        if _is_static(y):
            return [allocate((frame.count, *y.shape), y.dtype)]
        starts = splits_of(np.zeros(frame.count, INT64) + frame.evaluate(y.size))
        return [starts[:-1], allocate(starts[-1:], y.dtype)]

    def run(self, frame: Frame) -> None:
        arguments: list[Any] = [np.empty(frame.count, INT64), *(frame.shared[x] for x in self.shared)]
        for x in self.inputs:
            if isinstance(x, Symbol):
                arguments.append(frame.sizes[x])
            elif _is_static(x):
                arguments.append(frame.columns[x].stacked())
            else:
                whole = frame.columns[x].ragged()
                arguments += [whole.starts[:-1], whole.flat]
        arguments += [frame.shared[param].copy() for param in self.states]
        results = iter(self._run(arguments + [x for y in self.outputs for x in self._room_for(y, frame)]))
        frame.shared.update(zip(self.states, results))
        for y, result in zip(self.outputs, results):
            if isinstance(y, Symbol):
                frame.sizes[y] = result
            else:
                frame.set(y, shaped(result, frame.count, frame.shape_of(y)))
