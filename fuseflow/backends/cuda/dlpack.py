"""DLPack, by which array libraries lend each other their memory."""

from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

CPU, CUDA, CUDA_MANAGED = 1, 2, 13  # types of device
LEGACY_STREAM = 1  # CUDA's default one, which our streams wait for
_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
_VERSION = (1, 0)
_HEADER_BYTES = {b"dltensor": 0, b"dltensor_versioned": 32}  # before the tensor, by the name of the capsule

_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_contents_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Tensor(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_uint64),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    ]


class Loan(NamedTuple):
    address: int
    shape: tuple[int, ...]
    dtype: np.dtype
    strides: tuple[int, ...] | None  # in bytes
    owner: Any  # what keeps the memory alive


def _tensor_in(capsule: Any) -> _Tensor:
    if (name := _name_of(capsule)) not in _HEADER_BYTES:
        raise TypeError("`__dlpack__` gave no unused DLPack capsule")
    return _Tensor.from_address(_contents_of(capsule, name) + _HEADER_BYTES[name])


def capsule_from(array: Any, max_version: Any, **options: Any) -> Any:
    try:
        return array.__dlpack__(max_version=max_version, **options)
    except TypeError:  # from before DLPack 1.0
        return array.__dlpack__(**options)


def lent(loan: Loan, device: tuple[int, int], max_version: Any) -> Any:
    """A capsule for contiguous memory.

    NumPy makes it, from an array that nothing reads, and only its device is changed. So its deleter is C code, which
    unlike a callback may run on any thread, while an exception is being raised, or as Python ends.
    """
    interface = {"data": (loan.address, False), "shape": loan.shape, "typestr": loan.dtype.str, "version": 3}
    capsule = capsule_from(np.asarray(SimpleNamespace(__array_interface__=interface, owner=loan.owner)), max_version)
    tensor = _tensor_in(capsule)
    tensor.device_type, tensor.device_id = device
    return capsule


def borrowed(array: Any) -> Loan:
    """Its library makes the legacy stream wait for it. The capsule stays unused, and so ends the loan when it goes."""
    tensor = _tensor_in(capsule := capsule_from(array, _VERSION, stream=LEGACY_STREAM))
    if tensor.code not in _KINDS or tensor.lanes != 1 or tensor.bits % 8:
        raise TypeError(f"NumPy has no type for the elements of this array ({getattr(array, 'dtype', tensor.code)})")
    dtype = np.dtype(f"{_KINDS[tensor.code]}{tensor.bits // 8}")
    strides = tuple(step * dtype.itemsize for step in tensor.strides[: tensor.ndim]) if tensor.strides else None
    return Loan(tensor.data + tensor.byte_offset, tuple(tensor.shape[: tensor.ndim]), dtype, strides, capsule)
