"""The points at which the tools of `tools/inspection/` can watch or change how a session compiles."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Module
from fuseflow.ir.executable import Executable

if TYPE_CHECKING:
    from fuseflow.ir.plan import Plan
    from fuseflow.ir.target import Target
    from fuseflow.passes.placement import Placement
    from fuseflow.runtime.specialisation import Specialisation


class CompileHooks:
    """Every compilation goes through these, which do the ordinary thing. A tool overrides what it needs."""

    always_compiles = False  # even a step that the interpreter would finish sooner

    def placed(self, placement: Placement) -> None:
        """The step that is about to be compiled had a choice of devices."""

    def compile(self, step: LoweredStep, make: Callable[[LoweredStep], Executable]) -> Executable:
        """The executable of a whole step."""
        return make(step)

    def build(self, module: Module, target: Target, make: Callable[[Plan], Executable], device: str = "") -> Executable:
        """The executable of what one device runs."""
        from fuseflow.runtime.forms import with_forms

        def without_forms() -> Executable:
            return self.build(replace(module, steady=()), target, make, device)

        return with_forms(*self.planned(module, target, make, device), target, without_forms)

    def planned(
        self, module: Module, target: Target, make: Callable[[Plan], Executable], device: str
    ) -> tuple[Executable, Plan]:
        """The module's Plan, after the executable of that."""
        from fuseflow.runtime.plan_cache import from_plan

        return from_plan(module, target, lambda plan: (make(plan), plan))

    def compiled(self, fetches: Sequence[Tensor | Operation], steps: Sequence[Specialisation]) -> None:
        """The last of `steps` is new, since none of the others served the run."""


debugging_hooks: Callable[[], CompileHooks] = CompileHooks  # until api/wiring.py gives the tools' own
_makers: list[Callable[[], CompileHooks]] = []


@contextmanager
def for_new_sessions(make: Callable[[], CompileHooks]) -> Iterator[None]:
    _makers.append(make)
    try:
        yield
    finally:
        _makers.pop()


def hooks_for_a_session() -> CompileHooks:
    """That of a new session."""
    if _makers:
        return _makers[-1]()
    return debugging_hooks() if os.environ.get("FUSEFLOW_DEBUG") else CompileHooks()
