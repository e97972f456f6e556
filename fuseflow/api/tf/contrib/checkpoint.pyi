"""`tf.contrib.checkpoint`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.objects.manager import (CheckpointManager as CheckpointManager)

__all__ = [
    "CheckpointManager",
]
