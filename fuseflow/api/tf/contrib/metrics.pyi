"""`tf.contrib.metrics`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.sparse.sets import (
    set_difference as set_difference, set_intersection as set_intersection, set_size as set_size,
    set_union as set_union,
)

__all__ = [
    "set_difference", "set_intersection", "set_size", "set_union",
]
