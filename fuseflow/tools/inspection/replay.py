"""Keeps what went into a compiled run, so that the interpreter can repeat it without calling the host again."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Instr, Module, Origin, Region, Symbol
from fuseflow.ir.executable import Executable, Runner, Turn
from fuseflow.ir.interpreter import Interpreter
from fuseflow.runtime.variables import on_host
from fuseflow.tools.display.wording import printable
from fuseflow.tools.inspection.sources import op_label


class Departure(Exception):
    """A replay called the host more often than the run did."""


class _HostCall(NamedTuple):
    operands: list[np.ndarray]
    results: list[np.ndarray]


@dataclass
class _Tape:
    """The host calls of a run. With `source`, their results are taken from that tape."""

    source: _Tape | None = None
    calls: defaultdict[_Taped, list[_HostCall]] = field(default_factory=lambda: defaultdict(list))


_tape: ContextVar[_Tape] = ContextVar("tape")


@contextmanager
def _using(tape: _Tape) -> Iterator[_Tape]:
    token = _tape.set(tape)
    try:
        yield tape
    finally:
        _tape.reset(token)


class _Taped:
    def __init__(self, function: Callable[..., Sequence[np.ndarray]], origin: Origin | None) -> None:
        self.__wrapped__, self.origin = function, origin

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __call__(self, *operands: np.ndarray) -> Sequence[np.ndarray]:
        tape, given = _tape.get(), [operand.copy() for operand in operands]
        calls = tape.calls[self]
        if tape.source is None:
            results = [np.array(result) for result in self.__wrapped__(*operands)]
        elif len(calls) < len(tape.source.calls[self]):
            results = tape.source.calls[self][len(calls)].results
        else:
            raise Departure(f"{op_label(self.origin)} is called more often")
        calls.append(_HostCall(given, results))
        return results


def expanded(module: Module, expand: Callable[[Instr], Sequence[Instr]]) -> Module:
    """The module with some instructions in place of each, in its regions too."""

    def region(old: Region) -> Region:
        instrs = (replace(i, regions=tuple(map(region, i.regions))) if i.regions else i for i in old.instrs)
        return replace(old, instrs=tuple(new for instr in instrs for new in expand(instr)))

    return module.with_body(region(module.body))


def with_taped_hosts(module: Module) -> Module:
    def taped(instr: Instr) -> list[Instr]:
        if instr.op != "host":
            return [instr]
        return [replace(instr, attrs={**instr.attrs, "function": _Taped(instr.attrs["function"], instr.origin)})]

    return expanded(module, taped)


class Observation(NamedTuple):
    """All that a run shows of itself: its results and what it gave to the host, by name, or else its error."""

    arrays: dict[str, np.ndarray]
    error: BaseException | None = None


@dataclass(frozen=True)
class RecordedRun:
    """A run of a compiled step, with all that it takes to repeat it."""

    step: LoweredStep
    arguments: list[np.ndarray]  # as they were before it
    tape: _Tape
    results: list[np.ndarray]
    error: BaseException | None

    @property
    def argument_names(self) -> list[str]:
        sources = self.step.inputs.params
        return [printable(f'the {"feed" if isinstance(x, Tensor) else "variable"} "{x.name}"') for x in sources]

    @property
    def result_names(self) -> list[str]:
        body, written = self.step.module.body, self.step.written
        makers = {value: instr.origin for instr in body.instrs for value in instr.results}
        fetches = enumerate(body.results[: len(body.results) - len(written)])
        names = [f"fetch {i}" + (f" ({op_label(makers[x])})" if x in makers else "") for i, x in fetches]
        return names + [printable(f'the next value of "{owner.name}"') for owner in written]

    def _outcome(self, tape: _Tape, results: Sequence[np.ndarray], error: BaseException | None) -> Observation:
        arrays, counts = dict(zip(self.result_names, results)), Counter[str]()
        for function in self.tape.calls:
            for call in tape.calls[function]:
                counts[label := op_label(function.origin)] += 1
                arrays.update((f"input {i} of call {counts[label]} to {label}", x) for i, x in enumerate(call.operands))
        return Observation(arrays, error)

    @property
    def outcome(self) -> Observation:
        return self._outcome(self.tape, self.results, self.error)

    def replay(self, module: Module, interpreter: Interpreter) -> Observation:
        with _using(_Tape(self.tape)) as tape:
            try:
                return self._outcome(tape, interpreter.run(module, self.arguments), None)
            except (errors.OpError, Departure) as error:
                return Observation({}, error)


class Examined:
    """An executable whose every run is shown to some examiners. Each gives the error to raise, or None."""

    def __init__(
        self, step: LoweredStep, executable: Executable, examiners: Sequence[Callable[[RecordedRun], Exception | None]]
    ) -> None:
        self.step, self.executable, self.examiners = step, executable, examiners
        self.in_place, self.adopt = executable.in_place, executable.adopt
        self.hosts = {i.origin.operation for i in step.module.body.walk() if i.op == "host" and i.origin}

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        inner, step, variables = self.executable.runner(sizes), self.step, self.step.inputs.variables
        sources: list[Any] = [*step.inputs.params]
        fetch_count = len(step.module.body.results) - len(step.written)
        written = set(step.written)

        def run(arguments: list[Any], turn: Turn) -> Sequence[Any]:
            # A step on several devices reads and writes the variables itself.
            given = map(on_host, [*arguments, *map(variables.__getitem__, sources[len(arguments) :])])
            before = [np.array(x) if source in written else x for source, x in zip(sources, given)]
            with _using(_Tape()) as tape:
                try:
                    results = inner(arguments, turn)
                except errors.OpError as error:
                    # What the host raised, such as the end of a queue, is no doing of the compiled code.
                    if error.op not in self.hosts:
                        self._examine(RecordedRun(self.step, before, tape, [], error))
                    raise
            after = [*results, *map(variables.__getitem__, step.written[len(results) - fetch_count :])]
            self._examine(RecordedRun(step, before, tape, [*map(on_host, after)], None))
            return results

        return run

    def _examine(self, run: RecordedRun) -> None:
        if isinstance(run.error, errors.CancelledError | errors.DeadlineExceededError):
            return
        for examine in self.examiners:
            if (error := examine(run)) is not None:
                raise error from None
