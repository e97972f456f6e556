"""From a lowered module to something that runs."""

from __future__ import annotations

import os

from fuseflow.ir import Kind, Module
from fuseflow.ir.executable import Executable
from fuseflow.ir.stages import estimate
from fuseflow.runtime.config import ConfigProto
from fuseflow.runtime.interpreted import Interpreted

BACKENDS = ("auto", "cpu", "interpreter")
MAX_INTERPRETED_WORK = 400_000  # elements for each instruction, on average: NumPy is done before LLVM would be


def _chosen_backend() -> str:
    name = os.environ.get("FUSEFLOW_BACKEND") or "auto"
    if name not in BACKENDS:
        raise ValueError(f"FUSEFLOW_BACKEND is {name!r}, but it must be one of {', '.join(BACKENDS)}")
    return name


def _is_worth_compiling(module: Module, initialises: bool) -> bool:
    """Not if the step only moves data, or gives variables their first values with little work."""
    instrs = module.body.instrs
    if all(instr.kind in (Kind.SOURCE, Kind.EFFECT) or instr.op in ("assign", "reshape") for instr in instrs):
        return False
    if not initialises or any(instr.regions for instr in instrs):
        return True
    return sum(estimate(x.size) for instr in instrs for x in instr.results) > MAX_INTERPRETED_WORK * len(instrs)


def compile_module(module: Module, config: ConfigProto, initialises: bool) -> Executable:
    """`initialises` says that the step gives some variable its first value, and so will probably run once."""
    backend = _chosen_backend()
    if backend == "interpreter" or not _is_worth_compiling(module, initialises):
        return Interpreted(module)
    # LLVM takes a tenth of a second to load, so that waits until there is something to compile.
    from fuseflow.backends.cpu.executable import CpuExecutable
    from fuseflow.backends.cpu.machine import machine, target_of, usable_cores
    from fuseflow.passes.pipeline import plan_of

    asked = config.intra_op_parallelism_threads
    threads = min(asked, usable_cores()) if asked > 0 else usable_cores()
    return CpuExecutable(plan_of(module, target_of(machine(), threads)), module.updates, threads)
