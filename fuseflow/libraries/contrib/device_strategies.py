"""Ways to choose a parameter server for each variable: the `ps_strategy` of `tf.train.replica_device_setter`."""

from __future__ import annotations

import hashlib
from collections.abc import Callable

import fuseflow as tf
from fuseflow.exports import export


@export("contrib.training.RandomStrategy")
class RandomStrategy:
    """Chooses by a hash of the op's name, so that every worker chooses alike."""

    def __init__(self, num_ps_tasks: int, seed: int = 0) -> None:
        self._num_tasks, self._seed = num_ps_tasks, seed

    def __call__(self, op: tf.Operation) -> int:
        digest = hashlib.md5(f"{op.name}_{self._seed}".encode(), usedforsecurity=False).digest()
        return int.from_bytes(digest) % self._num_tasks


@export("contrib.training.GreedyLoadBalancingStrategy")
class GreedyLoadBalancingStrategy:
    """Chooses the server whose ops so far have the least total `load_fn(op)`."""

    def __init__(self, num_tasks: int, load_fn: Callable[[tf.Operation], float]) -> None:
        self._loads, self._load_fn = [0.0] * num_tasks, load_fn

    def __call__(self, op: tf.Operation) -> int:
        task = self._loads.index(min(self._loads))
        self._loads[task] += self._load_fn(op)
        return task


@export("contrib.training.byte_size_load_fn")
def byte_size_load_fn(op: tf.Operation) -> int:
    """The bytes of an op's one output."""
    if len(op.outputs) != 1:
        raise ValueError(f"byte_size_load_fn needs an op with one output, but {op.name} has {len(op.outputs)}")
    [output] = op.outputs
    shape = output.shape if output.shape.is_fully_defined() else tf.TensorShape(op.get_attr("shape"))
    shape.assert_is_fully_defined()
    return (shape.num_elements() or 0) * output.dtype.size
