"""Columns as Keras layers, which own their variables."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.feature_column.inputs import common_lengths, dense_columns, flat_values, joined, scope_of
from fuseflow.libraries.feature_column.protocol import DenseColumn, Features
from fuseflow.libraries.feature_column.serialization import column_from, config_of
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.objects.trackable import untracked


class _ColumnLayer(Layer):
    _takes_sequences = False

    def __init__(self, feature_columns: Any, trainable: bool = True, name: str | None = None, **kwargs: Any) -> None:
        super().__init__(trainable=trainable, name=name, **kwargs)
        with untracked(self):
            self._feature_columns = dense_columns(feature_columns, self._takes_sequences)
            self._tables: dict[str, Any] = {}

    def _table(self, column: DenseColumn, name: str, shape: tuple[int, ...], initializer: Any, trainable: bool) -> Any:
        if (path := f"{scope_of(column.scope_name)}/{name}") not in self._tables:
            self._tables[path] = self.add_weight(path, shape, tf.float32, initializer, trainable=trainable)
        return self._tables[path]

    def build(self, input_shape: Any) -> None:
        for column in self._feature_columns:
            column.make_variables(functools.partial(self._table, column))
        self.built = True

    def _parts(self, features: Features) -> list[Any]:
        return [flat_values(each, features, functools.partial(self._table, each)) for each in self._feature_columns]

    def _width(self) -> int:
        return sum(column.variable_shape.num_elements() for column in self._feature_columns)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"feature_columns": list(map(config_of, self._feature_columns))}

    @classmethod
    def from_config(cls, config: Mapping[str, Any], custom_objects: Any = None) -> Any:
        columns = [column_from(each, custom_objects) for each in config["feature_columns"]]
        return cls(**{**config, "feature_columns": columns})


@export("keras.layers.DenseFeatures")
class DenseFeatures(_ColumnLayer):
    """From a dictionary of features to a float32 matrix, as `input_layer` gives."""

    _is_feature_layer = True

    def call(self, features: Mapping[str, Any], cols_to_output_tensors: dict[Any, Any] | None = None) -> Any:
        parts = self._parts(Features(features))
        if cols_to_output_tensors is not None:
            cols_to_output_tensors.update(zip(self._feature_columns, parts))
        return joined(parts, self._feature_columns)

    def compute_output_shape(self, input_shape: Any) -> Any:
        return tf.TensorShape([None, self._width()])


@export("keras.experimental.SequenceFeatures")
class SequenceFeatures(_ColumnLayer):
    """The same for sequence columns. It gives their lengths too."""

    _takes_sequences = _is_feature_layer = True

    def call(self, features: Mapping[str, Any]) -> tuple[Any, Any]:
        given, columns = Features(features), self._feature_columns
        return joined(self._parts(given), columns), common_lengths(columns, given)

    def compute_output_shape(self, input_shape: Any) -> Any:
        return tf.TensorShape([None, None, self._width()]), tf.TensorShape([None])
