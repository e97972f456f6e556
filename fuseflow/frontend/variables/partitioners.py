"""Partitioners: functions from a variable's shape and dtype to the number of its parts along each axis."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.tensor_shape import TensorShape

Partitioner = Callable[..., list[int]]


def _along(axis: int, count_parts: Callable[[list[int], DType], int]) -> Partitioner:
    def partitioner(shape: Any, dtype: Any = dtypes.float32, **_: Any) -> list[int]:
        TensorShape(shape).assert_is_fully_defined()
        sizes = TensorShape(shape).as_list()
        if not -len(sizes) <= axis < len(sizes):
            raise ValueError(f"A variable of shape {sizes} has no axis {axis} to be partitioned along")
        counts = [1] * len(sizes)
        counts[axis] = max(1, min(sizes[axis], count_parts(sizes, dtypes.as_dtype(dtype))))
        return counts

    return partitioner


def _bytes(sizes: list[int], dtype: DType, per_string: int) -> int:
    return math.prod(sizes) * (per_string if dtype.base_dtype is dtypes.string else dtype.size)


@export("fixed_size_partitioner")
def fixed_size_partitioner(num_shards: int, axis: int = 0) -> Partitioner:
    """`num_shards` parts, or one for each index of `axis` if that is shorter."""
    if num_shards < 1:
        raise ValueError(f"num_shards must be positive, but is {num_shards}")
    return _along(axis, lambda sizes, dtype: num_shards)


@export("variable_axis_size_partitioner")
def variable_axis_size_partitioner(
    max_shard_bytes: int, axis: int = 0, bytes_per_string_element: int = 16, max_shards: int | None = None
) -> Partitioner:
    """The fewest parts that each have at most `max_shard_bytes`, but no more than `max_shards` of them."""
    if max_shard_bytes < 1 or (max_shards or 1) < 1:
        raise ValueError(f"max_shard_bytes and max_shards must be positive, not {max_shard_bytes} and {max_shards}")

    def count_parts(sizes: list[int], dtype: DType) -> int:
        total = max(1, _bytes(sizes, dtype, bytes_per_string_element))
        count = math.ceil(sizes[axis] / max(1, max_shard_bytes * sizes[axis] // total))
        return min(count, max_shards or count)

    return _along(axis, count_parts)


@export("min_max_variable_partitioner")
def min_max_variable_partitioner(
    max_partitions: int = 1, axis: int = 0, min_slice_size: int = 256 << 10, bytes_per_string_element: int = 16
) -> Partitioner:
    """A part for each `min_slice_size` bytes that are begun, but no more than `max_partitions` of them."""

    def count_parts(sizes: list[int], dtype: DType) -> int:
        return min(max_partitions, math.ceil(_bytes(sizes, dtype, bytes_per_string_element) / min_slice_size))

    return _along(axis, count_parts)
