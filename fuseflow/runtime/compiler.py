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


def _is_worth_compiling(module: Module, initialises: bool, has_gpu: bool) -> bool:
    """Not if it gives variables their first values with little work, or only moves data on the host."""
    instrs = module.body.instrs
    if all(instr.kind in (Kind.SOURCE, Kind.EFFECT) or instr.op in ("assign", "reshape") for instr in instrs):
        return has_gpu and bool(module.updates)
    instrs = tuple(module.body.walk())
    # The program's own loops may be long. Those within an op, such as a truncated normal's, end after a few turns.
    if not initialises or any(i.op == "loop" and i.origin and i.origin.type == "While" for i in instrs):
        return True
    return sum(estimate(x.size) for instr in instrs for x in instr.results) > MAX_INTERPRETED_WORK * len(instrs)


def _for_cpu(module: Module, devices: Devices) -> Executable:
    from fuseflow.backends.cpu.executable import CpuExecutable
    from fuseflow.backends.cpu.machine import machine, target_of, usable_cores

    threads = devices.config.intra_op_parallelism_threads
    threads = min(threads, usable_cores()) if threads > 0 else usable_cores()
    target = target_of(machine(), threads)
    return devices.probe.build(module, target, lambda plan: CpuExecutable(plan, module.updates, threads))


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


def _is_interpreted(module: Module, device: str, devices: Devices, initialises: bool) -> bool:
    is_wanted = devices.probe.always_compiles or _is_worth_compiling(module, initialises, device.endswith("GPU:0"))
    return chosen_backend() == "interpreter" or not is_wanted


def compile_module(
    module: Module, device: str, devices: Devices, feeds: int, fetches: int, initialises: bool
) -> Executable:
    """The first `feeds` parameters and the first `fetches` results are on the host. The others are variables."""
    is_interpreted, gpu = _is_interpreted(module, device, devices, initialises), devices.gpu
    if gpu and device.endswith("GPU:0") and not is_interpreted:
        from fuseflow.backends.cuda.executable import CudaExecutable

        updates = module.updates
        return devices.probe.build(module, gpu.target, lambda plan: CudaExecutable(plan, updates, gpu, feeds, fetches))
    if gpu:
        # A write in place would go to a copy, and be lost if the step then failed.
        module = Module(module.body, module.symbols)
    executable = Interpreted(module) if is_interpreted else _for_cpu(module, devices)
    return _BesideGpu(executable) if gpu else executable


def _initialises(step: LoweredStep) -> bool:
    return any(owner not in step.inputs.variables for owner in step.written)


def running_device(step: LoweredStep, devices: Devices) -> str:
    """`step.device`, or the host if the step is interpreted."""
    is_interpreted = _is_interpreted(step.module, step.device, devices, _initialises(step))
    return f"{devices.task}/device:CPU:0" if is_interpreted and "CPU" not in step.device else step.device


def compile_step(step: LoweredStep, devices: Devices) -> Executable:
    """For a step that is all on `step.device`."""
    feeds = sum(isinstance(source, Tensor) for source in step.inputs.params)
    fetches = len(step.module.body.results) - len(step.written)
    return compile_module(step.module, step.device, devices, feeds, fetches, _initialises(step))
