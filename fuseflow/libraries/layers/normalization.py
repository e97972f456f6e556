"""BatchNormalization."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.layers import batch_norm as keras
from fuseflow.libraries.layers.base import Layer

ONES = tf.ones_initializer()


@export("layers.BatchNormalization")
class BatchNormalization(keras.BatchNormalization, Layer):
    """Normalises over all axes but `axis`: in training by the batch's statistics, otherwise by their moving averages.

    The ops that move the averages go in the UPDATE_OPS collection, and must be run with each training step. For
    images, unless `fused` is False, the average is that of the unbiased variance, as in TensorFlow.
    """

    def _add_statistic(self, name: str, shape: Any, dtype: Any, initializer: Any) -> Any:
        """An average is assigned as a whole, so the scope's partitioner does not apply."""
        if self._scope is None:
            return super()._add_statistic(name, shape, dtype, initializer)
        before, self._scope.partitioner = self._scope.partitioner, None
        try:
            return super()._add_statistic(name, shape, dtype, initializer)
        finally:
            self._scope.partitioner = before

    def call(self, inputs: Any, training: Any = False) -> tf.Tensor:
        return super().call(inputs, training)
