"""`tf.keras.experimental`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.feature_column.layers import (SequenceFeatures as SequenceFeatures)
from fuseflow.libraries.keras.optimizers.schedules import (
    CosineDecay as CosineDecay, CosineDecayRestarts as CosineDecayRestarts, LinearCosineDecay as LinearCosineDecay,
    NoisyLinearCosineDecay as NoisyLinearCosineDecay,
)
from fuseflow.libraries.keras.recurrent.cells import (PeepholeLSTMCell as PeepholeLSTMCell)
from fuseflow.libraries.keras.training.enqueuers import (
    terminate_keras_multiprocessing_pools as terminate_keras_multiprocessing_pools,
)

__all__ = [
    "CosineDecay", "CosineDecayRestarts", "LinearCosineDecay", "NoisyLinearCosineDecay", "PeepholeLSTMCell",
    "SequenceFeatures", "terminate_keras_multiprocessing_pools",
]
