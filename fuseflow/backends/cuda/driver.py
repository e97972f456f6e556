"""A real GPU, through NVIDIA's driver.

Other libraries may use other GPUs on the same thread, so our context is current only for the time of a call.
"""

from __future__ import annotations

import ctypes
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Protocol

import numpy as np

from fuseflow import errors
from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cuda import dlpack
from fuseflow.backends.cuda.bindings import Binding, Failure, Unusable, made_by
from fuseflow.backends.cuda.device import Action, Device, Stream
from fuseflow.backends.cuda.kernel import ENTRY, THREADS, PtxKernel, ptx_machine
from fuseflow.backends.cuda.launches import Launch, LibraryCall
from fuseflow.backends.cuda.libraries import Libraries
from fuseflow.ir.plan import StageCall
from fuseflow.native import llvm

MAX_LOADERS = 8  # threads that wait for the driver's assembler
LOG_BYTES = 2**12
OLDEST_GPUS = {13: (7, 5)}  # that the libraries of a release of CUDA, and later ones, have code for

PROTOTYPES = {
    "cuInit": "unsigned",
    "cuDriverGetVersion": "*",
    "cuGetErrorName": "int *",
    "cuDeviceGet": "* int",
    "cuDeviceGetAttribute": "* int int",
    "cuDeviceGetName": "* int int",
    "cuDeviceTotalMem_v2": "* int",
    "cuDevicePrimaryCtxRetain": "* int",
    "cuCtxPushCurrent_v2": "*",
    "cuCtxPopCurrent_v2": "*",
    "cuMemAlloc_v2": "* size",
    "cuMemHostAlloc": "* size unsigned",
    "cuMemFree_v2": "size",
    "cuMemFreeHost": "*",
    "cuMemcpy": "size size size",
    "cuPointerGetAttribute": "* int size",
    "cuModuleLoadDataEx": "* * unsigned * *",
    "cuModuleGetFunction": "* * *",
    "cuModuleUnload": "*",
    "cuLaunchKernel": "* unsigned unsigned unsigned unsigned unsigned unsigned unsigned * * *",
    "cuStreamCreate": "* unsigned",
    "cuStreamSynchronize": "*",
    "cuStreamBeginCapture_v2": "* int",
    "cuStreamEndCapture": "* *",
    "cuGraphInstantiateWithFlags": "* * size",
    "cuGraphLaunch": "* *",
    "cuGraphDestroy": "*",
    "cuGraphExecDestroy": "*",
}
_OUT_OF_MEMORY = 2
_MULTIPROCESSORS, _UNIFIED_ADDRESSING, _MAJOR, _MINOR = 16, 41, 75, 76  # attributes of a device
_CONTEXT, _ORDINAL = 1, 9  # of a pointer
_ERROR_LOG, _ERROR_LOG_BYTES = 5, 6  # options of the assembler
_BLOCKING, _NON_BLOCKING, _RELAXED_CAPTURE, _MAPPED = 0, 1, 2, 2


class Driver(Binding):
    def __init__(self) -> None:
        super().__init__("cuda", PROTOTYPES, _OUT_OF_MEMORY)

    def _describe(self, status: int) -> str:
        name = ctypes.c_char_p()
        self._library.cuGetErrorName(status, ctypes.byref(name))  # unchecked, or a failure would come back here
        return name.value.decode() if name.value else super()._describe(status)


class _Current:
    """Within this, the GPU's context is the thread's."""

    def __init__(self, gpu: Gpu) -> None:
        self.gpu, self.context = gpu, made_by(gpu.cu.cuDevicePrimaryCtxRetain, gpu.handle)
        self._popped = ctypes.pointer(ctypes.c_void_p())

    def __enter__(self) -> Driver:
        if self.gpu.is_inherited:
            message = "CUDA cannot be used after a fork. Start the process by spawning, or make its Session there"
            raise errors.FailedPreconditionError(None, None, message)
        self.gpu.cu.cuCtxPushCurrent_v2(self.context)
        return self.gpu.cu

    def __exit__(self, *exception: object) -> None:
        self.gpu.cu.cuCtxPopCurrent_v2(self._popped)


class _Function:
    def __init__(self, gpu: Gpu, ptx: bytes) -> None:
        log = ctypes.create_string_buffer(LOG_BYTES)
        options = (ctypes.c_int * 2)(_ERROR_LOG, _ERROR_LOG_BYTES)
        values = (ctypes.c_void_p * 2)(ctypes.addressof(log), LOG_BYTES - 1)
        with gpu.current as cu:
            try:
                module = made_by(cu.cuModuleLoadDataEx, ptx, len(options), options, values)
            except Failure as failure:
                said = " ".join(log.value.decode(errors="replace").split()) or "nothing"
                raise Failure(None, None, f"{failure.message}. The driver's assembler says: {said}") from None
            gpu.release_with(self, cu.cuModuleUnload, module)
            self.handle = made_by(cu.cuModuleGetFunction, module, ENTRY.encode())


