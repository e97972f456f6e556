"""`tf.manip`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow import (
    batch_to_space_nd as batch_to_space_nd, gather_nd as gather_nd, reshape as reshape, reverse as reverse,
    roll as roll, scatter_nd as scatter_nd, space_to_batch_nd as space_to_batch_nd, tile as tile,
)

__all__ = [
    "batch_to_space_nd", "gather_nd", "reshape", "reverse", "roll", "scatter_nd", "space_to_batch_nd", "tile",
]
