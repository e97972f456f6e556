"""Turns a Plan's kernels into launches. Kernels that share no buffer go into one, each with its own range of blocks.

The device does not stop for a check. The next launch tests it first and, if it fails, notes its number in the status
word; from then on every launch returns at once.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from fuseflow.backends.cuda.kernel import Kernel
from fuseflow.backends.cuda.loops import ChainOfNests
from fuseflow.backends.cuda.matrices import as_gemm
from fuseflow.backends.cuda.products import TiledProduct
from fuseflow.backends.indexing import evaluate, index_type
from fuseflow.ir import Dim, dims
from fuseflow.ir import plan as p
from fuseflow.ir.program import BOOL, INT32, INT64
from fuseflow.ir.stages import Product
from fuseflow.ir.target import Target

MAX_STAGES = 48  # in one launch; the assembler's time grows faster than a kernel
MAX_POINTERS = 400  # a launch has 4 KB of parameters
STATUS, HOST_STATUS = "status", "host status"  # the word on the device, and its copy where the host sees it

Part: TypeAlias = ChainOfNests | TiledProduct


class CheckNumber(NamedTuple):
    """An argument: the number that the run has given to this check, on this pass through it."""

    check: int  # its id


@dataclass(eq=False)
class Launch:
    text: str  # LLVM IR
    arguments: tuple[Hashable, ...]
    blocks: Dim
    calls: tuple[p.StageCall, ...]
    function: Any = None  # once loaded


def _touched_by(calls: Iterable[p.StageCall]) -> set[p.Buffer]:
    return {buffer for call in calls for buffer in call.touched}


def _conflict(first: Sequence[p.StageCall], second: Sequence[p.StageCall]) -> bool:
    pairs = ((first, _touched_by(second)), (second, _touched_by(first)))
    return any(call.written & others for calls, others in pairs for call in calls)


def _fits(calls: Sequence[p.StageCall]) -> bool:
    return len(calls) <= MAX_STAGES and len({pointer for call in calls for pointer in call.pointers}) <= MAX_POINTERS


def _emit_gate(kernel: Kernel, checks: Sequence[p.Check]) -> None:
    code = kernel.code
    with code.when(code.load(kernel.argument(STATUS), INT64).ne(0)):
        code.finish()
    for check in checks:
        with code.when(~code.load(kernel.argument(p.Pointer(check.condition)), BOOL)):
            for status in (STATUS, HOST_STATUS):
                code.store(kernel.argument(status), kernel.argument(CheckNumber(id(check)), INT64))
            code.finish()


class Launcher:
    def __init__(
        self, new_kernel: Callable[[], Kernel], target: Target, wants_library: Callable[[Product], bool]
    ) -> None:
        self.new_kernel, self.target, self.wants_library = new_kernel, target, wants_library
        self.launches: list[Launch] = []
        self._commands: list[Any] = []
        self._parts: list[Part] = []
        self._checks: list[p.Check] = []  # that no launch has tested yet
        self._may_have_failed = False

    @property
    def _calls(self) -> list[p.StageCall]:
        return [call for part in self._parts for call in part.calls]

    def translate(self, commands: Sequence[p.Command]) -> tuple[Any, ...]:
        """The commands, with a `Launch` or a `Gemm` in place of the kernels."""
        outer, self._commands = self._commands, []
        for command in commands:
            if isinstance(command, p.Kernel):
                self._add_kernel(command)
                continue
            if isinstance(command, p.Check) or (
                isinstance(command, p.Reserve) and command.slot in _touched_by(self._calls)
            ):
                self._flush(checks=False)
            elif not isinstance(command, p.Reserve):
                self._flush()
            if isinstance(command, p.Check):
                self._checks.append(command)
            elif isinstance(command, p.Branch):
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
        elif self.wants_library(call.stage) and (gemm := as_gemm(call, call.stage)):
            if _conflict(self._calls, [call]):
                self._flush()
            self._commands.append(gemm)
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
        if not self._parts and not (checks and self._checks):
            return
        kernel = self.new_kernel()
        self._may_have_failed |= bool(self._checks)
        if self._may_have_failed:
            _emit_gate(kernel, self._checks)
        code, block = kernel.code, kernel.block
        for part in self._parts:
            count = evaluate(code, part.blocks, kernel.sizes(dims.symbols_of(part.blocks)), index_type(part.blocks)).to(
                INT32
            )
            with code.when(block < count):
                part.emit(kernel, block)
                code.finish()
            block = block - count
        blocks = dims.maximum(sum(part.blocks for part in self._parts), int(bool(self._checks)))
        self.launches.append(Launch(kernel.source.text(), tuple(kernel.arguments), blocks, tuple(self._calls)))
        self._commands.append(self.launches[-1])
        self._parts, self._checks = [], []