class _Loading:
    """A function that another thread is having the driver assemble."""

    def __init__(self, gpu: Gpu, ptx: bytes, room: threading.Semaphore) -> None:
        self._job, self._made = (gpu, ptx), list[_Function]()
        self._thread = threading.Thread(None, self._load, "fuseflow-ptx", (room,), daemon=False)
        room.acquire()
        try:
            self._thread.start()
        except RuntimeError:  # no more threads can be had, or Python is ending
            room.release()

    def _load(self, room: threading.Semaphore) -> None:
        try:
            with suppress(Exception):
                self._made.append(_Function(*self._job))
        finally:
            room.release()

    def function(self) -> _Function:
        if self._thread.is_alive():
            self._thread.join()
        return self._made[0] if self._made else _Function(*self._job)  # which raises the thread's error, if it had one


class _HasHandles(Protocol):
    def new_handle(self) -> int: ...


class GpuStream(Stream):
    def __init__(self, gpu: Gpu, handle: int, library_handles: dict[_HasHandles, int]) -> None:
        self.gpu, self.handle, self.library_handles = gpu, handle, library_handles

    def handle_for(self, library: _HasHandles) -> int:
        """One that no other run is using. The context must be current."""
        if library not in self.library_handles:
            self.library_handles[library] = library.new_handle()
        return self.library_handles[library]

    def launch(self, function: Any, blocks: int, words: np.ndarray) -> None:
        places = address_of(words) + 8 * np.arange(len(words), dtype=np.uintp)
        with self.gpu.current as cu:
            cu.cuLaunchKernel(function.handle, blocks, 1, 1, THREADS, 1, 1, 0, self.handle, address_of(places), None)

    def wait(self) -> None:
        self.gpu.wait_for(self.handle)

    def capture(self, actions: Sequence[Action]) -> Callable[[], None] | None:
        """It fails if another thread waits for the whole device meanwhile, as other libraries may."""
        gpu, stream, current = self.gpu, self.handle, self.gpu.current
        try:
            with gpu.undisturbed, current as cu:
                graph = self._graph_of(actions)
                try:
                    ready = made_by(cu.cuGraphInstantiateWithFlags, graph, 0)
                finally:
                    cu.cuGraphDestroy(graph)
        except (Failure, MemoryError):
            return None
        finally:
            gpu.finish_releases()

        def replay() -> None:
            with current:
                try:
                    cu.cuGraphLaunch(ready, stream)
                finally:  # after Ctrl-C too, since the run's memory is about to be used again
                    cu.cuStreamSynchronize(stream)

        gpu.release_with(replay, cu.cuGraphExecDestroy, ready)
        return replay

    def _graph_of(self, actions: Sequence[Action]) -> int:
        cu, graph = self.gpu.cu, ctypes.c_void_p()
        recorder = GpuStream(self.gpu, self.gpu.recorder, self.library_handles)
        try:
            cu.cuStreamBeginCapture_v2(recorder.handle, _RELAXED_CAPTURE)
            for action in actions:
                action(recorder)
        except BaseException:
            with suppress(Failure):
                cu.cuStreamEndCapture(recorder.handle, ctypes.byref(graph))
                cu.cuGraphDestroy(graph)
            raise
        cu.cuStreamEndCapture(recorder.handle, ctypes.byref(graph))
        return graph.value or 0


