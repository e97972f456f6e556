"""The op that owns a variable, and the ops that change one. Each update gives a reference to its variable."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.exports import export, export_names
from fuseflow.frontend.graph.building import ANY_NUMBERS, INDICES, check_dtype, convert_alike, convert_index, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op, renamed
from fuseflow.frontend.graph.scopes import colocate_with, name_scope
from fuseflow.frontend.graph.shape_rules import always, same_as_all_inputs, same_as_input, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering, VariableRef
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.arrays.gathering import coordinates
from fuseflow.frontend.ops.arrays.slicing import strided_box
from fuseflow.ir import Region, Symbol, Value


@op(
    "VariableV2",
    signature="-> ref=dtype; shape:shape dtype:type container='' shared_name=''",
    older=["Variable"],
    shape=lambda op: op.attrs["shape"],
    dtype=lambda op: op.attrs["dtype"]._as_ref,
    stateful=True,
)
def lower_variable(b: Lowering) -> VariableRef:
    return VariableRef(b.op)


def as_mutable(op_type: str, ref: Any, allowed: Collection[DType] | None = None) -> Tensor:
    """The tensor that refers to the variable `ref`, whose dtype must be among `allowed`."""
    tensor = convert_to_tensor(ref, as_ref=True)
    if not tensor.dtype._is_ref_dtype:
        raise TypeError(f"'{op_type}' Op requires that input 'ref' be a mutable tensor (e.g.: a tf.Variable): {ref!r}")
    return check_dtype(op_type, "ref", tensor, allowed)


def make_update(
    op_type: str, allowed: Collection[DType] | None, ref: Any, inputs: Mapping[str, Any], name: str | None, **attrs: Any
) -> Tensor:
    """An op beside the variable `ref`. The last of `inputs` takes the variable's dtype, and the others are indices."""
    with name_scope(name, op_type, [ref, *inputs.values()]) as scope:
        ref = as_mutable(op_type, ref, allowed)
        *indices, last = inputs
        tensors = [convert_index(op_type, key, inputs[key]) for key in indices]
        value = convert_alike(op_type, allowed, {"ref": ref, last: inputs[last]})[1]
        with colocate_with(ref):
            return make_op(op_type, [ref, *tensors, value], scope, **attrs)


def _update_of(ref: Any, op_type: str, allowed: Collection[DType] | None, *arguments: Any, **attrs: Any) -> Any:
    """`make_update` for the public functions, which give a variable back for a resource variable."""
    update = make_update(op_type, allowed, ref, *arguments, **attrs)
    return ref._after(update) if getattr(ref, "_use_resource", False) else update


def update_op(op_type: str, shape: Callable[[Operation], TensorShape], *, signature: str) -> Callable[[Any], Any]:
    """`op` for an update of the variable that is its first input."""
    not_differentiable(op_type)
    return op(op_type, signature=signature, shape=shape, dtype=lambda op: op.inputs[0].dtype, stateful=True, refs=(0,))


def writable(b: Lowering, ref: VariableRef | Value) -> VariableRef:
    """`ref`, unless a feed has put a plain value in its place."""
    if not isinstance(ref, VariableRef):
        raise b.error(errors.InvalidArgumentError, "its variable is fed in this run, so it cannot be used as one")
    return ref


# Whole variables


@export("assign")
def assign(
    ref: Any, value: Any, validate_shape: bool | None = None, use_locking: bool | None = None, name: str | None = None
) -> Tensor:
    """Gives a variable, or a slice of one, a new value. With `validate_shape=False` a variable may change its shape."""
    if isinstance(ref, Tensor) and (assign_slice := getattr(ref, "assign", None)):
        return assign_slice(value, name)
    if validate_shape is None:
        validate_shape = not getattr(ref, "_shape_may_change", False)
    locking = use_locking is None or bool(use_locking)
    return _update_of(
        ref, "Assign", None, {"value": value}, name, validate_shape=bool(validate_shape), use_locking=locking
    )


