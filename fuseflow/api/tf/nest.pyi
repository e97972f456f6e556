"""`tf.nest`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.graph.nest import (
    assert_same_structure as assert_same_structure, flatten as flatten, is_nested as is_nested,
    is_nested as is_sequence, map_structure as map_structure, pack_sequence_as as pack_sequence_as,
)

__all__ = [
    "assert_same_structure", "flatten", "is_nested", "is_sequence", "map_structure", "pack_sequence_as",
]
