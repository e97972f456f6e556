"""`tf.contrib.checkpoint`: the older names of trackable objects, and two more kinds of them."""

from __future__ import annotations

import io
from collections import Counter
from typing import Any

import numpy as np

from fuseflow.exports import export, export_names
from fuseflow.libraries.objects.trackable import PythonState, Trackable


@export("contrib.checkpoint.UniqueNameTracker")
class UniqueNameTracker(Trackable):
    """Depends on each object that it is given, by a name that it numbers if that is taken."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def track(self, trackable: Any, base_name: str) -> Any:
        name = base_name
        while self._lookup_dependency(name) is not None:
            self._counts[base_name] += 1
            name = f"{base_name}_{self._counts[base_name]}"
        return self._track_trackable(trackable, name)


class _Array(PythonState):
    def __init__(self, array: Any) -> None:
        self.array = array

    def serialize(self) -> bytes:
        np.save(file := io.BytesIO(), self.array, allow_pickle=False)
        return file.getvalue()

    def deserialize(self, string_value: bytes) -> None:
        self.array = np.load(io.BytesIO(string_value), allow_pickle=False)


@export("contrib.checkpoint.NumpyState")
class NumpyState(Trackable):
    """Keeps the arrays that are its attributes in checkpoints. A restore sets them, and makes those that it lacks."""

    def __setattr__(self, name: str, value: Any) -> None:
        if not isinstance(value, np.ndarray | np.generic):
            raise NotImplementedError(f"A NumpyState holds only NumPy's arrays, but {name!r} is {value!r}")
        self._dependencies[name] = _Array(value)

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("_self_dependencies", ()):
            raise AttributeError(f"This NumpyState has no array {name!r}")
        return self._dependencies[name].array

    def _lookup_dependency(self, name: str) -> Any:
        return self._dependencies.setdefault(name, _Array(np.array([])))


_OBJECTS = "fuseflow.libraries.objects"
export_names(
    f"{_OBJECTS}.trackable",
    "Checkpointable=AutoTrackable CheckpointableBase=Trackable NoDependency",
    "contrib.checkpoint",
)
export_names(f"{_OBJECTS}.object_graph", "list_objects", "contrib.checkpoint", "python.training.tracking.util")
export_names(f"{_OBJECTS}.restoring", "object_metadata", "contrib.checkpoint", "python.training.tracking.util")
