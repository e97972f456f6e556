"""The columns of numbers, and of the ranges that they fall in."""

from __future__ import annotations

import itertools
import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.ops.arrays.binning import bucketize
from fuseflow.libraries.feature_column.categorical import check_key
from fuseflow.libraries.feature_column.protocol import (
    CategoricalColumn,
    DenseColumn,
    Features,
    IdWeightPair,
    MakeVariable,
)

_V2 = "python.feature_column.feature_column_v2"


@export(f"{_V2}.NumericColumn")
@dataclass(frozen=True)
class Numeric(DenseColumn):
    key: str
    shape: tuple[int, ...]
    default_value: Any
    dtype: Any
    normalizer_fn: Callable[[Any], Any] | None

    @property
    def name(self) -> str:
        return self.key

    @property
    def parents(self) -> list[Any]:
        return [self.key]

    @property
    def variable_shape(self) -> Any:
        return tf.TensorShape(self.shape)

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        return {self.key: tf.FixedLenFeature(self.shape, self.dtype, self.default_value)}

    def transform(self, features: Features) -> Any:
        if isinstance(feature := features.get(self.key), tf.SparseTensor):
            raise ValueError(f"The numeric column {self.key} needs a dense feature, but has a SparseTensor")
        return tf.cast(self.normalizer_fn(feature) if self.normalizer_fn else feature, tf.float32)


@export(f"{_V2}.BucketizedColumn")
@dataclass(frozen=True)
class Bucketized(DenseColumn, CategoricalColumn):
    """As a categorical column, each element of the source has buckets of its own."""

    source_column: Numeric
    boundaries: tuple[float, ...]

    num_buckets = property(lambda self: math.prod(self.variable_shape.as_list()))

    @property
    def name(self) -> str:
        return f"{self.source_column.name}_bucketized"

    @property
    def parents(self) -> list[Any]:
        return [self.source_column]

    @property
    def variable_shape(self) -> Any:
        return tf.TensorShape([*self.source_column.shape, len(self.boundaries) + 1])

    def transform(self, features: Features) -> Any:
        return bucketize(features.get(self.source_column), self.boundaries)

    def dense(self, features: Features, make_variable: MakeVariable) -> Any:
        return tf.one_hot(features.get(self), len(self.boundaries) + 1)

    def sparse(self, features: Features) -> IdWeightPair:
        (width,), buckets = self.source_column.shape, features.get(self)
        ids = tf.cast(tf.reshape(buckets, [-1, width]), tf.int64) + np.arange(width) * (len(self.boundaries) + 1)
        places = tf.range(tf.size(ids, out_type=tf.int64))
        indices = tf.stack([places // width, places % width], 1)
        return IdWeightPair(tf.SparseTensor(indices, tf.reshape(ids, [-1]), tf.shape(ids, out_type=tf.int64)), None)


def checked_numeric(key: str, shape: Any, dtype: Any, normalizer_fn: Any) -> tuple[int, ...]:
    """The shape as a tuple."""
    check_key(key)
    sizes = tuple(shape) if np.iterable(shape) else (shape,)
    if not all(isinstance(size, numbers.Integral) for size in sizes):
        raise TypeError(f"The shape of the column {key} must have whole numbers, not {shape}")
    if min(sizes, default=1) < 1:
        raise ValueError(f"The shape of the column {key} must have positive sizes, not {shape}")
    if not (dtype.is_integer or dtype.is_floating):
        raise ValueError(f"The numeric column {key} cannot be of {dtype.name}")
    if normalizer_fn is not None and not callable(normalizer_fn):
        raise TypeError(f"The normalizer_fn of the column {key} must be a function, not {normalizer_fn!r}")
    return sizes


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _checked_default(key: str, value: Any, shape: tuple[int, ...], dtype: Any) -> Any:
    if value is None:
        return None
    array = np.asarray(value)
    if array.ndim and array.shape != shape:
        raise ValueError(f"The default_value of the column {key} has the shape {array.shape}, and not {shape}")
    if array.dtype.kind not in ("iuf" if dtype.is_floating else "iu"):
        raise TypeError(f"The default_value of the column {key} is {value!r}, which is not of {dtype.name}")
    return _frozen(np.broadcast_to(array, shape).tolist())


@export("feature_column.numeric_column")
def numeric_column(
    key: str, shape: Any = (1,), default_value: Any = None, dtype: Any = tf.float32, normalizer_fn: Any = None
) -> Numeric:
    """A dense feature, as float32. `default_value` is what parsing gives for an Example that lacks it."""
    sizes = checked_numeric(key, shape, dtype, normalizer_fn)
    return Numeric(key, sizes, _checked_default(key, default_value, sizes, dtype), dtype, normalizer_fn)


@export("feature_column.bucketized_column")
def bucketized_column(source_column: Numeric, boundaries: Any) -> Bucketized:
    """The range that a number falls in. A boundary belongs to the range above it."""
    if not isinstance(source_column, Numeric) or len(source_column.shape) != 1:
        raise ValueError(f"Only a numeric column of one axis can be bucketized, not {source_column!r}")
    if (
        not isinstance(boundaries, list | tuple)
        or not boundaries
        or any(a >= b for a, b in itertools.pairwise(boundaries))
    ):
        raise ValueError(f"The boundaries must be a list of rising numbers, not {boundaries!r}")
    return Bucketized(source_column, tuple(boundaries))
