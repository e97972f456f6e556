"""Lowers the ops of a block. A fault found in them is an error only for the runs that get there."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fuseflow import errors
from fuseflow.frontend.control.records import Element, packed
from fuseflow.frontend.graph.graph import Block
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.lowering import Lowering, VariableRef, origin_of
from fuseflow.ir import Value


@dataclass
class Outcome:
    """What a block gives: the elements that were asked for, and the last value of each variable that it wrote."""

    elements: dict[Any, Element] = field(default_factory=dict)
    written: dict[VariableRef, Value] = field(default_factory=dict)
    error: errors.OpError | None = None


def lower_block(
    b: Lowering, block: Block, targets: Mapping[Any, Tensor], variables: Mapping[VariableRef, Value] | None = None
) -> Outcome:
    with b.region_writes(variables) as writes:
        b.lower(targets.values(), block)
        elements = {key: packed(b, b.result(tensor)) for key, tensor in targets.items()}
    return Outcome(elements, writes.final_values())


def lower_block_or_fail(
    b: Lowering, block: Block, targets: Mapping[Any, Tensor], variables: Mapping[VariableRef, Value] | None = None
) -> Outcome:
    """`lower_block` for a block that may not run: an error becomes a check that fails."""
    try:
        return lower_block(b, block, targets, variables)
    except errors.OpError as error:
        outer, message = b.origin, error.message
        if (op := error.op) is not None:
            b.origin = origin_of(op)
            message = message.removeprefix(f'{op.type} "{op.name}": ').partition("\n  made at ")[0]
        b.check(b.constant(False), message, error=type(error))
        b.origin = outer
        return Outcome(error=error)


def as_predicate(b: Lowering, x: Any) -> Value:
    if x.rank:
        raise b.error(errors.InvalidArgumentError, "the predicate must be a scalar, but it has shape {}", x.shape)
    return x
