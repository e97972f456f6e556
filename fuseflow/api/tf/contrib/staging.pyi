"""`tf.contrib.staging`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.inputs.staging import (StagingArea as StagingArea)

__all__ = [
    "StagingArea",
]
