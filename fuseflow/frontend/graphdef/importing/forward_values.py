"""Lets an imported gradient use the tensors of the branch or loop that it differentiates.

TensorFlow puts the gradient of a cond in the branches of that cond, and passes values to the gradient of a loop on
stacks. Here blocks are closed once they are built, so both go through histories, as fuseflow's own gradients do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from fuseflow import dtypes
from fuseflow.frontend.control.blocks import Body, Holder
from fuseflow.frontend.control.checked_index import checked_index
from fuseflow.frontend.control.loop_lowering import Loop, loop_variable
from fuseflow.frontend.graph.graph import Block, Graph, encloses
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops.basic import constant

T = TypeVar("T")


@dataclass
class OpenLoop:
    """A loop whose body is being built. It has a counter if something in it has asked for one."""

    block: Block
    counter: Tensor | None = None


class Recaller:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._holders: dict[Block | None, Holder] = {}
        self._loops: list[OpenLoop] = []
        self._recalled: dict[tuple[Block | None, Tensor], Tensor] = {}
        self._markers: dict[Operation, Tensor] = {}

    def closed(self, holder: Holder) -> None:
        self._holders |= dict.fromkeys(holder.blocks, holder)

    @contextmanager
    def loop_body(self) -> Iterator[OpenLoop]:
        self._loops.append(OpenLoop(Body()))
        try:
            with self.graph.building(self._loops[-1].block):
                yield self._loops[-1]
        finally:
            self._loops.pop()

    def within(self, block: Block | None, make: Callable[[], T]) -> T:
        """Makes some ops, which wait for nothing, in a block that may be closed."""
        with self.graph.control_dependencies(None), self.graph.building(block):
            return make()

    def _here(self, make: Callable[[], T]) -> T:
        return self.within(self.graph.current_block, make)

    def operation(self, op: Operation) -> Operation:
        """An op that the current block can wait for, which is done only after `op`."""
        if encloses(op.block, self.graph.current_block):
            return op
        if op not in self._markers:
            self._markers[op] = self.within(op.block, lambda: constant(True, name="done"))
            self._markers[op].op.control_inputs.append(op)
        return self._here(lambda: self._through_histories(self._markers[op])).op

    def tensor(self, x: Tensor) -> Tensor:
        """`x` as the current block can use it. Each loop around that block goes backwards through one around `x`."""
        if encloses(x.op.block, self.graph.current_block):
            return x
        if x.op.type == "Const" and not x.op.definition.is_foreign:
            return self._here(lambda: self.graph.create_op("Const", [], attrs=x.op.attrs).outputs[0])
        return self._here(lambda: self._through_histories(x))

    def _through_histories(self, x: Tensor) -> Tensor:
        block = self.graph.current_block
        if (block, x) in self._recalled:
            return self._recalled[block, x]
        sources, found = [], x
        while not encloses(found.op.block, block):
            if found.op.block not in self._holders:
                raise ValueError(f"'{x.name}' is used outside the cond or the loop that computes it")
            sources.append(found)
            found = self._holders[found.op.block].history(found)
        loops = [loop for loop in self._loops if not encloses(loop.block, found.op.block)]
        for source in reversed(sources):
            holder = self._holders[source.op.block]
            if not isinstance(holder, Loop):
                index, count = constant(0), constant(1)
            elif loops:
                count = self.tensor(holder.trips)
                index = checked_index(count - 1 - self._counter(loops.pop(0)), count)
            else:
                raise ValueError(f"'{x.name}' is used outside the loop that computes it")
            found = self.graph.create_op("Recall", [found, index, count], attrs={"source": source}).outputs[0]
        self._recalled[block, x] = found
        return found

    def _counter(self, loop: OpenLoop) -> Tensor:
        if loop.counter is None:
            loop.counter = self.within(loop.block, lambda: loop_variable(dtypes.int32, TensorShape([])))
        return loop.counter
