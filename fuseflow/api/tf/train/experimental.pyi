"""`tf.train.experimental`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.objects.trackable import (PythonState as PythonState)

__all__ = [
    "PythonState",
]
