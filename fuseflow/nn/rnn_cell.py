"""`tf.nn.rnn_cell`."""

from fuseflow.frontend.recurrent.base import LSTMStateTuple, RNNCell
from fuseflow.frontend.recurrent.cells import BasicLSTMCell, BasicRNNCell, GRUCell, LSTMCell, MultiRNNCell
from fuseflow.frontend.recurrent.wrappers import DeviceWrapper, DropoutWrapper, ResidualWrapper
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "BasicLSTMCell", "BasicRNNCell", "DeviceWrapper", "DropoutWrapper", "GRUCell", "LSTMCell", "LSTMStateTuple",
    "MultiRNNCell", "RNNCell", "ResidualWrapper",
]  # fmt: skip

__getattr__ = _late_names(__name__)
