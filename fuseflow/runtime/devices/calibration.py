"""Times a user's device and its link on a few small tensors, once in a process."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable

import numpy as np

from fuseflow.ir import PRIMITIVES
from fuseflow.passes.placement_cost import Speeds
from fuseflow.runtime.devices.array_device import Device, Resident, guarded, resident

SIDE = 512  # of the square matrices
TRIALS = 3
CALLS = 4  # of a kernel in one trial, which ends with a download, since the kernels may be asynchronous
DISPATCH_SECONDS = 1e-5  # our own time for each kernel
LEAST_SECONDS = 1e-6  # a difference of two timings may come out as nothing
UNKNOWN_RATE = 1e9  # where the device lacks the kernel that would tell


def _least_time(action: Callable[[], object]) -> float:
    times = []
    for _ in range(TRIALS):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


@functools.cache
def measured_speeds(device: Device) -> Speeds:
    widest = max(device.dtypes, key=lambda dtype: (dtype.name == "float32", dtype.is_floating, dtype.size))
    small, large = (np.ones([side, side], widest.numpy) for side in (1, SIDE))

    def copy_time(array: np.ndarray) -> float:
        return _least_time(lambda: resident(device, array).to_host()) / 2

    def kernel_time(name: str, array: np.ndarray, arity: int) -> float | None:
        if not widest.is_floating or not hasattr(device.kernels, name):
            return None
        x = resident(device, array)

        def trial() -> None:
            for _ in range(CALLS):
                result = guarded(name, None, getattr(device.kernels, name), *[x.buffer] * arity)
            Resident(device, result, array.shape, array.dtype).to_host()

        return max(LEAST_SECONDS, (_least_time(trial) - _least_time(x.to_host)) / CALLS)

    def rate(amount: int, name: str, arity: int) -> float:
        return amount / seconds if (seconds := kernel_time(name, large, arity)) else UNKNOWN_RATE

    latency = copy_time(small)
    return Speeds(
        processor=f"device {id(device)}",
        products=rate(SIDE**3, "matmul", 2),
        operations=rate(large.size * PRIMITIVES["tanh"].cost, "tanh", 1),
        memory=rate(3 * large.nbytes, "add", 2),
        launch=DISPATCH_SECONDS + (kernel_time("add", small, 2) or 0.0),
        link=large.nbytes / max(LEAST_SECONDS, copy_time(large) - latency),
        latency=latency,
        fuses=False,
    )
