"""Layers that apply another: to each step of a sequence, or along it both ways."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.shaping import sizes_of
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.structures import as_shapes, leaves, unwrapped
from fuseflow.libraries.keras.layers.lookup import deserialize, serialize
from fuseflow.libraries.keras.recurrent.rnn import call_arguments, separated
from fuseflow.libraries.keras.serialization import CustomObjectScope, has_arg
from fuseflow.libraries.objects.trackable import NoDependency


def _taken_by(layer: Any, **options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None and has_arg(layer.call, key)}


def _check_layer(wrapper: Any, layer: Any) -> None:
    if not isinstance(layer, Layer):
        raise ValueError(f"Please initialize `{type(wrapper).__name__}` layer with a `Layer` instance, not {layer!r}")


@export("keras.layers.Wrapper")
class Wrapper(Layer):
    """The base of a layer that applies `layer`."""

    def __init__(self, layer: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        _check_layer(self, layer.value if isinstance(layer, NoDependency) else layer)
        self.layer = layer

    def build(self, input_shape: Any = None) -> None:
        if not self.layer.built:
            self.layer.build(input_shape)
            self.layer.built = True
        self.built = True

    @property  # type: ignore[misc]
    def activity_regularizer(self) -> Any:
        return self.layer.activity_regularizer

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"layer": serialize(self.layer)}

    @classmethod
    def from_config(cls, config: Mapping[str, Any], custom_objects: Any = None) -> Self:
        options = dict(config)
        return cls(deserialize(options.pop("layer"), custom_objects), **options)


def _steps_as_examples(x: Any) -> Any:
    return None if x is None else tf.reshape(x, [-1, *sizes_of(tf.convert_to_tensor(x))[2:]])


def _examples_as_steps(x: Any, sequences: Any) -> tf.Tensor:
    shaped = tf.reshape(x, sizes_of(sequences)[:2] + sizes_of(x)[1:])
    shaped.set_shape(sequences.shape[:2].concatenate(x.shape[1:]))
    return shaped


@export("keras.layers.TimeDistributed")
class TimeDistributed(Wrapper):
    """Applies a layer to each step of sequences. The layer sees all steps of all sequences as one batch."""

    supports_masking = True

    def __init__(self, layer: Any, **kwargs: Any) -> None:
        super().__init__(layer, **kwargs)

    def _step_shape(self, input_shape: Any) -> tf.TensorShape:
        shape = as_shapes(input_shape)
        if not isinstance(shape, tf.TensorShape) or (shape.rank or 0) < 3:
            raise ValueError(f"`TimeDistributed` Layer should be passed one input of at least 3 axes: {input_shape}")
        return shape[:1].concatenate(shape[2:])

    def build(self, input_shape: Any = None) -> None:
        step = self._step_shape(input_shape)
        self.input_spec = InputSpec(shape=[None, None, *step.as_list()[1:]])
        super().build(tuple(step.as_list()))

    def compute_output_shape(self, input_shape: Any) -> tf.TensorShape:
        step = tf.TensorShape(self.layer.compute_output_shape(self._step_shape(input_shape)))
        return tf.TensorShape(input_shape)[:2].concatenate(step[1:])

    def _one_by_one(self, inputs: Any, training: Any) -> tf.Tensor:
        """A stateful layer has a fixed batch size, so it cannot take the steps together."""
        return tf.stack(
            [self.layer(x, **_taken_by(self.layer, training=training)) for x in tf.unstack(inputs, axis=1)], 1
        )

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> tf.Tensor:
        if self.layer.stateful and inputs.shape[0].value:
            return self._one_by_one(inputs, training)
        options = _taken_by(self.layer, training=training, mask=_steps_as_examples(mask))
        outputs = unwrapped(self.layer(_steps_as_examples(inputs), **options))
        if tf.nest.is_nested(outputs):
            raise ValueError(f"The layer in {self.name} must have one output, but it has {len(leaves(outputs))}")
        return _examples_as_steps(outputs, inputs)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        """The layer's own, or if it has none or the batch size is known, that of the steps.

        Asking a model calls it again, so as in TensorFlow 1.15 its activity losses and its updates count twice.
        """
        if inputs.shape[0].value:
            return mask
        own = self.layer.compute_mask(_steps_as_examples(inputs), _steps_as_examples(mask))
        if own is not None:
            return _examples_as_steps(own, inputs)
        return mask if mask is None or mask.shape.rank == 2 else tf.reduce_any(mask, list(range(2, mask.shape.rank)))


_MERGES: dict[str | None, Any] = {
    "sum": operator.add,
    "mul": operator.mul,
    "ave": lambda x, y: (x + y) / 2,
    "concat": lambda x, y: tf.concat([x, y], -1),
    None: lambda x, y: [x, y],
}


def _copy_of(layer: Any, turned: bool) -> Any:
    config = layer.get_config()
    if turned:
        config["go_backwards"] = not config["go_backwards"]
    cell = getattr(layer, "cell", None)
    with CustomObjectScope({type(each).__name__: type(each) for each in [cell, *getattr(cell, "cells", ())]}):
        return type(layer).from_config(config)


@export("keras.layers.Bidirectional")
class Bidirectional(Wrapper):
    """Runs a copy of a recurrent layer forwards and another backwards, and merges their outputs.

    `merge_mode` is "concat", "sum", "mul", "ave", or None for a list of the two. The states are the forward layer's,
    then the backward layer's. A masked step of a sequence that is given back is zeros.
    """

    supports_masking = True
    _num_constants = 0

    def __init__(
        self,
        layer: Any,
        merge_mode: str | None = "concat",
        weights: Any = None,
        backward_layer: Any = None,
        **kwargs: Any,
    ) -> None:
        for each in [layer] if backward_layer is None else [layer, backward_layer]:
            _check_layer(self, each)
        if merge_mode not in _MERGES:
            raise ValueError(f"Invalid merge mode {merge_mode!r}. It must be one of {list(_MERGES)}")
        super().__init__(NoDependency(layer), weights=weights or None, **kwargs)
        self.forward_layer = _copy_of(layer, turned=False)
        self.backward_layer = _copy_of(layer, turned=True) if backward_layer is None else backward_layer
        self._backward_config = NoDependency(backward_layer and serialize(backward_layer))
        if self.forward_layer.go_backwards == self.backward_layer.go_backwards:
            raise ValueError("The two layers of `Bidirectional` should have different `go_backwards` values")
        for key in "stateful", "return_sequences", "return_state":
            if getattr(self.backward_layer, key) != getattr(layer, key):
                raise ValueError(f"The two layers of `Bidirectional` are expected to have the same value for `{key}`")
        for way, each in ("forward", self.forward_layer), ("backward", self.backward_layer):
            each._name = f"{way}_{each.name}"
            if hasattr(each, "zero_output_for_mask"):
                each.zero_output_for_mask = each.return_sequences
        # As in TensorFlow 1.15 it is never `stateful` itself, so a model moves its states only in training.
        self.merge_mode = merge_mode
        self.return_sequences = layer.return_sequences
        self.return_state = layer.return_state

    def build(self, input_shape: Any = None) -> None:
        for layer in self.forward_layer, self.backward_layer:
            with tf.name_scope(layer.name):
                layer.build(input_shape)
            layer.built = True
        self.built = True

    def __call__(self, inputs: Any, initial_state: Any = None, constants: Any = None, **kwargs: Any) -> Any:
        inputs, named = call_arguments(self, inputs, initial_state, constants)
        return super().__call__(inputs, **named, **kwargs)

    def call(
        self, inputs: Any, training: Any = None, mask: Any = None, initial_state: Any = None, constants: Any = None
    ) -> Any:
        inputs, states, constants = separated(inputs, initial_state, constants, self._num_constants)
        half, odd = divmod(len(states or ()), 2)
        if odd:
            raise ValueError(f"The `initial_state` of {self.name} must have the states of both layers, not {states}")
        shared = {"training": training, "mask": leaves(mask)[0], "constants": constants}
        ways = (self.forward_layer, states and states[:half]), (self.backward_layer, states and states[half:])
        results = [layer(inputs, **_taken_by(layer, initial_state=own, **shared)) for layer, own in ways]
        (forward, *first), (backward, *second) = results if self.return_state else ([x] for x in results)
        if self.return_sequences:
            backward = tf.reverse(backward, [1])  # as in TensorFlow 1.15, even if the layer is `time_major`
        return self._with_states(_MERGES[self.merge_mode](forward, backward), first + second)

    def _with_states(self, output: Any, states: list[Any]) -> Any:
        if not self.return_state:
            return output
        return [*(output if self.merge_mode is None else [output]), *states]

    def compute_output_shape(self, input_shape: Any) -> Any:
        layers = self.forward_layer, self.backward_layer
        (forward, *first), (backward, *second) = (
            leaves(as_shapes(x.compute_output_shape(input_shape))) for x in layers
        )
        if self.merge_mode == "concat":
            forward = forward[:-1].concatenate([forward[-1] + backward[-1]])
        return self._with_states([forward, backward] if self.merge_mode is None else forward, first + second)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        kept = leaves(mask)[0] if self.return_sequences else None
        states = leaves([self.forward_layer.states, self.backward_layer.states]) if self.return_state else []
        return self._with_states([kept, kept] if self.merge_mode is None else kept, [None] * len(states))

    def reset_states(self) -> None:
        """Gives the states of both layers zeros."""
        self.forward_layer.reset_states()
        self.backward_layer.reset_states()

    def get_config(self) -> dict[str, Any]:
        unusual = {"num_constants": self._num_constants, "backward_layer": self._backward_config}
        return super().get_config() | {"merge_mode": self.merge_mode} | {key: x for key, x in unusual.items() if x}

    @classmethod
    def from_config(cls, config: Mapping[str, Any], custom_objects: Any = None) -> Self:
        options = dict(config)
        count = options.pop("num_constants", 0)
        if options.get("backward_layer") is not None:
            options["backward_layer"] = deserialize(options["backward_layer"], custom_objects)
        layer = super().from_config(options, custom_objects)
        layer._num_constants = count
        return layer
