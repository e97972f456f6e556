"""TensorFlow's ops that make datasets: what a node of each holds, and how to make the same dataset here.

A node's inputs are written as words:

    input       a dataset
    count       any other name is a tensor; with `~` before it, a hint that is dropped
    f=T         the tensors that the function in the attr `f` captures, whose dtypes are the attr T
    *T, *N      a list of components whose dtypes are the attr T, or whose number is the attr N

A dataset's `Recipe` has one input for each word, and `make` is given one argument for each but the hints.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuseflow.frontend.data import aggregator, experimental, mixing, reductions
from fuseflow.frontend.data.dataset import FUSIONS, Dataset
from fuseflow.frontend.data.files import FixedLengthRecordDataset, TextLineDataset, TFRecordDataset
from fuseflow.frontend.data.options import unfused
from fuseflow.frontend.data.structure import leaves
from fuseflow.frontend.data.tabular import CsvDataset, SqlDataset
from fuseflow.frontend.graph.building import make_operation
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops.host import NO_GENERATOR


@dataclass(frozen=True)
class DatasetType:
    inputs: str
    make: Callable[..., Any]
    attrs: tuple[str, ...] = ()  # those that `make` takes by name; the others are hints, or follow from the inputs
    states_types: bool = True  # whether its node tells what the elements are
    gives_element: bool = False  # whether its outputs are the components of one element, and not a dataset
    was_experimental: bool = False  # whether "Experimental" and its name is an older type for it


def alone_or_tuple(items: list[Any]) -> Any:
    """The structure of the results of a function that comes from a file."""
    return items[0] if len(items) == 1 else tuple(items)


def _same(source: Dataset) -> Dataset:
    return source


def _optimized(source: Dataset, names: Tensor) -> Dataset:
    known = constant_value(names)
    if known is None:
        return source
    return unfused(source, [name for name in FUSIONS if name.encode() not in np.ravel(known).tolist()])


def _shard(source: Dataset, count: Tensor, index: Tensor, require_non_empty: bool = False) -> Dataset:
    if require_non_empty:
        raise NotImplementedError("require_non_empty is not supported")
    return source.shard(count, index)


def _padded(source: Dataset, size: Tensor, shapes: list[Tensor], fills: list[Tensor], drops: Any = False) -> Dataset:
    return source.padded_batch(size, tuple(shapes), tuple(fills), drops)


def _scan(source: Dataset, state: list[Any], f: Callable[..., Any]) -> Dataset:
    def step(*arguments: Any) -> Any:
        results = tuple(leaves(f(*arguments)))
        return results[: len(state)], results[len(state) :]

    return source.apply(experimental.scan(tuple(state), step))


def _fixed_length(names: Tensor, header: Tensor, size: Tensor, footer: Tensor, compression: Any = None) -> Dataset:
    return FixedLengthRecordDataset(names, size, header, footer, compression_type=compression)


def _csv(names: Tensor, compression: Tensor, size: Tensor, *rest: Any) -> Dataset:
    return CsvDataset(names, rest[-1], compression, size, *rest[:-1])


def _parsed(source: Dataset, defaults: list[Tensor], *, sparse_keys: Any, dense_keys: Any, **attrs: Any) -> Dataset:
    """The components are in the order of their keys."""
    count, keys = len(sparse_keys), [*sparse_keys, *dense_keys]

    def parse(batch: Tensor) -> Any:
        inputs = [batch, np.array([], object), *keys, *defaults]
        made = make_operation("ParseExample", inputs, Nsparse=count, Ndense=len(dense_keys), **attrs).outputs
        values = [*(SparseTensor(*made[i : 3 * count : count]) for i in range(count)), *made[3 * count :]]
        return tuple(values[keys.index(key)] for key in sorted(keys))

    return source.map(parse)


def _applied(transformation: Callable[..., Any]) -> Callable[..., Dataset]:
    return lambda source, *arguments: transformation(*arguments)(source)


def _newer(inputs: str, make: Callable[..., Any], attrs: tuple[str, ...] = ()) -> DatasetType:
    return DatasetType(inputs, make, attrs, was_experimental=True)


def _functions(*names: str) -> str:
    return " ".join(f"{name}_func=T{name}_func_other_arguments" for name in names)


def _generator(*arguments: Any) -> Dataset:
    raise NotImplementedError(NO_GENERATOR)


_FIXED = "filenames header_bytes record_bytes footer_bytes ~buffer_size"
_INTERLEAVE = "input f=Targuments cycle_length block_length"
_PADDED = "input batch_size *N *Toutput_types"
_SHUFFLE = "input buffer_size seed seed2"

DATASET_TYPES = {
    # Sources
    "TensorDataset": DatasetType("*Toutput_types", lambda flat: Dataset.from_tensors(tuple(flat))),
    "TensorSliceDataset": DatasetType("*Toutput_types", lambda flat: Dataset.from_tensor_slices(tuple(flat))),
    "RangeDataset": DatasetType("start stop step", Dataset.range),
    "ZipDataset": DatasetType("*N", lambda parts: Dataset.zip(tuple(parts))),
    "GeneratorDataset": DatasetType(
        "init_func=Tinit_func_args next_func=Tnext_func_args finalize_func=Tfinalize_func_args", _generator
    ),
    "TextLineDataset": DatasetType("filenames compression_type ~buffer_size", TextLineDataset, states_types=False),
    "TFRecordDataset": DatasetType("filenames compression_type ~buffer_size", TFRecordDataset, states_types=False),
    "FixedLengthRecordDataset": DatasetType(_FIXED, _fixed_length, states_types=False),
    "FixedLengthRecordDatasetV2": DatasetType(f"{_FIXED} compression_type", _fixed_length, states_types=False),
    "SparseTensorSliceDataset": DatasetType(
        "indices values dense_shape",
        lambda *parts: Dataset.from_sparse_tensor_slices(SparseTensor(*parts)),
        states_types=False,
    ),
    "RandomDataset": _newer("seed seed2", mixing.random_numbers),
    "CSVDataset": _newer(
        "filenames compression_type buffer_size header field_delim use_quote_delim na_value select_cols *output_types",
        _csv,
    ),
    "SqlDataset": _newer("driver_name data_source_name query", SqlDataset, ("output_types",)),
    # Order and number
    "DirectedInterleaveDataset": _newer("input *N", mixing.directed),
    "UniqueDataset": _newer("input", reductions.unique()),
    "ConcatenateDataset": DatasetType("input input", Dataset.concatenate),
    "RepeatDataset": DatasetType("input count", Dataset.repeat),
    "TakeDataset": DatasetType("input count", Dataset.take),
    "SkipDataset": DatasetType("input count", Dataset.skip),
    "ShardDataset": DatasetType("input num_shards index", _shard, ("require_non_empty",)),
    "ShuffleDataset": DatasetType(_SHUFFLE, Dataset._shuffled, ("reshuffle_each_iteration",)),
    "ShuffleAndRepeatDataset": DatasetType(
        f"{_SHUFFLE} count",
        lambda source, *scalars, **attrs: source._shuffled(*scalars[:3], **attrs)._repeated(scalars[3], True),
        ("reshuffle_each_iteration",),
    ),
    "IgnoreErrorsDataset": DatasetType("input", experimental.ignore_errors(), was_experimental=True),
    # Batches
    "BatchDataset": DatasetType("input batch_size", Dataset.batch),
    "BatchDatasetV2": DatasetType("input batch_size drop_remainder", Dataset.batch),
    "PaddedBatchDataset": DatasetType(_PADDED, _padded),
    "PaddedBatchDatasetV2": DatasetType(f"{_PADDED} drop_remainder", _padded),
    "UnbatchDataset": DatasetType("input", Dataset.unbatch, was_experimental=True),
    "WindowDataset": DatasetType("input size shift stride drop_remainder", Dataset.window),
    "DenseToSparseBatchDataset": _newer("input batch_size row_shape", _applied(experimental.dense_to_sparse_batch)),
    "SlidingWindowDataset": _newer(
        "input size shift stride",
        lambda source, size, *steps: experimental.sliding_window_batch(size, None, *steps)(source),
    ),
    "ParseExampleDataset": _newer(
        "input ~num_parallel_calls *Tdense",
        _parsed,
        ("sparse_keys", "dense_keys", "sparse_types", "Tdense", "dense_shapes"),
    ),
    # Functions
    "TakeWhileDataset": _newer("input predicate=Targuments", _applied(reductions.take_while)),
    "GroupByReducerDataset": _newer(
        f"input {_functions('key', 'init', 'reduce', 'finalize')}",
        lambda source, key, *steps: reductions.group_by_reducer(key, reductions.Reducer(*steps))(source),
    ),
    "MapDataset": DatasetType("input f=Targuments", Dataset.map, was_experimental=True),
    "ParallelMapDataset": DatasetType("input f=Targuments ~num_parallel_calls", Dataset.map),
    "MapAndBatchDataset": DatasetType(
        "input f=Targuments batch_size ~num_parallel_calls drop_remainder",
        lambda source, f, size, drops: experimental.map_and_batch(f, size, None, drops)(source),
        was_experimental=True,
    ),
    "FilterDataset": DatasetType("input predicate=Targuments", Dataset.filter),
    "FlatMapDataset": DatasetType("input f=Targuments", Dataset.flat_map),
    "InterleaveDataset": DatasetType(_INTERLEAVE, Dataset.interleave),
    "ParallelInterleaveDataset": DatasetType(
        f"{_INTERLEAVE} ~sloppy ~buffer ~prefetch", Dataset.interleave, was_experimental=True
    ),
    "ParallelInterleaveDatasetV2": DatasetType(f"{_INTERLEAVE} ~num_parallel_calls", Dataset.interleave),
    "ScanDataset": DatasetType("input *Tstate f=Targuments", _scan, was_experimental=True),
    "GroupByWindowDataset": DatasetType(
        f"input {_functions('key', 'reduce', 'window_size')}",
        lambda source, key, reduce, size: source.apply(experimental.group_by_window(key, reduce, None, size)),
        was_experimental=True,
    ),
    "ReduceDataset": DatasetType(
        "input *Tstate f=Targuments",
        lambda source, state, f: source.reduce(alone_or_tuple(state), f),
        gives_element=True,
    ),
    "DatasetToSingleElement": DatasetType("input", experimental.get_single_element, gives_element=True),
    # Speed
    "CacheDataset": DatasetType("input filename", Dataset.cache),
    "PrefetchDataset": DatasetType("input buffer_size", Dataset.prefetch),
    "LatencyStatsDataset": _newer("input tag", _applied(aggregator.latency_stats)),
    "BytesProducedStatsDataset": _newer("input tag", _applied(aggregator.bytes_produced_stats)),
    "SetStatsAggregatorDataset": _newer("input stats_aggregator tag counter_prefix", aggregator.aggregated),
    "ModelDataset": DatasetType("input", _same),
    "OptimizeDataset": DatasetType("input optimizations", _optimized),
    "MaxIntraOpParallelismDataset": DatasetType("input ~max_intra_op_parallelism", _same, was_experimental=True),
    "PrivateThreadPoolDataset": DatasetType("input ~num_threads", _same, was_experimental=True),
}
