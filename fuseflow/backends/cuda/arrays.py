"""Arrays in the device's memory: ours, which other libraries can take, and theirs, which can be fed."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow.backends.cuda import dlpack
from fuseflow.backends.cuda.kernel import VECTOR_BYTES

if TYPE_CHECKING:
    from fuseflow.backends.cuda.device import Device


class DeviceArray:
    """A contiguous array on the GPU. It can be fed, given to another library's `from_dlpack`, or to `np.asarray`."""

    __slots__ = ("device", "address", "shape", "dtype", "owner")

    def __init__(self, device: Device, address: int, shape: tuple[int, ...], dtype: np.dtype, owner: Any) -> None:
        self.device, self.address, self.shape, self.dtype, self.owner = device, address, shape, dtype, owner

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def viewed_as(self, shape: tuple[int, ...], dtype: np.dtype) -> DeviceArray:
        return DeviceArray(self.device, self.address, shape, dtype, self.owner)

    def to_host(self) -> np.ndarray:
        return self.device.download(self.address, self.shape, self.dtype)

    def __repr__(self) -> str:
        return f"<{self.dtype}{list(self.shape)} on the GPU>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or a pickle, is NumPy's: a second owner of the address would free it twice."""
        return np.asarray, (self.to_host(),)

    def __bool__(self) -> bool:
        return bool(self.to_host())

    def __getitem__(self, index: Any) -> DeviceArray:
        if not isinstance(index, tuple) or index:
            raise TypeError("An array on the GPU cannot be indexed. `np.asarray` copies it to the host")
        return self

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("An array on the GPU cannot be read on the host without a copy")
        return np.asarray(self.to_host(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device.dlpack_type, 0

    def __dlpack__(
        self, *, stream: int | None = None, max_version: Any = None, dl_device: Any = None, copy: bool | None = None
    ) -> Any:
        """Its run has ended, so `stream` has nothing to wait for."""
        place = self.__dlpack_device__()
        if dl_device is not None and tuple(dl_device) != place:
            if dl_device[0] != dlpack.CPU or copy is False:
                raise BufferError(f"An array on the GPU cannot be lent to the device {tuple(dl_device)}")
            return dlpack.capsule_from(self.to_host(), max_version)
        array = self.device.duplicate(self) if copy else self
        # The borrower may let go while work on its stream still reads the array. Only the driver can wait for that.
        array.owner.is_reusable &= stream in (None, dlpack.LEGACY_STREAM)
        return dlpack.lent(dlpack.Loan(array.address, self.shape, self.dtype, None, array.owner), place, max_version)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.device.dlpack_type != dlpack.CUDA:
            raise AttributeError("an emulated GPU has no memory that CUDA can use")
        address = self.address if self.size else 0
        return {"data": (address, False), "shape": self.shape, "typestr": self.dtype.str, "version": 3}


def _loan_of(device: Device, value: Any) -> dlpack.Loan | None:
    """DLPack comes first, since some libraries' CUDA array interface does not say which stream writes the array."""
    if hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] in (dlpack.CUDA, dlpack.CUDA_MANAGED):
        loan, stream = dlpack.borrowed(value), dlpack.LEGACY_STREAM
    elif (interface := getattr(value, "__cuda_array_interface__", None)) is not None:
        if interface.get("mask") is not None:
            raise ValueError("an array on the GPU cannot have a mask")
        shape, dtype, stream = tuple(interface["shape"]), np.dtype(interface["typestr"]), interface.get("stream")
        loan = dlpack.Loan(interface["data"][0], shape, dtype, interface.get("strides"), value)
    else:
        return None
    if 0 not in loan.shape:
        device.check_reach(loan.address)
        device.wait_for(stream or dlpack.LEGACY_STREAM)
    return loan


def borrow(device: Device, value: Any) -> DeviceArray | None:
    """`value` if it is on the device, whichever library has it."""
    if type(value) is DeviceArray:
        return value if value.device is device else None
    if (loan := _loan_of(device, value)) is None:
        return None
    address, shape, dtype, strides, owner = loan
    packed = [math.prod(shape[axis + 1 :]) * dtype.itemsize for axis in range(len(shape))]
    if 0 not in shape and any(n > 1 and a != b for n, a, b in zip(shape, strides or packed, packed)):
        raise ValueError("an array on the GPU must be C-contiguous")
    array = DeviceArray(device, address, shape, dtype, owner)
    return array if address % VECTOR_BYTES == 0 else device.duplicate(array)
