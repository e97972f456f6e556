"""Dropout. It draws and compares as TensorFlow does, so that a seed gives the same mask."""

from __future__ import annotations

import numbers
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.building import renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor, is_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import Dimension, TensorShape
from fuseflow.frontend.ops import arrays, maths, random


@export("nn.dropout")
def dropout(
    x: Any,
    keep_prob: Any = None,
    noise_shape: Any = None,
    seed: int | None = None,
    name: str | None = None,
    rate: Any = None,
) -> Tensor:
    """Zeroes each element with probability `rate`, or `1 - keep_prob`, and scales the rest to keep the expected sum.

    Elements share their fate along the axes where `noise_shape` is 1.
    """
    try:
        complement = None if keep_prob is None else 1.0 - keep_prob
    except TypeError:
        raise ValueError(f"keep_prob must be a floating point number or Tensor, not {keep_prob!r}") from None
    rate = renamed_argument("rate", rate, "keep_prob", complement)
    if rate is None:
        raise ValueError("You must provide a rate to dropout.")
    with name_scope(name, "dropout", [x, rate]):
        x = convert_to_tensor(x, name="x")
        if not x.dtype.is_floating:
            raise ValueError(f"dropout scales its input, which must be floating point, not {x.dtype.name}")
        if isinstance(rate, numbers.Real):
            if not 0 <= float(rate) < 1:
                raise ValueError(f"The rate of dropout, or 1 - keep_prob, must be in [0, 1), not {rate}")
            if rate == 0:
                return x
        rate = convert_to_tensor(rate, x.dtype.base_dtype, "rate")
        rate.shape.assert_has_rank(0)
        noise = random.random_uniform(_noise_shape(x, noise_shape), seed=seed, dtype=x.dtype.base_dtype)
        y = x * (1 / (1 - rate)) * maths.cast(noise >= rate, x.dtype.base_dtype)
        y.set_shape(x.shape)
        return y


def _noise_shape(x: Tensor, noise_shape: Any) -> Any:
    """A size that is left unknown is that of `x`."""
    if noise_shape is None:
        return arrays.shape(x)
    if is_tensor(noise_shape):
        return noise_shape
    items = noise_shape.as_list() if isinstance(noise_shape, TensorShape) else noise_shape
    sizes = [size.value if isinstance(size, Dimension) else size for size in items]
    return [arrays.shape(x)[axis] if size is None else size for axis, size in enumerate(sizes, -len(sizes))]
