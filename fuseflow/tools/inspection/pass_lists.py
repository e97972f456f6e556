"""Pipelines that users edit: lists of the built-in passes' names, and of rules of their own."""

from __future__ import annotations

import functools
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from fuseflow.exports import export
from fuseflow.ir import PRIMITIVES, Instr, Kind, Module, Value, VerifyError, verify
from fuseflow.ir.target import Target
from fuseflow.passes import pipeline
from fuseflow.passes.code_motion import sink_views
from fuseflow.passes.complex_parts import split_complex
from fuseflow.passes.contractions import lay_out_contractions
from fuseflow.passes.expansion import expand
from fuseflow.passes.fusion import fuse, isolate
from fuseflow.passes.rewriting import Rewriter
from fuseflow.passes.simplify import simplify

_COMBINERS = ("add", "mul", "maximum", "minimum", "and", "or")
_NOT_OFFERED = (Kind.BIND, Kind.EFFECT, Kind.CONTROL, Kind.FUSED)
_NOT_APPLIED = ("cast", "bitcast", "assign", "copy")


@export("compiler.Editor")
class Editor:
    """What a user's pass asks about the IR, and makes new values with."""

    def __init__(self, rewriter: Rewriter, uses: Counter[Value]) -> None:
        self._b, self._uses = rewriter, uses

    def producer(self, value: Value) -> Instr | None:
        """The instruction that computes `value`. None for a feed, a variable, or a value that a loop carries."""
        return self._b.producers.get(value)

    def use_count(self, value: Value) -> int:
        """How many times `value` is an operand or a result, not counting what the pass has made."""
        return self._uses[value]

    def constant_value(self, value: Value) -> np.ndarray | None:
        """The elements of `value` as a read-only array, if it is a constant."""
        array = self._b.known(value)
        return None if array is None or array.dtype != value.dtype else np.broadcast_to(array, array.shape)

    def constant(self, array: Any, dtype: DTypeLike) -> Value:
        return self._b.constant(np.array(array, dtype))

    def apply(self, op: str, *operands: Any) -> Value:
        """An elementwise primitive. Operands broadcast, and Python numbers take the dtype of the others."""
        if op not in PRIMITIVES or PRIMITIVES[op].kind is not Kind.ELEMENTWISE or op in _NOT_APPLIED:
            raise ValueError(f"{op!r} is not an elementwise primitive that a pass can apply")
        if len(operands) != PRIMITIVES[op].arity:
            raise TypeError(f"{op} takes {PRIMITIVES[op].arity} operands, not {len(operands)}")
        return self._b.elementwise(op, *operands)

    def cast(self, x: Value, dtype: DTypeLike) -> Value:
        return self._b.cast(x, dtype)

    def reshape(self, x: Value, shape: Sequence[Any]) -> Value:
        return self._b.reshape(x, shape)

    def transpose(self, x: Value, perm: Sequence[int]) -> Value:
        return self._b.transpose(x, perm)

    def broadcast(self, x: Value, shape: Sequence[Any]) -> Value:
        return self._b.broadcast(x, shape)

    def reduce(self, combine: str, x: Value, axes: Sequence[int]) -> Value:
        if combine not in _COMBINERS:
            raise ValueError(f"A reduction combines by one of {', '.join(_COMBINERS)}, not {combine!r}")
        if not all(-x.rank <= axis < x.rank for axis in axes):
            raise ValueError(f"{x} has no axes {list(axes)}")
        return self._b.reduce(combine, x, axes)


Rule: TypeAlias = Callable[[Editor, Instr], Value | None]


class _CheckingRewriter(Rewriter):
    """Sizes that a user's rule gives are not trusted."""

    def require_same(self, a: Any, b: Any, message: str, *details: Any) -> Any:
        if a != b:
            raise ValueError(message.format(*map(list, details)))
        return a


