"""The builder that lowers ops to tensor IR, threading each variable through as an SSA value."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.graph import Block
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.blocking import blocking_order, lets_others_run, orders_runs
from fuseflow.frontend.lowering.fed_forms import Derived
from fuseflow.frontend.lowering.pruning import Needed, prune
from fuseflow.frontend.lowering.rank_guesses import HostCall
from fuseflow.frontend.lowering.step_inputs import Input, StepInputs
from fuseflow.ir import Builder, Dim, Instr, Kind, Module, Origin, Region, Symbol, Value
from fuseflow.ir.dims import bounds, compounds_of
from fuseflow.ir.interpreter import interpret
from fuseflow.ir.known import MAX_KNOWN_SIZE

T = TypeVar("T")

MAX_SIZE_COMPOUNDS = 12  # quotients, minima and so on in a size that depends on data


@dataclass(frozen=True)
class VariableRef:
    """What a tensor that refers to a variable lowers to. Each op that uses it reads the variable anew."""

    owner: Operation


@dataclass
class Writes:
    """The writes to variables in one region. Each has a bit; an op sees those whose bits are among its ancestors'."""

    outer: Writes | None = None
    versions: dict[VariableRef, list[tuple[int, Value]]] = field(default_factory=dict)

    def final_values(self) -> dict[VariableRef, Value]:
        """The last value of each variable that was written here."""
        return {ref: versions[-1][1] for ref, versions in self.versions.items() if versions[-1][0]}


class NeedsFedValues(Exception):
    """Lowering must start again, with these feeds and these tensors that follow from feeds as constants."""

    def __init__(self, feeds: Sequence[Tensor], derived: Mapping[Tensor, Derived] | None = None) -> None:
        self.feeds, self.derived = feeds, derived or {}


