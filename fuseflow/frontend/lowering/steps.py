"""Lowers a whole step, again if an attempt shows that it must, and says what the runtime has to know of it."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.blocking import lets_others_run
from fuseflow.frontend.lowering.lowering import (
    Lowering,
    NeedsFedValues,
    VariableRef,
    is_variable_snapshot,
    origin_of,
    variable_behind,
)
from fuseflow.frontend.lowering.pruning import Needed, with_inner
from fuseflow.frontend.lowering.rank_guesses import guessing_ops
from fuseflow.frontend.lowering.step_inputs import Input, StepInputs
from fuseflow.ir import Module, Region, Symbol, Value
from fuseflow.ir.assumptions import Assumptions
from fuseflow.ir.forms import steady_params

MAX_GUESSED_RANK = 5  # the last one tried for a host call in a region that cannot be lowered for the first guess


@dataclass(frozen=True)
class LoweredStep:
    """The module's parameters are `inputs.params`, feeds first. Its results are the fetches, then what is `written`."""

    module: Module
    inputs: StepInputs
    written: tuple[Operation, ...]
    assumptions: Assumptions
    exclusive: bool
    ops: tuple[Operation, ...]
    holders: Mapping[Value, set[Operation]]
    is_open: bool  # whether other runs, or Ctrl-C, can come between its uses of its variables: see open_steps.py
    replayed: Collection[Operation]  # the variables whose loads and stores go through a Journal: see rank_guesses.py
    has_deferred_errors: bool
    # What partitioning needs: see Lowering.
    starts: Sequence[tuple[Operation, int]]
    needed: Needed
    versions: Mapping[Operation, tuple[Value, ...]]  # the values that each variable is given, in order
    first_operands: Mapping[Operation, Value]
    hosts_in_order: bool
    fetched: Sequence[Tensor]
    device: str = ""  # the one that runs all of it, once that is chosen

    def before(self, op: Operation) -> list[Operation]:
        """The ops that a top-level op directly depends on."""
        return [x.op if isinstance(x, Tensor) else x for x in self.needed.before(op) if x not in self.inputs.feeds]


def lower_step(fetches: Sequence[Tensor | Operation], inputs: StepInputs) -> LoweredStep:
    while True:
        try:
            return _lower_step(fetches, inputs)
        except NeedsFedValues as request:
            fixed = inputs.fixed | {feed: inputs.feeds[feed].copy() for feed in request.feeds}
            inputs = _afresh(inputs, fixed=fixed, derived={**inputs.derived, **request.derived})


def lower_for_all_sizes(fetches: Sequence[Tensor | Operation], inputs: StepInputs) -> LoweredStep:
    """A step that has no guards on its sizes, unless some op of it cannot do without knowing one."""
    with suppress(errors.OpError):
        step = lower_step(fetches, _afresh(inputs, guards_sizes=False))
        checks = (instr for instr in step.module.body.walk() if instr.op == "check")
        may_refuse = any(check.attrs["error"] is errors.UnimplementedError for check in checks)
        if not step.has_deferred_errors and not may_refuse:
            return step
    return lower_step(fetches, inputs)


def _afresh(inputs: StepInputs, **changes: Any) -> StepInputs:
    return replace(inputs, params={}, initialised={}, unset={}, symbols={}, guessed={}, **changes)


def _fetched(b: Lowering, tensor: Tensor) -> Value:
    op = tensor.op
    b.origin = origin_of(op)
    value = b.lookup(tensor)
    if isinstance(value, VariableRef) and variable_behind(tensor):
        return b.latest(value)
    if not isinstance(value := b.result(tensor), Value):
        raise b.error(errors.InvalidArgumentError, f"a tensor of type {tensor.dtype.name} cannot be fetched")
    return value


def _with_another_guess(fetches: Sequence[Tensor | Operation], b: Lowering) -> LoweredStep | None:
    """The step for other ranks, if lowering failed in a region whose host call has no way to show its true ones."""
    inputs = b.inputs
    tested = {op for instr in b.instrs for op in guessing_ops(instr)}
    untested = [op for op in inputs.guessed if op not in tested and op not in inputs.ranks]
    for op, rank in itertools.product(untested[-1:], range(MAX_GUESSED_RANK + 1)):
        with suppress(errors.OpError):
            step = lower_step(fetches, _afresh(inputs, ranks={**inputs.ranks, op: (rank,) * len(inputs.guessed[op])}))
            if any(op in guessing_ops(instr) for instr in step.module.body.instrs):
                return step
    return None


