"""State that a Saver keeps beside variables, such as a table's. The collection SAVEABLE_OBJECTS lists it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.tensor import Operation, Tensor

OBJECT_GRAPH_KEY = "_CHECKPOINTABLE_OBJECT_GRAPH"  # marks a checkpoint from `tf.train.Checkpoint`
VARIABLE_VALUE = "VARIABLE_VALUE"  # among an object's attributes in a checkpoint, the one that is its value


@export("python.training.saving.saveable_object.SaveSpec")
class SaveSpec:
    """A tensor, or a function that makes one of `dtype`, to store as the slice `slice_spec` of the key `name`."""

    def __init__(self, tensor: Any, slice_spec: str, name: str, dtype: Any = None, device: str | None = None) -> None:
        if callable(tensor) and (dtype is None or device is None):
            raise AssertionError("A SaveSpec of a function needs a dtype and a device")
        self._tensor, self.slice_spec, self.name = tensor, slice_spec, name
        self.dtype = dtype if callable(tensor) else tensor.dtype
        self.device = tensor.device if device is None else device

    @property
    def tensor(self) -> Tensor:
        return self._tensor() if callable(self._tensor) else self._tensor


@export("python.training.saving.saveable_object.SaveableObject")
class SaveableObject:
    """Saves the tensors of `specs`. A subclass says how to restore them. `op` is whatever they come from."""

    def __init__(self, op: Any, specs: Sequence[SaveSpec], name: str) -> None:
        self.op, self.specs, self.name = op, specs, name

    @property
    def device(self) -> str:
        return self.specs[0].device

    def restore(self, restored_tensors: Sequence[Tensor], restored_shapes: Any) -> Operation | Tensor:
        """What takes the state from a tensor for each spec. `restored_shapes` is None unless the Saver reshapes."""
        raise ValueError(f"{type(self).__name__} does not define `restore`")
