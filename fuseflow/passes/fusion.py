"""Groups instructions into `fused` ones, each computed by one loop nest or one product.

One backward walk. By the time an instruction is reached, every group that uses it is known, with the elements that it
reads. The instruction is then computed in all of them, or joins the earliest and is stored for the others, or joins a
sibling, or roots a group of its own. Instructions only ever move later, never past a user, so no cycle can form.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from fuseflow.ir import Instr, Kind, Module, Region, Value
from fuseflow.ir.program import STRING
from fuseflow.ir.target import Target
from fuseflow.passes import fusion_cost as costs
from fuseflow.passes.accesses import SCALAR, Access, Domain, lead_of, view_index

_UNFUSED = (Kind.LIBRARY, Kind.BIND, Kind.EFFECT, Kind.CONTROL, Kind.FUSED)
_BY_INDEX = (Kind.ELEMENTWISE, Kind.LOOKUP)  # functions of the index, as views and sources are, but not free
_MOVES = (Kind.VIEW, Kind.LOOKUP)
_LATE_READ = "an input of it is written over before its user runs"
IN_MEMORY = "it is needed in memory"


@dataclass(eq=False, slots=True)
class Group:
    position: int
    root: Instr
    domain: Domain | None  # None for a product, which reads through views and takes in nothing else
    members: list[Instr] = field(default_factory=list)  # last first
    stored: list[Value] = field(default_factory=list)
    cost: int = 0
    inputs: set[Value] = field(default_factory=set)  # what a sibling might have in common with it
    unsearched: list[Instr] = field(default_factory=list)  # its roots whose inputs are not among those yet


Demands = dict[Group, dict[Access, None]]


class _Fuser:
    def __init__(self, region: Region, reasons: dict[Value, str]) -> None:
        self.region, self.reasons = region, reasons
        self.producers = {result: instr for instr in region.instrs for result in instr.results}
        self.cheap = costs.cheap_values(region.instrs)
        self.effects = list(itertools.accumulate(instr.has_effect for instr in region.instrs))
        self.demands: dict[Value, Demands] = defaultdict(dict)
        self.buffered = dict.fromkeys(region.results, len(region.instrs))  # the first position that needs a buffer
        self.described: set[Value] = set()  # details of checks that the runtime can work out for itself
        self.overwritten: dict[Value, int] = {}  # the position of a later update that would be made in place
        self.steps: list[Instr | Group] = []  # last first
        self.groups: list[Group] = []  # those among the steps

    def fuse(self) -> Region:
        for position, instr in reversed(list(enumerate(self.region.instrs))):
            if instr.kind in _UNFUSED:
                self._keep(position, instr)
            else:
                self._place(position, instr)
        instrs = [_close(step) if isinstance(step, Group) else step for step in reversed(self.steps)]
        return self.region.holding(instrs)

    def _keep(self, position: int, instr: Instr) -> None:
        if instr.kind is Kind.CONTROL:
            instr = instr.holding(type(self)(region, self.reasons).fuse() for region in instr.regions)
        for use in instr.uses:
            if isinstance(use, Value):
                if instr.op == "check" and use in self.producers and self.producers[use].op == "dims":
                    self.described.add(use)
                else:
                    self.buffered[use] = position
        self.steps.append(instr)

    def _place(self, position: int, instr: Instr) -> None:
        value = instr.result
        demands = self.demands.pop(value, {})
        hosts: Collection[Group] = ()
        if instr.op in costs.FREE:
            hosts = [group for group, accesses in demands.items() if not self._refusal(group, instr, accesses)]
            if value in self.buffered and instr.op in ("transpose", "slice"):
                hosts = [group for group in hosts if group.domain is None]
        elif value not in self.buffered:
            for group, accesses in demands.items():
                if self._refusal(group, instr, accesses):
                    break
            else:
                hosts = list(demands) if self._worth_repeating(instr, demands) else ()
        for group in hosts:
            self._add(group, instr, demands.pop(group))
        if not demands and value not in self.buffered:
            if value in self.described:
                self.steps.append(instr)
        elif instr.op in ("constant", "empty") or (instr.op == "reshape" and not demands):
            self._keep(position, instr)
        elif isinstance(user := self._first_user(position, instr, demands), Group):
            self._add(user, instr, demands.pop(user))
            if demands or value in self.buffered:
                user.stored.append(value)
                self.reasons[value] = "something later needs it too"
        elif (sibling := self._sibling(position, instr, demands)) and sibling.domain:
            self.reasons[value] = user
            sibling.stored.append(value)
            sibling.unsearched.append(instr)
            self._add(sibling, instr, {sibling.domain.alongside(instr): None})
        else:
            self.reasons[value] = user
            group = Group(position, instr, None if instr.kind is Kind.CONTRACTION else Domain(instr), stored=[value])
            group.unsearched.append(instr)
            self.steps.append(group)
            self.groups.append(group)
            self._add(group, instr, {group.domain.root if group.domain else SCALAR: None})

    def _add(self, group: Group, instr: Instr, accesses: dict[Access, None]) -> None:
        group.members.append(instr)
        if instr.op not in costs.FREE:
            group.cost += costs.COSTS[instr.op] * len(accesses)
        if not instr.operands:
            return
        for access in accesses:
            reads = group.domain.operand_accesses(instr, access) if group.domain else [SCALAR] * len(instr.operands)
            for operand, read in zip(instr.operands, reads):
                if read is None:
                    self.buffered[operand] = min(group.position, self.buffered.get(operand, group.position))
                    self.overwritten[operand] = group.position
                elif group in (demands := self.demands[operand]):
                    demands[group][read] = None
                else:
                    demands[group] = {read: None}

    # What is legal

    def _refusal(self, group: Group, instr: Instr, accesses: dict[Access, None]) -> str | None:
        """Why `instr` cannot be a function of the index in `group`, if it cannot."""
        if group.domain is None:
            return None if instr.kind is Kind.VIEW else "a matrix product reads its operands from memory"
        if instr.op == "constant":
            return None if instr.result.size == 1 and instr.result.dtype != STRING else "it is a table of constants"
        if instr.kind in _MOVES and any(costs.is_intricate(access.index) for access in accesses):
            return "its user's index arithmetic would grow too long"
        if instr.kind in _BY_INDEX:
            if instr.op == "copy":
                return "it is laid out anew for a matrix product"
            cost = costs.COSTS[instr.op] * len(accesses)
            if len(accesses) > costs.MAX_ACCESSES or group.cost + cost > costs.MAX_GROUP_COST:
                return "its user's loop body would grow too large"
        elif instr.op not in costs.FREE:
            return "it needs loops of its own"
        return None if not self.overwritten or self._reads_in_time(group, instr, accesses) else _LATE_READ

    def _reads_in_time(self, group: Group, instr: Instr, accesses: dict[Access, None]) -> bool:
        """A read that moved past an update of its operand would force that update to copy the whole tensor."""
        for operand in instr.operands:
            if (update := self.overwritten.get(operand)) is None:
                continue
            if update == group.position and group.domain and group.root.op == "update" and instr.kind is Kind.VIEW:
                if any(
                    view_index(instr, access.index) != group.domain.stored_index(group.root, group.domain.root)
                    for access in accesses
                ):
                    return False
            elif update <= group.position:
                return False
        return True

    def _first_user(self, position: int, instr: Instr, demands: Demands) -> Group | str:
        """The earliest group that uses `instr`, if it can compute all of it on its way; or else why it cannot."""
        group = min(demands, key=lambda group: group.position, default=None)
        if group is None or self.buffered.get(instr.result, len(self.effects)) <= group.position:
            return IN_MEMORY
        accesses = demands[group]
        if group.domain is None:
            return "a matrix product reads its operands from memory"
        if instr.kind is Kind.CONTRACTION:
            return "a matrix product is a stage of its own"
        if group.root.op in ("scatter", "cumulative"):
            return "its first user is a scatter or a scan, which stores nothing else"
        if len(accesses) > 1 or group.domain.covers(instr.result, *accesses) is None:
            return "its first user does not read each element once and in order"
        if instr.op == "reduce":
            if group.domain.has_reduction:
                return "its first user's loops already hold a reduction"
            if group is not self.groups[-1]:
                return "moving a reduction as far as its first user would keep its large operand alive"
            return group if self._reads_in_time(group, instr, accesses) else _LATE_READ
        if instr.op == "assign" and self.effects[position] != self.effects[group.position]:
            return "the variable must have its value before a check or a host call"
        refusal = self._refusal(group, instr, accesses)
        return refusal or (group if instr.kind in _BY_INDEX else IN_MEMORY)

    def _sibling(self, position: int, instr: Instr, demands: Demands) -> Group | None:
        """A near group with loops of the same size and inputs in common, which can store `instr` on the side."""
        if instr.op != "update" and (instr.kind not in (Kind.ELEMENTWISE, Kind.VIEW) or instr.op == "copy"):
            return None
        needed = min([self.buffered.get(instr.result, len(self.effects)), *(group.position for group in demands)])
        size, inputs = lead_of(instr).size, None
        for group in reversed(self.groups[-costs.MAX_SIBLING_DISTANCE :]):
            if group.position >= needed or self.effects[position] != self.effects[group.position]:
                break
            if (
                group.domain is None
                or group.domain.points[0][0] != size
                or group.cost >= costs.MAX_GROUP_COST // 2
                or group.root.op in ("scatter", "cumulative", "copy")
                or group.members[-1] is instr  # a view that it already reads, perhaps only in part
                or (instr.op == "update" and group in self.demands.get(instr.operands[0], ()))
            ):
                continue
            inputs = costs.shared_inputs(instr, self.producers) if inputs is None else inputs
            while group.unsearched:
                group.inputs |= costs.shared_inputs(group.unsearched.pop(), self.producers)
            if inputs.isdisjoint(group.inputs):
                continue
            if self._reads_in_time(group, instr, {group.domain.alongside(instr): None}):
                return group
        return None

    # What pays

    def _worth_repeating(self, instr: Instr, demands: Demands) -> bool:
        if instr.result in self.cheap and instr.op != "pad":
            return True
        visits = 0
        for group, accesses in demands.items():
            for access in accesses:
                visits += costs.elements(group.domain.visits(access)) if group.domain else 0
        size = costs.elements(instr.result.size)
        if instr.result in self.cheap:  # a reduction would test each of its terms for being in the padding
            return visits <= costs.MAX_PAD_VISITS * size or not any(
                group.domain and group.domain.inner_axes for group in demands
            )
        return visits <= costs.MAX_EXTRA_VISITS * size


class _Isolator(_Fuser):
    """Gives each instruction a group of its own, with just the views that it reads through."""

    def _first_user(self, position: int, instr: Instr, demands: Demands) -> Group | str:
        return "the pipeline has no `fuse`"

    def _sibling(self, position: int, instr: Instr, demands: Demands) -> Group | None:
        return None

    def _worth_repeating(self, instr: Instr, demands: Demands) -> bool:
        return False


def _close(group: Group) -> Instr:
    """The group as one instruction, whose region has values of its own."""
    inner: dict[Value, Value] = {}
    params: dict[Value, Value] = {}
    instrs = []
    for instr in reversed(group.members):
        operands: list[Value] = []
        for x in instr.operands:
            # What an update writes into is a buffer, even if the group also computes that value.
            if x in inner and (operands or instr.op not in ("update", "scatter")):
                operands.append(inner[x])
            else:
                operands.append(params[x] if x in params else params.setdefault(x, x.like()))
        inner[instr.result] = result = instr.result.like()
        instrs.append(Instr(instr.op, tuple(operands), (result,), instr.attrs, (), (), instr.origin))
    region = Region(tuple(params.values()), tuple(instrs), tuple(inner[value] for value in group.stored))
    return Instr("fused", tuple(params), tuple(group.stored), regions=(region,), origin=group.root.origin)


def fuse(module: Module, target: Target, reasons: dict[Value, str] | None = None) -> Module:
    """`reasons` is told, for each value that is stored, why it is not just computed where it is used."""
    return module.with_body(_Fuser(module.body, {} if reasons is None else reasons).fuse())


def isolate(module: Module, target: Target, reasons: dict[Value, str] | None = None) -> Module:
    """Stands in for `fuse` in a pipeline without it."""
    return module.with_body(_Isolator(module.body, {} if reasons is None else reasons).fuse())
