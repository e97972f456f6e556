"""Instructions for one element, compiled as the body of a loop over a chunk.

The body is the function's own code, so an element's bits do not depend on how many others share its chunk. A value of
one shape goes in and out with a first axis for the elements. Any other lies end to end in a vector, and each symbol of
its shape has a vector of its own.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow.frontend.chunks.columns import shaped
from fuseflow.frontend.chunks.frames import Frame, Name
from fuseflow.frontend.lowering.resources import InputCompiler
from fuseflow.ir import Builder, Dim, Instr, Module, Region, Symbol, Value, dims
from fuseflow.ir.program import INT64, symbols_in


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
        with Builder() as b:
            for instr in prelude:
                b.append(instr)
            results = self._loop(b, body)
        symbols = tuple(dict.fromkeys(symbol for x in self._params for symbol in symbols_in(x.shape)))
        self._run = compiler.compile(Module(Region(tuple(self._params), tuple(b.instrs), results), symbols))

    def _param(self, dtype: np.dtype, shape: Sequence[Dim]) -> Value:
        self._params.append(param := Value(dtype, shape))
        return param

    def _read(self, b: Builder, x: Name) -> None:
        count, i = self._count.dim, self._counter.dim
        if isinstance(x, Symbol):
            _bind(b, x, b.pick(self._param(INT64, [count]), 0, i))
        elif _is_static(x):
            _define(b, x, b.narrow(self._param(x.dtype, [count, *x.shape]), 0, i, 1))
        else:
            start = _bind(b, Symbol("start"), b.pick(self._param(INT64, [count]), 0, i))
            _define(b, x, b.slice(self._param(x.dtype, [Symbol("total").dim]), [start], [x.size]))

    def _loop(self, b: Builder, body: Sequence[Instr]) -> tuple[Value, ...]:
        count, i = self._count.dim, self._counter.dim
        carried: list[tuple[Value, Value, Value]] = []  # each as it starts, enters the body and leaves it
        given, varying = list[int](), list[Symbol]()
        outside = b.instrs
        with b.nested() as instrs:
            for x in self.inputs:
                self._read(b, x)
            for instr in body:
                b.append(instr)
            for param, after in self.states.items():
                given.append(len(carried))
                carried.append((self._param(param.dtype, param.shape), param, after))
            for y in (b.sizes(y.dim) if isinstance(y, Symbol) else y for y in self.outputs):
                given.append(len(carried))
                with b.resumed(outside):
                    empty = b.empty([count, *y.shape] if _is_static(y) else [0], y.dtype)
                if _is_static(y):
                    buffer = empty.like()
                    carried.append((empty, buffer, b.update(buffer, b.expand_dims(y, 0), [i, *[0] * y.rank])))
                    continue
                varying.append(capacity := Symbol("capacity"))
                buffer, used = Value(y.dtype, [capacity.dim]), Value(INT64, [])
                start = _bind(b, Symbol("start"), used)
                roomy = _with_room(b, buffer, start, y.size, count - i)
                carried.append((empty, buffer, b.update(roomy, b.reshape(y, [y.size]), [start])))
                with b.resumed(outside):
                    zero = b.constant(0, INT64)
                carried.append((zero, used, b.sizes(start + y.size)))
        initial, params, results = zip(*carried) if carried else ((), (), ())
        final = b.loop(initial, Region(params, tuple(instrs), results), self._counter, count, None, varying)
        return tuple(final[position] for position in given)

    @property
    def uses(self) -> Collection[Name]:
        return self.inputs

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
        results = iter(self._run(arguments + [frame.shared[param] for param in self.states]))
        frame.shared.update(zip(self.states, results))
        for y, result in zip(self.outputs, results):
            if isinstance(y, Symbol):
                frame.sizes[y] = result
            else:
                frame.set(y, shaped(result, frame.count, frame.shape_of(y)))
