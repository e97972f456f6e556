"""Says why a session compiled a step again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.ir import Shape, dims
from fuseflow.runtime.specialisation import Specialisation
from fuseflow.tools.display.wording import printable

MAX_NAMED_FETCHES = 3


def _name(source: Tensor | Operation) -> str:
    return f'the {"feed" if isinstance(source, Tensor) else "variable"} "{source.name}"'


def _example(step: Specialisation, shape: Shape) -> list[int]:
    return [dims.evaluate(size, step.examples) for size in shape]


def _pattern(shape: Shape) -> str:
    return f"[{', '.join(str(size) if isinstance(size, int) else '?' for size in shape)}]"


def _changes(old: Specialisation, new: Specialisation) -> Iterator[str]:
    for owner, was in old.initialised.items():
        if new.initialised.get(owner, was) != was:
            yield f"{_name(owner)} is {'no longer' if was else 'now'} initialised"
    for feed, value in old.fixed.items():
        if feed not in new.fixed:
            yield f"{_name(feed)} is no longer {value.tolist()}, which was compiled in; it is now read in each run"
        elif not np.array_equal(new.fixed[feed], value):
            yield f"{_name(feed)} is {new.fixed[feed].tolist()}, not {value.tolist()}, and its value is compiled in"
    for tensor, derived in old.derived.items():
        if tensor in new.derived and not np.array_equal(value := new.derived[tensor].value, derived.value):
            yield f'the feeds make "{tensor.name}" {value.tolist()}, not {derived.value.tolist()}, which is compiled in'
    for source, shape in old.shapes.items():
        actual = _example(new, new.shapes[source]) if source in new.shapes else None
        fits = (
            size >= dims.bounds(dim)[0] if isinstance(dim, dims.Expr) else size == dim
            for dim, size in zip(shape, actual or ())
        )
        if actual is not None and (len(actual) != len(shape) or not all(fits)):
            is_exact = list(new.shapes[source]) == actual
            general = "" if is_exact else f"; the new step takes {_pattern(new.shapes[source])}"
            yield f"{_name(source)} has shape {actual}, not {_pattern(shape)}{general}"
    for op, ranks in old.guessed.items():
        if new.guessed.get(op, ranks) != ranks:
            yield f'{op.type} "{op.name}" returned ranks {list(new.guessed[op])}, not {list(ranks)}'


def recompilation(fetches: Sequence[Tensor | Operation], steps: Sequence[Specialisation]) -> str:
    """How the last of `steps` differs from the nearest of the others."""
    *earlier, new = steps

    def differences(old: Specialisation) -> list[str]:
        varying = (source for source, shape in old.shapes.items() if "?" in _pattern(shape) and source in new.shapes)
        sizes = ", ".join(f"{_name(source)} is {_example(new, new.shapes[source])}" for source in varying)
        return [*_changes(old, new)] or [f"the sizes no longer relate as they did, such as by being equal: {sizes}"]

    names = [fetch.name for fetch in fetches[:MAX_NAMED_FETCHES]]
    if len(fetches) > MAX_NAMED_FETCHES:
        names.append("...")
    lines = [f"fuseflow: compilation {len(steps)} of {', '.join(names)}, because"]
    lines += [f"  {change}" for change in min(map(differences, reversed(earlier)), key=len)]
    return "".join(f"{printable(line)}\n" for line in lines)
