"""`tf.keras.applications.mobilenet`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    MobileNet as MobileNet, mobilenet_decode_predictions as decode_predictions,
    mobilenet_preprocess_input as preprocess_input,
)

__all__ = [
    "MobileNet", "decode_predictions", "preprocess_input",
]
