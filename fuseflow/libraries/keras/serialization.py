"""Objects as names and configurations, and the custom objects by which a program adds to the names."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any, Self

from fuseflow.exports import export

_custom_objects: dict[str, Any] = {}


@export("keras.utils.get_custom_objects")
def get_custom_objects() -> dict[str, Any]:
    """The dictionary, to be changed in place, in which every name is looked up before the built-in ones."""
    return _custom_objects


@export("keras.utils.CustomObjectScope")
class CustomObjectScope:
    """A context in which these dictionaries are added to the custom objects."""

    def __init__(self, *args: Mapping[str, Any]) -> None:
        self.custom_objects = args

    def __enter__(self) -> Self:
        self._before = dict(_custom_objects)
        for objects in self.custom_objects:
            _custom_objects.update(objects)
        return self

    def __exit__(self, *exception: object) -> None:
        _custom_objects.clear()
        _custom_objects.update(self._before)


@export("keras.utils.custom_object_scope")
def custom_object_scope(*args: Mapping[str, Any]) -> CustomObjectScope:
    """A context in which these dictionaries are added to the custom objects."""
    return CustomObjectScope(*args)


@export("keras.utils.serialize_keras_object")
def serialize_keras_object(instance: Any) -> Any:
    """An object's class name and configuration, or a function's name."""
    if instance is None:
        return None
    if hasattr(instance, "get_config") and not isinstance(instance, type):
        return {"class_name": type(instance).__name__, "config": instance.get_config()}
    if hasattr(instance, "__name__"):
        return instance.__name__
    raise ValueError(f"Cannot serialize {instance!r}, which has neither a `get_config` nor a `__name__`")


@export("keras.utils.deserialize_keras_object")
def deserialize_keras_object(
    identifier: Any, module_objects: Any = None, custom_objects: Any = None, printable_module_name: str = "object"
) -> Any:
    """Undoes `serialize_keras_object`. The name of a class gives an instance of it."""
    if identifier is None:
        return None
    is_config = isinstance(identifier, dict) and {"class_name", "config"} <= identifier.keys()
    name = identifier["class_name"] if is_config else identifier
    if not isinstance(name, str):
        raise ValueError(f"Could not interpret serialized {printable_module_name}: {identifier!r}")
    custom = _custom_objects | dict(custom_objects or {})
    found = custom[name] if name in custom else module_objects and module_objects.get(name)
    if not callable(found):
        raise ValueError(f"Unknown {printable_module_name}: {name}. If it is your own, pass it in `custom_objects`")
    if not is_config:
        return found() if isinstance(found, type) else found
    with CustomObjectScope(custom):
        if not hasattr(found, "from_config"):
            return found(**identifier["config"])
        if has_arg(found.from_config, "custom_objects"):
            return found.from_config(identifier["config"], custom_objects=custom)
        return found.from_config(identifier["config"])


def resolved(identifier: Any, module_objects: Any, kind: str) -> Any:
    """What the `get` functions give: None and callables as they are, and names and configurations deserialized."""
    if identifier is None or callable(identifier):
        return identifier
    if not isinstance(identifier, str | dict):
        raise ValueError(f"Could not interpret {kind} identifier: {identifier!r}")
    return deserialize_keras_object(identifier, module_objects, printable_module_name=kind)


def has_arg(fn: Any, name: str, accept_all: bool = False) -> bool:
    """Whether a function has this parameter, or with `accept_all` takes any."""
    try:
        parameters = inspect.signature(fn).parameters.values()
    except ValueError:  # some built-in functions have no signature
        return False
    return any(p.name == name or (accept_all and p.kind is p.VAR_KEYWORD) for p in parameters)
