"""`tf.contrib.learn.datasets`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.learn.datasets import (base as base, mnist as mnist)
from fuseflow.libraries.contrib.learn.mnist import (load_dataset as load_dataset)

__all__ = [
    "base", "load_dataset", "mnist",
]
