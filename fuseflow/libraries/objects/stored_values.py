"""An object's own values, each as the tensors to fetch when saving and the placeholders to feed when restoring."""

from __future__ import annotations

from typing import Any, NamedTuple

from fuseflow.frontend.graph.scopes import init_scope, name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops.basic import placeholder
from fuseflow.frontend.saving.saveables import VARIABLE_VALUE
from fuseflow.frontend.variables.updates import assign
from fuseflow.frontend.variables.variable import Variable

PYTHON_STATE = "py_state"


class Setter(NamedTuple):
    """An op that takes its values from placeholders."""

    op: Any
    feeds: list[Tensor]


def setter_of(variable: Any) -> Setter:
    """Its ops are made once, so setting a variable again does not grow the graph."""
    if "_setter" not in vars(variable):
        with variable.graph.as_default(), init_scope(), name_scope(None):
            value = placeholder(variable.dtype.base_dtype, variable.shape)
            variable._setter = Setter(assign(variable, value, variable.shape.is_fully_defined()).op, [value])
    return variable._setter


class StoredValue:
    """A variable or a SaveableObject, under a key."""

    def __init__(self, source: Any, key: str) -> None:
        self.source = source
        self._setter: Any = None
        is_variable = isinstance(source, Variable)
        self.full_name = source.op.name if is_variable else ""
        self.tensors = {key: source} if is_variable else {spec.name: spec.tensor for spec in source.specs}

    def setter(self) -> Setter:
        if isinstance(self.source, Variable):
            return setter_of(self.source)
        if self._setter is None:
            tensors = list(self.tensors.values())
            with tensors[0].graph.as_default(), init_scope(), name_scope(None):
                feeds = [placeholder(x.dtype.base_dtype, x.shape) for x in tensors]
                self._setter = Setter(self.source.restore(feeds, None), feeds)
        return self._setter


def attributes_of(holder: Any) -> dict[str, Any]:
    """By name, an object's variables and its makers of SaveableObjects."""
    if isinstance(holder, Variable):
        return {VARIABLE_VALUE: holder}
    gather = getattr(holder, "_gather_saveables_for_checkpoint", None)
    return gather() if gather else {}


def stored_value(holder: Any, name: str, key: str) -> StoredValue:
    """One of `attributes_of(holder)`. A SaveableObject adds ops, so it is made once for each key."""
    source = attributes_of(holder)[name]
    if not callable(source):
        return StoredValue(source, key)
    made = vars(holder).setdefault("_self_stored_values", {})
    if key not in made:
        with init_scope():
            made[key] = StoredValue(source(name=key), key)
    return made[key]
