"""Matches a checkpoint's objects with a program's, which may be made later, and restores what has been matched."""

from __future__ import annotations

import itertools
import os
from collections import deque
from collections.abc import Iterable
from typing import Any, Self

from google.protobuf.message import DecodeError

from fuseflow import dtypes, errors
from fuseflow.formats import files, messages
from fuseflow.formats.bundle_reader import BundleReader, entry_shape
from fuseflow.frontend.graph.default_session import get_default_session
from fuseflow.frontend.saving.saveables import OBJECT_GRAPH_KEY
from fuseflow.frontend.variables.variable import Variable
from fuseflow.libraries.objects.object_graph import children_of, list_objects, slot_of
from fuseflow.libraries.objects.stored_values import PYTHON_STATE, StoredValue, attributes_of, stored_value
from fuseflow.libraries.objects.trackable import PythonState, Trackable, is_container

_serials = itertools.count()


def session_or_default(session: Any) -> Any:
    """With no default session, that of Keras."""
    if session := session or get_default_session():
        return session
    from fuseflow.libraries.keras.backend.sessions import get_session

    return get_session()


def object_metadata(save_path: files.Path) -> Any:
    """The TrackableObjectGraph of a checkpoint."""
    return _object_graph(BundleReader(save_path))


def _object_graph(reader: BundleReader) -> Any:
    if OBJECT_GRAPH_KEY not in reader:
        raise ValueError(f"The checkpoint {reader.prefix} is not object-based: a tf.train.Saver wrote it")
    try:
        graph = messages.TrackableObjectGraph.FromString(reader.read(OBJECT_GRAPH_KEY).item())
    except (DecodeError, TypeError, ValueError):
        raise files.data_loss(f"The graph of objects in {reader.prefix} is damaged") from None
    numbers = [child.node_id for node in graph.nodes for child in node.children]
    for slot in (slot for node in graph.nodes for slot in node.slot_variables):
        numbers += [slot.original_variable_node_id, slot.slot_variable_node_id]
    if not all(0 <= number < len(graph.nodes) for number in [0, *numbers]):
        raise files.data_loss(f"The graph of objects in {reader.prefix} refers to objects that it lacks")
    return graph


def _has_values(item: Any) -> bool:
    return isinstance(item, PythonState) or bool(attributes_of(item))


class InitializationOnlyStatus:
    """What `restore(None)` gives, and the base of the other statuses. Nothing is restored until one is told to run."""

    def __init__(self, root: Any) -> None:
        self._root, self._serial = root, next(_serials)

    def _is_superseded(self, item: Any) -> bool:
        """Whether this restore, or one that was asked for later, has a value for the object already."""
        return getattr(item, "_self_restored_by", -1) >= self._serial

    def assert_consumed(self) -> Self:
        """Raises AssertionError unless the checkpoint and the program have just the same values."""
        return self.assert_existing_objects_matched()

    def assert_existing_objects_matched(self) -> Self:
        """Raises AssertionError unless the checkpoint has a value for all that the program has made so far."""
        return self.assert_nontrivial_match()

    def assert_nontrivial_match(self) -> Self:
        """Raises AssertionError if nothing but the root was matched."""
        raise AssertionError("No checkpoint was specified (save_path=None), so nothing is being restored")

    def expect_partial(self) -> Self:
        """Says that some values may go unused. No warning is given either way."""
        return self

    def run_restore_ops(self, session: Any = None) -> None:
        """Gives their values to the variables that have been matched by now."""
        self.assert_nontrivial_match()

    def initialize_or_restore(self, session: Any = None) -> None:
        """Restores what the checkpoint has, and initializes the root's other variables."""
        self._initialize(session_or_default(session), ())

    def _initialize(self, session: Any, restored: Iterable[Any]) -> None:
        done = set(map(id, restored))
        others = [x for x in list_objects(self._root) if isinstance(x, Variable) and id(x) not in done]
        if others := [x for x in others if not self._is_superseded(x)]:
            session.run([variable.initializer for variable in others])


