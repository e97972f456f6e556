"""`tf.keras.applications.imagenet_utils`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    imagenet_utils_decode_predictions as decode_predictions, imagenet_utils_preprocess_input as preprocess_input,
)

__all__ = [
    "decode_predictions", "preprocess_input",
]
