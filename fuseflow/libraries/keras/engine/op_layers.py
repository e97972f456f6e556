"""Plain ops on Keras's tensors, as layers, so that a model can be made of them and called on other inputs."""

from __future__ import annotations

from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.formats import messages
from fuseflow.frontend.graph.walks import reachable
from fuseflow.libraries.keras.backend.graph_state import is_symbolic
from fuseflow.libraries.keras.backend.sessions import get_value
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.nodes import Node, has_history
from fuseflow.libraries.keras.engine.structures import leaves, map_shapes, unwrapped
from fuseflow.libraries.objects.trackable import NoDependency

PREFIX = "tf_op_layer_"


class TensorFlowOpLayer(Layer):
    """One op, or its NodeDef. `constants` has, by position, the inputs that came from no `Input`."""

    def __init__(self, node_def: Any, name: str, constants: Any = None, trainable: bool = True, dtype: Any = None):
        super().__init__(trainable, PREFIX + name, dtype)
        self._source = NoDependency(node_def)
        self.constants = {int(index): value for index, value in (constants or {}).items()}
        self.built = True

    @property
    def node_def(self) -> Any:
        from google.protobuf import json_format

        source: Any = self._source
        if isinstance(source, bytes):
            return messages.NodeDef.FromString(source)
        if isinstance(source, dict):
            return json_format.ParseDict(source, messages.NodeDef())
        return source.node_def if isinstance(source, tf.Operation) else source

    def call(self, inputs: Any) -> Any:
        operands, source = leaves(inputs), self._source
        floats = next((x.dtype for x in operands if x.dtype.is_floating), None)
        for index, value in sorted(self.constants.items()):
            is_float = not is_symbolic(value) and np.asarray(value).dtype.kind == "f"
            operands.insert(index, tf.convert_to_tensor(value, floats if is_float else None))
        if not isinstance(source, tf.Operation):
            return unwrapped(self._imported(operands))
        if len(self.constants) == len(operands):
            return unwrapped([tf.identity(x) for x in source.outputs])
        if "regions" in source.attrs:
            raise NotImplementedError(
                f"A model cannot be called again if it has a cond or a loop outside any layer, as {source.name} is. "
                "Put it in a Lambda layer"
            )
        op = tf.get_default_graph().create_op(
            source.type, operands, name=source.name, attrs=dict(source.attrs), definition=source.definition
        )
        op.gradient_type = source.gradient_type
        return unwrapped(list(op.outputs))

    def _imported(self, operands: list[tf.Tensor]) -> list[tf.Tensor]:
        graph_def, names = messages.GraphDef(), [f"operand_{index}" for index in range(len(operands))]
        for name, operand in zip(names, operands):
            graph_def.node.add(name=name, op="Placeholder").attr["dtype"].type = operand.dtype.as_datatype_enum
        node = graph_def.node.add()
        node.CopyFrom(self.node_def)
        node.name, node.input[:] = node.op, names
        if "_class" in node.attr:
            del node.attr["_class"]
        imported: Any = tf.import_graph_def(graph_def, dict(zip(names, operands)), [node.name])
        return list(imported[0].outputs)

    def compute_output_shape(self, input_shape: Any) -> Any:
        """It is traced in the op's own graph, where its constants are."""
        types = iter([x.dtype for x in self._inbound_nodes[0].input_tensors] if self._inbound_nodes else ())
        inputs = map_shapes(lambda shape: tf.placeholder(next(types, floatx()), shape), input_shape)
        return tf.nest.map_structure(lambda x: x.shape, self.call(inputs))

    def get_config(self) -> dict[str, Any]:
        from google.protobuf import json_format

        return super().get_config() | {
            "name": self.name.removeprefix(PREFIX),
            "node_def": json_format.MessageToDict(self.node_def),
            "constants": {index: _value_of(value) for index, value in self.constants.items()},
        }


def _value_of(constant: Any) -> Any:
    """A run would first initialize all the model's variables."""
    known = tf.get_static_value(constant) if isinstance(constant, tf.Tensor) else constant
    return get_value(constant) if known is None else known


class AddLoss(Layer):
    """Makes its input a loss, so that a model's `add_loss` is a part of its graph."""

    def __init__(self, unconditional: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.unconditional = unconditional

    def call(self, inputs: Any) -> Any:
        self.add_loss(inputs, None if self.unconditional else inputs)
        return inputs

    def compute_output_shape(self, input_shape: Any) -> Any:
        return input_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"unconditional": self.unconditional}


class AddMetric(Layer):
    """Makes its input a metric, so that a model's `add_metric` is a part of its graph."""

    def __init__(self, aggregation: str | None = None, metric_name: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.aggregation, self.metric_name = aggregation, metric_name

    def call(self, inputs: Any) -> Any:
        self.add_metric(inputs, self.aggregation, self.metric_name)
        return inputs

    def compute_output_shape(self, input_shape: Any) -> Any:
        return input_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"aggregation": self.aggregation, "metric_name": self.metric_name}


def _is_settled(x: Any) -> bool:
    return has_history(x) or hasattr(x, "_keras_history_checked")


def _as_layer(op: tf.Operation) -> None:
    constants = {index: x for index, x in enumerate(op.inputs) if not has_history(x)}
    inputs = [x for x in op.inputs if has_history(x)]
    layer = TensorFlowOpLayer(op, op.name, constants)
    Node(layer, inputs, list(op.outputs)).link()


def create_keras_history(inputs: Any, arguments: Any = ()) -> None:
    """Makes a layer of each op between Keras's tensors and these. A constant among such `inputs` gets one too."""
    tensors = [x for x in leaves([inputs, arguments]) if isinstance(x, tf.Tensor)]
    starts = [x.op for x in tensors if not _is_settled(x)]
    upstream = reachable(starts, lambda op: [x.op for x in op.inputs if not _is_settled(x)])
    for op in sorted(upstream, key=lambda op: op.index):
        if any(map(has_history, op.inputs)):
            _as_layer(op)
        else:
            for output in op.outputs:
                vars(output)["_keras_history_checked"] = True
    if any(map(has_history, leaves(inputs))):
        for x in leaves(inputs):
            if isinstance(x, tf.Tensor) and not has_history(x):
                _as_layer(x.op)
