"""`tf.examples.tutorials`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.examples.tutorials import (mnist as mnist)

__all__ = [
    "mnist",
]
