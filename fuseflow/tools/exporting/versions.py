"""Lowers a step for all the shapes that its library may meet, since a library cannot compile when it meets them.

There are up to three versions, from the quickest to the most general:

1. for exactly the shapes of the example, if there is one;
2. for the usual case, where the inputs share their batch and no open size is broadcast, under guards;
3. for any sizes, with every question left to the run.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.rank_guesses import Ranks
from fuseflow.frontend.lowering.step_inputs import StepInputs
from fuseflow.frontend.lowering.steps import MAX_GUESSED_RANK, LoweredStep, lower_step
from fuseflow.ir import Dim, Instr, Origin, Symbol, dims
from fuseflow.ir.faults import op_error
from fuseflow.runtime.variables import VariableStore

USUAL_BATCH, USUAL_SIZE = 8, 96  # stand for open sizes that have no example. Many strides and splits divide them


class HostOpsError(errors.UnimplementedError):
    """The step calls Python."""


def host_ops_error(hosts: Sequence[Instr]) -> HostOpsError:
    names = dict.fromkeys(f'  {x.origin.type} "{x.origin.name}"' if x.origin else "  (unnamed)" for x in hosts)
    opening = "These ops of the step run in Python, so a library cannot hold them:"
    return HostOpsError(None, None, "\n".join([opening, *names, "Feed their results, or fetch what comes before them"]))


def guards_of(step: LoweredStep) -> list[Dim]:
    """What it assumes, as sizes that must not be negative."""
    found: list[Dim] = []
    for (dim, is_exact), answer in step.assumptions.guards.items():
        if is_exact:
            found += [dim, -dim] if answer else [dims.coarse("max", dim, -dim) - 1]
        else:
            found.append(dim if answer else -dim - 1)
    return found


@dataclass
class Versions:
    fetches: Sequence[Tensor | Operation]
    shapes: Mapping[Tensor, tuple[int | None, ...]]  # of the inputs
    examples: Mapping[Tensor, tuple[int, ...]]  # shapes that some of them will often have
    constants: Mapping[Tensor, np.ndarray]
    store: VariableStore

    def __post_init__(self) -> None:
        self.variables = dict(self.store.arrays)  # random ops add their states
        self._open = [(x, axis) for x, shape in self.shapes.items() for axis, size in enumerate(shape) if size is None]

    def _lowered(
        self,
        sizes: Mapping[tuple[Tensor, int], int],
        symbols: Mapping[tuple[Tensor, int], Symbol],
        guards_sizes: bool = True,
        ranks: Mapping[Operation, Ranks] | None = None,
    ) -> LoweredStep:
        feeds = dict(self.constants)
        for x, shape in self.shapes.items():
            whole = [sizes[x, axis] if size is None else size for axis, size in enumerate(shape)]
            feeds[x] = np.broadcast_to(np.array(b"" if x.dtype.numpy.kind == "O" else 0, x.dtype.numpy), whole)
        inputs = StepInputs(feeds, self.variables, symbols, self.shapes, ranks or {}, self.store.resources)
        inputs.guards_sizes, inputs.fixed = guards_sizes, dict(self.constants)
        return lower_step(self.fetches, inputs)

    def _past_guesses(self, step: LoweredStep, sizes: Mapping[tuple[Tensor, int], int]) -> Iterator[LoweredStep]:
        """Lowering ends where a wrong guess at a host call's rank makes it fail, and so misses the later calls."""
        ranks: dict[Operation, Ranks] = {}
        while step.has_deferred_errors and (untried := [op for op in step.inputs.guessed if op not in ranks]):
            op, trials = untried[-1], []
            ranks[op] = step.inputs.guessed[op]
            for rank in range(MAX_GUESSED_RANK + 1):
                with suppress(errors.OpError):
                    trials.append(self._lowered(sizes, {}, ranks=ranks | {op: (rank,) * len(ranks[op])}))
            step = max([step, *trials], key=lambda trial: len(trial.starts))
            ranks[op] = step.inputs.guessed.get(op, ranks[op])
            yield step

    def _version(
        self,
        sizes: Mapping[tuple[Tensor, int], int],
        symbols: Mapping[tuple[Tensor, int], Symbol],
        guards_sizes: bool = True,
    ) -> LoweredStep:
        step = self._lowered(sizes, symbols, guards_sizes)
        if any(instr.op == "host" for instr in step.module.body.walk()):
            steps = step, *self._past_guesses(step, sizes)
            raise host_ops_error([instr for each in steps for instr in each.module.body.walk() if instr.op == "host"])
        forming = {*step.inputs.fixed, *(x for derived in step.inputs.derived.values() for x in derived.feeds)}
        if names := [x.name for x in self.shapes if x in forming]:
            problem = f"The form of the step depends on the value of {', '.join(names)}, as it does on an axis"
            raise errors.UnimplementedError(None, None, f"{problem}. Make that a constant")
        return step

    def _usual_sizes(self) -> dict[tuple[Tensor, int], int]:
        """Those of the examples, but for 0 and 1, whose guards would let no other size through."""
        seen = {
            (x, axis): size for x, axis in self._open if x in self.examples and (size := self.examples[x][axis]) > 1
        }
        by_axis = {axis: size for (_, axis), size in seen.items()}
        usual = {axis: by_axis.get(axis, USUAL_SIZE if axis else USUAL_BATCH) for _, axis in self._open}
        return {(x, axis): seen.get((x, axis), usual[axis]) for x, axis in self._open}

    def lower(self) -> tuple[list[LoweredStep], bool]:
        """With whether they serve all sizes."""
        steps = []
        if has_example := all(x in self.examples for x, _ in self._open):
            steps.append(self._version({(x, axis): self.examples[x][axis] for x, axis in self._open}, {}))
        if not self._open:
            return steps, True
        sizes = self._usual_sizes()
        batches = {size: Symbol("n", seen=size) for (_, axis), size in sizes.items() if axis == 0}
        shared = {key: Symbol("n", seen=size) if key[1] else batches[size] for key, size in sizes.items()}
        with suppress(errors.OpError):
            steps.append(usual := self._version(sizes, shared))
            if not usual.assumptions.guards and len(set(shared.values())) == len(shared):
                return _alike(steps, True)
        try:
            general = self._version(sizes, {key: Symbol("n", seen=size) for key, size in sizes.items()}, False)
            if steps and (needy := [op for op in _refusing(general) if op not in _refusing(steps[-1])]):
                raise op_error(errors.UnimplementedError, "it cannot be compiled for all sizes at once", needy[0])
        except errors.OpError as error:
            if has_example:
                return _alike(steps, False)
            if isinstance(error, HostOpsError) and not steps:
                raise
            names = ", ".join(dict.fromkeys(x.name for x, _ in self._open))
            advice = f"This was found with the sizes of {names} left open. A shape or an example may help"
            raise type(error)(None, error.op, f"{error.message}\n{advice}", error.error_code) from None
        return _alike([*steps, general], True)


def _refusing(step: LoweredStep) -> list[Origin | None]:
    """The ops that some runs will find unsupported."""
    checks = (instr for instr in step.module.body.walk() if instr.op == "check")
    return [check.origin for check in checks if check.attrs["error"] is errors.UnimplementedError]


def _alike(steps: list[LoweredStep], serves_all: bool) -> tuple[list[LoweredStep], bool]:
    """A header gives each output one rank, but that of a squeeze depends on the sizes."""
    ranks = [[result.rank for result in step.module.body.results[: len(step.fetched)]] for step in steps]
    kept = [*itertools.compress(steps, (each == ranks[0] for each in ranks))]
    return kept, serves_all and len(kept) == len(steps)
