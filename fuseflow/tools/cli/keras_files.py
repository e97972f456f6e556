"""A Keras model in an HDF5 file, as a graph with one signature."""

from __future__ import annotations

from collections import Counter
from typing import Any

import fuseflow as tf
from fuseflow.formats import messages
from fuseflow.frontend.saving.signature_defs import DEFAULT_SERVING_SIGNATURE_DEF_KEY
from fuseflow.libraries.keras.files import container, hdf5, weight_groups
from fuseflow.tools.cli.models import Model


def describe(path: str) -> tuple[str, bool, list[tuple[str, str, str, tuple[int, ...]]]]:
    """The version that wrote the file, whether it has a whole model, and each weight's layer, name, type and shape."""
    with container.reading(path) as root:
        group = hdf5.weights_in(root, path)
        weights = [
            (layer, name, array.dtype.name, array.shape)
            for layer, arrays in weight_groups.layers_in(group)
            for name, array in zip(container.read_names(container.member(group, layer), "weight_names"), arrays)
        ]
        is_whole = container.text(root, "model_config") is not None
        return weight_groups.read_origin(group).version or "1", is_whole, weights


def open_model(path: str) -> Model:
    """It is built for inference, and its weights are read by `start`."""
    with tf.Graph().as_default() as graph, container.reading(path) as root:
        tf.keras.backend.set_learning_phase(0)
        try:
            network = hdf5.model_in(root, path)
        except NotImplementedError as error:
            raise ValueError(f"Cannot build the model in {path}: {error}") from None
        if not network.outputs:
            if (shape := getattr(network, "_build_input_shape", None)) is None:
                raise ValueError(f"The model in {path} does not say what shape its input has")
            network(tf.keras.Input(batch_shape=shape, name="input_1"))
        meta = messages.MetaGraphDef()
        inputs = dict(zip(network.input_names, network.inputs))
        outputs = dict(zip(network.output_names, network.outputs))
        signature = tf.saved_model.predict_signature_def(inputs, outputs)
        meta.signature_def[DEFAULT_SERVING_SIGNATURE_DEF_KEY].CopyFrom(signature)

    def start(session: Any) -> None:
        with graph.as_default(), session.as_default():
            hdf5.load_weights(network, path)
            session.run(tf.tables_initializer())

    return Model(graph, Counter(op.type for op in graph.get_operations()), meta, start=start)
