"""A partitioned variable: one tensor that several variables hold, each a run of the indices of one axis."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from fuseflow.dtypes import DType
from fuseflow.exports import export
from fuseflow.frontend.graph.conversion import convert_to_tensor, register_tensor_conversion_function
from fuseflow.frontend.graph.scopes import init_scope, name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import identity
from fuseflow.frontend.variables.save_slices import SaveSliceInfo
from fuseflow.frontend.variables.variable import Variable


def _partwise(method: str) -> Callable[..., list[Any]]:
    def update(
        self: PartitionedVariable,
        value: Any,
        use_locking: bool = False,
        name: str | None = None,
        read_value: bool = True,
    ) -> list[Any]:
        """An update of each part, given the whole value, a list of the parts' values, or a like variable."""
        pieces = value
        if not isinstance(value, list | PartitionedVariable):
            pieces = arrays.split(value, [part.shape[self._axis].value for part in self], self._axis)
        if len(pieces) != len(self):
            raise ValueError(f"{self.name} has {len(self)} parts, but {method} is given {len(pieces)}")
        return [
            getattr(part, method)(piece, use_locking, name and f"{name}_{i}", read_value)
            for i, (part, piece) in enumerate(zip(self, pieces))
        ]

    return update


@export("python.ops.variables.PartitionedVariable")
class PartitionedVariable:
    """Iterating gives its parts. As an op's input, it is the parts joined."""

    def __init__(
        self, name: str, shape: Any, dtype: DType, variable_list: Sequence[Variable], partitions: Sequence[int]
    ) -> None:
        for label, given in (("variable_list", variable_list), ("partitions", partitions)):
            if not isinstance(given, list | tuple):
                raise TypeError(f"{label} is not a list or tuple: {given!r}")
        if not variable_list:
            raise ValueError("variable_list may not be empty")
        if len(shape) != len(partitions) or any(count < 1 for count in partitions):
            raise ValueError(f"partitions must be positive, with one for each axis of {shape}, but are {partitions}")
        if any(getattr(part, "_save_slice_info", None) is None for part in variable_list):
            raise ValueError(f"All the parts of {name} must have a save_slice_info")
        if any(shape != part._save_slice_info.full_shape for part in variable_list):
            raise ValueError(f"The full shapes of the parts of {name} must match its own, {shape}")
        self.name, self._shape, self.dtype, self._partitions = name, shape, dtype, partitions
        self._variable_list = sorted(variable_list, key=lambda part: part._save_slice_info.var_offset)

    def __iter__(self) -> Iterator[Variable]:
        return iter(self._variable_list)

    def __len__(self) -> int:
        return len(self._variable_list)

    def __repr__(self) -> str:
        return f"<PartitionedVariable '{self.name}' shape={self.shape} in {len(self)} parts>"

    @property
    def shape(self) -> Any:
        return self._shape

    def get_shape(self) -> Any:
        return self._shape

    @property
    def trainable(self) -> bool:
        return getattr(self._variable_list[0], "trainable", False)

    def _get_variable_list(self) -> list[Variable]:
        return self._variable_list

    def _get_partitions(self) -> Sequence[int]:
        return self._partitions

    @property
    def _axis(self) -> int:
        return _cut_axis(self.name, self._partitions)

    def as_tensor(self) -> Tensor:
        """The whole value. The joining waits for no control dependency."""
        with init_scope():
            return self._concat()

    def _concat(self) -> Tensor:
        whole: Any = self._variable_list[0]
        if len(self) > 1:
            with name_scope(f"{self.name}/ConcatPartitions/"):
                whole = arrays.concat(self._variable_list, self._axis)
        with name_scope(None):
            return identity(whole, self.name)

    assign, assign_add, assign_sub = map(_partwise, ("assign", "assign_add", "assign_sub"))


def _to_tensor(value: PartitionedVariable, dtype: Any = None, name: str | None = None, as_ref: bool = False) -> Tensor:
    return convert_to_tensor(value.as_tensor(), dtype)


register_tensor_conversion_function(PartitionedVariable, _to_tensor)


def parts_of(value: Any) -> list[Any]:
    """The items of a list or the parts of a partitioned variable. Anything else is its own one part."""
    return list(value) if isinstance(value, list | tuple | PartitionedVariable) else [value]


def _cut_axis(name: str, partitions: Sequence[int]) -> int:
    axes = [axis for axis, count in enumerate(partitions) if count > 1]
    if len(axes) > 1:
        raise ValueError(f"A variable can be partitioned along only one axis, but {name} would have {partitions} parts")
    return axes[0] if axes else 0


def ask_partitioner(partitioner: Any, name: str, shape: TensorShape, dtype: DType) -> list[int]:
    """The number of parts along each axis."""
    if not callable(partitioner):
        raise ValueError(f"Partitioner must be callable, but that of {name} is {partitioner!r}")
    if not shape.is_fully_defined() or not shape.rank:
        raise ValueError(f"The shape of a partitioned variable must be fully defined, with an axis: {name} has {shape}")
    counts = partitioner(shape=shape, dtype=dtype)
    if not isinstance(counts, Sequence) or len(counts) != shape.rank or any(count < 1 for count in counts):
        raise ValueError(f"A partitioner must give a positive count for each axis, but {name} {shape} got {counts!r}")
    return [int(count) for count in counts]


def cut(name: str, sizes: list[int], partitions: Sequence[int]) -> list[SaveSliceInfo]:
    """Where each part lies. If the axis does not divide evenly, the first parts are one longer."""
    axis = _cut_axis(name, partitions)
    if partitions[axis] > max(1, sizes[axis]):
        raise ValueError(f"{name} of shape {sizes} cannot be cut into {partitions} parts")
    (length, longer), places = divmod(sizes[axis], partitions[axis]), []
    for i in range(partitions[axis]):
        offset, shape = [0] * len(sizes), list(sizes)
        offset[axis], shape[axis] = i * length + min(i, longer), length + (i < longer)
        places.append(SaveSliceInfo(name, sizes, offset, shape))
    return places
