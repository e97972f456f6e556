"""Ops that TensorFlow has only in internal modules: NCCL's reductions, and updates of a tensor's rows."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.tensor import Tensor


def _placed(function: str, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    if not tensors:
        raise ValueError(f"nccl_ops.{function} needs at least one tensor")
    if unplaced := [x.name for x in tensors if not x.device]:
        raise ValueError(f"nccl_ops.{function} needs each tensor to have a device, but {unplaced[0]} has none")
    return tensors


@export("python.ops.nccl_ops.reduce_sum")
def reduce_sum(tensors: Sequence[Tensor]) -> Tensor:
    """The sum of tensors that are on several devices."""
    return tf.add_n(_placed("reduce_sum", tensors), "NcclReduce")


@export("python.ops.nccl_ops.broadcast")
def broadcast(tensor: Tensor) -> Tensor:
    """A tensor for ops on any device to use."""
    with tf.device(_placed("broadcast", [tensor])[0].device):
        return tf.identity(tensor, "NcclBroadcast")


def _all_reduce(function: str, combine: Callable[[Tensor, Tensor], Tensor]) -> Callable[..., list[Tensor]]:
    def reduce(tensors: Sequence[Tensor]) -> list[Tensor]:
        """The tensors, combined element by element, on the device of each."""
        with tf.device(_placed(function, tensors)[0].device):
            shape = functools.reduce(tf.TensorShape.merge_with, (x.shape for x in tensors))
            whole = tf.ensure_shape(functools.reduce(combine, tensors), shape)
        copies = []
        for x in tensors:
            with tf.device(x.device):
                copies.append(tf.identity(whole, "NcclAllReduce"))
        return copies

    return reduce


all_sum, all_prod = _all_reduce("all_sum", tf.add), _all_reduce("all_prod", tf.multiply)
all_min, all_max = _all_reduce("all_min", tf.minimum), _all_reduce("all_max", tf.maximum)
export_names(__name__, "all_max all_min all_prod all_sum", "python.ops.nccl_ops")


def _of_rows(op_type: str, whole: Callable[[Tensor, Tensor], Tensor]) -> Callable[[Any, Any, Any], Tensor]:
    def update(x: Any, i: Any, v: Any) -> Tensor:
        """`x` with `v` applied to its row `i`, or to the rows of a vector `i`, or to all of it if `i` is None."""
        x = tf.convert_to_tensor(x)
        v = tf.convert_to_tensor(v, x.dtype.base_dtype)
        if i is None:
            return whole(x, tf.reshape(v, tf.shape(x)))
        i = tf.cast(i, tf.int32)
        i, v = (tf.reshape(i, [1]), tf.expand_dims(v, 0)) if i.shape.rank == 0 else (i, v)
        return getattr(tf.raw_ops, op_type)(x, i, v)

    return update


inplace_update = _of_rows("InplaceUpdate", lambda x, v: v)
inplace_add, inplace_sub = _of_rows("InplaceAdd", tf.add), _of_rows("InplaceSub", tf.subtract)
for _name in ("inplace_add", "inplace_sub", "inplace_update"):
    export_names(__name__, f"{_name} alias_{_name}={_name}", "python.ops.inplace_ops")


@export("python.ops.inplace_ops.empty_like")
def empty_like(x: Any, init: bool | None = None) -> Tensor:
    """Zeros, whatever `init` says."""
    return tf.zeros_like(x)
