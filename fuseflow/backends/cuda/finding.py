"""Looks for a GPU, and has it run a kernel before any step is trusted to it."""

from __future__ import annotations

import numpy as np

from fuseflow.backends.cuda.bindings import TRIAL_ERRORS, Failure, NotInstalled, Unusable, first_line, made_by
from fuseflow.backends.cuda.driver import Driver, Gpu
from fuseflow.backends.cuda.launches import FixedRun, Launch
from fuseflow.backends.cuda.loops import ChainOfNests
from fuseflow.ir import plan as p
from fuseflow.ir.program import INT32
from fuseflow.ir.stages import copying

OLDEST_DRIVER = (11, 8)  # the first to assemble the PTX that we write
OLDEST_GPU = (7, 0)
TRIAL_SIZE = 1000
_NO_DEVICE = 100


def _try(gpu: Gpu) -> None:
    """A kernel copies from the device to the host's pinned memory, as a fetch does."""
    numbers = np.arange(1, TRIAL_SIZE + 1, dtype=INT32)
    source, target = gpu.upload(numbers), gpu.allocate(numbers.nbytes, pinned=True)
    pointers = tuple(p.Pointer(p.Buffer(p.Space.SLOT, number)) for number in range(2))
    launch = Launch([ChainOfNests([p.StageCall(copying(TRIAL_SIZE, INT32), pointers, 1)], TRIAL_SIZE, gpu.target)])
    gpu.load([launch])
    gpu.new_stream().perform(launch.actions(FixedRun(dict(zip(pointers, (source.address, target.address))))))
    if not np.array_equal(target.view(numbers.shape, INT32), numbers):
        raise Unusable(f"{gpu.name} gave a wrong result on trial")


def first_gpu() -> Gpu | None:
    """None if the machine shows none. Raises Unusable if it has one that cannot serve."""
    try:
        cu = Driver()
        cu.cuInit(0)
        number = made_by(cu.cuDriverGetVersion, kind="int")
        if (version := (number // 1000, number % 1000 // 10)) < OLDEST_DRIVER:
            raise Unusable("the driver is for CUDA {}.{}, and {}.{} is needed".format(*version, *OLDEST_DRIVER))
        _try(gpu := Gpu(cu, version, OLDEST_GPU))
    except NotInstalled:
        return None
    except TRIAL_ERRORS as error:
        if isinstance(error, Failure) and error.status == _NO_DEVICE:
            return None
        raise Unusable(first_line(error)) from None
    return gpu
