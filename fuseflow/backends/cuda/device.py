"""What the back end needs of a device, real or emulated, and the keeping of its memory and its code."""

from __future__ import annotations

import ctypes
import gc
import math
import weakref
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import xxhash

from fuseflow.backends.arenas import Block
from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cuda.arrays import DeviceArray, borrow
from fuseflow.backends.cuda.kernel import VECTOR_BYTES
from fuseflow.ir.plan import StageCall
from fuseflow.ir.target import Target
from fuseflow.native.cache import cached

if TYPE_CHECKING:
    from fuseflow.backends.cuda.launches import Launch, LibraryCall

GRAIN = 512  # bytes
MAX_IDLE_BYTES = 2**28  # kept for reuse, since allocating and freeing stall the device
KEPT_FUNCTIONS = 256  # the latest outlive their steps, since the next session often needs the same code


class Stream(ABC):
    """Work for the device, done in order."""

    @abstractmethod
    def launch(self, function: Any, blocks: int, words: np.ndarray) -> None: ...

    @abstractmethod
    def wait(self) -> None: ...

    @abstractmethod
    def capture(self, actions: Sequence[Action]) -> Callable[[], None] | None:
        """A quicker `perform(actions)`, or None if the driver could not make one this time."""

    def perform(self, actions: Sequence[Action]) -> None:
        """Does the actions and waits for them."""
        try:
            for action in actions:
                action(self)
        finally:
            self.wait()


Action: TypeAlias = Callable[[Any], None]  # it is given a Stream of its own device


class Memory:
    """A block of the device's memory, or of pinned host memory. It goes back to the device with this object."""

    __slots__ = ("device", "address", "size", "pinned", "is_reusable", "__weakref__")

    def __init__(self, device: Device, address: int, size: int, pinned: bool) -> None:
        self.device, self.address, self.size, self.pinned, self.is_reusable = device, address, size, pinned, True

    def view(self, shape: Sequence[int], dtype: np.dtype) -> np.ndarray:
        """Pinned memory as an array, which must not outlive this object."""
        memory: Any = (ctypes.c_char * self.size).from_address(self.address)
        return np.ndarray(shape, dtype, memory)

    def __del__(self) -> None:
        if self.is_reusable:
            self.device.recycle(self.address, self.size, self.pinned)
        else:
            self.device.free(self.address, self.pinned)


class Device(ABC):
    description: str
    capability: tuple[int, int]
    memory_bytes: int
    dlpack_type: int
    machine: Any  # what its code is compiled for
    is_inherited = False  # through a fork, and so unusable

    def __init__(self, multiprocessors: int) -> None:
        self.target = Target(VECTOR_BYTES, 255, multiprocessors, 0, is_gpu=True)
        self._idle: dict[tuple[int, bool], list[int]] = defaultdict(list)
        self._idle_bytes = 0
        self._constants: weakref.WeakValueDictionary[bytes, Memory] = weakref.WeakValueDictionary()
        self._functions: weakref.WeakValueDictionary[str, Any] = weakref.WeakValueDictionary()
        self._latest_functions: deque[Any] = deque(maxlen=KEPT_FUNCTIONS)

    @abstractmethod
    def compile(self, launch: Launch) -> bytes: ...

    @abstractmethod
    def _link(self, codes: Iterator[bytes]) -> list[Any]:
        """What `compile` gave, as functions for `Stream.launch`."""

    @abstractmethod
    def new_stream(self) -> Stream: ...

    @abstractmethod
    def copy(self, target: int, source: int, size: int) -> None:
        """Between any two addresses, after all that streams have been given."""

    @abstractmethod
    def _allocate(self, size: int, pinned: bool) -> int:
        """Raises MemoryError if there is no room."""

    @abstractmethod
    def free(self, address: int, pinned: bool) -> None:
        """Finalizers call it."""

    @abstractmethod
    def check_reach(self, address: int) -> None:
        """Raises ValueError unless kernels can read the memory that another library has there."""

    @abstractmethod
    def wait_for(self, stream: int) -> None:
        """Waits for the stream on which another library is writing an array."""

    def library_call(self, call: StageCall) -> LibraryCall | None:
        """For a product that one of NVIDIA's libraries may compute sooner than our kernel."""
        return None

    def load(self, launches: Iterable[Launch]) -> None:
        """Gives each its function: one that this process has, or from the code on disk, or from new code."""
        missing: dict[str, list[Launch]] = defaultdict(list)
        for launch in launches:
            if (function := self._functions.get(launch.key)) is None:
                missing[launch.key].append(launch)
            else:
                launch.function = function

        def code_of(launch: Launch) -> bytes:
            return cached(f"{self.machine}\n{launch.key}", lambda: self.compile(launch))

        for (key, alike), function in zip(missing.items(), self._link(code_of(x[0]) for x in missing.values())):
            self._functions[key] = function
            self._latest_functions.append(function)
            for launch in alike:
                launch.function = function

    def allocate(self, size: int, pinned: bool = False) -> Memory:
        size = max(1, -(-size // GRAIN)) * GRAIN
        try:
            address = self._idle[size, pinned].pop()
            self._idle_bytes -= size
        except IndexError:
            try:
                address = self._allocate(size, pinned)
            except MemoryError:
                self._make_room()
                address = self._allocate(size, pinned)
        return Memory(self, address, size, pinned)

    def _make_room(self) -> None:
        gc.collect()  # the steps of closed sessions may be waiting for it, and it knows nothing of the GPU's memory
        self._free_idle()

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
                    self.free(addresses.pop(), pinned)

    def empty(self, shape: tuple[int, ...], dtype: np.dtype) -> DeviceArray:
        memory = self.allocate(math.prod(shape) * dtype.itemsize)
        return DeviceArray(self, memory.address, shape, dtype, memory)

    def upload(self, array: np.ndarray) -> DeviceArray:
        array = np.asarray(array, order="C")
        result = self.empty(array.shape, array.dtype)
        self.copy(result.address, address_of(array), array.nbytes)
        return result

    def constant(self, array: np.ndarray) -> Memory:
        """Steps share it, or a frozen network's weights would be on the device once for each size of batch."""
        digest = xxhash.xxh3_128_digest(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        return self._constants.get(digest) or self._constants.setdefault(digest, self.upload(array).owner)

    def download(self, address: int, shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        array = np.empty(shape, dtype)
        self.copy(address_of(array), address, array.nbytes)
        return array

    def duplicate(self, array: DeviceArray) -> DeviceArray:
        result = self.empty(array.shape, array.dtype)
        self.copy(result.address, array.address, array.size * array.dtype.itemsize)
        return result

    def borrow(self, value: Any) -> DeviceArray | None:
        """`value` as our kind of array, if it is on this device."""
        return borrow(self, value)
