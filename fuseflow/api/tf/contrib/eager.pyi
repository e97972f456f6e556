"""`tf.contrib.eager`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.objects.checkpoint import (Checkpoint as Checkpoint)

__all__ = [
    "Checkpoint",
]
