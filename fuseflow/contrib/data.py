"""`tf.contrib.data`."""

from fuseflow.frontend.data.experimental import (
    AUTOTUNE,
    Counter,
    batch_and_drop_remainder,
    bucket_by_sequence_length,
    enumerate_dataset,
    get_single_element,
    group_by_window,
    ignore_errors,
    map_and_batch,
    padded_batch_and_drop_remainder,
    parallel_interleave,
    scan,
    shuffle_and_repeat,
    unbatch,
)
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "AUTOTUNE", "Counter", "batch_and_drop_remainder", "bucket_by_sequence_length", "enumerate_dataset",
    "get_single_element", "group_by_window", "ignore_errors", "map_and_batch", "padded_batch_and_drop_remainder",
    "parallel_interleave", "scan", "shuffle_and_repeat", "unbatch",
]  # fmt: skip

__getattr__ = _late_names(__name__)
