"""`tf.keras.estimator`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.estimator.from_keras import (model_to_estimator as model_to_estimator)

__all__ = [
    "model_to_estimator",
]
