"""Columns as the plain data of a Keras configuration, under the names that TensorFlow gives their classes."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

import fuseflow as tf
from fuseflow.libraries.feature_column import categorical, numeric, sequences, vectors
from fuseflow.libraries.feature_column.protocol import Column

_CLASSES: dict[str, Any] = {
    "BucketizedColumn": numeric.Bucketized,
    "CrossedColumn": categorical.Crossed,
    "EmbeddingColumn": vectors.Embedding,
    "HashedCategoricalColumn": categorical.Hashed,
    "IdentityCategoricalColumn": categorical.Identity,
    "IndicatorColumn": vectors.Indicator,
    "NumericColumn": numeric.Numeric,
    "SequenceCategoricalColumn": sequences.CategoricalSequence,
    "SequenceNumericColumn": sequences.NumericSequence,
    "VocabularyFileCategoricalColumn": categorical.InFile,
    "VocabularyListCategoricalColumn": categorical.InList,
    "WeightedCategoricalColumn": categorical.Weighted,
}
_NAMES = {kind: name for name, kind in _CLASSES.items()}


def _stored(field: str, value: Any) -> Any:
    if isinstance(value, Column):
        return config_of(value)
    if field == "keys":
        return tuple(_stored("", key) for key in value)
    if field in ("initializer", "normalizer_fn"):
        return tf.keras.utils.serialize_keras_object(value)
    return value.name if field == "dtype" else value


def config_of(column: Any) -> dict[str, Any]:
    if type(column) not in _NAMES:
        raise NotImplementedError(f"The column {column.name} cannot be written in a configuration")
    fields = [field.name for field in dataclasses.fields(column)]
    if isinstance(column, categorical.Identity):
        fields.remove("dtype")
    return {
        "class_name": _NAMES[type(column)],
        "config": {name: _stored(name, getattr(column, name)) for name in fields},
    }


def column_from(stored: Mapping[str, Any], custom_objects: Any = None) -> Any:
    def value_of(field: str, value: Any) -> Any:
        if value is None:
            return None
        if field == "initializer":
            return tf.keras.initializers.deserialize(value, custom_objects)
        if field == "normalizer_fn":
            return tf.keras.utils.deserialize_keras_object(value, {}, custom_objects, "normalizer_fn")
        if isinstance(value, Mapping):
            return column_from(value, custom_objects)
        if isinstance(value, list | tuple):
            return tuple(value_of("", item) for item in value)
        return tf.as_dtype(value) if field == "dtype" else value

    if (kind := _CLASSES.get(stored["class_name"])) is None:
        raise ValueError(f"{stored['class_name']} is not a feature column that can be read from a configuration")
    implied = {"dtype": tf.int64} if kind is categorical.Identity else {}
    return kind(**implied, **{field: value_of(field, value) for field, value in stored["config"].items()})
