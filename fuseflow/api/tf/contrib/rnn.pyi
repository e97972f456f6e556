"""`tf.contrib.rnn`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.recurrent.base import (
    LSTMStateTuple as LSTMStateTuple, LayerRNNCell as LayerRNNCell, RNNCell as RNNCell,
)
from fuseflow.libraries.recurrent.bidirectional import (
    stack_bidirectional_dynamic_rnn as stack_bidirectional_dynamic_rnn,
    stack_bidirectional_rnn as stack_bidirectional_rnn, static_bidirectional_rnn as static_bidirectional_rnn,
)
from fuseflow.libraries.recurrent.cells import (
    BasicLSTMCell as BasicLSTMCell, BasicRNNCell as BasicRNNCell, GRUBlockCell as GRUBlockCell,
    GRUBlockCellV2 as GRUBlockCellV2, GRUCell as GRUCell, LSTMBlockCell as LSTMBlockCell, LSTMCell as LSTMCell,
    MultiRNNCell as MultiRNNCell,
)
from fuseflow.libraries.recurrent.sequences import (
    static_rnn as static_rnn, transpose_batch_time as transpose_batch_time,
)
from fuseflow.libraries.recurrent.variants import (LayerNormBasicLSTMCell as LayerNormBasicLSTMCell, NASCell as NASCell)
from fuseflow.libraries.recurrent.wrappers import (
    AttentionCellWrapper as AttentionCellWrapper, DeviceWrapper as DeviceWrapper, DropoutWrapper as DropoutWrapper,
    EmbeddingWrapper as EmbeddingWrapper, InputProjectionWrapper as InputProjectionWrapper,
    OutputProjectionWrapper as OutputProjectionWrapper, ResidualWrapper as ResidualWrapper,
)

__all__ = [
    "AttentionCellWrapper", "BasicLSTMCell", "BasicRNNCell", "DeviceWrapper", "DropoutWrapper", "EmbeddingWrapper",
    "GRUBlockCell", "GRUBlockCellV2", "GRUCell", "InputProjectionWrapper", "LSTMBlockCell", "LSTMCell",
    "LSTMStateTuple", "LayerNormBasicLSTMCell", "LayerRNNCell", "MultiRNNCell", "NASCell", "OutputProjectionWrapper",
    "RNNCell", "ResidualWrapper", "stack_bidirectional_dynamic_rnn", "stack_bidirectional_rnn",
    "static_bidirectional_rnn", "static_rnn", "transpose_batch_time",
]
