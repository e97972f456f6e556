"""A graph as a tree of boxes: ops within name scopes. Each edge belongs to the smallest scope that holds both ends."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fuseflow.frontend.graph.tensor import Operation, Tensor

MAX_DEPTH = 24  # of scopes. The rest of a name is its op's label
MAX_CHILDREN = 100  # a scope with more, such as a flat graph, is cut into runs of consecutive ones
RUN_LENGTH, MAX_RUNS = 50, 16
MAX_DISSOLVED = 3  # scopes within one that is only their prefix
MAX_CONTROL_EDGES = 3  # into one box. An initialiser waits for everything, and its edges would hide the rest
MAX_INLINE_CONSTANT = 8  # elements of a constant that is shown as part of its only user


@dataclass(eq=False)
class Box:
    """An op, or a scope if it has children."""

    name: str
    label: str
    op: Operation | None = None
    children: list[Box] = field(default_factory=list)
    parent: Box | None = None
    number: int = 0
    size: int = 1  # in ops
    kernels: Counter[int] = field(default_factory=Counter)  # how many of its ops each holds
    devices: Counter[str] = field(default_factory=Counter)
    edges: dict[tuple[Box, Box], bool] = field(default_factory=dict)  # between children; False for control alone
    imports: dict[Box, str] = field(default_factory=dict)  # the ops beyond its parent that it reads, with short names

    def walk(self) -> Iterator[Box]:
        yield self
        for child in self.children:
            yield from child.walk()

    def path(self) -> list[Box]:
        """The boxes from the root down to this one."""
        return [*self.parent.path(), self] if self.parent else [self]

    @property
    def parameter(self) -> Operation | None:
        """The variable or constant that this scope is named after, and is there to initialise and read."""
        own = (child.op for child in self.children if child.op and child.name == self.name)
        return next((op for op in own if op.type in ("VariableV2", "VarHandleOp", "Const")), None)

    @property
    def only_holds_parameters(self) -> bool:
        return bool(self.parameter or self.children and all(child.only_holds_parameters for child in self.children))


class Outline:
    def __init__(
        self,
        ops: Iterable[Operation],
        kernels: Mapping[str, Iterable[int]],
        devices: Mapping[str, str],
        title: str,
        reasons: Sequence[Sequence[str]] = (),
    ) -> None:
        self.reasons = reasons
        ops = sorted(ops, key=lambda op: op.index)
        self.sources = _sources(ops)
        inline = _inline_constants(self.sources)
        self.box_of = {op: Box(op.name, "", op) for op in ops if op not in inline}
        for op, box in self.box_of.items():
            box.size += len(inline.intersection(x.op for x in self.sources[op]))
            box.kernels.update(set(kernels.get(op.name, ())))
            box.devices.update(filter(None, [devices.get(op.name, op.device)]))
        named = [(op.name.split("/", MAX_DEPTH), box) for op, box in self.box_of.items()]
        self.root = _scope("", title, _children(named, 0))
        self.boxes = list(self.root.walk())
        for number, box in enumerate(self.boxes):
            box.number = number
        self._connect()

    def _connect(self) -> None:
        paths = {op: box.path() for op, box in self.box_of.items()}
        for op, path in paths.items():
            reads = dict.fromkeys(op.control_inputs, False) | {x.op: True for x in self.sources[op]}
            for source, is_data in reads.items():
                if source in paths:
                    _link(paths[source], path, is_data)
        for scope in self.boxes:
            waits = Counter(user for (_, user), is_data in scope.edges.items() if not is_data)
            scope.edges = {
                e: is_data for e, is_data in scope.edges.items() if is_data or waits[e[1]] <= MAX_CONTROL_EDGES
            }

    def unfolded(self, depth: int | None, most_boxes: int) -> set[Box]:
        """The scopes of the first `depth` levels, or else of as many whole levels as show `most_boxes` at most."""
        scopes, level, shown = {self.root}, [self.root], len(self.root.children)
        for _ in range(len(self.boxes) if depth is None else depth):
            level = [box for scope in level for box in scope.children if box.children]
            if depth is None:
                level = [scope for scope in level if not scope.only_holds_parameters]
                shown += sum(len(scope.children) for scope in level)
            if not level or (depth is None and shown > most_boxes):
                break
            scopes.update(level)
        return scopes


def _sources(ops: Sequence[Operation]) -> dict[Operation, Sequence[Tensor]]:
    """What each op reads. Data is drawn as flowing through the blocks of a While or an If, and then into that op."""
    sources: dict[Operation, Sequence[Tensor]] = {op: op.inputs for op in ops}
    for op in ops:
        holder = op.attrs.get("regions")
        if holder and op.type == "While":
            sources[op] = [holder.predicate, *holder.results]
            sources |= {x.op: [first] for x, first in zip(holder.variables, holder.initial) if x.op in sources}
        elif holder and op.type == "If":
            sources[op] = [holder.predicate, *(x for branch in holder.branches for x in branch.results)]
    return sources


def _inline_constants(sources: Mapping[Operation, Sequence[Tensor]]) -> set[Operation]:
    users = Counter(source for tensors in sources.values() for source in {x.op for x in tensors})
    awaited = {other for op in sources for other in op.control_inputs}
    constants = (op for op in sources if op.type == "Const" and users[op] == 1 and op not in awaited)
    return {op for op in constants if op.attrs["value"].size <= MAX_INLINE_CONSTANT}


def _children(named: Sequence[tuple[list[str], Box]], depth: int) -> list[Box]:
    """The boxes for ops whose names agree in `depth` parts. An op that has a scope's name goes inside it."""
    groups: dict[str | None, list[tuple[list[str], Box]]] = {}
    for parts, box in named:
        groups.setdefault(parts[depth] if depth < len(parts) else None, []).append((parts, box))
    children = []
    for members in groups.values():
        parts, box = members[0]
        if len(members) == 1:
            box.label = "/".join(parts[depth:] or parts[-1:])
            children.append(box)
        elif _is_only_a_prefix(inner := _children(members, depth + 1)):
            for box in inner:
                box.label = f"{parts[depth]}/{box.label}"
            children += inner
        else:
            children.append(_scope("/".join(parts[: depth + 1]), parts[depth], inner))
    return _in_runs(children) if len(children) > MAX_CHILDREN else children


