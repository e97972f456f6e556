"""`tf.keras.applications.mobilenet_v2`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    MobileNetV2 as MobileNetV2, mobilenet_v2_decode_predictions as decode_predictions,
    mobilenet_v2_preprocess_input as preprocess_input,
)

__all__ = [
    "MobileNetV2", "decode_predictions", "preprocess_input",
]
