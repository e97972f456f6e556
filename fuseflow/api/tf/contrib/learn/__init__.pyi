"""`tf.contrib.learn`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.learn import (datasets as datasets, preprocessing as preprocessing)
from fuseflow.libraries.contrib.learn.modes import (ModeKeys as ModeKeys)

__all__ = [
    "ModeKeys", "datasets", "preprocessing",
]