def _is_only_a_prefix(children: Sequence[Box]) -> bool:
    """Whether they are a few scopes with no edge between them. Folded into one box, "attn/in" and "attn/out" would
    make a cycle with the ops that come between the two."""
    if len(children) == 1:
        return True
    if len(children) > MAX_DISSOLVED or any(child.op or child.parameter for child in children):
        return False
    owners = {box.op: child for child in children for box in child.walk() if box.op}
    return all(owners.get(x.op, child) is child for op, child in owners.items() for x in op.inputs)


def _in_runs(boxes: list[Box]) -> list[Box]:
    if len(boxes) <= RUN_LENGTH:
        return boxes
    count = min(MAX_RUNS, -(-len(boxes) // RUN_LENGTH))
    runs = [boxes[len(boxes) * i // count : len(boxes) * (i + 1) // count] for i in range(count)]
    return [_scope(f"{r[0].name} … {r[-1].name}", f"{r[0].label} … {r[-1].label}", _in_runs(r)) for r in runs]


def _scope(name: str, label: str, children: list[Box]) -> Box:
    scope = Box(name, label, children=children, size=sum(child.size for child in children))
    for child in children:
        child.parent = scope
        scope.kernels.update(child.kernels)
        scope.devices.update(child.devices)
    return scope


def _link(source: Sequence[Box], user: Sequence[Box], is_data: bool) -> None:
    """Records an edge between two ops, which are given by their paths."""
    fork = next(i for i, (a, b) in enumerate(zip(source, user)) if a is not b)
    edges, edge = user[fork - 1].edges, (source[fork], user[fork])
    edges[edge] = is_data or edges.get(edge, False)
    for box in user[fork + 1 :] if is_data else ():
        box.imports[source[-1]] = source[-1].name.removeprefix(f"{user[fork - 1].name}/").removesuffix("/read")
