"""Runs a module one instruction at a time in NumPy. Every pass's output runs here, fused or not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.ir.dims import Expr, Symbol, as_atom, evaluate
from fuseflow.ir.executable import ALONE, Turn, is_point
from fuseflow.ir.faults import failure_of, op_error
from fuseflow.ir.interrupts import HeldInterrupts
from fuseflow.ir.meaning import compute
from fuseflow.ir.program import Instr, Module, Region, Value


def bind_sizes(
    symbols: Iterable[Symbol], values: Iterable[Value], shapes: Iterable[Sequence[int]], sizes: dict[Symbol, int]
) -> None:
    """Give each of `symbols` that is a size of one of `values` the actual size there."""
    wanted = set(symbols)
    for value, shape in zip(values, shapes):
        for dim, size in zip(value.shape, shape):
            if isinstance(atom := as_atom(dim), Symbol) and atom in wanted:
                sizes[atom] = size


def take_host_sizes(host: Instr, results: Sequence[np.ndarray], sizes: dict[Symbol, int]) -> None:
    """Bind the symbols that a host call defines, and hold it to the sizes that it promised."""
    bind_sizes(host.defines, host.results, [result.shape for result in results], sizes)
    for value, result in zip(host.results, results):
        shape = tuple([dim if type(dim) is int else evaluate(dim, sizes) for dim in value.shape])
        if result.shape != shape:
            message = f"returned shape {list(result.shape)} in place of {list(shape)}"
            raise op_error(errors.InvalidArgumentError, message, host.origin)


class Interpreter:
    """Serves one run. `owned` copies what goes to a variable or comes from one, since other runs write in place.

    `copied` copies what goes to a host call or comes from one, since its function may keep an array and change it.
    """

    def __init__(
        self,
        turn: Turn = ALONE,
        owned: Callable[[Any], Any] = np.array,
        copied: Callable[[Any], Any] = lambda array: array.copy(),
    ) -> None:
        self.turn, self.owned, self.copied, self._interrupts = turn, owned, copied, HeldInterrupts(turn.is_open)
        self.values: dict[Value, np.ndarray] = {}
        self.sizes: dict[Symbol, int] = {}
        self._params: dict[Value, int] = {}
        self._results: dict[Value, int] = {}
        self._reached: dict[int, np.ndarray] = {}  # the results so far, and what a failed check keeps

    def run(self, module: Module, arguments: Sequence[np.ndarray]) -> list[np.ndarray]:
        body = module.body
        self._params, self._results = ({x: i for i, x in enumerate(values)} for values in (body.params, body.results))
        bind_sizes(module.symbols, body.params, [argument.shape for argument in arguments], self.sizes)
        return self.region(body, arguments)

    def run_in_turn(self, module: Module, arguments: Sequence[Any], given: Callable[[int, Any], Any]) -> list[Any]:
        """`run`, and the turn is told of the outcome. `given` makes the result at a position the caller's own."""
        try:
            with self._interrupts:
                results = [given(i, result) for i, result in enumerate(self.run(module, arguments))]
        except errors.OpError:
            self.turn.keep({i: given(i, array) for i, array in self._reached.items()})
            raise
        try:
            self.turn.commit(results)
        except BaseException:  # Ctrl-C
            self.turn.commit(results)
            raise
        return results

    def region(self, region: Region, arguments: Sequence[np.ndarray]) -> list[np.ndarray]:
        self.values.update(zip(region.params, arguments, strict=True))
        for instr, dead in zip(region.instrs, region.last_uses):
            try:
                arrays = self.instr(instr)
            except Exception:
                self._reached |= {position: self.values[value] for position, value in instr.kept.items()}
                raise
            for value, array in zip(instr.results, arrays, strict=True):
                self.values[value] = array
                if value in self._results:
                    self._reached[self._results[value]] = array
            for value in dead:
                del self.values[value]
        return [self.values[result] for result in region.results]

    def resolve(self, attr: Any) -> Any:
        if isinstance(attr, tuple):
            return tuple(map(self.resolve, attr))
        return evaluate(attr, self.sizes) if isinstance(attr, Expr) else attr

    def instr(self, instr: Instr) -> list[np.ndarray]:
        operands = [self.values[operand] for operand in instr.arguments]
        match instr.op:
            case "constant":  # these two are most of a step that only moves data, and `compute` is slow to start
                return [instr.attrs["value"]]
            case "reshape":
                return [np.asarray(operands[0]).reshape(self.resolve(instr.result.shape))]
            case "bind":
                self.sizes[instr.defines[0]] = int(operands[0])
                return []
            case "check":
                if not operands[0]:
                    raise failure_of(instr, operands[1:])
                return []
            case "host":
                with self._interrupts.allowed(is_point(instr)):
                    results = self.turn.call(instr, [*map(self.copied, operands)])
                take_host_sizes(instr, results, self.sizes)
                return [*map(self.copied, results)]
            case "load":
                return [self.owned(self.turn.current(self._params[instr.operands[0]], operands[0]))]
            case "store":
                self.values[instr.operands[0]] = operands[1]
                self.turn.store(self._params[instr.operands[0]], self.owned(operands[1]))
                return []
            case "fused":
                return self.region(instr.regions[0], operands)
            case "cond":
                return self.sized(instr, self.region(instr.regions[0 if operands[0] else 1], []))
            case "loop":
                return self.loop(instr, operands)
        attrs = {name: self.resolve(attr) for name, attr in instr.attrs.items()}
        return [compute(instr.op, operands, instr.result.dtype, self.resolve(instr.result.shape), attrs)]

    def sized(self, instr: Instr, results: list[np.ndarray]) -> list[np.ndarray]:
        bind_sizes(instr.defines, instr.results, [result.shape for result in results], self.sizes)
        return results

    def loop(self, instr: Instr, carried: list[np.ndarray]) -> list[np.ndarray]:
        body, *condition = instr.regions
        count, counter = self.resolve(instr.attrs["count"]), instr.defines[0]
        self.sizes[counter] = 0
        self.sized(instr, carried)
        while (count is None or self.sizes[counter] < count) and all(self.region(c, carried)[0] for c in condition):
            carried = self.sized(instr, self.region(body, carried))
            self.sizes[counter] += 1
            with self._interrupts.allowed():
                self.turn.pause()
        return carried


def interpret(module: Module, arguments: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The module's results, which may be views of its arguments and constants. No argument is changed."""
    return Interpreter().run(module, arguments)
