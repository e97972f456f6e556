"""A Plan: the buffers of a step, and the commands that a back end walks to run it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fuseflow.ir.dims import Dim, Symbol, proves_le
from fuseflow.ir.forms import Form
from fuseflow.ir.program import INT64, STRING, Instr, Origin, Value
from fuseflow.ir.stages import LoopNest, RowRoutine, Stage


def held_as(dtype: np.dtype) -> np.dtype:
    """Buffers hold a string as its number in a table that lasts for the run. The empty string is 0."""
    return INT64 if dtype == STRING else dtype


def bytes_of(value: Value) -> Dim:
    return value.size * held_as(value.dtype).itemsize


class Space(Enum):
    ARGUMENT = auto()
    OUTPUT = auto()  # made by the caller before the run, for a result whose size is known then
    CONSTANT = auto()
    SLOT = auto()  # a temporary, which keeps its memory between runs and grows when asked
    STAGING = auto()  # host memory that a GPU can reach; its back end adds these

    __hash__ = object.__hash__  # buffers are looked up all the time, and an Enum's own is written in Python


class Buffer(NamedTuple):
    space: Space
    number: int


class Placed(NamedTuple):
    buffer: Buffer
    value: Value


class Pointer(NamedTuple):
    """A stage's buffer. If `row_bytes` is not 0, it holds only the running block's rows, in that thread's scratch."""

    buffer: Buffer
    offset: Dim = 0  # bytes
    row_bytes: Dim = 0


@dataclass(frozen=True)
class StageCall:
    """A stage, and the buffers that it is given."""

    stage: Stage
    pointers: tuple[Pointer, ...]
    scale: Dim  # the stage's rows for each `span` rows of the kernel
    origin: Origin | None = None
    apart: str = ""  # why it is not in one kernel with what it reads from, for reports
    span: Dim = 1  # those rows of the stage run with the block in which their span ends. On a GPU it is always 1

    @property
    def touched(self) -> set[Buffer]:
        return {pointer.buffer for pointer in self.pointers}

    @property
    def written(self) -> set[Buffer]:
        if isinstance(self.stage, LoopNest):
            return {self.pointers[store.buffer].buffer for store in self.stage.stores}
        return {pointer.buffer for pointer in self.pointers[1 if isinstance(self.stage, RowRoutine) else -1 :]}


@dataclass(frozen=True)
class Kernel:
    """Stages run one after another on each `block` of `rows`. Blocks are independent of each other."""

    calls: tuple[StageCall, ...]
    rows: Dim
    block: Dim
    scratch_bytes: Dim = 0  # for each thread

    @property
    def is_whole(self) -> bool:
        """Whether it is known to be one block."""
        return proves_le(self.rows, self.block)

    @property
    def work(self) -> Dim:
        return sum(call.stage.work for call in self.calls)


@dataclass(frozen=True)
class Reserve:
    """Make a slot at least this large. Its contents are then undefined."""

    slot: Buffer
    size: Dim


@dataclass(frozen=True)
class Swap:
    """Two slots exchange their memory."""

    first: Buffer
    second: Buffer


@dataclass(frozen=True)
class Bind:
    """A symbol takes the int64 in a buffer."""

    symbol: Symbol
    source: Buffer


@dataclass(frozen=True)
class SetSizes:
    """Symbols take the values of expressions, all at once."""

    sizes: tuple[tuple[Symbol, Dim], ...]


@dataclass(frozen=True)
class Check:
    instr: Instr
    condition: Buffer
    details: tuple[Placed | Instr, ...]  # an Instr is a `dims`, evaluated only if the check fails
    finished: int  # how many of `Plan.order` have been computed by now
    kept: tuple[tuple[int, Placed], ...] = ()  # see Instr.kept


@dataclass(frozen=True)
class Host:
    """Call Python. It reserves the slots of its results itself."""

    instr: Instr
    operands: tuple[Placed, ...]
    results: tuple[Buffer, ...]


@dataclass(frozen=True)
class Branch:
    condition: Buffer
    if_true: tuple[Command, ...]
    if_false: tuple[Command, ...]


@dataclass(frozen=True)
class Loop:
    """While `counter < count` (if any) and `test` leaves true in `condition` (if any), run `body`."""

    counter: Symbol
    count: Dim | None
    test: tuple[Command, ...]
    condition: Buffer | None
    body: tuple[Command, ...]


Command: TypeAlias = Kernel | Reserve | Swap | Bind | SetSizes | Check | Host | Branch | Loop


@dataclass(frozen=True)
class Plan:
    symbols: tuple[Symbol, ...]
    params: tuple[Value, ...]
    outputs: tuple[Value, ...]
    constants: tuple[np.ndarray, ...]
    slot_count: int
    commands: tuple[Command, ...]
    results: tuple[Placed, ...]
    order: tuple[int, ...]  # the positions of the results, in the order that they are computed
    variables: tuple[int, ...] = ()  # the positions of the parameters that it loads or stores
    forms: tuple[Form, ...] = ()  # what its last parameters are, which are not the module's
    # What back ends have made of it. They keep only what can be pickled, and is right in any process.
    translations: dict[Hashable, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    @property
    def has_strings(self) -> bool:
        hosts = (command.instr for command in walk(self.commands) if isinstance(command, Host))
        made = (result for host in hosts for result in host.results)
        return any(value.dtype == STRING for value in (*self.params, *made))


def walk(commands: tuple[Command, ...]) -> Iterator[Command]:
    for command in commands:
        yield command
        if isinstance(command, Branch):
            yield from walk(command.if_true + command.if_false)
        elif isinstance(command, Loop):
            yield from walk(command.test + command.body)
