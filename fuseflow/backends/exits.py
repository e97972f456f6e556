"""The commands of a Plan that need Python, whatever the device: failed checks, host calls and reading results."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np

from fuseflow.backends.strings import Strings
from fuseflow.ir import Dim, Expr, Instr, Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.executable import Turn
from fuseflow.ir.faults import failure_of
from fuseflow.ir.interpreter import take_host_sizes
from fuseflow.ir.meaning import compute
from fuseflow.ir.program import STRING


class RunState(ABC):
    """The state of one run. A back end says how its sizes and buffers are reached."""

    plan: p.Plan
    in_place: frozenset[int]
    strings: Strings

    @abstractmethod
    def size(self, symbol: Symbol) -> int: ...

    @abstractmethod
    def set_size(self, symbol: Symbol, size: int) -> None: ...

    @abstractmethod
    def download(self, buffer: p.Buffer, shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        """A copy of what a buffer holds."""

    @abstractmethod
    def upload(self, slot: p.Buffer, array: np.ndarray) -> None:
        """Make room for an array in a slot, and copy it there."""

    def _sizes(self, expressions: Iterable[Dim]) -> dict[Symbol, int]:
        return {symbol: self.size(symbol) for dim in expressions for symbol in dims.symbols_of(dim)}

    def evaluate(self, dim: Dim) -> int:
        return dims.evaluate(dim, self._sizes([dim])) if isinstance(dim, Expr) else dim

    def read(self, placed: p.Placed | Instr) -> np.ndarray:
        if isinstance(placed, Instr):
            values, result = [*map(self.evaluate, placed.attrs["values"])], placed.result
            return compute("dims", [], result.dtype, [*map(self.evaluate, result.shape)], {"values": values})
        value = placed.value
        array = self.download(placed.buffer, tuple(map(self.evaluate, value.shape)), p.held_as(value.dtype))
        return self.strings.decode(array) if value.dtype == STRING else array

    def result(self, position: int) -> Any:
        return self.read(self.plan.results[position])

    def keep_writes(self, check: p.Check, turn: Turn) -> None:
        """Leaves the variables as they are at a check."""
        finished = {i: self.result(i) for i in self.plan.order[: check.finished] if i not in self.in_place}
        turn.keep(finished | {i: self.read(placed) for i, placed in check.kept})

    def failure(self, check: p.Check, turn: Turn) -> Exception:
        self.keep_writes(check, turn)
        return failure_of(check.instr, [*map(self.read, check.details)])

    def call_host(self, host: p.Host, turn: Turn) -> None:
        instr, operands = host.instr, [*map(self.read, host.operands)]
        sizes = self._sizes(size for result in instr.results for size in result.shape)
        take_host_sizes(instr, results := turn.call(instr, operands), sizes)
        for symbol in instr.defines:
            self.set_size(symbol, sizes[symbol])
        for slot, array in zip(host.results, results):
            self.upload(slot, self.strings.encode_copy(array))


def results_in_place(plan: p.Plan, updates: Iterable[tuple[int, int]]) -> frozenset[int]:
    """The positions of the results that are written over the parameters whose next values they are."""
    shaped_alike = ((i, param) for i, param in updates if plan.results[i].value.shape == plan.params[param].shape)
    return frozenset(i for i, param in shaped_alike if plan.results[i].buffer == p.Buffer(p.Space.ARGUMENT, param))


def refresh(arrays: list[Any], plan: p.Plan, turn: Turn) -> bool:
    """Puts the variables' present arrays among a run's arguments. It gives whether any may have changed."""
    if has_news := turn.has_news():
        for position in plan.variables:
            arrays[position] = turn.current(position, arrays[position])
    return has_news
