"""Runs a step whose complex values have been split. Its arrays are complex outside, and pairs of reals within."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow.ir import Instr, Module, Symbol
from fuseflow.ir.executable import Executable, Runner, Turn
from fuseflow.ir.program import part_dtype
from fuseflow.passes.complex_parts import as_pairs, from_pairs, split_complex


def _inward(array: Any) -> Any:
    if isinstance(array, np.ndarray):
        return as_pairs(array)
    return array.viewed_as((*array.shape, 2), part_dtype(array.dtype))


def _outward(pairs: Any) -> Any:
    if isinstance(pairs, np.ndarray):
        return from_pairs(pairs)
    return pairs.viewed_as(pairs.shape[:-1], np.dtype(f"c{2 * pairs.dtype.itemsize}"))


class ComplexStep:
    """An executable of `module`, from what `make` gives for its real form."""

    def __init__(self, module: Module, make: Callable[[Module], Executable]) -> None:
        self.params, self.results = (
            {i for i, x in enumerate(values) if x.dtype.kind == "c"}
            for values in (module.body.params, module.body.results)
        )
        self.executable = make(split_complex(module))
        self.in_place, self.adopt = self.executable.in_place, self.executable.adopt

    def given(self, results: Sequence[Any]) -> list[Any]:
        return [_outward(array) if i in self.results else array for i, array in enumerate(results)]

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        run_on_pairs = self.executable.runner(sizes)

        def run(arguments: list[Any], turn: Turn) -> Sequence[Any]:
            for i in self.params:
                arguments[i] = _inward(arguments[i])
            return self.given(run_on_pairs(arguments, _ComplexTurn(turn, self)))

        return run


class _ComplexTurn(Turn):
    def __init__(self, turn: Turn, step: ComplexStep) -> None:
        self.turn, self.step, self.is_open = turn, step, turn.is_open

    def commit(self, results: Sequence[Any]) -> None:
        self.turn.commit(self.step.given(results))

    def keep(self, results: Mapping[int, Any]) -> None:
        self.turn.keep({i: _outward(array) if i in self.step.results else array for i, array in results.items()})

    def call(self, host: Instr, operands: Sequence[np.ndarray]) -> list[np.ndarray]:
        return self.turn.call(host, operands)

    def pause(self) -> None:
        self.turn.pause()

    def has_news(self) -> bool:
        return self.turn.has_news()

    def current(self, position: int, array: Any) -> Any:
        if position in self.step.params:
            return _inward(self.turn.current(position, _outward(array)))
        return self.turn.current(position, array)

    def store(self, position: int, array: Any) -> None:
        self.turn.store(position, _outward(array) if position in self.step.params else array)
