"""How folded constants follow from a module's own, so that a Plan can be stored without any weight."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fuseflow.ir.alignment import aligned
from fuseflow.ir.meaning import compute

T = TypeVar("T")

MAX_MATCHED_BYTES = 4096  # a small array is known again by its contents, since the builder may have copied it


class Recipe(NamedTuple):
    """The arguments of `compute`. An operand is the number of an array, or a literal one that tells nothing."""

    op: str
    operands: tuple[int | np.ndarray, ...]
    dtype: np.dtype
    shape: tuple[int, ...]
    attrs: Mapping[str, Any]


def _contents(array: np.ndarray) -> tuple[Any, ...] | None:
    is_small = array.nbytes <= MAX_MATCHED_BYTES and array.dtype != object
    return (array.dtype, array.shape, array.tobytes()) if is_small else None


class RecipeBook:
    """Numbers arrays: first the `given`, then those that are computed from them. It keeps none of them alive."""

    def __init__(self, given: Sequence[np.ndarray]) -> None:
        self.given_count, self.recipes = len(given), list[Recipe]()
        self._by_identity: dict[int, tuple[weakref.ref[np.ndarray], int]] = {}
        self._by_contents: dict[Any, int] = {}
        for number, array in enumerate(given):
            self._remember(array, number)

    def _remember(self, array: np.ndarray, number: int) -> None:
        self._by_identity[id(array)] = weakref.ref(array), number
        if contents := _contents(array):
            self._by_contents.setdefault(contents, number)

    def source_of(self, array: np.ndarray) -> int | np.ndarray | None:
        """Its number; or itself, if it is a scalar or a table of indices; or None if it may hold weights."""
        if (known := self._by_identity.get(id(array))) and known[0]() is array:
            return known[1]
        if (number := self._by_contents.get(_contents(array))) is not None:
            return number
        return array if array.dtype.kind in "bi" or (array.size <= 1 and array.dtype != object) else None

    def add(self, recipe: Recipe, operands: Sequence[np.ndarray], result: np.ndarray) -> None:
        sources: list[Any] = [self.source_of(operand) for operand in operands]
        if all(source is not None for source in sources):
            self._remember(result, self.given_count + len(self.recipes))
            self.recipes.append(recipe._replace(operands=tuple(sources)))

    def writing(self, function: Callable[[], T]) -> T:
        """In this call, what `folded` computes is written down here."""
        token = _book.set(self)
        try:
            return function()
        finally:
            _book.reset(token)

    def needed_for(self, numbers: set[int]) -> dict[int, Recipe]:
        needed = set(numbers)
        for number in reversed(range(self.given_count, self.given_count + len(self.recipes))):
            if number in needed:
                needed.update(x for x in self.recipes[number - self.given_count].operands if isinstance(x, int))
        return {n: self.recipes[n - self.given_count] for n in sorted(needed) if n >= self.given_count}


_book: ContextVar[RecipeBook | None] = ContextVar("book", default=None)


def laid_out(array: Any) -> np.ndarray:
    """As a constant holds it. A broadcast stays one."""
    array = np.asarray(array)
    is_ready = (array.size > 1 and 0 in array.strides) or (array.flags.c_contiguous and array.flags.aligned)
    return array if is_ready else aligned(array)


def folded(op: str, operands: Sequence[np.ndarray], dtype: np.dtype, shape: Any, attrs: Mapping[str, Any]) -> Any:
    """`compute`, for what becomes a constant."""
    result = laid_out(compute(op, list(operands), dtype, shape, attrs))
    if (book := _book.get()) is not None:
        book.add(Recipe(op, (), dtype, tuple(shape), attrs), operands, result)
    return result


def cooked(given: Sequence[np.ndarray], recipes: Mapping[int, Recipe], wanted: set[int]) -> dict[int, np.ndarray]:
    """The arrays by number. One that is only on the way to another is dropped as soon as that is made."""
    arrays = dict(enumerate(given))
    last_use = {x: number for number, recipe in recipes.items() for x in recipe.operands if isinstance(x, int)}
    for number, (op, sources, dtype, shape, attrs) in recipes.items():
        operands = [arrays[x] if isinstance(x, int) else x for x in sources]
        arrays[number] = laid_out(compute(op, operands, dtype, shape, attrs))
        for x in sources:
            if isinstance(x, int) and last_use[x] == number and x not in wanted:
                arrays.pop(x, None)
    return arrays
