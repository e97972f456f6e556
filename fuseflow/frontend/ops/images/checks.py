"""Checks of the image functions' arguments: at once where they are known, and otherwise by the run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import with_dependencies


def provided(x: Tensor, conditions: Sequence[Any], message: str) -> Tensor:
    """`x`, if all the conditions hold. Those that are tensors are tested by the run."""
    if not all(holds for holds in conditions if not isinstance(holds, Tensor)):
        raise ValueError(message)
    late = [holds for holds in conditions if isinstance(holds, Tensor)]
    return with_dependencies([Assert(maths.reduce_all(late), [message])], x) if late else x


def with_pixels(images: Tensor) -> Tensor:
    """`images`, if none of their sizes is zero."""
    sizes = images.shape.with_rank_at_least(3).sizes or (None,)
    is_known = 0 in sizes or None not in sizes
    conditions = [0 not in sizes if is_known else arrays.size(images, out_type=dtypes.int64) > 0]
    return provided(images, conditions, f"All dims of 'image.shape' must be > 0: {images.shape}")


def one_number(value: Any, dtype: dtypes.DType, what: str) -> Tensor:
    """A factor that applies to all pixels. A vector would broadcast over the channels or the columns."""
    x = maths.cast(value, dtype)
    if x.shape.rank == 0:
        return x
    return maths.reduce_sum(provided(x, [maths.equal(arrays.rank(x), 0)], f"{what} must be a scalar"))
