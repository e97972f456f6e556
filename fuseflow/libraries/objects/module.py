"""`tf.Module`."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.variables.variable import Variable
from fuseflow.libraries.objects.trackable import AutoTrackable


def camel_to_snake(name: str) -> str:
    """A word starts at each capital that follows a small letter or a digit, or that a small letter follows."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", name).lower()


@export("Module")
class Module(AutoTrackable):
    """A named holder of variables and other modules, which it finds among its attributes."""

    _TF_MODULE_IGNORED_PROPERTIES = frozenset(
        {"_self_dependencies", "_self_restorations", "_self_stored_values", "_self_restored_by"}
    )

    def __init__(self, name: str | None = None) -> None:
        if name is not None and not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name):
            raise ValueError(f"{name!r} is not a valid module name: it must be a Python identifier")
        self._name = camel_to_snake(type(self).__name__) if name is None else name
        with name_scope(self._name) as self._scope_name:
            pass

    @property
    def name(self) -> str:
        return self._name

    @property
    def name_scope(self) -> Any:
        """A context that enters the name scope which the module was made in."""
        return name_scope(self._scope_name)

    @classmethod
    def with_name_scope(cls, method: Callable[..., Any]) -> Callable[..., Any]:
        """Decorates a method to run in the module's name scope."""

        @functools.wraps(method)
        def scoped(self: Module, *args: Any, **kwargs: Any) -> Any:
            with self.name_scope:
                return method(self, *args, **kwargs)

        return scoped

    @property
    def variables(self) -> Any:
        """This module's variables in the order of their attributes' names, and then those of its submodules."""
        return tuple(self._flatten(predicate=lambda x: isinstance(x, Variable)))

    @property
    def trainable_variables(self) -> Any:
        return tuple(self._flatten(predicate=lambda x: isinstance(x, Variable) and x.trainable))

    @property
    def submodules(self) -> tuple[Module, ...]:
        """The modules among the attributes, and theirs in turn."""
        return tuple(self._flatten(predicate=lambda x: isinstance(x, Module)))

    def _flatten(
        self,
        recursive: bool = True,
        predicate: Callable[[Any], Any] | None = None,
        attribute_traversal_key: Callable[[str], Any] | None = None,
        with_path: bool = False,
    ) -> Iterator[Any]:
        """The leaves of the attributes, each once. `with_path` gives pairs, and a leaf once for each path to it."""
        seen = {id(self)}
        pending: list[tuple[tuple[Any, ...], tuple[Module, ...]]] = [((), (self,))]
        while pending:
            start, holders = pending.pop()
            inner = []
            for name in sorted(vars(holders[-1]), key=attribute_traversal_key):
                if name in holders[-1]._TF_MODULE_IGNORED_PROPERTIES:
                    continue
                value = vars(holders[-1])[name]
                for steps, leaf in zip(nest.nesting(False).paths(value), nest.flatten(value)):
                    if not with_path and id(leaf) in seen:
                        continue
                    seen.add(id(leaf))
                    path = (*start, name, *steps)
                    if predicate is None or predicate(leaf):
                        yield (path, leaf) if with_path else leaf
                    if recursive and isinstance(leaf, Module) and not any(leaf is holder for holder in holders):
                        inner.append((path, (*holders, leaf)))
            pending += reversed(inner)
