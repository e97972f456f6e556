"""What goes into a library."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuseflow.backends.cpu.standalone.processors import Processor
from fuseflow.ir import Dim
from fuseflow.ir.plan import Plan
from fuseflow.ir.target import Target


class Port(NamedTuple):
    """An input, an output or a variable, as the caller sees it. A size None differs from run to run."""

    name: str
    dtype: np.dtype
    shape: tuple[int | None, ...]

    @property
    def type_text(self) -> str:
        return f"{self.dtype.name}[{', '.join('?' if size is None else str(size) for size in self.shape)}]"


class Version(NamedTuple):
    """The step as compiled for some shapes. Where a port is complex, its Plan has pairs of reals."""

    plan: Plan
    guards: Sequence[Dim]  # it serves the sizes for which none of these is negative
    params: Sequence[int]  # the number of each among the inputs and then the variables
    results: Sequence[int]  # the number of each among the outputs and then the variables
    updates: Mapping[int, int]  # as in a Module


@dataclass(frozen=True)
class Contents:
    name: str  # begins each of its names in C
    processor: Processor
    target: Target
    inputs: Sequence[Port]
    outputs: Sequence[Port]
    variables: Sequence[Port]
    values: Sequence[np.ndarray]  # those that the variables start with
    versions: Sequence[Version]  # a run takes the first that serves it
    serves_all_sizes: bool
