"""Where a step's ops run, and why."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Region
from fuseflow.passes.placement import Placement, format_placement
from fuseflow.runtime.compile_hooks import CompileHooks
from fuseflow.runtime.devices import constraints
from fuseflow.runtime.devices.devices import LOCAL_TASK, Devices
from fuseflow.runtime.devices.placer import Placer
from fuseflow.tools.display.wording import printable
from fuseflow.tools.inspection.sources import WRAPPER


class Placed(NamedTuple):
    devices: Mapping[str, str]  # by the names of ops
    text: str


def by_default(devices: Mapping[str, str]) -> Placed:
    lines = [f"{device.removeprefix(LOCAL_TASK)}: {count} ops" for device, count in Counter(devices.values()).items()]
    return Placed(devices, "\n".join(["No costs were compared: each op has its default device.", *lines, ""]))


def by_cost(placement: Placement) -> Placed:
    devices = {
        instr.origin.name: decision.device
        for decision in placement.decisions
        for instr in Region((), decision.instrs, ()).walk()
        if instr.origin
    }
    lines = format_placement(placement).replace(LOCAL_TASK, "").split("\n")
    return Placed(devices, "\n".join(WRAPPER.fill(printable(line)) for line in lines))


class _Listener(CompileHooks):
    always_compiles = True  # so that even a light step is simulated
    placement: Placement | None = None

    def placed(self, placement: Placement) -> None:
        self.placement = placement


def placement_of(step: LoweredStep, devices: Devices) -> Placed:
    """What a session would choose now. The session itself learns nothing from this."""
    view, listener = copy.copy(devices), _Listener()
    view.hooks, view.placer = listener, Placer(view)
    view.placer.homes |= devices.placer.homes
    chosen = {op.name: device for op, device in constraints.place(step, view).items()}
    if listener.placement is None:
        return by_default(chosen)
    placed = by_cost(listener.placement)
    return placed._replace(devices={**placed.devices, **chosen})
