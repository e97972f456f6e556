"""`tf.distribute`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.runtime.cluster.server import (Server as Server)

__all__ = [
    "Server",
]
