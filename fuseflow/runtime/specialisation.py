"""One compiled version of a step, and the conditions under which it is the right one."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.rank_guesses import Journal, current_journal, with_journal
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Symbol
from fuseflow.ir.dims import as_atom
from fuseflow.ir.executable import Executable, Runner, Turn
from fuseflow.ir.known import same_bits
from fuseflow.runtime.compiler import compile_step, running_device
from fuseflow.runtime.devices.devices import Devices
from fuseflow.runtime.turns import Binding
from fuseflow.runtime.variables import VariableStore

Feeds = dict[Tensor, np.ndarray]


def _executable(step: LoweredStep, store: VariableStore, devices: Devices) -> tuple[Executable, bool]:
    """With whether the step is whole. If it is partitioned, the executable sees to the variables itself."""
    default, working = devices.names[0], set[str]()
    placement: Mapping[Operation, str] = {}
    wishes = {(op.device, op.colocated_with): op for op in step.ops if op.device or op.colocated_with}.values()
    if {devices.matching(op)[0] for op in wishes} - {default} or step.inputs.is_shared or devices.offers_choice:
        from fuseflow.runtime.devices import constraints

        placement = constraints.place(step, devices)
        working = constraints.devices_at_work(step, placement)
    step = replace(step, device=min(working, default=default))
    is_whole = len(working) < 2 and not step.inputs.is_shared
    if devices.config.log_device_placement:
        shown = dict.fromkeys(step.ops, running_device(step, devices)) if is_whole else placement
        sys.stderr.writelines(f"{op.name}: ({op.type}): {shown[op]}\n" for op in step.ops if op in shown)
    if is_whole:
        return devices.hooks.compile(step, lambda step: compile_step(step, devices)), True

    def partitioned(step: LoweredStep) -> Executable:
        return store.partitioned(constraints.partition_step(step, placement, default), devices)

    return devices.hooks.compile(step, partitioned), False


class Specialisation:
    def __init__(
        self, lowered: LoweredStep, feeds: Sequence[Tensor], fetch_count: int, store: VariableStore, devices: Devices
    ) -> None:
        inputs = lowered.inputs
        self.shapes = {source: value.shape for source, value in inputs.params.items()}
        self.variables = [source for source in inputs.params if isinstance(source, Operation)]
        self.examples = inputs.symbols  # the sizes that it was compiled at
        self.fixed, self.initialised, self.assumptions = inputs.fixed, inputs.initialised, lowered.assumptions
        self.derived, self.last_found = inputs.derived, 0
        self.guessed, self.revision = inputs.guessed, devices.revision
        self.unset = inputs.unset
        if self.unset and self.guessed:  # such a run may be repeated, by another step
            message = (
                f"A cond initialises {next(iter(self.unset)).name} in only one branch, in a run that has a py_func"
            )
            raise errors.UnimplementedError(None, None, message)
        executable, is_whole = _executable(lowered, store, devices)
        position = {feed: i for i, feed in enumerate(feeds)}
        self.fed = [position[source] for source in inputs.params if isinstance(source, Tensor)]
        self.uses_all_feeds = self.fed == list(range(len(feeds)))
        if is_whole:
            read = [source for source in inputs.params if isinstance(source, Operation)]
            written = dict(enumerate(lowered.written, fetch_count))
            self.binding = Binding(executable, store, read, written, lowered.exclusive, lowered.is_open)
        else:
            self.binding = Binding(executable, store, (), {}, exclusive=False, is_open=False)

    def sizes_for(self, feeds: Feeds, variables: dict[Operation, Any]) -> dict[Symbol, int] | None:
        """The values of the step's symbols, or None if it does not serve these inputs."""
        if any((owner in variables) != was for owner, was in self.initialised.items()):
            return None
        if not all(same_bits(feeds[feed], value) for feed, value in self.fixed.items()):
            return None
        if not all(derived.holds_for(feeds) for derived in self.derived.values()):
            return None
        sizes: dict[Symbol, int] = {}
        for source, shape in self.shapes.items():
            actual = (feeds[source] if isinstance(source, Tensor) else variables[source]).shape
            if len(actual) != len(shape):
                return None
            for dim, size in zip(shape, actual):
                symbol = as_atom(dim)
                if size != (sizes.setdefault(symbol, size) if isinstance(symbol, Symbol) else dim):
                    return None
        is_in_range = all(size >= symbol.low for symbol, size in sizes.items())
        return sizes if is_in_range and self.assumptions.hold_for(sizes) else None

    def runner(self, sizes: dict[Symbol, int]) -> Runner:
        runner = self.binding.executable.runner(sizes)

        def run_with_journal(arguments: list[Any], turn: Turn) -> Sequence[Any]:
            return with_journal(current_journal() or Journal(), runner, arguments, turn)

        def run_and_unset(arguments: list[Any], turn: Turn) -> Sequence[Any]:
            try:
                return runner(arguments, turn)
            finally:
                for owner in [owner for owner, is_unset in self.unset.items() if is_unset]:
                    self.unset[owner] = False
                    self.binding.variables.remove(owner)

        return run_with_journal if self.guessed else run_and_unset if self.unset else runner
