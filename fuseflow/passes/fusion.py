"""Groups instructions into `fused` ones, each computed by one loop nest or one product.

One backward walk. By the time an instruction is reached, every group that uses it is known, with the elements that it
reads. The instruction is then computed in all of them, or joins the earliest and is stored for the others, or joins a
sibling, or roots a group of its own. Instructions only ever move later, never past a user, so no cycle can form.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import dataclass, field, replace

from fuseflow.ir import Instr, Kind, Module, Region, Value
from fuseflow.ir.program import STRING
from fuseflow.ir.stages import estimate
from fuseflow.ir.target import Target
from fuseflow.passes import fusion_cost as costs
from fuseflow.passes.accesses import SCALAR, Access, Domain, lead_of, view_index

_UNFUSED = (Kind.LIBRARY, Kind.BIND, Kind.EFFECT, Kind.CONTROL, Kind.FUSED)
_BY_INDEX = (Kind.ELEMENTWISE, Kind.LOOKUP)  # functions of the index, as views and sources are, but not free
_LATE_READ = "an input of it is written over before its user runs"
IN_MEMORY = "it is needed in memory"


@dataclass(eq=False)
class Group:
    position: int
    root: Instr
    domain: Domain | None  # None for a product, which reads through views and takes in nothing else
    members: list[Instr] = field(default_factory=list)  # last first
    stored: list[Value] = field(default_factory=list)
    cost: int = 0
    inputs: set[Value] = field(default_factory=set)  # what a sibling might have in common with it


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

    def fuse(self) -> Region:
        for position, instr in reversed(list(enumerate(self.region.instrs))):
            if instr.kind in _UNFUSED:
                self._keep(position, instr)
            else:
                self._place(position, instr)
        instrs = [_close(step) if isinstance(step, Group) else step for step in reversed(self.steps)]
        return replace(self.region, instrs=tuple(instrs))

    def _keep(self, position: int, instr: Instr) -> None:
        if instr.kind is Kind.CONTROL:
            instr = replace(instr, regions=tuple(type(self)(region, self.reasons).fuse() for region in instr.regions))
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
        hosts = [group for group, accesses in demands.items() if not self._refusal(group, instr, accesses)]
        if instr.kind not in (Kind.VIEW, Kind.SOURCE):
            if value in self.buffered or len(hosts) < len(demands) or not self._worth_repeating(instr, demands):
                hosts = []
        elif value in self.buffered and instr.op in ("transpose", "slice"):
            hosts = [group for group in hosts if group.domain is None]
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
            sibling.inputs |= costs.shared_inputs(instr, self.producers)
            self._add(sibling, instr, {sibling.domain.alongside(instr): None})
        else:
            self.reasons[value] = user
            group = Group(position, instr, None if instr.kind is Kind.CONTRACTION else Domain(instr), stored=[value])
            group.inputs = costs.shared_inputs(instr, self.producers)
            self.steps.append(group)
            self._add(group, instr, {group.domain.root if group.domain else SCALAR: None})

    def _add(self, group: Group, instr: Instr, accesses: dict[Access, None]) -> None:
        group.members.append(instr)
        group.cost += costs.cost_of(instr) * len(accesses) * (instr.kind not in (Kind.VIEW, Kind.SOURCE))
        for access in accesses:
            reads = group.domain.operand_accesses(instr, access) if group.domain else [SCALAR] * len(instr.operands)
            for operand, read in zip(instr.operands, reads):
                if read is None:
                    self.buffered[operand] = min(group.position, self.buffered.get(operand, group.position))
                    self.overwritten[operand] = group.position
                else:
                    self.demands[operand].setdefault(group, {})[read] = None

    # What is legal

    def _refusal(self, group: Group, instr: Instr, accesses: dict[Access, None]) -> str | None:
        """Why `instr` cannot be a function of the index in `group`, if it cannot."""
        if group.domain is None:
            return None if instr.kind is Kind.VIEW else "a matrix product reads its operands from memory"
        if instr.op == "constant":
            return None if instr.result.size == 1 and instr.result.dtype != STRING else "it is a table of constants"
        if instr.kind in (Kind.VIEW, Kind.LOOKUP) and any(costs.is_intricate(access.index) for access in accesses):
            return "its user's index arithmetic would grow too long"
        if instr.kind in _BY_INDEX:
            if instr.op == "copy":
                return "it is laid out anew for a matrix product"
            cost = costs.cost_of(instr) * len(accesses)
            if len(accesses) > costs.MAX_ACCESSES or group.cost + cost > costs.MAX_GROUP_COST:
                return "its user's loop body would grow too large"
        elif instr.kind not in (Kind.VIEW, Kind.SOURCE):
            return "it needs loops of its own"
        return None if self._reads_in_time(group, instr, accesses) else _LATE_READ

    def _reads_in_time(self, group: Group, instr: Instr, accesses: dict[Access, None]) -> bool:
        """A read that moved past an update of its operand would force that update to copy the whole tensor."""
        for operand in instr.operands:
            update = self.overwritten.get(operand, len(self.effects))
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
            if group is not next(step for step in reversed(self.steps) if isinstance(step, Group)):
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
        inputs = costs.shared_inputs(instr, self.producers)
        groups = (step for step in reversed(self.steps) if isinstance(step, Group))
        for group in itertools.islice(groups, costs.MAX_SIBLING_DISTANCE):
            if group.position >= needed or self.effects[position] != self.effects[group.position]:
                break
            if (
                group.domain is None
                or group.root.op in ("scatter", "cumulative", "copy")
                or group.members[-1] is instr  # a view that it already reads, perhaps only in part
                or inputs.isdisjoint(group.inputs)
            ):
                continue
            reads_base = instr.op == "update" and group in self.demands.get(instr.operands[0], ())
            fits = group.domain.points[0][0] == lead_of(instr).size and group.cost < costs.MAX_GROUP_COST // 2
            if fits and not reads_base and self._reads_in_time(group, instr, {group.domain.alongside(instr): None}):
                return group
        return None

    # What pays

    def _worth_repeating(self, instr: Instr, demands: Demands) -> bool:
        if instr.result in self.cheap:
            return True
        visits = (
            group.domain.visits(access) for group, accesses in demands.items() if group.domain for access in accesses
        )
        return sum(map(estimate, visits)) <= costs.MAX_EXTRA_VISITS * estimate(instr.result.size)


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
        # What an update writes into is a buffer, even if the group also computes that value.
        given = [x not in inner or (i == 0 and instr.kind is Kind.UPDATE) for i, x in enumerate(instr.operands)]
        operands = tuple(
            params.setdefault(x, x.like()) if outer else inner[x] for x, outer in zip(instr.operands, given)
        )
        inner[instr.result] = instr.result.like()
        instrs.append(Instr(instr.op, operands, (inner[instr.result],), instr.attrs, origin=instr.origin))
    region = Region(tuple(params.values()), tuple(instrs), tuple(inner[value] for value in group.stored))
    return Instr("fused", tuple(params), tuple(group.stored), regions=(region,), origin=group.root.origin)


def fuse(module: Module, target: Target, reasons: dict[Value, str] | None = None) -> Module:
    """`reasons` is told, for each value that is stored, why it is not just computed where it is used."""
    return module.with_body(_Fuser(module.body, {} if reasons is None else reasons).fuse())


def isolate(module: Module, target: Target, reasons: dict[Value, str] | None = None) -> Module:
    """Stands in for `fuse` in a pipeline without it."""
    return module.with_body(_Isolator(module.body, {} if reasons is None else reasons).fuse())
