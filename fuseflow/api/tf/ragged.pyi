"""`tf.ragged`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ragged.creation import (constant as constant, placeholder as placeholder, ragged_range as range)
from fuseflow.frontend.ragged.elementwise import (map_flat_values as map_flat_values)
from fuseflow.frontend.ragged.gathering import (
    boolean_mask as boolean_mask, stack_dynamic_partitions as stack_dynamic_partitions,
)
from fuseflow.frontend.ragged.joining import (stack as stack)
from fuseflow.frontend.ragged.rows import (
    row_splits_to_segment_ids as row_splits_to_segment_ids, segment_ids_to_row_splits as segment_ids_to_row_splits,
)
from fuseflow.frontend.ragged.value import (RaggedTensorValue as RaggedTensorValue, constant_value as constant_value)

__all__ = [
    "RaggedTensorValue", "boolean_mask", "constant", "constant_value", "map_flat_values", "placeholder", "range",
    "row_splits_to_segment_ids", "segment_ids_to_row_splits", "stack", "stack_dynamic_partitions",
]
