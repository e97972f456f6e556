"""`tf.layers.experimental`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.layers.base import (keras_style_scope as keras_style_scope, set_keras_style as set_keras_style)

__all__ = [
    "keras_style_scope", "set_keras_style",
]
