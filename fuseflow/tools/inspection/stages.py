"""Every form that one step takes on its way to machine code. Each is worked out when it is first asked for."""

from __future__ import annotations

import difflib
import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

from fuseflow.exports import export
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Module, format_module
from fuseflow.ir.plan import Plan
from fuseflow.ir.target import Target
from fuseflow.ir.text import format_versions
from fuseflow.runtime.devices.devices import LOCAL_TASK
from fuseflow.runtime.devices.drivers import cpu_target
from fuseflow.tools.display import drawing, notebook
from fuseflow.tools.inspection import listings
from fuseflow.tools.inspection.kernels import Kernel, explained_plan
from fuseflow.tools.inspection.pass_lists import Pass, PassHistory, run_passes
from fuseflow.tools.inspection.placements import Placed

MULTIPROCESSORS = 132  # an H100's, for a machine that has no GPU


def gpu_target() -> Target:
    from fuseflow.backends.cuda.emulator import emulator

    return replace(emulator().target, threads=MULTIPROCESSORS)


def ops_of(step: LoweredStep) -> list[Operation]:
    """Those that it computes or is fed, oldest first."""
    origins = (instr.origin.operation for instr in step.module.body.walk() if instr.origin)
    return sorted({*step.ops, *(x.op for x in step.inputs.feeds), *filter(None, origins)}, key=lambda op: op.index)


class Text(str):
    """A string that shows as its lines at a prompt, without quotes."""

    def __repr__(self) -> str:
        return str(self)


class GraphText(Text):
    _stages: Stages

    def _repr_html_(self) -> str:
        return self._stages._repr_html_()


class IrText(Text):
    def _repr_html_(self) -> str:
        return notebook.ir_html(self)


class PassTrace(Text):
    """What each pass changed, as a unified diff."""

    def _repr_html_(self) -> str:
        return notebook.trace_html(self)


def trace_of(history: PassHistory) -> PassTrace:
    texts = itertools.pairwise(format_versions(history.modules))
    rows = [(name, *pair, seconds) for name, pair, seconds in zip(history.names, texts, history.seconds)]
    lines = []
    for number, (name, before, after, seconds) in enumerate(rows, 1):
        old, new = before.splitlines(), after.splitlines()
        change = "no change" if old == new else f"{len(old)} lines to {len(new)}"
        lines += [f"=== pass {number}, {name}: {change}, {seconds * 1e3:.1f} ms"]
        lines += itertools.islice(difflib.unified_diff(old, new, n=1, lineterm=""), 2, None)
    return PassTrace("".join(f"{line}\n" for line in lines))


class Kernels(tuple[Kernel, ...]):
    def __repr__(self) -> str:
        return "\n".join(f"{kernel}\n" for kernel in self)


@export("compiler.Stages")
class Stages:
    """One step, for feeds of certain shapes. `Compiled.stages` makes it."""

    def __init__(
        self,
        module: Module,
        ops: Sequence[Operation],
        passes: Sequence[Pass],
        target: Target,
        place: Callable[[], Placed],
    ) -> None:
        self._place = place
        self._module, self._ops, self._passes, self._target = module, ops, passes, target

    @functools.cached_property
    def _history(self) -> PassHistory:
        return run_passes(self._passes, self._module, self._target)

    @functools.cached_property
    def _explained(self) -> tuple[Plan, dict[int, Kernel]]:
        return explained_plan(self._history, self._target)

    def _drawn(self, format: str, title: str) -> str:
        numbers: dict[str, list[int]] = {}
        for number, kernel in enumerate(self.kernels):
            for name in kernel.ops:
                numbers.setdefault(name, []).append(number)
        devices = {name: device.removeprefix(LOCAL_TASK) for name, device in self._place().devices.items()}
        reasons = [kernel.reasons for kernel in self.kernels]
        return drawing.draw(self._ops, format, kernels=numbers, devices=devices, reasons=reasons, title=title)

    def _repr_html_(self) -> str:
        return drawing.framed(self._drawn("html", "Graph"))

    def _on(self, gpu: bool) -> Stages:
        if self._target.is_gpu == gpu:
            return self
        return Stages(self._module, self._ops, self._passes, gpu_target() if gpu else cpu_target(), self._place)

    def _module_after(self, which: str | int) -> Module:
        if which == 0:
            return self._module
        names = self._history.names  # which begin with the split of complex numbers, if there are any
        if isinstance(which, str) and which in names:
            which = names.index(which) + 1
        if not isinstance(which, int) or not 0 <= which <= len(names):
            raise ValueError(
                f"There is no pass {which!r}. Give a number from 1 to {len(names)}, or: {', '.join(names)}"
            )
        return self._history.modules[which]

    @property
    def graph(self) -> str:
        """The ops that the step needs, one to a line."""
        text = GraphText(listings.graph_text(self._ops))
        text._stages = self
        return text

    @property
    def ir(self) -> str:
        """The tensor IR before any pass. Large constants show as `...`."""
        return IrText(format_module(self._module, elide=True))

    def ir_after(self, which: str | int) -> str:
        """The IR after the first pass of this name, or after this many passes."""
        return IrText(format_module(self._module_after(which), elide=True))

    @property
    def placement(self) -> str:
        """The device of each group of ops, and what the group would cost on each that it could have had."""
        return Text(self._place().text)

    @property
    def diffs(self) -> str:
        """What each pass changed."""
        return trace_of(self._history)

    @property
    def kernels(self) -> Sequence[Kernel]:
        """In the order of the plan."""
        return Kernels(self._explained[1].values())

    @property
    def plan(self) -> str:
        """The buffers and commands that a run walks, with the loops of each kernel."""
        return Text(listings.plan_text(*self._explained))

    @property
    def llvm(self) -> str:
        """The LLVM IR of the kernels."""
        if self._target.is_gpu:
            return Text(listings.gpu_code(*self._explained, self._target, assemble=False))
        return Text(listings.cpu_code(*self._explained, assemble=False))

    @property
    def asm(self) -> str:
        """The step's assembly for this machine's processor."""
        return Text(listings.cpu_code(*self._on(gpu=False)._explained, assemble=True))

    @property
    def ptx(self) -> str:
        """The step's assembly for an NVIDIA GPU. It needs none."""
        stages = self._on(gpu=True)
        return Text(listings.gpu_code(*stages._explained, stages._target, assemble=True))
