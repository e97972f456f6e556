"""`tf.contrib.tpu`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.estimator.tpu import (
    CrossShardOptimizer as CrossShardOptimizer, InputPipelineConfig as InputPipelineConfig, RunConfig as RunConfig,
    TPUConfig as TPUConfig, TPUEstimator as TPUEstimator, TPUEstimatorSpec as TPUEstimatorSpec,
)

__all__ = [
    "CrossShardOptimizer", "InputPipelineConfig", "RunConfig", "TPUConfig", "TPUEstimator", "TPUEstimatorSpec",
]
