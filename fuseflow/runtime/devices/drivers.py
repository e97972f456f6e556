"""The kinds of device: how each compiles a module, and how fast it is expected to be. Back ends are imported late."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING

from fuseflow.ir import Instr, Module
from fuseflow.ir.executable import Executable
from fuseflow.ir.target import Target
from fuseflow.passes.placement_cost import Speeds
from fuseflow.runtime.config import ConfigProto
from fuseflow.runtime.devices.array_device import ArrayExecutable, Device, has_kernels_for
from fuseflow.runtime.devices.calibration import measured_speeds

if TYPE_CHECKING:
    from fuseflow.backends.cuda.device import Device as Gpu
    from fuseflow.native.llvm import Machine
    from fuseflow.runtime.devices.devices import Devices


class Driver(ABC):
    """One device, as the runtime sees it."""

    memory_bytes = 0
    description = ""

    @abstractmethod
    def executable(self, module: Module, devices: Devices, feeds: int, fetches: int) -> Executable:
        """The first `feeds` parameters and the first `fetches` results are on the host. The others are variables."""

    @abstractmethod
    def speeds(self, config: ConfigProto) -> Speeds:
        """What placement expects of it, before any step has been timed."""

    def is_fit_for(self, instr: Instr) -> bool:
        """Whether placement may choose it unasked."""
        return True


def target_for(processor: Machine, threads: int) -> Target:
    """What the passes are told of a processor, which need not be this machine's."""
    from fuseflow.backends.cpu.machine import target_of

    if (forms := os.getenv("FUSEFLOW_CONVOLUTIONS") or "fastest") not in ("fastest", "direct"):
        raise ValueError(f"FUSEFLOW_CONVOLUTIONS is {forms!r}, and must be fastest or direct")
    return replace(target_of(processor, threads), uses_winograd=forms == "fastest")


def cpu_target(threads: int = 0) -> Target:
    """This machine, with at most this many threads. 0 is one for each core."""
    from fuseflow.backends.cpu.machine import machine, usable_cores

    return target_for(machine(), min(threads, usable_cores()) if threads > 0 else usable_cores())


class CpuDriver(Driver):
    """All the CPU devices of a process share its cores."""

    memory_bytes = 2**28  # what TensorFlow reports; it limits nothing

    def executable(self, module: Module, devices: Devices, feeds: int, fetches: int) -> Executable:
        from fuseflow.backends.cpu.executable import CpuExecutable
        from fuseflow.backends.cpu.pools import prepare_runtime

        prepare_runtime()  # LLVM works on it while the passes run
        target = cpu_target(devices.config.intra_op_parallelism_threads)
        may_draft = not devices.hooks.always_compiles  # the tools are there to look at the real code
        settings = module.updates, target.threads, devices.memory, may_draft
        return devices.hooks.build(module, target, lambda plan: CpuExecutable(plan, *settings))

    def speeds(self, config: ConfigProto) -> Speeds:
        target = cpu_target(config.intra_op_parallelism_threads)
        cores = target.threads**0.75  # few kernels gain in full from each further core
        lanes = cores * target.vector_bytes / 4
        return Speeds("CPU", products=3e9 * lanes, operations=2e9 * lanes, memory=1e10 * min(cores, 4), launch=1e-7)


class GpuDriver(Driver):
    def __init__(self, gpu: Gpu) -> None:
        self.gpu, self.memory_bytes, self.description = gpu, gpu.memory_bytes, gpu.description

    def executable(self, module: Module, devices: Devices, feeds: int, fetches: int) -> Executable:
        from fuseflow.backends.cuda.executable import CudaExecutable

        settings = module.updates, self.gpu, devices.memory, feeds, fetches
        return devices.hooks.build(module, self.gpu.target, lambda plan: CudaExecutable(plan, *settings))

    def speeds(self, config: ConfigProto) -> Speeds:
        """Near a data sheet's figures, so that a doubt is settled for the GPU."""
        n = self.gpu.target.threads  # multiprocessors
        return Speeds("GPU", 2e11 * n, 2e11 * n, memory=2e10 * n, launch=2e-6, link=4e10, latency=5e-6)


class UserDriver(Driver):
    def __init__(self, device: Device) -> None:
        self.device, self.description = device, device.description

    def executable(self, module: Module, devices: Devices, feeds: int, fetches: int) -> Executable:
        return ArrayExecutable(self.device, module, fetches)

    def speeds(self, config: ConfigProto) -> Speeds:
        return measured_speeds(self.device)

    def is_fit_for(self, instr: Instr) -> bool:
        return has_kernels_for(self.device, instr)
