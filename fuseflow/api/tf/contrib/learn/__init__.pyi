"""`tf.contrib.learn`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.learn import (preprocessing as preprocessing)

__all__ = [
    "preprocessing",
]
