"""The columns that turn strings and whole numbers into ids."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.feature_column.protocol import CategoricalColumn, Features, IdWeightPair

_V2 = "python.feature_column.feature_column_v2"


def check_key(key: Any) -> None:
    if not isinstance(key, str):
        raise ValueError(f"A column's key must be a string, not {key!r}")


def _check_source(key: Any, dtype: Any) -> None:
    check_key(key)
    if dtype != tf.string and not tf.as_dtype(dtype).is_integer:
        raise ValueError(f"The column {key} must have strings or whole numbers, not {dtype}")


def _check_count(key: Any, argument: str, count: Any, least: int = 1) -> None:
    if count is None or count < least:
        raise ValueError(f"The column {key} needs {argument} of at least {least}, not {count}")


@dataclass(frozen=True)
class _OfOneFeature(CategoricalColumn):
    key: str
    dtype: Any

    @property
    def name(self) -> str:
        return self.key

    @property
    def parents(self) -> list[Any]:
        return [self.key]

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        return {self.key: tf.VarLenFeature(self.dtype)}

    def transform(self, features: Features) -> Any:
        feature = features.sparse(self.key)
        if not (feature.dtype.is_integer if self.dtype.is_integer else feature.dtype == tf.string):
            raise ValueError(f"The column {self.key} is of {self.dtype.name}, but its feature of {feature.dtype.name}")
        values = tf.cast(feature.values, tf.int64) if self.dtype.is_integer else feature.values
        return tf.SparseTensor(feature.indices, self._ids(values), feature.dense_shape)

    def _ids(self, values: Any) -> Any:
        raise NotImplementedError


@export(f"{_V2}.HashedCategoricalColumn")
@dataclass(frozen=True)
class Hashed(_OfOneFeature):
    hash_bucket_size: int

    num_buckets = property(lambda self: self.hash_bucket_size)

    def _ids(self, values: Any) -> Any:
        words = values if values.dtype == tf.string else tf.as_string(values)
        return tf.strings.to_hash_bucket_fast(words, self.hash_bucket_size, "lookup")


@export(f"{_V2}.IdentityCategoricalColumn")
@dataclass(frozen=True)
class Identity(_OfOneFeature):
    number_buckets: int
    default_value: int | None

    num_buckets = property(lambda self: self.number_buckets)

    def _ids(self, values: Any) -> Any:
        is_id = (values >= 0) & (values < self.number_buckets)
        if self.default_value is not None:
            return tf.where(is_id, values, tf.fill(tf.shape(values), np.int64(self.default_value)))
        message = f"The feature {self.key} has an id that is not in [0, {self.number_buckets}):"
        with tf.control_dependencies([tf.Assert(tf.reduce_all(is_id), [message, values])]):
            return tf.identity(values)


@dataclass(frozen=True)
class _InVocabulary(_OfOneFeature):
    default_value: int
    num_oov_buckets: int

    def _options(self) -> dict[str, Any]:
        return {
            "num_oov_buckets": self.num_oov_buckets,
            "default_value": self.default_value,
            "name": f"{self.key}_lookup",
        }


@export(f"{_V2}.VocabularyListCategoricalColumn")
@dataclass(frozen=True)
class InList(_InVocabulary):
    vocabulary_list: tuple[Any, ...]

    num_buckets = property(lambda self: len(self.vocabulary_list) + self.num_oov_buckets)

    def _ids(self, values: Any) -> Any:
        words = tf.constant(self.vocabulary_list, values.dtype)
        return tf.contrib.lookup.index_table_from_tensor(words, dtype=values.dtype, **self._options()).lookup(values)


@export(f"{_V2}.VocabularyFileCategoricalColumn")
@dataclass(frozen=True)
class InFile(_InVocabulary):
    vocabulary_file: Any
    vocabulary_size: int

    num_buckets = property(lambda self: self.vocabulary_size + self.num_oov_buckets)

    def _ids(self, values: Any) -> Any:
        options = {"vocab_size": self.vocabulary_size, "key_dtype": values.dtype, **self._options()}
        return tf.contrib.lookup.index_table_from_file(self.vocabulary_file, **options).lookup(values)


@export(f"{_V2}.WeightedCategoricalColumn")
@dataclass(frozen=True)
class Weighted(CategoricalColumn):
    categorical_column: CategoricalColumn
    weight_feature_key: str
    dtype: Any

    num_buckets = property(lambda self: self.categorical_column.num_buckets)

    @property
    def name(self) -> str:
        return f"{self.categorical_column.name}_weighted_by_{self.weight_feature_key}"

    @property
    def parents(self) -> list[Any]:
        return [self.categorical_column, self.weight_feature_key]

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        if self.weight_feature_key in (specs := self.categorical_column.parse_example_spec):
            raise ValueError(f"The feature {self.weight_feature_key} cannot hold both ids and their weights")
        return specs | {self.weight_feature_key: tf.VarLenFeature(self.dtype)}

    def transform(self, features: Features) -> IdWeightPair:
        weights = features.get(key := self.weight_feature_key)
        if weights.dtype.base_dtype != self.dtype:
            raise ValueError(f"The weights {key} must be of {self.dtype.name}, not of {weights.dtype.name}")
        weights = features.sparse(key, absent=0)
        ids = self.categorical_column.sparse(features).id_tensor
        return IdWeightPair(ids, weights if self.dtype.is_floating else tf.cast(weights, tf.float32))

    def sparse(self, features: Features) -> IdWeightPair:
        return features.get(self)


@export(f"{_V2}.CrossedColumn")
@dataclass(frozen=True)
class Crossed(CategoricalColumn):
    keys: tuple[Any, ...]
    hash_bucket_size: int
    hash_key: int | None

    num_buckets = property(lambda self: self.hash_bucket_size)

    def _leaves(self) -> list[Any]:
        return [leaf for key in self.keys for leaf in (key._leaves() if isinstance(key, Crossed) else [key])]

    @property
    def name(self) -> str:
        return "_X_".join(sorted(getattr(leaf, "name", leaf) for leaf in self._leaves()))

    @property
    def parents(self) -> list[Any]:
        return list(self.keys)

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        specs = (
            {key: tf.VarLenFeature(tf.string)} if isinstance(key, str) else key.parse_example_spec for key in self.keys
        )
        return {key: spec for some in specs for key, spec in some.items()}

    def transform(self, features: Features) -> Any:
        pairs = [(features.get(key), None) if isinstance(key, str) else key.sparse(features) for key in self._leaves()]
        if any(weights is not None for _, weights in pairs):
            raise ValueError(f"The cross {self.name} has a weighted column, which cannot be crossed")
        return tf.sparse.cross_hashed([ids for ids, _ in pairs], self.hash_bucket_size, self.hash_key)


@export("feature_column.categorical_column_with_hash_bucket")
def categorical_column_with_hash_bucket(key: str, hash_bucket_size: int, dtype: Any = tf.string) -> Hashed:
    """An id is the hash of a string, or of a number's digits."""
    _check_source(key, dtype)
    _check_count(key, "a hash_bucket_size", hash_bucket_size)
    return Hashed(key, tf.as_dtype(dtype), hash_bucket_size)


