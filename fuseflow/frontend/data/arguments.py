"""The arguments of datasets: sizes, seeds, shapes and hints."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.frontend.data.functions import AUTOTUNE
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor
from fuseflow.frontend.graph.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import maths
from fuseflow.frontend.ops.random.seeds import get_seed
from fuseflow.refusals import invalid


def scalar(value: Any, name: str, dtype: dtypes.DType = dtypes.int64) -> Tensor:
    """An argument that may be a tensor, whose value counts when an iterator is initialised."""
    tensor = convert_to_tensor(value, dtype, name)
    if not tensor.shape.is_compatible_with([]):
        raise ValueError(f"{name} must be a scalar, but has shape {tensor.shape}")
    return tensor


def positive(value: Any, name: str) -> int:
    if value <= 0:
        raise invalid(f"{name} must be greater than zero, not {value}")
    return int(value)


def seed_pair(seed: Any) -> list[Any]:
    """The two seeds of a dataset that is given this one, which may be a tensor. Two zeros stand for none."""
    if first_tensor(seed) is None:
        return [each or 0 for each in get_seed(seed)]
    return [get_seed(1)[0], maths.cast(seed, dtypes.int64) % dtypes.int32.max]


def parallel_calls(hint: Any) -> int | None:
    """How many were asked for, AUTOTUNE if that is not known now, or None if none were."""
    count = constant_value(hint) if isinstance(hint, Tensor) else hint
    return None if hint is None else AUTOTUNE if count is None or count < 1 else int(count)


def shape_tensor(given: Any) -> Tensor:
    """Sizes as an int64 tensor, with -1 for None."""
    if first_tensor(given) is None:
        sizes = given.as_list() if isinstance(given, TensorShape) else np.ravel(np.array(given, object)).tolist()
        given = np.array([-1 if getattr(size, "value", size) is None else int(size) for size in sizes], np.int64)
    if not (sizes := convert_to_tensor(given, name="padded_shape")).dtype.is_integer:
        raise TypeError(f"A shape must be of integers, not {sizes.dtype.name}")
    return maths.cast(sizes, dtypes.int64)


def padded_shape(given: Any, spec: TensorSpec) -> Tensor:
    shape = shape_tensor(given)
    padded = static_shape(shape)
    if padded.sizes is not None and spec.shape.sizes is not None:
        pairs = zip(padded.sizes, spec.shape.sizes)
        if padded.rank != spec.shape.rank or any(a is not None and b is not None and a < b for a, b in pairs):
            raise ValueError(f"The padded shape {padded} is not compatible with the component's shape {spec.shape}.")
    return shape


def static_shape(shape: Tensor) -> TensorShape:
    if (sizes := constant_value(shape)) is None:
        return constant_value_as_shape(shape)
    return TensorShape([None if size < 0 else size for size in sizes.tolist()])


def padding_value(value: Any, spec: TensorSpec) -> Tensor:
    try:
        return scalar(value, "padding_value", spec.dtype)
    except ValueError as error:
        raise TypeError(f"The padding value must be a scalar of type {spec.dtype.name}: {error}") from None
