"""From a lowered step to something that runs. LLVM is slow to load, so the back ends are imported when needed."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from fuseflow.frontend.lowering import LoweredStep
from fuseflow.frontend.tensor import Tensor
from fuseflow.ir import Kind, Module, Symbol
from fuseflow.ir.executable import Executable, Runner
from fuseflow.ir.stages import estimate
from fuseflow.runtime.devices import Devices, chosen_backend
from fuseflow.runtime.interpreted import Interpreted
from fuseflow.runtime.variables import on_host

MAX_INTERPRETED_WORK = 400_000  # elements for each instruction, on average: NumPy is done before LLVM would be


@contextmanager
def collection_paused() -> Iterator[None]:
    """Compiling makes many objects and little garbage, and each collection would look at all of them again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _is_worth_compiling(step: LoweredStep, has_gpu: bool) -> bool:
    """Not if it gives variables their first values with little work, or only moves data on the host."""
    instrs = step.module.body.instrs
    initialises = any(owner not in step.inputs.variables for owner in step.written)
    if all(instr.kind in (Kind.SOURCE, Kind.EFFECT) or instr.op in ("assign", "reshape") for instr in instrs):
        return has_gpu and bool(step.module.updates)
    instrs = tuple(step.module.body.walk())
    # The program's own loops may be long. Those within an op, such as a truncated normal's, end after a few turns.
    if not initialises or any(i.op == "loop" and i.origin and i.origin.type == "While" for i in instrs):
        return True
    return sum(estimate(x.size) for instr in instrs for x in instr.results) > MAX_INTERPRETED_WORK * len(instrs)


def _for_cpu(module: Module, threads: int) -> Executable:
    from fuseflow.backends.cpu.executable import CpuExecutable
    from fuseflow.backends.cpu.machine import machine, target_of, usable_cores
    from fuseflow.passes.pipeline import plan_of

    threads = min(threads, usable_cores()) if threads > 0 else usable_cores()
    return CpuExecutable(plan_of(module, target_of(machine(), threads)), module.updates, threads)


class _BesideGpu:
    """A step that runs on the host, where its arguments may not be. What it writes stays on the host."""

    in_place: frozenset[int] = frozenset()

    def __init__(self, executable: Executable) -> None:
        self.executable = executable

    def adopt(self, variable: Any) -> Any:
        return variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        run = self.executable.runner(sizes)
        return lambda arguments, lock: run(list(map(on_host, arguments)), lock)


def compile_step(step: LoweredStep, devices: Devices) -> Executable:
    devices.require_present(step.ops)
    module, gpu = step.module, devices.gpu_for(step.module)
    executable: Executable
    if chosen_backend() == "interpreter" or not _is_worth_compiling(step, gpu is not None):
        executable = Interpreted(module)
    elif gpu is None:
        # A write in place would go to a copy, and be lost if the step then failed.
        safe = Module(module.body, module.symbols) if devices.gpu else module
        executable = _for_cpu(safe, devices.config.intra_op_parallelism_threads)
    else:
        from fuseflow.backends.cuda.executable import CudaExecutable
        from fuseflow.passes.pipeline import plan_of

        feeds = sum(isinstance(source, Tensor) for source in step.inputs.params)
        fetches = len(module.body.results) - len(step.written)
        return CudaExecutable(plan_of(module, gpu.target), module.updates, gpu, feeds, fetches)
    return _BesideGpu(executable) if devices.gpu else executable
