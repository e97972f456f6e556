"""The default graph, and the functions that act on it: scopes and collections."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.graph import Graph, default_graphs
from fuseflow.frontend.graph.tensor import Tensor

_global_graph = Graph()


@export("get_default_graph")
def get_default_graph() -> Graph:
    """The graph of this thread's innermost `as_default`, or else the one that all threads share."""
    graphs = default_graphs.items
    return graphs[-1] if graphs else _global_graph


@export("reset_default_graph")
def reset_default_graph() -> None:
    """Replaces the global default graph with an empty one."""
    global _global_graph
    if default_graphs.items:
        raise AssertionError("Do not use tf.reset_default_graph() inside `with graph.as_default()` or `with session`.")
    _global_graph = Graph()


def graph_of(values: Iterable[Any]) -> Graph:
    """The one graph of the tensors, variables and ops among `values` and their lists; with none, the default graph."""
    first, graph = None, None
    pending = list(values)
    while pending:
        value = pending.pop()
        if isinstance(value, (list, tuple)):
            if value and not isinstance(value[0], float):  # long lists of numbers are not worth searching
                pending.extend(value)
        elif isinstance(own := value.op.graph if type(value) is Tensor else getattr(value, "graph", None), Graph):
            if graph is not None and own is not graph:
                raise ValueError(f"{first} must be from the same graph as {value}.")
            first, graph = value, own
    return graph or get_default_graph()


@export("name_scope")
class name_scope:
    """Prefixes the names of new ops, and makes the graph of `values` the default. It yields the prefix."""

    # Nearly every op opens one or two, and a class costs a third of what a generator does.

    def __init__(self, name: str | None, default_name: str | None = None, values: Iterable[Any] | None = None) -> None:
        if default_name is not None and not isinstance(default_name, str):
            raise TypeError(f"default_name must be a string, not {default_name!r}. Was it meant as `values`?")
        self.name, self._values = default_name if name is None else name, values
        self._entered: list[tuple[Graph, str, Any]] = []

    def __enter__(self) -> str:
        if self.name is None and self._values is not None:
            raise ValueError("At least one of name and default_name must be provided.")
        default = get_default_graph()
        graph = default if self._values is None else graph_of(self._values)
        before, scope = graph._enter_name_scope(self.name)
        as_default = None if graph is default else graph.as_default()
        if as_default is not None:
            as_default.__enter__()
        self._entered.append((graph, before, as_default))
        return scope

    def __exit__(self, *error: object) -> None:
        graph, before, as_default = self._entered.pop()
        graph._scopes.name = before
        if as_default is not None:
            as_default.__exit__(None, None, None)


@export("op_scope")
def op_scope(values: Iterable[Any], name: str | None, default_name: str | None = None) -> AbstractContextManager[str]:
    """The old spelling of `name_scope`."""
    return name_scope(name, default_name, values)


@export("control_dependencies")
def control_dependencies(control_inputs: Iterable[Any] | None) -> AbstractContextManager[None]:
    """Makes new ops wait for these ops; None drops all such waits."""
    return get_default_graph().control_dependencies(control_inputs)


@export("init_scope")
def init_scope() -> AbstractContextManager[None]:
    """Builds ops outside any branch, loop body or control dependency."""
    return control_dependencies(None)


@export("device")
def device(device_name_or_function: Any) -> AbstractContextManager[None]:
    """Asks for a device for new ops."""
    return get_default_graph().device(device_name_or_function)


@export("container")
def container(container_name: str) -> AbstractContextManager[str]:
    """`Graph.container` of the default graph."""
    return get_default_graph().container(container_name)


@export("colocate_with")
def colocate_with(op: Any, ignore_existing: bool = False) -> AbstractContextManager[None]:
    """Puts new ops on the same device as `op`."""
    return get_default_graph().colocate_with(op, ignore_existing)


@export("add_to_collection")
def add_to_collection(name: Any, value: Any) -> None:
    """Appends `value` to a collection of the default graph."""
    get_default_graph().add_to_collection(name, value)


@export("add_to_collections")
def add_to_collections(names: Any, value: Any) -> None:
    """Appends `value` to several collections of the default graph."""
    get_default_graph().add_to_collections(names, value)


@export("get_collection")
def get_collection(key: Any, scope: str | None = None) -> list[Any]:
    """A copy of a collection of the default graph, filtered by name if `scope` is given."""
    return get_default_graph().get_collection(key, scope)


@export("get_collection_ref")
def get_collection_ref(key: Any) -> list[Any]:
    """A collection of the default graph itself, which may be changed in place."""
    return get_default_graph().get_collection_ref(key)


@export("executing_eagerly")
def executing_eagerly() -> bool:
    """False: fuseflow always builds graphs."""
    return False


@export(
    "disable_eager_execution",
    "disable_tensor_equality",
    "disable_v2_behavior",
    "disable_v2_tensorshape",
)
def disable_eager_execution() -> None:
    """Asks for TensorFlow 1.x behaviour, which is the only one that fuseflow has."""


disable_v2_behavior = disable_v2_tensorshape = disable_eager_execution
disable_tensor_equality = disable_eager_execution
