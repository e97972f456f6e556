"""How a dense op's function comes to take ragged tensors: it fails to convert one, and only then looks for them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def has_ragged(arguments: Iterable[Any]) -> bool:
    """Whether any of these, or any item of a list among them, is a ragged tensor or the value of one."""
    items = (item for x in arguments for item in (x if isinstance(x, list | tuple) else [x]))
    return any(getattr(type(item), "_is_ragged", False) for item in items)


def on_elements(function: Callable[..., Any], operands: Iterable[Any]) -> Any:
    """An elementwise function of operands of which some are ragged."""
    from fuseflow.frontend.ragged.elementwise import apply_elementwise

    return apply_elementwise(function, list(operands))


def or_ragged(version: str) -> Callable[[F], F]:
    """Decorates a function whose ragged arguments go to a version that `ragged/dispatch.py` has under this name."""

    def decorate(function: F) -> Any:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                return function(*args, **kwargs)
            except (TypeError, ValueError):
                if not has_ragged([*args, *kwargs.values()]):
                    raise
            from fuseflow.frontend.ragged.dispatch import dispatch

            return dispatch(version, function, args, kwargs)

        return call

    return decorate
