"""`tf.keras.wrappers`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.keras.wrappers import (scikit_learn as scikit_learn)

__all__ = [
    "scikit_learn",
]
