"""`tf.variable_creator_scope`: functions that stand between a request for a variable and its making."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.scopes import get_collection_ref


def of_graph(kind: Callable[[], Any]) -> Any:
    """The default graph's one object of this kind. A key that is no string keeps it out of the users' collections."""
    holder = get_collection_ref((kind,))
    if not holder:
        holder.append(kind())
    return holder[0]


class _Creators(threading.local):
    open: tuple[Callable[..., Any], ...] = ()


@export("variable_creator_scope")
@contextmanager
def variable_creator_scope(variable_creator: Callable[..., Any]) -> Iterator[None]:
    """Within it, a new variable is whatever `variable_creator(next_creator, **arguments)` gives.

    The innermost creator is asked first. The last `next_creator` makes a variable from `tf.Variable`'s arguments.
    """
    if not callable(variable_creator):
        raise TypeError(f"variable_creator_scope needs a function, not {variable_creator!r}")
    creators = of_graph(_Creators)
    outer = creators.open
    creators.open = inner = (*outer, variable_creator)
    try:
        yield
        if creators.open is not inner:
            raise RuntimeError("Improper nesting of variable_creator_scope: one is left while an inner one is open")
    finally:
        creators.open = outer


def through_creators(make: Callable[..., Any]) -> Callable[..., Any]:
    """`make`, behind the creators that are open in this thread. With none, it is `make` itself."""
    for creator in of_graph(_Creators).open:
        make = functools.partial(creator, make)
    return make


class _Defaults:
    use_resource = False


@export("enable_resource_variables")
def enable_resource_variables() -> None:
    """Makes new variables resource variables, unless they or their scopes say otherwise."""
    _Defaults.use_resource = True


@export("disable_resource_variables")
def disable_resource_variables() -> None:
    """Makes new variables reference variables, as they are at the start."""
    _Defaults.use_resource = False


@export("resource_variables_enabled")
def resource_variables_enabled() -> bool:
    return _Defaults.use_resource
