"""`tf.contrib.graph_editor`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.graph_walks import (
    get_backward_walk_ops as get_backward_walk_ops, get_forward_walk_ops as get_forward_walk_ops,
)

__all__ = [
    "get_backward_walk_ops", "get_forward_walk_ops",
]
