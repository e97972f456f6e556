"""Says what each kernel of a Plan holds, and why it holds no more."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from fuseflow.exports import export
from fuseflow.ir import Instr, Kind, Module, Origin, Region, Value
from fuseflow.ir import plan as p
from fuseflow.ir.stages import LoopNest, Product, RowRoutine, Transform, estimate
from fuseflow.ir.target import Target
from fuseflow.ir.text import DTYPE_NAMES
from fuseflow.passes.bound_stages import updated_operands
from fuseflow.passes.fusion import IN_MEMORY
from fuseflow.passes.memory import plan_memory
from fuseflow.tools.display.wording import printable
from fuseflow.tools.inspection.pass_lists import PassHistory
from fuseflow.tools.inspection.sources import WRAPPER, op_label, source_lines

MAX_TITLE_TYPES = 4
LOOP_SLOWNESS = 2  # an operation of a loop nest, against a multiply-add of a product
_KINDS = {LoopNest: "loops", Product: "product", RowRoutine: "routine", Transform: "transform"}
_BARRIERS = {"check": "a check", "host": "a host call", "bind": "a size that depends on data", "store": "a variable"}


@dataclass(frozen=True)
class _Tag(Origin):
    """An origin that leads from a Plan's call back to its instruction."""

    instr: Instr | None = field(default=None, compare=False, repr=False)
    inner: Origin | None = None


@dataclass
class _ExplainedStage:
    kind: str
    origins: tuple[Origin, ...]
    stored: list[str]
    main: Origin | None = None  # of its product, reduction or sort
    work: int = 0


@export("compiler.Kernel")
class Kernel:
    """One launch of native code: a chain of stages, each a loop nest, a product, a row routine or a transform."""

    def __init__(self, number: int | None, stages: list[_ExplainedStage], apart: list[str], place: str) -> None:
        self.number, self._stages, self._apart, self._place = number, stages, apart, place

    @functools.cached_property
    def _origins(self) -> tuple[Origin, ...]:
        return tuple(dict.fromkeys(origin for stage in self._stages for origin in stage.origins))

    @functools.cached_property
    def _main_origins(self) -> list[Origin]:
        """Those that are likely to take the most time come first."""
        stages = sorted(self._stages, key=lambda stage: -stage.work)
        return [*dict.fromkeys(origin for s in stages for origin in (s.main, *s.origins[::-1]) if origin)]

    def _shares(self) -> list[tuple[Origin | None, float]]:
        """Each stage's main op, with about how much of the kernel's time that stage takes."""
        works = [max(stage.work, 1) * (1 if stage.kind == "product" else LOOP_SLOWNESS) for stage in self._stages]
        mains = (stage.main or next(reversed(stage.origins), None) for stage in self._stages)
        return [(origin, work / sum(works)) for origin, work in zip(mains, works)]

    @property
    def _name(self) -> str:
        return printable(self._main_origins[0].name) if self._origins else f"kernel_{self.number}"

    @property
    def _types(self) -> str:
        if (kinds := {stage.kind for stage in self._stages}) <= {"packing", "copy"}:
            return "+".join(sorted(kinds))
        types = [*dict.fromkeys(printable(origin.type) for origin in self._main_origins)]
        return "+".join(types[:MAX_TITLE_TYPES]) + ("+..." if len(types) > MAX_TITLE_TYPES else "") or "loops"

    @property
    def _title(self) -> str:
        return f"{self._name} ({self._types})"

    @property
    def ops(self) -> tuple[str, ...]:
        """The names of the graph's ops that it computes, in whole or in part."""
        return tuple(origin.name for origin in self._origins)

    @functools.cached_property
    def lines(self) -> tuple[str, ...]:
        """The source lines that made those ops."""
        return source_lines(self._origins)

    @property
    def reasons(self) -> tuple[str, ...]:
        """Why it is not chained to the kernel that feeds it, and why each value that it stores is not fused away."""
        return (*self._apart, *(reason for stage in self._stages for reason in stage.stored))

    def __repr__(self) -> str:
        lines = [
            "host call" if self.number is None else f"kernel {self.number}{self._place}",
            *(f"  {reason}" for reason in self._apart),
        ]
        for stage in self._stages:
            ops = ", ".join(op_label(origin).replace(" ", "\0") for origin in stage.origins)
            wrapped = WRAPPER.wrap(f"{stage.kind}: {ops}")
            lines += ["  " + line.replace("\0", " ") for line in wrapped]
            lines += [f"    {reason}" for reason in stage.stored]
        return "\n".join([*lines, *(f"  {line}" for line in self.lines)])


def host_report(host: Instr) -> Kernel:
    return Kernel(None, [_ExplainedStage("Python", (host.origin,) if host.origin else (), [])], [], "")


def _tagged(region: Region) -> Region:
    instrs = []
    for instr in region.instrs:
        if instr.kind is Kind.CONTROL:
            instr = replace(instr, regions=tuple(map(_tagged, instr.regions)))
        if instr.kind in (Kind.FUSED, Kind.LIBRARY, Kind.CONTROL):
            instr = replace(instr, origin=_Tag("", "", instr=instr, inner=instr.origin))
        instrs.append(instr)
    return replace(region, instrs=tuple(instrs))


def _type_text(value: Value) -> str:
    return f"{DTYPE_NAMES[value.dtype]}[{','.join(str(n) if isinstance(n, int) else '?' for n in value.shape)}]"