@update_op(
    "Assign",
    lambda op: same_as_all_inputs(op) if op.attrs["validate_shape"] else op.inputs[1].shape,
    signature="T T -> output_ref=T; validate_shape=True use_locking=True",
)
def lower_assign(b: Lowering, ref: VariableRef, value: Value, *, validate_shape: bool, use_locking: bool) -> Any:
    ref = writable(b, ref)
    if validate_shape:
        message = "Assign requires shapes of both tensors to match: the value has {} and the variable {}"
        declared = ref.owner.attrs["shape"]
        if b.is_initialised(ref, latest=True):
            value = b.conform(value, b.latest(ref).shape, message)
        elif declared.is_fully_defined():
            value = b.conform(value, declared.as_list(), message)
    b.write(ref, value, exclusive=use_locking)
    return ref


@export("assign_add")
def assign_add(ref: Any, value: Any, use_locking: bool | None = None, name: str | None = None) -> Tensor:
    """Adds `value`, of the same shape, to a variable."""
    return _update_of(ref, "AssignAdd", ANY_NUMBERS, {"value": value}, name, use_locking=bool(use_locking))


@export("assign_sub")
def assign_sub(ref: Any, value: Any, use_locking: bool | None = None, name: str | None = None) -> Tensor:
    """Subtracts `value`, of the same shape, from a variable."""
    return _update_of(ref, "AssignSub", ANY_NUMBERS, {"value": value}, name, use_locking=bool(use_locking))


@update_op("AssignAdd", same_as_all_inputs, signature="T T -> output_ref=T; use_locking=False")
@update_op("AssignSub", same_as_all_inputs, signature="T T -> output_ref=T; use_locking=False")
def lower_assign_change(b: Lowering, ref: VariableRef, change: Value, *, use_locking: bool) -> VariableRef:
    old = b.latest(writable(b, ref))
    change = b.conform(change, old.shape, "the update has shape {} and the variable {}; they must be the same")
    b.write(ref, old + change if b.op.type == "AssignAdd" else old - change, exclusive=use_locking)
    return ref


@export("count_up_to")
def count_up_to(ref: Any, limit: int, name: str | None = None) -> Tensor:
    """The value of a scalar integer variable, which then grows by one. At `limit` it raises OutOfRangeError."""
    with name_scope(name, "CountUpTo", [ref]) as scope, colocate_with(ref := as_mutable("CountUpTo", ref, INDICES)):
        return make_op("CountUpTo", [ref], scope, limit=int(limit))


@op(
    "CountUpTo",
    signature="T -> T; limit:int",
    shape=lambda op: op.inputs[0].shape.with_rank(0),
    stateful=True,
    refs=(0,),
)
def lower_count_up_to(b: Lowering, ref: VariableRef, *, limit: int) -> Value:
    old = b.conform(b.latest(writable(b, ref)), [])
    b.check(b.cast(old, "int64") < limit, f"Reached limit of {limit}", error=errors.OutOfRangeError)
    b.write(ref, old + 1, exclusive=True)
    return old


@export("is_variable_initialized")
def is_variable_initialized(variable: Any) -> Tensor:
    """A boolean scalar: whether the variable has a value."""
    op_type = "IsVariableInitialized"
    with name_scope(op_type, values=[variable]) as scope, colocate_with(ref := as_mutable(op_type, variable)):
        return make_op(op_type, [ref], scope, dtype=ref.dtype.base_dtype)


@op(
    "IsVariableInitialized",
    signature="dtype -> is_initialized=bool",
    shape=scalar,
    dtype=always(dtypes.bool),
    stateful=True,
    refs=(0,),
)
def lower_is_initialized(b: Lowering, ref: VariableRef | Value) -> Value:
    return b.constant(not isinstance(ref, VariableRef) or b.is_initialised(ref))


