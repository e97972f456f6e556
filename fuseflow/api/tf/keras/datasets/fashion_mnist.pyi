"""`tf.keras.datasets.fashion_mnist`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.datasets import (load_fashion_mnist as load_data)

__all__ = [
    "load_data",
]
