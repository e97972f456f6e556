"""Which devices each op of a step may run on, by `tf.device`, colocation and where its state lives."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from fuseflow import dtypes, errors
from fuseflow.frontend.kept_writes import keeping_writes
from fuseflow.frontend.lowering import LoweredStep, is_variable_snapshot, origin_of
from fuseflow.frontend.rank_guesses import guessing_ops
from fuseflow.frontend.tensor import Operation
from fuseflow.ir import Instr, Region, Value
from fuseflow.ir.faults import op_error
from fuseflow.passes.partitioning import Colocation, Partitioning, Unit, Variable, partition
from fuseflow.runtime.devices import Devices, task_of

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


class _Groups:
    """Disjoint sets of ops."""

    def __init__(self) -> None:
        self.parents: dict[Operation, Operation] = {}

    def find(self, op: Operation) -> Operation:
        parents = self.parents
        while parents.setdefault(op, op) is not op:
            parents[op] = op = parents[parents[op]]
        return op

    def join(self, op: Operation, others: Iterable[Operation]) -> None:
        for other in (op, *others):
            self.parents[self.find(other)] = self.find(op)

    def members(self) -> list[list[Operation]]:
        found = defaultdict(list)
        for op in sorted(self.parents, key=lambda op: op.index):
            found[self.find(op)].append(op)
        return list(found.values())


def _feasible(ops: Sequence[Operation], state: Sequence[Operation], devices: Devices) -> tuple[str, ...]:
    """State cannot leave its task. Other wishes count in order, for as long as they can all be met."""
    homes = {devices.home_of(op): op for op in state}
    if len(homes) > 1:
        user = next((op for op in ops if "regions" in op.attrs), None)
        tied = " and ".join(f"'{op.name}' on {task}" for task, op in homes.items())
        if user is None:
            message = f"Cannot assign a device: it must be in one place with {tied}"
            raise op_error(errors.InvalidArgumentError, message, origin_of(ops[-1]))
        message = f"a cond or a loop that calls the host runs on one task, but this one uses {tied}"
        raise op_error(errors.UnimplementedError, message, origin_of(user))
    names = devices.names_on(task := next(iter(homes)) if homes else devices.task_for(ops))
    for op in (*state, *ops):
        wanted = devices.matching(op, task)
        names = [name for name in names if name in wanted] or names
    return tuple(names)


def _colocations(step: LoweredStep, devices: Devices) -> tuple[list[list[Operation]], list[Colocation]]:
    params = {source: value for source, value in step.inputs.params.items() if isinstance(source, Operation)}
    owners = {value: owner for owner, values in step.versions.items() for value in values}
    readable = owners | {value: owner for owner, value in params.items()}
    groups, hidden = _Groups(), step.inputs.hidden
    for op in (*params, *step.versions):
        groups.join(op, op.colocated_with)
    for op, instrs in (spans := _spans(step)):
        groups.join(op, op.colocated_with)
        inner = _ops_behind(Region((), instrs, ()).walk())
        for user in (op, *inner):
            groups.join(op, (x.op for x in user.inputs if x.dtype is dtypes.resource and x not in step.inputs.feeds))
        if "regions" not in op.attrs or any(instr.calls_host for instr in instrs):
            groups.join(op, (owners[x] for instr in instrs for x in instr.results if x in owners))
            groups.join(op, (other for other in inner if other in hidden))
        if op.type in _GATHERS or (op.type == "Identity" and instrs):
            source = step.first_operands.get(op)
            groups.join(op, [readable[source]] if source is not None and source in readable else [])
    held: defaultdict[Operation, list[Instr]] = defaultdict(list)
    for op, instrs in spans:
        held[op] += instrs
    members, colocations = groups.members(), []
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


def _with_writes_last(step: LoweredStep) -> list[tuple[Operation, tuple[Instr, ...]]]:
    """The spans, with the writes after the last guess unless a host call needs one of them.

    A write before a guess is computed at once and made later, so it would undo those that other runs made meanwhile.
    """
    spans = _spans(step)
    end = max((i + 1 for i, (_, instrs) in enumerate(spans) if any(map(guessing_ops, instrs))), default=0)
    written = {x for owner, values in step.versions.items() if owner not in step.inputs.hidden for x in values}
    late: set[object] = set()  # the ops that are moved, and all that they define
    kept, moved = [], []
    for op, instrs in spans[:end]:
        made = [x for instr in instrs for x in (*instr.results, *instr.defines)]
        if written.isdisjoint(made) and late.isdisjoint([op, *step.before(op), *Region((), instrs, ()).captures]):
            kept.append((op, instrs))
        elif any(instr.calls_host for instr in instrs):
            return spans
        else:
            moved.append((op, instrs))
            late.update([op], made)
    return kept + moved + spans[end:]


def _fetches(step: LoweredStep, units: list[Unit], placement: Placement) -> list[Value]:
    """A fetched variable is as the step leaves it, so it is read last if other clients may change it during a wait."""
    fetches = list(step.module.body.results[: len(step.fetched)])
    for i, tensor in enumerate(step.fetched if step.inputs.is_shared else ()):
        owner = tensor.op.inputs[0].op if is_variable_snapshot(tensor.op) else tensor.op
        if step.inputs.params.get(owner) is fetches[i]:
            beside = tuple(unit for unit in units if task_of(unit.device) == task_of(placement[owner]))
            if any(instr.calls_host for unit in beside for instr in unit.instrs):
                read = Instr("copy", (fetches[i],), (fetches[i].like(),), origin=origin_of(owner))
                units.append(Unit((read,), placement[owner], beside))
                fetches[i] = read.result
    return fetches


def partition_step(step: LoweredStep, placement: Placement, default: str) -> PartitionedStep:
    """A run whose guess at a rank proves wrong must have changed no variable, so writes wait for the guesses."""
    module, guessed, params = step.module, step.inputs.guessed, step.inputs.params
    versions = dict(step.versions)
    written = {value for values in versions.values() for value in values}
    units: list[Unit] = []
    latest: dict[Operation, Unit] = {}
    guesses: list[Unit] = []
    hosts: list[Unit] = []
    early: set[Instr] = set()
    for op, instrs in _with_writes_last(step) if guessed else _spans(step):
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
    if guesses:
        early.update(itertools.chain.from_iterable(unit.instrs for unit in units[: units.index(guesses[-1]) + 1]))
    early_values = {value for instr in early for value in instr.results}
    for owner, values in step.versions.items():
        if not early_values.isdisjoint(values):
            commit = Instr("assign", (values[-1],), (values[-1].like(),), origin=origin_of(owner))
            units.append(Unit((commit,), placement[owner], tuple(guesses)))
            versions[owner] = commit.results
    owners = tuple(dict.fromkeys(source for source in (*params, *versions) if isinstance(source, Operation)))
    variables = [Variable(placement[owner], params.get(owner), versions.get(owner, ())) for owner in owners]
    fetches = _fetches(step, units, placement)
    body = replace(module.body, instrs=tuple(instr for unit in units for instr in unit.instrs))
    parts = partition(module.with_body(body), units, variables, fetches, default)
    segments = (
        replace(x, module=keeping_writes(x.module, [owners[n] for n in x.written], step)) for x in parts.segments
    )
    return PartitionedStep(replace(parts, segments=tuple(segments)), owners, step)
