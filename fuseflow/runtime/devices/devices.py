"""The devices of this process, and which of them an op asks for."""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import logging
import os
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from fuseflow import errors
from fuseflow.backends.arenas import SessionMemory
from fuseflow.frontend.graph.device_spec import DeviceSpec
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.lowering import origin_of
from fuseflow.ir.faults import op_error
from fuseflow.runtime.compile_hooks import CompileHooks, hooks_for_a_session
from fuseflow.runtime.config import ConfigProto
from fuseflow.runtime.devices.device_types import find_drivers, register_device, registered_types
from fuseflow.runtime.devices.drivers import CpuDriver, Driver, GpuDriver, UserDriver

if TYPE_CHECKING:
    from fuseflow.backends.cuda.device import Device
    from fuseflow.runtime.devices.placer import Placer

BACKENDS = ("auto", "cpu", "cuda", "cuda-emulator", "interpreter")
LOCAL_TASK = "/job:localhost/replica:0/task:0"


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
    package = importlib.util.find_spec("cuda")  # which may be a program's own cuda.py
    return bool(package and package.submodule_search_locations and importlib.util.find_spec("cuda.pathfinder"))


def _has_cuda_driver() -> bool:
    try:
        return bool(ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1"))
    except OSError:
        return False


class _GpuSearch:
    """It is made once in a process, and never raises for a GPU that cannot be used."""

    def __init__(self) -> None:
        self.gpu: Device | None = None
        self.obstacle = ""  # why the machine's GPU is not used, if it has one
        self._is_done, self._lock = False, threading.Lock()

    def forget_threads(self) -> None:
        self._lock = threading.Lock()

    def _look(self) -> None:
        if not has_cuda_extra():
            self.obstacle = "the extra fuseflow[cuda] is not installed"
            return
        from fuseflow.backends.cuda.bindings import Unusable
        from fuseflow.backends.cuda.finding import first_gpu

        try:
            self.gpu = first_gpu()
        except Unusable as error:
            self.obstacle = str(error)

    def result(self, is_required: bool) -> Device | None:
        with self._lock:
            if not self._is_done and _has_cuda_driver():
                self._look()
                if self.obstacle and not is_required:
                    logging.getLogger("fuseflow").warning("fuseflow runs on the CPU, not the GPU: %s", self.obstacle)
            self._is_done = True
        if self.gpu is None and is_required:
            reason = self.obstacle or "there is no GPU"
            raise errors.UnavailableError(None, None, f"FUSEFLOW_BACKEND is 'cuda', but {reason}")
        return None if self.gpu is None or self.gpu.is_inherited else self.gpu


_search = _GpuSearch()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_search.forget_threads)


def process_gpu() -> Device | None:
    backend = chosen_backend()
    if backend == "cuda-emulator":
        from fuseflow.backends.cuda.emulator import emulator

        return emulator()
    return _search.result(backend == "cuda") if backend in ("auto", "cuda") else None


register_device("CPU", lambda count: [CpuDriver()] * max(count or 1, 1))
register_device("GPU", lambda count: [GpuDriver(gpu)] if count != 0 and (gpu := process_gpu()) else [])


def task_of(device: str) -> str:
    return device.rpartition("/")[0]


@functools.lru_cache(1024)
def _matches(name: str, wanted: str, is_loose: bool = False) -> bool:
    try:
        spec = DeviceSpec.from_string(wanted)
    except ValueError:  # from a device function
        return False
    spec = spec.replace(device_type=None, device_index=None) if is_loose else spec
    return DeviceSpec.from_string(name).make_merged_spec(spec).to_string() == name


def may_hold(task: str, wanted: str) -> bool:
    """Whether a device that is asked for in this way could be one of the task's."""
    return _matches(task, wanted, is_loose=True)


def _wishes_of(op: Operation) -> list[str]:
    return list(dict.fromkeys(other.device for other in op.colocated_with if other.device)) or [op.device]


