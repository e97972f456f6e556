"""`tf.keras.layers.Layer`."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any, Self

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.scopes import graph_of
from fuseflow.libraries.keras import regularizers
from fuseflow.libraries.keras.backend.graph_state import is_symbolic, state_of, unique_object_name
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.engine.calls import Call, call_signature, current_call
from fuseflow.libraries.keras.engine.input_spec import InputSpec, assert_input_compatibility
from fuseflow.libraries.keras.engine.nodes import Connected, Node, has_history
from fuseflow.libraries.keras.engine.structures import computed_from, leaves, masks_of, unique
from fuseflow.libraries.keras.engine.weights import Weighted, own_list

_KEYWORDS = {"input_shape", "batch_input_shape", "batch_size", "weights", "activity_regularizer", "autocast"}


def snake_case(name: str) -> str:
    """BasicLSTMCell is basic_lstm_cell, and Conv2DTranspose is conv2d_transpose."""
    words = re.sub(r"(?<=.)(?=[A-Z][a-z0-9])|(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return f"private{words}" if words.startswith("_") else words


@export("keras.layers.Layer")
class Layer(Weighted, Connected):
    """The base of layers. A subclass makes its weights in `build`, with `add_weight`, and computes in `call`.

    If `call` has the parameter `mask`, it gets the masks of the inputs. If it has `training`, it gets what the layer
    around it got, unless the caller says otherwise; with None it should use `backend.learning_phase()`.
    """

    supports_masking = stateful = dynamic = False
    _is_graph_network = False
    _computes_own_masks = False  # whether `call` leaves the masks on its outputs
    _input_spec: Any = None
    _activity_regularizer: Any = None
    _initial_weights: Any = None

    _losses = own_list()
    _callable_losses = own_list()
    _updates = own_list()
    _metrics = own_list()

    def __init__(
        self, trainable: bool = True, name: Any = None, dtype: Any = None, dynamic: bool = False, **kwargs: Any
    ) -> None:
        if unknown := kwargs.keys() - _KEYWORDS:
            raise TypeError(f"Keyword argument not understood by {type(self).__name__}: {', '.join(sorted(unknown))}")
        if dynamic:
            raise NotImplementedError(f"{type(self).__name__} has `dynamic=True`, which needs eager execution")
        self._init_set_name(name)
        self._trainable, self.built = trainable, False
        self._dtype = None if dtype is None else tf.as_dtype(dtype).base_dtype.name
        self._activity_regularizer = regularizers.get(kwargs.get("activity_regularizer"))
        vars(self)["_initial_weights"] = kwargs.get("weights")
        if kwargs.get("batch_input_shape") is not None:
            self._batch_input_shape = tuple(kwargs["batch_input_shape"])
        elif kwargs.get("input_shape") is not None:
            self._batch_input_shape = (kwargs.get("batch_size"), *kwargs["input_shape"])

    def _init_set_name(self, name: Any, zero_based: bool = True) -> None:
        self._name = name or unique_object_name(snake_case(type(self).__name__), zero_based)

    @property
    def input_spec(self) -> Any:
        return self._input_spec

    @input_spec.setter
    def input_spec(self, value: Any) -> None:
        if not all(isinstance(spec, InputSpec | None) for spec in leaves(value)):
            raise TypeError(f"A layer's input_spec must be an instance of InputSpec, or a list of them: {value!r}")
        vars(self)["_input_spec"] = value

    @property
    def activity_regularizer(self) -> Any:
        """Gives a loss for each output, which is divided by the size of the batch."""
        return self._activity_regularizer

    @activity_regularizer.setter
    def activity_regularizer(self, regularizer: Any) -> None:
        self._activity_regularizer = regularizer

    @property
    def name_scope(self) -> Any:
        return tf.name_scope(self.name)

    # What subclasses define

    def build(self, input_shape: Any) -> None:
        """Makes the weights, given the shapes of the first call's inputs."""
        self.built = True

    def call(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        """Computes the outputs."""
        return inputs

    def compute_output_shape(self, input_shape: Any) -> Any:
        """The shapes of the outputs for inputs of these shapes."""
        raise NotImplementedError(f"{type(self).__name__} does not define compute_output_shape")

    def compute_output_signature(self, input_signature: Any) -> Any:
        """The TensorSpecs of the outputs for inputs of these."""
        specs = leaves(input_signature)
        if not all(isinstance(spec, tf.TensorSpec) for spec in specs):
            raise TypeError(f"compute_output_signature takes only TensorSpecs, not {input_signature!r}")
        shapes = self.compute_output_shape(tf.nest.map_structure(lambda spec: spec.shape, input_signature))
        return tf.nest.map_structure(lambda shape: tf.TensorSpec(shape, self.dtype or specs[0].dtype), shapes)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        """The masks of the outputs. By default they are those of the inputs, if the layer `supports_masking`."""
        if not self.supports_masking and any(each is not None for each in leaves(mask)):
            raise TypeError(f"Layer {self.name} does not support masking, but was passed the mask {mask}")
        return mask if self.supports_masking else None

    def get_config(self) -> dict[str, Any]:
        """The arguments from which `from_config` makes a layer like this one, with new weights."""
        config = {"name": self.name, "trainable": self.trainable}
        if hasattr(self, "_batch_input_shape"):
            config["batch_input_shape"] = self._batch_input_shape
        config["dtype"] = self.dtype
        if type(self).get_config is Layer.get_config:
            parameters = inspect.signature(type(self).__init__).parameters.values()
            named = {p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD}
            if lost := named - {"self", "dynamic", *config}:
                raise NotImplementedError(
                    f"{type(self).__name__} must override `get_config`, since its `__init__` takes {sorted(lost)}"
                )
        return config

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        return cls(**config)

    # Calling

    def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        """`call` in the layer's name scope, after `build` if this is the first time."""
        with graph_of(leaves(inputs)).as_default() as graph:
            if any(isinstance(x, np.ndarray | float | int) for x in leaves(inputs)):
                inputs = tf.nest.map_structure(_as_tensor, inputs)
            outer, signature = current_call.get(), call_signature(self.call)
            if outer is None and state_of(graph).has_inputs:
                _trace_ops(inputs, [args, kwargs])
            given = dict(zip(signature.names, args)) | kwargs
            if (mask := signature.given("mask", args, kwargs)) is None and "mask" not in given:
                mask = masks_of(inputs)
                if mask is not None and signature.accepts("mask"):
                    kwargs["mask"] = mask
            training = signature.given("training", args, kwargs)
            if training is None and outer is not None:
                training = outer.training
            if not signature.accepts("training"):
                kwargs.pop("training", None)
            elif training is not None and not signature.is_positional("training", args):
                kwargs["training"] = training
            token = current_call.set(Call(self, inputs, training))
            try:
                with self._call_scope():
                    outputs = self._connected_call(inputs, args, kwargs, given)
                    self._penalise(inputs, outputs)
                    self._mark_masks(inputs, outputs, mask)
            finally:
                current_call.reset(token)
            self._after_call(inputs, outputs)
            if outer is None:  # a list tells no checkpoint of the layers that join it
                for restoration in state_of(graph).restorations.values():
                    restoration.catch_up()
        return outputs

    def apply(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        """The same as calling the layer."""
        return self(inputs, *args, **kwargs)

    def _call_scope(self) -> AbstractContextManager[Any]:
        return tf.name_scope(self.name)

    def _connected_call(self, inputs: Any, args: tuple[Any, ...], kwargs: dict[str, Any], given: Any) -> Any:
        self._check_inputs(inputs)
        self._maybe_build(inputs)
        flat = leaves(inputs)
        outputs = self.call(inputs, *args, **kwargs)
        if outputs is None:
            raise ValueError(f"A layer's `call` must return a Tensor or a list of them, not None ({self.name})")
        if state_of().has_inputs and all(map(has_history, flat)):
            # A tensor has one history, so one that is only passed through needs a copy.
            shared = {id(x) for x in leaves([flat, given])}
            outputs = tf.nest.map_structure(lambda x: _own_output(x, shared), outputs)
            Node(self, inputs, outputs, given).link()
        return outputs

    def _check_inputs(self, inputs: Any) -> None:
        assert_input_compatibility(self.input_spec, inputs, self.name)

    def _maybe_build(self, inputs: Any) -> None:
        if self.built:
            return
        flat = leaves(inputs)
        if self._dtype is None and flat and isinstance(getattr(flat[0], "dtype", None), tf.DType):
            self._dtype = flat[0].dtype.base_dtype.name
        has_shapes = all(hasattr(x, "shape") for x in flat)
        self._build_for(tf.nest.map_structure(lambda x: x.shape, inputs) if has_shapes else None)
        self.built = True

    def _build_for(self, shapes: Any) -> None:
        self.build(shapes)

    def _penalise(self, inputs: Any, outputs: Any) -> None:
        if self._activity_regularizer:
            with tf.name_scope("ActivityRegularizer"):
                for output in leaves(outputs):
                    loss = tf.convert_to_tensor(self._activity_regularizer(output))
                    self.add_loss(loss / tf.cast(tf.shape(output)[0], loss.dtype), inputs=inputs)

    def _mark_masks(self, inputs: Any, outputs: Any, mask: Any) -> None:
        """A layer that knows nothing of masks drops them."""
        flat = [x for x in leaves(outputs) if is_symbolic(x)]
        if self._computes_own_masks or all(getattr(x, "_keras_mask", None) is not None for x in flat):
            return
        knows_masks = self.supports_masking or type(self).compute_mask is not Layer.compute_mask
        masks = self.compute_mask(inputs, mask) if knows_masks else None
        for output, own in zip(flat, [None] * len(flat) if masks is None else leaves(masks)):
            output._keras_mask = own
            if isinstance(own, tf.Tensor):
                vars(own)["_keras_history_checked"] = True  # each call computes it anew, so it is no layer of a model

    def _after_call(self, inputs: Any, outputs: Any) -> None:
        if (weights := self._initial_weights) is not None:
            self._initial_weights = None
            self.set_weights(weights)

    # Losses, updates and metrics

    def add_loss(self, losses: Any, inputs: Any = None) -> None:
        """Records losses, or functions that make them. With `inputs`, they count only in models that have those."""
        for loss in leaves(losses):
            if callable(loss):
                self._callable_losses.append(loss)
            elif loss is not None:
                self._add_loss_tensor(_tagged_loss(loss, inputs is None))

    def _add_loss_tensor(self, loss: tf.Tensor) -> None:
        self._losses.append(loss)

    @property
    def losses(self) -> list[Any]:
        """Those of the layer and its inner layers. Functions, such as the weights' penalties, are called anew."""
        made = (function() for function in self._callable_losses)
        own = [_tagged_loss(loss, True) for loss in made if loss is not None]
        return self._losses + own + self._gathered("losses")

    def get_losses_for(self, inputs: Any) -> list[Any]:
        """The losses that depend on these tensors, or with None, those that were added without `inputs`."""
        return _conditional_on(inputs, self.losses, "_unconditional_loss")

    def add_update(self, updates: Any, inputs: Any = None) -> None:
        """Records ops, or functions that make them, for each training step to run. `inputs` is only a hint."""
        call = current_call.get()
        sources = [node.input_tensors for node in self._inbound_nodes] if call is None else call.inputs
        for update in updates if isinstance(updates, list) else [updates]:
            update = update() if callable(update) else update
            if isinstance(update, tuple) and len(update) == 2 and isinstance(update[0], tf.Variable):
                update = tf.assign(*update)
            for each in leaves(update):
                op: Any = each if isinstance(each, tf.Operation) else getattr(each, "op", None)
                op = op or tf.convert_to_tensor(each).op
                op._unconditional_update = not computed_from(sources, [op])
                self._updates.append(op)
        if self._setattr_tracking:  # TensorFlow's `assert_consumed` wants this list in the checkpoints that it reads
            self._dependencies["_updates"] = self._updates

    @property
    def updates(self) -> list[Any]:
        """Those of the layer and its inner layers. A frozen layer has none, unless it is stateful."""
        return self._updates + self._gathered("updates") if self.trainable or self.stateful else []

    def get_updates_for(self, inputs: Any) -> list[Any]:
        """The updates that depend on these tensors, or with None, those that depend on no input."""
        return _conditional_on(inputs, self.updates, "_unconditional_update")

    def add_metric(self, value: Any, aggregation: str | None = None, name: str | None = None) -> None:
        """Has training report the result of a Metric's call, or with `aggregation="mean"`, the mean of a tensor."""
        metric = getattr(value, "_metric_obj", None)
        if aggregation not in (None, "mean"):
            raise ValueError(f"The aggregation of a metric can only be `mean`, not {aggregation!r}")
        if metric is None and (name is None or aggregation is None):
            raise ValueError("`add_metric` needs a `name` and `aggregation='mean'`, or the result of a Metric's call")
        self._add_metric_tensor(value, aggregation, name or value._metric_obj.name)

    def _add_metric_tensor(self, value: Any, aggregation: str | None, name: str) -> None:
        value = tf.convert_to_tensor(value)
        known = next((metric for metric in self._metrics if metric.name == name), None)
        metric = (
            value._metric_obj
            if aggregation is None
            else known or _mean(name, value.dtype if value.dtype.is_floating else None)
        )
        result = value if aggregation is None else metric(value)
        if known is None:
            self._metrics.append(metric)
        elif known is not metric:
            known._reported.append(result)

    @property
    def metrics(self) -> list[Any]:
        """Those that the layer and its inner layers have added."""
        return self._metrics + self._gathered("metrics")

    def _added_metrics(self) -> list[Any]:
        return unique(metric for layer in self._all_layers() for metric in layer._metrics if metric._reported)

    @functools.cached_property
    def _expects_training_arg(self) -> bool:
        return call_signature(self.call).accepts("training")


def _trace_ops(inputs: Any, arguments: Any) -> None:
    if not all(map(has_history, leaves([inputs, arguments]))):
        from fuseflow.libraries.keras.engine.op_layers import create_keras_history  # whose layer is a subclass

        create_keras_history(inputs, arguments)


def _mean(name: str, dtype: Any) -> Any:
    keras: Any = tf.keras  # whose metrics are layers, and are loaded only now
    return keras.metrics.Mean(name, dtype)


def _as_tensor(x: Any) -> Any:
    return tf.convert_to_tensor(x) if isinstance(x, np.ndarray | float | int) else x


def _own_output(x: Any, shared: set[int]) -> Any:
    if not is_symbolic(x) or (id(x) not in shared and not isinstance(x, tf.Variable)):
        shared.add(id(x))
        return x
    return tf.nest.map_structure(tf.identity, x, expand_composites=True)


def _tagged_loss(loss: Any, is_unconditional: bool) -> tf.Tensor:
    tensor = tf.convert_to_tensor(loss, None if is_symbolic(loss) else floatx())
    vars(tensor)["_unconditional_loss"] = is_unconditional
    return tensor


def _conditional_on(inputs: Any, items: list[Any], flag: str) -> list[Any]:
    if inputs is None:
        return [item for item in items if getattr(item, flag, True)]
    return computed_from(inputs, [item for item in items if not getattr(item, flag, True)])
