"""`tf.nest`."""

from fuseflow.frontend.nest import (
    assert_same_structure,
    flatten,
    is_nested,
    is_sequence,
    map_structure,
    pack_sequence_as,
)
from fuseflow.namespaces import late_names as _late_names

__all__ = ["assert_same_structure", "flatten", "is_nested", "is_sequence", "map_structure", "pack_sequence_as"]

__getattr__ = _late_names(__name__)
