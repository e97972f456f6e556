"""`tf.keras.applications.resnet_v2`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    ResNet101V2 as ResNet101V2, ResNet152V2 as ResNet152V2, ResNet50V2 as ResNet50V2,
    resnet_v2_decode_predictions as decode_predictions, resnet_v2_preprocess_input as preprocess_input,
)

__all__ = [
    "ResNet101V2", "ResNet152V2", "ResNet50V2", "decode_predictions", "preprocess_input",
]
