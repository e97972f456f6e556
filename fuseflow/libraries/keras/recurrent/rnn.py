"""`RNN`, which runs a cell along sequences."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.nest import as_list
from fuseflow.libraries.keras.backend.filling import zeros
from fuseflow.libraries.keras.backend.recurrence import rnn, swap_batch_and_time
from fuseflow.libraries.keras.backend.sessions import batch_set_value
from fuseflow.libraries.keras.backend.shaping import sizes_of
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.nodes import has_history
from fuseflow.libraries.keras.engine.structures import as_shapes, leaves
from fuseflow.libraries.keras.layers.lookup import deserialize, serialize
from fuseflow.libraries.keras.recurrent import cells
from fuseflow.libraries.keras.recurrent.cells import DropoutRNNCellMixin, GatedCell, StackedRNNCells
from fuseflow.libraries.keras.serialization import has_arg
from fuseflow.libraries.objects.trackable import NoDependency

OPTIONS = "return_sequences", "return_state", "go_backwards", "stateful", "unroll", "time_major"


@export("python.keras.layers.recurrent._standardize_args")
def separated(inputs: Any, initial_state: Any, constants: Any, num_constants: int | None) -> tuple[Any, Any, Any]:
    """The three, which a model passes as one list: the sequences, then the states, then the constants."""
    if isinstance(inputs, list):
        if len(inputs) > 1 and not (initial_state is None and constants is None):
            raise ValueError("An RNN takes its states and constants in its list of inputs or by name, not both ways")
        end = max(len(inputs) - (num_constants or 0), 1)
        inputs, initial_state, constants = inputs[0], inputs[1:end] or initial_state, inputs[end:] or constants
    return inputs, *(None if x is None else as_list(x) for x in (initial_state, constants))  # type: ignore[return-value]


def call_arguments(layer: Any, inputs: Any, initial_state: Any, constants: Any) -> tuple[Any, dict[str, Any]]:
    """The inputs and the keywords of a call. States and constants that come from layers count as inputs."""
    inputs, initial_state, constants = separated(inputs, initial_state, constants, layer._num_constants)
    named = {key: x for key, x in (("initial_state", initial_state), ("constants", constants)) if x is not None}
    if constants is not None:
        layer._num_constants = len(constants)
    kinds = set(map(has_history, leaves(named)))
    if len(kinds) > 1:
        raise ValueError(f"The initial state and constants of {layer.name} must all come from Keras's layers, or none")
    return ([inputs, *(initial_state or ()), *(constants or ())], {}) if True in kinds else (inputs, named)


def first_of(shapes: Any) -> Any:
    """The shape of the sequences, among those of all inputs."""
    shapes = as_shapes(shapes)
    return shapes[0] if isinstance(shapes, list) else shapes


@export("keras.layers.RNN")
class RNN(Layer):
    """Runs a cell, or a list of them, along sequences. A cell has `state_size` and `call(inputs, states)`.

    It gives the last output or all of them, and with `return_state` the last states too. If it is `stateful`, each
    batch starts from the states that the one before it ended with.
    """

    supports_masking = True
    _num_constants = 0
    _states: Any = None
    state_spec: Any = None
    constants_spec: Any = None

    def __init__(
        self,
        cell: Any,
        return_sequences: bool = False,
        return_state: bool = False,
        go_backwards: bool = False,
        stateful: bool = False,
        unroll: bool = False,
        time_major: bool = False,
        **kwargs: Any,
    ) -> None:
        cell = StackedRNNCells(cell) if isinstance(cell, list | tuple) else cell
        cells.check_cell(cell)
        self.zero_output_for_mask = kwargs.pop("zero_output_for_mask", False)
        if kwargs.keys() & {"input_dim", "input_length"}:
            kwargs.setdefault("input_shape", (kwargs.pop("input_length", None), kwargs.pop("input_dim", None)))
        super().__init__(**kwargs)
        self.cell = cell
        self.return_sequences, self.return_state, self.go_backwards = return_sequences, return_state, go_backwards
        self.stateful, self.unroll, self.time_major = stateful, unroll, time_major

    @property
    def states(self) -> Any:
        """The variables of a stateful layer. Otherwise, None for each state."""
        if self._states is not None:
            return self._states
        return as_list(tf.nest.map_structure(lambda _: None, self.cell.state_size))

    @states.setter
    def states(self, states: Any) -> None:
        vars(self)["_states"] = states

    # Shapes

    def _without_time(self, shape: tf.TensorShape) -> tf.TensorShape:
        return shape[1:] if self.time_major else shape[:1].concatenate(shape[2:])

    def _shapes_for(self, sizes: Any, step_shape: tf.TensorShape) -> Any:
        """The shapes of a batch of the cell's outputs or states."""
        return tf.nest.map_structure(lambda size: step_shape[:1].concatenate(cells.size_as_shape(size)), sizes)

    def compute_output_shape(self, input_shape: Any) -> Any:
        shape = leaves(first_of(input_shape))[0]
        step = self._without_time(shape)
        output = self._shapes_for(cells.output_size_of(self.cell), step)
        if self.return_sequences:
            output = tf.nest.map_structure(lambda each: shape[:2].concatenate(each[1:]), output)
        if not self.return_state:
            return output
        return [*as_list(output), *leaves(self._shapes_for(self.cell.state_size, step))]

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        kept = leaves(mask)[0] if self.return_sequences else None
        return [kept, *[None] * len(leaves(self.states))] if self.return_state else kept

    def build(self, input_shape: Any) -> None:
        shapes = first_of(input_shape)
        if any(shape.rank is None or shape.rank < 2 for shape in leaves(shapes)):
            raise ValueError(f"The input of {self.name} needs axes for the batch and for time, but is {input_shape}")
        steps = tf.nest.map_structure(self._without_time, shapes)
        step = leaves(steps)[0]
        batch = step[0].value if self.stateful else None
        first = [None, batch] if self.time_major else [batch, None]
        self._input_spec = NoDependency([InputSpec(shape=(*first, *x.as_list()[2:])) for x in leaves(shapes)])
        cells.build_cell(self.cell, steps)
        states = leaves(self._shapes_for(self.cell.state_size, step))
        self.state_spec = [InputSpec(shape=(batch, *shape.as_list()[1:])) for shape in states]
        if self.stateful:
            if batch is None:
                raise ValueError(
                    f"{self.name} is stateful, so it needs to know its batch size. Give the first layer a "
                    "`batch_input_shape`, or the `Input` a `batch_shape`"
                )
            dtype = self.dtype if self.dtype and tf.as_dtype(self.dtype).is_floating else None
            made = [zeros(spec.shape, dtype) for spec in self.state_spec]
            self.states = NoDependency(as_list(tf.nest.pack_sequence_as(self.cell.state_size, made)))  # no weights
        self.built = True

    # States

    def get_initial_state(self, inputs: Any) -> list[Any]:
        """What the cell starts from for these sequences, which by default is zeros."""
        first = leaves(inputs)[0]
        return as_list(cells.initial_state_of(self.cell, None, sizes_of(first)[int(self.time_major)], first.dtype))

    def reset_states(self, states: Any = None) -> None:
        """Gives a stateful layer's states these values, or zeros."""
        if not self.stateful:
            raise AttributeError(f"Layer {self.name} must be stateful to have states to reset")
        if self._states is None:
            raise ValueError(f"Layer {self.name} has no states yet: it needs to know its batch size")
        variables = leaves(self._states)
        values = [np.zeros(x.shape.as_list()) for x in variables] if states is None else leaves(states)
        wanted, given = [tuple(x.shape.as_list()) for x in variables], [np.shape(value) for value in values]
        if wanted != given:
            raise ValueError(f"Layer {self.name} expects states of the shapes {wanted}, but it received {given}")
        batch_set_value(zip(variables, values))

    def _starting_states(self, inputs: Any, given: Any) -> list[Any]:
        if given is None:
            return self.states if self.stateful else self.get_initial_state(inputs)
        flat = [tf.convert_to_tensor(x, dtype_hint=leaves(inputs)[0].dtype) for x in leaves(given)]
        wanted = [spec.shape[1:] for spec in self.state_spec or ()]
        if len(flat) != len(leaves(self.states)) or not all(
            x.shape[1:].is_compatible_with(shape) for x, shape in zip(flat, wanted)
        ):
            raise ValueError(
                f"The `initial_state` of {self.name} is not compatible with `cell.state_size`, which is "
                f"{self.cell.state_size}. Its shapes are {[str(x.shape) for x in flat]}"
            )
        return as_list(tf.nest.pack_sequence_as(self.cell.state_size, flat))

    # Calling

    def __call__(self, inputs: Any, initial_state: Any = None, constants: Any = None, **kwargs: Any) -> Any:
        inputs, named = call_arguments(self, inputs, initial_state, constants)
        return super().__call__(inputs, **named, **kwargs)

    def _check_inputs(self, inputs: Any) -> None:
        """`input_spec` is about the sequences alone."""
        super()._check_inputs(inputs[0] if isinstance(inputs, list) else inputs)

    def _forget_dropout_masks(self) -> None:
        for cell in [self.cell, *getattr(self.cell, "cells", ())]:
            if isinstance(cell, DropoutRNNCellMixin):
                cell.reset_dropout_mask()
                cell.reset_recurrent_dropout_mask()

    def _steps(self, inputs: Any, states: Any, training: Any, constants: Any) -> tuple[Any, Any]:
        """The function of a step, and the sequences to give it, for inputs that have time first."""
        cell, options = self.cell, {"training": training}
        if constants is not None:
            if not has_arg(cell.call, "constants"):
                raise ValueError(f"The cell of {self.name} does not support constants")
            options["constants"] = tuple(constants)
        if getattr(cell.call, "__func__", None) is GatedCell.call:
            project, advance = cell.halves(inputs[0], states, training)
            return advance, project(inputs)

        def step(x: Any, states: Any) -> Any:
            output, new = cells.call_cell(cell, x, states, **options)
            return output, as_list(new)

        return step, inputs

    def call(
        self, inputs: Any, mask: Any = None, training: Any = None, initial_state: Any = None, constants: Any = None
    ) -> Any:
        inputs, initial_state, constants = separated(inputs, initial_state, constants, self._num_constants)
        states, mask = self._starting_states(inputs, initial_state), leaves(mask)[0]
        if not self.time_major:
            inputs = tf.nest.map_structure(swap_batch_and_time, inputs)
            mask = None if mask is None else swap_batch_and_time(mask)
        if self.unroll and leaves(inputs)[0].shape[0].value is None:
            raise ValueError(f"Cannot unroll a RNN if the time dimension is undefined, as it is for {self.name}")
        self._forget_dropout_masks()
        step, inputs = self._steps(inputs, states, training, constants)
        last, outputs, states = rnn(
            step, inputs, states, self.go_backwards, mask, None, self.unroll, None, True, self.zero_output_for_mask
        )
        self._forget_dropout_masks()
        if self.stateful:
            self.add_update([tf.assign(old, new) for old, new in zip(leaves(self.states), leaves(states))])
        if not self.return_sequences:
            outputs = last
        elif not self.time_major:
            outputs = tf.nest.map_structure(swap_batch_and_time, outputs)
        return [*(outputs if isinstance(outputs, list) else [outputs]), *states] if self.return_state else outputs

    # Configurations

    def _own_config(self) -> dict[str, Any]:
        return {"cell": serialize(self.cell)}

    def get_config(self) -> dict[str, Any]:
        unusual = {"num_constants": self._num_constants, "zero_output_for_mask": self.zero_output_for_mask}
        options = {key: getattr(self, key) for key in OPTIONS} | {key: x for key, x in unusual.items() if x}
        return super().get_config() | options | self._own_config()

    @classmethod
    def from_config(cls, config: Mapping[str, Any], custom_objects: Any = None) -> Self:
        options = dict(config)
        cell, count = deserialize(options.pop("cell"), custom_objects), options.pop("num_constants", 0)
        layer = cls(cell, **options)
        layer._num_constants = count
        return layer
