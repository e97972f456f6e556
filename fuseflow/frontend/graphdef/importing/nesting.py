"""Finds the branches and loops that Switch, Merge, Enter and Exit nodes describe.

A node's context lists the branches and frames around it, outermost first. It is the deepest context among its inputs:
a Switch adds a branch and a Merge takes it off, and Enter and Exit do the same for a frame.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from fuseflow.frontend.graph.registry import declare
from fuseflow.frontend.graph.walks import in_order
from fuseflow.frontend.graphdef.nodes import Node, Port

MAX_NESTING = 64  # blocks are built and lowered by recursion on this depth
UNSTRUCTURED = "its Switch and Merge nodes do not have the form of a cond or a while loop"

SWITCH, MERGE, ENTER, EXIT, NEXT_ITERATION = (
    (name, f"Ref{name}") for name in ("Switch", "Merge", "Enter", "Exit", "NextIteration")
)
declare("Switch", "RefSwitch", signature="T bool -> output_false=T output_true=T")
declare("Merge", "RefMerge", signature="N*T -> output=T value_index=int32")
declare("Enter", "RefEnter", signature="T -> T; frame_name:str is_constant=False parallel_iterations=10")
declare("Exit", "RefExit", "NextIteration", "RefNextIteration", signature="T -> T")
declare("LoopCond", signature="bool -> bool")
CONTROL_FLOW = frozenset({*SWITCH, *MERGE, *ENTER, *EXIT, *NEXT_ITERATION, "LoopCond"})


class Side(NamedTuple):
    """A branch: where `predicate` has this value."""

    predicate: Port
    value: bool


Context: TypeAlias = tuple[Side | str, ...]  # a string is the name of a frame


@dataclass(eq=False)
class Frame:
    """All the nodes of one loop, from its Enters to its Exits."""

    name: str
    context: Context  # that of the nodes around it
    nodes: list[Node] = field(default_factory=list)


Unit: TypeAlias = Node | Frame


def nodes_of(unit: Unit) -> list[Node]:
    return unit.nodes if isinstance(unit, Frame) else [unit]


def sources_of(nodes: Mapping[str, Node], node: Node) -> list[Node]:
    """The nodes that must be made before this one."""
    sources = [nodes[name] for name in node.sources]
    return [source for source in sources if source.type not in NEXT_ITERATION] if node.type in MERGE else sources


def _common(contexts: Sequence[Context]) -> Context:
    length = next((i for i, steps in enumerate(zip(*contexts)) if len(set(steps)) > 1), min(map(len, contexts)))
    return contexts[0][:length]


class TooDeep(ValueError):
    """The nodes are inside more conds and loops than can be built."""


class Nesting:
    """The contexts of some nodes. `misfits` are those whose inputs do not fit together as conds and loops."""

    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self.nodes = nodes
        self.contexts: dict[Node, Context] = {}
        self.predicates: dict[Node, Port] = {}  # of each Switch and Merge of a cond
        self._pivots = {node.inputs[0] for node in nodes.values() if self.is_pivot(node)}
        self.order: list[Node] = in_order(list(nodes.values()), self.sources, lambda node: node.name)
        # An Enter may skip the branches around its loop, so a frame is where its deepest Enter is.
        self._frames: dict[Context, Context] = {}  # by the names of the frame and of those around it
        self.is_flat = CONTROL_FLOW.isdisjoint(node.type for node in self.order)
        self.misfits = set[Node]()
        if self.is_flat:
            self.contexts = dict.fromkeys(self.order, ())
        self._has_moved = not self.is_flat
        while self._has_moved:
            self._has_moved, self.misfits, self.predicates = False, set[Node](), {}
            for node in self.order:
                self.contexts[node] = self._place(node)
                if len(self.contexts[node]) > MAX_NESTING:
                    raise TooDeep(*node.error(f"is inside more than {MAX_NESTING} conds and loops").args)

    @staticmethod
    def is_pivot(node: Node) -> bool:
        """Whether it switches a predicate on itself, which gives the ops of a branch something to wait for."""
        return node.type in SWITCH and len(node.inputs) == 2 and node.inputs[0] == node.inputs[1]

    def is_loop_variable(self, node: Node) -> bool:
        return node.type in MERGE and any(self.nodes[port.node].type in NEXT_ITERATION for port in node.inputs)

    def sources(self, node: Node) -> list[Node]:
        return sources_of(self.nodes, node)

    def context_of(self, name: str, output: int | None = None) -> Context:
        """That of an output of a node, or of a control edge from it."""
        node = self.nodes[name]
        if node.type in SWITCH and node in self.predicates and output is not None:
            return (*self.contexts[node], Side(self.predicates[node], output == 1))
        return self.contexts[node][:-1] if node.type in EXIT and self._is_sound(node) else self.contexts[node]

    def _is_sound(self, node: Node) -> bool:
        return not node.problem and node not in self.misfits

    def _predicate(self, port: Port) -> Port:
        """`tf.cond` switches on its predicate once, to make the pivots, and from then on on a copy of it."""
        node = self.nodes[port.node]
        is_copy = node.type == "Identity" and port not in self._pivots and node.inputs[0] in self._pivots
        return node.inputs[0] if is_copy else port

    def _place(self, node: Node) -> Context:
        is_variable = self.is_loop_variable(node)
        inputs = [port for port in node.inputs if not (is_variable and self.nodes[port.node].type in NEXT_ITERATION)]
        contexts = [self.context_of(*port) for port in inputs]
        if node.type in MERGE and len(set(contexts)) > 1:
            return self._place_merge(node, contexts)
        contexts += [self.context_of(name) for name in node.controls + node.anchors]
        context = max(contexts, key=len, default=())
        if any(context[: len(other)] != other for other in contexts):
            self.misfits.add(node)
            return _common(contexts)
        is_in_frame = bool(context) and isinstance(context[-1], str)
        if (is_variable or node.type in (*EXIT, *NEXT_ITERATION, "LoopCond")) and not is_in_frame:
            self.misfits.add(node)
        if not self._is_sound(node):
            return context
        if node.type in SWITCH and self.nodes[node.inputs[1].node].type != "LoopCond":
            self.predicates[node] = self._predicate(node.inputs[1])
        return self._frame((*context, node.attrs["frame_name"])) if node.type in ENTER else context

    def _frame(self, context: Context) -> Context:
        names = tuple(step for step in context if isinstance(step, str))
        if len(context) > len(self._frames.setdefault(names, context)):
            self._frames[names], self._has_moved = context, True
        deepest = self._frames[names]
        return deepest if set(context) <= set(deepest) else context

    def _place_merge(self, node: Node, contexts: list[Context]) -> Context:
        outer = _common(contexts)
        sides = [context[-1] for context in contexts if len(context) == len(outer) + 1]
        predicates = [side.predicate for side in sides if isinstance(side, Side)]
        if len(contexts) == len(predicates) == 2 and predicates[0] == predicates[1] and not node.problem:
            self.predicates[node] = predicates[0]
        else:
            self.misfits.add(node)
        return outer

    def units(self, nodes: Iterable[Node], depth: int) -> list[Unit]:
        """These nodes in an order to make them, with each loop that is deeper than `depth` as one Frame."""
        frames: dict[Context, Frame] = {}
        unit_of: dict[Node, Unit] = {}
        for node in nodes:
            context = self.contexts[node]
            at = next((i for i in range(depth, len(context)) if isinstance(context[i], str)), None)
            if at is None:
                unit_of[node] = node
            else:
                unit_of[node] = frame = frames.setdefault(context[: at + 1], Frame(node.name, context[:at]))
                frame.nodes.append(node)
        if not frames:
            return list(unit_of)

        def before(unit: Unit) -> set[Unit]:
            return {unit_of[x] for node in nodes_of(unit) for x in self.sources(node) if x in unit_of} - {unit}

        return in_order(list(dict.fromkeys(unit_of.values())), before, lambda unit: unit.name)
