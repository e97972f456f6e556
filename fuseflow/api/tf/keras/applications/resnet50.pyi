"""`tf.keras.applications.resnet50`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    ResNet50 as ResNet50, resnet_decode_predictions as decode_predictions, resnet_preprocess_input as preprocess_input,
)

__all__ = [
    "ResNet50", "decode_predictions", "preprocess_input",
]
