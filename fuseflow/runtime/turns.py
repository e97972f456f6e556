"""How a run of one executable gets its variables, takes turns with other runs, and leaves its writes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.graph.tensor import Operation
from fuseflow.ir import Instr
from fuseflow.ir.deadlines import check_deadline
from fuseflow.ir.executable import Executable, Runner, Turn, is_point
from fuseflow.ir.faults import call_host
from fuseflow.runtime.variables import VariableStore


class Binding(Turn):
    """An executable and the variables behind its last parameters and results. A whole step has one, as has a segment.

    `written` is by the positions of results. A run that is `exclusive` holds the store's lock, but at the points of an
    open step: see open_steps.py.
    """

    def __init__(
        self,
        executable: Executable,
        store: VariableStore,
        read: Sequence[Operation],
        written: Mapping[int, Operation],
        exclusive: bool,
        is_open: bool,
    ) -> None:
        self.executable, self.variables, self.read = executable, store, read
        self.written = {} if is_open else written
        self.replaced = [(i, owner) for i, owner in self.written.items() if i not in executable.in_place]
        self.exclusive, self.is_open, self._array_of = exclusive, is_open, store.arrays.get
        self.forms, self.changed = store.forms, frozenset(written.values())

    def adopted(self, owner: Operation) -> Any:
        """A variable's array, which is first moved to the executable's device if it is elsewhere."""
        store, adopt = self.variables, self.executable.adopt
        if (moved := adopt(array := store.arrays[owner])) is not array:
            with store.turns:
                store.replace([(owner, moved := adopt(store.arrays[owner]))])
        return moved

    def run(self, runner: Runner, given: list[Any]) -> Sequence[Any]:
        """The module's results. The variables are added to `given`, its other arguments."""
        turn = _OpenTurn(self, len(given)) if self.is_open else self
        if not self.exclusive:
            given += map(self._array_of, self.read)
            return self._writing(runner, given, turn) if self.changed else runner(given, turn)
        turns = self.variables.turns
        try:
            if not turns.lock.acquire(False):
                turns.wait(obeys_deadline=True)
            given += map(self._array_of, self.read)
            return self._writing(runner, given, turn)
        finally:
            try:  # noqa: SIM105 (this is the hot path)
                turns.lock.release()
            except RuntimeError:  # Ctrl-C or the deadline came while it was waiting
                pass

    def _writing(self, runner: Runner, arguments: list[Any], turn: Turn) -> Sequence[Any]:
        if self.forms.tables:  # beforehand too, since Ctrl-C may come before it is done afterwards
            self.forms.drop(self.changed)
        try:
            return runner(arguments, turn)
        finally:
            if self.forms.tables:
                self.forms.drop(self.changed)

    def forms_of(self, position: int, array: Any) -> dict[Any, Any]:
        return self.forms.table(self.read[position], array)

    def commit(self, results: Sequence[Any]) -> None:
        if self.replaced:
            self.variables.replace([(owner, results[i]) for i, owner in self.replaced])

    def keep(self, results: Mapping[int, Any]) -> None:
        self.variables.replace([(owner, results[i]) for i, owner in self.written.items() if i in results])

    def pause(self) -> None:
        self.variables.resources.check_open()
        check_deadline()


class _OpenTurn(Turn):
    """One run of an open step."""

    is_open = True

    def __init__(self, binding: Binding, first_variable: int) -> None:
        self.binding, self.first_variable, self.turns = binding, first_variable, binding.variables.turns
        self.replacements = self.turns.replacements

    def call(self, host: Instr, operands: Sequence[np.ndarray]) -> list[np.ndarray]:
        self.binding.forms.drop(self.binding.changed)
        if not self.binding.exclusive or not is_point(host):
            return call_host(host, operands)
        self.turns.lock.release()
        results = call_host(host, operands)
        self.turns.wait(obeys_deadline=False)  # what the call has taken, as from a queue, must not be dropped
        return results

    def pause(self) -> None:
        self.binding.forms.drop(self.binding.changed)
        self.binding.pause()
        if self.binding.exclusive:
            self.turns.give_way()

    def has_news(self) -> bool:
        before, self.replacements = self.replacements, self.turns.replacements
        return before != self.replacements

    def current(self, position: int, array: Any) -> Any:
        owner = self.binding.read[position - self.first_variable]
        if (now := self.binding.adopted(owner)).shape != array.shape:
            shapes = f"from {list(array.shape)} to {list(now.shape)}"
            raise errors.AbortedError(
                None, owner, f"Another run changed the shape of {owner.name} {shapes} during this one"
            )
        return now

    def store(self, position: int, array: Any) -> None:
        self.binding.variables.replace([(self.binding.read[position - self.first_variable], array)])
