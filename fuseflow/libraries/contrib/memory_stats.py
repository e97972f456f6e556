"""`tf.contrib.memory_stats`. The figures are those of the process's memory on the host, whatever the device."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.tensor import Tensor


def _peak() -> int:
    import resource  # which Windows lacks

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _resident() -> int:
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def _measured(name: str, measure: Callable[[], int]) -> Tensor:
    return tf.ensure_shape(tf.py_func(lambda: np.int64(measure()), [], tf.int64), [], name)


@export("contrib.memory_stats.BytesInUse")
def BytesInUse() -> Tensor:
    """It needs Linux."""
    return _measured("BytesInUse", _resident)


@export("contrib.memory_stats.MaxBytesInUse")
def MaxBytesInUse() -> Tensor:
    return _measured("MaxBytesInUse", _peak)


@export("contrib.memory_stats.BytesLimit")
def BytesLimit() -> Tensor:
    return _measured("BytesLimit", lambda: os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
