"""The graph of objects below a root: its edges, the optimizers' slots, and the keys that those give to values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.train.optimizer import Optimizer
from fuseflow.frontend.variables.templates import Template
from fuseflow.frontend.variables.variable import Variable
from fuseflow.libraries.objects.trackable import Trackable, is_container, is_trackable


def children_of(holder: Any) -> dict[str, Any]:
    """What an object depends on, by name."""
    if isinstance(holder, Trackable):
        return dict(holder._checkpoint_dependencies)
    if isinstance(holder, list):
        return {str(index): item for index, item in enumerate(holder) if is_trackable(item)}
    if is_container(holder):
        return {key: item for key, item in holder.items() if isinstance(key, str) and is_trackable(item)}
    if isinstance(holder, Optimizer):
        graph = get_default_graph()
        return dict(sorted((name, x) for (name, home), x in holder._non_slot_dict.items() if home is graph))
    return _of_template(holder) if isinstance(holder, Template) else {}


def _of_template(template: Template) -> dict[str, Any]:
    prefix = template.variable_scope_name or ""
    inner = {each.variable_scope_name or "": each for each in template.inner_templates}
    children: dict[str, Any] = {}
    for variable in template.first_variables:
        scope = next((scope for scope in inner if variable.name.startswith(scope)), None)
        name, child = (variable.op.name, variable) if scope is None else (scope[:-1], inner[scope])
        children[name.removeprefix(prefix)] = child
    return children


def slot_of(optimizer: Any, variable: Any, name: str) -> Any:
    """The slot, or None if it has not been made. Keras's optimizers raise where those of `tf.train` give None."""
    try:
        return optimizer.get_slot(variable, name)
    except KeyError:
        return None


def escaped(name: str) -> str:
    """A name as a step of a key. A full stop starts the steps that are no attributes, such as ".ATTRIBUTES"."""
    return name.replace(".", "..").replace("/", ".S")


class Slot(NamedTuple):
    """An optimizer's slot, by the numbers of nodes."""

    optimizer: int
    variable: int
    name: str
    slot: int


class ObjectGraph:
    """All that a root leads to, numbered breadth first, so that each object's path is its shortest. Slots come last."""

    def __init__(self, root: Any) -> None:
        self.objects: list[Any] = []
        self.paths: list[str] = []
        self.children: list[dict[str, int]] = []
        self._numbers: dict[int, int] = {}
        self._add(root, "")
        for holder, path, edges in zip(self.objects, self.paths, self.children):  # the lists grow meanwhile
            for name, child in children_of(holder).items():
                edges[name] = self._add(child, f"{path}/{escaped(name)}" if path else escaped(name))
        self.slots = list(self._find_slots())

    def _add(self, item: Any, path: str) -> int:
        if id(item) not in self._numbers:
            self._numbers[id(item)] = len(self.objects)
            self.objects.append(item)
            self.paths.append(path)
            self.children.append({})
        return self._numbers[id(item)]

    def _find_slots(self) -> Iterator[Slot]:
        variables = [(number, x) for number, x in enumerate(self.objects) if isinstance(x, Variable)]
        for owner, optimizer in list(enumerate(self.objects)):
            for name in optimizer.get_slot_names() if hasattr(type(optimizer), "get_slot_names") else ():
                for number, variable in variables:
                    if (slot := slot_of(optimizer, variable, name)) is not None:
                        path = f"{self.paths[number]}/.OPTIMIZER_SLOT/{self.paths[owner]}/{escaped(name)}"
                        yield Slot(owner, number, name, self._add(slot, path))

    def key(self, number: int, attribute: str) -> str:
        return f"{self.paths[number]}/.ATTRIBUTES/{escaped(attribute)}"

    def check_names(self) -> None:
        """Raises if something would go unsaved for want of a name."""
        for holder, path in zip(self.objects, self.paths):
            for key, item in holder.items() if isinstance(holder, dict) else ():
                if not isinstance(key, str) and _holds_objects(item):
                    raise ValueError(
                        f"Cannot save the dictionary {path!r}: it has {item!r} under the non-string key {key!r}"
                    )


def _holds_objects(value: Any) -> bool:
    if is_container(value):
        return any(map(_holds_objects, value.values() if isinstance(value, dict) else value))
    return is_trackable(value)


def list_objects(root_trackable: Any) -> list[Any]:
    """All the objects that a checkpoint of this one would hold, itself and the slots included."""
    return ObjectGraph(root_trackable).objects
