"""The global step: the variable that counts a graph's training steps."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.default_session import Session
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.tensor import Operand
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.variables.sharing import get_variable
from fuseflow.frontend.variables.variable import Variable, VariableAggregation


@export("train.global_step")
def global_step(sess: Session, global_step_tensor: Any) -> int:
    """The value of the global step, as a Python integer."""
    return int(sess.run(global_step_tensor))


@export("train.assert_global_step", "contrib.framework.assert_global_step")
def assert_global_step(global_step_tensor: Any) -> None:
    """Raises TypeError unless this is a scalar integer variable or tensor."""
    step: Any = global_step_tensor
    if not isinstance(global_step_tensor, Operand):
        raise TypeError(f'Existing "global_step" must be a Variable or Tensor: {step!r}.')
    if not step.dtype.is_integer:
        raise TypeError(f'Existing "global_step" does not have integer type: {step.dtype.name}')
    if step.shape.rank != 0 and step.shape.is_fully_defined():
        raise TypeError(f'Existing "global_step" is not scalar: {step.shape}')


@export("train.get_global_step", "contrib.framework.get_global_step")
def get_global_step(graph: Graph | None = None) -> Any:
    """The one item of the GLOBAL_STEP collection, or else the tensor named "global_step:0", or else None."""
    graph = graph or get_default_graph()
    steps = graph.get_collection(GraphKeys.GLOBAL_STEP)
    if len(steps) > 1:
        return None
    try:
        step = steps[0] if steps else graph.get_tensor_by_name("global_step:0")
    except KeyError:
        return None
    assert_global_step(step)
    return step


@export("train.create_global_step", "contrib.framework.create_global_step")
def create_global_step(graph: Graph | None = None) -> Variable:
    """A new global step, an int64 that starts at 0."""
    graph = graph or get_default_graph()
    if get_global_step(graph) is not None:
        raise ValueError('"global_step" already exists.')
    with graph.as_default():
        return get_variable(
            GraphKeys.GLOBAL_STEP,
            [],
            dtypes.int64,
            lambda shape, dtype: constant(0, dtype, name="zeros"),
            trainable=False,
            collections=[GraphKeys.GLOBAL_VARIABLES, GraphKeys.GLOBAL_STEP],
            aggregation=VariableAggregation.ONLY_FIRST_REPLICA,
        )


@export("train.get_or_create_global_step", "contrib.framework.get_or_create_global_step")
def get_or_create_global_step(graph: Graph | None = None) -> Any:
    """The global step, which is made if there is none."""
    step = get_global_step(graph)
    return create_global_step(graph) if step is None else step
