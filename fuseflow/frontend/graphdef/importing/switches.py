"""Switch nodes that are no part of a whole cond with two branches.

Grappler folds some of a cond on a constant and leaves the rest, and `extract_sub_graph` may cut a cond short. Such a
Switch starts no branch here. It passes its input on, and whatever uses one of its outputs waits for a check of the
predicate. The check stays even for a constant, since any tensor of an imported graph may be fed.

TensorFlow 2 writes a `switch_case` with `_SwitchN`, which becomes a tree of conds.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import partial

from fuseflow.frontend.graph.registry import declare, on_import
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.walks import in_order
from fuseflow.frontend.graphdef.importing.nesting import (
    ENTER,
    EXIT,
    MERGE,
    NEXT_ITERATION,
    SWITCH,
    UNSTRUCTURED,
    Nesting,
    Side,
    TooDeep,
    sources_of,
)
from fuseflow.frontend.graphdef.importing.node_passes import origin
from fuseflow.frontend.graphdef.nodes import Node, Port
from fuseflow.frontend.ops.basic import constant

UNMERGED = "_UnmergedSwitch"
MAX_CASES = 4096  # each branch costs nodes, and a few bytes can ask for a million

declare("_SwitchN", signature="T int32 -> outputs=num_outs*T; num_outs:int")


def nesting_of(nodes: dict[str, Node]) -> Nesting:
    """The nesting of the nodes, once the Switch nodes without a cond are out of the way."""
    for node in nodes.values():
        is_alone = node.type in MERGE and len(node.inputs) == 1 and not node.problem
        if is_alone and nodes[node.inputs[0].node].type not in (*ENTER, *NEXT_ITERATION):
            node.type, node.attrs = "_Chosen", {"index": 0}
    constants = {node: value for node in nodes.values() if (value := _constant_side(nodes, node)) is not None}
    try:
        nesting = Nesting(nodes)
        is_folded = _is_partly_folded(nesting, constants)
    except TooDeep:  # with no Merge to end it, each branch seems to be inside the one before
        is_folded = True
    if is_folded:
        _fold(nodes, constants)
        nesting = Nesting(nodes)
    stray = {node for node in nesting.misfits if node.type in MERGE}
    if unmerged := _unmerged(nesting):
        for node in unmerged:
            node.type = UNMERGED
        nesting = Nesting(nodes)
    for node in nesting.misfits | (stray - nesting.predicates.keys()):
        node.problem = node.problem or UNSTRUCTURED
    return nesting


def _constant_side(nodes: Mapping[str, Node], node: Node) -> int | None:
    """The output that a Switch on a constant takes."""
    if node.type not in SWITCH or node.problem:
        return None
    source = origin(nodes, node.inputs[1])
    if source.type != "Const" or source.problem:
        return None
    value = source.attrs["value"]
    return int(value) if value.dtype == bool and not value.ndim else None


def _unmerged(nesting: Nesting) -> list[Node]:
    """The Switch nodes on a predicate for which there is no Merge, and from whose branches no gradient recalls."""
    kept = {predicate for node, predicate in nesting.predicates.items() if node.type in MERGE}
    recalled = (nesting.context_of(*port) for node in nesting.order for port in node.uses)
    kept |= {step.predicate for context in recalled for step in context if isinstance(step, Side)}
    return [node for node, predicate in nesting.predicates.items() if predicate not in kept]


def _loose_ends(nesting: Nesting) -> list[Node]:
    """The nodes that nothing uses, but for those that any cond or loop may leave over."""
    nodes, used = nesting.nodes, {name for node in nesting.order for name in node.sources}

    def is_left_over(node: Node) -> bool:
        is_pivot = node.type == "Identity" and nesting.is_pivot(nodes[node.inputs[0].node])
        return is_pivot or node.type in EXIT or node.type.startswith("_")

    return [node for node in nesting.order if node.name not in used and not is_left_over(node)]


def _is_partly_folded(nesting: Nesting, constants: Mapping[Node, int]) -> bool:
    """Whether the Switch nodes on constants fail to form conds. Whole ones stay, so that the constants can be fed."""
    taken = {nesting.predicates[node]: bool(side) for node, side in constants.items() if node in nesting.predicates}
    if not taken:
        return False
    sides = {Side(*item) for item in taken.items()}
    has_no_way_out = any(not sides.isdisjoint(nesting.contexts[node]) for node in _loose_ends(nesting))
    steps = {step for node in nesting.misfits for port in node.inputs for step in nesting.context_of(*port)}
    steps |= {step for node in nesting.misfits for name in node.controls for step in nesting.context_of(name)}
    is_misfit = any(isinstance(step, Side) and step.predicate in taken for step in steps)
    return has_no_way_out or is_misfit or not constants.keys().isdisjoint(_unmerged(nesting))


def _fold(nodes: dict[str, Node], constants: Mapping[Node, int]) -> None:
    """Takes the Switch nodes on constants out of their conds. A Merge that is left with one live input takes that."""
    dead: dict[Port | str, Node] = {}  # the outputs and the nodes that never run, each with the Switch that says so
    for node in in_order(list(nodes.values()), partial(sources_of, nodes), lambda node: node.name):
        causes = {port: dead.get(port.node) or dead.get(port) for port in node.inputs}
        if node.type not in MERGE:
            if cause := next(filter(None, [*causes.values(), *map(dead.get, node.controls)]), None):
                dead[node.name] = cause
            elif node in constants:
                dead[Port(node.name, 1 - constants[node])] = node
            continue
        inputs = [port for port in node.inputs if nodes[port.node].type not in NEXT_ITERATION]
        live, killers = [port for port in inputs if not causes[port]], list(filter(None, causes.values()))
        if killers and not live:
            dead[node.name] = killers[0]
        elif len(live) == 1 and inputs == node.inputs and not node.problem:
            node.type, node.attrs, node.inputs = "_Chosen", {"index": inputs.index(live[0])}, live
            node.controls = [name for name in node.controls if name not in dead]  # a Merge waits for no dead node
            node.controls += [_check_of(nodes, switch, constants[switch]) for switch in dict.fromkeys(killers)]
    for node in constants:
        node.type = UNMERGED


def _check_of(nodes: dict[str, Node], switch: Node, side: int) -> str:
    """The name of a node that fails unless the Switch takes this side."""
    name, predicate = f"{switch.name}/_taken", switch.inputs[1]
    if name not in nodes:
        nodes[f"{name}/Switch"] = Node(f"{name}/Switch", UNMERGED, [predicate, predicate])
        nodes[name] = Node(name, "Identity", [Port(f"{name}/Switch", side)])
    return name


@on_import("_Chosen")
def _chosen(node: Node, x: Tensor) -> Operation:
    """A Merge that can take only one of its inputs."""
    return node.as_op("IdentityN", [x, constant(node.attrs["index"])])


# Cases


def bisect_cases(nodes: dict[str, Node], wanted: Collection[Port]) -> None:
    """Makes each _SwitchN a tree of Switch nodes, and each Merge of over two branches a tree of the same form."""
    cases = [node for node in nodes.values() if node.type == "_SwitchN" and not node.problem]
    if not cases:
        return
    used = {*wanted, *(port for node in nodes.values() for port in node.inputs)}
    tests: dict[tuple[Port, int], Port] = {}
    leaves: dict[Port, Port] = {}

    def added(name: str, op_type: str, inputs: list[Port], **attrs: int) -> Port:
        while name in nodes:
            name += "_"
        nodes[name] = Node(name, op_type, inputs, attrs=attrs)
        return Port(name, 0)

    def split(case: Node, x: Port, outputs: range) -> None:
        if len(outputs) < 2:
            leaves.update((Port(case.name, i), x) for i in outputs)
            return
        half, index = len(outputs) // 2, case.inputs[1]
        if (index, limit := outputs[half]) not in tests:
            tests[index, limit] = added(f"{case.name}/below_{limit}", "_IsBelow", [index], limit=limit)
        switch = added(f"{case.name}/at_{limit}", "Switch", [x, tests[index, limit]]).node
        nodes[switch].controls = list(case.controls)
        split(case, Port(switch, 1), outputs[:half])
        split(case, Port(switch, 0), outputs[half:])

    def halves(name: str, inputs: list[Port]) -> list[Port]:
        parts = inputs[: len(inputs) // 2], inputs[len(inputs) // 2 :]
        return [part[0] if len(part) == 1 else added(f"{name}/part", "Merge", halves(name, part)) for part in parts]

    for node in [node for node in nodes.values() if node.type in MERGE and len(node.inputs) > 2]:
        if not node.problem and Port(node.name, 1) not in used:
            node.inputs, node.attrs["N"] = halves(node.name, node.inputs), 2
    for case in cases:
        if case.attrs["num_outs"] > MAX_CASES:
            case.problem = f"more than {MAX_CASES} branches are not supported"
            continue
        split(case, case.inputs[0], range(case.attrs["num_outs"]))
        case.type, case.attrs, case.anchors, case.inputs = "NoOp", {}, [port.node for port in case.inputs], []
    for node in nodes.values():
        for i, port in enumerate(node.inputs):
            for _ in cases:  # a case of one branch passes on its input, which may be another's output
                if port not in leaves:
                    break
                node.inputs[i] = port = leaves[port]


@on_import("_IsBelow")
def _is_below(node: Node, index: Tensor) -> Tensor:
    """An index that is out of range, on either side, takes the last branch."""
    return (index >= 0) & (index < node.attrs["limit"])