def _apply_rule(name: str, rule: Rule, module: Module, target: Target) -> Module:
    regions = [module.body, *(region for instr in module.body.walk() for region in instr.regions)]
    uses = Counter(x for region in regions for x in (*region.results, *(x for i in region.instrs for x in i.operands)))

    def offer(b: Rewriter, instr: Instr) -> Value | None:
        if instr.kind in _NOT_OFFERED or instr.op in ("assign", "empty"):
            return None
        value, old = rule(Editor(b, uses), instr), instr.result
        if value is None or value is old:
            return None
        if not isinstance(value, Value) or (value.dtype, value.shape) != (old.dtype, old.shape):
            raise ValueError(f"The pass {name} gave {value!r} in place of a value of type {old}, made by {instr.op}")
        uses[value] += uses[old]
        return value

    with _CheckingRewriter(offer) as rewriter:
        module = module.with_body(rewriter.region(module.body))
    try:
        verify(module)
    except VerifyError as error:
        raise ValueError(f"The pass {name} made malformed IR: {error}") from None
    return module


class Pass(NamedTuple):
    name: str
    run: Callable[..., Module]


@export("compiler.default_passes")
def default_passes() -> list[str]:
    """The names of the passes that a Session runs, in order. Edit the list, and give it to `compile`."""
    return [run.__name__ for run in pipeline.PIPELINE]


def pass_of(entry: str | Rule) -> Pass:
    built_in = {run.__name__: run for run in pipeline.PIPELINE}
    if isinstance(entry, str):
        if entry not in built_in:
            raise ValueError(f"There is no pass {entry!r}. The passes are {', '.join(built_in)}")
        return Pass(entry, built_in[entry])
    if not callable(entry):
        raise TypeError(f"A pass is a name or a function, not {entry!r}")
    name = getattr(entry, "__name__", type(entry).__name__)
    return Pass(name, functools.partial(_apply_rule, name, entry))


def pipeline_of(entries: Iterable[str | Rule] | None) -> list[Pass]:
    """The passes of a list, if the back ends can compile what it leaves."""
    if isinstance(entries, str):
        raise TypeError(f"passes must be a list, not the string {entries!r}")
    passes = [*map(pass_of, default_passes() if entries is None else entries)]
    runs, default = [each.run for each in passes], pipeline.PIPELINE
    required = [run for run in default if run not in pipeline.OPTIONAL]
    if [run for run in runs if run in required] != required:
        raise ValueError(f"A pipeline needs these passes, in order: {', '.join(run.__name__ for run in required)}")
    if simplify not in runs[runs.index(expand) : runs.index(lay_out_contractions)]:  # it removes empty work
        raise ValueError("A pipeline needs simplify between expand and lay_out_contractions")
    last = default[default.index(lay_out_contractions) :]
    for position, (name, run) in enumerate(passes):
        if run not in default and position > runs.index(required[0]):
            raise ValueError(f"The pass {name} must come before {required[0].__name__}, as all of your own must")
        if run not in last and position > runs.index(lay_out_contractions):
            raise ValueError(f"The pass {name} must come before {lay_out_contractions.__name__}")
    if fuse in runs[:-1]:
        raise ValueError("The pass fuse must be the last")
    grouping = passes.pop() if fuse in runs else Pass(isolate.__name__, isolate)
    # A product was laid out to be read through its views, so they must be in its own region.
    if sink_views not in runs or not set(runs[runs.index(sink_views) :]) <= set(default[default.index(sink_views) :]):
        passes.append(Pass(sink_views.__name__, sink_views))
    return [*passes, grouping]


@dataclass(frozen=True)
class PassHistory:
    """What a module became. `modules` has one more than `names` and `seconds`: the first is the input."""

    names: list[str]
    modules: list[Module]
    seconds: list[float]
    reasons: dict[Value, str]  # why fusion stored each value


def run_passes(passes: Iterable[Pass], module: Module, target: Target) -> PassHistory:
    history = PassHistory([], [module], [], {})
    if module.has_complex:
        passes = [Pass(split_complex.__name__, lambda module, _: split_complex(module)), *passes]
    for name, run in passes:
        start = time.perf_counter()
        module = run(module, target, history.reasons) if run in (fuse, isolate) else run(module, target)
        history.seconds.append(time.perf_counter() - start)
        history.names.append(name)
        history.modules.append(module)
    return history
