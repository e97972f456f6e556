"""Axes and the like that a step computes from feeds. It is compiled for their values, whichever feeds give those."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.ir import Module
from fuseflow.ir.interpreter import interpret
from fuseflow.ir.known import same_bits


@dataclass(frozen=True)
class Derived:
    """A tensor whose `value` is compiled in. `module` computes it from `feeds` of those shapes."""

    feeds: tuple[Tensor, ...]
    module: Module
    value: np.ndarray

    def holds_for(self, feeds: Mapping[Tensor, np.ndarray]) -> bool:
        arrays = [feeds[feed] for feed in self.feeds]
        if any(array.shape != param.shape for array, param in zip(arrays, self.module.body.params)):
            return False
        return same_bits(interpret(self.module, arrays)[0], self.value)
