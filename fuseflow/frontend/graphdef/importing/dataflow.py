"""Rebuilds Switch, Merge, Enter and Exit nodes as If and While ops, given the nesting of the nodes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fuseflow.frontend.control.blocks import Body
from fuseflow.frontend.control.cond_lowering import Branch, Conditional
from fuseflow.frontend.control.loop_lowering import Loop, loop_variable
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graphdef.importing.nesting import (
    ENTER,
    EXIT,
    MERGE,
    NEXT_ITERATION,
    UNSTRUCTURED,
    Frame,
    Side,
    Unit,
    nodes_of,
)
from fuseflow.frontend.graphdef.nodes import Node, Port
from fuseflow.frontend.ops.arrays.arguments import of_rank
from fuseflow.frontend.ops.basic import constant, identity

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.importing.importer import Importer


class Blocks:
    """Makes the nodes of one graph or function, block by block. A block's depth is the length of its context."""

    def __init__(self, importer: Importer) -> None:
        self.importer, self.nesting = importer, importer.nesting
        self.graph, self.recaller = importer.shared.graph, importer.shared.recaller

    def build(self, units: Sequence[Unit], depth: int) -> None:
        """Nodes of branches are put off until something needs them, and those on one predicate then form one If."""
        waiting: defaultdict[Port, list[Unit]] = defaultdict(list)
        predicate_of: dict[Node, Port] = {}

        def finish(predicate: Port) -> None:
            self._cond(predicate, finished := waiting.pop(predicate), depth)
            for node in (node for unit in finished for node in nodes_of(unit)):
                del predicate_of[node]

        for unit in units:
            own = side.predicate if (side := self._side(unit, depth)) else self._joins(unit, depth)
            for source in (x for node in nodes_of(unit) for x in self.nesting.sources(node)) if waiting else ():
                if source in predicate_of and (predicate_of[source] != own or self._joins(source, depth)):
                    finish(predicate_of[source])
            if own is not None:
                waiting[own].append(unit)
                predicate_of |= dict.fromkeys(nodes_of(unit), own)
            elif isinstance(unit, Frame):
                self._loop(unit, depth)
            else:
                self.importer.make(unit)
        for predicate in list(waiting):
            finish(predicate)

    def _side(self, unit: Unit, depth: int) -> Side | None:
        context = unit.context if isinstance(unit, Frame) else self.nesting.contexts[unit]
        return step if len(context) > depth and isinstance(step := context[depth], Side) else None

    def _joins(self, unit: Unit, depth: int) -> Port | None:
        """The predicate, if this is the Merge of a cond in the block at this depth."""
        if isinstance(unit, Node) and unit.type in MERGE and self._side(unit, depth) is None:
            return self.nesting.predicates.get(unit)
        return None

    def _result(self, port: Port) -> Tensor:
        """A tensor that leaves a block, after whatever its Switch or Enter waited for."""
        with self.graph.control_dependencies(waits := self.importer.waits_of([port])):
            return identity(self.importer.tensor(port)) if waits else self.importer.tensor(port)

    def _cond(self, predicate: Port, units: list[Unit], depth: int) -> None:
        importer, branches = self.importer, []
        merges = [unit for unit in units if isinstance(unit, Node) and self._joins(unit, depth)]
        counted = [merge for merge in merges if Port(merge.name, 1) in importer.used]
        with self.graph.name_scope(f"{importer.names[(merges or units)[0].name]}/"):
            for side in (Side(predicate, True), Side(predicate, False)):
                with self.graph.building(block := Body()):
                    self.build([unit for unit in units if self._side(unit, depth) == side], depth + 1)
                    taken = {x: int(self.nesting.context_of(*x.inputs[1])[-1] == side) for x in merges}
                    results = [self._result(merge.inputs[taken[merge]]) for merge in merges]
                    branches.append(Branch(block, results + [constant(taken[merge]) for merge in counted]))
            for merge, x, y in zip(merges, branches[0].results, branches[1].results):
                merge.problem = None if x.dtype.base_dtype is y.dtype.base_dtype else "its inputs differ in dtype"
            self.recaller.closed(holder := Conditional(self._result(predicate), *branches))
        positions = dict(zip(counted, holder.op.outputs[len(merges) :]))
        for merge, output in zip(merges, holder.op.outputs):
            importer.name_results(merge, [output, positions[merge]] if merge in positions else [output])

    def _loop(self, frame: Frame, depth: int) -> None:
        importer, nodes = self.importer, self.nesting.nodes
        own = [node for node in frame.nodes if len(self.nesting.contexts[node]) == depth + 1 and not node.problem]
        merges, exits = [x for x in own if self.nesting.is_loop_variable(x)], [x for x in own if x.type in EXIT]
        enters, tests = [x for x in own if x.type in ENTER], [x for x in own if x.type == "LoopCond"]
        edges = {x: sorted(x.inputs, key=lambda port: nodes[port.node].type in NEXT_ITERATION) for x in merges}
        if len(tests) != 1 or any(len(ports) != 2 or nodes[ports[0].node] not in enters for ports in edges.values()):
            for node in exits:
                importer.give_up(node, UNSTRUCTURED, [])
            return

        for enter in enters:
            importer.make(enter)
        initial = {merge: self._result(start) for merge, (start, _) in edges.items()}
        with self.graph.name_scope(f"{importer.names[tests[0].name].rpartition('/')[0] or 'while'}/"):
            with self.recaller.loop_body() as body:
                variables = {merge: self._variable(merge, x) for merge, x in initial.items()}
                carried = [merge for merge in merges if variables[merge] is not initial[merge]]
                made = {*enters, *merges, *exits}
                self.build(self.nesting.units((node for node in frame.nodes if node not in made), depth + 1), depth + 1)
                predicate = self._result(Port(tests[0].name, 0))
                results = [self._result(edges[merge][1]) for merge in carried]
                counters = [] if body.counter is None else [body.counter]
                results += [counter + 1 for counter in counters]
            starts = [initial[merge] for merge in carried] + [constant(0) for _ in counters]
            loop = Loop(body.block, starts, [variables[merge] for merge in carried] + counters, predicate, results)
        self.recaller.closed(loop)
        final = dict(zip(loop.variables, loop.final))
        for node in exits:
            x = importer.raw(node.inputs[0])
            while x.op.type == "Identity" and x.op.block is body.block:
                x = x.op.inputs[0]
            if x in final:
                importer.name_results(node, [final[x]])
            elif x in variables.values():
                importer.alias(node, [x], [loop.op])
            else:
                importer.give_up(node, UNSTRUCTURED, [])

    def _variable(self, merge: Node, initial: Tensor) -> Tensor:
        """What a loop's Merge stands for. A variable that is passed from one iteration to the next stays itself."""
        x = initial
        if not (initial.dtype._is_ref_dtype and (merge.type == "RefMerge" or merge.attrs.get("T") == "resource")):
            x = loop_variable(initial.dtype, of_rank(initial.shape.rank))
            self.importer.set_shapes(merge, [x])
        self.importer.alias(merge, [x])
        return x
