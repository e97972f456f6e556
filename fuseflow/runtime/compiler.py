"""From a lowered step to something that runs. LLVM is slow to load, so the back ends are imported when needed."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.kept_writes import keeping_writes
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Kind, Module, Symbol
from fuseflow.ir.executable import Executable, Runner
from fuseflow.ir.stages import estimate
from fuseflow.runtime.device_fetches import count_on_device
from fuseflow.runtime.devices.array_device import Resident
from fuseflow.runtime.devices.devices import Devices, chosen_backend
from fuseflow.runtime.devices.drivers import CpuDriver, GpuDriver, UserDriver
from fuseflow.runtime.interpreted import Interpreted
from fuseflow.runtime.open_steps import opened_step
from fuseflow.runtime.variables import on_host

MAX_INTERPRETED_WORK = 400_000  # elements for each instruction, on average: NumPy is done before LLVM would be


def start_back_end() -> None:
    """Has LLVM compile what every step needs on another core, while the program initialises and loads its data."""
    if chosen_backend() in ("auto", "cpu"):
        from fuseflow.backends.cpu.pools import prepare_runtime

        with suppress(errors.UnimplementedError):  # the first step that must be compiled says so
            prepare_runtime()


def _is_worth_compiling(module: Module, initialises: bool, has_gpu: bool) -> bool:
    """Not if it gives variables their first values with little work, or only moves data on the host."""
    instrs = module.body.instrs
    if all(instr.kind in (Kind.SOURCE, Kind.EFFECT) or instr.op in ("assign", "reshape") for instr in instrs):
        return has_gpu and (bool(module.updates) or any(instr.op == "store" for instr in instrs))
    instrs = tuple(module.body.walk())
    # The program's own loops may be long. Those within an op, such as a truncated normal's, end after a few turns.
    if not initialises or any(i.op == "loop" and i.origin and i.origin.type == "While" for i in instrs):
        return True
    return sum(estimate(x.size) for instr in instrs for x in instr.results) > MAX_INTERPRETED_WORK * len(instrs)


class _BesideGpu:
    """A step that runs on the host, where its arguments may not be. What it writes stays on the host."""

    in_place: frozenset[int] = frozenset()

    def __init__(self, executable: Executable, stores_in_place: bool) -> None:
        self.executable, self.stores_in_place = executable, stores_in_place

    def adopt(self, variable: Any) -> Any:
        return on_host(variable) if self.stores_in_place else variable

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        run = self.executable.runner(sizes)
        return lambda arguments, turn: run(list(map(on_host, arguments)), turn)


class _BesideUsersDevices:
    """A step on the CPU or the GPU, whose variables another step may have left on a user's device."""

    def __init__(self, executable: Executable) -> None:
        self.executable, self.in_place = executable, executable.in_place

    def adopt(self, variable: Any) -> Any:
        return self.executable.adopt(variable.to_host() if isinstance(variable, Resident) else variable)

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        run = self.executable.runner(sizes)
        # Another thread may have moved a variable since it was adopted.
        return lambda arguments, turn: run([self.adopt(x) if isinstance(x, Resident) else x for x in arguments], turn)


def _is_interpreted(module: Module, device: str, devices: Devices, initialises: bool) -> bool:
    driver = devices.drivers.get(device)
    is_wanted = devices.hooks.always_compiles or _is_worth_compiling(module, initialises, isinstance(driver, GpuDriver))
    return not isinstance(driver, UserDriver) and (chosen_backend() == "interpreter" or not is_wanted)


def compile_module(
    module: Module, device: str, devices: Devices, feeds: int, fetches: int, initialises: bool
) -> Executable:
    """The first `feeds` parameters and the first `fetches` results are on the host. The others are variables."""
    driver, is_interpreted = devices.drivers[device], _is_interpreted(module, device, devices, initialises)
    is_beside_gpu = devices.gpu is not None and (is_interpreted or isinstance(driver, CpuDriver))
    if is_beside_gpu:
        # A write in place would go to a copy, and be lost if the step then failed.
        module = Module(module.body, module.symbols)
    executable: Executable
    if is_interpreted:
        executable = Interpreted(module, devices.memory)
    elif module.has_complex and not isinstance(driver, UserDriver):  # that one leaves them to the interpreter
        from fuseflow.runtime.complex_steps import ComplexStep

        executable = ComplexStep(module, lambda real: driver.executable(real, devices, feeds, fetches))
    else:
        executable = driver.executable(module, devices, feeds, fetches)
    if is_beside_gpu:
        executable = _BesideGpu(executable, not is_interpreted and bool(module.variables))
    elif devices.has_users_devices and not isinstance(driver, UserDriver):
        executable = _BesideUsersDevices(executable)
    return devices.placer.timed(executable, module, device, feeds, fetches) if devices.has_users_devices else executable


def is_initialiser(step: LoweredStep) -> bool:
    return any(owner not in step.inputs.variables for owner in step.written)


def host_counts(step: LoweredStep) -> tuple[int, int]:
    """How many of its parameters are feeds, and how many of its results are fetches."""
    feeds = sum(isinstance(source, Tensor) for source in step.inputs.params)
    return feeds, len(step.module.body.results) - len(step.written)


def running_device(step: LoweredStep, devices: Devices) -> str:
    """`step.device`, or the host if the step is interpreted."""
    is_interpreted = _is_interpreted(step.module, step.device, devices, is_initialiser(step))
    return f"{devices.task}/device:CPU:0" if is_interpreted and "CPU" not in step.device else step.device


def whole_module(step: LoweredStep) -> Module:
    """What the passes are given for a step that is not partitioned."""
    return opened_step(step) if step.is_open else keeping_writes(step.module, step.written, step)


def compile_step(step: LoweredStep, devices: Devices) -> Executable:
    """For a step that is all on `step.device`."""
    feeds, fetches = host_counts(step)
    if isinstance(devices.drivers[step.device], GpuDriver):
        fetches -= count_on_device(step.fetched)
    return compile_module(whole_module(step), step.device, devices, feeds, fetches, is_initialiser(step))
