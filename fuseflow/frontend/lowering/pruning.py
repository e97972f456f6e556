"""Finds the ops that a run needs. Pruning goes inside branches and loop bodies, output by output."""

from __future__ import annotations

import heapq
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from fuseflow.frontend.graph.graph import Block
from fuseflow.frontend.graph.tensor import Operation, Tensor

Target: TypeAlias = Tensor | Operation


class Regions(ABC):
    """The attr "regions" of an op that holds blocks. Such an op needs only some inputs for some outputs."""

    blocks: tuple[Block, ...]

    @property
    def polled(self) -> Sequence[Operation]:
        """The variables that a loop reads anew in each iteration, since it may be waiting for another run's write."""
        return ()

    @abstractmethod
    def needs(self, wanted: frozenset[int]) -> Sequence[Target]:
        """What must come before the op, from outside its blocks, for it to give these outputs."""


def with_inner(op: Operation) -> Iterator[Operation]:
    """An op and, if it is a cond or a loop, all those inside it at any depth, needed or not."""
    yield op
    for block in op.attrs["regions"].blocks if "regions" in op.attrs else ():
        for inner in block.ops:
            yield from with_inner(inner)


@dataclass
class Needed:
    """The part of one block that some targets depend on."""

    ops: list[Operation] = field(default_factory=list)  # in order of creation, which respects every edge
    outputs: dict[Operation, set[int]] = field(default_factory=dict)  # those of each op that are used
    outside: dict[Target, None] = field(default_factory=dict)  # what they use of the enclosing blocks

    def before(self, op: Operation) -> list[Target]:
        """What one of `ops` directly depends on."""
        regions = op.attrs.get("regions")
        inputs = op.inputs if regions is None else regions.needs(frozenset(self.outputs[op]))
        return [*inputs, *op.control_inputs]


def prune(targets: Iterable[Target], fed: Container[Target] = (), block: Block | None = None) -> Needed:
    needed = Needed()
    newest_first: list[tuple[int, Operation]] = []

    def reach(target: Target) -> None:
        op = target.op if isinstance(target, Tensor) else target
        # As in TensorFlow, an op that is only waited for is done once all its outputs are fed, if it is a placeholder.
        if target in fed or (op.type == "Placeholder" and op.outputs[0] in fed):
            return
        if op.block is not block:
            needed.outside[target] = None
            return
        if op not in needed.outputs:
            needed.outputs[op] = set()
            heapq.heappush(newest_first, (-op.index, op))
        needed.outputs[op].update([target.value_index] if isinstance(target, Tensor) else range(len(op.outputs)))

    for target in targets:
        reach(target)
    # Users are newer than what they use, so by an op's turn all its used outputs are known.
    while newest_first:
        _, op = heapq.heappop(newest_first)
        needed.ops.append(op)
        for target in needed.before(op):
            reach(target)
    needed.ops.reverse()
    return needed


def needed_ops(targets: Iterable[Target], fed: Container[Tensor], block: Block | None = None) -> list[Operation]:
    """The ops of `block` that `targets` depend on, in order of creation."""
    return prune(targets, fed, block).ops
