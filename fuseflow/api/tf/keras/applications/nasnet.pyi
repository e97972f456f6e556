"""`tf.keras.applications.nasnet`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    NASNetLarge as NASNetLarge, NASNetMobile as NASNetMobile, nasnet_decode_predictions as decode_predictions,
    nasnet_preprocess_input as preprocess_input,
)

__all__ = [
    "NASNetLarge", "NASNetMobile", "decode_predictions", "preprocess_input",
]
