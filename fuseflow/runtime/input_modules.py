"""Compiles the modules that input pipelines make for themselves: see frontend/chunks/."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow.ir import Module, Symbol
from fuseflow.ir.executable import Runner, Turn
from fuseflow.ir.interpreter import bind_sizes
from fuseflow.runtime.compiler import compile_module
from fuseflow.runtime.devices.devices import Devices
from fuseflow.runtime.devices.drivers import cpu_target
from fuseflow.runtime.variables import VariableStore

REMEMBERED_SHAPES = 64


class _InSession(Turn):
    def __init__(self, check_open: Callable[[], None]) -> None:
        self.check_open = check_open

    def pause(self) -> None:
        self.check_open()
        super().pause()


class HostCompiler:
    """Its code runs on the host's CPU, and has no variables."""

    def __init__(self, store: VariableStore, devices: Devices) -> None:
        self._store, self._devices, self._turn = store, devices, _InSession(store.resources.check_open)

    @functools.cached_property
    def cores(self) -> int:
        return cpu_target().threads

    @functools.cached_property
    def threads(self) -> int:
        return cpu_target(self._devices.config.intra_op_parallelism_threads).threads

    def _devices_for(self, module: Module) -> Devices:
        """A pipeline's threads share out its chunks. Only products are long enough to share out their rows too."""
        if "contract" in module.body.ops:
            return self._devices
        alone = copy.copy(self._devices)
        alone.config = copy.copy(alone.config)
        alone.config.intra_op_parallelism_threads = 1
        return alone

    def compile(self, module: Module) -> Callable[[Sequence[np.ndarray]], Sequence[np.ndarray]]:
        devices, body, turn = self._devices, module.body, self._turn
        counts = len(body.params), len(body.results)
        with self._store.compiling(None if devices.compiles_one_at_a_time else self):
            device = f"{devices.task}/device:CPU:0"
            executable = compile_module(module, device, self._devices_for(module), *counts, False)

        @functools.lru_cache(REMEMBERED_SHAPES)
        def runner(*shapes: tuple[int, ...]) -> Runner:
            sizes: dict[Symbol, int] = {}
            bind_sizes(module.symbols, body.params, shapes, sizes)
            return executable.runner(sizes)

        def run(arguments: Sequence[np.ndarray]) -> Sequence[np.ndarray]:
            arrays: list[Any] = [np.asarray(x, order="C") for x in arguments]
            return runner(*[x.shape for x in arrays])(arrays, turn)

        return run
