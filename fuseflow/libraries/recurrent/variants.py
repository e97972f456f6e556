"""The cells of `tf.contrib.rnn` that have equations of their own."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.maths import matmul, sigmoid, tanh
from fuseflow.frontend.ops.nn.activations import relu
from fuseflow.frontend.ops.nn.dropout import dropout
from fuseflow.frontend.ops.nn.normalization import batch_normalization
from fuseflow.frontend.ops.nn.statistics import moments
from fuseflow.frontend.variables.initializers import constant_initializer, zeros_initializer
from fuseflow.frontend.variables.sharing import get_variable
from fuseflow.libraries.recurrent.base import LSTMStateTuple, RNNCell, affine, depth_of, projected
from fuseflow.libraries.recurrent.cells import UnitsCell

VARIANCE_EPSILON = 1e-12  # that of contrib.layers.layer_norm


def layer_normalised(x: Tensor, name: str, gain: float, shift: float) -> Tensor:
    """Layer normalisation, with variables under `name` that start as `gain` and `shift`."""
    gamma = get_variable(f"{name}/gamma", x.shape[1:], x.dtype, constant_initializer(gain))
    beta = get_variable(f"{name}/beta", x.shape[1:], x.dtype, constant_initializer(shift))
    mean, variance = moments(x, [1], keep_dims=True)
    return batch_normalization(x, mean, variance, beta, gamma, VARIANCE_EPSILON)


@export("contrib.rnn.NASCell")
class NASCell(UnitsCell):
    """The cell that the architecture search of Zoph and Le (2017) found."""

    def __init__(
        self, num_units: int, num_proj: int | None = None, use_bias: bool = False, reuse: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(num_units, reuse=reuse, **kwargs)
        self._num_proj, self._use_bias = num_proj, use_bias

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._num_units, self.output_size)

    @property
    def output_size(self) -> Any:
        return self._num_proj or self._num_units

    def build(self, inputs_shape: TensorShape) -> None:
        width = 8 * self._num_units
        self.recurrent_kernel = self.add_weight("recurrent_kernel", [self.output_size, width])
        self.kernel = self.add_weight("kernel", [depth_of(inputs_shape), width])
        self.bias = self.add_weight("bias", [width], initializer=zeros_initializer()) if self._use_bias else None
        if self._num_proj:
            self.projection_weights = self.add_weight("projection_weights", [self._num_units, self._num_proj])
        self.built = True

    def call(self, inputs: Tensor, state: Any) -> Any:
        c, h = state
        x = arrays.split(matmul(inputs, self.kernel), 8, 1)
        m = arrays.split(affine([h], self.recurrent_kernel, self.bias), 8, 1)
        first = tanh(sigmoid(x[0] + m[0]) * relu(x[1] + m[1]))
        second = tanh(sigmoid(x[2] + m[2]) + relu(x[3] * m[3]))
        third = tanh(tanh(x[4] + m[4]) * sigmoid(x[5] + m[5]))
        fourth = sigmoid(tanh(x[6] + m[6]) + sigmoid(x[7] + m[7]))
        c = tanh(first + c) * second
        h = tanh(c * tanh(third + fourth))
        if self._num_proj:
            h = matmul(h, self.projection_weights)
        return h, LSTMStateTuple(c, h)


@export("contrib.rnn.LayerNormBasicLSTMCell")
class LayerNormBasicLSTMCell(RNNCell):
    """An LSTM with layer normalisation of its gates and memory, and dropout of what is added to the memory."""

    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        input_size: Any = None,
        activation: Any = tanh,
        layer_norm: bool = True,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        dropout_keep_prob: Any = 1.0,
        dropout_prob_seed: int | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._forget_bias, self._activation = num_units, forget_bias, activation
        self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, norm_gain, norm_shift
        self._keep_prob, self._seed = dropout_keep_prob, dropout_prob_seed

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._num_units, self._num_units)

    @property
    def output_size(self) -> Any:
        return self._num_units

    def _normalised(self, x: Tensor, name: str) -> Tensor:
        return layer_normalised(x, name, self._norm_gain, self._norm_shift) if self._layer_norm else x

    def call(self, inputs: Tensor, state: Any) -> Any:
        (c, h), width = state, 4 * self._num_units
        gates = projected([inputs, h], width, has_bias=False)
        if not self._layer_norm:
            gates += get_variable("bias", [width], gates.dtype)
        i, j, f, o = map(self._normalised, arrays.split(gates, 4, 1), ("input", "transform", "forget", "output"))
        added = dropout(self._activation(j), self._keep_prob, seed=self._seed)
        c = self._normalised(c * sigmoid(f + self._forget_bias) + sigmoid(i) * added, "state")
        h = self._activation(c) * sigmoid(o)
        return h, LSTMStateTuple(c, h)
