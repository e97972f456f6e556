"""Loops over the first axis of tensors: `tf.map_fn`, `tf.scan`, `tf.foldl` and `tf.foldr`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.control.loops import while_loop
from fuseflow.frontend.control.structures import as_leaf
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays

DEFAULT_PARALLEL_ITERATIONS = 10


class _Rows:
    """A structure of tensors, to go through along their first axis in one direction."""

    def __init__(self, fn: Callable[..., Any], elems: Any, reverse: bool = False) -> None:
        if not callable(fn):
            raise TypeError("fn must be callable.")
        self.structure, self.reverse = elems, reverse
        self.tensors = [convert_to_tensor(x, name="elem") for x in nest.flatten(elems)]
        if not self.tensors or any(x.shape.rank == 0 for x in self.tensors):
            raise ValueError("elems must be tensors of rank 1 or more; a Python list is taken as a structure of them")
        self.static_count = TensorShape([None])
        for x in self.tensors:
            self.static_count = self.static_count.merge_with(x.shape[:1])
        self.count = arrays.shape(self.tensors[0])[0]
        self._arrays = [TensorArray(x.dtype, self.count).unstack(x) for x in self.tensors]

    def index(self, step: Any) -> Any:
        return self.count - 1 - step if self.reverse else step

    def at(self, step: Any) -> Any:
        index = self.index(step)
        return nest.pack_sequence_as(self.structure, [array.read(index) for array in self._arrays])

    def loop(self, first: int, advance: Callable[..., Any], state: Any, *options: Any) -> Any:
        """The result of `state = advance(step, state)` for each step from `first` on."""

        def body(step: Tensor, state: Any) -> Any:
            return step + 1, advance(step, state)

        return while_loop(lambda step, _: step < self.count, body, (first, state), None, *options)[1]

    def stacked(self, structure: Any, outputs: Sequence[TensorArray]) -> Any:
        results = [output.stack() for output in outputs]
        for result in results:
            result.set_shape(self.static_count.concatenate(result.shape[1:]))
        return nest.pack_sequence_as(structure, results)


def _leaves_like(structure: Any, result: Any) -> list[Any]:
    nest.assert_same_structure(structure, result)
    return nest.flatten(result)


@export("map_fn")
def map_fn(
    fn: Callable[[Any], Any],
    elems: Any,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    name: str | None = None,
) -> Any:
    """`fn` of each row of `elems`, stacked. `dtype` gives the structure and types of its result, if not as `elems`."""
    with name_scope(name, "map", nest.flatten(elems)):
        rows = _Rows(fn, elems)
        if dtype is None:
            dtype = nest.pack_sequence_as(elems, [x.dtype for x in rows.tensors])

        def advance(step: Tensor, outputs: list[TensorArray]) -> list[TensorArray]:
            return [output.write(step, y) for output, y in zip(outputs, _leaves_like(dtype, fn(rows.at(step))))]

        outputs = [TensorArray(each, rows.count, infer_shape=infer_shape) for each in nest.flatten(dtype)]
        parallel = DEFAULT_PARALLEL_ITERATIONS if parallel_iterations is None else parallel_iterations
        return rows.stacked(dtype, rows.loop(0, advance, outputs, parallel, back_prop, swap_memory))


@export("scan")
def scan(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = DEFAULT_PARALLEL_ITERATIONS,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    reverse: bool = False,
    name: str | None = None,
) -> Any:
    """Each value of `state = fn(state, row)` over the rows of `elems`, stacked. By default it starts as the first."""
    with name_scope(name, "scan", nest.flatten(elems)):
        rows = _Rows(fn, elems, reverse)
        structure = rows.at(0) if initializer is None else initializer
        state = [convert_to_tensor(x) for x in nest.flatten(structure)]
        shapes = [x.shape if infer_shape else None for x in state]
        outputs = [
            TensorArray(x.dtype, rows.count, infer_shape=infer_shape, element_shape=shape)
            for x, shape in zip(state, shapes)
        ]

        def recorded(step: Any, state: list[Any], outputs: list[TensorArray]) -> tuple[list[Any], list[TensorArray]]:
            index = rows.index(step)
            return state, [output.write(index, x) for output, x in zip(outputs, state)]

        def advance(step: Tensor, both: tuple[list[Tensor], list[TensorArray]]) -> Any:
            result = fn(nest.pack_sequence_as(structure, both[0]), rows.at(step))
            return recorded(step, _leaves_like(structure, result), both[1])

        first, both = (1, recorded(0, state, outputs)) if initializer is None else (0, (state, outputs))
        return rows.stacked(structure, rows.loop(first, advance, both, parallel_iterations, back_prop, swap_memory)[1])


def _fold(fn: Callable[[Any, Any], Any], elems: Any, initializer: Any, reverse: bool, *options: Any) -> Any:
    rows = _Rows(fn, elems, reverse)
    first, state = (1, rows.at(0)) if initializer is None else (0, nest.map_structure(as_leaf, initializer))
    return rows.loop(first, lambda step, state: fn(state, rows.at(step)), state, *options)


@export("foldl")
def foldl(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = DEFAULT_PARALLEL_ITERATIONS,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
) -> Any:
    """The last value of `state = fn(state, row)` over the rows of `elems`. By default it starts as the first."""
    with name_scope(name, "foldl", nest.flatten(elems)):
        return _fold(fn, elems, initializer, False, parallel_iterations, back_prop, swap_memory)


@export("foldr")
def foldr(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = DEFAULT_PARALLEL_ITERATIONS,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
) -> Any:
    """`foldl`, from the last row to the first."""
    with name_scope(name, "foldr", nest.flatten(elems)):
        return _fold(fn, elems, initializer, True, parallel_iterations, back_prop, swap_memory)
