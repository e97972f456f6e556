"""`tf.contrib.slim.dataset`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.data.dataset import (Dataset as Dataset)

__all__ = [
    "Dataset",
]
