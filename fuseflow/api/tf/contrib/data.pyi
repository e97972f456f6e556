"""`tf.contrib.data`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.data.dataset import (AUTOTUNE as AUTOTUNE)
from fuseflow.frontend.data.experimental import (
    Counter as Counter, batch_and_drop_remainder as batch_and_drop_remainder,
    bucket_by_sequence_length as bucket_by_sequence_length, enumerate_dataset as enumerate_dataset,
    get_single_element as get_single_element, group_by_window as group_by_window, ignore_errors as ignore_errors,
    map_and_batch as map_and_batch, padded_batch_and_drop_remainder as padded_batch_and_drop_remainder,
    parallel_interleave as parallel_interleave, scan as scan, shuffle_and_repeat as shuffle_and_repeat,
    unbatch as unbatch,
)

__all__ = [
    "AUTOTUNE", "Counter", "batch_and_drop_remainder", "bucket_by_sequence_length", "enumerate_dataset",
    "get_single_element", "group_by_window", "ignore_errors", "map_and_batch", "padded_batch_and_drop_remainder",
    "parallel_interleave", "scan", "shuffle_and_repeat", "unbatch",
]
