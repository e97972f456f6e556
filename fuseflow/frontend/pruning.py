"""Finds the ops that a run needs."""

from __future__ import annotations

from collections.abc import Container, Iterable

from fuseflow.frontend.graph import Block
from fuseflow.frontend.tensor import Operation, Tensor


def needed_ops(
    targets: Iterable[Tensor | Operation], fed: Container[Tensor], block: Block | None = None
) -> list[Operation]:
    """The ops of `block` that `targets` depend on, in order of creation, which respects every edge."""
    needed: set[Operation] = set()
    pending = list(targets)
    while pending:
        target = pending.pop()
        if isinstance(target, Tensor) and target in fed:
            continue
        op = target.op if isinstance(target, Tensor) else target
        # As in TensorFlow, an op that is only waited for is done once all its outputs are fed, if it is a placeholder.
        if op in needed or op.block is not block or (op.type == "Placeholder" and op.outputs[0] in fed):
            continue
        needed.add(op)
        pending += op.inputs
        pending += op.control_inputs
    return sorted(needed, key=lambda op: op.index)
