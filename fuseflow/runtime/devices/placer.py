"""A session's side of placement: where its variables live, and how fast its devices have proved to be.

Where a user's device is present, the first runs of each module are timed. If the model, corrected by those times, would
place a step differently, the session's `revision` grows and its steps are placed and compiled again.
"""

from __future__ import annotations

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Kind, Module, Symbol, Value
from fuseflow.ir.executable import Executable, Runner, Turn
from fuseflow.passes.partitioning import Colocation
from fuseflow.passes.placement import MIN_SAVED_SECONDS, place
from fuseflow.passes.placement_cost import Speeds, seconds_for
from fuseflow.runtime.compiler import host_counts, is_initialiser
from fuseflow.runtime.device_fetches import count_on_device
from fuseflow.runtime.devices.drivers import UserDriver

if TYPE_CHECKING:
    from fuseflow.runtime.devices.devices import Devices

TIMED_RUNS = 4  # of a module. The quickest counts, since the first is cold and any may be disturbed
MAX_REVISIONS = 3  # of a session, so that two devices of like speed do not swap for ever
MAX_WATCHED_STEPS = 8
MIN_COMPUTE_SHARE = 0.1  # of a module's time, should its copies have been quicker than expected


class _Placed(NamedTuple):
    """A step that may be worth placing again. Each colocation lists first the device that it has."""

    module: Module
    colocations: list[Colocation]
    fetches: int


def _preferring(device: str, colocation: Colocation) -> Colocation:
    return replace(colocation, devices=tuple(dict.fromkeys((device, *colocation.devices))))


def _copying(module: Module, feeds: int, fetches: int, speeds: Speeds) -> float:
    return sum(map(speeds.copying, (*module.body.params[:feeds], *module.body.results[:fetches])))


class Placer:
    def __init__(self, devices: Devices) -> None:
        self.devices = devices
        self.homes: dict[Operation, str] = {}  # of variables: where the first heavy step that used each has put it
        self._watched: deque[_Placed] = deque(maxlen=MAX_WATCHED_STEPS)
        self._timings: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)  # measured and expected
        self._awaited: set[Module] = set()  # those of the latest step that have yet to report their times
        self._lock = threading.Lock()

    def _first_speeds(self, device: str) -> Speeds:
        return self.devices.drivers[device].speeds(self.devices.config)

    def _speeds(self, device: str) -> Speeds:
        speeds = self._first_speeds(device)
        timings = self._timings[speeds.processor]
        return speeds.slower(sum(t for t, _ in timings) / sum(t for _, t in timings)) if timings else speeds

    def _speeds_for(self, colocations: Sequence[Colocation]) -> dict[str, Speeds]:
        return {name: self._speeds(name) for name in dict.fromkeys(x for each in colocations for x in each.devices)}

    # Choosing

    def _fit(self, colocation: Colocation) -> Colocation:
        """Without the devices that lack its kernels, unless it was sent to just those."""
        drivers = self.devices.drivers
        fit = tuple(name for name in colocation.devices if all(map(drivers[name].is_fit_for, colocation.instrs)))
        return replace(colocation, devices=fit or colocation.devices)

    def _at_home(self, colocation: Colocation, owners: Mapping[Value, Operation]) -> Colocation:
        if colocation.params and not self.devices.has_users_devices:
            return replace(colocation, devices=colocation.devices[:1])
        homes = (self.homes.get(owners[param]) for param in colocation.params)
        home = next((name for name in homes if name in colocation.devices), None)
        return self._fit(colocation) if home is None else replace(colocation, devices=(home,))

    def _is_settled(self, step: LoweredStep, colocations: Sequence[Colocation]) -> bool:
        """Whether the defaults will do, since the step is light, or runs once, or has feeds or fetches on a device."""
        if is_initialiser(step) or not all(isinstance(feed, np.ndarray) for feed in step.inputs.feeds.values()):
            return True
        if self.devices.gpu is not None and count_on_device(step.fetched):
            return True
        if self.devices.hooks.always_compiles:
            return False
        at_work = [each for each in colocations if each.params or any(instr.operands for instr in each.instrs)]
        if all(len(each.devices) == 1 for each in at_work):
            return True
        default, *others = {each.devices[0] for each in at_work}
        if others or isinstance(self.devices.drivers[default], UserDriver):
            return False
        speeds, module = self._speeds(default), step.module
        return (
            _copying(module, *host_counts(step), speeds) + seconds_for(module.body.instrs, speeds) < MIN_SAVED_SECONDS
        )

    def choose(self, step: LoweredStep, colocations: Sequence[Colocation]) -> list[str]:
        """A device for each colocation. All are of this process."""
        self._awaited = set()
        owners = {value: source for source, value in step.inputs.params.items() if isinstance(source, Operation)}
        narrowed = [self._at_home(each, owners) for each in colocations]
        if not narrowed or self._is_settled(step, narrowed):
            return [each.devices[0] for each in narrowed]
        _, fetches = host_counts(step)
        placement = place(step.module, narrowed, self._speeds_for(narrowed), fetches)
        self.devices.hooks.placed(placement)
        if self.devices.has_users_devices and placement.default_seconds >= MIN_SAVED_SECONDS:
            chosen = [*map(_preferring, placement.devices, map(self._fit, colocations))]
            with self._lock:
                self.homes |= {owners[param]: each.devices[0] for each in chosen for param in each.params}
                self._watched.append(_Placed(step.module, chosen, fetches))
        return placement.devices

    # Learning

    def timed(self, executable: Executable, module: Module, device: str, feeds: int, fetches: int) -> Executable:
        """`executable`, reporting its time if the model can tell what that should be."""
        instrs = module.body.instrs
        if (
            not self._watched
            or module.symbols
            or any(i.kind is Kind.CONTROL or i.op in ("host", "bind") for i in instrs)
        ):
            return executable
        speeds = self._first_speeds(device)
        copies = _copying(module, feeds, fetches, speeds)
        if (expected := seconds_for(instrs, speeds)) < MIN_SAVED_SECONDS:
            return executable

        awaited = self._awaited
        awaited.add(module)

        def report(seconds: float) -> None:
            with self._lock:
                self._timings[speeds.processor].append((max(seconds - copies, seconds * MIN_COMPUTE_SHARE), expected))
                awaited.discard(module)
                if not awaited:  # on a busy machine, the first device to report would seem the only slow one
                    self._reconsider()

        return _Timed(executable, report)

    def _reconsider(self) -> None:
        if self.devices.revision < MAX_REVISIONS and any(map(self._is_misplaced, self._watched)):
            self.homes.clear()
            self._watched.clear()
            self.devices.revision += 1
            self.devices.on_revision()

    def _is_misplaced(self, step: _Placed) -> bool:
        placement = place(step.module, step.colocations, self._speeds_for(step.colocations), step.fetches)
        return placement.seconds < placement.default_seconds


class _Timed:
    def __init__(self, executable: Executable, report: Callable[[float], None]) -> None:
        self.executable, self.report, self.in_place = executable, report, executable.in_place
        self.times: list[float] = []

    def adopt(self, variable: Any) -> Any:
        return self.executable.adopt(variable)

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        run, times = self.executable.runner(sizes), self.times

        def run_timed(arguments: list[Any], turn: Turn) -> Sequence[Any]:
            if len(times) >= TIMED_RUNS:
                return run(arguments, turn)
            start = time.perf_counter()
            results = run(arguments, turn)
            times.append(time.perf_counter() - start)
            if len(times) == TIMED_RUNS:
                self.report(min(times))
            return results

        return run_timed
