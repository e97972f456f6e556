"""`tf.lookup.experimental`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.inputs.mutable_tables import (DenseHashTable as DenseHashTable)

__all__ = [
    "DenseHashTable",
]