class _Explainer:
    """Walks a Plan's commands in order."""

    def __init__(self, module: Module, reasons: dict[Value, str], plan: p.Plan) -> None:
        self.reasons = reasons
        self.kernels: dict[int, Kernel] = {}
        self.writers: dict[Value, int] = {}  # the number of the kernel that stores each value
        self.barrier = 0, ""  # the last: how many kernels precede it, and what it is
        instrs = [*module.body.walk()]
        self.reshaped = {instr.result: instr.operands[0] for instr in instrs if instr.op == "reshape"}
        self.loops = {instr.defines[0]: instr for instr in instrs if instr.op == "loop"}
        self.needs = self._needs_in_memory(module, instrs)
        # A copy that makes room for an update has that update's origin, and comes before it.
        calls = (call for kernel in p.walk(plan.commands) if isinstance(kernel, p.Kernel) for call in kernel.calls)
        self.own_calls = {id(call.origin): call for call in calls}
        self.walk(plan.commands, "")

    def _source(self, value: Value) -> Value:
        while value in self.reshaped:
            value = self.reshaped[value]
        return value

    def _needs_in_memory(self, module: Module, instrs: list[Instr]) -> dict[Value, str]:
        needs: dict[Value, str] = {}
        for instr in instrs:
            if instr.kind in (Kind.CONTROL, Kind.EFFECT, Kind.BIND, Kind.LIBRARY):
                user = _BARRIERS.get(instr.op) or op_label(instr.origin)
                given = (x for region in instr.regions for x in region.results)
                needs.update((self._source(x), f"a region of {user} gives it") for x in given)
                used = (x for x in instr.uses if isinstance(x, Value))
                needs.update((self._source(x), f"{user} needs it in memory") for x in used)
        updated = (old for instr in instrs for old in updated_operands(instr).values())
        needs.update((self._source(old), "a later stage writes into it") for old in updated)
        for position, value in enumerate(module.body.results):
            what = "a variable's next value" if position in module.updates else "a result of the step"
            needs[self._source(value)] = f"it is {what}"
        return needs

    def walk(self, commands: Iterable[p.Command], place: str) -> None:
        for command in commands:
            match command:
                case p.Kernel():
                    self.kernels[id(command)] = self._kernel(command, place)
                case p.Check() | p.Host():
                    self._stop_at(f"{_BARRIERS[command.instr.op]} of {op_label(command.instr.origin)}")
                case p.Bind():
                    self._stop_at(_BARRIERS["bind"])
                case p.Branch():
                    self._regions("a branch", command.if_true, command.if_false)
                case p.Loop():
                    name = op_label(self.loops[command.counter].origin)
                    self._regions(f"the loop of {name}", command.test, command.body)

    def _stop_at(self, barrier: str) -> None:
        self.barrier = len(self.kernels), barrier

    def _regions(self, what: str, *regions: Iterable[p.Command]) -> None:
        for commands in regions:
            self._stop_at(f"the start of {what}")
            self.walk(commands, f", in {what}")
        self._stop_at(what)

    def _kernel(self, kernel: p.Kernel, place: str) -> Kernel:
        number, stages = len(self.kernels), []
        apart: dict[int, str] = {}  # by the number of a kernel that feeds it
        for call in kernel.calls:
            tag = call.origin
            instr = tag.instr if isinstance(tag, _Tag) and self.own_calls[id(tag)] is call else None
            if instr is None or instr.kind is Kind.CONTROL:
                origin = tag.inner if isinstance(tag, _Tag) else tag
                why = "copies a value, since its buffer is still needed or belongs to the caller"
                stages.append(_ExplainedStage("copy", (origin,) if origin else (), [why]))
                continue
            feeders = {self.writers.get(self._source(x), number) for x in instr.operands} - {number}
            if feeders:
                apart.setdefault(max(feeders), call.apart)
            self.writers.update(dict.fromkeys(instr.results, number))
            stages.append(self._stage(call, instr))
        return Kernel(number, stages, self._why_apart(apart), place)

    def _why_apart(self, feeders: dict[int, str]) -> list[str]:
        if not feeders:
            return []
        last, (count, barrier) = max(feeders), self.barrier
        reason = f"{barrier} comes between them" if last < count else feeders[last]
        return [f"not chained to kernel {last}: {reason or 'they are too far apart, or other kernels must come first'}"]

    def _stage(self, call: p.StageCall, instr: Instr) -> _ExplainedStage:
        members = instr.regions[0].instrs if instr.regions else (instr,)
        origins = tuple(dict.fromkeys(each.origin for each in members if each.origin and each.op != "constant"))
        makers = {each.result: each.origin for each in members}
        stored = []
        for value, inner in zip(instr.results, instr.regions[0].results if instr.regions else instr.results):
            reason = self.reasons.get(value, "a row routine or a transform is a stage of its own")
            reason = self.needs.get(value, reason) if reason == IN_MEMORY else reason
            maker = makers[inner] if len(origins) > 1 else None
            stored.append(f"stores {_type_text(value)}{f' of {printable(maker.type)}' if maker else ''}: {reason}")
        kind = "packing" if members[-1].op == "copy" else _KINDS[type(call.stage)]
        heavy = (each.origin for each in members if each.kind in (Kind.CONTRACTION, Kind.REDUCTION, Kind.LIBRARY))
        return _ExplainedStage(kind, origins, stored, next(heavy, None), estimate(call.stage.work))


def explained_plan(history: PassHistory, target: Target) -> tuple[p.Plan, dict[int, Kernel]]:
    """The Plan of a pipeline's last module, and a report on each of its kernels, by the `id` of the command."""
    module = history.modules[-1]
    plan = plan_memory(module.with_body(_tagged(module.body)), target)
    return plan, _Explainer(module, history.reasons, plan).kernels