def _fail_after_host_calls(b: Lowering, error: errors.OpError) -> None:
    """Ends the step here. The error may come from a wrong guess, so it counts only once the guesses have held."""

    def fail() -> list[np.ndarray]:
        raise error.with_traceback(None)

    b.host(fail, [], [])
    b.hosts_in_order = True


def _replayed(b: Lowering) -> set[Operation]:
    """The variables that a repeated run must see as the first attempt did, though that costs copies in each run.

    They are those written before the last guess, and those read there on purpose. Weights are not, since another
    run's update may reach them at any time anyway.
    """
    if not b.inputs.guessed:
        return set()
    end = max((i + 1 for i, instr in enumerate(b.instrs) if guessing_ops(instr)), default=0)
    early = {result for instr in b.instrs[:end] for result in instr.results}
    found = {ref.owner for ref, versions in b.writes.versions.items() if any(value in early for _, value in versions)}
    awaited = {*b.fetches, *(x for op in b.needed.ops for part in with_inner(op) for x in part.control_inputs)}
    for read in (part for op, start in b.starts if start < end for part in with_inner(op) if part.type == "Identity"):
        if (owner := variable_behind(read.inputs[0])) and not is_variable_snapshot(read):
            is_weight = read.outputs[0].dtype.is_floating and read.outputs[0].shape.rank != 0
            if not is_weight or not awaited.isdisjoint([read, *read.outputs]):
                found.add(owner)
    return found


def _is_open(b: Lowering, body: Region) -> bool:
    """Not if its loops only read variables, or only advance hidden ones, as dropout in a recurrent network does."""

    def is_stored(value: Value) -> bool:
        owners = b.holders.get(value, ())
        return any(owner not in b.inputs.hidden and owner in b.inputs.params for owner in owners)

    if body.calls_host and (b.writes.final_values() or (b.holders and any(map(lets_others_run, b.needed.ops)))):
        return True
    has_written = False
    for instr in body.walk():
        has_written = has_written or any(map(is_stored, instr.results))
        if instr.op == "loop" and (has_written or any(map(is_stored, instr.regions[0].params))):
            return True
    return False


def _lower_step(fetches: Sequence[Tensor | Operation], inputs: StepInputs) -> LoweredStep:
    tensors = [fetch for fetch in fetches if isinstance(fetch, Tensor)]
    with Lowering(inputs, fetches) as b:
        try:
            b.lower(fetches)
            results = [_fetched(b, tensor) for tensor in tensors]
        except errors.OpError as error:
            if not inputs.guessed:
                raise
            if retried := _with_another_guess(fetches, b):
                return retried
            _fail_after_host_calls(b, error)
            results = [b.zeros([], tensor.dtype.numpy) for tensor in tensors]
    final = b.writes.final_values()
    order: list[Input] = [feed for feed in inputs.feeds if feed in inputs.params]
    order += [source for source in inputs.params if isinstance(source, Operation)]
    inputs.params = {source: inputs.params[source] for source in order}
    positions = {source: position for position, source in enumerate(order)}
    updates = {i: positions[ref.owner] for i, ref in enumerate(final, len(results)) if ref.owner in positions}
    body = Region(tuple(inputs.params.values()), tuple(b.instrs), (*results, *final.values()))
    symbols: tuple[Symbol, ...] = tuple(inputs.symbols)
    ops = tuple(dict.fromkeys([*(tensor.op for tensor in b.lowered), *(op for op, _ in b.starts)]))
    versions = {ref.owner: tuple(value for _, value in b.writes.versions[ref]) for ref in final}
    module, is_open = Module(body, symbols, updates), _is_open(b, body)
    variables = [position for source, position in positions.items() if isinstance(source, Operation)]
    if not is_open and (steady := steady_params(body, variables, set(updates.values()))) and not module.has_complex:
        module = replace(module, steady=steady)
    return LoweredStep(
        module=module,
        inputs=inputs,
        written=tuple(versions),
        assumptions=b.assumptions,
        exclusive=b.exclusive,
        ops=ops,
        holders=b.holders,
        is_open=is_open,
        replayed=_replayed(b),
        has_deferred_errors=b.has_deferred_errors,
        starts=b.starts,
        needed=b.needed,
        versions=versions,
        first_operands=b.first_operands,
        hosts_in_order=b.hosts_in_order,
        fetched=tensors,
    )
