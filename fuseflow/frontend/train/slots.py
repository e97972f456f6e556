"""Slots: variables that keep something for another variable, under the names that checkpoints expect."""

from __future__ import annotations

from contextlib import nullcontext
from typing import Any

from fuseflow.frontend.graph.scopes import colocate_with, name_scope
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.variables import initializers
from fuseflow.frontend.variables.sharing import get_variable, variable_scope
from fuseflow.frontend.variables.variable import Variable


def create_slot(
    primary: Any, initializer: Any, name: str, shape: Any = None, dtype: Any = None, colocate: bool = True
) -> Variable:
    """A variable named "<primary>/<name>". `initializer` is a tensor, or a callable that takes `shape` and `dtype`."""
    is_static = TensorShape(shape if callable(initializer) else initializer.shape).is_fully_defined()
    with (
        primary.graph.as_default(),
        variable_scope(None, f"{primary.op.name}/{name}") as scope,
        colocate_with(primary) if colocate else nullcontext(),
    ):
        scope.set_partitioner(None)
        use_resource = getattr(primary, "_use_resource", None)
        slot = get_variable(
            "", shape, dtype, initializer, trainable=False, validate_shape=is_static, use_resource=use_resource
        )
    # The slots of a variable's parts are saved as the parts of one slot.
    if (place := getattr(primary, "_save_slice_info", None)) and (rank := slot.shape.rank) != 0:
        # Cut by length even where a scope has lengthened the name, which gives keys such as `w/t_0/Adagrad`.
        full_name = f"{place.full_name}/{slot.op.name[len(primary.op.name) + 1 :]}"
        sizes = place.full_shape, place.var_offset, place.var_shape
        slot._set_save_slice_info(Variable.SaveSliceInfo(full_name, *(each[:rank] for each in sizes)))
    return slot


def create_filled_slot(primary: Any, fill: float, name: str, colocate: bool = True) -> Variable:
    """A slot with the shape and dtype of `primary`, all of whose elements start as `fill`."""
    dtype = primary.dtype.base_dtype
    if primary.shape.is_fully_defined():
        return create_slot(primary, initializers.Constant(fill), name, primary.shape, dtype, colocate)
    with name_scope(None, "slot_initial_value", [primary]):
        first_value = primary.initialized_value() if isinstance(primary, Variable) else primary
        filled = arrays.fill(arrays.shape(first_value), constant(fill, dtype))
    return create_slot(primary, filled, name, dtype=dtype, colocate=colocate)
