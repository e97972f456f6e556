"""Takes what users pass through a cond or a loop apart into tensors, and puts it together again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.frontend.control.blocks import visible
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.graph.composites import Composite
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops.basic import identity

Leaf = Tensor | Composite | TensorArray


def as_leaf(value: Any, preferred_dtype: Any = None) -> Leaf:
    if not isinstance(value, Composite):
        return value if isinstance(value, TensorArray) else convert_to_tensor(value, preferred_dtype=preferred_dtype)
    if all(isinstance(x, Tensor) for x in value._parts):
        return value
    return value._spec.from_parts([convert_to_tensor(x) for x in value._parts])


def _tensors(leaf: Leaf) -> Sequence[Tensor]:
    return leaf._parts if isinstance(leaf, Composite) else [leaf.flow if isinstance(leaf, TensorArray) else leaf]


def tensors_of(leaves: Iterable[Leaf]) -> list[Tensor]:
    """The tensors of these leaves, as the current block gets them."""
    return [visible(x) for leaf in leaves for x in _tensors(leaf)]


def from_tensors(models: Sequence[Leaf], tensors: Iterable[Tensor], others: Sequence[Any] = ()) -> list[Leaf]:
    """Leaves like `models`, or like either those or `others`, that are made of these tensors."""
    rest = iter(tensors)
    leaves: list[Leaf] = []
    other: Any
    for model, other in zip(models, others or models, strict=True):
        if isinstance(model, Composite):
            leaves.append(model._spec.from_parts([next(rest) for _ in model._parts]))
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
