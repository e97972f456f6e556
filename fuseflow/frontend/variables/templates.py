"""`tf.make_template`: a function whose calls all share the variables that the first one makes."""

from __future__ import annotations

import contextvars
import functools
from collections.abc import Callable
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import get_collection, get_collection_ref
from fuseflow.frontend.variables.sharing import VariableScope, variable_scope
from fuseflow.frontend.variables.variable import Variable

_calling: contextvars.ContextVar[Template | None] = contextvars.ContextVar("template", default=None)


class Template:
    """Calls `func` in one variable scope, which reuses its variables from the second call on."""

    def __init__(
        self, name: str, func: Callable[..., Any], create_scope_now: bool, unique_name: str | None, custom_getter: Any
    ) -> None:
        if name is None:
            raise ValueError("The name of a template cannot be None.")
        self.name, self.func = name, func
        self.variable_scope: VariableScope | None = None
        self._new_scope = functools.partial(variable_scope, unique_name, name, custom_getter=custom_getter)
        self._has_variables = False
        self.first_variables: list[Variable] = []  # without the slots that come into its scope later
        self.inner_templates: list[Template] = []  # those that made their variables within this one's call
        if create_scope_now:
            with self._new_scope(auxiliary_name_scope=False) as self.variable_scope:
                pass

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        trainable = get_collection_ref(GraphKeys.TRAINABLE_VARIABLES)
        count, known = len(trainable), self.variable_scope
        with self._new_scope() if known is None else variable_scope(known, reuse=self._has_variables) as scope:
            self.variable_scope = known or scope
            if (outer := _calling.get()) is not None and not (self._has_variables or outer._has_variables):
                outer.inner_templates.append(self)
            token = _calling.set(self)
            try:
                result = self.func(*args, **kwargs)
            finally:
                _calling.reset(token)
        if self._has_variables and len(trainable) > count:
            raise ValueError(
                f"The template {self.name!r} made {trainable[count:]} in a call after the first. "
                "Use tf.get_variable instead of tf.Variable."
            )
        if not self._has_variables:
            self._has_variables = True
            self.first_variables = self.variables
        return result

    @property
    def variable_scope_name(self) -> str | None:
        if self.variable_scope is None:
            return None
        name = self.variable_scope.name
        return name and f"{name.removesuffix('/')}/"

    def _collection(self, key: str) -> list[Variable]:
        return get_collection(key, self.variable_scope_name) if self._has_variables else []

    @property
    def trainable_variables(self) -> list[Variable]:
        return self._collection(GraphKeys.TRAINABLE_VARIABLES)

    @property
    def global_variables(self) -> list[Variable]:
        return self._collection(GraphKeys.GLOBAL_VARIABLES)

    @property
    def local_variables(self) -> list[Variable]:
        return self._collection(GraphKeys.LOCAL_VARIABLES)

    @property
    def non_trainable_variables(self) -> list[Variable]:
        trainable = set(self.trainable_variables)
        return [variable for variable in self.global_variables if variable not in trainable]

    @property
    def variables(self) -> list[Variable]:
        return self.global_variables + self.local_variables

    weights, trainable_weights, non_trainable_weights = variables, trainable_variables, non_trainable_variables


@export("make_template")
def make_template(
    name_: str,
    func_: Callable[..., Any],
    create_scope_now_: bool = False,
    unique_name_: str | None = None,
    custom_getter_: Any = None,
    **kwargs: Any,
) -> Template:
    """`func_`, with `kwargs` bound, wrapped so that `get_variable` makes variables in the first call only."""
    func = functools.partial(func_, **kwargs) if kwargs else func_
    return Template(name_, func, create_scope_now_, unique_name_, custom_getter_)