class Gpu(Device):
    """The first of the visible GPUs."""

    dlpack_type = dlpack.CUDA

    def __init__(self, cu: Driver, version: tuple[int, int], oldest: tuple[int, int]) -> None:
        """`version` is the newest CUDA that the driver serves. A GPU whose capability is below `oldest` is refused."""
        self.cu, self.version, self.handle = cu, version, made_by(cu.cuDeviceGet, 0, kind="int")
        major, minor, multiprocessors, is_unified = (
            made_by(cu.cuDeviceGetAttribute, attribute, self.handle, kind="int")
            for attribute in (_MAJOR, _MINOR, _MULTIPROCESSORS, _UNIFIED_ADDRESSING)
        )
        super().__init__(multiprocessors)
        cu.cuDeviceGetName(name := ctypes.create_string_buffer(256), len(name), self.handle)
        self.name, self.capability = name.value.decode(errors="replace"), (major, minor)
        if self.capability < oldest:
            raise Unusable(f"{self.name} has compute capability {major}.{minor}, and {oldest[0]}.{oldest[1]} is needed")
        if not is_unified:
            raise Unusable(f"{self.name} does not share its addresses with the host")
        self.description = f"device: 0, name: {self.name}, compute capability: {major}.{minor}"
        self.memory_bytes = made_by(cu.cuDeviceTotalMem_v2, self.handle, kind="size")
        self.machine, self.current, self.libraries = ptx_machine(self.capability), _Current(self), Libraries(self)
        with self.current:
            self.recorder = made_by(cu.cuStreamCreate, _NON_BLOCKING)  # so that others' copies cannot spoil a capture
        self.undisturbed = threading.Lock()  # held by a capture, and by whatever may wait for the whole device
        self._releases: deque[tuple[Callable[[int], None], int]] = deque()
        self._idle_streams: list[tuple[int, dict[_HasHandles, int]]] = []
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._inherit)

    def _inherit(self) -> None:
        self.is_inherited, self.undisturbed = True, threading.Lock()

    def require_support_of(self, cuda: int) -> None:
        """For a library that belongs to this major release of CUDA."""
        if cuda > self.version[0]:
            raise Unusable(f"it is for CUDA {cuda}, and the driver for {self.version[0]}.{self.version[1]}")
        if any(cuda >= release and self.capability < oldest for release, oldest in OLDEST_GPUS.items()):
            raise Unusable(f"it is for CUDA {cuda}, which no longer supports {self.name}")

    def release_with(self, holder: object, release: Callable[[int], None], handle: int) -> None:
        weakref.finalize(holder, self._release, release, handle).atexit = False

    def _release(self, release: Callable[[int], None], handle: int) -> None:
        self._releases.append((release, handle))
        self.finish_releases()

    def finish_releases(self) -> None:
        """A finalizer may run at any time on any thread, so during a capture its work is left for later."""
        while self._releases and not self.is_inherited and self.undisturbed.acquire(False):
            try:
                with suppress(IndexError, Failure, MemoryError):  # the driver may have shut down
                    release, handle = self._releases.popleft()
                    with self.current:
                        release(handle)
            finally:
                self.undisturbed.release()

    def compile(self, launch: Launch) -> bytes:
        return llvm.assembly(launch.write(PtxKernel(launch.arguments)).source.text(), self.machine).encode()

    def _link(self, codes: Iterator[bytes]) -> list[Any]:
        room = threading.Semaphore(MAX_LOADERS)
        return [loading.function() for loading in [_Loading(self, ptx, room) for ptx in codes]]

    def library_call(self, call: StageCall) -> LibraryCall | None:
        return self.libraries.call_for(call)

    def new_stream(self) -> GpuStream:
        """Streams and their libraries' handles are used again and never destroyed, which would wait for the device."""
        try:
            parts = self._idle_streams.pop()
        except IndexError:
            with self.current as cu:  # a blocking one waits for the copies, and for others' work on the legacy stream
                parts = made_by(cu.cuStreamCreate, _BLOCKING), {}
        stream = GpuStream(self, *parts)
        weakref.finalize(stream, self._idle_streams.append, parts).atexit = False
        return stream

    def copy(self, target: int, source: int, size: int) -> None:
        if size:
            with self.current as cu:
                cu.cuMemcpy(target, source, size)
                cu.cuStreamSynchronize(None)

    def wait_for(self, stream: int) -> None:
        with self.current as cu:
            cu.cuStreamSynchronize(stream)

    def check_reach(self, address: int) -> None:
        context = 0  # the memory of a pool belongs to none
        with self.current as cu:
            with suppress(Failure):
                context = made_by(cu.cuPointerGetAttribute, _CONTEXT, address)
            try:
                ordinal = made_by(cu.cuPointerGetAttribute, _ORDINAL, address, kind="int")
            except Failure:
                raise ValueError(f"the CUDA driver knows of no memory at the array's address, {address:#x}") from None
        if ordinal != 0:
            raise ValueError(f"the array is on GPU {ordinal}, and steps run on GPU 0. Copy it there, or to the host")
        if context not in (0, self.current.context):
            raise ValueError("the array belongs to a CUDA context other than the GPU's primary one")

    def _allocate(self, size: int, pinned: bool) -> int:
        if size >= 2**48:
            raise MemoryError(f"Unable to allocate {size} bytes")
        with self.current as cu:
            return made_by(cu.cuMemHostAlloc, size, _MAPPED) if pinned else made_by(cu.cuMemAlloc_v2, size)

    def _make_room(self) -> None:
        super()._make_room()
        while self._releases:
            with self.undisturbed:  # until a capture has ended
                pass
            self.finish_releases()

    def free(self, address: int, pinned: bool) -> None:
        self._release(self.cu.cuMemFreeHost if pinned else self.cu.cuMemFree_v2, address)
