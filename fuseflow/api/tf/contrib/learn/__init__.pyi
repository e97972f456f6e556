"""`tf.contrib.learn`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.learn import (datasets as datasets, preprocessing as preprocessing)

__all__ = [
    "datasets", "preprocessing",
]
