"""`tf.contrib.layers.initializers`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.layers.initializers import (
    variance_scaling_initializer as variance_scaling_initializer, xavier_initializer as xavier_initializer,
    xavier_initializer as xavier_initializer_conv2d,
)

__all__ = [
    "variance_scaling_initializer", "xavier_initializer", "xavier_initializer_conv2d",
]
