"""`tf.keras.applications.inception_resnet_v2`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    InceptionResNetV2 as InceptionResNetV2, inception_resnet_v2_decode_predictions as decode_predictions,
    inception_resnet_v2_preprocess_input as preprocess_input,
)

__all__ = [
    "InceptionResNetV2", "decode_predictions", "preprocess_input",
]
