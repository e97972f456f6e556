"""The While op and its lowering, which finds a fixed point of the loop's types.

Each variable starts with the most specific type that it could have: its initial sizes, and the fewest parts. A trial
lowers the body with those types, and any that comes out different is made more general, until none does.

Each trial lowers the loops inside it again. Those start from the fixed point that they found before, and so need one
trial each: otherwise a body at depth n would be lowered 2**n times.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from fuseflow import dtypes, errors
from fuseflow.frontend.control import buffers
from fuseflow.frontend.control.blocks import Chooser, Holder, captures, holder_op, visible
from fuseflow.frontend.control.carries import Carried, FixedPoint, InductionVariable, Invariant, revise_sizes
from fuseflow.frontend.control.histories import History, Tape, as_part
from fuseflow.frontend.control.records import (
    Element,
    Item,
    as_value,
    bound,
    covering,
    defined_by,
    is_local,
    with_fixed_parts,
)
from fuseflow.frontend.control.regions import as_predicate, lower_block, lower_block_or_fail
from fuseflow.frontend.control.trip_counts import TripCount, step_of, trip_count, without_identities
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.graph import Block
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.shape_rules import dtype_attr
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering, VariableRef, variable_behind
from fuseflow.frontend.lowering.pruning import Needed, Target, prune, with_inner
from fuseflow.ir import Dim, Instr, Region, Symbol, Value, dims
from fuseflow.ir.program import INT32, INT64

# Symbolic sizes do not wrap around, so an integer is one only if it cannot plausibly overflow.
MAX_FREE_STEP = 4
MAX_FREE_START = 2**30
MAX_TESTED_STEP = 2**16  # the condition bounds an integer that it tests

_GOES_ON = "goes on"  # the key of the condition's value, where that is carried

# For each step that is being lowered, those of each loop's carried variables. None once they have proved a bad start.
_fixed_points: WeakKeyDictionary[Lowering, dict[Any, dict[Any, FixedPoint] | None]] = WeakKeyDictionary()


def loop_variable(dtype: dtypes.DType, shape: TensorShape) -> Tensor:
    """A loop variable, as the current block sees it at the start of an iteration."""
    return make_op("LoopVariable", [], dtype=dtype.base_dtype, shape=shape)


@op("LoopVariable", shape=lambda op: op.attrs["shape"], dtype=dtype_attr("dtype"))
def lower_loop_variable(b: Lowering) -> Element:
    return b.lowered[b.op.outputs[0]]


not_differentiable("LoopVariable")


class Loop(Holder):
    """A While op. One block holds the condition and the body.

    Its inputs are the initial values and what the block captures; its outputs, the final values and the trip count.
    If the condition's ops come first in the block, `condition_size` is how many they are.
    """

    def __init__(
        self,
        block: Block,
        initial: list[Tensor],
        variables: list[Tensor],
        predicate: Tensor,
        results: list[Tensor],
        condition_size: int | None = None,
    ) -> None:
        super().__init__()
        self.block, self.variables, self.predicate, self.results = block, variables, predicate, results
        self.blocks, self.condition_size = (block,), condition_size
        self._positions = {x.op: i for i, x in enumerate(variables)}
        self.initial = [visible(x) for x in initial]
        self.captured = captures(block, [predicate, *results])
        types = [(x.dtype, x.shape) for x in variables] + [(dtypes.int32, TensorShape([]))]
        self.create("While", self.initial + self.captured, types)
        *self.final, self.trips = self.op.outputs

    def used(self, needed: Needed) -> set[int]:
        """The loop variables among some needed ops."""
        return {self._positions[op] for op in needed.ops if op in self._positions}

    def live(self, wanted: frozenset[int]) -> tuple[list[int], list[Target]]:
        """The loop variables that these outputs depend on, and what the block then needs from outside."""
        live = {i for i in wanted if i < len(self.variables)}
        roots = [self.predicate, *self.histories(wanted, self.block).values(), *(self.results[i] for i in sorted(live))]
        walked: set[Tensor] = set()  # so that variables that feed each other in a long ring take linear time
        outside: dict[Target, None] = {}
        while roots:
            needed = prune(roots, walked, self.block)
            walked.update(op.outputs[i] for op, used in needed.outputs.items() for i in used)
            outside |= needed.outside
            roots = [self.results[i] for i in sorted(self.used(needed) - live)]
            live |= self.used(needed)
        return sorted(live), list(outside)

    @cached_property
    def polled(self) -> Sequence[Operation]:
        """Those of its condition, flags and counts that reach that, and those that a control edge orders a read of.

        Other variables, such as weights, are read once, so that work on them can leave the loop.
        """

        def variables(ops: Iterable[Operation]) -> list[Operation]:
            inputs = (x for op in ops for part in with_inner(op) for x in part.inputs)
            return [owner for x in inputs if (owner := variable_behind(x))]

        deciding = [self.predicate, *(self.results[i] for i in self.live(frozenset())[0])]
        flags = [x for x in variables(prune(deciding, (), self.block).ops) if not x.outputs[0].dtype.is_floating]
        reads = (part for op in self.block.ops for part in with_inner(op) if part.type == "Identity")
        ordered = [op for op in reads if any(before.block is not None for before in op.control_inputs)]
        tested = [*variables(prune([self.predicate], (), self.block).ops), variable_behind(self.predicate)]
        return [owner for owner in dict.fromkeys([*tested, *flags, *variables(ordered)]) if owner]

    def find_needs(self, wanted: frozenset[int]) -> Sequence[Target]:
        live, outside = self.live(wanted)
        return [*(self.initial[i] for i in live), *outside]

    def wait_for(self, choose: Chooser) -> None:
        if (size := self.condition_size) is not None:
            condition, body = self.block.ops[:size], self.block.ops[size:]
            self.predicate = self._after(choose(condition), self.predicate, self.block)
            self.results[0] = self._after(choose(body), self.results[0], self.block)


@holder_op("While")
def lower_while(b: Lowering, wanted: frozenset[int], *, regions: Loop) -> Mapping[int, Any]:
    known, key = _fixed_points.setdefault(b, {}), (regions, wanted)
    lowering = _LoopLowering(b, regions, wanted)
    if (found := known.get(key)) and lowering.count_trips():
        if (trial := lowering.try_from(found)) is not None:
            return lowering.finish(trial)
        known[key], lowering = None, _LoopLowering(b, regions, wanted)
    trial = lowering.try_body()
    while trial is None or lowering.revise(trial):
        trial = lowering.try_body()
    if regions.op.block is not None and key not in known and (found := lowering.fixed_points(trial)):
        known[key] = found
    return lowering.finish(trial)


@dataclass
class _Trial:
    """One lowering of the body."""

    counter: Symbol
    trips: TripCount
    instrs: list[Instr]
    before: dict[Any, Element]
    after: dict[Any, Element]
    kept: dict[int, Element]  # the elements whose histories are wanted, by output
    local: set[Item]
    has_failed: bool  # whether the body is only a check that fails

    @property
    def exact_count(self) -> Dim | None:
        return self.trips.count if self.trips.is_exact else None


class _LoopLowering:
    """Its carries are those of the loop variables, by position, and those of the variables that it writes or polls."""

    def __init__(self, b: Lowering, loop: Loop, wanted: frozenset[int]) -> None:
        self.b, self.loop = b, loop
        self.live, self.kept = loop.live(wanted)[0], loop.histories(wanted, loop.block)
        tested = loop.used(prune([loop.predicate], (), loop.block))
        self.carries: dict[Any, Invariant | InductionVariable | Carried] = {
            i: self._first_guess(i, i in tested) for i in self.live
        }
        self._carry_polled()
        self.varying: dict[Dim, Symbol] = {}
        self._tests_carry = any(isinstance(self.carries[i], Carried) for i in tested)
        self._trips: TripCount | None = None  # kept while it holds, so that each trial counts in the same symbols
        self._is_tentative = False  # whether it may be dropped, so that it must not emit effects outside the loop

    def _carry_polled(self) -> None:
        for ref in map(VariableRef, self.loop.polled):
            if self.b.is_initialised(ref, latest=True):
                self.carries[ref] = Carried(self.b, ref.owner.name, self.b.latest(ref))

    def _first_guess(self, i: int, is_tested: bool) -> Invariant | InductionVariable | Carried:
        b, variable, result = self.b, self.loop.variables[i], self.loop.results[i]
        initial = b.result(self.loop.initial[i])
        if without_identities(result, variable) is variable:
            return Invariant(b.pinned(with_fixed_parts(b, initial)))
        is_index = isinstance(initial, Value) and initial.dtype in (INT32, INT64) and not initial.rank
        if is_index and (step := step_of(b, variable, result)) is not None:
            known = b.known(initial)
            is_modest = known is not None and all(abs(end) < MAX_FREE_START for end in dims.bounds(known.item()))
            if abs(step) <= (MAX_TESTED_STEP if is_tested else MAX_FREE_STEP) and (is_tested or is_modest):
                return InductionVariable(b.as_dims(initial)[0], step, initial.dtype)
        return Carried(b, self.loop.initial[i].name, initial)

    @property
    def _carried(self) -> dict[Any, Carried]:
        return {key: carry for key, carry in self.carries.items() if isinstance(carry, Carried)}

    @property
    def _params(self) -> list[Value]:
        return [param for carry in self._carried.values() for param in carry.params.values()]

    def _state(self, iteration: Dim, values: Mapping[Value, Value] | None = None) -> dict[Any, Element]:
        return {key: carry.at(self.b, iteration, values or {}) for key, carry in self.carries.items()}

    def _enter(self, state: Mapping[Any, Any]) -> dict[VariableRef, Value]:
        """Makes `state` what the block's loop variables lower to. It gives the variables in it."""
        self.b.lowered.update({self.loop.variables[i]: state[i] for i in self.live})
        return {key: value for key, value in state.items() if isinstance(key, VariableRef)}

    def _test(self, state: Mapping[Any, Element]) -> tuple[Value, dict[VariableRef, Value]]:
        """Emits the condition. It gives its value, and what it wrote."""
        outcome = lower_block(self.b, self.loop.block, {_GOES_ON: self.loop.predicate}, self._enter(state))
        return as_predicate(self.b, outcome.elements[_GOES_ON]), outcome.written

    def _count(self) -> TripCount | None:
        """None if the carries had to change."""
        b, counter = self.b, Symbol("i")
        if _GOES_ON in self.carries:
            return TripCount(None, False)
        with b.nested() as instrs:
            predicate, written = self._test(self._state(counter.dim))
        if not written:
            return trip_count(b, predicate, instrs, counter, {*self._params, *self.varying.values()})
        if self._is_tentative:
            return None
        # A condition's region cannot write, so this one is tested before the loop and at the end of each iteration.
        predicate, written = self._test({i: b.result(self.loop.initial[i]) for i in self.live})
        for ref, value in written.items():
            b.write(ref, value)
        self.carries = {i: self.carries[i] for i in self.live} | {_GOES_ON: Carried(b, "its condition", predicate)}
        self._carry_polled()
        return None

    def count_trips(self) -> bool:
        """False if the condition proves to write, so that the carries had to change."""
        self._trips = self._count()
        return self._trips is not None

    def fixed_points(self, trial: _Trial) -> dict[Any, FixedPoint]:
        """Those of all the carried variables, or none."""
        if trial.has_failed or _GOES_ON in self.carries:
            return {}
        found = {key: point for key, x in self._carried.items() if (point := x.fixed_point(self.b, self.varying))}
        return found if len(found) == len(self._carried) else {}

    def try_from(self, found: Mapping[Any, FixedPoint]) -> _Trial | None:
        """One trial, with the types that the loop had before. None unless they are a fixed point here too."""
        b, trips, self._is_tentative = self.b, self._trips, True
        count = trips.count if trips is not None and trips.is_exact else None
        symbols: dict[tuple[Dim, Dim], Symbol] = {}
        for key, point in found.items():
            if isinstance(key, VariableRef):
                if not b.is_initialised(key, latest=True):
                    return None
                self._trips = None  # the condition may read it
                if key not in self.carries:
                    self.carries[key] = Carried(b, key.owner.name, b.latest(key))
            if isinstance(carry := self.carries[key], Carried) and not carry.start_from(b, point, count, symbols):
                return None
        self.varying |= {symbol.dim: symbol for symbol in symbols.values()}
        with suppress(errors.OpError):
            if (trial := self.try_body()) is not None and not trial.has_failed and not self.revise(trial):
                return trial
        return None

    def try_body(self) -> _Trial | None:
        b, loop = self.b, self.loop
        if self._trips is None or self._tests_carry:
            self._trips = self._count()
        if (trips := self._trips) is None:
            return None
        counter = Symbol("i", 0, trips.count)
        with b.nested() as instrs:
            before = self._state(counter.dim)
            targets = {i: loop.results[i] for i in self.live} | self.kept
            outcome = lower_block_or_fail(b, loop.block, targets, self._enter(before))
            elements = {key: with_fixed_parts(b, element) for key, element in outcome.elements.items()}
            kept = {} if outcome.error else {i: elements.pop(i) for i in self.kept}
            after = before | elements | outcome.written
            if _GOES_ON in after and not outcome.error:
                after[_GOES_ON], written = self._test(after)
                after |= written
            local: set[Item] = {counter, *self._params, *self.varying.values(), *defined_by(instrs)}
            for key in self._carried:
                after[key] = covering(b, after[key], before[key], local)
        return _Trial(
            counter, trips, instrs, before, after, kept, local | defined_by(instrs), outcome.error is not None
        )

    def revise(self, trial: _Trial) -> bool:
        """Whether the trial showed the carries to be wrong."""
        b, carried = self.b, self._carried
        changed = {
            key
            for key, carry in carried.items()
            if carry.revise(b, trial.before[key], trial.after[key], trial.counter, trial.exact_count, trial.local)
        }
        unchanged = [(carry, trial.after[key]) for key, carry in carried.items() if key not in changed]
        resized = revise_sizes(b, unchanged, self.varying)
        written = [ref for ref in trial.after if ref not in self.carries]
        for ref in written:
            if not b.is_initialised(ref, latest=True):
                raise b.error(errors.UnimplementedError, f"initialise {ref.owner.name} before the loop that assigns it")
            self.carries[ref] = Carried(b, ref.owner.name, b.latest(ref))
        if written or (resized and any(isinstance(key, VariableRef) for key in carried)):
            self._trips = None  # the condition may read those variables
        return bool(changed or resized or written)

    def finish(self, trial: _Trial) -> dict[int, Element]:
        b, params = self.b, self._params
        initial = [x for carry in self._carried.values() for x in carry.values_of(b, carry.initial)]
        with b.resumed(trial.instrs):
            results = [x for key, carry in self._carried.items() for x in carry.values_of(b, trial.after[key])]
            results = [self._sized_as(x, param) for x, param in zip(results, params)]
        tape = Tape(trial.kept.values(), trial.instrs, trial.local, trial.counter)
        extra = [self._stack(item, trial) for item in tape.stored]
        if trial.exact_count is None:
            with b.resumed(trial.instrs):
                done = b.sizes(trial.counter.dim + 1)
            extra.append((b.sizes(0), Value(INT64, []), done))
        for start, param, result in extra:
            initial, params, results = [*initial, start], [*params, param], [*results, result]

        body = Region(tuple(params), tuple(trial.instrs), tuple(results))
        condition = None if trial.trips.is_exact else self._condition(trial.counter, params)
        varying = dict.fromkeys(self.varying[size] for x in params for size in x.shape if size in self.varying)
        values = dict(zip(params, b.loop(initial, body, trial.counter, trial.trips.count, condition, list(varying))))

        if (trips := trial.exact_count) is None:
            trips = bound(b, values[params[-1]], 0, None if trial.trips.count is None else trial.trips.count + 1)
        outputs = self._state(trips, values)
        for key, value in outputs.items():
            if isinstance(key, VariableRef) and isinstance(value, Value) and trial.after[key] is not trial.before[key]:
                b.write(key, value)
        stacks = {item: values[param] for item, (_, param, _) in zip(tape.stored, extra)}
        outputs |= {i: tape.history(trial.kept[i], stacks) if trial.kept else History() for i in self.kept}
        return outputs | {self.loop.trips.value_index: b.sizes(trips, INT32)}

    def _sized_as(self, x: Value, param: Value) -> Value:
        """`x`, with each size that does not vary written as the parameter's is."""
        shape = [new if old in self.varying else old for old, new in zip(param.shape, x.shape)]
        return self.b.slice(x, [0] * x.rank, shape)

    def _stack(self, item: Item, trial: _Trial) -> tuple[Value, Value, Value]:
        """A buffer that gets `item` from each iteration: its initial value, its parameter and its result."""
        b, index = self.b, trial.counter.dim
        with b.resumed(trial.instrs):
            x = as_value(b, as_part(item))
            needed = [index + 1 if trial.exact_count is None else trial.exact_count, *x.shape]
            grows = {axis: Symbol("s") for axis, size in enumerate(needed) if is_local(size, trial.local)}
            param = Value(x.dtype, [grows[axis].dim if axis in grows else size for axis, size in enumerate(needed)])
            result = buffers.with_row(b, buffers.with_room(b, param, needed), [index], x)
        self.varying |= {symbol.dim: symbol for symbol in grows.values()}
        return b.empty([0 if axis in grows else size for axis, size in enumerate(needed)], x.dtype), param, result

    def _condition(self, counter: Symbol, params: list[Value]) -> Region:
        own = {param: param.like() for param in params}
        # Where the count is used up the condition is not tested, so `counter` is in its range here too.
        with self.b.nested() as instrs:
            state: dict[Any, Any] = self._state(counter.dim, own)
            predicate = state[_GOES_ON] if _GOES_ON in state else self._test(state)[0]
        return Region(tuple(own.values()), tuple(instrs), (predicate,))
