"""`arg_scope`: default keyword arguments for chosen functions, within a `with` block."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast

from fuseflow.exports import export

Scope = dict[str, dict[str, Any]]  # the defaults of each function, by its key

_current: ContextVar[Scope] = ContextVar("arg_scope")


@export("contrib.framework.current_arg_scope")
def current_arg_scope() -> Scope:
    """The defaults in force, which `arg_scope` can enter again."""
    return _current.get({})


@export("contrib.framework.has_arg_scope")
def has_arg_scope(func: Any) -> bool:
    """Whether `func` was decorated with `add_arg_scope`."""
    return hasattr(func, "_key_op")


@export("contrib.framework.arg_scoped_arguments")
def arg_scoped_arguments(func: Any) -> tuple[str, ...]:
    """The names of the arguments of `func` that have defaults."""
    return tuple(p.name for p in inspect.signature(func).parameters.values() if p.default is not p.empty)


@export("contrib.framework.add_arg_scope")
def add_arg_scope(func: Callable[..., Any]) -> Callable[..., Any]:
    """Lets `arg_scope` give defaults to `func`."""
    key = getattr(func, "_key_op", str(func))

    @functools.wraps(func)
    def with_defaults(*args: Any, **kwargs: Any) -> Any:
        return func(*args, **{**current_arg_scope().get(key, {}), **kwargs})

    cast(Any, with_defaults)._key_op = key
    return with_defaults


@export("contrib.framework.arg_scope")
@contextmanager
def arg_scope(list_ops_or_scope: Any, **kwargs: Any) -> Iterator[Scope]:
    """Gives these functions these keyword arguments by default, or enters a scope that an earlier call yielded."""
    if isinstance(list_ops_or_scope, dict):
        if kwargs:
            raise ValueError("When attempting to re-use a scope by supplying a dictionary, kwargs must be empty.")
        scope = dict(list_ops_or_scope)
    elif isinstance(list_ops_or_scope, list | tuple):
        scope = dict(current_arg_scope())
        for function in list_ops_or_scope:
            if not has_arg_scope(function):
                raise ValueError(f"{getattr(function, '__name__', function)} is not decorated with @add_arg_scope")
            scope[function._key_op] = {**scope.get(function._key_op, {}), **kwargs}
    else:
        raise TypeError(f"arg_scope needs a list of functions, or a scope to enter again, not {list_ops_or_scope!r}")
    token = _current.set(scope)
    try:
        yield scope
    finally:
        _current.reset(token)
