"""From a lowered module to something that runs."""

from __future__ import annotations

from fuseflow.ir import Module
from fuseflow.ir.executable import Executable
from fuseflow.runtime.interpreted import Interpreted


def compile_module(module: Module, fetch_count: int) -> Executable:
    return Interpreted(module)