class _ReadingStatus(InitializationOnlyStatus):
    def __init__(self, root: Any, reader: BundleReader) -> None:
        super().__init__(root)
        self._reader = reader
        self._values: list[StoredValue] = []
        self._session: Any = None  # see `stream_to`

    def _match(self) -> None:
        """Extends `_values` with what the program has made since."""
        raise NotImplementedError

    def run_new_restore_ops(self, session: Any) -> None:
        """Restores only what has been matched since the last call."""
        raise NotImplementedError

    def stream_to(self, session: Any) -> None:
        """Restores what there is, and has `catch_up` restore what is made later, in this session."""
        self._session = session
        self.run_new_restore_ops(session)

    def catch_up(self) -> None:
        if self._session is not None and not self._session._closed:
            self.run_new_restore_ops(self._session)

    def _take(self, value: StoredValue) -> None:
        for key, tensor in value.tensors.items():
            if key in self._reader and not tensor.shape.is_compatible_with(
                shape := entry_shape(self._reader.entry(key))
            ):
                raise ValueError(
                    f"Shapes {tensor.shape} and {shape} are incompatible: {tensor.name} cannot be restored from "
                    f"{key} in {self._reader.prefix}"
                )
        value.setter()  # now, since the graph may be finalized before the run
        self._values.append(value)

    def _run(self, session: Any, values: list[StoredValue]) -> None:
        """All is read and checked before any is assigned."""
        feeds = {}
        for value in values:
            for key, feed in zip(value.tensors, value.setter().feeds):
                feeds[feed] = array = self._reader.read(key)
                if (found := dtypes.as_dtype(array.dtype)) is not feed.dtype:
                    message = f"{key} has type {found.name} in {self._reader.prefix}, but the graph expects"
                    raise errors.InvalidArgumentError(None, None, f"{message} {feed.dtype.name}")
        if values:
            session.run([value.setter().op for value in values], feeds)

    def run_restore_ops(self, session: Any = None) -> None:
        self._match()
        self._run(session_or_default(session), self._values)

    def initialize_or_restore(self, session: Any = None) -> None:
        self.run_restore_ops(session := session_or_default(session))
        self._initialize(session, (value.source for value in self._values))


