"""`tf.contrib.seq2seq`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.sequences.beams import (gather_tree as gather_tree)
from fuseflow.libraries.contrib.seq2seq.attention import (
    AttentionWrapper as AttentionWrapper, AttentionWrapperState as AttentionWrapperState,
)
from fuseflow.libraries.contrib.seq2seq.beam_search import (
    BeamSearchDecoder as BeamSearchDecoder, BeamSearchDecoderOutput as BeamSearchDecoderOutput,
    BeamSearchDecoderState as BeamSearchDecoderState, FinalBeamSearchDecoderOutput as FinalBeamSearchDecoderOutput,
    tile_batch as tile_batch,
)
from fuseflow.libraries.contrib.seq2seq.decoding import (
    BasicDecoder as BasicDecoder, BasicDecoderOutput as BasicDecoderOutput, Decoder as Decoder,
    dynamic_decode as dynamic_decode, sequence_loss as sequence_loss,
)
from fuseflow.libraries.contrib.seq2seq.helpers import (
    CustomHelper as CustomHelper, GreedyEmbeddingHelper as GreedyEmbeddingHelper, Helper as Helper,
    InferenceHelper as InferenceHelper, SampleEmbeddingHelper as SampleEmbeddingHelper,
    ScheduledEmbeddingTrainingHelper as ScheduledEmbeddingTrainingHelper,
    ScheduledOutputTrainingHelper as ScheduledOutputTrainingHelper, TrainingHelper as TrainingHelper,
)
from fuseflow.libraries.contrib.seq2seq.mechanisms import (
    AttentionMechanism as AttentionMechanism, BahdanauAttention as BahdanauAttention,
    BahdanauMonotonicAttention as BahdanauMonotonicAttention, LuongAttention as LuongAttention,
    LuongMonotonicAttention as LuongMonotonicAttention, hardmax as hardmax, monotonic_attention as monotonic_attention,
    safe_cumprod as safe_cumprod,
)

__all__ = [
    "AttentionMechanism", "AttentionWrapper", "AttentionWrapperState", "BahdanauAttention",
    "BahdanauMonotonicAttention", "BasicDecoder", "BasicDecoderOutput", "BeamSearchDecoder", "BeamSearchDecoderOutput",
    "BeamSearchDecoderState", "CustomHelper", "Decoder", "FinalBeamSearchDecoderOutput", "GreedyEmbeddingHelper",
    "Helper", "InferenceHelper", "LuongAttention", "LuongMonotonicAttention", "SampleEmbeddingHelper",
    "ScheduledEmbeddingTrainingHelper", "ScheduledOutputTrainingHelper", "TrainingHelper", "dynamic_decode",
    "gather_tree", "hardmax", "monotonic_attention", "safe_cumprod", "sequence_loss", "tile_batch",
]
