"""Objects that name what they depend on, so that a checkpoint can find their variables.

Users subclass these, so the underscored methods have TensorFlow's names. Lists and dictionaries stay as they are:
their items are looked at when a checkpoint is written or matched.
"""

from __future__ import annotations

import abc
import functools
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.train.optimizer import Optimizer
from fuseflow.frontend.variables.templates import Template
from fuseflow.frontend.variables.variable import Variable

F = TypeVar("F", bound=Callable[..., Any])


class TrackableReference(NamedTuple):
    name: str
    ref: Any


@export("python.training.tracking.data_structures.NoDependency")
class NoDependency:
    """`self.x = NoDependency(value)` sets the attribute to `value`, and leaves it out of checkpoints."""

    def __init__(self, value: Any) -> None:
        self.value = value


def is_container(value: Any) -> bool:
    """As in TensorFlow 1.15, tuples and other mappings are not looked into."""
    return isinstance(value, list) or type(value) in (dict, OrderedDict)


def is_trackable(value: Any) -> bool:
    """Whether a checkpoint can hold this. Tables and iterators say so by having something to save."""
    return (
        isinstance(value, Trackable | Variable | Optimizer | Template)
        or is_container(value)
        or hasattr(type(value), "_gather_saveables_for_checkpoint")
    )


@export("python.training.tracking.base.Trackable")
class Trackable:
    """An object with named dependencies. A subclass need not call a constructor."""

    _setattr_tracking = True

    @property
    def _dependencies(self) -> dict[str, Any]:
        return vars(self).setdefault("_self_dependencies", {})

    @property
    def _restorations(self) -> list[Any]:
        """Those that matched this object while it lacked some of what the checkpoint has for it."""
        return vars(self).setdefault("_self_restorations", [])

    @property
    def _checkpoint_dependencies(self) -> list[TrackableReference]:
        return [TrackableReference(*item) for item in self._dependencies.items()]

    def _lookup_dependency(self, name: str) -> Any:
        return self._dependencies.get(name)

    def _track_trackable(self, trackable: Any, name: str, overwrite: bool = False) -> Any:
        """Makes `trackable` a dependency of this name, and gives it back."""
        if not is_trackable(trackable):
            raise TypeError(f"A checkpoint cannot hold {trackable!r}, which was to be the dependency {name!r}")
        if self._dependencies.get(name, trackable) is not trackable and not overwrite:
            raise ValueError(f"{type(self).__name__} already has another dependency named {name!r}")
        self._dependencies[name] = trackable
        for restoration in list(vars(self).get("_self_restorations", ())):
            restoration.revisit(self)
        return trackable

    def _add_variable_with_custom_getter(
        self,
        name: str,
        shape: Any = None,
        dtype: Any = dtypes.float32,
        initializer: Any = None,
        getter: Any = None,
        overwrite: bool = False,
        **kwargs_for_getter: Any,
    ) -> Any:
        """The variable that `getter` makes, as a dependency of this name."""
        variable = getter(name=name, shape=shape, dtype=dtype, initializer=initializer, **kwargs_for_getter)
        if is_trackable(variable) or not overwrite:
            self._track_trackable(variable, name, overwrite)
        return variable

    def _gather_saveables_for_checkpoint(self) -> dict[str, Any]:
        """This object's own values by name: variables, or functions from a checkpoint's key to a SaveableObject."""
        return {}

    def _no_dependency(self, value: Any) -> Any:
        return NoDependency(value)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_self_restorations"}


@export("python.training.tracking.tracking.AutoTrackable")
class AutoTrackable(Trackable):
    """Depends on each variable, trackable object, list and dictionary that is assigned to an attribute."""

    def __setattr__(self, name: str, value: Any) -> None:
        is_wanted = not isinstance(value, NoDependency)
        super().__setattr__(name, value if is_wanted else value.value)
        if self._setattr_tracking and name != "_setattr_tracking":
            self._attribute_set(name, value if is_wanted else None)

    def _attribute_set(self, name: str, value: Any) -> None:
        if is_trackable(value):
            self._track_trackable(value, name, overwrite=True)
        else:
            self._dependencies.pop(name, None)

    def __delattr__(self, name: str) -> None:
        super().__delattr__(name)
        self._dependencies.pop(name, None)


@contextmanager
def untracked(holder: Trackable) -> Iterator[None]:
    """A context in which the attributes that are set on `holder` do not become dependencies."""
    before, vars(holder)["_setattr_tracking"] = holder._setattr_tracking, False
    try:
        yield
    finally:
        vars(holder)["_setattr_tracking"] = before


@export("python.training.tracking.base.no_automatic_dependency_tracking")
def no_automatic_dependency_tracking(method: F) -> F:
    """Runs a method under `untracked`."""

    @functools.wraps(method)
    def wrapped(self: Trackable, *args: Any, **kwargs: Any) -> Any:
        with untracked(self):
            return method(self, *args, **kwargs)

    return wrapped  # type: ignore[return-value]


@export("train.experimental.PythonState")
class PythonState(Trackable, metaclass=abc.ABCMeta):
    """State that lives in Python, and is kept in a checkpoint as one string. It is restored with no session."""

    @abc.abstractmethod
    def serialize(self) -> str | bytes:
        """The state, to be saved."""

    @abc.abstractmethod
    def deserialize(self, string_value: bytes) -> None:
        """Takes on the state that `serialize` gave."""
