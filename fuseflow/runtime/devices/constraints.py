"""Which devices each op of a step may run on, by `tf.device`, colocation and where its state lives."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from fuseflow import dtypes, errors
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.blocking import polled_by
from fuseflow.frontend.lowering.kept_writes import keeping_writes
from fuseflow.frontend.lowering.lowering import origin_of, variable_behind
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Instr, Region, Value
from fuseflow.ir.faults import op_error
from fuseflow.passes.disjoint_sets import DisjointSets
from fuseflow.passes.partitioning import Colocation, Partitioning, Segment, Unit, Variable, partition
from fuseflow.runtime.devices.devices import Devices, task_of
from fuseflow.runtime.open_steps import opened

_GATHERS = ("Gather", "GatherV2", "GatherNd")  # they stay with a variable, so that only rows travel

Placement = Mapping[Operation, str]  # for the top-level ops of a step and for its variables


def choose_devices(step: LoweredStep, colocations: Sequence[Colocation], devices: Devices) -> list[str]:
    """One for each colocation. The speeds of a cluster's devices are unknown, so there each gets its default."""
    if not step.inputs.is_shared and (devices.offers_choice or devices.gpu is None):
        return devices.placer.choose(step, colocations)
    return [colocation.devices[0] for colocation in colocations]


def _spans(step: LoweredStep) -> list[tuple[Operation, tuple[Instr, ...]]]:
    ends = [start for _, start in step.starts[1:]] + [len(step.module.body.instrs)]
    return [(op, step.module.body.instrs[start:end]) for (op, start), end in zip(step.starts, ends)]


def _ops_behind(instrs: Iterable[Instr]) -> list[Operation]:
    return list(dict.fromkeys(instr.origin.operation for instr in instrs if instr.origin))


def _is_resource(op: Operation) -> bool:
    return not op.inputs and [y.dtype for y in op.outputs] == [dtypes.resource]


def _feasible(ops: Sequence[Operation], state: Sequence[Operation], devices: Devices) -> tuple[str, ...]:
    """State cannot leave its task. Other wishes count in order, for as long as they can all be met."""
    homes = {devices.home_of(op): op for op in state}
    if len(homes) > 1:
        user = next((op for op in ops if "regions" in op.attrs), None)
        tied = " and ".join(f"'{op.name}' on {task}" for task, op in homes.items())
        if user is None:
            message = f"Cannot assign a device: it must be in one place with {tied}"
            raise op_error(errors.InvalidArgumentError, message, origin_of(ops[-1]))
        message = (
            f"a cond or a loop that calls the host or watches a variable runs on one task, but this one uses {tied}"
        )
        raise op_error(errors.UnimplementedError, message, origin_of(user))
    names = devices.names_on(task := next(iter(homes)) if homes else devices.task_for(ops))
    for op in (*state, *ops):
        wanted = devices.matching(op, task)
        names = [name for name in names if name in wanted] or names
    return tuple(names)


def _runs_beside_its_state(
    op: Operation, instrs: Sequence[Instr], state: Sequence[Operation], step: LoweredStep, devices: Devices
) -> bool:
    """If a cond or a loop does not, each device that has a variable which it writes repeats the part that it needs."""
    if any(instr.calls_host for instr in instrs):
        return True
    if len({devices.home_of(owner) for owner in state}) > 1:
        return any(owner not in step.versions for owner in polled_by(op))
    return step.exclusive or bool(polled_by(op))


def _colocations(step: LoweredStep, devices: Devices) -> tuple[list[list[Operation]], list[Colocation]]:
    params = {source: value for source, value in step.inputs.params.items() if isinstance(source, Operation)}
    owners = {value: owner for owner, values in step.versions.items() for value in values}
    readable = owners | {value: owner for owner, value in params.items()}
    groups, hidden = DisjointSets[Operation](), step.inputs.hidden
    for op in (*params, *step.versions):
        groups.join(op, op.colocated_with)
    for op, instrs in (spans := _spans(step)):
        groups.join(op, op.colocated_with)
        inner = _ops_behind(Region((), instrs, ()).walk())
        for user in (op, *inner):
            groups.join(op, (x.op for x in user.inputs if x.dtype is dtypes.resource and x not in step.inputs.feeds))
        state = [owners[x] for instr in instrs for x in instr.results if x in owners]
        state += [*(other for other in inner if other in hidden), *(x for x in polled_by(op) if x in params)]
        if "regions" not in op.attrs or _runs_beside_its_state(op, instrs, state, step, devices):
            groups.join(op, state)
        if op.type in _GATHERS or (op.type == "Identity" and instrs):
            source = step.first_operands.get(op)
            groups.join(op, [readable[source]] if source is not None and source in readable else [])
    held: defaultdict[Operation, list[Instr]] = defaultdict(list)
    for op, instrs in spans:
        held[op] += instrs
    members, colocations = groups.sets(lambda op: op.index), []
    for ops in members:
        instrs = tuple(instr for op in ops for instr in held[op])
        state = [op for op in ops if op in hidden or op.type == "VariableV2" or _is_resource(op)]
        # A cond or a loop runs whole, where its first op that has a wish wants to be.
        feasible = _feasible([*ops, *_ops_behind(Region((), instrs, ()).walk())], state, devices)
        colocations.append(Colocation(instrs, tuple(params[op] for op in ops if op in params), feasible))
    return members, colocations


