"""The part of a tensor that one piece of a partitioned variable holds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from fuseflow.formats import messages

WHOLE = -1  # the length of an extent that spans its axis


class TensorSlice(NamedTuple):
    """A start and a length on each axis of a tensor of `full_shape`."""

    full_shape: tuple[int, ...]
    extents: tuple[tuple[int, int], ...]

    @classmethod
    def whole(cls, shape: Sequence[int]) -> TensorSlice:
        return cls(tuple(shape), ((0, WHOLE),) * len(shape))

    @classmethod
    def parse(cls, spec: str) -> TensorSlice:
        """The slice that the save and restore ops write as "4 3 0,2:-": the full shape, then the extents."""
        if not re.fullmatch(r"(\d+ )+(-|\d+,\d+)(:(-|\d+,\d+))*", spec):
            raise ValueError(f"{spec!r} is not a shape and a slice, such as '4 3 0,2:-'")
        *sizes, extents = spec.split()
        pairs = [(0, WHOLE) if extent == "-" else extent.split(",") for extent in extents.split(":")]
        return cls(tuple(map(int, sizes)), tuple((int(start), int(length)) for start, length in pairs))._checked()

    @classmethod
    def from_proto(cls, full_shape: Sequence[int], proto: Any) -> TensorSlice:
        extents = tuple((each.start, each.length if each.HasField("length") else WHOLE) for each in proto.extent)
        return cls(tuple(full_shape), extents)._checked()

    def _checked(self) -> TensorSlice:
        inside = all(0 <= axis.start <= axis.stop <= size for axis, size in zip(self.box, self.full_shape))
        if len(self.extents) != len(self.full_shape) or not inside:
            raise ValueError(f"the slice '{self}' does not fit its shape")
        return self

    def to_proto(self) -> Any:
        extents = [{} if length == WHOLE else {"start": start, "length": length} for start, length in self.extents]
        return messages.TensorSliceProto(extent=extents)

    def __str__(self) -> str:
        extents = ":".join("-" if length == WHOLE else f"{start},{length}" for start, length in self.extents)
        return " ".join([*map(str, self.full_shape), extents])

    @property
    def box(self) -> tuple[slice, ...]:
        """The index of this part in the full array."""
        axes = zip(self.extents, self.full_shape)
        return tuple(slice(start, size if length == WHOLE else start + length) for (start, length), size in axes)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.stop - axis.start for axis in self.box)

    def overlap(self, other: TensorSlice) -> tuple[slice, ...] | None:
        """The index, in this part, of what it shares with `other`."""
        index = tuple(
            slice(max(a.start, b.start) - a.start, min(a.stop, b.stop) - a.start) for a, b in zip(self.box, other.box)
        )
        return index if all(axis.start < axis.stop for axis in index) else None

    def key(self, name: bytes) -> bytes:
        """The key under which a checkpoint holds this part of `name`. Keys sort as their components do."""
        escaped = re.sub(b"[\0\xff]", lambda match: match[0] + bytes([match[0][0] ^ 0xFF]), name)
        numbers = b"".join(_ordered(number) for extent in self.extents for number in extent)
        rank = bytes([1, len(self.extents)]) if self.extents else b"\0"
        return b"\0" + escaped + b"\0\1" + rank + numbers


def _ordered(number: int) -> bytes:
    """Two's complement in n bytes, with the top n bits flipped."""
    size = (~number if number < 0 else number).bit_length() // 7 + 1
    return (number % 256**size ^ (2**size - 1) << 7 * size).to_bytes(size, "big")
