"""`tf.data.experimental`."""

from fuseflow.frontend.data.experimental import (
    AUTOTUNE,
    Counter,
    bucket_by_sequence_length,
    enumerate_dataset,
    get_single_element,
    group_by_window,
    ignore_errors,
    map_and_batch,
    parallel_interleave,
    scan,
    shuffle_and_repeat,
    unbatch,
)
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "AUTOTUNE", "Counter", "bucket_by_sequence_length", "enumerate_dataset", "get_single_element", "group_by_window",
    "ignore_errors", "map_and_batch", "parallel_interleave", "scan", "shuffle_and_repeat", "unbatch",
]  # fmt: skip

__getattr__ = _late_names(__name__)
