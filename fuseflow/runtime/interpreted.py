"""Runs a step in the NumPy interpreter, where compiling it would not pay."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from fuseflow.backends.cpu.buffers import aligned_copy
from fuseflow.ir import Module, Symbol
from fuseflow.ir.executable import Runner, Turn
from fuseflow.ir.interpreter import Interpreter
from fuseflow.runtime.variables import on_host


def _owned(array: Any) -> np.ndarray:
    return aligned_copy(on_host(array))


class Interpreted:
    in_place: frozenset[int] = frozenset()

    def __init__(self, module: Module) -> None:
        self.module = module

    def adopt(self, variable: Any) -> Any:
        return variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        return self.run

    def run(self, arguments: list[Any], turn: Turn) -> list[np.ndarray]:
        return Interpreter(turn, _owned).run_in_turn(self.module, arguments, lambda _, array: _owned(array))
