"""Exports a graph as nodes that tf2onnx converts faithfully, and keeps the type and the shape of each output.

tf2onnx knows a TensorArray only as what a loop reads or writes once in each iteration. It takes the writes to be in
order and to fill the array, which `tf.scan(reverse=True)` and an RNN with short sequences do not do. So here a filled
array is the plain tensor of its rows, and what a loop has written is put in its place after the loop.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.formats import messages
from fuseflow.frontend.control.loop_lowering import Loop
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.graph import Block, Graph
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef.exporting.exporter import Exporter, Scope, Wire

DEPTH = "depth"  # an attr of each LoopCond: how many conds and loops it is in

_PASSING = ("Enter", "Exit", "Identity", "LoopCond", "Merge", "NextIteration", "Switch")
_COPIES = ("Identity", "IdentityN", "TensorArrayVacate")


def _rows_at(rows: Tensor, indices: Tensor) -> list[Tensor]:
    return [tf.gather(rows, indices), tf.shape(rows)[0]]


# What each op is, for an array that is the tensor of its rows.
_ON_ROWS: dict[str, Callable[..., Any]] = {
    "TensorArrayGather": _rows_at,
    "TensorArrayRead": _rows_at,
    "TensorArraySize": lambda rows: tf.shape(rows)[0],
    "TensorArrayStack": lambda rows: rows,
}


def _origin(x: Tensor) -> Tensor:
    while x.op.type in _COPIES:
        x = x.op.inputs[x.value_index]
    return x


def _depth(scope: Scope) -> int:
    return 0 if scope.parent is None else 1 + _depth(scope.parent)


def _written_before(flow: Tensor, block: Block | None) -> tuple[Operation, list[Operation]] | None:
    """The op that made an array, and the writes since, if they are all in this block."""
    writes = []
    while (op := _origin(flow).op).block is block and op.type == "TensorArrayWrite":
        writes.append(op)
        flow = op.inputs[0]
    return (op, writes) if op.block is block and op.type == "TensorArray" else None


def _placed(size: Tensor, indices: Tensor, rows: Tensor, *others: Tensor, grows: bool, keeps_last: bool) -> Tensor:
    """An array's rows, from a loop's writes and from `others`: an index, its row, and so on. The rest are zeros."""
    indices, rows = (indices[-1:], rows[-1:]) if keeps_last else (indices, rows)
    indices = tf.concat([tf.cast(x, tf.int32) for x in (indices, *(x[None] for x in others[::2]))], 0)
    rows = tf.concat([rows, *(x[None] for x in others[1::2])], 0)
    size = tf.cast(size, tf.int32)
    size = tf.reduce_max(tf.concat([indices + 1, [size]], 0)) if grows else size
    return tf.scatter_nd(tf.expand_dims(indices, 1), rows, tf.concat([[size], tf.shape(rows)[1:]], 0))


class NodeWriter(Exporter):
    """Its nodes are for tf2onnx alone, which follows no control edge."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph, messages.GraphDef(), add_shapes=False)
        self.outputs: dict[str, list[Wire]] = {}  # of each node
        self.shapes: dict[Wire, TensorShape] = {}
        self.refused: dict[str, Operation] = {}  # the nodes that stand for ops which tf2onnx would get wrong
        self._conditions: list[Wire] = []  # of the loops that are being written

    def shape_of(self, wire: Wire) -> TensorShape:
        return self.shapes.get(wire, TensorShape(None))

    def add(
        self,
        scope: Scope,
        name: str,
        op_type: str,
        inputs: Sequence[Wire],
        types: Sequence[DType],
        attrs: Mapping[str, Any] | None = None,
        controls: Iterable[str] = (),
        **options: Any,
    ) -> list[Wire]:
        if op_type == "IdentityN":  # it would keep alive the results of a loop that nothing uses
            return list(inputs)
        wires = self.outputs[name] = super().add(scope, name, op_type, inputs, types, attrs, **options)
        if op_type == "LoopCond":
            self._conditions += wires
            self.graph_def.node[-1].attr[DEPTH].i = _depth(scope)
        if op_type == "Merge":
            rank = self.shape_of(inputs[0]).rank
            self.shapes |= zip(wires, [TensorShape(None if rank is None else [None] * rank), TensorShape([])])
        elif op_type in _PASSING:
            self.shapes |= dict.fromkeys(wires, self.shape_of(inputs[0]))
        elif op_type == "Const" and attrs:
            self.shapes[wires[0]] = TensorShape(np.shape(attrs["value"]))
        return wires

    def note(self, name: str, value: Any) -> None:
        """Of all the notes, it keeps the shape of a loop's variable, which is not yet known from any op."""
        if name == "_output_shapes" and (last := self.graph_def.node[-1]).op == "Merge":
            self._learn(self.outputs[last.name][0], value[0])

    def controls(self, op: Operation, scope: Scope) -> list[str]:
        return []

    def _learn(self, wire: Wire, shape: TensorShape) -> None:
        known = self.shape_of(wire)
        self.shapes[wire] = known.merge_with(shape) if known.is_compatible_with(shape) else shape

    def write(self, op: Operation, scope: Scope) -> None:
        is_copy = op.type in _COPIES and op.inputs[0].dtype is dtypes.variant
        if is_copy or (op.type.startswith("TensorArray") and not op.definition.is_foreign):
            inputs = [self.wire(x, scope) for x in op.inputs]
            self._give(op, inputs if is_copy else self._array_op(op, inputs, scope), scope)
        else:
            super().write(op, scope)
        for x in op.outputs:
            if x.dtype is not dtypes.variant:
                self._learn(self.wires[x][0], x.shape)

    def write_as_input(self, op: Operation) -> None:
        """An op whose outputs are given, without what it is computed from."""
        types = [x.dtype.base_dtype for x in op.outputs]
        kind, attrs = ("Placeholder", {"dtype": types[0]}) if len(types) == 1 else (op.type, {})
        self._give(op, wires := self.add(self.top, op.name, kind, [], types, attrs, as_given=True), self.top)
        self.shapes |= {wire: x.shape for wire, x in zip(wires, op.outputs)}

    def _give(self, op: Operation, wires: Sequence[Wire], scope: Scope) -> None:
        self.nodes[op] = wires[0].node, scope
        self.wires |= {x: (wire, scope) for x, wire in zip(op.outputs, wires, strict=True)}

    def _expand(self, op: Operation, scope: Scope, expand: Callable[..., Any]) -> list[Wire]:
        inputs = [self.wire(x, scope) for x in op.inputs]
        return self._call(op, scope, lambda *tensors: expand(op, *tensors), inputs)[: len(op.outputs)]

    def _call(self, op: Operation, scope: Scope, function: Callable[..., Any], inputs: Sequence[Wire]) -> list[Wire]:
        """Writes the ops that a function of tensors makes, as parts of `op`."""
        with Graph().as_default() as scratch:
            stand_ins = [tf.placeholder(x.dtype, self.shape_of(x)) for x in inputs]
            made = nest.flatten(function(*stand_ins))
        self.wires |= {x: (wire, scope) for x, wire in zip(stand_ins, inputs)}
        outer, self.expanding = self.expanding, op
        for each in scratch.get_operations()[len(inputs) :]:
            if each.block is None:
                self.write(each, scope)
        self.expanding = outer
        return [self.wire(x, scope) for x in made]

    # TensorArrays. The wire of one that is not filled yet is a variant.

    def _array_op(self, op: Operation, inputs: list[Wire], scope: Scope) -> list[Wire]:
        name, types = self.name_of(op), [x.dtype for x in op.outputs]
        is_filled = inputs[0].dtype is not dtypes.variant
        if op.type == "TensorArray":
            return self._array_node(scope, name, "TensorArrayV3", inputs, [dtypes.resource, dtypes.variant])[1:]
        if op.type == "TensorArrayWrite" and _written_before(op.inputs[0], op.block):
            return [inputs[0], self._refuse(op, inputs, scope)[1]]  # `_loop` puts the row in
        if op.type == "TensorArrayWrite" and not is_filled:
            return self._array_node(scope, name, "TensorArrayWriteV3", [*inputs, inputs[0]], types)
        if op.type == "TensorArrayUnstack" and _origin(op.inputs[0]).op.type == "TensorArray":
            return inputs[1:]
        if op.type in _ON_ROWS and is_filled:
            return self._call(op, scope, _ON_ROWS[op.type], inputs)
        return self._refuse(op, inputs, scope)

    def _refuse(self, op: Operation, inputs: list[Wire], scope: Scope) -> list[Wire]:
        self.refused[name := self.fresh(op.name)] = op
        return self._array_node(scope, name, op.type, inputs, [x.dtype for x in op.outputs])

    def _array_node(self, scope: Scope, name: str, kind: str, inputs: list[Wire], types: list[DType]) -> list[Wire]:
        attrs = {"tensor_array_name": ""} if kind == "TensorArrayV3" else {}
        wires = self.add(scope, name, kind, inputs, types, attrs, as_given=True)
        self.shapes |= dict.fromkeys(wires, TensorShape([]))
        return wires

    def _loop(self, name: str, loop: Loop, scope: Scope) -> list[Wire]:
        outputs = super()._loop(name, loop, scope)
        goes_on = self._conditions.pop()
        for i, variable in enumerate(loop.variables):
            write, before = _origin(loop.results[i]).op, _written_before(loop.initial[i], loop.op.block)
            if before is None or write.type != "TensorArrayWrite" or _origin(write.inputs[0]) is not variable:
                continue
            array, earlier = before
            index, row = (self.wire(x, self.nodes[write][1]) for x in write.inputs[1:])
            size = self.wire(array.inputs[0], scope)
            indices = self._gathered(name, self._recorded(name, index, size, goes_on), index)
            others = [self.wire(x, scope) for each in earlier for x in each.inputs[1:]]
            keeps_last = _origin(write.inputs[1]).op.type == "Const"
            place = functools.partial(_placed, grows=array.attrs["dynamic_size"], keeps_last=keeps_last)
            rows = self._gathered(name, outputs[i], row)
            [outputs[i]] = self._call(loop.op, scope, place, [size, indices, rows, *others])
            self._learn(outputs[i], self.shape_of(rows))
        return outputs

    def _recorded(self, loop: str, x: Wire, size: Wire, goes_on: Wire) -> Wire:
        """Gives a loop one more array, to which each iteration writes `x`. Scopes only matter to control edges."""

        def node(kind: str, *inputs: Wire, outputs: int = 1, name: str = "") -> list[Wire]:
            name = name or self.fresh(f"{loop}/{kind}")
            return self._array_node(self.top, name, kind, list(inputs), [dtypes.variant] * outputs)

        back = Wire(self.fresh(f"{loop}/NextIteration"), 0, dtypes.variant)
        [entered] = node("Enter", node("TensorArrayV3", size, outputs=2)[1])
        done, again = node("Switch", node("Merge", entered, back)[0], goes_on, outputs=2)
        [flow] = node("Identity", again)
        node("NextIteration", *node("TensorArrayWriteV3", flow, x, x, flow), name=back.node)
        return node("Exit", done)[0]

    def _gathered(self, loop: str, flow: Wire, item: Wire) -> Wire:
        """What each iteration wrote, in their order."""
        name = self.fresh(f"{loop}/written")
        [written] = self._array_node(self.top, name, "TensorArrayGatherV3", [flow], [item.dtype.base_dtype])
        self.shapes[written] = TensorShape([None]).concatenate(self.shape_of(item))
        return written
