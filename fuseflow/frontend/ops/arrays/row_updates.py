"""The op types that change rows of a tensor in place. Here they give a new tensor, and the compiler reuses buffers."""

from __future__ import annotations

from collections.abc import Callable

from fuseflow.dtypes import DType
from fuseflow.frontend.graph.registry import composition
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths


def _on_rows(op_type: str, scatter: Callable[..., Tensor]) -> None:
    @composition(op_type, signature="T int32 T -> y=T")
    def update(x: Tensor, i: Tensor, v: Tensor) -> Tensor:
        i.shape.assert_has_rank(1)
        return scatter(x, arrays.expand_dims(maths.floormod(i, arrays.shape(x)[0]), 1), v)  # an index wraps round


_on_rows("InplaceUpdate", arrays.tensor_scatter_nd_update)
_on_rows("InplaceAdd", arrays.tensor_scatter_nd_add)
_on_rows("InplaceSub", arrays.tensor_scatter_nd_sub)


@composition("Empty", signature="int32 -> dtype; dtype:type init=False")
def empty(shape: Tensor, *, dtype: DType) -> Tensor:
    return arrays.zeros(shape, dtype)