def place(step: LoweredStep, devices: Devices) -> Placement:
    members, colocations = _colocations(step, devices)
    return {op: name for ops, name in zip(members, choose_devices(step, colocations, devices)) for op in ops}


def devices_at_work(step: LoweredStep, placement: Placement) -> set[str]:
    """Those that hold a variable of the step, or do more than make constants."""
    working = [op for op, instrs in _spans(step) if any(instr.operands or instr.has_effect for instr in instrs)]
    variables = (source for source in (*step.inputs.params, *step.versions) if isinstance(source, Operation))
    return {placement[op] for op in (*working, *variables)}


@dataclass(frozen=True)
class PartitionedStep:
    parts: Partitioning
    variables: tuple[Operation, ...]  # by the numbers that the segments use
    lowered: LoweredStep


def _fetches(step: LoweredStep, units: list[Unit], placement: Placement) -> list[Value]:
    """A fetched variable is as the step leaves it, so it is read last if other clients may change it during a wait."""
    fetches = list(step.module.body.results[: len(step.fetched)])
    for i, tensor in enumerate(step.fetched if step.inputs.is_shared else ()):
        if (owner := variable_behind(tensor)) and step.inputs.params.get(owner) is fetches[i]:
            beside = tuple(unit for unit in units if task_of(unit.device) == task_of(placement[owner]))
            if any(instr.calls_host for unit in beside for instr in unit.instrs):
                read = Instr("copy", (fetches[i],), (fetches[i].like(),), origin=origin_of(owner))
                units.append(Unit((read,), placement[owner], beside))
                fetches[i] = read.result
    return fetches


def _keeping_its_writes(segment: Segment, owners: Sequence[Operation], step: LoweredStep) -> Segment:
    written = [owners[number] for number in segment.written]
    if not step.is_open:
        return replace(segment, module=keeping_writes(segment.module, written, step))
    first = {owners[number]: value for number, value in zip(segment.read, segment.guards)}
    return replace(segment, module=opened(segment.module, first, written, step), is_open=True)


def partition_step(step: LoweredStep, placement: Placement, default: str) -> PartitionedStep:
    """A run whose guess at a rank proves wrong is repeated, so the writes that come after a guess wait for it."""
    module, guessed, params = step.module, step.inputs.guessed, step.inputs.params
    written = {value for values in step.versions.values() for value in values}
    units: list[Unit] = []
    latest: dict[Operation, Unit] = {}
    guesses: list[Unit] = []
    hosts: list[Unit] = []
    for op, instrs in _spans(step):
        after = [latest[before] for before in (op, *step.before(op)) if before in latest]
        calls = _ops_behind(instr for instr in Region((), instrs, ()).walk() if instr.op == "host")
        if any(value in written for instr in instrs for value in instr.results):
            after += guesses
        if calls and guessed and step.hosts_in_order:
            after += hosts[-1:]
        latest[op] = unit = Unit(instrs, placement[op], tuple(after))
        units.append(unit)
        hosts += [unit] if calls else []
        if not guessed.keys().isdisjoint(calls):
            guesses.append(unit)
    owners = tuple(dict.fromkeys(source for source in (*params, *step.versions) if isinstance(source, Operation)))
    variables = [Variable(placement[owner], params.get(owner), step.versions.get(owner, ())) for owner in owners]
    fetches = _fetches(step, units, placement)
    body = replace(module.body, instrs=tuple(instr for unit in units for instr in unit.instrs))
    parts = partition(module.with_body(body), units, variables, fetches, default, step.is_open)
    segments = tuple(_keeping_its_writes(segment, owners, step) for segment in parts.segments)
    return PartitionedStep(replace(parts, segments=segments), owners, step)
