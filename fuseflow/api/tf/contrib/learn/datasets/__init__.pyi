"""`tf.contrib.learn.datasets`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.learn.datasets import (base as base)

__all__ = [
    "base",
]
