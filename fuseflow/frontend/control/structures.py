"""Takes what users pass through a cond or a loop apart into tensors, and puts it together again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.control.blocks import visible
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops.basic import identity

Leaf = Tensor | IndexedSlices | SparseTensor | TensorArray


def as_leaf(value: Any, preferred_dtype: Any = None) -> Leaf:
    if isinstance(value, SparseTensor | TensorArray):
        return value
    if isinstance(value, IndexedSlices):
        parts = value.values, value.indices, value.dense_shape
        return IndexedSlices(*(None if x is None else convert_to_tensor(x) for x in parts))
    return convert_to_tensor(value, preferred_dtype=preferred_dtype)


def _tensors(leaf: Leaf) -> list[Tensor]:
    if isinstance(leaf, IndexedSlices):
        return [x for x in (leaf.values, leaf.indices, leaf.dense_shape) if x is not None]
    if isinstance(leaf, SparseTensor):
        return [leaf.values, leaf.indices, leaf.dense_shape]
    return [leaf.flow if isinstance(leaf, TensorArray) else leaf]


def components(leaves: Iterable[Leaf]) -> list[Tensor]:
    """The tensors of these leaves, as the current block gets them."""
    return [visible(x) for leaf in leaves for x in _tensors(leaf)]


def from_components(models: Sequence[Leaf], tensors: Iterable[Tensor], others: Sequence[Any] = ()) -> list[Leaf]:
    """Leaves like `models`, or like either those or `others`, that are made of these tensors."""
    rest = iter(tensors)
    leaves: list[Leaf] = []
    other: Any
    for model, other in zip(models, others or models, strict=True):
        if isinstance(model, IndexedSlices):
            leaves.append(IndexedSlices(next(rest), next(rest), None if model.dense_shape is None else next(rest)))
        elif isinstance(model, SparseTensor):
            leaves.append(SparseTensor(values=next(rest), indices=next(rest), dense_shape=next(rest)))
        else:
            leaves.append(model._with_flow(next(rest), other) if isinstance(model, TensorArray) else next(rest))
    return leaves


def type_name(leaf: Leaf) -> str:
    """Two leaves can take each other's place if they have the same one."""
    names = ", ".join(x.dtype.base_dtype.name for x in ([leaf] if isinstance(leaf, TensorArray) else _tensors(leaf)))
    return names if isinstance(leaf, Tensor) else f"{type(leaf).__name__} of {names}"


def as_condition(value: Any, what: str) -> Tensor:
    """The value of a boolean scalar at this point, whatever is assigned later."""
    tensor = convert_to_tensor(value)
    if tensor.dtype.base_dtype is not dtypes.bool:
        raise TypeError(f"{what} must be of type bool, but it is {tensor!r}")
    if tensor.shape.rank:
        raise ValueError(f"Shape must be rank 0 but is rank {tensor.shape.rank} for {what}: {tensor!r}")
    return identity(tensor, "pred_id")
