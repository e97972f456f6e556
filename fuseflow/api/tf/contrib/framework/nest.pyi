"""`tf.contrib.framework.nest`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.graph.nest import (
    assert_same_structure as assert_same_structure, flatten as flatten, is_nested as is_nested,
    is_nested as is_sequence, map_structure as map_structure, pack_sequence_as as pack_sequence_as,
)
from fuseflow.libraries.contrib.framework.nest import (
    assert_shallow_structure as assert_shallow_structure, flatten_dict_items as flatten_dict_items,
    flatten_up_to as flatten_up_to, flatten_with_joined_string_paths as flatten_with_joined_string_paths,
    flatten_with_tuple_paths as flatten_with_tuple_paths, map_structure_up_to as map_structure_up_to,
    map_structure_with_paths as map_structure_with_paths,
    map_structure_with_tuple_paths as map_structure_with_tuple_paths, yield_flat_paths as yield_flat_paths,
)

__all__ = [
    "assert_same_structure", "assert_shallow_structure", "flatten", "flatten_dict_items", "flatten_up_to",
    "flatten_with_joined_string_paths", "flatten_with_tuple_paths", "is_nested", "is_sequence", "map_structure",
    "map_structure_up_to", "map_structure_with_paths", "map_structure_with_tuple_paths", "pack_sequence_as",
    "yield_flat_paths",
]
