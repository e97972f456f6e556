"""Ops that a graph may hold, and export again, but that fuseflow cannot run. They fail only the runs that need them."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import OpDef
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.shape_rules import unknown
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.pruning import Target, needed_ops, with_inner

MAX_UNSTATED_OUTPUTS = 1024  # more than any op has whose attrs do not list them

# The unsupported ops that each lowering has come to, with their messages.
_failures: WeakKeyDictionary[Lowering, dict[Operation, str]] = WeakKeyDictionary()


def unsupported_op(
    op_type: str,
    inputs: Sequence[Tensor],
    types: Sequence[DType],
    attrs: Mapping[str, Any],
    name: str | None = None,
    reason: str | None = None,
    is_counted: bool = True,
) -> Operation:
    """Unless `is_counted`, `types` has only the outputs that other nodes use, and the op may have more."""
    refs = tuple(range(len(inputs)))
    definition = OpDef(op_type, _fail, unknown, lambda op: list(types), True, refs, None, (), True, reason)
    if not is_counted:
        definition = replace(definition, more_outputs=_add_outputs)
    return get_default_graph().create_op(op_type, inputs, name=name, attrs=dict(attrs), definition=definition)


def tensorflow_op(op_type: str, inputs: Sequence[Any], types: Sequence[DType], **attrs: Any) -> list[Tensor]:
    """For a rule of export: the outputs of an op of TensorFlow's that fuseflow lacks."""
    return unsupported_op(op_type, [convert_to_tensor(x) for x in inputs], types, attrs).outputs


def _add_outputs(op: Operation, count: int) -> None:
    """Asking for "name:1" then works as it does in TensorFlow, and the run fails on the op's type."""
    if count <= MAX_UNSTATED_OUTPUTS:
        op.outputs += [Tensor(op, i, dtypes.variant) for i in range(len(op.outputs), count)]


def reached_ops(targets: Iterable[Target], fed: Container[Tensor]) -> list[Operation]:
    """The ops that a run needs, with all those inside the conds and loops that it needs."""
    return [part for op in needed_ops(targets, fed) for part in with_inner(op)]


def describe(ops: Iterable[Operation]) -> list[str]:
    """The types of the unsupported ops among these, sorted, with the reason where there is one."""
    found = {(op.type, op.definition.reason) for op in ops if op.definition.is_foreign}
    return sorted(f"{op_type} ({reason})" if reason else op_type for op_type, reason in found)


def _fail(b: Lowering, *inputs: Any) -> None:
    missing = describe([b.op, *reached_ops(b.fetches, b.inputs.feeds)])
    fed = "their outputs" if b.op.block is None else "the results of the cond or the loop around them"
    error = b.error(
        errors.UnimplementedError,
        f"this run needs ops that fuseflow does not support: {', '.join(missing)}. Feed {fed} to skip them",
    )
    _failures.setdefault(b, {})[b.op] = error.message
    raise error


def failure_behind(b: Lowering) -> errors.OpError | None:
    """The error of an unsupported op in a loop whose results the current op uses, if that is at the top level.

    A loop whose body fails becomes a check that fails in the run, and its results keep the form that they have after
    no iterations. Ops that are lowered after it may refuse those before any run, but they are not at fault.
    """
    if b.op.block is not None or not (failures := _failures.get(b)):
        return None
    loops = (op for op in reached_ops(b.op.inputs, b.inputs.feeds) if op.type == "While")
    failed = next((op for loop in loops for op in with_inner(loop) if op in failures), None)
    return None if failed is None else errors.UnimplementedError(None, failed, failures[failed])
