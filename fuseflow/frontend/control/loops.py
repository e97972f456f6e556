"""`tf.while_loop`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.control.blocks import Body
from fuseflow.frontend.control.loop_lowering import Loop, loop_variable
from fuseflow.frontend.control.structures import Leaf, as_condition, as_leaf, from_tensors, tensors_of, type_name
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import convert_index
from fuseflow.frontend.graph.composites import Composite, ShapedSpec
from fuseflow.frontend.graph.conversion import is_tensor
from fuseflow.frontend.graph.scopes import get_default_graph, name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.basic import constant, identity, stop_gradient


@export("while_loop")
def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
    maximum_iterations: Any = None,
    return_same_structure: bool = False,
) -> Any:
    """Repeats `loop_vars = body(*loop_vars)` while `cond(*loop_vars)` is true, and gives the last values.

    Iterations run one after another, so `parallel_iterations` is only a hint, as is `swap_memory`.
    """
    if not callable(cond) or not callable(body):
        raise TypeError("cond and body must be callable.")
    if not isinstance(parallel_iterations, int) or parallel_iterations < 1:
        raise TypeError("parallel_iterations must be a positive integer.")
    if not isinstance(loop_vars, list | tuple):
        raise TypeError(f"loop_vars must be a list or a tuple, not {loop_vars!r}")
    if not (flat := nest.flatten(loop_vars)):
        raise ValueError("No loop variables provided")

    with name_scope(name, "while", [getattr(x, "flow", x) for x in flat]):
        leaves = [as_leaf(x) for x in flat]
        initial, invariants = tensors_of(leaves), _invariants(leaves, shape_invariants)
        limit = None if maximum_iterations is None else _limit(maximum_iterations)
        start = [] if limit is None else [constant(0, limit.dtype.base_dtype, name="iteration_counter")]

        def arguments(variables: Sequence[Tensor]) -> Any:
            # Copies, so that `set_shape` on one says nothing of the loop's results.
            return nest.pack_sequence_as(loop_vars, from_tensors(leaves, [identity(x) for x in variables]))

        block = Body()
        with get_default_graph().building(block):
            variables = [loop_variable(x.dtype, shape) for x, shape in zip(initial, invariants)]
            counters = [loop_variable(x.dtype, x.shape) for x in start]
            predicate = as_condition(cond(*arguments(variables)), "the condition of a while loop")
            for counter in counters:
                predicate = (counter < limit) & predicate
            condition_size = len(block.ops)
            structure = _as_sequence(body(*arguments(variables)), loop_vars, limit is not None)
            ends = _next_leaves(leaves, nest.flatten(structure))
            results = tensors_of(ends)
            for first, shape, result in zip(initial, invariants, results):
                _check_invariant(first, shape, result)
            results += [counter + 1 for counter in counters]
        loop = Loop(block, initial + start, variables + counters, predicate, results, condition_size)

        # Each result has an op of its own, so that waiting for one does not run the others.
        outputs = [(identity if back_prop else stop_gradient)(x, "Exit") for x in loop.final[: len(initial)]]
        packed = nest.pack_sequence_as(structure, from_tensors(leaves, outputs, ends))
    is_single = len(outputs if limit is None else loop_vars) == 1
    return packed[0] if is_single and not return_same_structure else packed


def _limit(maximum_iterations: Any) -> Tensor:
    limit = convert_index("while_loop", "maximum_iterations", maximum_iterations)
    if limit.shape.rank:
        raise ValueError(f"maximum_iterations must be a scalar, but it has shape {limit.shape}")
    return limit


def _invariants(leaves: Sequence[Leaf], given: Any) -> list[TensorShape]:
    """The shape that each of the leaves' tensors keeps."""
    if given is None:
        return [shape for leaf in leaves for shape in _invariants_of(leaf, None)]
    shapes = nest.flatten(given)
    if len(shapes) != len(leaves) or not all(isinstance(shape, TensorShape | ShapedSpec) for shape in shapes):
        raise ValueError(f"shape_invariants must have a TensorShape for each of the {len(leaves)} loop variables")
    invariants: list[TensorShape] = []
    for leaf, shape in zip(leaves, shapes):
        own = _invariants_of(leaf, shape)
        if broken := [x for x, kept in zip(tensors_of([leaf]), own) if not _keeps(x.shape, kept)]:
            found = ", and ".join(f"'{x.name}' has the initial shape {x.shape}" for x in broken)
            raise ValueError(f"The shape invariant {shape} does not hold: {found}")
        invariants += own
    return invariants


def _invariants_of(leaf: Leaf, given: TensorShape | ShapedSpec | None) -> list[TensorShape]:
    if isinstance(leaf, TensorArray):
        return [leaf.flow.shape]
    if isinstance(given, ShapedSpec):
        if not isinstance(leaf, given.value_type):
            raise TypeError(f"The shape invariant {given} is not one of {leaf!r}")
        return [part.shape for part in given.parts]
    return leaf._invariants(given) if isinstance(leaf, Composite) else [leaf.shape if given is None else given]


def _keeps(shape: TensorShape, invariant: TensorShape) -> bool:
    """Whether `shape` says all that `invariant` does."""
    return shape.is_compatible_with(invariant) and shape.merge_with(invariant).sizes == shape.sizes


def _check_invariant(initial: Tensor, invariant: TensorShape, result: Tensor) -> None:
    if not _keeps(result.shape, invariant):
        raise ValueError(
            f"Input tensor '{initial.name}' enters the loop with shape {invariant}, but has shape {result.shape} after "
            "one iteration. If its shape is meant to vary, give tf.while_loop a less specific one in shape_invariants."
        )


def _as_sequence(result: Any, loop_vars: Sequence[Any], is_limited: bool) -> Any:
    """The body's result, with an item for each of `loop_vars`. A body of one variable may return just that."""
    if not isinstance(result, list | tuple) or (is_limited and len(loop_vars) == 1 and nest.is_nested(loop_vars[0])):
        result = [result]
    nest.assert_same_structure(list(loop_vars), list(result))
    return result


def _next_leaves(leaves: Sequence[Leaf], results: Sequence[Any]) -> list[Leaf]:
    ends = []
    for leaf, result in zip(leaves, results):
        is_densified = isinstance(result, Composite) and is_tensor(result) and isinstance(leaf, Tensor)
        ends.append(identity(result) if is_densified else as_leaf(result, leaf.dtype.base_dtype))
        if type_name(ends[-1]) != type_name(leaf):
            raise TypeError(f"{leaf!r} enters the loop as {type_name(leaf)}, but the body gives {type_name(ends[-1])}")
    return ends
