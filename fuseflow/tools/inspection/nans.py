"""Finds the op that made a NaN or an infinity.

The compiled step runs as usual. If one gets out of it, the interpreter repeats the run from the IR as it was before
any pass, and follows each such number back to where it began. One that a `where` drops is never reported.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Builder, Instr, Kind, Origin, Region, Value
from fuseflow.ir.interpreter import Interpreter
from fuseflow.tools.display.wording import printable
from fuseflow.tools.inspection.replay import RecordedRun, expanded
from fuseflow.tools.inspection.sources import forward_origin, op_label, source_line

_TESTS = ("IsNan", "IsInf", "IsFinite", "Equal", "NotEqual")  # programs give these a NaN on purpose
_READS_NAN = "it reads a NaN"


def _hides_nans(op: Operation) -> bool:
    """Whether a NaN that it reads may leave no trace in the step's results, as in an argmax or an enqueue."""
    if op.type in _TESTS or "regions" in op.attrs:
        return False
    return op.type == "CheckNumerics" or not op.outputs or not all(y.dtype.numpy.kind in "fc" for y in op.outputs)


def with_nan_checks(step: LoweredStep) -> LoweredStep:
    module = step.module
    makers = {value: instr.origin for instr in module.body.walk() for value in instr.results}

    def guarded(instr: Instr) -> list[Instr]:
        origin = instr.origin
        if origin is None or origin.operation is None or not _hides_nans(origin.operation):
            return [instr]
        with Builder() as b:
            b.origin = origin
            for x in dict.fromkeys(instr.operands):
                if x.dtype.kind in "fc" and makers.get(x) != origin:
                    b.check(b.equal(x, x), _READS_NAN)
        return [*b.instrs, instr]

    positions = [0, *itertools.accumulate(len(guarded(instr)) for instr in module.body.instrs)]
    starts = [(op, positions[start]) for op, start in step.starts]
    return replace(step, module=expanded(module, guarded), starts=starts)


def _summary(array: np.ndarray) -> str:
    text = f"{array.dtype}{list(array.shape)}"
    if array.dtype.kind == "O" or not array.size:
        return text
    finite = array[np.isfinite(array)]
    parts = [f"from {finite.min():.6g} to {finite.max():.6g}"] if finite.size else []
    counts = {"NaN": np.isnan(array), "inf": array == np.inf, "-inf": array == -np.inf, "zero": array == 0}
    parts += [f"{count} {name}" for name, found in counts.items() if (count := np.count_nonzero(found))]
    return f"{text} {', '.join(parts)}"


@dataclass(frozen=True)
class _Cause:
    """Where a NaN or an infinity began. It is `given` if the program or its inputs just hold it."""

    time: int
    what: str
    given: bool
    origin: Origin | None = None
    text: str = ""  # of an argument: its name
    details: Sequence[str] = field(default_factory=tuple)
    earlier: _Cause | None = None  # of the infinity that turned into this NaN

    @property
    def rank(self) -> tuple[bool, int]:
        return self.given, self.time

    def lines(self) -> list[str]:
        verb = "holds" if self.given else "made"
        lines = [f"{self.text or op_label(self.origin)} {verb} {self.what}"]
        if self.origin and (line := source_line(self.origin)):
            lines.append(f"  made at {line}")
        if self.origin and (forward := forward_origin(self.origin)):
            line = source_line(forward)
            lines.append(f"  in the gradient of {op_label(forward)}" + (f", made at {line}" if line else ""))
        return lines + [f"  {detail}" for detail in self.details]


def _is_written_out(op: Operation) -> bool:
    """Whether `op` is computed from constants alone, one of which is not finite."""
    ops = reachable([op], lambda op: [x.op for x in op.inputs])
    sources = [op for op in ops if not op.inputs]
    if any(op.type != "Const" for op in sources):
        return False
    values = (constant_value(op.outputs[0]) for op in sources)
    return any(value is not None and value.dtype.kind in "fc" and not np.isfinite(value).all() for value in values)


_KINDS = {"a NaN": np.isnan, "an infinity": np.isinf}


