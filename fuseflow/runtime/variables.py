"""The values of one session's variables, and its other state."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from fuseflow.frontend.resources import Resources
from fuseflow.frontend.tensor import Operation
from fuseflow.ir.executable import Executable

if TYPE_CHECKING:
    from fuseflow.runtime.constraints import PartitionedStep
    from fuseflow.runtime.devices import Devices

_stores: weakref.WeakSet[VariableStore] = weakref.WeakSet()


def on_host(array: Any) -> Any:
    """The array itself, or a copy if it is on a GPU."""
    return array.to_host() if hasattr(array, "to_host") else array


class VariableStore:
    is_shared = False  # whether the values are on the tasks of a cluster

    def __init__(self) -> None:
        self.resources = Resources()
        self.arrays: dict[Operation, Any] = {}
        self.layout = 0  # grows whenever a variable appears, or changes shape or device: steps rely on those
        self.turn = threading.RLock()  # held by runs that must not overlap
        self.compiling = threading.RLock()
        _stores.add(self)

    def replace(self, values: Iterable[tuple[Operation, Any]]) -> None:
        for owner, array in values:
            old = self.arrays.get(owner)
            self.arrays[owner] = array
            if old is None or old.shape != array.shape or type(old) is not type(array):
                self.layout += 1

    def spread(self, step: PartitionedStep, devices: Devices) -> Executable:
        """What runs a partitioned step on these variables."""
        from fuseflow.runtime.partitions import OnLocalDevices

        return OnLocalDevices(step, self, devices)

    def forget_steps(self) -> None:
        """Makes each call look for its step again."""
        self.layout += 1

    def advance(self, owner: Operation, amount: Any) -> Any:
        with self.turn:
            before = on_host(self.arrays[owner])
            self.replace([(owner, before + amount)])
            return before


def _forget_other_threads() -> None:
    for store in _stores:
        store.turn, store.compiling = threading.RLock(), threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
