"""Turns a Plan's kernels into launches. Kernels that share no buffer go into one, each with its own range of blocks.

The device does not stop for a check. The next launch tests it first and, if it fails, notes its number in the status
word; from then on every launch returns at once.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from fuseflow.backends.code import POINTER
from fuseflow.backends.cuda.kernel import MAX_BLOCKS, MAX_PARAMETERS, VECTOR_BYTES, Kernel
from fuseflow.backends.cuda.loops import ChainOfNests
from fuseflow.backends.cuda.products import TiledProduct
from fuseflow.backends.indexing import evaluate, index_type
from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.program import BOOL, INT32, INT64
from fuseflow.ir.stages import Product
from fuseflow.ir.target import Target

if TYPE_CHECKING:
    from fuseflow.backends.cuda.device import Action

MAX_STAGES = 48  # in one launch; the assembler's time grows faster than a kernel
MAX_CHECKS = 48  # that one launch tests. Each takes two parameters
MAX_OPERANDS = MAX_PARAMETERS - 2 * MAX_CHECKS - 16  # pointers and sizes; the rest are for the status, and for rows
STATUS, HOST_STATUS = "status", "host status"  # the word on the device, and its copy where the host sees it
WORKSPACE = p.Buffer(p.Space.SLOT, -1)  # the libraries'. As a slot, it is shared with the session's other steps

Part: TypeAlias = ChainOfNests | TiledProduct


class CheckNumber(NamedTuple):
    """An argument: the number that the run has given to this check, on this pass through it."""

    check: int  # its id


class Run(Protocol):
    """What a launch needs of the run that makes it."""

    def evaluate(self, dim: Dim) -> int: ...

    def word(self, argument: Hashable) -> int:
        """An address or a size."""


class StepRun(Run, Protocol):
    def workspace(self, size: int) -> int:
        """The address of memory that is free for the time of one call."""


class FixedRun:
    """A run outside any step, as for a trial."""

    def __init__(self, words: Mapping[Any, int]) -> None:
        self.words = words

    def evaluate(self, dim: Dim) -> int:
        return dims.evaluate(dim, self.words)

    def word(self, argument: Hashable) -> int:
        return self.words[argument]


class Launch:
    """`key` is the same for launches that have the same code. It is quick to make, and the code is not."""

    function: Any = None  # once loaded

    def __init__(self, parts: Sequence[Part], checks: Sequence[p.Check] = (), is_gated: bool = False) -> None:
        self.parts, self.checks, self.is_gated = parts, checks, is_gated
        self.calls = [call for part in parts for call in part.calls]
        self.blocks = dims.maximum(dims.total(part.blocks for part in parts), int(bool(checks)))
        self.arguments: dict[Hashable, np.dtype] = {}  # in the order of the kernel's parameters
        self.key = repr(self._outline())

    def _outline(self) -> list[Any]:
        """All that the code depends on, with each argument as its position."""
        positions: dict[Hashable, int] = {}

        def number(argument: Hashable, dtype: np.dtype = POINTER) -> int:
            self.arguments.setdefault(argument, dtype)
            return positions.setdefault(argument, len(positions))

        def show(dim: Dim) -> str:
            return dims.format_dim(dim, lambda symbol: f"a{number(symbol, INT64)}")

        outline: list[Any] = [[*map(number, (STATUS, HOST_STATUS) if self.is_gated else ())]]
        outline += [(number(p.Pointer(x.condition)), number(CheckNumber(id(x)), INT64)) for x in self.checks]
        for part in self.parts:
            for call in part.calls:
                pointers = [(number(pointer), pointer.offset % VECTOR_BYTES == 0) for pointer in call.pointers]
                outline.append((call.stage.digest, pointers, [show(symbol.dim) for symbol in call.stage.sizes]))
            outline.append((show(part.blocks), part.outline(show)))
        # Index expressions are simplified by what is known of their symbols, which may be bounded by other symbols.
        symbols = [argument for argument in self.arguments if isinstance(argument, Symbol)]
        for symbol in symbols:
            limit = 0 if symbol.limit is None else symbol.limit
            symbols.extend([other for other in dims.sorted_symbols(limit) if other not in symbols])
            outline.append((symbol.low, symbol.high, dims.format_dim(limit, lambda x: f"s{symbols.index(x)}")))
        return outline

    def write(self, kernel: Kernel) -> Kernel:
        """Fills in a kernel that was made for `arguments`."""
        code, block = kernel.code, kernel.block
        if self.is_gated:
            _emit_gate(kernel, self.checks)
        for part in self.parts:
            sizes = kernel.sizes(dims.symbols_of(part.blocks))
            count = evaluate(code, part.blocks, sizes, index_type(part.blocks)).to(INT32)
            with code.when(block < count):
                part.emit(kernel, block)
                code.finish()
            block = block - count
        return kernel

    def actions(self, run: Run) -> list[Action]:
        if (blocks := run.evaluate(self.blocks)) > MAX_BLOCKS:
            raise MemoryError(f"a kernel needs {blocks} blocks of threads")
        function, words = self.function, np.array([*map(run.word, self.arguments)], INT64)
        return [lambda stream: stream.launch(function, blocks, words)] if blocks > 0 else []


class LibraryCall(ABC):
    """A product that is left to a library, except at sizes for which our own kernel must serve."""

    launches: Sequence[Launch] = ()  # to be loaded with the step's own

    def __init__(self, call: p.StageCall, stage: Product, target: Target) -> None:
        self.call, self.stage, self.own = call, stage, Launch([TiledProduct(call, stage, target)])

    @abstractmethod
    def actions(self, run: StepRun) -> list[Action]: ...


def _touched_by(calls: Iterable[p.StageCall]) -> set[p.Buffer]:
    return {buffer for call in calls for buffer in call.touched}


def _conflict(first: Sequence[p.StageCall], second: Sequence[p.StageCall]) -> bool:
    pairs = ((first, _touched_by(second)), (second, _touched_by(first)))
    return any(call.written & others for calls, others in pairs for call in calls)


def _fits(calls: Sequence[p.StageCall]) -> bool:
    operands = {operand for call in calls for operand in (*call.pointers, *call.stage.sizes)}
    return len(calls) <= MAX_STAGES and len(operands) <= MAX_OPERANDS


def _emit_gate(kernel: Kernel, checks: Sequence[p.Check]) -> None:
    code, arguments = kernel.code, kernel.arguments
    with code.when(code.load(arguments[STATUS], INT64).ne(0)):
        code.finish()
    for check in checks:
        with code.when(~code.load(arguments[p.Pointer(check.condition)], BOOL)):
            for status in (STATUS, HOST_STATUS):
                code.store(arguments[status], arguments[CheckNumber(id(check))])
            code.finish()


class Launcher:
    def __init__(
        self, target: Target, library_call: Callable[[p.StageCall], LibraryCall | None] = lambda call: None
    ) -> None:
        self.target, self.library_call = target, library_call
        self.launches: list[Launch] = []
        self._commands: list[Any] = []
        self._parts: list[Part] = []
        self._checks: list[p.Check] = []  # that no launch has tested yet
        self._may_have_failed = False

    @property
    def _calls(self) -> list[p.StageCall]:
        return [call for part in self._parts for call in part.calls]

    def translate(self, commands: Sequence[p.Command]) -> tuple[Any, ...]:
        """The commands, with a `Launch` or a `LibraryCall` in place of the kernels."""
        outer, self._commands = self._commands, []
        for command in commands:
            if isinstance(command, p.Kernel):
                self._add_kernel(command)
                continue
            if isinstance(command, p.Check):
                self._flush(checks=len(self._checks) >= MAX_CHECKS)
                self._checks.append(command)
            elif not isinstance(command, p.Reserve):
                self._flush()
            elif command.slot in _touched_by(self._calls):
                self._flush(checks=False)
            if isinstance(command, p.Branch):
                command = p.Branch(command.condition, *map(self.translate, (command.if_true, command.if_false)))
            elif isinstance(command, p.Loop):
                self._may_have_failed |= any(isinstance(inner, p.Check) for inner in p.walk((command,)))
                command = replace(command, test=self.translate(command.test), body=self.translate(command.body))
            self._commands.append(command)
        self._flush()
        translated, self._commands = self._commands, outer
        return tuple(translated)

    def _add_kernel(self, kernel: p.Kernel) -> None:
        call = kernel.calls[0]
        if not isinstance(call.stage, Product):
            start = 0
            for end in range(1, len(kernel.calls) + 1):
                if end == len(kernel.calls) or not _fits(kernel.calls[start : end + 1]):
                    self._add(ChainOfNests(kernel.calls[start:end], kernel.rows, self.target))
                    start = end
        # A library goes on after a failed check, so it must not be the one to write a variable.
        elif call.pointers[-1].buffer.space is not p.Space.ARGUMENT and (left_to := self.library_call(call)):
            if _conflict(self._calls, [call]):
                self._flush()
            self._commands.append(left_to)
            self.launches += left_to.launches
        else:
            self._add(TiledProduct(call, call.stage, self.target))

    def _add(self, part: Part) -> None:
        conditions = {check.condition for check in self._checks}
        if any(call.written & conditions for call in part.calls):
            self._flush()
        elif _conflict(self._calls, part.calls) or not _fits([*self._calls, *part.calls]):
            self._flush(checks=False)
        self._parts.append(part)

    def _flush(self, checks: bool = True) -> None:
        """Launches the waiting parts; or, if there are none, just the test of any waiting `checks`."""
        if self._parts or (checks and self._checks):
            self._may_have_failed |= bool(self._checks)
            self.launches.append(Launch(self._parts, self._checks, self._may_have_failed))
            self._commands.append(self.launches[-1])
            self._parts, self._checks = [], []
