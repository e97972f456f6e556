"""`control_flow_ops.switch` and `merge`, with which programs build conditionals op by op.

What follows a switch is an ordinary op, which fails unless that side is taken. A merge copies those that it needs
into the branches of conds, where only the taken ones run.
"""

from __future__ import annotations

import functools
from collections import namedtuple
from collections.abc import Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.control.releasing import assert_taken
from fuseflow.frontend.control.structures import as_condition
from fuseflow.frontend.graph.building import convert_alike, make_operation
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.variables.creators import of_graph

Switch = namedtuple("Switch", "output_false output_true")
Merge = namedtuple("Merge", "output value_index")

Side = tuple[Tensor, bool]  # a predicate, and the value that it must have
Sides = frozenset[Side]


@export("python.ops.control_flow_ops.switch")
def switch(data: Any, pred: Any, dtype: Any = None, name: str | None = None) -> Switch:
    """Two tensors, of which only one has the value of `data`: the first if `pred` is false, or else the second."""
    with tf.name_scope(name, "Switch", [data, pred]):
        value, predicate = tf.convert_to_tensor(data, dtype, "data"), as_condition(pred, "the predicate of a switch")
        outputs = []
        for side in (False, True):
            with tf.control_dependencies([assert_taken(predicate, side, value.name)]):
                op = make_operation("Identity", [value], str(side).lower(), _side=(predicate, side))
            outputs.append(op.outputs[0])
        return Switch(*outputs)


@export("python.ops.control_flow_ops.merge")
def merge(inputs: Sequence[Any], name: str | None = None) -> Merge:
    """The first of `inputs` that has a value, and its index."""
    if not inputs or any(x is None for x in inputs):
        raise ValueError(f"merge needs at least one input, and none may be None: {inputs}")
    with tf.name_scope(name, "Merge", inputs) as scope:
        tensors = convert_alike("Merge", None, inputs)
        op = make_operation("IdentityN", _first_live(tensors, frozenset()), scope, _merged=tensors)
        return Merge(*op.outputs)


class _Needs(dict[Operation, Sides]):
    """For each op that has been asked about, the sides that must be taken for it to run."""

    def of(self, wanted: Operation) -> Sides:
        todo = [wanted]
        while todo:
            op = todo[-1]
            sources = [x.op for x in op.attrs["_merged"]] if "_merged" in op.attrs else _sources(op)
            if missing := [source for source in sources if source not in self]:
                todo += missing
                continue
            needs = [self[source] for source in sources]
            own = frozenset([op.attrs["_side"]] if "_side" in op.attrs else [])
            self[todo.pop()] = frozenset.intersection(*needs) if "_merged" in op.attrs else own.union(*needs)
        return self[wanted]


def _sources(op: Operation) -> list[Operation]:
    return [x.op for x in op.inputs] + op.control_inputs


def _first_live(inputs: Sequence[Tensor], taken: Sides) -> list[Tensor]:
    """The outputs of a merge, in a block that runs only if the sides `taken` are."""

    def from_index(i: int) -> list[Tensor]:
        needed = of_graph(_Needs).of(inputs[i].op)
        sides = sorted(needed - taken, key=lambda side: side[0].op.index)

        def chosen() -> list[Tensor]:
            return [_copy(inputs[i], taken | needed), tf.constant(i)]

        if sides and i < len(inputs) - 1:
            return tf.cond(_are_taken(sides, taken), chosen, functools.partial(from_index, i + 1))
        checks = [assert_taken(_are_taken(sides, taken), True, inputs[i].name)] if sides else []
        with tf.control_dependencies(checks):
            return chosen()

    return from_index(0)


def _are_taken(sides: Sequence[Side], taken: Sides) -> Tensor:
    """A later predicate may have a value only if the earlier sides are taken."""
    (predicate, value), *later = sides
    holds = _copy(predicate, taken) if value else tf.logical_not(_copy(predicate, taken))
    return tf.cond(holds, lambda: _are_taken(later, taken | {sides[0]}), lambda: False) if later else holds


def _copy(tensor: Tensor, taken: Sides) -> Tensor:
    """`tensor`, computed in the current block from what the switches were given."""
    graph, needs = tensor.graph, of_graph(_Needs)
    found, todo = set(), [tensor.op]
    while todo:
        if (op := todo.pop()) not in found and needs.of(op):
            found.add(op)
            todo += [] if "_merged" in op.attrs else _sources(op) if "_side" not in op.attrs else _behind_switch(op)
    copies: dict[Any, Any] = {}
    for op in sorted(found, key=lambda op: op.index):
        name, attrs = op.name.rpartition("/")[2], op.attrs
        if "regions" in attrs:
            raise NotImplementedError(
                f"fuseflow does not support a cond or a loop between a switch and a merge: {op.name}"
            )
        waits = [copies.get(x, x) for x in (op.control_inputs[:-1] if "_side" in attrs else op.control_inputs)]
        with graph.control_dependencies(waits), graph.device(op.device):
            if "_merged" in attrs:
                made = make_operation("IdentityN", _first_live(attrs["_merged"], taken), name)
            else:
                attrs = {key: value for key, value in attrs.items() if key != "_side"}
                inputs = [copies.get(x, x) for x in op.inputs]
                made = graph.create_op(op.type, inputs, name=name, attrs=attrs, definition=op.definition)
        made.gradient_type, made.source, copies[op] = op.gradient_type, op.source, made
        for old, new in zip(op.outputs, made.outputs):
            new.set_shape(old.shape)
            copies[old] = new
    return copies.get(tensor, tensor)


def _behind_switch(op: Operation) -> list[Operation]:
    """Its sources but the last, which is the check of its side."""
    return _sources(op)[:-1]
