"""`tf.data.experimental`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.data.aggregator import (
    StatsAggregator as StatsAggregator, bytes_produced_stats as bytes_produced_stats, latency_stats as latency_stats,
)
from fuseflow.frontend.data.dataset import (AUTOTUNE as AUTOTUNE)
from fuseflow.frontend.data.experimental import (
    Counter as Counter, bucket_by_sequence_length as bucket_by_sequence_length, copy_to_device as copy_to_device,
    dense_to_sparse_batch as dense_to_sparse_batch, enumerate_dataset as enumerate_dataset,
    get_single_element as get_single_element, group_by_window as group_by_window, ignore_errors as ignore_errors,
    map_and_batch as map_and_batch, map_and_batch as map_and_batch_with_legacy_function,
    parallel_interleave as parallel_interleave, prefetch_to_device as prefetch_to_device, scan as scan,
    shuffle_and_repeat as shuffle_and_repeat, unbatch as unbatch,
)
from fuseflow.frontend.data.features import (
    make_batched_features_dataset as make_batched_features_dataset, parse_example_dataset as parse_example_dataset,
)
from fuseflow.frontend.data.iterators import (get_structure as get_structure)
from fuseflow.frontend.data.mixing import (
    RandomDataset as RandomDataset, choose_from_datasets as choose_from_datasets,
    rejection_resample as rejection_resample, sample_from_datasets as sample_from_datasets,
)
from fuseflow.frontend.data.optional import (
    Optional as Optional, OptionalSpec as OptionalStructure, get_next_as_optional as get_next_as_optional,
)
from fuseflow.frontend.data.options import (
    DistributeOptions as DistributeOptions, MapVectorizationOptions as MapVectorizationOptions,
    OptimizationOptions as OptimizationOptions, StatsOptions as StatsOptions, ThreadingOptions as ThreadingOptions,
)
from fuseflow.frontend.data.positions import (make_saveable_from_iterator as make_saveable_from_iterator)
from fuseflow.frontend.data.reductions import (
    Reducer as Reducer, group_by_reducer as group_by_reducer, take_while as take_while, unique as unique,
)
from fuseflow.frontend.data.structure import (
    DatasetSpec as DatasetStructure, RaggedTensorStructure as RaggedTensorStructure,
    SparseTensorStructure as SparseTensorStructure, Structure as Structure,
    TensorArrayStructure as TensorArrayStructure, TensorStructure as TensorStructure,
)
from fuseflow.frontend.data.tabular import (
    CsvDataset as CsvDataset, SqlDataset as SqlDataset, make_csv_dataset as make_csv_dataset,
)
from fuseflow.frontend.data.variants import (
    INFINITE_CARDINALITY as INFINITE_CARDINALITY, TFRecordWriter as TFRecordWriter,
    UNKNOWN_CARDINALITY as UNKNOWN_CARDINALITY, cardinality as cardinality, from_variant as from_variant,
    to_variant as to_variant,
)
from fuseflow.libraries.estimator.input_checkpoints import (CheckpointInputPipelineHook as CheckpointInputPipelineHook)

__all__ = [
    "AUTOTUNE", "CheckpointInputPipelineHook", "Counter", "CsvDataset", "DatasetStructure", "DistributeOptions",
    "INFINITE_CARDINALITY", "MapVectorizationOptions", "OptimizationOptions", "Optional", "OptionalStructure",
    "RaggedTensorStructure", "RandomDataset", "Reducer", "SparseTensorStructure", "SqlDataset", "StatsAggregator",
    "StatsOptions", "Structure", "TFRecordWriter", "TensorArrayStructure", "TensorStructure", "ThreadingOptions",
    "UNKNOWN_CARDINALITY", "bucket_by_sequence_length", "bytes_produced_stats", "cardinality", "choose_from_datasets",
    "copy_to_device", "dense_to_sparse_batch", "enumerate_dataset", "from_variant", "get_next_as_optional",
    "get_single_element", "get_structure", "group_by_reducer", "group_by_window", "ignore_errors", "latency_stats",
    "make_batched_features_dataset", "make_csv_dataset", "make_saveable_from_iterator", "map_and_batch",
    "map_and_batch_with_legacy_function", "parallel_interleave", "parse_example_dataset", "prefetch_to_device",
    "rejection_resample", "sample_from_datasets", "scan", "shuffle_and_repeat", "take_while", "to_variant", "unbatch",
    "unique",
]
