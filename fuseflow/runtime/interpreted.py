"""Runs a step in the NumPy interpreter, where compiling it would not pay."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fuseflow.backends.arenas import Results, SessionMemory
from fuseflow.backends.cpu.buffers import aligned_copy
from fuseflow.ir import Instr, Module, Symbol
from fuseflow.ir.executable import Runner, Turn
from fuseflow.ir.interpreter import Interpreter, take_host_sizes
from fuseflow.ir.sharing import is_unshared
from fuseflow.runtime.variables import on_host


def _owned(array: Any) -> np.ndarray:
    return aligned_copy(on_host(array))


def _only_call(module: Module) -> Instr | None:
    """The host call of a module that only gives that call's results, as a step that takes input does."""
    instrs, results = module.body.instrs, module.body.results
    if module.updates or [instr.op for instr in instrs] != [*["constant"] * (len(instrs) - 1), "host"]:
        return None
    last = instrs[-1]
    return last if len(set(results)) == len(results) and set(results) <= set(last.results) else None


class Interpreted:
    in_place: frozenset[int] = frozenset()

    def __init__(self, module: Module, memory: SessionMemory | None = None) -> None:
        self.module, self._call = module, _only_call(module)
        self._results, self._has_run = Results(0, memory or SessionMemory()), False

    def _copying(self) -> Callable[[Any], np.ndarray]:
        """How a run copies. The first keeps no memory, as it is often the only one: an initialiser, or a restore."""
        has_run, self._has_run = self._has_run, True
        return self._results.copier.copy if has_run else aligned_copy

    def adopt(self, variable: Any) -> Any:
        return variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        return self.run if self._call is None else self._caller(self._call, sizes)

    def _caller(self, host: Instr, sizes: Mapping[Symbol, int]) -> Runner:
        """A batch may be large, and is mostly made for this run alone, so it is copied only if it is not."""
        constants = {instr.result: instr.attrs["value"] for instr in self.module.body.instrs[:-1]}
        positions = [host.results.index(y) for y in self.module.body.results]

        def run(arguments: list[Any], turn: Turn) -> list[np.ndarray]:
            given, copy = constants | dict(zip(self.module.body.params, arguments)), self._copying()
            found = turn.call(host, [copy(given[x]) for x in host.operands])
            take_host_sizes(host, found, dict(sizes))
            turn.commit(results := [found[i] if is_unshared(found, i) else copy(found[i]) for i in positions])
            return results

        return run

    def run(self, arguments: list[Any], turn: Turn) -> list[np.ndarray]:
        copy, updates = self._copying(), self.module.updates

        def given(position: int, array: Any) -> np.ndarray:
            return _owned(array) if position in updates else copy(on_host(array))

        return Interpreter(turn, _owned, copy).run_in_turn(self.module, arguments, given)
