"""Dilating any op on windows, by making each phase of the image a batch of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.windows import padding_attr


def _elements(value: Any, shape: Sequence[int | None], name: str) -> Any:
    """Int32 numbers: an array where they are known, so that the shapes which follow from them are."""
    x = convert_to_tensor(value, dtypes.int32, name)
    x.shape.assert_is_compatible_with(shape)
    return x if (known := constant_value(x)) is None else known


@export("required_space_to_batch_paddings")
def required_space_to_batch_paddings(
    input_shape: Any, block_shape: Any, base_paddings: Any = None, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The paddings, at least the base ones, after which blocks fill the shape, and the crops that undo the extra."""
    with name_scope(name, "required_space_to_batch_paddings", [input_shape, block_shape]):
        blocks = convert_to_tensor(block_shape, dtypes.int32, "block_shape")
        blocks.shape.with_rank(1).assert_is_fully_defined()
        [rank] = blocks.shape.as_list()
        base = np.zeros([rank, 2], np.int32) if base_paddings is None else base_paddings
        base, sizes = _elements(base, [rank, 2], "base_paddings"), _elements(input_shape, [rank], "input_shape")
        extra = -(sizes + base[:, 0] + base[:, 1]) % _elements(blocks, [rank], "block_shape")
        crops = extra[:, None] * np.array([0, 1], np.int32)
        return convert_to_tensor(base + crops, name="paddings"), convert_to_tensor(crops, name="crops")


@export("nn.with_space_to_batch")
def with_space_to_batch(
    input: Any,
    dilation_rate: Any,
    padding: Any,
    op: Callable[[Tensor, int, str], Tensor],
    filter_shape: Any = None,
    spatial_dims: Sequence[int] | None = None,
    data_format: str | None = None,
) -> Tensor:
    """`op(input, num_spatial_dims, padding)` as if its window had gaps. "SAME" needs the shape of that window."""
    x, rates = convert_to_tensor(input, name="input"), _elements(dilation_rate, [None], "dilation_rate")
    if (rank := convert_to_tensor(rates).shape.with_rank(1)[0].value) is None:
        raise ValueError("The length of dilation_rate must be known")
    first = 2 if (data_format or "").startswith("NC") else 1
    axes = list(range(first, first + rank) if spatial_dims is None else map(int, spatial_dims))
    if len(axes) != rank or axes != sorted(set(axes)) or axes[0] < 1:
        raise ValueError(f"spatial_dims must be {rank} positive axes in rising order, not {axes}")
    x.shape.with_rank_at_least(axes[-1] + 1)
    if isinstance(rates, np.ndarray):
        if rates.min() < 1:
            raise ValueError(f"dilation_rate must be positive, not {rates.tolist()}")
        if rates.max() == 1:
            return op(x, rank, padding)

    base = None
    if padding_attr(padding) == "SAME":
        if filter_shape is None:
            raise ValueError("SAME padding needs filter_shape")
        window = convert_to_tensor(filter_shape, name="filter_shape")
        margins = (_elements(maths.to_int32(window), [None], "filter_shape")[:rank] - 1) * rates
        base = (margins[:, None] + np.array([0, 1], np.int32)) // 2
    sizes = [arrays.shape(x)[axis] if (size := x.shape[axis].value) is None else size for axis in axes]
    paddings, crops = required_space_to_batch_paddings(sizes, rates, base)

    def on_all_axes(values: Any, neutral: Any) -> Any:
        rows = _elements(values, [rank, *np.shape(neutral)], "values")
        return [rows[axes.index(axis)] if axis in axes else neutral for axis in range(1, axes[-1] + 1)]

    blocks, nothing = on_all_axes(rates, 1), np.zeros(2, np.int32)
    y = op(arrays.space_to_batch_nd(x, blocks, on_all_axes(paddings, nothing)), rank, "VALID")
    return arrays.batch_to_space_nd(y, blocks, on_all_axes(crops, nothing))
