"""Datasets as tensors, and the ops that take a whole dataset."""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.formats import records
from fuseflow.frontend.data import streams
from fuseflow.frontend.data.arguments import scalar
from fuseflow.frontend.data.chunked import for_session
from fuseflow.frontend.data.dataset import Dataset, checked
from fuseflow.frontend.data.functions import Context
from fuseflow.frontend.data.iterators import Source
from fuseflow.frontend.data.structure import leaves, packed, paired
from fuseflow.frontend.graph import shape_rules
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.composites import Composite, TensorSpec
from fuseflow.frontend.graph.registry import renamed
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import output_types, stateful_op
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Value
from fuseflow.refusals import invalid

INFINITE_CARDINALITY = -1
UNKNOWN_CARDINALITY = -2


@export("data.experimental.to_variant")
def to_variant(dataset: Dataset) -> Tensor:
    """A scalar that stands for the dataset. It cannot be fetched or fed, or pass through a cond or a loop."""
    return make_op("Dataset", checked(dataset, "to_variant")._needs, dataset=dataset)


@export("data.experimental.from_variant")
def from_variant(variant: Tensor, structure: Any) -> Dataset:
    """The inverse of `to_variant`."""
    while variant.op.type == "Identity":
        [variant] = variant.op.inputs
    if not isinstance(found := variant.op.attrs.get("dataset"), Dataset):
        raise NotImplementedError(f"from_variant supports only the result of to_variant, not that of {variant.op.type}")
    paired(tuple(leaves(structure)), tuple(leaves(found.element_spec)), "from_variant")
    dataset = copy.copy(found)
    dataset.element_spec = packed(structure, leaves(structure))
    return dataset


def _on_dataset(b: Lowering, use: Callable[..., Any], source: Source, *operands: Value) -> Any:
    """The current op's outputs, which `use(dataset, context, *arrays)` gives."""
    resources, dataset = b.inputs.resources, source.dataset

    def call(*arrays: np.ndarray) -> Any:
        context = Context(resources.at_hand(), dict(zip(dataset._needs, arrays[len(operands) :])))
        return for_session(context.resources, use, dataset, context, *arrays[: len(operands)])

    return b.host(call, [*(b.conform(x, []) for x in operands), *source.needs], output_types(b))


# Counting. Within these rules a count may be infinite, and one that is unknown is NaN.


def _in_batches(count: float, size: int, drops: bool = False) -> float:
    if size <= 0:
        raise invalid(f"The size of a batch must be greater than zero, not {size}")
    return count if not math.isfinite(count) else count // size if drops else -(-count // size)


