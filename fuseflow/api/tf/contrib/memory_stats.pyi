"""`tf.contrib.memory_stats`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.memory_stats import (
    BytesInUse as BytesInUse, BytesLimit as BytesLimit, MaxBytesInUse as MaxBytesInUse,
)

__all__ = [
    "BytesInUse", "BytesLimit", "MaxBytesInUse",
]
