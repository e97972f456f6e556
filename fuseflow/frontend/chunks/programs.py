"""A function of one element, run for a chunk of them.

The function is lowered once, and cut at its host calls. Each of those then takes the whole chunk (hosts.py), and what
lies between two is one native loop (loops.py). Sizes that the graph does not know are symbols from the start, so the
code, and with it each element's bits, is the same however a stream is cut into chunks.

A program changes nothing and names no culprit: if any element fails, the run gives None. Its caller then finds the
element by halving the chunk, and has the function's ordinary step raise the error.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fuseflow import errors
from fuseflow.frontend.chunks.columns import Column, with_shapes
from fuseflow.frontend.chunks.costs import keep_freed_memory
from fuseflow.frontend.chunks.frames import Frame, Name
from fuseflow.frontend.chunks.hosts import Host
from fuseflow.frontend.chunks.loops import Loop
from fuseflow.frontend.graph.garbage import collection_paused
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.pruning import with_inner
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.frontend.lowering.step_inputs import StepInputs
from fuseflow.frontend.lowering.steps import LoweredStep, lower_step
from fuseflow.frontend.ops.random.philox import first_state
from fuseflow.ir import Instr, Region, Symbol, Value, dims
from fuseflow.ir.program import symbols_in

States = Mapping[Operation, np.ndarray]  # of seeded random ops

_REPEATABLE = {"Assert", "CheckNumerics", "HashTableV2", "If", "LookupTableFindV2", "LookupTableSizeV2", "While"}
_EFFECTS_WITHOUT_STATE = {"PyFuncStateless", "VariableV2", "WriteFile"}
_FAILURES = errors.OpError, ArithmeticError, LookupError, MemoryError, TypeError, ValueError


def is_pure(op: Operation) -> bool:
    """Whether nobody can tell when it ran, or how often, but by the numbers that it draws."""
    if "_is_pure" in op.attrs:  # a `py_func` of our own
        return True
    if op.type in _EFFECTS_WITHOUT_STATE or op.definition.refs or op.definition.is_users:
        return False
    is_random = "seed" in op.attrs and not any(y.dtype.name == "resource" for y in op.outputs)
    return not op.definition.stateful or is_random or op.type in _REPEATABLE


def all_inside(ops: Iterable[Operation]) -> list[Operation]:
    return [part for op in ops for part in with_inner(op)]


def is_seeded(op: Operation) -> bool:
    return bool(op.attrs.get("seed") or op.attrs.get("seed2"))


class Outcome(NamedTuple):
    columns: list[Column]
    states: States
    bytes: int  # about how much memory it took


class _Reshape(NamedTuple):
    """A stage that moves nothing."""

    instr: Instr

    @property
    def uses(self) -> Collection[Name]:
        return self.instr.uses

    def run(self, frame: Frame) -> None:
        result = self.instr.result
        frame.columns[result] = with_shapes(frame.columns[self.instr.operands[0]], frame.shape_of(result))


@dataclass
class _Stretch:
    """The instructions of a loop to be."""

    instrs: list[Instr] = field(default_factory=list)
    defined: set[Name] = field(default_factory=set)

    def add(self, instr: Instr) -> None:
        self.instrs.append(instr)
        self.defined.update(instr.results, instr.defines)


def _with_sizes(names: Iterable[Name]) -> list[Name]:
    """They, and the symbols that their shapes and limits have, each after those that it depends on."""
    found: dict[Name, None] = {}

    def add(x: Name) -> None:
        if x not in found:
            for symbol in symbols_in(x.shape if isinstance(x, Value) else (x.limit or 0,)):
                add(symbol)
            found[x] = None

    for name in names:
        add(name)
    return sorted(found, key=lambda x: isinstance(x, Value))


def _live(body: Region) -> list[Instr]:
    """Those that an effect or a result needs. A dead one would have its operands stored for it."""
    used, live = set(_with_sizes(body.results)), []
    for instr in reversed(body.instrs):
        if instr.has_effect or not used.isdisjoint((*instr.results, *instr.defines)):
            used.update(_with_sizes(instr.uses))
            live.append(instr)
    return live[::-1]


class Program:
    def __init__(self, step: LoweredStep, varying: Sequence[Tensor], resources: Resources) -> None:
        params, body = step.inputs.params, step.module.body
        keep_freed_memory()
        self.varying = [params.get(x) for x in varying]
        self.captured = {x: value for x, value in params.items() if isinstance(x, Tensor) and x not in varying}
        self.states = {op: params[op] for op in step.written}
        count = len(body.results) - len(step.written)
        self.results, self._after = body.results[:count], dict(zip(self.states.values(), body.results[count:]))
        self.constants = {instr.result: instr.attrs["value"] for instr in body.instrs if instr.op == "constant"}
        self.strides = self._strides(body.instrs)  # how far each element moves the seeded streams, if always as far
        # What is the same for all elements, with the parameter or the instruction that defines it.
        self._shared: dict[Name, Value | Instr] = {x: x for x in self.captured.values()}
        self._shared.update((symbol, x) for x in self.captured.values() for symbol in symbols_in(x.shape))
        self._order = {instr: i for i, instr in enumerate(body.instrs)}
        self.stages = self._compiled(self._cut(_live(body)), resources)

    def _strides(self, instrs: Sequence[Instr]) -> States | None:
        producers, strides = {y: instr for instr in instrs for y in instr.results}, {}
        for op in filter(is_seeded, self.states):
            write = producers[self._after[self.states[op]]]
            add = producers.get(write.operands[0]) if write.op == "assign" else None
            if not add or add.op != "add" or add.operands[0] is not self.states[op]:
                return None
            if (stride := self.constants.get(add.operands[1])) is None:
                return None
            strides[op] = stride
        return strides

    def _cut(self, instrs: Sequence[Instr]) -> list[Host | _Reshape | _Stretch]:
        stages: list[Host | _Reshape | _Stretch] = []
        stretch, held, may_hoist = _Stretch(), set[Name](), True

        def hold(names: Iterable[Name]) -> None:
            """Has the loop give those shared values that are not at hand outside it."""
            for x in names:
                if isinstance(self._shared.get(x), Instr) and x not in self.constants and x not in held:
                    held.add(x)
                    stretch.defined.add(x)

        for instr in instrs:
            is_invariant = not instr.defines and all(x in self._shared for x in instr.uses)
            may_hoist &= not (is_invariant and instr.op == "check")  # what follows may trust the sizes that it tests
            if instr.op == "constant" or (is_invariant and may_hoist and not instr.has_effect):
                self._shared.update(dict.fromkeys(instr.results, instr))
            elif instr.op == "host":
                hold(instr.operands)
                # It may go before the loop that is being gathered, unless that has a check which guards it.
                if not stretch.defined.isdisjoint(instr.uses) or any(each.has_effect for each in stretch.instrs):
                    stages.append(stretch)
                    stretch = _Stretch()
                stages.append(Host(instr))
            elif instr.op == "reshape" and self._is_free(instr, stretch):
                stages.append(_Reshape(instr))
            else:
                stretch.add(instr)
        hold(self.results)
        return [*stages, stretch] if stretch.instrs or stretch.defined else stages

    def _is_free(self, reshape: Instr, stretch: _Stretch) -> bool:
        [x] = reshape.operands
        is_column = x not in self._shared and x not in self._after and stretch.defined.isdisjoint(reshape.uses)
        return is_column and x.size == reshape.result.size

    def _compiled(self, stages: list[Host | _Reshape | _Stretch], resources: Resources) -> list[Host | _Reshape | Loop]:
        compiled: list[Host | _Reshape | Loop] = []
        wanted = dict.fromkeys(_with_sizes(self.results))
        for stage in reversed(stages):
            compiled.append(self._loop(stage, wanted, resources) if isinstance(stage, _Stretch) else stage)
            wanted.update(dict.fromkeys(_with_sizes(compiled[-1].uses)))
        return compiled[::-1]

    def _loop(self, stretch: _Stretch, wanted: Iterable[Name], resources: Resources) -> Loop:
        outputs = _with_sizes(x for x in wanted if x in stretch.defined)
        uses = _with_sizes([*(x for instr in stretch.instrs for x in instr.uses), *outputs])
        states = {x: after for x, after in self._after.items() if x in uses}
        if not stretch.defined.issuperset(states.values()):
            raise ValueError("a host call comes between a stream's read and its write")
        sources: dict[Value | Instr, None] = {}
        pending = [x for x in uses if x in self._shared]
        while pending:
            if (source := self._shared[pending.pop()]) not in sources:
                sources[source] = None
                pending += source.uses if isinstance(source, Instr) else ()
        prelude = sorted((x for x in sources if isinstance(x, Instr)), key=self._order.__getitem__)
        shared = [x for x in sources if isinstance(x, Value)]
        inputs = [x for x in uses if not (x in stretch.defined or x in self._shared or x in states)]
        outputs = [x for x in outputs if x in stretch.defined]
        assert resources.compiler is not None
        return Loop(prelude, stretch.instrs, shared, inputs, outputs, states, resources.compiler)

    def run(
        self, count: int, columns: Sequence[Column], captured: Mapping[Tensor, np.ndarray], states: States
    ) -> Outcome | None:
        """An unseeded op has a new stream for each chunk, so chunks need not wait for each other."""
        frame = Frame(count, self.constants.copy())
        for op, param in self.states.items():
            frame.shared[param] = states[op] if op in states else first_state(0, 0)
        try:
            for x, param in self.captured.items():
                frame.shared[param] = array = captured[x]
                for dim, size in zip(param.shape, array.shape, strict=True):
                    symbol = dims.as_atom(dim)
                    if size != (frame.sizes.setdefault(symbol, size) if isinstance(symbol, Symbol) else dim):
                        return None
            for value, column in zip(self.varying, columns):
                if value is not None:
                    frame.take(value, column, symbols_in(value.shape))
            for stage in self.stages:
                stage.run(frame)
        except (errors.CancelledError, errors.DeadlineExceededError):
            raise
        except _FAILURES:
            return None
        after = {op: frame.shared[self.states[op]] if op in self.states else state for op, state in states.items()}
        return Outcome(list(map(frame.column, self.results)), after, frame.bytes)


def _lowered(targets: Sequence[Tensor | Operation], ranks: Mapping[Tensor, int], resources: Resources) -> LoweredStep:
    feeds, symbols = {}, dict[tuple[Tensor, int], Symbol]()
    for x, rank in ranks.items():
        sizes = x.shape.with_rank(rank).as_list()
        feeds[x] = np.broadcast_to(np.zeros((), x.dtype.numpy), [2 if size is None else size for size in sizes])
        symbols |= {(x, axis): Symbol("n") for axis, size in enumerate(sizes) if size is None}
    inputs = StepInputs(feeds, {}, symbols, feeds, resources=resources, guards_sizes=False)
    return lower_step(targets, inputs)


def _serves_all(step: LoweredStep) -> bool:
    """Whether it is right for every element that has the ranks which it was lowered for."""
    inputs = step.inputs
    checks = (instr for instr in step.module.body.walk() if instr.op == "check")
    if inputs.fixed or inputs.derived or step.has_deferred_errors or step.assumptions.guards:
        return False
    are_streams = all(state.shape == first_state(1, 1).shape for state in inputs.variables.values())
    return are_streams and not any(check.attrs["error"] is errors.UnimplementedError for check in checks)


def program_for(
    targets: Sequence[Tensor | Operation], varying: Sequence[Tensor], ranks: Mapping[Tensor, int], resources: Resources
) -> Program | None:
    """For targets whose ops are all pure. `ranks` has all the fed tensors; those that are not `varying` are captured.

    It is None where the form of the code depends on the elements.
    """
    if resources.compiler is None:
        return None
    try:
        with collection_paused():
            step = _lowered(targets, ranks, resources)
            return Program(step, varying, resources) if _serves_all(step) else None
    except (errors.OpError, ValueError):  # the ordinary step raises it, if it is the user's
        return None