def _of_range(start: int, stop: int, step: int) -> float:
    if step == 0:
        raise invalid("step must be a non-zero integer.")
    return max(0, -((start - stop) // step))


def _least(counts: list[float]) -> float:
    return math.nan if any(map(math.isnan, counts)) else min(counts)


def _repeated(count: float, passes: int) -> float:
    if passes == -1 and count != 0:
        return math.inf
    return 0 if passes == 0 or count == 0 else count * passes if passes > 0 else math.nan


_ONE_FOR_ONE = "BytesProducedStats Cache IgnoreErrors LatencyStats Map Prefetch Scan Shuffle"
_COUNTS: dict[str, Callable[..., float]] = {
    "TensorDataset": lambda rows: 1,
    "SparseTensorSliceDataset": lambda indices, values, shape: int(shape[0]),
    "RangeDataset": _of_range,
    "RandomDataset": lambda *seeds: math.inf,
    "ZipDataset": _least,
    "ConcatenateDataset": lambda a, b: math.inf if math.inf in (a, b) else a + b,
    "RepeatDataset": _repeated,
    "ShuffleAndRepeatDataset": lambda count, *scalars: _repeated(count, scalars[-1]),
    "TakeDataset": lambda count, n: count if n < 0 else _least([count, n]),
    "SkipDataset": lambda count, n: count if not math.isfinite(count) else 0 if n < 0 else max(0, count - n),
    "ShardDataset": lambda count, shards, index: _in_batches(count - index, shards),
    "BatchDatasetV2": _in_batches,
    "PaddedBatchDatasetV2": lambda count, size, shapes, fills, drops: _in_batches(count, size, drops),
    "MapAndBatchDataset": lambda count, f, size, calls, drops: _in_batches(count, size, drops),
    "DenseToSparseBatchDataset": lambda count, size, shape: _in_batches(count, size),
    "WindowDataset": lambda count, size, shift, stride, drops: _in_batches(
        max(count - (size - 1) * stride, 0) if drops else count, shift
    ),
    "SlidingWindowDataset": lambda count, size, shift, stride: _in_batches(max(count - (size - 1) * stride, 0), shift),
    **{f"{name}Dataset": lambda count, *rest: count for name in _ONE_FOR_ONE.split()},
}


def _count(dataset: Dataset, context: Context) -> float:
    def argument(x: Any) -> Any:
        if isinstance(x, Dataset):
            return _count(x, context)
        if isinstance(x, list):
            return list(map(argument, x))
        value = context.value(x) if isinstance(x, Tensor) else None
        return value.item() if value is not None and value.ndim == 0 else value

    recipe = dataset._recipe
    if recipe.type != "TensorSliceDataset":
        return _COUNTS[recipe.type](*map(argument, recipe.inputs)) if recipe.type in _COUNTS else math.nan
    first = recipe.inputs[0][0]
    rows = context.component(first)
    return len(first._spec.unstack(rows) if isinstance(first, Composite) else rows)


@export("data.experimental.cardinality")
def cardinality(dataset: Dataset) -> Tensor:
    """How many elements it has, INFINITE_CARDINALITY, or UNKNOWN_CARDINALITY if only reading them would tell."""
    return make_op("DatasetCardinality", [to_variant(dataset)])


@stateful_op(
    "DatasetCardinality",
    shape_rules.scalar,
    shape_rules.always(dtypes.int64),
    signature="variant -> cardinality=int64; ~cardinality_options",
)
def lower_cardinality(b: Lowering, source: Source) -> Any:
    def coded(dataset: Dataset, context: Context) -> list[np.ndarray]:
        count = _count(dataset, context)
        code = INFINITE_CARDINALITY if count == math.inf else count if count < 2**63 else UNKNOWN_CARDINALITY
        return [np.array(code, np.int64)]

    return _on_dataset(b, coded, source)


@export("contrib.data.TFRecordWriter", "data.experimental.TFRecordWriter")
class TFRecordWriter:
    """Writes the elements of a dataset of strings to a file."""

    def __init__(self, filename: Any, compression_type: Any = None) -> None:
        text = functools.partial(scalar, dtype=dtypes.string)
        compression = "" if compression_type is None else compression_type
        self._settings = text(filename, "filename"), text(compression, "compression_type")

    def write(self, dataset: Dataset) -> Operation:
        spec = checked(dataset, "TFRecordWriter.write").element_spec
        if type(spec) is not TensorSpec or not spec.is_compatible_with(TensorSpec(TensorShape([]), dtypes.string)):
            raise TypeError(f"TFRecordWriter.write needs a dataset of scalar strings, not of {spec}")
        return make_op("DatasetToTFRecord", [to_variant(dataset), *self._settings])


@stateful_op("DatasetToTFRecord", signature="variant string string ->")
def lower_write(b: Lowering, source: Source, filename: Value, compression_type: Value) -> Any:
    def write(dataset: Dataset, context: Context, path: np.ndarray, compression: np.ndarray) -> list[np.ndarray]:
        if compression.item() not in (b"", b"GZIP", b"ZLIB"):
            raise invalid(f"Unsupported compression_type {compression.item()!r}")
        with records.TFRecordWriter(path.item(), compression.item().decode()) as writer:
            for record, *others in streams.watched(dataset._open(context), 1):
                if others or record.dtype != object or record.ndim:
                    raise invalid("the elements must be scalar strings")
                writer.write(record.item())
        return []

    return _on_dataset(b, write, source, filename, compression_type)


renamed("ExperimentalDatasetCardinality", to="DatasetCardinality")
renamed("ExperimentalDatasetToTFRecord", to="DatasetToTFRecord")
renamed("WrapDatasetVariant", "UnwrapDatasetVariant", to="Identity", signature="variant -> output_handle=variant")

export_names(__name__, "INFINITE_CARDINALITY UNKNOWN_CARDINALITY", "data.experimental")
