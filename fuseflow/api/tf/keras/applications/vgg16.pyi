"""`tf.keras.applications.vgg16`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    VGG16 as VGG16, vgg16_decode_predictions as decode_predictions, vgg16_preprocess_input as preprocess_input,
)

__all__ = [
    "VGG16", "decode_predictions", "preprocess_input",
]
