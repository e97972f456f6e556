"""`tf.estimator.tpu`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.estimator.tpu import (
    InputPipelineConfig as InputPipelineConfig, RunConfig as RunConfig, TPUConfig as TPUConfig,
    TPUEstimator as TPUEstimator, TPUEstimatorSpec as TPUEstimatorSpec,
)

__all__ = [
    "InputPipelineConfig", "RunConfig", "TPUConfig", "TPUEstimator", "TPUEstimatorSpec",
]
