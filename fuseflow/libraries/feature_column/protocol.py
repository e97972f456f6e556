"""What every column offers, and the features that columns read from."""

from __future__ import annotations

import abc
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import fuseflow as tf
from fuseflow.exports import export

_V2 = "python.feature_column.feature_column_v2"

# Takes a variable's name, shape and initializer, and whether it is trainable. The caller decides where it lives.
MakeVariable = Callable[[str, tuple[int, ...], Any, bool], Any]


@export(f"{_V2}.FeatureColumn")
class Column(abc.ABC):
    """Columns are frozen and compare by value, so that equal ones are transformed once."""

    is_sequence = False

    @property
    @abc.abstractmethod
    def name(self) -> str: ...

    @property
    @abc.abstractmethod
    def parents(self) -> list[Any]:
        """The columns, and the keys of raw features, that it is made from."""

    @abc.abstractmethod
    def transform(self, features: Features) -> Any: ...

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        return {key: spec for parent in self.parents for key, spec in parent.parse_example_spec.items()}


@export(f"{_V2}.DenseColumn")
class DenseColumn(Column):
    """One that a network can take as it is."""

    @property
    @abc.abstractmethod
    def variable_shape(self) -> Any:
        """The shape of one example's value."""

    @property
    def scope_name(self) -> str:
        return self.name

    def make_variables(self, make_variable: MakeVariable) -> Any:
        """Makes what `dense` will ask for."""

    def dense(self, features: Features, make_variable: MakeVariable) -> Any:
        return features.get(self)

    def lengths(self, features: Features) -> Any:
        """Of each example's sequence, if the column is one."""
        return self.parents[0].lengths(features)


class IdWeightPair(NamedTuple):
    id_tensor: Any
    weight_tensor: Any


@export(f"{_V2}.CategoricalColumn")
class CategoricalColumn(Column):
    """One that gives each example some ids below `num_buckets`. An id of -1 is no id."""

    num_buckets: int

    @property
    def _num_buckets(self) -> int:
        return self.num_buckets

    def sparse(self, features: Features) -> IdWeightPair:
        return IdWeightPair(features.get(self), None)


class Features:
    """Raw features by key, each with two axes or more, and what columns have made of them."""

    def __init__(self, raw: Mapping[Any, Any]) -> None:
        if not isinstance(raw, Mapping):
            raise ValueError(f"The features must be a dictionary of tensors, not a {type(raw).__name__}")
        self._raw, self._made = raw, dict[Any, Any]()

    def get(self, key: str | Column) -> Any:
        if key not in self._made:
            if key in self._raw:
                self._made[key] = _with_two_axes(key, tf.convert_to_tensor_or_sparse_tensor(self._raw[key]))
            elif isinstance(key, Column):
                self._made[key] = key.transform(self)
            else:
                raise ValueError(f"Feature {key} is not in features dictionary, which has {list(self._raw)}")
        return self._made[key]

    def sparse(self, key: str, absent: int = -1) -> Any:
        """In a dense feature, an empty string or the number `absent` means that nothing is there."""
        if isinstance(feature := self.get(key), tf.SparseTensor):
            return feature
        indices = tf.where(tf.not_equal(feature, "" if feature.dtype == tf.string else tf.cast(absent, feature.dtype)))
        return tf.SparseTensor(indices, tf.gather_nd(feature, indices), tf.shape(feature, out_type=tf.int64))


def _with_two_axes(key: Any, feature: Any) -> Any:
    if (rank := feature.shape.ndims) == 0:
        raise ValueError(f"The feature {key} is a scalar, but needs an axis for the batch")
    if rank is not None and rank > 1:
        return feature
    if rank == 1 and not isinstance(feature, tf.SparseTensor):
        return tf.expand_dims(feature, -1)
    sizes = tf.concat([tf.shape(feature), [1]], 0)[: tf.maximum(tf.rank(feature), 2)]
    return (tf.sparse.reshape if isinstance(feature, tf.SparseTensor) else tf.reshape)(feature, sizes)


def sorted_columns(columns: Any) -> list[Any]:
    """One column or many, by name."""
    if isinstance(columns, Mapping):
        raise ValueError("The feature columns must be a list or another iterable, not a dictionary")
    found = [columns] if isinstance(columns, Column) else list(columns)
    if strangers := [each for each in found if not isinstance(each, Column)]:
        raise ValueError(f"{strangers[0]!r} is no feature column")
    if not found:
        raise ValueError("There must be at least one feature column")
    found.sort(key=lambda column: column.name)
    if twice := [a.name for a, b in zip(found, found[1:]) if a.name == b.name]:
        raise ValueError(f"Two feature columns have the name {twice[0]}")
    return found


@export("feature_column.make_parse_example_spec")
def make_parse_example_spec(feature_columns: Any) -> dict[str, Any]:
    """What `tf.parse_example` must be given to read the features of these columns."""
    specs: dict[str, Any] = {}
    for column in feature_columns:
        if not isinstance(column, Column):
            raise ValueError(f"{column!r} is no feature column")
        for key, spec in column.parse_example_spec.items():
            if specs.setdefault(key, spec) != spec:
                raise ValueError(f"The columns read the feature {key} in two ways: {specs[key]} and {spec}")
    return specs
