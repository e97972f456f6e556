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
from fuseflow.libraries.recurrent.frequency_cells import (
    BidirectionalGridLSTMCell as BidirectionalGridLSTMCell, GridLSTMCell as GridLSTMCell,
    TimeFreqLSTMCell as TimeFreqLSTMCell,
)
from fuseflow.libraries.recurrent.functional import (static_state_saving_rnn as static_state_saving_rnn)
from fuseflow.libraries.recurrent.fused import (
    FusedRNNCell as FusedRNNCell, FusedRNNCellAdaptor as FusedRNNCellAdaptor, LSTMBlockFusedCell as LSTMBlockFusedCell,
    LSTMBlockWrapper as LSTMBlockWrapper, TimeReversedFusedRNN as TimeReversedFusedRNN,
)
from fuseflow.libraries.recurrent.research_cells import (
    CompiledWrapper as CompiledWrapper, Conv1DLSTMCell as Conv1DLSTMCell, Conv2DLSTMCell as Conv2DLSTMCell,
    Conv3DLSTMCell as Conv3DLSTMCell, ConvLSTMCell as ConvLSTMCell,
    CoupledInputForgetGateLSTMCell as CoupledInputForgetGateLSTMCell, GLSTMCell as GLSTMCell,
    HighwayWrapper as HighwayWrapper, IndRNNCell as IndRNNCell, IndyGRUCell as IndyGRUCell,
    IndyLSTMCell as IndyLSTMCell, IntersectionRNNCell as IntersectionRNNCell, PhasedLSTMCell as PhasedLSTMCell,
    SRUCell as SRUCell, UGRNNCell as UGRNNCell,
)
from fuseflow.libraries.recurrent.sequences import (
    best_effort_input_batch_size as best_effort_input_batch_size, static_rnn as static_rnn,
    transpose_batch_time as transpose_batch_time,
)
from fuseflow.libraries.recurrent.variants import (LayerNormBasicLSTMCell as LayerNormBasicLSTMCell, NASCell as NASCell)
from fuseflow.libraries.recurrent.wrappers import (
    AttentionCellWrapper as AttentionCellWrapper, DeviceWrapper as DeviceWrapper, DropoutWrapper as DropoutWrapper,
    EmbeddingWrapper as EmbeddingWrapper, InputProjectionWrapper as InputProjectionWrapper,
    OutputProjectionWrapper as OutputProjectionWrapper, ResidualWrapper as ResidualWrapper,
)

__all__ = [
    "AttentionCellWrapper", "BasicLSTMCell", "BasicRNNCell", "BidirectionalGridLSTMCell", "CompiledWrapper",
    "Conv1DLSTMCell", "Conv2DLSTMCell", "Conv3DLSTMCell", "ConvLSTMCell", "CoupledInputForgetGateLSTMCell",
    "DeviceWrapper", "DropoutWrapper", "EmbeddingWrapper", "FusedRNNCell", "FusedRNNCellAdaptor", "GLSTMCell",
    "GRUBlockCell", "GRUBlockCellV2", "GRUCell", "GridLSTMCell", "HighwayWrapper", "IndRNNCell", "IndyGRUCell",
    "IndyLSTMCell", "InputProjectionWrapper", "IntersectionRNNCell", "LSTMBlockCell", "LSTMBlockFusedCell",
    "LSTMBlockWrapper", "LSTMCell", "LSTMStateTuple", "LayerNormBasicLSTMCell", "LayerRNNCell", "MultiRNNCell",
    "NASCell", "OutputProjectionWrapper", "PhasedLSTMCell", "RNNCell", "ResidualWrapper", "SRUCell", "TimeFreqLSTMCell",
    "TimeReversedFusedRNN", "UGRNNCell", "best_effort_input_batch_size", "stack_bidirectional_dynamic_rnn",
    "stack_bidirectional_rnn", "static_bidirectional_rnn", "static_rnn", "static_state_saving_rnn",
    "transpose_batch_time",
]
