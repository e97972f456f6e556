"""The columns that turn ids into vectors: counts, and embeddings."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.feature_column.categorical import Weighted
from fuseflow.libraries.feature_column.protocol import CategoricalColumn, DenseColumn, Features, MakeVariable

_V2 = "python.feature_column.feature_column_v2"


@dataclass(frozen=True)
class _OfIds(DenseColumn):
    categorical_column: CategoricalColumn

    is_sequence = property(lambda self: self.categorical_column.is_sequence)

    @property
    def parents(self) -> list[Any]:
        return [self.categorical_column]


@export(f"{_V2}.IndicatorColumn")
@dataclass(frozen=True)
class Indicator(_OfIds):
    @property
    def name(self) -> str:
        return f"{self.categorical_column.name}_indicator"

    @property
    def variable_shape(self) -> Any:
        return tf.TensorShape([1, self.categorical_column.num_buckets])

    def transform(self, features: Features) -> Any:
        (ids, weights), count = self.categorical_column.sparse(features), self.categorical_column.num_buckets
        outer = ids.dense_shape[:-1]
        rows = tf.reduce_sum(ids.indices[:, :-1] * tf.cumprod(outer, exclusive=True, reverse=True), 1)
        is_id = (ids.values >= 0) & (ids.values < count)
        places = tf.where(is_id, rows * count + ids.values, -tf.ones_like(rows))
        amounts = tf.ones_like(places, tf.float32) if weights is None else tf.cast(weights.values, tf.float32)
        totals = tf.unsorted_segment_sum(amounts, places, tf.reduce_prod(outer) * count)
        return tf.reshape(totals, tf.concat([outer, [count]], 0))


@export(f"{_V2}.EmbeddingColumn")
@dataclass(frozen=True)
class Embedding(_OfIds):
    dimension: int
    combiner: str
    initializer: Any
    ckpt_to_load_from: str | None
    tensor_name_in_ckpt: str | None
    max_norm: float | None
    trainable: bool

    @property
    def name(self) -> str:
        return f"{self.categorical_column.name}_embedding"

    @property
    def variable_shape(self) -> Any:
        return tf.TensorShape([self.dimension])

    def transform(self, features: Features) -> Any:
        return features.get(self.categorical_column)

    def make_variables(self, make_variable: MakeVariable) -> Any:
        shape = self.categorical_column.num_buckets, self.dimension
        table = make_variable("embedding_weights", shape, self.initializer, self.trainable)
        if self.ckpt_to_load_from is not None:
            parts = table._get_variable_list() if hasattr(table, "_get_variable_list") else table
            tf.train.init_from_checkpoint(self.ckpt_to_load_from, {str(self.tensor_name_in_ckpt): parts})
        return table

    def dense(self, features: Features, make_variable: MakeVariable) -> Any:
        ids, weights = self.categorical_column.sparse(features)
        options: dict[str, Any] = {"combiner": self.combiner, "max_norm": self.max_norm, "name": "weights"}
        return tf.nn.safe_embedding_lookup_sparse(self.make_variables(make_variable), ids, weights, **options)


@export(f"{_V2}.SharedEmbeddingColumn")
@dataclass(frozen=True)
class SharedEmbedding(Embedding):
    shared_embedding_collection_name: str

    @property
    def name(self) -> str:
        return f"{self.categorical_column.name}_shared_embedding"

    @property
    def scope_name(self) -> str:
        return self.shared_embedding_collection_name

    def make_variables(self, make_variable: MakeVariable) -> Any:
        """The first column that needs it makes it, and leaves it in a collection of the graph."""
        if not (tables := tf.get_collection_ref(self.scope_name)):
            tables.append(super().make_variables(make_variable))
        shape = [self.categorical_column.num_buckets, self.dimension]
        if len(tables) > 1 or tables[0].shape.as_list() != shape:
            raise ValueError(f"The collection {self.scope_name} must hold one table of shape {shape}, not {tables}")
        return tables[0]


def _check_ids(column: Any) -> None:
    if not isinstance(column, CategoricalColumn):
        raise ValueError(f"{column!r} is not a categorical column")


def _checked_initializer(dimension: Any, initializer: Any, checkpoint: Any, tensor_name: Any) -> Any:
    if dimension is None or dimension < 1:
        raise ValueError(f"An embedding needs a dimension of at least 1, not {dimension}")
    if (checkpoint is None) != (tensor_name is None):
        raise ValueError("An embedding takes both of ckpt_to_load_from and tensor_name_in_ckpt, or neither")
    if initializer is not None and not callable(initializer):
        raise ValueError(f"An embedding's initializer must be a function, not {initializer!r}")
    return initializer or tf.truncated_normal_initializer(0.0, 1 / math.sqrt(dimension))


@export("feature_column.indicator_column")
def indicator_column(categorical_column: CategoricalColumn) -> Indicator:
    """For each id, how often an example has it, or the total of its weights."""
    _check_ids(categorical_column)
    return Indicator(categorical_column)


@export("feature_column.embedding_column")
def embedding_column(
    categorical_column: CategoricalColumn,
    dimension: int,
    combiner: str = "mean",
    initializer: Any = None,
    ckpt_to_load_from: str | None = None,
    tensor_name_in_ckpt: str | None = None,
    max_norm: float | None = None,
    trainable: bool = True,
) -> Embedding:
    """The learnt vectors of an example's ids, combined by "mean", "sqrtn" or "sum". With no id it is zero."""
    _check_ids(categorical_column)
    source = ckpt_to_load_from, tensor_name_in_ckpt
    initializer = _checked_initializer(dimension, initializer, *source)
    return Embedding(categorical_column, dimension, combiner, initializer, *source, max_norm, trainable)


@export("feature_column.shared_embedding_columns")
def shared_embedding_columns(
    categorical_columns: Sequence[CategoricalColumn],
    dimension: int,
    combiner: str = "mean",
    initializer: Any = None,
    shared_embedding_collection_name: str | None = None,
    ckpt_to_load_from: str | None = None,
    tensor_name_in_ckpt: str | None = None,
    max_norm: float | None = None,
    trainable: bool = True,
) -> list[SharedEmbedding]:
    """An embedding column for each, all with one table. They must be of one kind, with as many ids."""
    for column in categorical_columns:
        _check_ids(column)
    plain = [each.categorical_column if isinstance(each, Weighted) else each for each in categorical_columns]
    if len({(type(column), column.num_buckets) for column in plain}) != 1:
        raise ValueError(f"Columns that share an embedding must be of one kind, with as many buckets: {plain}")
    source = ckpt_to_load_from, tensor_name_in_ckpt
    initializer = _checked_initializer(dimension, initializer, *source)
    names = sorted(column.name for column in categorical_columns)
    collection = shared_embedding_collection_name or "_".join([*names, "shared_embedding"])
    settings = dimension, combiner, initializer, *source, max_norm, trainable, collection
    return [SharedEmbedding(column, *settings) for column in categorical_columns]
