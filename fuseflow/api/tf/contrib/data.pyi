"""`tf.contrib.data`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.data.dataset import (AUTOTUNE as AUTOTUNE)
from fuseflow.frontend.data.experimental import (
    Counter as Counter, assert_element_shape as assert_element_shape,
    batch_and_drop_remainder as batch_and_drop_remainder, bucket_by_sequence_length as bucket_by_sequence_length,
    copy_to_device as copy_to_device, dense_to_sparse_batch as dense_to_sparse_batch,
    enumerate_dataset as enumerate_dataset, get_single_element as get_single_element,
    group_by_window as group_by_window, ignore_errors as ignore_errors, map_and_batch as map_and_batch,
    padded_batch_and_drop_remainder as padded_batch_and_drop_remainder, parallel_interleave as parallel_interleave,
    prefetch_to_device as prefetch_to_device, scan as scan, shuffle_and_repeat as shuffle_and_repeat,
    sliding_window_batch as sliding_window_batch, sloppy_interleave as sloppy_interleave, unbatch as unbatch,
)
from fuseflow.frontend.data.features import (
    make_batched_features_dataset as make_batched_features_dataset, parse_example_dataset as parse_example_dataset,
    read_batch_features as read_batch_features,
)
from fuseflow.frontend.data.mixing import (
    RandomDataset as RandomDataset, choose_from_datasets as choose_from_datasets,
    rejection_resample as rejection_resample, sample_from_datasets as sample_from_datasets,
)
from fuseflow.frontend.data.optional import (Optional as Optional, get_next_as_optional as get_next_as_optional)
from fuseflow.frontend.data.positions import (make_saveable_from_iterator as make_saveable_from_iterator)
from fuseflow.frontend.data.reductions import (
    Reducer as Reducer, group_by_reducer as group_by_reducer, reduce_dataset as reduce_dataset, unique as unique,
)
from fuseflow.frontend.data.tabular import (
    CsvDataset as CsvDataset, SqlDataset as SqlDataset, make_csv_dataset as make_csv_dataset,
)
from fuseflow.frontend.data.variants import (TFRecordWriter as TFRecordWriter)
from fuseflow.libraries.estimator.input_checkpoints import (CheckpointInputPipelineHook as CheckpointInputPipelineHook)

__all__ = [
    "AUTOTUNE", "CheckpointInputPipelineHook", "Counter", "CsvDataset", "Optional", "RandomDataset", "Reducer",
    "SqlDataset", "TFRecordWriter", "assert_element_shape", "batch_and_drop_remainder", "bucket_by_sequence_length",
    "choose_from_datasets", "copy_to_device", "dense_to_sparse_batch", "enumerate_dataset", "get_next_as_optional",
    "get_single_element", "group_by_reducer", "group_by_window", "ignore_errors", "make_batched_features_dataset",
    "make_csv_dataset", "make_saveable_from_iterator", "map_and_batch", "padded_batch_and_drop_remainder",
    "parallel_interleave", "parse_example_dataset", "prefetch_to_device", "read_batch_features", "reduce_dataset",
    "rejection_resample", "sample_from_datasets", "scan", "shuffle_and_repeat", "sliding_window_batch",
    "sloppy_interleave", "unbatch", "unique",
]
