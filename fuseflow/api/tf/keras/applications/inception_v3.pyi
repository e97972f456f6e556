"""`tf.keras.applications.inception_v3`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    InceptionV3 as InceptionV3, inception_v3_decode_predictions as decode_predictions,
    inception_v3_preprocess_input as preprocess_input,
)

__all__ = [
    "InceptionV3", "decode_predictions", "preprocess_input",
]
