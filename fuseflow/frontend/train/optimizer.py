"""The base class of optimizers. Users subclass it too, so its underscored hooks have TensorFlow's names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import FLOATS, convert_alike, convert_index, make_operation
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.gradients import gradients
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.indexed_slices import IndexedSlices, convert_to_tensor_or_indexed_slices
from fuseflow.frontend.graph.scopes import (
    colocate_with,
    control_dependencies,
    get_default_graph,
    init_scope,
    name_scope,
)
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops import basic as basic_ops
from fuseflow.frontend.train import slots
from fuseflow.frontend.train.update_rules import UPDATE_OPS
from fuseflow.frontend.variables.updates import assign_add
from fuseflow.frontend.variables.variable import Variable


@export("train.Optimizer")
class Optimizer:
    """Turns gradients into an op that updates variables.

    A subclass defines `_apply_dense` and `_apply_sparse`, and may define `_create_slots`, `_prepare` and `_finish`.
    """

    GATE_NONE = 0
    GATE_OP = 1
    GATE_GRAPH = 2

    def __init__(self, use_locking: bool, name: str) -> None:
        if not name:
            raise ValueError("Must specify the optimizer name")
        self._use_locking, self._name = use_locking, name
        self._slots: dict[str, dict[Operation, Variable]] = {}
        self._non_slot_dict: dict[tuple[str, Graph | None], Variable] = {}

    def get_name(self) -> str:
        return self._name

    def minimize(
        self,
        loss: Any,
        global_step: Any = None,
        var_list: Any = None,
        gate_gradients: int = GATE_OP,
        aggregation_method: int | None = None,
        colocate_gradients_with_ops: bool = False,
        name: str | None = None,
        grad_loss: Any = None,
    ) -> Operation:
        """An op that takes one step down `loss`, and then adds one to `global_step`."""
        pairs = self.compute_gradients(
            loss,
            var_list=var_list,
            gate_gradients=gate_gradients,
            aggregation_method=aggregation_method,
            colocate_gradients_with_ops=colocate_gradients_with_ops,
            grad_loss=grad_loss,
        )
        if all(grad is None for grad, _ in pairs):
            raise ValueError(
                f"No gradients provided for any variable: the loss {loss} does not depend on {_names(pairs)}, "
                "or does so only through ops that have no gradient."
            )
        return self.apply_gradients(pairs, global_step=global_step, name=name)

    def compute_gradients(
        self,
        loss: Any,
        var_list: Any = None,
        gate_gradients: int = GATE_OP,
        aggregation_method: int | None = None,
        colocate_gradients_with_ops: bool = False,
        grad_loss: Any = None,
    ) -> list[tuple[Any, Any]]:
        """A (gradient, variable) pair for each of `var_list`, which is the trainable variables by default.

        The gradient is None if `loss`, a tensor or a function that makes one, does not depend on the variable.
        """
        if gate_gradients not in (self.GATE_NONE, self.GATE_OP, self.GATE_GRAPH):
            raise ValueError(f"gate_gradients must be GATE_NONE, GATE_OP or GATE_GRAPH, not {gate_gradients!r}")
        loss = convert_to_tensor(self._call_if_callable(loss), name="loss")
        self._assert_valid_dtypes([loss] if grad_loss is None else [loss, convert_to_tensor(grad_loss)])
        var_list = get_default_graph().get_collection(GraphKeys.TRAINABLE_VARIABLES) if var_list is None else var_list
        var_list = nest.flatten(var_list)
        if not var_list:
            raise ValueError("No variables to optimize.")
        for var in var_list:
            _check_optimizable(var)
        grads = gradients(
            loss,
            var_list,
            grad_ys=grad_loss,
            colocate_gradients_with_ops=colocate_gradients_with_ops,
            aggregation_method=aggregation_method,
        )
        if gate_gradients == self.GATE_GRAPH and any(grad is not None for grad in grads):
            grads = basic_ops.tuple(grads)
        self._assert_valid_dtypes([var for grad, var in zip(grads, var_list) if grad is not None])
        return list(zip(grads, var_list))

    def apply_gradients(
        self, grads_and_vars: Iterable[tuple[Any, Any]], global_step: Any = None, name: str | None = None
    ) -> Operation:
        """An op that updates each variable whose gradient is not None, and then adds one to `global_step`."""
        given = list(grads_and_vars)
        if not given:
            raise ValueError("No variables provided.")
        pairs = [(grad, var) for grad, var in given if grad is not None]
        if not pairs:
            raise ValueError(f"No gradients provided for any variable: {_names(given)}.")
        var_list = [var for _, var in pairs]
        for var in var_list:
            _check_optimizable(var)
            if not isinstance(var, Variable):
                raise NotImplementedError(f"An optimizer can update only variables, not {var!r}")
        with var_list[0].graph.as_default() as graph:
            pairs = [(_as_gradient(grad), var) for grad, var in pairs]
            with init_scope():
                self._create_slots(var_list)
            with name_scope(name, self._name, var_list) as scope:
                self._prepare()
                # In an exported graph, TensorFlow would change a variable in place while other gradients still read it.
                values = [grad.values if isinstance(grad, IndexedSlices) else grad for grad, _ in pairs]
                with control_dependencies(basic_ops.identity_n(values, "gate")[:1] if values[1:] else []):
                    updates = [self._update(grad, var) for grad, var in pairs]
                if global_step is None:
                    step = self._finish(updates, scope)
                else:
                    with control_dependencies([self._finish(updates, "update")]), colocate_with(global_step):
                        step = assign_add(global_step, 1, name=scope)
            step = step.op if isinstance(step, Tensor | Variable) else step
            if step not in graph.get_collection(GraphKeys.TRAIN_OP):
                graph.add_to_collection(GraphKeys.TRAIN_OP, step)
        return step

    def _update(self, grad: Any, var: Variable) -> Any:
        with name_scope(f"update_{var.op.name}"), colocate_with(var):
            if isinstance(grad, IndexedSlices):
                if var.constraint is not None:
                    raise RuntimeError(f"Cannot use a constraint function on {var.name}, whose gradient is sparse.")
                if self._prefers_resource_hook(var, "_apply_sparse_duplicate_indices", "_apply_sparse"):
                    return self._resource_apply_sparse_duplicate_indices(grad.values, var, grad.indices)
                return self._apply_sparse_duplicate_indices(grad, var)
            apply = (
                self._resource_apply_dense if self._prefers_resource_hook(var, "_apply_dense") else self._apply_dense
            )
            update = apply(grad, var)
            if var.constraint is None:
                return update
            with control_dependencies([update]):
                return var.assign(var.constraint(var))

    def _prefers_resource_hook(self, var: Variable, *hooks: str) -> bool:
        """The plain hooks serve resource variables too, unless a later subclass has defined only the resource forms."""
        for kind in type(self).__mro__ if var._use_resource else ():
            if any(hook in vars(kind) for hook in hooks):
                return False
            if any(f"_resource{hook}" in vars(kind) for hook in hooks):
                return True
        return False

    def get_slot(self, var: Any, name: str) -> Any:
        """The variable in which this optimizer keeps `name` for `var`, or None."""
        return self._slots.get(name, {}).get(var.op)

    def get_slot_names(self) -> list[str]:
        return sorted(self._slots)

    def variables(self) -> list[Variable]:
        """The variables that this optimizer has made in the default graph, in the order of their names."""
        made = [*self._non_slot_variables(), *(slot for named in self._slots.values() for slot in named.values())]
        return sorted((var for var in made if var.graph is get_default_graph()), key=lambda var: var.name)

    # What a subclass defines

    def _valid_dtypes(self) -> set[DType]:
        return set(FLOATS)

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        """Makes the slots of these variables."""

    def _prepare(self) -> None:
        """Makes the tensors that all the updates of one `apply_gradients` share."""

    def _apply_dense(self, grad: Tensor, var: Variable) -> Any:
        return self._apply_rule(grad, var)

    def _apply_sparse(self, grad: IndexedSlices, var: Variable) -> Any:
        """Updates `var`, given a gradient in which no index repeats."""
        return self._apply_rule(grad, var)

    def _apply_rule(self, grad: Tensor | IndexedSlices, var: Variable) -> Operation:
        """Serves as both, for an optimizer whose update is one op."""
        hook = "_apply_sparse" if isinstance(grad, IndexedSlices) else "_apply_dense"
        raise NotImplementedError(f"{type(self).__name__} does not define {hook}")

    def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Variable) -> Any:
        """Updates `var`, given a gradient whose indices may repeat."""
        return self._apply_sparse(IndexedSlices(*_summed_rows(grad.values, grad.indices), grad.dense_shape), var)

    def _resource_apply_dense(self, grad: Tensor, handle: Variable) -> Any:
        return self._apply_dense(grad, handle)

    def _resource_apply_sparse(self, grad: Tensor, handle: Variable, indices: Tensor) -> Any:
        return self._apply_sparse(IndexedSlices(grad, indices, arrays.shape(handle)), handle)

    def _resource_apply_sparse_duplicate_indices(self, grad: Tensor, handle: Variable, indices: Tensor) -> Any:
        sums, indices = _summed_rows(grad, indices)
        return self._resource_apply_sparse(sums, handle, indices)

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        """The op, with this name, that completes the step."""
        return basic_ops.group(*update_ops, name=name_scope)

    # What a subclass may use

    def _setting(self, value: Any, name: str) -> Tensor:
        return convert_to_tensor(self._call_if_callable(value), name=name)

    def _make_update(
        self, rule: str, grad: Any, var: Variable, slot_names: Sequence[str], **settings: Any
    ) -> Operation:
        """The op that applies `rule`. `settings` are its scalar inputs and its attrs."""
        is_sparse = isinstance(grad, IndexedSlices)
        op_type = f"SparseApply{rule}" if is_sparse else f"Apply{rule}"
        update = UPDATE_OPS[op_type]
        attrs: dict[str, Any] = {name: bool(settings.pop(name, x)) for name, x in update.attr_defaults.items()}
        inputs = dict(zip(update.input_names, [var, *(self.get_slot(var, name) for name in slot_names)]))
        for name, scalar in settings.items():
            inputs[name] = maths.cast(scalar, dtypes.int64 if name == "global_step" else var.dtype.base_dtype)
        _, inputs["grad"] = convert_alike(op_type, FLOATS, {"var": var, "grad": grad.values if is_sparse else grad})
        if is_sparse:
            inputs["indices"] = convert_index(op_type, "indices", grad.indices)
        ordered = {name: inputs[name] for name in update.input_names}
        return make_operation(op_type, ordered, use_locking=bool(self._use_locking), **attrs)

    def _assert_valid_dtypes(self, tensors: Iterable[Any]) -> None:
        valid = self._valid_dtypes()
        for tensor in tensors:
            if tensor.dtype.base_dtype not in valid:
                expected = ", ".join(sorted(dtype.name for dtype in valid))
                raise ValueError(f"Invalid type {tensor.dtype.base_dtype.name} for {tensor.name}, expected: {expected}")

    def _call_if_callable(self, param: Any) -> Any:
        return param() if callable(param) else param

    def _slot_dict(self, slot_name: str) -> dict[Operation, Variable]:
        return self._slots.setdefault(slot_name, {})

    def _get_or_make_slot(self, var: Any, val: Any, slot_name: str, op_name: str) -> Variable:
        value = convert_to_tensor(val)
        return self._get_or_make_slot_with_initializer(var, value, None, value.dtype.base_dtype, slot_name, op_name)

    def _get_or_make_slot_with_initializer(
        self, var: Any, initializer: Any, shape: Any, dtype: Any, slot_name: str, op_name: str
    ) -> Variable:
        named = self._slot_dict(slot_name)
        if var.op not in named:
            shape = shape if callable(initializer) else None
            named[var.op] = slots.create_slot(var, initializer, op_name, shape, dtypes.as_dtype(dtype).base_dtype)
        return named[var.op]

    def _filled_slot(self, var: Any, fill: float, slot_name: str, op_name: str) -> Variable:
        named = self._slot_dict(slot_name)
        if var.op not in named:
            named[var.op] = slots.create_filled_slot(var, fill, op_name)
        return named[var.op]

    def _zeros_slot(self, var: Any, slot_name: str, op_name: str) -> Variable:
        return self._filled_slot(var, 0, slot_name, op_name)

    def _create_non_slot_variable(self, initial_value: Any, name: str, colocate_with: Any) -> Variable:
        graph = colocate_with.graph
        if (name, graph) not in self._non_slot_dict:
            with graph.colocate_with(colocate_with):
                self._non_slot_dict[name, graph] = Variable(
                    initial_value, False, name=name, use_resource=getattr(colocate_with, "_use_resource", None)
                )
        return self._non_slot_dict[name, graph]

    def _get_non_slot_variable(self, name: str, graph: Graph | None = None) -> Any:
        return self._non_slot_dict.get((name, graph))

    def _non_slot_variables(self) -> Iterable[Variable]:
        return self._non_slot_dict.values()


def _summed_rows(rows: Tensor, indices: Tensor) -> tuple[Tensor, Tensor]:
    """The sum of the rows that have each distinct index, and those indices."""
    distinct, places = arrays.unique(indices)
    return arrays.unsorted_segment_sum(rows, places, arrays.shape(distinct)[0]), distinct


def _names(pairs: Iterable[tuple[Any, Any]]) -> list[str]:
    return [getattr(var, "name", repr(var)) for _, var in pairs]


def _check_optimizable(var: Any) -> None:
    if not isinstance(var, Variable | Tensor):
        raise NotImplementedError(f"Trying to optimize {var!r}, which is neither a variable nor a tensor")


def _as_gradient(grad: Any) -> Tensor | IndexedSlices:
    try:
        return convert_to_tensor_or_indexed_slices(grad)
    except TypeError:
        raise TypeError(f"A gradient must be a Tensor, IndexedSlices or None, not {grad!r}") from None
