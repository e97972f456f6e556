"""`tf.keras.datasets.boston_housing`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.datasets import (load_boston_housing as load_data)

__all__ = [
    "load_data",
]
