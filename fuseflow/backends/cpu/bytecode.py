"""Translates a Plan into the words that the native walker runs.

The walker has a file of 64-bit registers, which hold constants, sizes and addresses alike. An instruction is four
words: an `Op` and three operands, which are registers unless its comment says otherwise.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Hashable, Iterable
from enum import IntEnum
from typing import NamedTuple

from fuseflow.backends.cpu.branches import Branches, with_branches
from fuseflow.backends.cpu.routines import Invocation, Routine
from fuseflow.ir import Dim, Expr, dims
from fuseflow.ir import plan as p
from fuseflow.ir.dims import Atom, Compound
from fuseflow.ir.stages import Stage

HUGE = 2**62  # sizes stop growing here, where no allocation can succeed
MAX_ARGUMENTS = 2048  # of one stage
FUEL = 2**27  # operations on elements between returns to Python from a loop, so that Ctrl-C is seen
ITERATION_WORK = 1000
BRANCHES = -1  # in place of a number of calls


class Op(IntEnum):
    ADD = 0  # a = b + c, and so on
    MULTIPLY = 1
    FLOOR_DIVIDE = 2
    MODULO = 3
    MINIMUM = 4
    MAXIMUM = 5
    LOAD = 6  # a = the word at address b
    LOAD_BYTE = 7
    JUMP = 8  # to the position a, if b <= c
    LAUNCH = 9  # the kernel described at the position a of `launches`
    EXIT = 10  # return the number a, and go on from here when called again


_COMPOUND_OPS = {"//": Op.FLOOR_DIVIDE, "%": Op.MODULO, "min": Op.MINIMUM, "max": Op.MAXIMUM}
RESUME = 0  # the register that holds where to go on. The addresses of the arguments, then of the outputs, follow it


class Side(NamedTuple):
    """One side of the branches on a condition. Its register is 0 until those of its routines have been filled."""

    condition: p.Buffer
    is_true: bool


class Bytecode:
    """A launch is described by its rows, block, scratch bytes and number of calls, then by each call.

    A call is its routine, scale, span, number of arguments and of parameters, then (base, offset, row bytes) for each
    argument, then the parameters. Nothing here is an address: whoever runs it fills the registers of `routines`.
    Where each block is a run of whole kernels, `BRANCHES` is followed by the bounds of each run in a list, and by that
    list: the distances to the kernels' own descriptions.
    """

    def __init__(self, plan: p.Plan, bind: Callable[[Stage], Invocation]) -> None:
        self.routines: dict[str, Routine] = {}  # by their names, which are those of their registers too
        self.sides: dict[Side, dict[str, Routine]] = {}  # the routines that only a run which goes there needs
        self._needed = self.routines
        self._bind = bind
        self._bound: dict[Hashable, Invocation] = {}
        self.words: list[int] = []
        self.launches: list[int] = []
        self.registers = [0]  # their first values
        self.named: dict[Hashable, int] = {}
        # What Python is to do at each exit but the last, which returns 0. None is only a pause.
        self.exits: list[p.Reserve | p.Check | p.Host | Side | None] = [None]
        self._known: dict[Dim, int] = {}  # the expressions that the current command has worked out
        self._loop_depth = 0
        self.has_blocks = False  # that threads could share
        for space, values in ((p.Space.ARGUMENT, plan.params), (p.Space.OUTPUT, plan.outputs)):
            for number in range(len(values)):
                self.register(p.Buffer(space, number))
        # Python may ask for these too.
        for number in range(len(plan.constants)):
            self.register(p.Buffer(p.Space.CONSTANT, number))
        for symbol in plan.symbols:
            self.register(symbol)
        for slot in (p.Buffer(p.Space.SLOT, number) for number in range(plan.slot_count)):
            self.register(slot)
            self.capacity(slot)
        self._commands(plan.commands)
        end = len(self.words)
        self._emit(Op.EXIT, 0)
        self._emit(Op.JUMP, end, 0, 0)  # so that a run which has ended can be asked again
        del self._bind, self._bound, self._needed  # what remains can be pickled

    def register(self, name: Hashable, initial: int = 0) -> int:
        """The register of a buffer's address, of a symbol, or of anything else."""
        if name not in self.named:
            self.named[name] = len(self.registers)
            self.registers.append(initial)
        return self.named[name]

    def exit_before(self, position: int) -> int:
        """The number of the exit after which the walker goes on at this position; 0 at the start and at the end."""
        return self.words[position - 3] if position else 0

    def capacity(self, slot: p.Buffer) -> int:
        return self.register(("capacity", slot))

    def formula(self, sizes: Iterable[Dim]) -> tuple[int, list[int]]:
        """Adds code that works out some sizes and returns, for a caller that has no Python to do so.

        It gives the position to walk from, or 0 if there is nothing to work out, and the registers of the sizes.
        """
        self._known, start = {}, len(self.words)
        registers = [*map(self._value, sizes)]
        if len(self.words) == start:
            return 0, registers
        self._emit(Op.EXIT, 0)
        return start, registers

    def _emit(self, op: Op, a: int, b: int = 0, c: int = 0) -> int:
        self.words += [op, a, b, c]
        return len(self.words) - 3

    def _computed(self, op: Op, b: int, c: int = 0) -> int:
        self.registers.append(0)
        self._emit(op, len(self.registers) - 1, b, c)
        return len(self.registers) - 1

    def _move(self, target: int, source: int) -> None:
        self._emit(Op.ADD, target, source, self._value(0))

    def _atom(self, atom: Atom) -> int:
        if not isinstance(atom, Compound):
            return self.register(atom)
        if atom.dim not in self._known:
            self._known[atom.dim] = self._computed(
                _COMPOUND_OPS[atom.op], self._value(atom.left), self._value(atom.right)
            )
        return self._known[atom.dim]

    def _value(self, dim: Dim) -> int:
        if not isinstance(dim, Expr):
            return self.named.get(dim) or self.register(dim, max(-HUGE, min(dim, HUGE)))
        if dim not in self._known:
            terms = []
            for monomial, coefficient in dims.sorted_terms(dim):
                factors = [*map(self._atom, monomial), *[self._value(coefficient)] * (coefficient != 1 or not monomial)]
                terms.append(functools.reduce(functools.partial(self._computed, Op.MULTIPLY), factors))
            self._known[dim] = functools.reduce(functools.partial(self._computed, Op.ADD), terms)
        return self._known[dim]

    def _jump_if(self, less: int, greater: int) -> int:
        """Gives the place of the jump's target, for `_land`."""
        return self._emit(Op.JUMP, 0, less, greater)

    def _jump_if_false(self, condition: p.Buffer) -> int:
        return self._jump_if(self._computed(Op.LOAD_BYTE, self.register(condition)), self._value(0))

    def _land(self, jump: int) -> None:
        self.words[jump] = len(self.words)

    def _exit(self, reason: p.Reserve | p.Check | p.Host | Side | None) -> None:
        self._emit(Op.EXIT, len(self.exits))
        self.exits.append(reason)

    def _commands(self, commands: Iterable[p.Command]) -> None:
        self._known = {}
        for command in with_branches(commands):
            self._command(command)
            if not isinstance(command, (p.Kernel, Branches, p.Reserve, p.Swap, p.Check)):
                self._known = {}
        self._known = {}

    def _command(self, command: p.Command | Branches) -> None:
        match command:
            case Branches(runs):
                self._launch_branches(runs)
            case p.Kernel():
                self._launch(command)
            case p.Reserve(slot, size):
                enough = self._jump_if(self._value(size), self.capacity(slot))
                self._exit(command)
                self._land(enough)
            case p.Swap(first, second):
                for register_of in (self.register, self.capacity):
                    kept = self._computed(Op.ADD, register_of(first), self._value(0))
                    self._move(register_of(first), register_of(second))
                    self._move(register_of(second), kept)
            case p.Bind(symbol, source):
                self._emit(Op.LOAD, self.register(symbol), self.register(source))
            case p.SetSizes(sizes):
                values = [self._computed(Op.ADD, self._value(size), self._value(0)) for _, size in sizes]
                for (symbol, _), value in zip(sizes, values):
                    self._move(self.register(symbol), value)
            case p.Check():
                holds = self._jump_if(self._value(1), self._computed(Op.LOAD_BYTE, self.register(command.condition)))
                self._exit(command)
                self._land(holds)
            case p.Host():
                for symbol in command.instr.defines:
                    self.register(symbol)
                self._exit(command)
            case p.Branch(condition, if_true, if_false):
                otherwise = self._jump_if_false(condition)
                self._side(Side(condition, True), if_true)
                done = self._jump_if(0, 0)
                self._land(otherwise)
                self._side(Side(condition, False), if_false)
                self._land(done)
            case p.Loop():
                self._loop(command)

    def _side(self, side: Side, commands: tuple[p.Command, ...]) -> None:
        outer = self._needed
        if any(isinstance(command, p.Kernel) for command in p.walk(commands)):
            self._needed = self.sides.setdefault(side, {})
            linked = self._jump_if(self._value(1), self.register(side))
            self._exit(side)
            self._land(linked)
        self._commands(commands)
        self._needed = outer

    def _loop(self, loop: p.Loop) -> None:
        counter, fuel = self.register(loop.counter), self.register("fuel", FUEL)
        count = self._value(HUGE if loop.count is None else loop.count)
        self._move(counter, self._value(0))
        top, ends = len(self.words), [self._jump_if(count, counter)]
        self._loop_depth += 1
        self._commands(loop.test)
        if loop.condition is not None:
            ends.append(self._jump_if_false(loop.condition))
        self._commands(loop.body)
        self._loop_depth -= 1
        self._emit(Op.ADD, counter, counter, self._value(1))
        kernels = (command for command in p.walk(loop.test + loop.body) if isinstance(command, p.Kernel))
        work = sum(work for kernel in kernels if not isinstance(work := kernel.work, Expr))
        self._emit(Op.ADD, fuel, fuel, self._value(-work - ITERATION_WORK))
        self._emit(Op.JUMP, top, self._value(0), fuel)
        self._move(fuel, self._value(FUEL))
        self._exit(None)
        self._emit(Op.JUMP, top, 0, 0)
        for end in ends:
            self._land(end)

    def _invocation(self, stage: Stage) -> Invocation:
        if (invocation := self._bound.get(key := (stage.digest, stage.sizes))) is None:
            invocation = self._bound[key] = self._bind(stage)
        for routine in invocation.routines:
            self._needed[routine.name] = routine
        return invocation

    def _describe(self, kernel: p.Kernel) -> int:
        """Gives the position of the description in `launches`."""
        value, zero = self._value, self._value(0)
        words = [value(kernel.rows), value(kernel.block), value(kernel.scratch_bytes), len(kernel.calls)]
        for call in kernel.calls:
            invocation = self._invocation(call.stage)
            own, *called = (self.register(routine.name) for routine in invocation.routines)
            arguments = [(value(size), zero, zero) for size in invocation.sizes]
            arguments += [
                (self.register(buffer), value(offset), value(width)) for buffer, offset, width in call.pointers
            ]
            arguments += [(routine, zero, zero) for routine in called]
            assert len(arguments) <= MAX_ARGUMENTS
            words += [own, value(call.scale), value(call.span), len(arguments), len(invocation.parameters)]
            words += [word for triple in arguments for word in triple]
            words += map(value, invocation.parameters)
        self.launches += words
        return len(self.launches) - len(words)

    def _launch(self, kernel: p.Kernel) -> None:
        self._emit(Op.LAUNCH, self._describe(kernel))
        self.has_blocks |= not kernel.is_whole
        if self._loop_depth and isinstance(kernel.work, Expr):  # the loop itself counts fixed work
            self._emit(Op.ADD, self.register("fuel"), self.register("fuel"), self._value(-kernel.work))

    def _launch_branches(self, runs: list[list[p.Kernel]]) -> None:
        positions = [self._describe(kernel) for run in runs for kernel in run]
        start, first = len(self.launches), 5 + len(runs)
        self.launches += [self._value(len(runs)), self._value(1), self._value(0), BRANCHES]
        self.launches += itertools.accumulate(map(len, runs), initial=first)
        self.launches += [position - start for position in positions]
        self._emit(Op.LAUNCH, start)
        self.has_blocks = True
