"""Runs a step in the NumPy interpreter, where compiling it would not pay."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from fuseflow.backends.cpu.buffers import aligned_copy
from fuseflow.ir import Module, Symbol, Value
from fuseflow.ir.executable import Interrupted, Runner
from fuseflow.ir.interpreter import Interpreter


class Interpreted:
    def __init__(self, module: Module) -> None:
        self.module = module
        # Other runs go on during a host call, so they must see the updates before it, and theirs must not be undone.
        body = module.body
        updates = module.updates if body.calls_host else {}
        shaped_alike = {i: param for i, param in updates.items() if body.results[i].shape == body.params[param].shape}
        self.in_place = frozenset(shaped_alike)
        self.overwritten = {body.results[i]: param for i, param in shaped_alike.items()}
        self.homes = shaped_alike

    def adopt(self, variable: Any) -> Any:
        return variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        return self.run

    def run(self, arguments: list[Any], lock: Any) -> list[np.ndarray]:
        positions = {value: position for position, value in enumerate(self.module.body.results)}
        finished: dict[int, np.ndarray] = {}

        def note(value: Value, array: np.ndarray) -> None:
            if value in self.overwritten:
                arguments[self.overwritten[value]][...] = array
            elif value in positions:
                finished[positions[value]] = array

        copies = [x.copy() if i in self.homes.values() else x for i, x in enumerate(arguments)]
        interpreter = Interpreter(note, lock)
        try:
            results = enumerate(interpreter.run(self.module, copies))
            return [arguments[self.homes[i]] if i in self.homes else aligned_copy(result) for i, result in results]
        except MemoryError:
            raise
        except Exception as error:
            reached = finished | interpreter.kept
            raise Interrupted(error, {i: np.array(array, order="C") for i, array in reached.items()}) from None
