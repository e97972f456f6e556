"""CuDNNGRU and CuDNNLSTM, on any device. Their weights are laid out as cuDNN reads them, so their files load."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.engine.structures import leaves
from fuseflow.libraries.keras.layers.builtin import variant
from fuseflow.libraries.keras.recurrent.cells import GatedCell, GRUCell, LSTMCell
from fuseflow.libraries.keras.recurrent.ready_made import ReadyMade, constructor
from fuseflow.libraries.objects.trackable import NoDependency

_RUNNING = "return_sequences return_state go_backwards stateful"
_FIXED = {
    "activation": "tanh",
    "recurrent_activation": "sigmoid",
    "use_bias": True,
    "dropout": 0.0,
    "recurrent_dropout": 0.0,
    "implementation": 2,
}


def _as_read(kernel: Any, gates: int) -> tf.Tensor:
    """cuDNN takes the elements of each gate's [inputs, units] block, in their order, for a [units, inputs] matrix."""
    rows = kernel.shape[0]
    return tf.concat([tf.transpose(tf.reshape(block, [-1, rows])) for block in tf.split(kernel, gates, 1)], 1)


class _Cell(GatedCell):
    def _init_set_name(self, name: Any, zero_based: bool = True) -> None:
        self._name = "cell"

    def _matrices(self) -> tuple[Any, Any, Any, Any]:
        first, second = tf.split(self.bias, 2)
        return _as_read(self.kernel, self._gates), first, _as_read(self.recurrent_kernel, self._gates), second


class _LSTMCell(_Cell, LSTMCell):
    __init__ = variant(LSTMCell.__init__, _FIXED)

    def _add_bias(self, width: int) -> Any:
        return super()._add_bias(2 * width)


class _GRUCell(_Cell, GRUCell):
    __init__ = variant(GRUCell.__init__, _FIXED | {"reset_after": True})

    def _add_bias(self, width: int) -> Any:
        return self._add("bias", [2 * width])


class _CuDNNRNN(ReadyMade):
    """The weights are the layer's own, and not its cell's, which matters to the keys of a checkpoint."""

    supports_masking = False

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, NoDependency(value) if name == "cell" else value)

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        for name in "kernel", "recurrent_kernel", "bias":
            self._register(name, getattr(self.cell, name), True, None)
            setattr(self, name, getattr(self.cell, name))
        self._dtype = self.cell.dtype
        self.add_loss(self.cell._callable_losses)

    def call(self, inputs: Any, mask: Any = None, training: Any = None, initial_state: Any = None) -> Any:  # type: ignore[override]
        if leaves(mask)[0] is not None:
            raise ValueError(f"Masking is not supported by {type(self).__name__} ({self.name})")
        return super().call(inputs, None, training, initial_state)

    def get_config(self) -> dict[str, Any]:
        implied = {*_FIXED, "reset_after", "unroll", "zero_output_for_mask"}
        return {key: value for key, value in super().get_config().items() if key not in implied}


@export("keras.layers.CuDNNGRU")
class CuDNNGRU(_CuDNNRNN):
    """A `GRU` with `reset_after` and sigmoid gates, whose two rows of biases are one vector."""

    __init__ = constructor(_GRUCell, _RUNNING)


@export("keras.layers.CuDNNLSTM")
class CuDNNLSTM(_CuDNNRNN):
    """An `LSTM` with sigmoid gates, whose bias has a half for the inputs and a half for the state."""

    __init__ = constructor(_LSTMCell, _RUNNING)
