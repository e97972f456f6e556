"""From columns and features to the input of a network, or to the output of a linear model."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.feature_column.protocol import (
    CategoricalColumn,
    DenseColumn,
    Features,
    MakeVariable,
    sorted_columns,
)


def scope_of(name: str) -> str:
    """A feature's key may have characters that a scope's name may not."""
    return re.sub(r"[^A-Za-z0-9_.\-]", "_", name)


def dense_columns(columns: Any, are_sequences: bool) -> list[DenseColumn]:
    found = sorted_columns(columns)
    for column in found:
        if not isinstance(column, DenseColumn):
            raise ValueError(f"The column {column.name} is categorical: wrap it in an embedding or an indicator column")
        if column.is_sequence != are_sequences:
            right = "SequenceFeatures or sequence_input_layer" if column.is_sequence else "DenseFeatures or input_layer"
            raise ValueError(f"The column {column.name} is for {right}")
    return found


def flat_values(column: DenseColumn, features: Features, make_variable: MakeVariable) -> Any:
    """A vector for each example, or for each of its steps."""
    values = column.dense(features, make_variable)
    outer = tf.unstack(tf.shape(values)[: 1 + column.is_sequence], 1 + column.is_sequence)
    return tf.reshape(values, [*outer, column.variable_shape.num_elements()])


def joined(parts: list[Any], columns: list[Any]) -> Any:
    sizes = {column.name: size for column, part in zip(columns, parts) if (size := part.shape.as_list()[0]) is not None}
    if len(set(sizes.values())) > 1:
        raise ValueError(f"The columns' features have batches of different sizes: {sizes}")
    return tf.concat(parts, -1)


def common_lengths(columns: list[DenseColumn], features: Features) -> Any:
    first, *others = (column.lengths(features) for column in columns)
    with tf.control_dependencies(
        [tf.assert_equal(first, other, message="Sequences differ in length") for other in others]
    ):
        return tf.identity(first)


def _in_scope(name: str) -> AbstractContextManager[Any]:
    return tf.variable_scope(None, default_name=scope_of(name))


def _scoped_variables(weight_collections: Iterable[str] | None, all_trainable: bool, made: list[Any]) -> MakeVariable:
    """Makes them in the variable scope, and adds them to `made`."""
    collections = [
        *dict.fromkeys([*(weight_collections or ()), tf.GraphKeys.GLOBAL_VARIABLES, tf.GraphKeys.MODEL_VARIABLES])
    ]

    def make(name: str, shape: tuple[int, ...], initializer: Any, trainable: bool) -> Any:
        options: dict[str, Any] = {"trainable": trainable and all_trainable, "collections": collections}
        variable = tf.get_variable(name, shape, tf.float32, initializer, **options)
        made.extend([variable] if isinstance(variable, tf.Variable) else variable)
        return variable

    return make


def _by_column(
    columns: list[Any],
    compute: Callable[[Any, MakeVariable], Any],
    weight_collections: Iterable[str] | None,
    trainable: bool,
    cols_to_vars: dict[Any, Any] | None,
) -> list[Any]:
    results = []
    for column in columns:
        made: list[Any] = []
        with _in_scope(getattr(column, "scope_name", column.name)):
            results.append(compute(column, _scoped_variables(weight_collections, trainable, made)))
        if cols_to_vars is not None:
            cols_to_vars[column] = made
    return results


@export("feature_column.input_layer")
def input_layer(
    features: Mapping[str, Any],
    feature_columns: Any,
    weight_collections: Iterable[str] | None = None,
    trainable: bool = True,
    cols_to_vars: dict[Any, Any] | None = None,
    cols_to_output_tensors: dict[Any, Any] | None = None,
) -> Any:
    """A float32 matrix with a row for each example: the dense columns side by side, in the order of their names."""
    columns, given = dense_columns(feature_columns, are_sequences=False), Features(features)
    with _in_scope("input_layer"):
        parts = _by_column(
            columns, lambda column, make: flat_values(column, given, make), weight_collections, trainable, cols_to_vars
        )
        if cols_to_output_tensors is not None:
            cols_to_output_tensors.update(zip(columns, parts))
        return joined(parts, columns)


@export("contrib.feature_column.sequence_input_layer")
def sequence_input_layer(
    features: Mapping[str, Any],
    feature_columns: Any,
    weight_collections: Iterable[str] | None = None,
    trainable: bool = True,
) -> tuple[Any, Any]:
    """The same with an axis of time, and the length of each sequence."""
    columns, given = dense_columns(feature_columns, are_sequences=True), Features(features)
    with _in_scope("sequence_input_layer"):
        parts = _by_column(
            columns, lambda column, make: flat_values(column, given, make), weight_collections, trainable, None
        )
        return joined(parts, columns), common_lengths(columns, given)


def _in_rows(sparse: Any) -> Any:
    return sparse if sparse.shape.ndims == 2 else tf.sparse.reshape(sparse, [tf.shape(sparse)[0], -1])


def _weighted_sum(features: Features, units: int, combiner: str, column: Any, make_variable: MakeVariable) -> Any:
    zeros = tf.zeros_initializer()
    if column.is_sequence:
        raise ValueError(f"A linear model cannot take the sequence column {column.name}")
    if not isinstance(column, CategoricalColumn):
        values = flat_values(column, features, make_variable)
        return tf.matmul(
            values, make_variable("weights", (values.shape[1].value, units), zeros, True), name="weighted_sum"
        )
    ids, weights = [None if x is None else _in_rows(x) for x in column.sparse(features)]
    table = make_variable("weights", (column.num_buckets, units), zeros, True)
    return tf.nn.safe_embedding_lookup_sparse(table, ids, weights, combiner=combiner, name="weighted_sum")


@export("feature_column.linear_model")
def linear_model(
    features: Mapping[str, Any],
    feature_columns: Any,
    units: int = 1,
    sparse_combiner: str = "sum",
    weight_collections: Iterable[str] | None = None,
    trainable: bool = True,
    cols_to_vars: dict[Any, Any] | None = None,
) -> Any:
    """A weighted sum of the columns and a bias, `units` times. Each id has a weight of its own. All start as zero."""
    compute, biases = functools.partial(_weighted_sum, Features(features), units, sparse_combiner), list[Any]()
    with _in_scope("linear_model"):
        sums = _by_column(sorted_columns(feature_columns), compute, weight_collections, trainable, cols_to_vars)
        make = _scoped_variables(weight_collections, trainable, biases)
        total = tf.add_n(sums, "weighted_sum_no_bias")
        bias = make("bias_weights", (units,), tf.zeros_initializer(), True)
        if cols_to_vars is not None:
            cols_to_vars["bias"] = biases
        return tf.nn.bias_add(total, bias, name="weighted_sum")
