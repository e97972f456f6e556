"""What the back end needs of a device, real or emulated, and arrays in its memory."""

from __future__ import annotations

import ctypes
import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from fuseflow.backends.arenas import Block
from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cuda.kernel import VECTOR_BYTES, Kernel
from fuseflow.backends.cuda.matrices import Gemm
from fuseflow.ir.stages import Product
from fuseflow.ir.target import Target

GRAIN = 512  # bytes
MAX_IDLE_BYTES = 2**28  # kept for reuse, since allocating and freeing stall the device


class Stream(ABC):
    """Work for the device, done in order."""

    @abstractmethod
    def launch(self, function: Any, blocks: int, words: np.ndarray) -> None: ...

    def multiply(self, gemm: Gemm, addresses: Sequence[int]) -> None:
        """Only for a device that `wants_library`. The sizes and strides are numbers by now."""
        raise NotImplementedError

    @abstractmethod
    def wait(self) -> None: ...

    @abstractmethod
    def capture(self, actions: Sequence[Action]) -> Callable[[], None]:
        """A function that does the actions and waits for them."""


Action: TypeAlias = Callable[[Stream], None]


class Memory:
    """A block of the device's memory, or of pinned host memory. It goes back to the device with this object."""

    __slots__ = ("device", "address", "size", "pinned")

    def __init__(self, device: Device, address: int, size: int, pinned: bool) -> None:
        self.device, self.address, self.size, self.pinned = device, address, size, pinned

    def view(self, shape: Sequence[int], dtype: np.dtype) -> np.ndarray:
        """Pinned memory as an array, which must not outlive this object."""
        memory: Any = (ctypes.c_char * self.size).from_address(self.address)
        return np.ndarray(shape, dtype, memory)

    def __del__(self) -> None:
        self.device.recycle(self.address, self.size, self.pinned)


class DeviceArray:
    """A contiguous array on the device. `owner` keeps its memory alive."""

    __slots__ = ("device", "address", "shape", "dtype", "owner")

    def __init__(self, device: Device, address: int, shape: tuple[int, ...], dtype: np.dtype, owner: Any) -> None:
        self.device, self.address, self.shape, self.dtype, self.owner = device, address, shape, dtype, owner

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def viewed_as(self, shape: tuple[int, ...], dtype: np.dtype) -> DeviceArray:
        return DeviceArray(self.device, self.address, shape, dtype, self.owner)

    def to_host(self) -> np.ndarray:
        return self.device.download(self.address, self.shape, self.dtype)


class Device(ABC):
    description: str
    capability: tuple[int, int]
    memory_bytes: int
    is_inherited = False  # through a fork, and so unusable

    def __init__(self, multiprocessors: int) -> None:
        self.target = Target(VECTOR_BYTES, 255, multiprocessors, 0, is_gpu=True)
        self._idle: dict[tuple[int, bool], list[int]] = defaultdict(list)
        self._idle_bytes = 0

    @abstractmethod
    def new_kernel(self) -> Kernel: ...

    @abstractmethod
    def load(self, text: str) -> Any:
        """A kernel's LLVM IR as a function for `Stream.launch`."""

    @abstractmethod
    def new_stream(self) -> Stream: ...

    @abstractmethod
    def copy(self, target: int, source: int, size: int) -> None:
        """Between any two addresses, after all that streams have been given."""

    @abstractmethod
    def _allocate(self, size: int, pinned: bool) -> int:
        """Raises MemoryError if there is no room."""

    @abstractmethod
    def _free(self, address: int, pinned: bool) -> None: ...

    def wants_library(self, stage: Product) -> bool:
        return False

    def wait_for(self, stream: int) -> None:  # noqa: B027
        """Waits for the stream on which another library is writing an array."""

    def allocate(self, size: int, pinned: bool = False) -> Memory:
        size = max(1, -(-size // GRAIN)) * GRAIN
        try:
            address = self._idle[size, pinned].pop()
            self._idle_bytes -= size
        except IndexError:
            try:
                address = self._allocate(size, pinned)
            except MemoryError:
                self._free_idle()
                address = self._allocate(size, pinned)
        return Memory(self, address, size, pinned)

    def block(self, size: int) -> Block:
        """`allocate`, for an arena."""
        memory = self.allocate(size)
        return Block(memory.address, memory.size, memory)

    def recycle(self, address: int, size: int, pinned: bool) -> None:
        if self._idle_bytes > MAX_IDLE_BYTES:
            self._free_idle()
        self._idle[size, pinned].append(address)
        self._idle_bytes += size

    def _free_idle(self) -> None:
        self._idle_bytes = 0
        for (_, pinned), addresses in list(self._idle.items()):
            with suppress(IndexError):  # other threads take blocks too, so only `pop` can tell that none is left
                while True:
                    self._free(addresses.pop(), pinned)

    def empty(self, shape: tuple[int, ...], dtype: np.dtype) -> DeviceArray:
        memory = self.allocate(math.prod(shape) * dtype.itemsize)
        return DeviceArray(self, memory.address, shape, dtype, memory)

    def upload(self, array: np.ndarray) -> DeviceArray:
        array = np.asarray(array, order="C")
        result = self.empty(array.shape, array.dtype)
        self.copy(result.address, address_of(array), array.nbytes)
        return result

    def download(self, address: int, shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        array = np.empty(shape, dtype)
        self.copy(address_of(array), address, array.nbytes)
        return array

    def borrow(self, array: Any) -> DeviceArray:
        """Another library's array, through `__cuda_array_interface__`."""
        interface = array.__cuda_array_interface__
        shape, dtype, strides = tuple(interface["shape"]), np.dtype(interface["typestr"]), interface.get("strides")
        expected = [math.prod(shape[axis + 1 :]) * dtype.itemsize for axis in range(len(shape))]
        if interface.get("mask") or any(n > 1 and a != b for n, a, b in zip(shape, strides or expected, expected)):
            raise ValueError("an array on the GPU must be C-contiguous")
        if interface.get("stream"):
            self.wait_for(interface["stream"])
        borrowed = DeviceArray(self, interface["data"][0], shape, dtype, array)
        if borrowed.address % VECTOR_BYTES == 0:
            return borrowed
        aligned = self.empty(shape, dtype)
        self.copy(aligned.address, borrowed.address, borrowed.size * dtype.itemsize)
        return aligned
