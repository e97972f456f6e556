"""The sub-graphs of If and While, and how the block of a gradient gets at the tensors of the block it mirrors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType
from fuseflow.frontend.control import gradient_lists
from fuseflow.frontend.control.histories import History
from fuseflow.frontend.control.releasing import released
from fuseflow.frontend.graph.graph import Block, encloses
from fuseflow.frontend.graph.registry import gradient, op
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.static_values import partial_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.pruning import Regions, Target
from fuseflow.frontend.ops.basic import identity, no_op

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering
    from fuseflow.ir import Value

Chooser: TypeAlias = Callable[[Sequence[Operation]], Sequence[Operation]]


class Body(Block):
    """A new block inside the current one."""

    def __init__(self) -> None:
        super().__init__(get_default_graph().current_block)
        self.owner: Any = None  # its Holder, once the block is finished
        self._released: dict[tuple[Block | None, Target], Tensor] = {}

    @property
    def can_release(self) -> bool:
        return self.owner is not None and self.owner.op.type == "If"

    def release(self, element: Tensor | Operation) -> Tensor:
        if (key := (element.graph.current_block, element)) not in self._released:
            self._released[key] = released(self.owner, element)
        return self._released[key]

    def capture(self, tensor: Tensor) -> Tensor:
        if self.parent is None or encloses(tensor.op.block, self):
            return super().capture(tensor)
        return self.parent.capture(tensor)  # the block of a gradient, further out, may be able to recall it


class GradientBody(Body):
    """The block that differentiates `forward`. It stands for iteration `index` out of `count`; a branch has one."""

    index: Tensor
    count: Tensor

    def __init__(self, holder: Holder, forward: Block) -> None:
        super().__init__()
        self.holder, self.forward = holder, forward
        self._recalled: dict[Tensor, Tensor] = {}

    def _mirror_of(self, block: Block | None) -> GradientBody | None:
        """The block that differentiates `block`, if it is this one or one that this is a derivative of.

        The function of a custom gradient may use a tensor from before the first derivative while it makes the second.
        """
        mirror: Block = self
        while isinstance(mirror, GradientBody):
            if mirror.forward is block:
                return mirror
            mirror = mirror.forward
        return None

    def capture(self, tensor: Tensor) -> Tensor:
        if (mirror := self._mirror_of(tensor.op.block)) is None:
            return super().capture(tensor)
        if tensor not in self._recalled:
            graph = tensor.graph
            with graph.control_dependencies(None), graph.building(self):
                if tensor.op.type == "Const":
                    recall = graph.create_op("Const", [], attrs=tensor.op.attrs)
                else:
                    inputs = [mirror.holder.history(tensor), mirror.index, mirror.count]
                    recall = graph.create_op("Recall", inputs, attrs={"source": tensor})
            self._recalled[tensor] = recall.outputs[0]
        return self._recalled[tensor]

    def history_seeds(self, grads: Sequence[Tensor | None]) -> tuple[list[Tensor], list[Tensor]]:
        """The mirrored tensors whose histories have one of `grads`, and this iteration's part of each."""
        seeded = self.holder.seeded_histories(grads, self.forward)
        return list(seeded), [gradient_lists.take(grad, self.index, self.count, x) for x, grad in seeded.items()]


class Holder(Regions):
    """The blocks of one op. The op gains an output for each history that a gradient wants."""

    op: Operation

    def __init__(self) -> None:
        self._histories: dict[Tensor, Tensor] = {}
        self._needs: dict[frozenset[int], Sequence[Target]] = {}

    def create(self, op_type: str, inputs: Iterable[Tensor], types: Sequence[tuple[DType, TensorShape]]) -> None:
        # An op may leave its control inputs to its inputs, but any input of this one may be pruned.
        pivot = no_op("pivot")
        self.op = pivot.graph.create_op(op_type, list(inputs), attrs={"regions": self, "types": types})
        self.op.control_inputs = [pivot]
        for block in self.blocks:
            if isinstance(block, Body):
                block.owner = self

    def history(self, tensor: Tensor) -> Tensor:
        """The output that holds what a tensor of one of the blocks was each time."""
        if tensor not in self._histories:
            output = self._histories[tensor] = Tensor(self.op, len(self.op.outputs), dtypes.variant)
            output.set_shape([])
            self.op.outputs.append(output)
        return self._histories[tensor]

    def histories(self, outputs: Iterable[int], block: Block) -> dict[int, Tensor]:
        """Those of `outputs` that are histories of the tensors of `block`, with their tensors."""
        kept = {output.value_index: x for x, output in self._histories.items() if x.op.block is block}
        return {i: kept[i] for i in sorted(outputs) if i in kept}

    def seeded_histories(self, grads: Sequence[Tensor | None], block: Block) -> dict[Tensor, Tensor]:
        given = {i: grad for i, grad in enumerate(grads) if grad is not None}
        return {x: given[i] for i, x in self.histories(given, block).items()}

    def needs(self, wanted: frozenset[int]) -> Sequence[Target]:
        if wanted not in self._needs:
            self._needs[wanted] = self.find_needs(wanted)
        return self._needs[wanted]

    def find_needs(self, wanted: frozenset[int]) -> Sequence[Target]:
        raise NotImplementedError

    def wait_for(self, choose: Chooser) -> None:
        """From now on, running the whole op also runs what `choose` picks from each branch, condition and body."""
        raise NotImplementedError

    def _after(self, ops: Sequence[Operation], x: Tensor, block: Block) -> Tensor:
        """`x`, as a tensor of `block` that waits for some ops there."""
        if not ops:
            return x
        self._needs.clear()
        with x.graph.building(block), x.graph.control_dependencies(ops):
            return identity(x)


def holder_op(op_type: str) -> Callable[[Callable[..., Mapping[int, Any]]], Any]:
    """Defines an op that holds blocks, by decorating `lower(b, wanted, *, regions)`."""
    return op(
        op_type,
        shape=lambda op: [shape for _, shape in op.attrs["types"]],
        dtype=lambda op: [dtype.base_dtype for dtype, _ in op.attrs["types"]],
    )


def visible(tensor: Tensor) -> Tensor:
    """`tensor`, as an op of the current block gets it."""
    return get_default_graph()._as_input(tensor)


def captures(block: Block, results: Iterable[Tensor]) -> list[Tensor]:
    """The tensors from outside `block` that its ops use, or that are among its results."""
    used = [*(x for op in block.ops for x in op.inputs), *results]
    return [x for x in dict.fromkeys(used) if x.op.block is not block]


@op(
    "Recall",
    shape=lambda op: op.attrs["source"].shape,
    dtype=lambda op: op.attrs["source"].dtype.base_dtype,
    value=lambda op: partial_value(op.attrs["source"]),
)
def lower_recall(b: Lowering, history: History, index: Value, count: Value, *, source: Tensor) -> Any:
    if history.element is None:
        # What only waits for a branch that never runs has nothing to wait for: see `Recaller.operation`.
        if source.op.type == "Const":
            return b.constant(source.op.attrs["value"])
        if "regions" in source.op.attrs and source.value_index >= len(source.op.attrs["types"]):
            return history
        raise b.error(errors.InvalidArgumentError, f"{source.name} is needed, but its branch or loop did not run")
    return history.recall(b, b.as_dims(index, 0)[0])


@gradient("Recall")
def recall_gradient(op: Operation, grad: Tensor) -> list[Tensor | None]:
    return [gradient_lists.put(grad, *op.inputs[1:]), None, None]
