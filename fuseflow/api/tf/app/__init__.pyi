"""`tf.app`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.app import (flags as flags)
from fuseflow.libraries.platform.app import (run as run)

__all__ = [
    "flags", "run",
]
