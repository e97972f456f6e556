"""The devices of this process, and which of them a step runs on."""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from fuseflow import errors
from fuseflow.frontend.device_spec import DeviceSpec
from fuseflow.frontend.tensor import Operation
from fuseflow.ir import Kind, Module, Origin
from fuseflow.ir.faults import op_error
from fuseflow.runtime.config import ConfigProto
from fuseflow.runtime.probes import session_probe

if TYPE_CHECKING:
    from fuseflow.backends.cuda.device import Device

BACKENDS = ("auto", "cpu", "cuda", "cuda-emulator", "interpreter")
LOCAL_TASK = "/job:localhost/replica:0/task:0"
CPU_MEMORY_LIMIT = 2**28  # what TensorFlow reports; it limits nothing


class DeviceAttributes(NamedTuple):
    name: str
    device_type: str
    memory_limit_bytes: int
    physical_device_desc: str = ""


def chosen_backend() -> str:
    name = os.environ.get("FUSEFLOW_BACKEND") or "auto"
    if name not in BACKENDS:
        raise ValueError(f"FUSEFLOW_BACKEND is {name!r}, but it must be one of {', '.join(BACKENDS)}")
    return name


@functools.cache
def has_cuda_extra() -> bool:
    return bool(importlib.util.find_spec("cuda") and importlib.util.find_spec("cuda.bindings"))


@functools.cache
def _real_gpu() -> Device | None:
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return None
    if not has_cuda_extra():
        return None
    from fuseflow.backends.cuda.driver import first_gpu

    return first_gpu()


def process_gpu() -> Device | None:
    backend = chosen_backend()
    if backend == "cuda-emulator":
        from fuseflow.backends.cuda.emulator import emulator

        return emulator()
    gpu = _real_gpu() if backend in ("auto", "cuda") else None
    if gpu is None and backend == "cuda":
        raise errors.UnavailableError(
            None, None, "FUSEFLOW_BACKEND is 'cuda', but there is no GPU or no fuseflow[cuda]"
        )
    return None if gpu is None or gpu.is_inherited else gpu


class Devices:
    """Those that one session may use."""

    def __init__(self, config: ConfigProto) -> None:
        self.config, self.probe = config, session_probe()

    @functools.cached_property
    def gpu(self) -> Device | None:
        return None if self.config.device_count.get("GPU") == 0 else process_gpu()

    def describe(self) -> list[DeviceAttributes]:
        cpus = range(self.config.device_count.get("CPU") or 1)
        found = [DeviceAttributes(f"{LOCAL_TASK}/device:CPU:{i}", "CPU", CPU_MEMORY_LIMIT) for i in cpus]
        if gpu := self.gpu:
            found.append(DeviceAttributes(f"{LOCAL_TASK}/device:GPU:0", "GPU", gpu.memory_bytes, gpu.description))
        return found

    def require_present(self, ops: Iterable[Operation]) -> None:
        if self.config.allow_soft_placement:
            return
        names = [device.name for device in self.describe()]
        for device, op in {op.device: op for op in ops if op.device}.items():
            if not any(
                DeviceSpec.from_string(name).make_merged_spec(DeviceSpec.from_string(device)).to_string() == name
                for name in names
            ):
                message = (
                    f"Cannot assign a device for operation {op.name}: it was assigned to {device}, but the devices are"
                    f" [{', '.join(names)}]. ConfigProto(allow_soft_placement=True) lets it run on another"
                )
                raise op_error(errors.InvalidArgumentError, message, Origin(op.type, op.name, *op.source, op))

    def gpu_for(self, module: Module) -> Device | None:
        """A step runs on one device: the GPU, unless all of its computing was assigned to the CPU."""
        origins = (instr.origin for instr in module.body.walk() if instr.kind not in (Kind.SOURCE, Kind.EFFECT))
        asked = {origin.operation.device for origin in origins if origin and origin.operation}
        return None if asked and all(DeviceSpec.from_string(name).device_type == "CPU" for name in asked) else self.gpu
