"""Datasets of parsed `tf.train.Example`s."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.data.dataset import Dataset
from fuseflow.frontend.data.experimental import Transformation, shuffle_and_repeat
from fuseflow.frontend.data.files import TFRecordDataset
from fuseflow.frontend.data.functions import AUTOTUNE
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.readers import ReaderBase
from fuseflow.frontend.ops.parsing import parse_example


@export("contrib.data.parse_example_dataset", "data.experimental.parse_example_dataset")
def parse_example_dataset(features: Mapping[str, Any], num_parallel_calls: Any = 1) -> Transformation:
    """`parse_example` of each batch."""
    if features is None:
        raise ValueError("parse_example_dataset needs features")

    def transform(dataset: Dataset) -> Dataset:
        spec = dataset.element_spec
        if type(spec) is not TensorSpec or not spec.is_compatible_with(TensorSpec(TensorShape([None]), dtypes.string)):
            raise TypeError(f"parse_example_dataset needs a dataset of vectors of strings, not of {spec}")
        return dataset.map(lambda batch: parse_example(batch, features), num_parallel_calls)

    return transform


def in_epochs(dataset: Dataset, count: int | None, buffer_size: int | None, seed: Any) -> Dataset:
    """So many passes, which are shuffled if there is a `buffer_size`."""
    if buffer_size is None:
        return dataset if count == 1 else dataset.repeat(count)
    return dataset.shuffle(buffer_size, seed) if count == 1 else shuffle_and_repeat(buffer_size, count, seed)(dataset)


@export("contrib.data.make_batched_features_dataset", "data.experimental.make_batched_features_dataset")
def make_batched_features_dataset(
    file_pattern: Any,
    batch_size: Any,
    features: Mapping[str, Any],
    reader: Any = TFRecordDataset,
    label_key: str | None = None,
    reader_args: Sequence[Any] | None = None,
    num_epochs: int | None = None,
    shuffle: bool = True,
    shuffle_buffer_size: int = 10000,
    shuffle_seed: Any = None,
    prefetch_buffer_size: Any = None,
    reader_num_threads: int | None = None,
    parser_num_threads: int | None = None,
    sloppy_ordering: bool = False,
    drop_final_batch: bool = False,
) -> Dataset:
    """Batches of the features of the Examples in some files, paired with the labels if there is a `label_key`."""
    if isinstance(reader, type) and issubclass(reader, ReaderBase):
        raise TypeError(f"`reader` must make a Dataset, as TFRecordDataset does; {reader.__name__} reads from a queue")
    if label_key and label_key not in features:
        raise ValueError(f"The label {label_key!r} is not among the features {sorted(features)}")
    files = Dataset.list_files(file_pattern, shuffle, shuffle_seed)
    records = files.interleave(lambda path: reader(path, *(reader_args or ())), reader_num_threads or 1)
    if records.output_types == (dtypes.string, dtypes.string):
        records = records.map(lambda key, value: value)
    records = in_epochs(records, num_epochs, shuffle_buffer_size if shuffle else None, shuffle_seed)

    def parsed(batch: Any) -> Any:
        found = parse_example(batch, features)
        return (found, found.pop(label_key)) if label_key else found

    batches = records.batch(batch_size, drop_final_batch or num_epochs is None).map(parsed)
    return batches.prefetch(AUTOTUNE if prefetch_buffer_size is None else prefetch_buffer_size)


@export("contrib.data.read_batch_features")
def read_batch_features(
    file_pattern: Any,
    batch_size: Any,
    features: Mapping[str, Any],
    reader: Callable[..., Dataset] = TFRecordDataset,
    reader_args: Sequence[Any] | None = None,
    randomize_input: bool = True,
    num_epochs: int | None = None,
    capacity: int = 10000,
) -> Any:
    """The next batch of a `make_batched_features_dataset`."""
    dataset = make_batched_features_dataset(
        file_pattern, batch_size, features, reader, None, reader_args, num_epochs, randomize_input, capacity
    )
    return dataset.make_one_shot_iterator().get_next()
