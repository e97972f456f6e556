"""`tf.keras.applications.densenet`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.applications import (
    DenseNet121 as DenseNet121, DenseNet169 as DenseNet169, DenseNet201 as DenseNet201,
    densenet_decode_predictions as decode_predictions, densenet_preprocess_input as preprocess_input,
)

__all__ = [
    "DenseNet121", "DenseNet169", "DenseNet201", "decode_predictions", "preprocess_input",
]
