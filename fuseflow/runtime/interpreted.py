"""Runs a step in the NumPy interpreter, where compiling it would not pay."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow.backends.cpu.buffers import aligned_copy
from fuseflow.ir import Instr, Module, Symbol
from fuseflow.ir.executable import Runner, Turn
from fuseflow.ir.interpreter import Interpreter, take_host_sizes
from fuseflow.runtime.variables import on_host


def _owned(array: Any) -> np.ndarray:
    return aligned_copy(on_host(array))


def _holders(arrays: Sequence[Any], i: int) -> int:
    return sys.getrefcount(arrays[i])


_ONE_HOLDER = _holders([np.empty(0)], 0)


def _is_unshared(arrays: Sequence[np.ndarray], i: int) -> bool:
    """Whether nothing but this list holds an array, or can reach its memory."""
    return _holders(arrays, i) == _ONE_HOLDER and arrays[i].flags.owndata and arrays[i].flags.carray


def _only_call(module: Module) -> Instr | None:
    """The host call of a module that only gives that call's results, as a step that takes input does."""
    instrs, results = module.body.instrs, module.body.results
    if module.updates or [instr.op for instr in instrs] != [*["constant"] * (len(instrs) - 1), "host"]:
        return None
    last = instrs[-1]
    return last if len(set(results)) == len(results) and set(results) <= set(last.results) else None


class Interpreted:
    in_place: frozenset[int] = frozenset()

    def __init__(self, module: Module) -> None:
        self.module, self._call = module, _only_call(module)

    def adopt(self, variable: Any) -> Any:
        return variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        return self.run if self._call is None else self._caller(self._call, sizes)

    def _caller(self, host: Instr, sizes: Mapping[Symbol, int]) -> Runner:
        """A batch may be large, and is mostly made for this run alone, so it is copied only if it is not."""
        constants = {instr.result: instr.attrs["value"] for instr in self.module.body.instrs[:-1]}
        positions = [host.results.index(y) for y in self.module.body.results]

        def run(arguments: list[Any], turn: Turn) -> list[np.ndarray]:
            given = constants | dict(zip(self.module.body.params, arguments))
            found = turn.call(host, [given[x].copy() for x in host.operands])
            take_host_sizes(host, found, dict(sizes))
            turn.commit(results := [found[i] if _is_unshared(found, i) else _owned(found[i]) for i in positions])
            return results

        return run

    def run(self, arguments: list[Any], turn: Turn) -> list[np.ndarray]:
        return Interpreter(turn, _owned).run_in_turn(self.module, arguments, lambda _, array: _owned(array))
