"""An optimizer of `tf.train`, as Keras needs one."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.graph_state import track_variable
from fuseflow.libraries.keras.backend.tensors import variable
from fuseflow.libraries.objects.trackable import Trackable


@export("python.keras.optimizers.TFOptimizer")
class TFOptimizer(Trackable):
    """It counts its steps in `iterations`. Its state is kept by checkpoints, but not by HDF5 files."""

    def __init__(self, optimizer: Any, iterations: Any = None) -> None:
        self.optimizer = self._track_trackable(optimizer, "optimizer")
        if iterations is None:
            with tf.name_scope(type(self).__name__):
                iterations = variable(0, "int64", "iterations")
        self.iterations = self._track_trackable(iterations, "global_step")

    def get_gradients(self, loss: Any, params: Any) -> Any:
        return self.optimizer.compute_gradients(loss, params)

    get_grads = get_gradients

    def apply_gradients(self, grads: Any) -> Any:
        update = self.optimizer.apply_gradients(grads, global_step=self.iterations)
        for made in self.optimizer.variables():
            track_variable(made)
        return update

    def get_updates(self, loss: Any, params: Any) -> list[Any]:
        known = len(tf.global_variables())
        self.updates = [self.apply_gradients(self.get_gradients(loss, params))]
        for made in tf.global_variables()[known:]:  # an optimizer that wraps another may not list that one's
            track_variable(made)
        return self.updates

    @property
    def weights(self) -> list[Any]:
        raise NotImplementedError("Keras has no access to the weights of an optimizer of tf.train")

    def get_config(self) -> dict[str, Any]:
        raise NotImplementedError("An optimizer of tf.train has no configuration")
