"""The processor that code is generated for."""

from __future__ import annotations

import functools
import os
from contextlib import suppress
from pathlib import Path

from fuseflow import errors
from fuseflow.ir.target import Target
from fuseflow.native import llvm

ARCHITECTURES = ("x86_64", "aarch64", "arm64")  # the walker sets their float modes, and takes addresses for 64 bits
CACHE_BYTES = 2**18  # half of a small second-level cache
QUOTA_FILES = [["/sys/fs/cgroup/cpu.max"], [f"/sys/fs/cgroup/cpu/cpu.cfs_{part}_us" for part in ("quota", "period")]]


@functools.cache
def machine() -> llvm.Machine:
    """The host, less the features that FUSEFLOW_DISABLE_FEATURES begins to name, such as `avx512`."""
    host, prefixes = llvm.host(), tuple(filter(None, os.environ.get("FUSEFLOW_DISABLE_FEATURES", "").split(",")))
    if host.triple.partition("-")[0] not in ARCHITECTURES:
        message = f"fuseflow generates code for x86-64 and 64-bit Arm, not {host.triple}"
        raise errors.UnimplementedError(None, None, f"{message}; set FUSEFLOW_BACKEND=interpreter")
    features = [f"-{name[1:]}" if name[1:].startswith(prefixes) else name for name in host.features.split(",")]
    return llvm.Machine(host.triple, host.cpu, ",".join(features))


def usable_cores() -> int:
    """Those that the process may run on, or fewer if its container has a quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in QUOTA_FILES:
        with suppress(OSError, ValueError):  # no quota is written as "max" or -1
            quota, period = map(int, " ".join(Path(file).read_text() for file in files).split())
            return min(cores, max(1, quota // period)) if quota > 0 else cores
    return cores


def target_of(machine: llvm.Machine, threads: int) -> Target:
    """An exported library may be for another processor, so only the host's own may have what is read from the host."""
    vector_bytes = 64 if machine.has("avx512f") else 32 if machine.has("avx") else 16
    registers = 16 if machine.triple.startswith("x86") and vector_bytes < 64 else 32
    return Target(vector_bytes, registers, threads, CACHE_BYTES)
