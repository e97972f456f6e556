"""Lets an op outside a cond use a tensor or an op of one of its branches. A run in which that is not taken fails."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import assertions, maths
from fuseflow.frontend.ops.basic import constant, identity

if TYPE_CHECKING:
    from fuseflow.frontend.control.cond_lowering import Conditional


def assert_taken(predicate: Tensor, side: bool, name: str) -> Operation:
    """An op that fails unless `predicate` is `side`. `name` is that of what exists only then."""
    message = f"'{name}' does not have a value, since it is in a branch that was not taken"
    return assertions.Assert(predicate if side else maths.logical_not(predicate), [message])


def released(cond: Conditional, element: Tensor | Operation) -> Tensor:
    """A tensor of the current block that has the value of `element`, or that is ready once `element` has run."""
    graph, home = element.graph, (element.op if isinstance(element, Tensor) else element).block
    here = graph.current_block
    with graph.control_dependencies(None), graph.building(here), graph.name_scope("taken"):
        source = element
        if isinstance(source, Operation):
            with graph.building(home), graph.control_dependencies([source]):
                source = identity(constant(True), "done")  # a constant would be copied, not recalled, by an import
        with graph.control_dependencies([check := assert_taken(cond.predicate, home is cond.blocks[0], element.name)]):
            inputs = [cond.history(source), constant(0), constant(1)]
            value = identity(graph.create_op("Recall", inputs, attrs={"source": source}).outputs[0])
    value.op.control_inputs = [check]  # in a GraphDef, the edges of a Recall are not kept
    value.op.gradient_type = "Identity"  # whatever the user's `gradient_override_map` says
    return value
