"""`tf.contrib.tensorboard.plugins`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.tensorboard.plugins import (projector as projector)

__all__ = [
    "projector",
]
