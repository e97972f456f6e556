"""The call of a layer that is under way, and what a layer's `call` can be given."""

from __future__ import annotations

import contextvars
import functools
import inspect
from typing import Any, NamedTuple


class Call(NamedTuple):
    layer: Any
    inputs: Any
    training: Any  # which the layers that it calls get too, unless they are given their own


current_call: contextvars.ContextVar[Call | None] = contextvars.ContextVar("call", default=None)


class CallSignature(NamedTuple):
    names: tuple[str, ...]  # of the parameters after the inputs
    takes_any: bool

    def accepts(self, name: str) -> bool:
        return self.takes_any or name in self.names

    def is_positional(self, name: str, args: tuple[Any, ...]) -> bool:
        return name in self.names[: len(args)]

    def given(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return args[self.names.index(name)] if self.is_positional(name, args) else kwargs.get(name)


def _signature(function: Any, skipped: int) -> CallSignature:
    parameters = inspect.signature(function).parameters.values()
    names = [p.name for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    return CallSignature(tuple(names[skipped:]), any(p.kind is p.VAR_KEYWORD for p in parameters))


_of_method = functools.lru_cache(1024)(_signature)


def call_signature(call: Any) -> CallSignature:
    return _of_method(call.__func__, 2) if inspect.ismethod(call) else _signature(call, 1)