@export("feature_column.categorical_column_with_identity")
def categorical_column_with_identity(key: str, num_buckets: int, default_value: int | None = None) -> Identity:
    """The feature holds ids. One out of range becomes `default_value`, or without that is an error."""
    check_key(key)
    _check_count(key, "num_buckets", num_buckets)
    if default_value is not None and not 0 <= default_value < num_buckets:
        raise ValueError(
            f"The default_value of the column {key} is {default_value}, which is not in [0, {num_buckets})"
        )
    return Identity(key, tf.int64, num_buckets, default_value)


def _check_strangers(key: str, has_default: bool, num_oov_buckets: int) -> None:
    _check_count(key, "num_oov_buckets", num_oov_buckets, 0)
    if num_oov_buckets and has_default:
        raise ValueError(f"The column {key} can have num_oov_buckets or a default_value, but not both")


@export("feature_column.categorical_column_with_vocabulary_list")
def categorical_column_with_vocabulary_list(
    key: str, vocabulary_list: Any, dtype: Any = None, default_value: int = -1, num_oov_buckets: int = 0
) -> InList:
    """An id is a place in the list. Other values are hashed into further buckets, or get `default_value`."""
    words = tuple(() if vocabulary_list is None else vocabulary_list)
    if not words or len(set(words)) < len(words):
        raise ValueError(f"The vocabulary_list of the column {key} must have some values, and none twice")
    own = tf.as_dtype(np.array(words).dtype)
    _check_source(key, own)
    _check_source(key, dtype := tf.as_dtype(dtype or own))
    if dtype.is_integer != own.is_integer:
        raise ValueError(f"The column {key} is of {dtype.name}, but its vocabulary of {own.name}")
    _check_strangers(key, default_value != -1, num_oov_buckets)
    return InList(key, dtype, default_value, num_oov_buckets, words)


@export("feature_column.categorical_column_with_vocabulary_file")
def categorical_column_with_vocabulary_file(
    key: str,
    vocabulary_file: Any,
    vocabulary_size: int | None = None,
    num_oov_buckets: int = 0,
    default_value: int | None = None,
    dtype: Any = tf.string,
) -> InFile:
    """An id is the number of a line, among the first `vocabulary_size`."""
    _check_source(key, dtype)
    if not vocabulary_file or (vocabulary_size is None and not tf.gfile.Exists(vocabulary_file)):
        raise ValueError(f"The vocabulary_file of the column {key} does not exist: {vocabulary_file!r}")
    if vocabulary_size is None:
        with tf.gfile.GFile(vocabulary_file, "rb") as file:
            vocabulary_size = sum(1 for _ in file)
    _check_count(key, "a vocabulary_size", vocabulary_size)
    _check_strangers(key, default_value is not None, num_oov_buckets)
    default = -1 if default_value is None else default_value
    return InFile(key, tf.as_dtype(dtype), default, num_oov_buckets, vocabulary_file, vocabulary_size)


@export("feature_column.weighted_categorical_column")
def weighted_categorical_column(
    categorical_column: CategoricalColumn, weight_feature_key: str, dtype: Any = tf.float32
) -> Weighted:
    """Each id gets the weight that stands in its place in another feature."""
    if dtype is None or not (dtype.is_integer or dtype.is_floating):
        raise ValueError(f"Weights must be real numbers, not {dtype}")
    return Weighted(categorical_column, weight_feature_key, dtype)


@export("feature_column.crossed_column")
def crossed_column(keys: Iterable[Any], hash_bucket_size: int, hash_key: int | None = None) -> Crossed:
    """An id is the hash of one value from each of `keys`, which are columns or the names of features."""
    keys = tuple(keys or ())
    _check_count(keys, "a hash_bucket_size", hash_bucket_size)
    if len(keys) < 2:
        raise ValueError(f"A cross needs two keys or more, not {keys}")
    for key in keys:
        if not isinstance(key, str | CategoricalColumn) or isinstance(key, Hashed):
            raise ValueError(f"A cross takes names of features, and categorical columns that are not hashed: {key!r}")
    return Crossed(keys, hash_bucket_size, hash_key)
