"""An Estimator that trains a compiled Keras model."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.estimator.estimator import Estimator, WarmStartSettings
from fuseflow.libraries.estimator.spec import EstimatorSpec, ModeKeys
from fuseflow.libraries.keras.optimizers.wrapper import TFOptimizer


def _in_order(given: Any, names: Sequence[str] | None, what: str) -> Any:
    """The tensors of a dictionary, as the model's inputs or outputs have them. Numbers become Keras's floats."""
    if isinstance(given, Mapping) and names:
        if missing := [name for name in names if name not in given]:
            raise KeyError(f"The {what} lack {missing}, which the model needs. They have {list(given)}")
        given = [given[name] for name in names]

    def converted(value: Any) -> Any:
        tensor = tf.convert_to_tensor_or_sparse_tensor(value)
        is_number = tensor.dtype.is_floating or tensor.dtype.is_integer
        return tf.cast(tensor, tf.keras.backend.floatx()) if is_number and names else tensor

    return tf.nest.map_structure(converted, given)


def _anew(thing: Any) -> Any:
    """A metric or an optimizer without its variables, which belong to another graph."""
    return type(thing).from_config(thing.get_config()) if hasattr(thing, "get_config") else thing


def _rebuilt(model: Any, features: Any, custom_objects: Any) -> tuple[Any, list[Any]]:
    """The model in the default graph, and what it gives for the features."""
    with tf.keras.utils.custom_object_scope(custom_objects or {}):
        if model._is_graph_network:
            inputs = tf.nest.flatten(_in_order(features, model.input_names, "features"))
            casts = [tf.cast(x, own.dtype) for x, own in zip(inputs, model.inputs, strict=True)]
            twin = tf.keras.models.clone_model(model, casts)
        elif isinstance(model, tf.keras.Sequential) and not model.built:
            layers, values = [_anew(layer) for layer in model.layers], _in_order(features, None, "features")
            inputs = tf.nest.map_structure(lambda x: tf.keras.Input(tensor=x), values)
            twin = tf.keras.Model(inputs, tf.keras.Sequential(layers, model.name)(inputs))
        else:
            raise NotImplementedError("model_to_estimator takes a graph of layers, or a Sequential that is not built")
    return twin, list(model.output_names if model._is_graph_network else ["output_1"])


def _compile(twin: Any, model: Any, labels: Any, mode: str) -> None:
    if isinstance(model.optimizer, TFOptimizer):
        optimizer = TFOptimizer(model.optimizer.optimizer, tf.train.get_global_step())
    else:
        optimizer = _anew(model.optimizer)
        optimizer.iterations = tf.train.get_global_step()
    given = (model._compile_metrics, model._compile_weighted_metrics) if mode == ModeKeys.EVAL else (None, None)
    metrics, weighted = (each and tf.nest.map_structure(_anew, each) for each in given)
    targets = tf.nest.flatten(_in_order(labels, twin.output_names, "labels"))
    twin.compile(optimizer, model.loss, metrics, model.loss_weights, None, weighted, targets)


@export("keras.estimator.model_to_estimator")
def model_to_estimator(
    keras_model: Any = None,
    keras_model_path: Any = None,
    custom_objects: Any = None,
    model_dir: Any = None,
    config: Any = None,
    checkpoint_format: str = "saver",
) -> Estimator:
    """Its features and labels are tensors, or dictionaries by the names of the model's inputs and outputs.

    Training starts from the weights that the model has now.
    """
    if (keras_model is None) == (keras_model_path is None):
        raise ValueError("model_to_estimator needs keras_model or keras_model_path, and not both")
    if checkpoint_format != "saver":
        raise NotImplementedError(
            f'model_to_estimator supports the checkpoint_format "saver", not {checkpoint_format!r}'
        )
    model = keras_model or tf.keras.models.load_model(keras_model_path, custom_objects)
    if not getattr(model, "optimizer", None):
        raise ValueError("model_to_estimator needs a compiled model")

    def model_fn(features: Any, labels: Any, mode: str) -> EstimatorSpec:
        tf.keras.backend.set_learning_phase(int(mode == ModeKeys.TRAIN))
        twin, names = _rebuilt(model, features, custom_objects)
        predictions = dict(zip(names, twin.outputs))
        if mode == ModeKeys.PREDICT:
            return EstimatorSpec(mode, predictions)
        _compile(twin, model, labels, mode)
        loss = twin._steps.latest.total_loss
        if mode == ModeKeys.EVAL:
            return EstimatorSpec(mode, predictions, loss, eval_metric_ops={each.name: each for each in twin.metrics})
        twin._make_train_function()
        return EstimatorSpec(mode, predictions, loss, twin.train_function.updates_op)

    estimator = Estimator(model_fn, model_dir, config)
    if model._is_graph_network and model.weights:
        estimator._warm_start_settings = _saved_weights(
            model, custom_objects, os.path.join(estimator.model_dir, "keras")
        )
    return estimator


def _saved_weights(model: Any, custom_objects: Any, folder: str) -> WarmStartSettings:
    """Under the names that they get in a graph of their own. Those that are not trained are among them."""
    values = model.get_weights()
    with tf.Graph().as_default(), tf.keras.utils.custom_object_scope(custom_objects or {}), tf.Session() as session:
        weights = tf.keras.models.clone_model(model).weights
        session.run([x.initializer for x in weights], {x.initial_value: value for x, value in zip(weights, values)})
        tf.gfile.MakeDirs(folder)
        path = tf.train.Saver(weights).save(session, os.path.join(folder, "keras_model.ckpt"), write_meta_graph=False)
        return WarmStartSettings(path, [f"{re.escape(x.op.name)}:" for x in weights])
