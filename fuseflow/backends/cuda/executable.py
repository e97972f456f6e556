"""A Plan compiled for a GPU. Its variables live on the device; feeds and fetches may be on either side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow.backends.arenas import Lease, Results, SessionMemory
from fuseflow.backends.cpu.copying import copy_into
from fuseflow.backends.cuda.arrays import DeviceArray
from fuseflow.backends.cuda.device import Device
from fuseflow.backends.cuda.frames import Frame
from fuseflow.backends.cuda.launches import Launcher, LibraryCall
from fuseflow.backends.cuda.transfers import transfers_of
from fuseflow.backends.exits import results_in_place
from fuseflow.backends.strings import Strings
from fuseflow.ir import Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.executable import ALONE, Runner, Turn
from fuseflow.ir.interrupts import HeldInterrupts
from fuseflow.ir.plan import Buffer, Space
from fuseflow.ir.program import STRING

MAX_RECORDED_LAUNCHES = 20_000
MAX_RECORDINGS = 64  # of one frame: one for each combination of sizes and addresses


def _needs_answers(command: p.Command) -> bool:
    """Whether the host must wait for the device before it can go on."""
    return isinstance(command, (p.Host, p.Bind, p.Branch)) or (isinstance(command, p.Loop) and bool(command.condition))


class _Program:
    """The launches of a step, for one choice of which arguments are on the host."""

    def __init__(self, step: CudaExecutable, from_host: Sequence[int]) -> None:
        self.step, plan, device = step, step.plan, step.device
        self.transfers = transfers_of(plan, from_host, step.to_host, step.in_place)
        launcher = Launcher(device.target, device.library_call)
        self.commands = launcher.translate(self.transfers.commands)
        device.load(launcher.launches)
        self.on_device = [i for i in range(len(plan.params)) if i not in from_host]
        self.device_feeds = [i for i in self.on_device if i < step.feeds]
        boxed = {*self.transfers.outboxes, *self.transfers.kept, *step.in_place}
        self.unsized = [i for i in range(len(plan.results)) if i not in boxed]
        self.is_static = not self.unsized and not any(map(_needs_answers, p.walk(plan.commands)))
        # Our kernels do nothing after a failed check, but a library's would write over the values that it keeps.
        if any(isinstance(command, LibraryCall) for command in p.walk(self.commands)):
            self.is_static &= not any(isinstance(check, p.Check) and check.kept for check in p.walk(self.commands))
        self.idle_frames: list[Frame] = []

    def new_frame(self) -> Frame:
        step = self.step
        frame = Frame(step.device, step.plan, step.in_place, step.strings, Lease(step.memory, step.device.block))
        frame.addresses.update((Buffer(Space.CONSTANT, i), x.address) for i, x in enumerate(step.constants))
        return frame

    def run(self, frame: Frame, key: tuple[Any, ...], arrays: list[Any], kept: list[DeviceArray]) -> None:
        """The first run with some sizes and addresses is walked, and the second is recorded."""
        if frame.status[0]:  # Ctrl-C came before the last run could raise its failure
            frame.clear_status()
        recording = frame.recordings.get(key)
        if recording is None:
            frame.addresses.update((Buffer(Space.ARGUMENT, i), arrays[i].address) for i in self.on_device)
            frame.addresses.update((buffer, array.address) for buffer, array in zip(self.transfers.kept.values(), kept))
            if key not in frame.recordings:
                frame.run(self.commands)
                if len(frame.recordings) >= MAX_RECORDINGS:
                    frame.recordings.clear()
                    frame.copies_feeds = True
                if self.is_static and frame.launch_count <= MAX_RECORDED_LAUNCHES:
                    frame.recordings[key] = None
                return
            recording = frame.record(self.commands)
            frame.recordings[key] = recording
        recording.replay(frame.stream)
        if frame.status[0]:
            raise frame.replayed_failure(recording)


class CudaExecutable:
    def __init__(
        self, plan: p.Plan, updates: Mapping[int, int], device: Device, memory: SessionMemory, feeds: int, fetches: int
    ) -> None:
        """The first `feeds` parameters are feeds, and the first `fetches` results go to the host."""
        self.plan, self.device, self.feeds, self.strings = plan, device, feeds, Strings()
        self.in_place = results_in_place(plan, updates.items())
        self.to_host = [i for i, (_, value) in enumerate(plan.results) if i < fetches or value.dtype == STRING]
        self.constants = [device.constant(self.strings.encode(array)) for array in plan.constants]
        for command in p.walk(plan.commands):
            for call in command.calls if isinstance(command, p.Kernel) else ():
                _ = call.stage.digest  # worked out now, so that it is stored with the Plan
        self.programs: dict[tuple[type, ...], _Program] = {}  # by the types of the feeds
        self.memory, self.results = memory, Results(len(self.to_host), memory)
        self.recyclers = dict(zip(self.to_host, self.results.recyclers))

    def adopt(self, variable: Any) -> Any:
        return (
            self.device.upload(variable) if isinstance(variable, np.ndarray) and variable.dtype != STRING else variable
        )

    def program(self, types: tuple[type, ...]) -> _Program:
        params = self.plan.params
        fed = [i for i, kind in enumerate(types) if kind is not DeviceArray]
        from_host = fed + [i for i in range(self.feeds, len(params)) if params[i].dtype == STRING]
        return self.programs.setdefault(types, _Program(self, from_host))

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        plan, empty, feeds, has_strings = self.plan, self.device.empty, self.feeds, self.plan.has_strings
        in_place = [(i, plan.results[i].buffer.number) for i in self.in_place]
        types = {
            i: (tuple(dims.evaluate(size, sizes) for size in value.shape), p.held_as(value.dtype))
            for i, (_, value) in enumerate(plan.results)
            if all(dims.symbols_of(size) <= sizes.keys() for size in value.shape)
        }
        makers = {i: self.recyclers[i].maker(*types[i]) for i in self.to_host if i in types}
        strings = [i for i in makers if plan.results[i].value.dtype == STRING]
        size_key = tuple(sizes.values())
        writes = len(self.to_host) < len(plan.results)

        def run(arrays: list[Any], turn: Turn) -> Sequence[Any]:
            interrupts = HeldInterrupts(writes or turn.is_open)
            with interrupts:
                turn.commit(results := computed(arrays, turn, interrupts))
            return results

        def computed(arrays: list[Any], turn: Turn, interrupts: HeldInterrupts) -> Sequence[Any]:
            kinds = tuple(map(type, arrays[:feeds]))
            program = self.programs.get(kinds) or self.program(kinds)
            transfers = program.transfers
            results: list[Any] = [None] * len(plan.results)
            try:
                frame = program.idle_frames.pop()
            except IndexError:
                frame = program.new_frame()
            frame.lease.renew(frame.forget_leased)
            try:
                if frame.sizes is not sizes:
                    frame.prepare(sizes, transfers)
                if has_strings:
                    frame.strings = Strings(self.strings)
                    arrays = list(map(frame.strings.encode, arrays))
                for i, inbox in transfers.inboxes.items():
                    copy_into(frame.views[inbox], arrays[i])
                for i in program.device_feeds if frame.copies_feeds else ():
                    arrays[i] = frame.steady_copy(i, arrays[i])
                kept = [empty(*types[i]) for i in transfers.kept]
                try:
                    addresses = [arrays[i].address for i in program.on_device]
                except AttributeError:  # another thread has just assigned a variable from the host
                    arrays[feeds:] = (self.adopt(arrays[i]) for i in range(feeds, len(arrays)))
                    addresses = [arrays[i].address for i in program.on_device]
                frame.arguments, frame.turn, frame.interrupts = arrays, turn, interrupts
                program.run(frame, (size_key, *addresses, *[array.address for array in kept]), arrays, kept)
                for i, outbox in transfers.outboxes.items():
                    results[i] = copy_into(makers[i](), frame.views[outbox])
                for i in strings:
                    results[i] = frame.strings.decode(results[i])
                for i in program.unsized:
                    results[i] = frame.result(i)
            finally:
                frame.strings, frame.arguments, frame.turn = self.strings, [], ALONE
                frame.lease.end_run()
                program.idle_frames.append(frame)
            for i, array in zip(transfers.kept, kept):
                results[i] = array
            for i, number in in_place:
                results[i] = arrays[number]
            return results

        return run
