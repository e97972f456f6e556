"""Where one part of a partitioned variable lies in the whole, as checkpoints and initializers are told it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fuseflow.formats import messages


class SaveSliceInfo:
    """The name and shape of the whole tensor, and the start and shape of the part."""

    def __init__(
        self,
        full_name: Any = None,
        full_shape: Any = None,
        var_offset: Any = None,
        var_shape: Any = None,
        save_slice_info_def: Any = None,
        import_scope: str | None = None,
    ) -> None:
        if (proto := save_slice_info_def) is not None:
            full_name = f"{import_scope.rstrip('/')}/{proto.full_name}" if import_scope else proto.full_name
            full_shape, var_offset, var_shape = map(list, (proto.full_shape, proto.var_offset, proto.var_shape))
        self.full_name, self.full_shape, self.var_offset, self.var_shape = full_name, full_shape, var_offset, var_shape

    @property
    def spec(self) -> str:
        """The slice as the save and restore ops take it, such as "4 3 0,2:0,3"."""
        extents = ":".join(f"{start},{length}" for start, length in zip(self.var_offset, self.var_shape))
        return " ".join([*map(str, self.full_shape), extents])

    def to_proto(self, export_scope: str | None = None) -> Any:
        """The SaveSliceInfoDef, with its name relative to `export_scope`. None if it is outside that scope."""
        prefix = f"{export_scope.rstrip('/')}/" if export_scope else ""
        if not self.full_name.startswith(prefix):
            return None
        sizes = {field: list(map(int, getattr(self, field))) for field in ("full_shape", "var_offset", "var_shape")}
        return messages.SaveSliceInfoDef(full_name=self.full_name.removeprefix(prefix), **sizes)


class PartitionInfo:
    """The `partition_info` of an initializer, by which it can scale a part as it would the whole."""

    def __init__(self, full_shape: Sequence[int], var_offset: Sequence[int]) -> None:
        if not isinstance(full_shape, list | tuple) or not isinstance(var_offset, list | tuple):
            raise TypeError(f"full_shape and var_offset must be lists, not {full_shape!r} and {var_offset!r}")
        if len(full_shape) != len(var_offset) or not all(0 <= i < max(1, n) for i, n in zip(var_offset, full_shape)):
            raise ValueError(f"The offset {var_offset} is not within the shape {full_shape}")
        self.full_shape, self.var_offset = full_shape, var_offset

    def single_slice_dim(self, shape: Sequence[int]) -> int | None:
        """The one axis along which a part of this shape is shorter than the whole, or None."""
        if not isinstance(shape, list | tuple):
            raise TypeError(f"shape must be a list, not {shape!r}")
        ends = [start + size for start, size in zip(self.var_offset, shape)]
        axes = [axis for axis, (own, full) in enumerate(zip(shape, self.full_shape)) if own != full]
        if len(shape) != len(self.full_shape) or len(axes) > 1 or any(a > b for a, b in zip(ends, self.full_shape)):
            raise ValueError(f"{shape} at {self.var_offset} is not a part of {self.full_shape} along one axis")
        return axes[0] if axes else None

    def single_offset(self, shape: Sequence[int]) -> int:
        """Where a part of this shape starts on that axis."""
        axis = self.single_slice_dim(shape)
        return 0 if axis is None else self.var_offset[axis]
