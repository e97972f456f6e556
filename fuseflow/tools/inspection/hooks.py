"""Joins the tools to a session's compiler."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Module
from fuseflow.ir.executable import Executable
from fuseflow.ir.plan import Plan
from fuseflow.ir.target import Target
from fuseflow.passes.memory import plan_memory
from fuseflow.runtime.compile_hooks import CompileHooks
from fuseflow.runtime.specialisation import Specialisation
from fuseflow.tools.inspection.bisection import Bisector, checked
from fuseflow.tools.inspection.kernels import explained_plan
from fuseflow.tools.inspection.nans import find_nan, with_nan_checks
from fuseflow.tools.inspection.pass_lists import Pass, pipeline_of, run_passes
from fuseflow.tools.inspection.recompiles import recompilation
from fuseflow.tools.inspection.replay import Examined, RecordedRun, with_taped_hosts
from fuseflow.tools.inspection.timing import Timed

SWITCHES = ("nan", "passes", "recompiles")


def switches_in_force(text: str | None = None) -> frozenset[str]:
    """Those that `text` lists, or else FUSEFLOW_DEBUG."""
    where, text = ("FUSEFLOW_DEBUG", os.environ.get("FUSEFLOW_DEBUG", "")) if text is None else ("debug", text)
    if not isinstance(text, str):
        raise TypeError(f'debug must be a string such as "nan,passes", not {text!r}')
    switches = frozenset(text.replace(",", " ").split())
    if not switches.issubset(SWITCHES):
        raise ValueError(f"{where} is {text!r}, but it must be a list of {', '.join(SWITCHES)}, with commas between")
    return switches


class ToolHooks(CompileHooks):
    def __init__(
        self,
        passes: Sequence[Pass] | None = None,
        switches: Collection[str] = (),
        timed: bool = False,
        always_compiles: bool = False,
    ) -> None:
        self.passes = pipeline_of(None) if passes is None else passes
        self.switches, self.timed, self.always_compiles = switches, timed, always_compiles
        self._target: Target | None = None  # of the step being compiled; a session compiles one at a time

    def compile(self, step: LoweredStep, make: Callable[[LoweredStep], Executable]) -> Executable:
        finds_nans, bisects = "nan" in self.switches, "passes" in self.switches
        if not finds_nans and not bisects:
            return make(step)
        if step.inputs.is_shared:
            message = "FUSEFLOW_DEBUG=nan and FUSEFLOW_DEBUG=passes need a session without a target"
            raise errors.UnimplementedError(None, None, message)
        step = with_nan_checks(step) if finds_nans else step
        step = replace(step, module=with_taped_hosts(step.module))
        self._target = None
        executable = make(step)
        examiners: list[Callable[[RecordedRun], Exception | None]] = []
        if bisects and self._target:
            examiners.append(Bisector(self.passes, step.module, self._target))
        if finds_nans:
            examiners.append(find_nan)
        return Examined(step, executable, examiners)

    def planned(
        self, module: Module, target: Target, make: Callable[[Plan], Executable], device: str
    ) -> tuple[Executable, Plan]:
        self._target = target
        if "passes" in self.switches:
            run_passes(checked(self.passes), module, target)
        history = run_passes(self.passes, module, target)
        if self.timed:
            plan, kernels = explained_plan(history, target)
            return Timed(plan, kernels, module.updates, target, make, device), plan
        plan = plan_memory(history.modules[-1], target)
        return make(plan), plan

    def compiled(self, fetches: Sequence[Tensor | Operation], steps: Sequence[Specialisation]) -> None:
        if "recompiles" in self.switches and len(steps) > 1:
            sys.stderr.write(recompilation(fetches, steps))


def debugging_hooks() -> CompileHooks:
    """That of a session under FUSEFLOW_DEBUG."""
    return ToolHooks(switches=switches_in_force())