class Lowering(Builder):
    """The builder that an op's lowering is given. `op` is that op."""

    op: Operation

    def __init__(self, inputs: StepInputs, fetches: Sequence[Tensor | Operation] = ()) -> None:
        super().__init__()
        self.inputs, self.fetches = inputs, fetches
        self.exclusive = False  # whether concurrent runs must take turns
        self.lowered: dict[Tensor, Any] = {}  # a Value, a VariableRef, or a family's own record of Values
        self.writes = Writes()
        self.holders: dict[Value, set[Operation]] = {}  # the variables that have had each value, in regions too
        self.waits_later = False  # whether the current op only makes its request now: see blocking.py
        self.asked: set[Operation] = set()  # the ops that have done so, and have yet to wait
        self.starts: list[tuple[Operation, int]] = []  # the top-level ops, each with its first instruction's position
        self.needed = Needed()  # at the top level
        self.first_operands: dict[Operation, Value] = {}
        # Whether host calls on different devices must keep the step's order. Take `a = p.dequeue()` of unknown rank and
        # `b = q.dequeue()`, which both ask early. If a's rank is guessed wrongly while another device waits for b, that
        # wait is cancelled, and the repeated run finds b's request gone. The same goes for an error that lowering has
        # put off (`_fail_after_host_calls`): it may come from the guess, so that must be tested first.
        self.hosts_in_order = False
        self.has_deferred_errors = False  # whether an error of lowering has become one of the runs that get there
        self.pins_reads = False  # whether an op of the current block may wait for other runs: see `pinned`
        self._given: set[Tensor | Operation] = {*inputs.feeds, *inputs.done}
        self._may_block = False
        self._ancestry: dict[Operation, int] = {}  # the bits of the writes that precede each op, its own included
        self._seen = 0  # those of the current op
        self._write_count = 0
        self._made: list[dict[Hashable, Any]] = [{}]  # what `once` remembers, for each open region

    # Ops

    def lower(self, targets: Iterable[Tensor | Operation], block: Block | None = None) -> None:
        """Emit the ops of `block` that `targets` need. Tensors of enclosing blocks must be in `lowered`."""
        outer = getattr(self, "op", None), self.origin, self._seen, self.pins_reads
        inherited = self._seen
        try:
            needed = prune(targets, self._given, block)
            self._may_block |= block is None and any(map(lets_others_run, needed.ops))
            self.needed = needed if block is None else self.needed
            waits = set(filter(orders_runs, needed.ops))
            self.pins_reads = bool(waits)
            order = blocking_order(needed, self.inputs.overlaps_python)
            last = {op: i for i, op in enumerate(order)}
            for i, op in enumerate(order):
                self.waits_later = i < last[op]
                self.hosts_in_order |= self.waits_later
                if block is None:
                    self.starts.append((op, len(self.instrs)))
                # What follows a wait starts from the variables as they then are, with all of this run's writes so far.
                self._lower_op(op, needed, inherited)
                self._ancestry[op] |= (1 << self._write_count) - 1 if op in waits else 0
        except errors.OpError:
            self.has_deferred_errors = True  # if lowering goes on at all
            raise
        finally:
            self.op, self.origin, self._seen, self.pins_reads = outer  # type: ignore[assignment]

    def _lower_op(self, op: Operation, needed: Needed, seen: int) -> None:
        for before in needed.before(op):
            if before not in self.inputs.feeds:
                seen |= self._ancestry.get(before.op if isinstance(before, Tensor) else before, 0)
        self.op, self._seen = op, seen
        self.origin = origin_of(op)
        definition = op.definition
        attrs = {name: op.attrs[name] for name in definition.attr_names}
        if "regions" in op.attrs:
            # It is told which outputs to give, and looks up the inputs that those need.
            given = definition.lower(self, frozenset(needed.outputs[op]), **attrs)
            results = [given.get(i) for i in range(len(op.outputs))]
        elif is_variable_snapshot(op):
            results = [self.lookup(op.inputs[0])]
        else:
            operands = [self.lookup(x) for x in op.inputs]
            operands = [x if i in definition.refs else self.dereference(x) for i, x in enumerate(operands)]
            if operands and isinstance(operands[0], Value):
                self.first_operands[op] = operands[0]
            results = definition.lower(self, *operands, **attrs)
        results = results if isinstance(results, (list, tuple)) else [] if results is None else [results]
        self.lowered.update(zip(op.outputs, map(self._with_short_sizes, map(self.pinned, results)), strict=True))
        if derived := self.inputs.derived:
            self.lowered.update((y, self.constant(derived[y].value)) for y in op.outputs if y in derived)
        self._ancestry[op] = self._seen

    def pinned(self, x: Any) -> Any:
        """A variable's value as it is here. In `a = v.read_value(); dequeue; a + v`, only `v` is loaded again."""
        if self.pins_reads and isinstance(x, Value) and x in self.holders:
            return self.emit("reshape", [x], x.dtype, x.shape)
        return x

    def lookup(self, tensor: Tensor) -> Any:
        """What a tensor has been lowered to."""
        if tensor not in self.inputs.feeds:
            return self.lowered[tensor]
        if tensor in self.inputs.fixed:
            return self.constant(self.inputs.fixed[tensor])
        return self.inputs.param(tensor, self.assumptions)

    def dereference(self, x: Any) -> Any:
        return self.read(x) if isinstance(x, VariableRef) else x

    def result(self, tensor: Tensor) -> Any:
        """A tensor's value for a fetch or a region's result. A reference is read as its own op left it."""
        seen, self._seen = self._seen, self._seen | self._ancestry.get(tensor.op, 0)
        try:
            return self.dereference(self.lookup(tensor))
        finally:
            self._seen = seen

    # Regions

    @contextmanager
    def resumed(self, instrs: list[Instr]) -> Iterator[list[Instr]]:
        self._made.append({})
        try:
            with super().resumed(instrs):
                yield instrs
        finally:
            self._made.pop()

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` emits, unless this region or one around it already has that under the same key."""
        for made in self._made:
            if key in made:
                return made[key]
        return self._made[-1].setdefault(key, make())

    # Variables

    def _version(self, ref: VariableRef, seen: int) -> Value | None:
        writes: Writes | None = self.writes
        while writes is not None:
            for bit, value in reversed(writes.versions.get(ref, ())):
                if not bit or bit & seen:
                    return value
            writes = writes.outer
        if not self.inputs.is_initialised(ref.owner):
            return None
        self.holders.setdefault(param := self.inputs.param(ref.owner, self.assumptions), {ref.owner})
        return param

    def _initialised(self, ref: VariableRef, value: Value | None) -> Value:
        if value is None:
            raise self.error(errors.FailedPreconditionError, f"Attempting to use uninitialized value {ref.owner.name}")
        return value

    def read(self, ref: VariableRef) -> Value:
        """The value after the writes that precede the current op by an edge; with none, that from before the step."""
        value = self._version(ref, self._seen)
        # With no value from before, the step's first write serves: an initial value may read others through a cond.
        writes: Writes | None = self.writes
        while value is None and writes is not None:
            value = next((written for _, written in writes.versions.get(ref, ())), None)
            writes = writes.outer
        return self._initialised(ref, value)

    def latest(self, ref: VariableRef) -> Value:
        """The value after every write so far. An update starts from this, so that none is lost."""
        return self._initialised(ref, self._version(ref, -1))

    def is_initialised(self, ref: VariableRef, latest: bool = False) -> bool:
        """Whether `read` (or `latest`) would succeed."""
        return self._version(ref, -1 if latest else self._seen) is not None

    def write(self, ref: VariableRef, value: Value, exclusive: bool = False) -> None:
        """Give a variable a value. `exclusive`, as `use_locking`, makes concurrent runs take turns."""
        producer = self.producers.get(value)
        if producer is None or producer.kind not in (Kind.UPDATE, Kind.CONTROL) or producer.origin != self.origin:
            value = self.emit("assign", [value], value.dtype, value.shape)
        bit = 1 << self._write_count
        self._write_count += 1
        self._seen |= bit
        self.exclusive |= exclusive
        self.writes.versions.setdefault(ref, []).append((bit, value))
        self.holders.setdefault(value, set()).add(ref.owner)

    def hidden_variable(self, initial: Callable[[], np.ndarray]) -> VariableRef:
        """A variable of the current op, such as a random counter. Each session makes it on first use."""
        self.inputs.hidden.add(self.op)
        if self.op not in self.inputs.variables:
            self.inputs.variables[self.op] = initial()
        return VariableRef(self.op)

    def advance(self, ref: VariableRef, step: Value, places: Value | None = None) -> Value:
        """Add to counters, or those at `places`, and give all as they were. No two runs get the same value."""
        if not self._may_block:
            before = self.latest(ref)
            after = before + step if places is None else self.scatter("add", before, step, places)
            self.write(ref, after, exclusive=True)
            return before
        # Other runs go on while this one is blocked, so the counter cannot wait for the end of the step.
        resources = self.inputs.resources
        if places is not None:
            step = self.scatter("add", self.zeros(self.inputs.variables[ref.owner].shape, step.dtype), step, places)
        return self.host(lambda amount: [resources.advance(ref.owner, amount)], [step], [(step.dtype, step.shape)])[0]

    @contextmanager
    def region_writes(self, carried: Mapping[VariableRef, Value] | None = None) -> Iterator[Writes]:
        """Keep the writes of a region apart. In it, the `carried` variables start with these values."""
        versions = {ref: [(0, value)] for ref, value in (carried or {}).items()}
        for ref, value in (carried or {}).items():
            self.holders.setdefault(value, set()).add(ref.owner)
        outer, seen, self.writes = self.writes, self._seen, Writes(self.writes, versions)
        try:
            yield self.writes
        finally:
            self.writes, self._seen = outer, seen

    # Host calls

    def host(
        self,
        function: Callable[..., Sequence[np.ndarray]],
        operands: Sequence[Value],
        types: Sequence[tuple[np.dtype, Sequence[Dim | None] | None]],
    ) -> tuple[Value, ...]:
        """As in the builder, but a shape may be None if even the rank is up to the call: see rank_guesses.py."""
        guess: tuple[int | None, ...] = ()
        if any(shape is None for _, shape in types):
            likely = operands[0].rank if operands else 0
            expected = self.inputs.ranks.get(self.op, (None,) * len(types))
            ranks = [likely if rank is None else rank for rank in expected]
            guess = tuple(rank if shape is None else None for rank, (_, shape) in zip(ranks, types))
            guess = self.inputs.guessed.setdefault(self.op, guess)
        ranked = [(t, [None] * (guess[i] or 0) if shape is None else shape) for i, (t, shape) in enumerate(types)]
        return super().host(HostCall(self.op, function, guess), operands, ranked)

    # Values that shape the program

    def _sources(self) -> dict[Value, Input]:
        return {value: source for source, value in self.inputs.params.items()}

    def _feeds_behind(self, x: Value) -> list[Tensor]:
        """The small feeds that would make `x` known, if that is all it takes."""
        sources = {value: feed for feed in self.inputs.feeds if (value := self.inputs.params.get(feed)) is not None}
        feeds: list[Tensor] = []
        pending, visited = [x], {x}
        while pending:
            value = pending.pop()
            if self.known(value) is not None:
                continue
            source, producer = sources.get(value), self.producers.get(value)
            if source is not None and self.inputs.feeds[source].size <= MAX_KNOWN_SIZE:
                feeds.append(source)
            elif producer is None or producer.regions or producer.has_effect:
                return []
            else:
                pending += set(producer.operands) - visited
                visited.update(producer.operands)
        return feeds

    def _derived(self, x: Value) -> Derived | None:
        """How `x` follows from feeds, unless that depends on sizes which vary."""
        instrs: dict[Instr, None] = {}
        params: dict[Value, None] = {}
        pending = [x]
        while pending:
            value = pending.pop()
            if (producer := self.producers.get(value)) is None:
                params[value] = None
            elif waiting := [y for y in producer.operands if y not in params and self.producers.get(y) not in instrs]:
                pending += [value, *waiting]
            else:
                instrs[producer] = None
        body, sources = Region(tuple(params), tuple(instrs), (x,)), self._sources()
        if body.captures or any(not isinstance(size, int) for param in params for size in param.shape):
            return None
        feeds = tuple(cast(Tensor, sources[param]) for param in params)
        (array,) = interpret(Module(body), [self.inputs.feeds[feed] for feed in feeds])
        return Derived(feeds, Module(body), np.array(array))

    def _request_for(self, x: Value) -> NeedsFedValues | None:
        """For the nearest tensors behind `x`: an axis has few values, though the feeds that it comes from have many."""
        tensors = {value: tensor for tensor, value in reversed(self.lowered.items()) if isinstance(value, Value)}
        sources, feeds, derived, pending = self._sources(), [], {}, [x]
        while pending:
            if self.known(value := pending.pop()) is not None:
                continue
            if isinstance(source := sources.get(value), Tensor):
                feeds.append(source)
            elif (tensor := tensors.get(value)) is None:
                pending += self.producers[value].operands
            elif tensor in self.inputs.derived or (found := self._derived(value)) is None:
                return None
            else:
                derived[tensor] = found
        return NeedsFedValues(feeds, derived)

    def static(self, x: Value, what: str) -> np.ndarray:
        """The elements of `x`, such as axes, which the program's form depends on. If they are fed, they are guarded."""
        array = self.known(x)
        if array is None and (feeds := self._feeds_behind(x)):
            raise self._request_for(x) or NeedsFedValues(feeds)
        if array is not None and array.dtype != x.dtype and all(map(self.assumptions.has_example, array.flat)):
            array = np.array([self.assumptions.fix(dim) for dim in array.flat], x.dtype).reshape(array.shape)
        if array is None or array.dtype != x.dtype:
            raise self.error(
                errors.UnimplementedError, f"{what} must be a constant or fed; here it is computed by the run"
            )
        return array

    def as_dims(self, x: Value, low: float = -math.inf) -> list[Dim]:
        # A fed size, like a fed shape, is compiled in until it is seen to change.
        feeds = self._feeds_behind(x) if self.known(x) is None else []
        if feeds and all(feed.dtype.is_integer and feed not in self.inputs.varying_values for feed in feeds):
            raise NeedsFedValues(feeds)
        # One value gives one symbol, so that `i < n` proves `i` to be inside an array of size `n`.
        bind = super().as_dims
        bound = self.once(("dims", x), lambda: bind(x, low))
        return list(bound) if all(bounds(dim)[0] >= low for dim in bound) else bind(x, low)

    def _abbreviated(self, size: Dim) -> Dim:
        """A new symbol for a size that has grown so involved that reasoning about it would take exponential time."""
        is_short = next(itertools.islice(compounds_of(size), MAX_SIZE_COMPOUNDS, None), None) is None
        if is_short or self.assumptions.has_example(size):
            return size

        def bind() -> Dim:
            high = bounds(size)[1]
            symbol = Symbol("d", 0, None if math.isinf(high) else int(high) + 1)
            self.append(Instr("bind", (self.sizes(size),), (), defines=(symbol,), origin=self.origin))
            return symbol.dim

        return self.once(("size", size), bind)

    def _with_short_sizes(self, result: Any) -> Any:
        if not isinstance(result, Value) or all(isinstance(size, int) for size in result.shape):
            return result
        return self.slice(result, [0] * result.rank, [*map(self._abbreviated, result.shape)])

    def as_shape(self, x: Value) -> list[Dim]:
        """`as_dims` for sizes: none may be negative."""
        message = "sizes must not be negative, but they are {}"
        if self.known(x) is None:
            self.check(x >= 0, message, x)
        shape = self.as_dims(x, 0)
        for size in shape:
            self.require_at_most(0, size, message, shape)
        return shape


def origin_of(op: Operation) -> Origin:
    return Origin(op.type, op.name, *op.source, op)


def is_variable_snapshot(op: Operation) -> bool:
    """Whether this is the `v/read` op that stands for a variable wherever it is used as a tensor."""
    return op.type == "Identity" and op.inputs[0].op.type == "VariableV2" and op.name == f"{op.inputs[0].op.name}/read"


def variable_behind(tensor: Tensor) -> Operation | None:
    """The op of the variable that a tensor stands for, if it does."""
    op = tensor.op.inputs[0].op if is_variable_snapshot(tensor.op) else tensor.op
    return op if op.type == "VariableV2" else None
