"""Finds the first pass that changes a step's results, by interpreting what each of them leaves."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from fuseflow import errors
from fuseflow.ir import PRIMITIVES, Instr, Kind, Module, format_module, verify
from fuseflow.ir.interpreter import Interpreter
from fuseflow.ir.target import Target
from fuseflow.passes.complex_parts import as_pairs, from_pairs
from fuseflow.tools.inspection.pass_lists import Pass, PassHistory, run_passes
from fuseflow.tools.inspection.replay import Observation, RecordedRun

MAX_ULPS = 32  # of a result's largest element: a difference that rounding always explains
NOISE_MARGIN = 16  # a difference may also be this many times what other roundings were seen to cause
NOISY_RUNS = 3
MIN_APPROXIMATED_COST = PRIMITIVES["exp"].cost  # primitives as costly are polynomials in compiled code


def checked(passes: Sequence[Pass]) -> list[Pass]:
    """The passes, each followed by the verifier."""

    def check(number: int, each: Pass, module: Module, target: Target) -> Module:
        try:
            verify(module := each.run(module, target))
        except Exception as error:
            raise errors.InternalError(None, None, f"Pass {number}, {each.name}, failed: {error}") from error
        return module

    return [Pass(each.name, functools.partial(check, number, each)) for number, each in enumerate(passes, 1)]


class _Noisy(Interpreter):
    """Rounds differently where the compiler may: in sums, quotients and approximated functions."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.random = np.random.default_rng(seed)

    def _jittered(self, x: np.ndarray) -> np.ndarray:
        if x.dtype.kind not in "fc":
            return x
        steps = self.random.integers(-2, 3, x.shape, np.int8) * (x != np.rint(x))  # whole numbers count things
        with np.errstate(all="ignore"):
            return np.asarray(x * (1 + steps * np.finfo(x.dtype).eps), x.dtype)

    def instr(self, instr: Instr) -> list[np.ndarray]:
        if instr.kind is Kind.CONTRACTION or instr.attrs.get("combine") in ("add", "mul"):
            x = instr.operands[instr.op == "scatter"]
            exact, self.values[x] = self.values[x], self._jittered(self.values[x])
            results = super().instr(instr)
            self.values[x] = exact
            return [*map(self._jittered, results)] if instr.op != "scatter" else results
        is_rough = instr.op == "div" or (PRIMITIVES[instr.op].cost >= MIN_APPROXIMATED_COST and instr.op != "rem")
        return [*map(self._jittered, super().instr(instr))] if is_rough else super().instr(instr)


class _OnPairs(Interpreter):
    """For what the passes make of `source`, where its complex parameters and results are pairs."""

    def __init__(self, source: Module) -> None:
        super().__init__()
        self.source = source

    def run(self, module: Module, arguments: Sequence[np.ndarray]) -> list[np.ndarray]:
        results = super().run(module, [as_pairs(x) if x.dtype.kind == "c" else x for x in arguments])
        return [from_pairs(y) if x.dtype.kind == "c" else y for x, y in zip(self.source.body.results, results)]


def _gaps(got: np.ndarray, want: np.ndarray) -> np.ndarray:
    """How far apart the elements are: 0 for two NaNs, and infinite for what has no distance."""
    same = (got == want) | ((got != got) & (want != want))
    if want.dtype.kind == "O":
        return np.where(same, 0.0, np.inf)
    wide = complex if want.dtype.kind == "c" else float
    with np.errstate(all="ignore"):
        gaps = np.nan_to_num(np.abs(got.astype(wide) - want.astype(wide)), nan=np.inf, posinf=np.inf)
    return np.where(same, 0.0, gaps if want.dtype.kind in "fc" else np.maximum(gaps, 1))


class _Reference:
    """What the interpreter makes of a run before any pass."""

    def __init__(self, run: RecordedRun) -> None:
        self.run = run
        self.outcome = run.replay(run.step.module, Interpreter())

    @functools.cached_property
    def _noisy(self) -> list[Observation]:
        return [self.run.replay(self.run.step.module, _Noisy(seed)) for seed in range(NOISY_RUNS)]

    def _allowances(self, name: str, want: np.ndarray) -> Iterator[float]:
        """Ever larger differences that rounding explains. The later take longer to find."""
        if want.dtype.kind in "fc":
            yield MAX_ULPS * float(np.finfo(want.dtype).eps) * float(np.abs(want[np.isfinite(want)]).max(initial=0))
        for outcome in self._noisy:
            if (other := outcome.arrays.get(name)) is not None and other.shape == want.shape:
                yield NOISE_MARGIN * _gaps(other, want).max()

    def difference(self, outcome: Observation) -> str | None:
        arrays, error = self.outcome
        if error or outcome.error:
            if error and outcome.error and getattr(error, "op", None) is getattr(outcome.error, "op", None):
                return None
            return f"the run now fails: {outcome.error}" if outcome.error else f"the run no longer fails: {error}"
        for name, want in arrays.items():
            got = outcome.arrays.get(name)
            if got is None or got.shape != want.shape:
                return f"{name} {'is missing' if got is None else f'has shape {got.shape}, not {want.shape}'}"
            gaps = _gaps(got, want)
            if gaps.any() and not any(gaps.max() <= allowed for allowed in self._allowances(name, want)):
                at = tuple(map(int, np.unravel_index(gaps.argmax(), gaps.shape)))
                count = f"{np.count_nonzero(gaps)} of {gaps.size} elements differ"
                where = f" at {list(at)}; {count}" if at else ""
                return f"{name} is {got[at]!s} in place of {want[at]!s}{where}"
        return None


class Bisector:
    """Examines every pass in a step's first run. In later runs it does so if the compiled code's results are wrong."""

    def __init__(self, passes: Sequence[Pass], module: Module, target: Target) -> None:
        self.history: PassHistory = run_passes(passes, module, target)
        self.is_first = True

    def _changed(self) -> Iterator[tuple[int, str, Module]]:
        texts = [format_module(module, elide=True) for module in self.history.modules]
        for number, (name, module) in enumerate(zip(self.history.names, self.history.modules[1:]), 1):
            if texts[number] != texts[number - 1] or _constants(module) != _constants(self.history.modules[number - 1]):
                yield number, name, module

    def __call__(self, run: RecordedRun) -> errors.OpError | None:
        reference = _Reference(run)
        wrong = reference.difference(run.outcome)
        for number, name, module in self._changed() if wrong or self.is_first else ():
            if change := reference.difference(run.replay(module, _OnPairs(run.step.module))):
                return errors.InternalError(None, None, f"Pass {number}, {name}, changes the result: {change}")
        self.is_first = False
        if wrong:
            return errors.InternalError(None, None, f"No pass changes the result, but the back end does: {wrong}")
        return None


def _constants(module: Module) -> list[int]:
    return [id(instr.attrs["value"]) for instr in module.body.walk() if instr.op == "constant"]