class CheckpointLoadStatus(_ReadingStatus):
    """The matching of an object-based checkpoint, edge by edge from the root."""

    def __init__(self, root: Any, reader: BundleReader) -> None:
        super().__init__(root, reader)
        self._nodes = _object_graph(reader).nodes
        self._objects: dict[int, Any] = {}  # by the number of their node
        self._open: dict[int, list[int]] = {}  # by an object's id, its nodes that have children still unmatched
        self._slots = [(number, slot) for number, node in enumerate(self._nodes) for slot in node.slot_variables]
        self._unused: list[str] = []
        self._streamed = 0
        self._bind(0, root)
        self._match()

    def _bind(self, first: int, item: Any) -> None:
        pending = deque([(first, item)])
        while pending:
            number, item = pending.popleft()
            if number not in self._objects:
                self._objects[number] = item
                self._take_values(self._nodes[number], item)
                pending.extend(self._new_children(number))

    def _new_children(self, number: int) -> list[tuple[int, Any]]:
        holder = self._objects[number]
        wanted = [child for child in self._nodes[number].children if child.node_id not in self._objects]
        present = children_of(holder) if wanted else {}
        for name in {child.local_name for child in wanted} - present.keys() if isinstance(holder, Trackable) else ():
            if (made := holder._lookup_dependency(name)) is not None:  # an object may make what it is asked for
                present[name] = made
        if any(child.local_name not in present for child in wanted):
            self._open.setdefault(id(holder), []).append(number)
            if isinstance(holder, Trackable) and self not in holder._restorations:
                holder._restorations.append(self)
        return [(child.node_id, present[child.local_name]) for child in wanted if child.local_name in present]

    def _take_values(self, node: Any, item: Any) -> None:
        """An object that stands for two nodes gets the values of the first."""
        if not node.attributes or is_container(item) or self._is_superseded(item):
            return
        vars(item)["_self_restored_by"] = self._serial
        for attribute in node.attributes:
            if isinstance(item, PythonState) and attribute.name == PYTHON_STATE:
                item.deserialize(self._reader.read(attribute.checkpoint_key).item())
            elif attribute.name in attributes_of(item):
                self._take(stored_value(item, attribute.name, attribute.checkpoint_key))
            elif not attribute.optional_restore:
                self._unused.append(attribute.checkpoint_key)

    def revisit(self, holder: Any) -> None:
        """Matches what an object has gained."""
        self._match_children(holder)
        if self._streamed < len(self._values):
            self.catch_up()

    def _match_children(self, holder: Any) -> None:
        for number in self._open.pop(id(holder), ()):
            for child in self._new_children(number):
                self._bind(*child)

    def _match(self) -> None:
        for numbers in list(self._open.values()):
            self._match_children(self._objects[numbers[0]])
        for owner, slot in self._slots:
            optimizer, variable = self._objects.get(owner), self._objects.get(slot.original_variable_node_id)
            can_have = hasattr(optimizer, "get_slot") and isinstance(variable, Variable)
            if can_have and (found := slot_of(optimizer, variable, slot.slot_name)) is not None:
                self._bind(slot.slot_variable_node_id, found)

    def run_new_restore_ops(self, session: Any) -> None:
        self._match()
        start, self._streamed = self._streamed, len(self._values)
        self._run(session, self._values[start:])

    def _unmatched(self) -> list[Any]:
        self._match()
        matched = set(map(id, self._objects.values()))
        return [x for x in list_objects(self._root) if id(x) not in matched and _has_values(x)]

    def assert_consumed(self) -> Self:
        self.assert_existing_objects_matched()
        for number, node in enumerate(self._nodes):
            if number not in self._objects and any(not each.optional_restore for each in node.attributes):
                raise AssertionError(f"Unresolved object in checkpoint: {node.attributes[0].checkpoint_key}")
        if self._unused:
            raise AssertionError(f"Unused attributes of the checkpoint, which their objects lack: {self._unused}")
        return self

    def assert_existing_objects_matched(self) -> Self:
        if unmatched := self._unmatched():
            raise AssertionError(f"These Python objects were not bound to values of the checkpoint: {unmatched}")
        return self

    def assert_nontrivial_match(self) -> Self:
        unmatched = self._unmatched()
        if len(self._objects) == 1:
            raise AssertionError(
                f"Nothing except the root object matched the checkpoint {self._reader.prefix}. Left over: {unmatched}"
            )
        return self


class NameBasedSaverStatus(_ReadingStatus):
    """The matching of what a Saver wrote, by the names of variables. Those in `optional` need not be there."""

    def __init__(self, root: Any, reader: BundleReader) -> None:
        super().__init__(root, reader)
        self.optional: list[Any] = []
        self._missing: list[Any] = []
        self._streamed: set[int] = set()

    def _match(self) -> None:
        self._values, self._missing = [], []
        for variable in list_objects(self._root):
            if isinstance(variable, Variable) and variable.op.name in self._reader:
                self._take(StoredValue(variable, variable.op.name))
            elif isinstance(variable, Variable) and variable not in self.optional:
                self._missing.append(variable.op.name)

    def assert_existing_objects_matched(self) -> Self:
        self._match()
        if self._missing:
            raise AssertionError(f"The checkpoint {self._reader.prefix} has no values named {self._missing}")
        return self

    def assert_nontrivial_match(self) -> Self:
        return self.assert_existing_objects_matched()

    def run_restore_ops(self, session: Any = None) -> None:
        self._match()
        if self._missing:
            message = f"Key {self._missing[0]} not found in checkpoint {self._reader.prefix}"
            raise errors.NotFoundError(None, None, message)
        self._run(session_or_default(session), self._values)

    def run_new_restore_ops(self, session: Any) -> None:
        self._match()
        self._run(session, [value for value in self._values if id(value.source) not in self._streamed])
        self._streamed.update(id(value.source) for value in self._values)


def restore_objects(root: Any, save_path: files.Path | None) -> Any:
    """The status of restoring `root` from a checkpoint of either kind, or from none."""
    if save_path is None:
        return InitializationOnlyStatus(root)
    reader = BundleReader(os.fsdecode(save_path))
    return (CheckpointLoadStatus if OBJECT_GRAPH_KEY in reader else NameBasedSaverStatus)(root, reader)
