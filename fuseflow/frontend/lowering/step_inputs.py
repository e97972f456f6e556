"""The parameters of a step being lowered: its feeds and variables, and what it assumes about them."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.fed_forms import Derived
from fuseflow.frontend.lowering.rank_guesses import Ranks
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.ir import Dim, Symbol, Value
from fuseflow.ir.assumptions import Assumptions

Input: TypeAlias = Tensor | Operation  # a fed tensor, or the op that owns a variable


@dataclass
class StepInputs:
    feeds: Mapping[Tensor, np.ndarray]
    variables: dict[Operation, Any]  # the session's initialised variables
    varying_sizes: Mapping[Any, Symbol] = field(default_factory=dict)  # by (input, axis): see size_history.py
    varying_values: Container[Tensor] = ()  # feeds whose value has been seen to change
    ranks: Mapping[Operation, Ranks] = field(default_factory=dict)  # those that host calls are expected to return
    resources: Resources = field(default_factory=Resources)  # the session's queues, tables and iterators
    done: frozenset[Operation] = frozenset()  # ops that an earlier part of a partial run has run
    is_shared: bool = False  # whether the variables are on tasks, where other clients change them
    overlaps_python: bool = False  # whether `py_func`s that no edge orders run at the same time
    guards_sizes: bool = True  # whether a question about the symbols is answered now, or left to the run
    hidden: set[Operation] = field(default_factory=set)  # the ops that have a variable of their own
    guessed: dict[Operation, Ranks] = field(default_factory=dict)  # those that the step is lowered for
    fixed: dict[Tensor, np.ndarray] = field(default_factory=dict)  # feeds whose values are compiled in
    derived: dict[Tensor, Derived] = field(default_factory=dict)  # and tensors that follow from feeds
    params: dict[Input, Value] = field(default_factory=dict)
    initialised: dict[Operation, bool] = field(default_factory=dict)  # the answers that the step relies on
    # Variables that a cond initialises in only one branch, with whether the current run has taken the other.
    unset: dict[Operation, bool] = field(default_factory=dict)
    symbols: dict[Symbol, int] = field(default_factory=dict)  # those of `params`, with the sizes that they have now

    def param(self, source: Input, assumptions: Assumptions) -> Value:
        if source not in self.params:
            array = self.feeds[source] if isinstance(source, Tensor) else self.variables[source]
            shape: list[Dim] = list(array.shape)
            for axis, size in enumerate(array.shape):
                if symbol := self.varying_sizes.get((source, axis)):
                    self.symbols[symbol], shape[axis] = size, symbol.dim
                    if self.guards_sizes:
                        assumptions.examples[symbol] = size
            self.params[source] = Value(array.dtype, shape)
        return self.params[source]

    def is_initialised(self, owner: Operation) -> bool:
        return self.initialised.setdefault(owner, owner in self.variables)
