"""The element types of tensors."""

from __future__ import annotations

import builtins
from typing import Any

import numpy as np

from fuseflow.exports import export, export_names

__all__ = [
    "DType", "as_dtype", "bool", "complex64", "complex128", "double", "float16", "float32", "float64", "half", "int8",
    "int16", "int32", "int64", "resource", "string", "uint8", "uint16", "uint32", "uint64", "variant",
    "QUANTIZED_DTYPES", "bfloat16", "qint8", "qint16", "qint32", "quint8", "quint16",
]  # fmt: skip

_REF_OFFSET = 100  # TensorFlow numbers each reference type this far above its base type

# TensorFlow's DataType number: (name, NumPy type)
_TYPES: dict[int, tuple[str, type]] = {
    1: ("float32", np.float32),
    2: ("float64", np.float64),
    3: ("int32", np.int32),
    4: ("uint8", np.uint8),
    5: ("int16", np.int16),
    6: ("int8", np.int8),
    7: ("string", object),
    8: ("complex64", np.complex64),
    9: ("int64", np.int64),
    10: ("bool", np.bool_),
    17: ("uint16", np.uint16),
    18: ("complex128", np.complex128),
    19: ("float16", np.float16),
    20: ("resource", object),
    21: ("variant", object),
    22: ("uint32", np.uint32),
    23: ("uint64", np.uint64),
}
_UNSUPPORTED = {11: "qint8", 12: "quint8", 13: "qint32", 14: "bfloat16", 15: "qint16", 16: "quint16"}
_INSTANCES: dict[int, DType] = {}


@export("DType")
class DType:
    """An element type. There is one instance of each, and `numpy` is its `np.dtype`."""

    as_datatype_enum: int
    name: str
    numpy: np.dtype[Any]
    base_dtype: DType
    is_bool: builtins.bool
    is_floating: builtins.bool
    is_integer: builtins.bool
    is_unsigned: builtins.bool
    is_numpy_compatible: builtins.bool
    is_complex: builtins.bool
    is_quantized = False

    def __new__(cls, type_enum: int) -> DType:
        if type_enum in _INSTANCES:
            return _INSTANCES[type_enum]
        base = type_enum - _REF_OFFSET if type_enum > _REF_OFFSET else type_enum
        if base in _UNSUPPORTED:
            raise TypeError(f"fuseflow does not support the dtype {_UNSUPPORTED[base]}")
        if base not in _TYPES:
            raise TypeError(f"{type_enum!r} is not the number of a DType")
        name, numpy_type = _TYPES[base]
        self = _INSTANCES[type_enum] = super().__new__(cls)
        self.as_datatype_enum = int(type_enum)
        self.name = name if base == type_enum else f"{name}_ref"
        self.numpy = np.dtype(numpy_type)
        self.base_dtype = DType(base)
        self.is_bool = self.numpy.kind == "b"
        self.is_floating = self.numpy.kind == "f"
        self.is_complex = self.numpy.kind == "c"
        self.is_integer = self.numpy.kind in "iu"
        self.is_unsigned = self.numpy.kind == "u"
        self.is_numpy_compatible = name not in ("resource", "variant")
        return self

    @property
    def as_numpy_dtype(self) -> Any:
        return _TYPES[self.base_dtype.as_datatype_enum][1]

    @property
    def real_dtype(self) -> DType:
        return as_dtype(np.finfo(self.numpy).dtype) if self.is_complex else self

    @property
    def _is_ref_dtype(self) -> builtins.bool:
        return self.base_dtype is not self

    @property
    def _as_ref(self) -> DType:
        return DType(self.base_dtype.as_datatype_enum + _REF_OFFSET)

    @property
    def size(self) -> int:
        """Bytes in one element."""
        return self.numpy.itemsize if self.is_numpy_compatible else 1

    @property
    def min(self) -> Any:
        return self._range().min

    @property
    def max(self) -> Any:
        return self._range().max

    @property
    def limits(self) -> tuple[Any, Any]:
        """The darkest and the brightest value of an image of this type."""
        return (0, self.max) if self.is_integer else (False, True) if self.is_bool else (0, 1)

    def _range(self) -> Any:
        if not (self.is_floating or self.is_integer):
            raise TypeError(f"{self.name} has no minimum or maximum value")
        return np.finfo(self.numpy) if self.is_floating else np.iinfo(self.numpy)

    def is_compatible_with(self, other: Any) -> builtins.bool:
        """Whether `other` is this type or a reference to it."""
        other = other if isinstance(other, UnsupportedType) else as_dtype(other)
        return self is other or self is other.base_dtype

    def __eq__(self, other: object) -> builtins.bool:
        if isinstance(other, DType):
            return self is other
        try:
            return self is as_dtype(other)
        except TypeError:
            return False

    def __hash__(self) -> int:
        return self.as_datatype_enum

    def __int__(self) -> int:
        return self.as_datatype_enum

    def __reduce__(self) -> tuple[Any, ...]:
        return DType, (self.as_datatype_enum,)

    def __repr__(self) -> str:
        return f"tf.{self.name}"

    def __str__(self) -> str:
        return f"<dtype: {self.name!r}>"


