"""Lets a variable's initial value depend on other variables, which the same run may be about to initialise."""

from __future__ import annotations

from typing import Any

from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import gradient, on_export, op
from fuseflow.frontend.graph.shape_rules import same_as_input
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering, VariableRef
from fuseflow.frontend.ops.basic import identity
from fuseflow.ir import Value

# They ask about a variable's state, so they must keep the variable itself.
_AWARE_OF_INITIALISATION = ("InitializedValue", "IsVariableInitialized")


def initialized_value(variable: Tensor, name: str | None = None, initializer: Operation | None = None) -> Tensor:
    """The value of a variable if it has one, or else the value that its initializer would give it."""
    initializer = initializer or _initializer_of(variable)
    assert initializer is not None
    return make_op("InitializedValue", [variable, initializer.inputs[1]], name)


@op("InitializedValue", shape=same_as_input, stateful=True, refs=(0,))
def lower_initialized_value(b: Lowering, ref: VariableRef | Value, initial: Value) -> Value:
    if not isinstance(ref, VariableRef):
        return ref
    # The latest value, so that initialising everything again does not copy values from before.
    return b.latest(ref) if b.is_initialised(ref, latest=True) else initial


@gradient("InitializedValue", accepts_slices=True)
def initialized_value_gradient(op: Operation, grad: Any) -> list[Any]:
    return [grad, None]


def _initializer_of(tensor: Tensor) -> Operation | None:
    if tensor.op.type != "VariableV2":
        return None
    return next((user for user in tensor.consumers() if user.name == f"{tensor.op.name}/Assign"), None)


def _inputs_read_by(op: Operation) -> list[Tensor]:
    # The ops of a branch or a loop body name outer tensors directly, so the op that holds them cannot be copied.
    if op.type in _AWARE_OF_INITIALISATION or "regions" in op.attrs:
        return []
    return [x for i, x in enumerate(op.inputs) if i not in op.definition.refs]


def without_uninitialised_reads(value: Tensor, owner_name: str) -> Tensor:
    """`value`, computed by copies of its ops that read each variable through `initialized_value`."""
    ancestors, pending = {value.op}, [value.op]
    while pending:
        found = {x.op for x in _inputs_read_by(pending.pop())} - ancestors
        ancestors |= found
        pending += found
    graph, replaced = value.graph, {}
    for original in sorted(ancestors, key=lambda op: op.index):
        if original.outputs and _initializer_of(original.outputs[0]):
            replaced[original.outputs[0]] = initialized_value(original.outputs[0])
        elif any(x in replaced for x in _inputs_read_by(original)):
            refs = original.definition.refs
            inputs = [x if i in refs else replaced.get(x, x) for i, x in enumerate(original.inputs)]
            with graph.name_scope(None), graph.control_dependencies(original.control_inputs):
                name = f"{original.name}_{owner_name}"
                attrs, definition = dict(original.attrs), original.definition
                copy = graph.create_op(original.type, inputs, name=name, attrs=attrs, definition=definition)
            copy.source = original.source
            for output, copied in zip(original.outputs, copy.outputs):
                copied.set_shape(output.shape)
                replaced[output] = copied
    return replaced.get(value, value)


@on_export("InitializedValue")
def export_initialized_value(op: Operation, variable: Tensor, initial: Tensor) -> Tensor:
    from fuseflow.frontend.control import cond  # most programs that have variables need no more of it

    is_ready = make_op("IsVariableInitialized", [variable], dtype=variable.dtype.base_dtype)
    return cond(is_ready, lambda: identity(variable), lambda: initial)
