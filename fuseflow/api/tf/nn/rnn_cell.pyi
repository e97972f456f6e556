"""`tf.nn.rnn_cell`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.recurrent.base import (LSTMStateTuple as LSTMStateTuple, RNNCell as RNNCell)
from fuseflow.libraries.recurrent.cells import (
    BasicLSTMCell as BasicLSTMCell, BasicRNNCell as BasicRNNCell, GRUCell as GRUCell, LSTMCell as LSTMCell,
    MultiRNNCell as MultiRNNCell,
)
from fuseflow.libraries.recurrent.wrappers import (
    DeviceWrapper as DeviceWrapper, DropoutWrapper as DropoutWrapper, ResidualWrapper as ResidualWrapper,
)

__all__ = [
    "BasicLSTMCell", "BasicRNNCell", "DeviceWrapper", "DropoutWrapper", "GRUCell", "LSTMCell", "LSTMStateTuple",
    "MultiRNNCell", "RNNCell", "ResidualWrapper",
]