float16 = half = DType(19)
float32 = DType(1)
float64 = double = DType(2)
complex64 = DType(8)
complex128 = DType(18)
int8 = DType(6)
int16 = DType(5)
int32 = DType(3)
int64 = DType(9)
uint8 = DType(4)
uint16 = DType(17)
uint32 = DType(22)
uint64 = DType(23)
bool = DType(10)
string = DType(7)
resource = DType(20)
variant = DType(21)


class UnsupportedType:
    """A dtype that no tensor here can have. Programs compare with it, as in `if x.dtype == tf.bfloat16`."""

    def __init__(self, number: int) -> None:
        self.as_datatype_enum, self.name, self.base_dtype = number, _UNSUPPORTED[number], self
        self.is_quantized = self.name != "bfloat16"
        self.is_floating, self.is_integer, self.is_complex = not self.is_quantized, False, False

    @property
    def as_numpy_dtype(self) -> Any:
        raise TypeError(f"fuseflow does not support the dtype {self.name}")

    def is_compatible_with(self, other: Any) -> builtins.bool:
        return other is self

    def __repr__(self) -> str:
        return f"tf.{self.name}"


qint8, quint8, qint32, bfloat16, qint16, quint16 = map(UnsupportedType, _UNSUPPORTED)
QUANTIZED_DTYPES = frozenset({qint8, qint16, qint32, quint8, quint16})

_BY_NAME = {name: DType(number) for number, (name, _) in _TYPES.items()}
_BY_NAME |= {"half": half, "float": float32, "double": double}
_BY_NAME |= {f"{name}_ref": dtype._as_ref for name, dtype in _BY_NAME.items()}
_BY_KIND_AND_SIZE: dict[tuple[str, int], DType] = {
    (t.numpy.kind, t.size): t.base_dtype for t in _BY_NAME.values() if t.numpy.kind != "O"
}


@export("as_dtype")
def as_dtype(type_value: Any) -> DType:
    """The DType for a DType, a name, a DataType number, or a Python or NumPy type."""
    if isinstance(type_value, DType):
        return type_value
    if type_value is float:
        return float32
    if isinstance(type_value, int):
        return DType(type_value)
    name = type_value.name if isinstance(type_value, UnsupportedType) else type_value
    if isinstance(type_value, str):
        if type_value in _BY_NAME:
            return _BY_NAME[type_value]
    elif isinstance(type_value, np.dtype | type):
        numpy = np.dtype(type_value)
        if numpy.kind in "SUT" or (numpy.kind == "O" and type_value in (object, np.object_)):
            return string
        if (numpy.kind, numpy.itemsize) in _BY_KIND_AND_SIZE:
            return _BY_KIND_AND_SIZE[numpy.kind, numpy.itemsize]
        name = numpy.name  # last, since NumPy takes microseconds to make it
    if isinstance(name, str) and name in _UNSUPPORTED.values():
        raise TypeError(f"fuseflow does not support the dtype {name}")
    raise TypeError(f"Cannot convert value {type_value!r} to a DType")


export_names(
    __name__,
    "bool complex128 complex64 double float16 float32 float64 half int16 int32 int64 int8 resource string uint16"
    " uint32 uint64 uint8 variant QUANTIZED_DTYPES bfloat16 qint16 qint32 qint8 quint16 quint8",
    "",
)