not_differentiable("VariableV2", "CountUpTo", "IsVariableInitialized")

# Rows and elements


def _scatter_shape(op: Operation) -> TensorShape:
    variable, indices, updates = (x.shape for x in op.inputs)
    if updates.rank != 0:
        updates.merge_with(indices.concatenate(variable.with_rank_at_least(1)[1:]))
    return variable


def _scatter_nd_shape(op: Operation) -> TensorShape:
    variable, indices, updates = (x.shape for x in op.inputs)
    if indices.with_rank_at_least(1).rank is not None and (depth := indices[-1].value) is not None:
        updates.merge_with(indices[:-1].concatenate(variable.with_rank_at_least(depth)[depth:]))
    return variable


def _row_indices(b: Lowering, old: Value, indices: Value, updates: Value) -> tuple[list[Value], Value]:
    if old.rank == 0:
        raise b.error(errors.InvalidArgumentError, "the variable must be at least 1-D, but it is a scalar")
    if updates.rank:
        message = "updates has shape {}, but must be a scalar or have the shape {}"
        updates = b.conform(updates, indices.shape + old.shape[1:], message)
    b.check_indices(indices, old.shape[0])
    return [indices], updates


def _element_indices(b: Lowering, old: Value, indices: Value, updates: Value) -> tuple[list[Value], Value]:
    columns = coordinates(b, indices, old.shape)
    if not columns:
        raise b.error(errors.InvalidArgumentError, "indices of shape {} name no axis of the variable", indices.shape)
    shape = indices.shape[:-1] + old.shape[len(columns) :]
    return columns, b.conform(updates, shape, "updates has shape {} where {} is needed")


def _divide_rows(b: Lowering, old: Value, updates: Value, indices: Value) -> Value:
    """One index at a time: a row that is named twice is divided twice, which no product of divisors reproduces."""
    if old.dtype.kind in "iu":
        b.check(b.not_equal(updates, 0), "Integer division by zero")
    count, row_shape = indices.size, old.shape[1:]
    updates = b.reshape(b.broadcast(updates, indices.shape + row_shape), [count, *row_shape])
    indices, counter, carried = b.reshape(indices, [count]), Symbol("i", 0, count), old.like()
    with b.nested() as instrs:
        index = b.pick(indices, 0, counter.dim)
        quotient = b.elementwise("div", b.gather(carried, index), b.pick(updates, 0, counter.dim))
        result = b.scatter("set", carried, quotient, index)
    return b.loop([old], Region((carried,), tuple(instrs), (result,)), counter, count)[0]


def _scatter(op_type: str, combine: str, verb: str) -> Callable[..., Tensor]:
    by_element = op_type.startswith("ScatterNd")
    attrs = f"use_locking={combine == 'set'}" + (" bad_indices_policy==''" if by_element else "")

    @update_op(
        op_type, _scatter_nd_shape if by_element else _scatter_shape, signature=f"T Tindices T -> output_ref=T; {attrs}"
    )
    def lower(b: Lowering, ref: VariableRef, indices: Value, updates: Value, *, use_locking: bool) -> VariableRef:
        old = b.latest(writable(b, ref))
        columns, updates = (_element_indices if by_element else _row_indices)(b, old, indices, updates)
        if combine == "div":
            new = _divide_rows(b, old, updates, *columns)
        elif combine == "sub":
            new = b.scatter("add", old, -updates, *columns)
        else:
            new = b.scatter(combine, old, updates, *columns)
        b.write(ref, new, exclusive=use_locking)
        return ref

    def scatter(
        ref: Any, indices: Any, updates: Any, use_locking: bool = combine == "set", name: str | None = None
    ) -> Tensor:
        inputs, allowed = {"indices": indices, "updates": updates}, None if combine == "set" else ANY_NUMBERS
        return _update_of(ref, op_type, allowed, inputs, name, use_locking=bool(use_locking))

    parts = "slices of a variable that the rows of `indices` name" if by_element else "rows `indices` of a variable"
    scatter.__doc__ = f"{verb} the {parts}. An index may repeat."
    return scatter


