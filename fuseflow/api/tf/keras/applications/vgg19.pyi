"""`tf.keras.applications.vgg19`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    VGG19 as VGG19, vgg19_decode_predictions as decode_predictions, vgg19_preprocess_input as preprocess_input,
)

__all__ = [
    "VGG19", "decode_predictions", "preprocess_input",
]
