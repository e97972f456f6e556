"""`tf.contrib.rnn`."""

from fuseflow.frontend.recurrent.base import LayerRNNCell, LSTMStateTuple, RNNCell
from fuseflow.frontend.recurrent.bidirectional import (
    stack_bidirectional_dynamic_rnn,
    stack_bidirectional_rnn,
    static_bidirectional_rnn,
)
from fuseflow.frontend.recurrent.cells import (
    BasicLSTMCell,
    BasicRNNCell,
    GRUBlockCell,
    GRUBlockCellV2,
    GRUCell,
    LSTMBlockCell,
    LSTMCell,
    MultiRNNCell,
)
from fuseflow.frontend.recurrent.sequences import static_rnn, transpose_batch_time
from fuseflow.frontend.recurrent.variants import LayerNormBasicLSTMCell, NASCell
from fuseflow.frontend.recurrent.wrappers import (
    AttentionCellWrapper,
    DeviceWrapper,
    DropoutWrapper,
    EmbeddingWrapper,
    InputProjectionWrapper,
    OutputProjectionWrapper,
    ResidualWrapper,
)
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "AttentionCellWrapper", "BasicLSTMCell", "BasicRNNCell", "DeviceWrapper", "DropoutWrapper", "EmbeddingWrapper",
    "GRUBlockCell", "GRUBlockCellV2", "GRUCell", "InputProjectionWrapper", "LSTMBlockCell", "LSTMCell",
    "LSTMStateTuple", "LayerNormBasicLSTMCell", "LayerRNNCell", "MultiRNNCell", "NASCell", "OutputProjectionWrapper",
    "RNNCell", "ResidualWrapper", "stack_bidirectional_dynamic_rnn", "stack_bidirectional_rnn",
    "static_bidirectional_rnn", "static_rnn", "transpose_batch_time",
]  # fmt: skip

__getattr__ = _late_names(__name__)
