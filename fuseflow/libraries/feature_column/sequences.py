"""The columns whose features have an axis of time after that of the batch."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.feature_column import categorical
from fuseflow.libraries.feature_column.numeric import Numeric, checked_numeric
from fuseflow.libraries.feature_column.protocol import CategoricalColumn, Features, MakeVariable


def _lengths(sparse: Any, per_step: int = 1) -> Any:
    """For each example, the steps up to its last value."""
    ends = tf.unsorted_segment_max(sparse.indices[:, 1] + 1, sparse.indices[:, 0], sparse.dense_shape[0])
    return (tf.maximum(ends, 0) + per_step - 1) // per_step


@export("python.feature_column.feature_column_v2.SequenceCategoricalColumn")
@dataclass(frozen=True)
class CategoricalSequence(CategoricalColumn):
    categorical_column: CategoricalColumn

    is_sequence = True
    num_buckets = property(lambda self: self.categorical_column.num_buckets)

    @property
    def name(self) -> str:
        return self.categorical_column.name

    @property
    def parents(self) -> list[Any]:
        return [self.categorical_column]

    def transform(self, features: Features) -> Any:
        """As [batch, step, id]."""
        ids = features.get(self.categorical_column)
        shape = ids.dense_shape
        return tf.sparse.reshape(ids, [shape[0], shape[1], tf.reduce_prod(shape[2:])])

    def lengths(self, features: Features) -> Any:
        return _lengths(features.get(self))


@dataclass(frozen=True)
class NumericSequence(Numeric):
    is_sequence = True

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        return {self.key: tf.VarLenFeature(self.dtype)}

    def transform(self, features: Features) -> Any:
        if not isinstance(feature := features.get(self.key), tf.SparseTensor):
            raise ValueError(f"The sequence column {self.key} needs a SparseTensor, but has a dense feature")
        return self.normalizer_fn(feature) if self.normalizer_fn else feature

    def dense(self, features: Features, make_variable: MakeVariable) -> Any:
        values = tf.sparse.to_dense(features.get(self), self.default_value)
        return tf.reshape(values, [tf.shape(values)[0], -1, *self.shape])

    def lengths(self, features: Features) -> Any:
        sparse = features.get(self)
        return _lengths(sparse, math.prod(self.shape) if sparse.shape.ndims == 2 else 1)


@export("feature_column.sequence_numeric_column", "contrib.feature_column.sequence_numeric_column")
def sequence_numeric_column(
    key: str, shape: Any = (1,), default_value: Any = 0.0, dtype: Any = tf.float32, normalizer_fn: Any = None
) -> NumericSequence:
    """A sparse feature with `shape` numbers for each step. Short sequences are padded with `default_value`."""
    return NumericSequence(key, checked_numeric(key, shape, dtype, normalizer_fn), default_value, dtype, normalizer_fn)


def _for_sequences(make: Callable[..., CategoricalColumn]) -> Callable[..., CategoricalSequence]:
    @functools.wraps(make, assigned=["__doc__"])
    def column(*args: Any, **kwargs: Any) -> CategoricalSequence:
        return CategoricalSequence(make(*args, **kwargs))

    return column


sequence_categorical_column_with_hash_bucket = _for_sequences(categorical.categorical_column_with_hash_bucket)
sequence_categorical_column_with_identity = _for_sequences(categorical.categorical_column_with_identity)
sequence_categorical_column_with_vocabulary_file = _for_sequences(categorical.categorical_column_with_vocabulary_file)
sequence_categorical_column_with_vocabulary_list = _for_sequences(categorical.categorical_column_with_vocabulary_list)

export_names(
    __name__,
    "sequence_categorical_column_with_hash_bucket sequence_categorical_column_with_identity"
    " sequence_categorical_column_with_vocabulary_file sequence_categorical_column_with_vocabulary_list",
    "feature_column",
    "contrib.feature_column",
)
