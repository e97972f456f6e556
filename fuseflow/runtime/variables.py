"""The values of one session's variables, and its other state."""

from __future__ import annotations

import os
import threading
import time
import weakref
from collections.abc import Iterable, Set
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.frontend.graph.tensor import Operation
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.ir import deadlines
from fuseflow.ir.executable import Executable

if TYPE_CHECKING:
    from fuseflow.runtime.devices.constraints import PartitionedStep
    from fuseflow.runtime.devices.devices import Devices

HANDOVER_SECONDS = 1e-4  # about what a waiting thread needs to wake, and take a lock that has been let go

_stores: weakref.WeakSet[VariableStore] = weakref.WeakSet()


def on_host(array: Any) -> Any:
    """The array itself, or a copy if it is on a GPU."""
    return array.to_host() if hasattr(array, "to_host") else array


class Turns:
    """What the runs on one set of variables share: the lock of those that must not overlap, and counts of changes."""

    def __init__(self) -> None:
        self.layout = 0  # grows whenever a variable appears, or changes shape or device: steps rely on those
        self.replacements = 0  # grows whenever a variable is given another array
        self.forget_threads()

    def forget_threads(self) -> None:
        self.lock, self._waiting = threading.RLock(), set[int]()

    def wait(self, obeys_deadline: bool) -> None:
        """Takes the lock."""
        seconds = deadlines.seconds_left() if obeys_deadline else None
        self._waiting.add(thread := threading.get_ident())
        try:
            if not self.lock.acquire(timeout=-1 if seconds is None else seconds):
                raise deadlines.timed_out()
        finally:
            self._waiting.discard(thread)

    def give_way(self) -> None:
        """Lets those who wait for the lock have it first. A lock is not fair, so letting go is not enough."""
        if self._waiting:
            self.lock.release()
            time.sleep(HANDOVER_SECONDS)
            self.wait(obeys_deadline=True)

    def __enter__(self) -> None:
        self.wait(obeys_deadline=False)

    def __exit__(self, *exception: object) -> None:
        self.lock.release()


class KeptForms:
    """The forms that steps have made of variables (see `ir/forms.py`), in a table for each variable.

    It takes no lock. A reader gets the table before it reads the variable, and a writer drops the table after it has
    written. So a form that was made from a half-written variable ends in a table that no later run will find.
    """

    def __init__(self) -> None:
        self.tables: dict[Operation, tuple[weakref.ref[Any], dict[Any, Any]]] = {}

    def table(self, owner: Operation, array: Any) -> dict[Any, Any]:
        """An empty one if the variable has been given another array."""
        found = self.tables.get(owner)
        if found is None or found[0]() is not array:
            found = self.tables[owner] = weakref.ref(array), {}
        return found[1]

    def drop(self, owners: Set[Operation]) -> None:
        for owner in self.tables.keys() & owners:
            self.tables.pop(owner, None)


class VariableStore:
    is_shared = False  # whether the values are on the tasks of a cluster

    def __init__(self) -> None:
        self.resources = Resources()
        self.arrays: dict[Operation, Any] = {}
        self.turns, self.forms = Turns(), KeptForms()
        self._compiling: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()
        _stores.add(self)

    def compiling(self, what: Any) -> Any:
        """The lock that is held while a step of `what` is compiled; with None, any step."""
        return self._compiling.setdefault(self if what is None else what, threading.RLock())

    def replace(self, values: Iterable[tuple[Operation, Any]]) -> None:
        arrays, turns = self.arrays, self.turns
        for owner, array in values:
            old = arrays.get(owner)
            is_alike = old is not None and old.shape == array.shape and type(old) is type(array)
            arrays[owner] = array
            turns.layout += not is_alike
            turns.replacements += 1

    def remove(self, owner: Operation) -> None:
        """Leaves a variable without a value."""
        self.arrays.pop(owner, None)
        self.forms.drop({owner})
        self.turns.layout += 1

    def partitioned(self, step: PartitionedStep, devices: Devices) -> Executable:
        """What runs a partitioned step on these variables."""
        from fuseflow.runtime.devices.partitions import OnLocalDevices

        return OnLocalDevices(step, self, devices)

    def forget_steps(self) -> None:
        """Makes each call look for its step again."""
        self.turns.layout += 1

    def read(self, owner: Operation) -> np.ndarray:
        """A copy of a variable's value."""
        return np.array(on_host(self.arrays[owner]))

    def advance(self, owner: Operation, amount: Any) -> Any:
        with self.turns:
            before = self.read(owner)
            self.replace([(owner, before + amount)])
            return before


def _forget_other_threads() -> None:
    for store in _stores:
        store.turns.forget_threads()
        store._compiling.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
