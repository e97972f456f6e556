"""`tf.keras.datasets.cifar100`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.datasets import (load_cifar100 as load_data)

__all__ = [
    "load_data",
]
