"""`tf.vectorized_map`. A compiled loop has no cost for each op to save, so it is one loop over the rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.control.blocks import Body
from fuseflow.frontend.control.loop_lowering import Loop, loop_variable
from fuseflow.frontend.control.structures import from_tensors
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import get_default_graph, name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import constant, identity

_with_flows: Callable[..., list[Any]] = from_tensors


@export("vectorized_map")
def vectorized_map(fn: Callable[[Any], Any], elems: Any) -> Any:
    """`fn` of each row of `elems`, stacked. Unlike `map_fn`, it need not be told the structure of the result."""
    with name_scope(None, "vectorized_map", nest.flatten(elems)):
        tensors = [convert_to_tensor(x, name="elem") for x in nest.flatten(elems)]
        if not tensors or any(x.shape.rank == 0 for x in tensors):
            raise ValueError("vectorized_map needs tensors of rank 1 or more; a Python list is a structure of them")
        count = arrays.shape(tensors[0])[0]
        rows = [TensorArray(x.dtype, count).unstack(x) for x in tensors]
        return pfor(lambda i: fn(nest.pack_sequence_as(elems, [each.read(i) for each in rows])), count)


@export("python.ops.parallel_for.control_flow_ops.pfor")
def pfor(loop_fn: Callable[[Tensor], Any], iters: Any, parallel_iterations: int | None = None) -> Any:
    """`loop_fn(i)` for each `i` below `iters`, stacked. `loop_fn` is called once, and None in its result stays None."""
    graph, block = get_default_graph(), Body()
    count, start = convert_to_tensor(iters, "int32", "iters"), constant(0)
    with graph.building(block):
        index = loop_variable(start.dtype, start.shape)
        goes_on, condition_size = index < count, len(block.ops)
        structure = loop_fn(identity(index))
        flat = [None if y is None else convert_to_tensor(y) for y in nest.flatten(structure)]
    # Only now are the types known, so the loop gains its other variables after its body was made.
    ys = [y for y in flat if y is not None]
    empty = [TensorArray(y.dtype, count, element_shape=y.shape) for y in ys]
    with graph.building(block):
        flows = [loop_variable(each.flow.dtype, each.flow.shape) for each in empty]
        written = [each.write(index, y) for each, y in zip(_with_flows(empty, flows), ys)]
        results = [index + 1, *(each.flow for each in written)]
    loop = Loop(block, [start, *(each.flow for each in empty)], [index, *flows], goes_on, results, condition_size)
    stacks = [each.stack() for each in _with_flows(empty, [identity(x, "Exit") for x in loop.final[1:]], written)]
    for stack, y in zip(stacks, ys):
        stack.set_shape(TensorShape([constant_value(count)]).concatenate(y.shape))
    remaining = iter(stacks)
    return nest.pack_sequence_as(structure, [None if y is None else next(remaining) for y in flat])
