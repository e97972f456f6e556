"""`tf.contrib.tensorboard`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.tensorboard import (plugins as plugins)

__all__ = [
    "plugins",
]
