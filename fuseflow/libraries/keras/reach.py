"""What depends on a tensor. Keras 2.3 asks this, to learn whether a recurrent layer uses the learning phase."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.scopes import graph_of
from fuseflow.frontend.graph.walks import reachable


@export("python.keras.utils.tf_utils.get_reachable_from_inputs")
def get_reachable_from_inputs(inputs: Any, targets: Any = None) -> set[Any]:
    """`inputs`, and the ops and tensors that depend on them. `targets` is a hint that the search may end early."""
    starts = tf.nest.flatten(inputs, expand_composites=True)
    waiting = defaultdict(list)
    for op in graph_of(starts).get_operations():
        for control in op.control_inputs:
            waiting[control].append(op)

    def after(x: Any) -> list[Any]:
        if isinstance(x, tf.Operation):
            return [*x.outputs, *waiting[x]]
        if isinstance(x, tf.Variable):
            return [x.op]
        return x.consumers() if isinstance(x, tf.Tensor) else []  # a learning phase that has been set is a number

    return set(reachable(starts, after))