class Devices:
    """Those that one session may use."""

    def __init__(self, config: ConfigProto, task: str = LOCAL_TASK) -> None:
        self.config, self._task, self.hooks = config, task, hooks_for_a_session()
        self.revision = 0  # grows when timings show that the steps so far should be placed again
        self.on_revision: Callable[[], None] = lambda: None
        self.memory = SessionMemory()
        self._types = registered_types()

    @property
    def task(self) -> str:
        """The one that ops go to unless they ask for another."""
        return self._task

    @functools.cached_property
    def drivers(self) -> dict[str, Driver]:
        """Those of this process, by their full names."""
        return {f"{self.task}/device:{name}": x for name, x in find_drivers(self._types, self.config).items()}

    @functools.cached_property
    def gpu(self) -> Device | None:
        return next((driver.gpu for driver in self.drivers.values() if isinstance(driver, GpuDriver)), None)

    @functools.cached_property
    def has_users_devices(self) -> bool:
        return any(isinstance(driver, UserDriver) for driver in self.drivers.values())

    @property
    def compiles_one_at_a_time(self) -> bool:
        """Placement and the tools keep state while a step is compiled."""
        return self.gpu is not None or self.has_users_devices or type(self.hooks) is not CompileHooks

    @property
    def offers_choice(self) -> bool:
        """Whether a step may be quicker away from the default device. FUSEFLOW_BACKEND=cuda asks for the GPU."""
        return self.has_users_devices or (self.gpu is not None and chosen_backend() == "auto")

    @functools.cached_property
    def placer(self) -> Placer:
        from fuseflow.runtime.devices.placer import Placer

        return Placer(self)

    def describe(self) -> list[DeviceAttributes]:
        drivers = self.drivers.items()
        return [DeviceAttributes(name, name.split(":")[-2], x.memory_bytes, x.description) for name, x in drivers]

    @functools.cached_property
    def names(self) -> list[str]:
        """Those of the session's own task, in order of preference: its GPU comes first."""
        found = sorted(self.describe(), key=lambda x: x.device_type != "GPU")
        return [device.name for device in found]

    def names_on(self, task: str) -> list[str]:
        return self.names

    def tasks_for(self, op: Operation) -> list[str]:
        """All tasks, in the order that `op` prefers them."""
        return [self.task]

    def task_for(self, ops: Sequence[Operation]) -> str:
        """The one for ops that must be together. Their wishes count in order, for as long as they can all be met."""
        tasks = self.tasks_for(ops[0])
        for wanted in (wanted for op in ops if len(tasks) > 1 for wanted in _wishes_of(op)):
            tasks = [task for task in tasks if may_hold(task, wanted)] or tasks
        return tasks[0]

    def matching(self, op: Operation, preferred: str = "") -> list[str]:
        """The devices that `op` may have, in order of preference. They are on the first task that has any."""
        wishes, tasks = _wishes_of(op), self.tasks_for(op)
        tasks = sorted(tasks, key=preferred.__ne__)
        for task in (task for task in tasks if all(may_hold(task, wanted) for wanted in wishes)):
            if found := [name for name in self.names_on(task) if all(_matches(name, wanted) for wanted in wishes)]:
                return found
        nearest = next((task for task in tasks if may_hold(task, wishes[0])), tasks[0])
        if self.config.allow_soft_placement and (self.task == LOCAL_TASK or may_hold(nearest, wishes[0])):
            return self.names_on(nearest)
        known = [*sorted(self.names_on(nearest)), *(f"those of {task}" for task in tasks if task != nearest)]
        message = (
            f"Cannot assign a device for operation {op.name}: it was assigned to {' and '.join(wishes)}, but the"
            f" devices are [{', '.join(known)}]. ConfigProto(allow_soft_placement=True) lets it run on another"
            + " device of its task"
            * (self.task != LOCAL_TASK)
        )
        raise op_error(errors.InvalidArgumentError, message, origin_of(op))

    def home_of(self, op: Operation) -> str:
        """The task that holds the state of `op`. It is the same for every step."""
        return task_of(self.matching(op)[0])
