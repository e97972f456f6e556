"""`tf.train.Checkpoint`."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.formats import messages, paths
from fuseflow.formats.bundle_writer import write_bundle
from fuseflow.formats.files import Path
from fuseflow.formats.message_files import write_message
from fuseflow.frontend.graph.scopes import device, init_scope
from fuseflow.frontend.saving.checkpoint_state import state_path
from fuseflow.frontend.saving.saveables import OBJECT_GRAPH_KEY
from fuseflow.frontend.variables.variable import Variable
from fuseflow.libraries.objects.object_graph import ObjectGraph
from fuseflow.libraries.objects.restoring import NameBasedSaverStatus, restore_objects, session_or_default
from fuseflow.libraries.objects.stored_values import PYTHON_STATE, attributes_of, setter_of, stored_value
from fuseflow.libraries.objects.trackable import AutoTrackable, PythonState, is_trackable


def write_objects(root: Any, prefix: str, session: Any = None) -> None:
    """Writes the values of all that `root` leads to, and the graph of those objects."""
    graph, proto = ObjectGraph(root), messages.TrackableObjectGraph()
    graph.check_names()
    tensors: dict[str, Any] = {}
    strings: dict[str, str | bytes] = {}
    for number, (item, children) in enumerate(zip(graph.objects, graph.children)):
        node = proto.nodes.add(children=[{"local_name": name, "node_id": child} for name, child in children.items()])
        for name in attributes_of(item):
            value = stored_value(item, name, key := graph.key(number, name))
            node.attributes.add(name=name, full_name=value.full_name, checkpoint_key=key)
            tensors |= value.tensors
        if isinstance(item, PythonState):
            strings[key := graph.key(number, PYTHON_STATE)] = item.serialize()
            node.attributes.add(name=PYTHON_STATE, checkpoint_key=key)
    for slot in graph.slots:
        proto.nodes[slot.optimizer].slot_variables.add(
            original_variable_node_id=slot.variable, slot_name=slot.name, slot_variable_node_id=slot.slot
        )
    strings[OBJECT_GRAPH_KEY] = proto.SerializeToString()
    values = session_or_default(session).run(tensors) if tensors else {}
    values |= {key: text.encode() if isinstance(text, str) else text for key, text in strings.items()}
    arrays = {key: np.asarray(value, object if isinstance(value, bytes) else None) for key, value in values.items()}
    write_bundle(prefix, [(key.encode(), None, arrays[key]) for key in sorted(arrays)])


def record_checkpoints(directory: str, prefixes: list[str], **times: Any) -> None:
    """Writes the state file of a directory, with paths relative to it. The last of `prefixes` is the latest."""
    listed = [paths.relative(prefix, directory or ".") for prefix in prefixes]
    state = messages.CheckpointState(model_checkpoint_path=listed[-1], all_model_checkpoint_paths=listed, **times)
    write_message(state, state_path(directory, None), as_text=True)


@export("train.Checkpoint", "contrib.eager.Checkpoint")
class Checkpoint(AutoTrackable):
    """Saves and restores the objects that are its attributes, by their paths and not by the names of variables."""

    def __init__(self, **kwargs: Any) -> None:
        for name, value in sorted(kwargs.items()):
            if not is_trackable(value):
                raise ValueError(
                    f"`Checkpoint` was expecting a trackable object for {name!r}, such as a variable, a layer, an "
                    f"optimizer or a list of them, but got {value!r}"
                )
            setattr(self, name, value)

    @property
    def save_counter(self) -> Variable:
        """How often `save` has been called, which numbers the checkpoints."""
        if "save_counter" not in self._dependencies:
            with init_scope(), device("/cpu:0"):
                counter = Variable(0, False, name="save_counter", dtype=dtypes.int64, use_resource=True)
            setter_of(counter)
            self._track_trackable(counter, "save_counter")
        return self._dependencies["save_counter"]

    def _count_save(self, session: Any) -> int:
        is_new = "save_counter" not in self._dependencies
        count = 1 if is_new else int(session.run(self.save_counter)) + 1
        setter = setter_of(self.save_counter)
        session.run(setter.op, {setter.feeds[0]: count})
        return count

    def write(self, file_prefix: Path, session: Any = None) -> str:
        """Writes a checkpoint with just this prefix, and neither counts it nor makes it the directory's latest."""
        write_objects(self, prefix := os.fsdecode(file_prefix), session)
        return prefix

    def save(self, file_prefix: Path, session: Any = None) -> str:
        """Writes the next numbered checkpoint, makes it the directory's latest, and gives its prefix."""
        session = session_or_default(session)
        prefix = self.write(f"{os.fsdecode(file_prefix)}-{self._count_save(session)}", session)
        record_checkpoints(paths.dirname(prefix), [prefix])
        return prefix

    def restore(self, save_path: Path | None) -> Any:
        """A status, whose `run_restore_ops` or `initialize_or_restore` covers the variables made by then too."""
        status, counter = restore_objects(self, save_path), self.save_counter
        if isinstance(status, NameBasedSaverStatus):
            status.optional.append(counter)
        return status
