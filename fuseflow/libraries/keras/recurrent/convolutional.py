"""ConvLSTM2D: an LSTM of images, with convolutions for products."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import checked_format
from fuseflow.libraries.keras.backend.shaping import in_layout, sizes_of, spatial_axes
from fuseflow.libraries.keras.backend.windows import conv2d
from fuseflow.libraries.keras.engine.structures import leaves
from fuseflow.libraries.keras.layers.builtin import per_axis
from fuseflow.libraries.keras.recurrent.cells import LSTMCell
from fuseflow.libraries.keras.recurrent.ready_made import ReadyMade, constructor
from fuseflow.libraries.keras.recurrent.rnn import RNN
from fuseflow.libraries.keras.window_sizes import conv_output_length, normalize_padding


@export("python.keras.layers.convolutional_recurrent.ConvLSTM2DCell")
class ConvLSTM2DCell(LSTMCell):
    """The strides, the padding and the dilation are those of the inputs' convolution. The state's keeps its size."""

    filters: int

    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = (1, 1),
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = (1, 1),
        activation: Any = "tanh",
        recurrent_activation: Any = "hard_sigmoid",
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        recurrent_initializer: Any = "orthogonal",
        bias_initializer: Any = "zeros",
        unit_forget_bias: bool = True,
        kernel_regularizer: Any = None,
        recurrent_regularizer: Any = None,
        bias_regularizer: Any = None,
        kernel_constraint: Any = None,
        recurrent_constraint: Any = None,
        bias_constraint: Any = None,
        dropout: float = 0.0,
        recurrent_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super(LSTMCell, self).__init__(**kwargs)
        self.units = filters
        self._set_up(locals())
        self.state_size = filters, filters
        self.kernel_size, self.strides = per_axis(kernel_size, 2, "kernel_size"), per_axis(strides, 2, "strides")
        self.dilation_rate = per_axis(dilation_rate, 2, "dilation_rate")
        self.padding, self.data_format = normalize_padding(padding), checked_format(data_format)
        self._gate_axis = -3 if self.data_format == "channels_first" else -1

    def build(self, input_shape: Any) -> None:
        depth = tf.TensorShape(input_shape)[self._gate_axis].value
        if depth is None:
            raise ValueError(f"The channel dimension of the inputs of ConvLSTM2D must be known: {input_shape}")
        self._add_weights([*self.kernel_size, depth], [*self.kernel_size, self.filters])

    def _times(self, x: Any, kernel: Any, is_input: bool) -> tf.Tensor:
        if not is_input:
            return conv2d(x, kernel, padding="same", data_format=self.data_format)
        sizes = sizes_of(x)
        images = tf.reshape(x, [-1, *sizes[-3:]])
        images = conv2d(images, kernel, self.strides, self.padding, self.data_format, self.dilation_rate)
        return tf.reshape(images, sizes[:-3] + sizes_of(images)[1:])


@export("python.keras.layers.convolutional_recurrent.ConvRNN2D")
class ConvRNN2D(RNN):
    """An `RNN` whose states are images. The cell's sizes are their channels, and its convolution tells the rest."""

    def _image_sizes(self, sizes: list[Any], channels: int) -> list[Any]:
        cell = self.cell
        windows = zip(spatial_axes(cell.data_format, 2), cell.kernel_size, cell.strides, cell.dilation_rate)
        spatial = [conv_output_length(sizes[axis], size, cell.padding, *steps) for axis, size, *steps in windows]
        return in_layout(cell.data_format, sizes[0], spatial, channels)

    def _shapes_for(self, sizes: Any, step_shape: tf.TensorShape) -> Any:
        return tf.nest.map_structure(lambda size: tf.TensorShape(self._image_sizes(step_shape.as_list(), size)), sizes)

    def get_initial_state(self, inputs: Any) -> list[Any]:
        sizes = sizes_of(inputs)
        del sizes[0 if self.time_major else 1]
        return [tf.zeros(self._image_sizes(sizes, size), inputs.dtype) for size in leaves(self.cell.state_size)]


@export("keras.layers.ConvLSTM2D")
class ConvLSTM2D(ReadyMade, ConvRNN2D):
    """An `LSTM` of sequences of images, with convolutions for products."""

    _input_rank = 5
    __init__ = constructor(ConvLSTM2DCell, "return_sequences go_backwards stateful")
