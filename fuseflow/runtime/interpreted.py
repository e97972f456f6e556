"""Runs a step in the NumPy interpreter, where compiling it would not pay."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from fuseflow.backends.cpu.buffers import aligned_copy
from fuseflow.ir import Module, Symbol, Value, interpret
from fuseflow.ir.executable import Interrupted, Runner


class Interpreted:
    in_place: frozenset[int] = frozenset()

    def __init__(self, module: Module) -> None:
        self.module = module

    def adopt(self, variable: Any) -> Any:
        return variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        return self.run

    def run(self, arguments: list[Any], lock: Any) -> list[np.ndarray]:
        positions = {value: position for position, value in enumerate(self.module.body.results)}
        finished: dict[int, np.ndarray] = {}

        def note(value: Value, array: np.ndarray) -> None:
            if value in positions:
                finished[positions[value]] = array

        try:
            return [aligned_copy(result) for result in interpret(self.module, arguments, note)]
        except MemoryError:
            raise
        except Exception as error:
            raise Interrupted(error, {i: np.array(array, order="C") for i, array in finished.items()}) from None
