"""Where the tools of `tools/inspection/` come in while a session compiles. A run without them never gets here."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import LoweredStep
from fuseflow.ir import Module
from fuseflow.ir.executable import Executable

if TYPE_CHECKING:
    from fuseflow.ir.plan import Plan
    from fuseflow.ir.target import Target
    from fuseflow.passes.placement import Placement
    from fuseflow.runtime.calls import Step


class Probe:
    """Changes nothing. A tool overrides what it needs."""

    always_compiles = False  # even a step that the interpreter would finish sooner

    def placed(self, placement: Placement) -> None:
        """The step that is about to be compiled had a choice of devices."""

    def compile(self, step: LoweredStep, make: Callable[[LoweredStep], Executable]) -> Executable:
        """The executable of a whole step."""
        return make(step)

    def build(self, module: Module, target: Target, make: Callable[[Plan], Executable], device: str = "") -> Executable:
        """The executable of what one device runs."""
        from fuseflow.passes.pipeline import plan_of

        return make(plan_of(module, target))

    def compiled(self, fetches: Sequence[Tensor | Operation], steps: Sequence[Step]) -> None:
        """The last of `steps` is new, since none of the others served the run."""


debugging_probe: Callable[[], Probe] = Probe  # until api/wiring.py gives the tools' own
_makers: list[Callable[[], Probe]] = []


@contextmanager
def for_new_sessions(make: Callable[[], Probe]) -> Iterator[None]:
    _makers.append(make)
    try:
        yield
    finally:
        _makers.pop()


def session_probe() -> Probe:
    """That of a new session."""
    if _makers:
        return _makers[-1]()
    return debugging_probe() if os.environ.get("FUSEFLOW_DEBUG") else Probe()