class _Tracker(Interpreter):
    def __init__(self, run: RecordedRun) -> None:
        super().__init__()
        body = run.step.module.body
        self.causes: dict[Value, dict[str, _Cause]] = {}  # for each kind of number that a value holds
        self.names = dict(zip(body.params, run.argument_names))
        self.makers = {value: instr.origin for instr in body.walk() for value in instr.results}
        self.inputs: dict[Origin | None, dict[Value, np.ndarray]] = defaultdict(
            dict
        )  # of each op, as far as it has got
        self.started: dict[Origin | None, int] = {}  # when each unfinished op began
        self.last_instrs = {instr.origin: instr for instr in body.walk()}
        self.holders: list[Instr] = []  # the loops and conds that are running
        self.carried: dict[Instr, list[dict[str, _Cause]]] = {}
        self.compared: Value | None = None  # what the last of our own checks was about
        self.time = 0
        for param, array in zip(body.params, run.arguments):
            self.causes[param] = {
                what: _Cause(0, what, True, text=self.names[param], details=[_summary(array)])
                for what in _kinds_in(array)
            }

    def region(self, region: Region, arguments: Sequence[np.ndarray]) -> list[np.ndarray]:
        loop = self.holders[-1] if self.holders and self.holders[-1].op == "loop" else None
        if loop:
            self.causes.update(zip(region.params, self.carried[loop]))
        results = super().region(region, arguments)
        if self.holders and (not loop or region is loop.regions[0]):
            self.carried[self.holders[-1]] = [self.causes.get(x, {}) for x in region.results]
        return results

    def instr(self, instr: Instr) -> list[np.ndarray]:
        if instr.regions:
            self.carried[instr] = [self.causes.get(x, {}) for x in instr.operands]
            self.holders.append(instr)
            results = super().instr(instr)
            self.causes.update(zip(instr.results, self.carried[self.holders.pop()]))
            return results
        self.time += 1
        self.compared = instr.operands[0] if instr.op == "equal" else self.compared
        inputs = self.inputs[instr.origin]
        self.started.setdefault(instr.origin, self.time)
        inputs.update((x, self.values[x]) for x in instr.operands if self.makers.get(x) != instr.origin)
        results = super().instr(instr)
        for value, array in zip(instr.results, results):
            self.causes[value] = {what: self._cause(instr, array, what) for what in _kinds_in(array)}
        if self.last_instrs[instr.origin] is instr:
            del self.inputs[instr.origin], self.started[instr.origin]
        return results

    def _passed_on(self, instr: Instr, places: np.ndarray, what: str) -> tuple[list[_Cause], bool]:
        """The causes of the operands' numbers of this kind that reach `places`, and whether they account for all."""
        causes, rest = [], places
        for position, x in enumerate(instr.operands):
            if (cause := self.causes.get(x, {}).get(what)) is None:
                continue
            reached: Any = places
            if instr.kind is Kind.ELEMENTWISE:
                reached = places & _KINDS[what](self.values[x])
                if instr.op == "select":
                    reached = reached & (self.values[instr.operands[0]] == (position == 1))
            if reached.any():
                causes.append(cause)
                rest = rest & ~reached
        return causes, not rest.any()

    def _cause(self, instr: Instr, array: np.ndarray, what: str) -> _Cause:
        places = _KINDS[what](array)
        causes, is_all = self._passed_on(instr, places, what)
        first = min(causes, key=lambda cause: cause.rank, default=None)
        op = instr.origin.operation if instr.origin else None
        # Within one op the last instruction tells most: by then all of the op's inputs have been read.
        is_own = first and not first.given and first.origin == instr.origin and first.time >= self.started[instr.origin]
        if first and (is_all or not first.given) and not is_own:
            return first
        given = instr.op == "constant" and op is not None and _is_written_out(op)
        infinities = self._passed_on(instr, places, "an infinity")[0] if what == "a NaN" else []
        earlier = first.earlier if first and not first.given else min(infinities, key=lambda c: c.rank, default=None)
        return _Cause(self.time, what, given, instr.origin, "", self._details(instr, array), earlier)

    def _details(self, instr: Instr, array: np.ndarray) -> list[str]:
        inputs = [(self._name(x), value) for x, value in self.inputs[instr.origin].items()]
        if not inputs and instr.origin and instr.origin.operation:  # it was computed while it was lowered
            known = ((printable(f'"{x.name}"'), constant_value(x)) for x in instr.origin.operation.inputs)
            inputs = [(name, np.asarray(value)) for name, value in known if value is not None]
        turns = [f"in turn {self.sizes[h.defines[0]]} of {op_label(h.origin)}" for h in self.holders if h.op == "loop"]
        return [*turns, *(f"reads {name}: {_summary(x)}" for name, x in inputs), f"gives {_summary(array)}"]

    def _name(self, x: Value) -> str:
        return self.names.get(x) or (op_label(self.makers[x]) if x in self.makers else "a value that the loop carries")


def _kinds_in(array: np.ndarray) -> list[str]:
    if array.dtype.kind not in "fc" or np.isfinite(array).all():
        return []
    return [what for what, test in _KINDS.items() if test(array).any()]


def _is_our_check(error: BaseException | None) -> bool:
    return isinstance(error, errors.InvalidArgumentError) and f'": {_READS_NAN}' in error.message


def find_nan(run: RecordedRun) -> errors.OpError | None:
    spoilt = [name for name, array in zip(run.result_names, run.results) if _kinds_in(array)]
    if not spoilt and not _is_our_check(run.error):
        return None
    module, tracker = run.step.module, _Tracker(run)
    error: Any = run.replay(module, tracker).error
    ends = dict(zip(run.result_names, module.body.results)) if error is None else {}
    if _is_our_check(error) and tracker.compared is not None:
        ends = {printable(f'{error.op.type} "{error.op.name}"'): tracker.compared}
    found = [(cause, name) for name, x in ends.items() for cause in tracker.causes.get(x, {}).values()]
    if not found:
        where = spoilt[0] if spoilt else "the step"
        message = f"The compiled code gave {where} a NaN or an infinity, but the interpreter does not."
        return errors.InvalidArgumentError(None, None, f"{message} FUSEFLOW_DEBUG=passes looks for a pass at fault")
    # An infinity that was written or fed is meant: a mask, say, or the start of a minimum.
    faults = [(cause, name) for cause, name in found if not cause.given or cause.what == "a NaN"]
    if not faults:
        return None
    cause, name = min(faults, key=lambda fault: fault[0].rank)
    chain = [cause.earlier, cause] if cause.earlier and not cause.earlier.given else [cause]
    chain = chain[-1:] if chain[0].origin == cause.origin else chain
    lines = chain[0].lines()
    if len(chain) > 1:
        head, *rest = cause.lines()
        lines += [f"From that, {head}", *rest]
    origin = chain[0].origin
    return errors.InvalidArgumentError(None, origin and origin.operation, "\n".join([*lines, f"It reached {name}."]))
