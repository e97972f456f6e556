"""What one run of a program has computed so far."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow.frontend.chunks.columns import Column, Dense, Listed, Picked, repeated
from fuseflow.ir import Dim, Expr, Symbol, Value, dims

Name = Value | Symbol

SAMPLED_STRINGS = 4  # of a column, to estimate its memory by

_COMPOUNDS: dict[str, Callable[[Any, Any], Any]] = {
    "//": lambda a, b: np.where(b == 0, 0, a // np.where(b == 0, 1, b)),
    "%": lambda a, b: a % np.where(b == 0, 1, b),
    "min": np.minimum,
    "max": np.maximum,
}


def _bytes_of(array: np.ndarray) -> int:
    if array.dtype != object or not array.size:
        return array.nbytes
    return array.nbytes + array.size * max(map(len, array.flat[:SAMPLED_STRINGS]))


class Frame:
    def __init__(self, count: int, shared: dict[Value, np.ndarray]) -> None:
        self.count, self.shared = count, shared  # those that are the same for all the elements, and the states
        self.columns: dict[Value, Column] = {}
        self.sizes: dict[Symbol, Any] = {}  # for each element, or one number for all
        self.bytes = 0  # about how much memory the columns have taken

    def column(self, x: Value) -> Column:
        return self.columns[x] if x in self.columns else repeated(self.shared[x], self.count)

    def set(self, x: Value, column: Column) -> None:
        self.columns[x] = column
        if isinstance(column, Listed):
            self.bytes += sum(map(_bytes_of, column.listed))
        elif isinstance(column, Picked):
            self.bytes += self.count * _bytes_of(column.item(0))
        else:
            self.bytes += _bytes_of(column.array if isinstance(column, Dense) else column.ragged().flat)

    def take(self, x: Value, column: Column, defines: Any) -> None:
        """`set`, which gives their values to the symbols `defines`. It raises ValueError if other sizes are not x's."""
        self.set(x, column)
        if type(column) is Dense and column.array.shape[1:] == x.shape and column.array.dtype == x.dtype:
            return
        if (shapes := column.shapes()).shape != (self.count, x.rank) or column.item(0).dtype != x.dtype:
            raise ValueError("a value has another type than it was lowered for")
        for dim, sizes in zip(x.shape, shapes.T):
            if isinstance(symbol := dims.as_atom(dim), Symbol) and symbol in defines and symbol not in self.sizes:
                self.sizes[symbol] = sizes
            elif (sizes != self.evaluate(dim)).any():
                raise ValueError("a value has another shape than it was lowered for")

    def evaluate(self, dim: Dim) -> Any:
        if not isinstance(dim, Expr):
            return dim
        total: Any = 0
        for monomial, coefficient in dim.terms.items():
            term: Any = coefficient
            for atom in monomial:
                if isinstance(atom, dims.Compound):
                    term = term * _COMPOUNDS[atom.op](self.evaluate(atom.left), self.evaluate(atom.right))
                elif isinstance(atom, Symbol):
                    term = term * self.sizes[atom]
            total = total + term
        return total

    def shape_of(self, x: Value) -> list[Any]:
        return list(map(self.evaluate, x.shape))
