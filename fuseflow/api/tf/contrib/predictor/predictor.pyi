"""`tf.contrib.predictor.predictor`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.estimator.predictor import (Predictor as Predictor)

__all__ = [
    "Predictor",
]
