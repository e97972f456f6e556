"""`tf.keras.applications.xception`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    Xception as Xception, xception_decode_predictions as decode_predictions,
    xception_preprocess_input as preprocess_input,
)

__all__ = [
    "Xception", "decode_predictions", "preprocess_input",
]
