"""Ops that a graph may hold, and export again, but that fuseflow cannot run. They fail only the runs that need them."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from fuseflow import errors
from fuseflow.dtypes import DType
from fuseflow.frontend.lowering import Lowering
from fuseflow.frontend.pruning import Target, needed_ops, with_inner
from fuseflow.frontend.registry import OpDef
from fuseflow.frontend.scopes import get_default_graph
from fuseflow.frontend.shape_rules import unknown
from fuseflow.frontend.tensor import Operation, Tensor


def unsupported_op(
    op_type: str,
    inputs: Sequence[Tensor],
    types: Sequence[DType],
    attrs: Mapping[str, Any],
    name: str | None = None,
    reason: str | None = None,
) -> Operation:
    refs = tuple(range(len(inputs)))
    definition = OpDef(op_type, _fail, unknown, lambda op: list(types), True, refs, None, (), True, reason)
    return get_default_graph().create_op(op_type, inputs, name=name, attrs=dict(attrs), definition=definition)


def reached_ops(targets: Iterable[Target], fed: Container[Tensor]) -> list[Operation]:
    """The ops that a run needs, with all those inside the conds and loops that it needs."""
    return [part for op in needed_ops(targets, fed) for part in with_inner(op)]


def describe(ops: Iterable[Operation]) -> list[str]:
    """The types of the unsupported ops among these, sorted, with the reason where there is one."""
    found = {(op.type, op.definition.reason) for op in ops if op.definition.is_foreign}
    return sorted(f"{op_type} ({reason})" if reason else op_type for op_type, reason in found)


def _fail(b: Lowering, *inputs: Any) -> None:
    missing = describe([b.op, *reached_ops(b.fetches, b.inputs.feeds)])
    raise b.error(
        errors.UnimplementedError,
        f"this run needs ops that fuseflow does not support: {', '.join(missing)}. Feed their outputs to skip them",
    )