scatter_update = _scatter("ScatterUpdate", "set", "Sets")
scatter_add = _scatter("ScatterAdd", "add", "Adds to")
scatter_sub = _scatter("ScatterSub", "sub", "Subtracts from")
scatter_mul = _scatter("ScatterMul", "mul", "Multiplies")
scatter_div = _scatter("ScatterDiv", "div", "Divides")
scatter_min = _scatter("ScatterMin", "minimum", "Lowers to at most `updates`")
scatter_max = _scatter("ScatterMax", "maximum", "Raises to at least `updates`")
scatter_nd_update = _scatter("ScatterNdUpdate", "set", "Sets")
scatter_nd_add = _scatter("ScatterNdAdd", "add", "Adds to")
scatter_nd_sub = _scatter("ScatterNdSub", "sub", "Subtracts from")


@export("batch_scatter_update")
def batch_scatter_update(ref: Any, indices: Any, updates: Any, use_locking: bool = True, name: Any = None) -> Tensor:
    """`ref[i, ..., indices[i, ..., j]] = updates[i, ..., j]`: every axis of `indices` but the last is a batch axis."""
    with name_scope(name, "batch_scatter_update", [ref, indices, updates]):
        indices = convert_index("batch_scatter_update", "indices", indices)
        if indices.shape.rank is None:
            raise ValueError("batch_scatter_update does not allow indices of unknown rank.")
        shape = arrays.shape(indices, out_type=indices.dtype.base_dtype)
        grid = arrays.meshgrid(*(arrays.range(shape[axis]) for axis in range(indices.shape.rank)), indexing="ij")
        return scatter_nd_update(ref, arrays.stack([*grid[:-1], indices], -1), updates, use_locking)


# Slices


def strided_slice_assign(
    ref: Any, begin: Any, end: Any, strides: Any, value: Any, name: str | None = None, **masks: int
) -> Tensor:
    """Sets the part of a variable that `strided_slice` would read: what `v[...].assign(value)` does."""
    inputs = {"begin": begin, "end": end, "strides": strides, "value": value}
    return _update_of(ref, "StridedSliceAssign", None, inputs, name, **masks)


@update_op(
    "StridedSliceAssign",
    same_as_input,
    signature="T Index Index Index T -> output_ref=T; begin_mask=0 end_mask=0 ellipsis_mask=0 new_axis_mask=0"
    " shrink_axis_mask=0",
)
def lower_slice_assign(b: Lowering, ref: VariableRef, begin: Value, end: Value, strides: Value, part: Value) -> Any:
    old = b.latest(writable(b, ref))
    box = strided_box(b, old.shape, begin, end, strides, may_pick=False)
    if 0 in box.result_shape:  # as in TensorFlow, any value fits
        return ref
    message = "the value has shape {} and the slice {}; assignment does not broadcast"
    sizes_differ = any(b.same_size(*pair) is False for pair in zip(part.shape, box.result_shape))
    if part.rank != len(box.result_shape) or sizes_differ:
        raise b.error(errors.UnimplementedError, message, part.shape, box.result_shape)
    b.write(ref, b.update(old, b.reshape(b.conform(part, box.result_shape, message), box.sizes), box.starts, box.steps))
    return ref


renamed("TemporaryVariable", to="VariableV2", signature="-> ref=dtype; shape:shape dtype:type var_name=''")
renamed("DestroyTemporaryVariable", to="Identity", signature="T -> value=T; var_name:str")


export_names(
    __name__,
    "scatter_add scatter_div scatter_max scatter_min scatter_mul scatter_nd_add scatter_nd_sub scatter_nd_update"
    " scatter_sub scatter_update",
    "",
)
