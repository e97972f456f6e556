"""A real GPU, through NVIDIA's driver."""

from __future__ import annotations

import functools
import os
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from cuda.bindings import driver as cu

from fuseflow import errors
from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cuda import blas
from fuseflow.backends.cuda.device import Action, Device, Stream
from fuseflow.backends.cuda.kernel import ENTRY, THREADS, Kernel, PtxKernel, ptx_machine
from fuseflow.backends.cuda.matrices import Gemm
from fuseflow.ir.stages import Product, estimate
from fuseflow.native import llvm
from fuseflow.native.cache import cached

MIN_LIBRARY_WORK = 2**28  # products; a smaller one gains more from sharing a launch than from cuBLAS's inner loop
MIN_CAPABILITY = (7, 0)


def _checked(result: tuple[Any, ...]) -> Any:
    if result[0] == cu.CUresult.CUDA_ERROR_OUT_OF_MEMORY:
        raise MemoryError("the GPU has no room left")
    if result[0]:
        raise errors.InternalError(None, None, f"The CUDA driver reports {result[0].name}")
    return result[1] if len(result) > 1 else None


class _Function:
    def __init__(self, gpu: Gpu, ptx: bytes) -> None:
        module = _checked(cu.cuModuleLoadData(ptx))
        self.handle = _checked(cu.cuModuleGetFunction(module, ENTRY.encode()))
        gpu.release_with(self, cu.cuModuleUnload, module)


class _Stream(Stream):
    def __init__(self, gpu: Gpu, flags: Any = cu.CUstream_flags.CU_STREAM_DEFAULT) -> None:
        """With the default flags, it waits for the copies and for other libraries' work on the default stream."""
        gpu.enter()
        self.gpu, self.handle = gpu, _checked(cu.cuStreamCreate(flags))
        gpu.release_with(self, cu.cuStreamDestroy, self.handle)
        self.library: blas.Library | None = None

    def launch(self, function: Any, blocks: int, words: np.ndarray) -> None:
        self.gpu.enter()
        places = address_of(words) + 8 * np.arange(len(words))
        _checked(cu.cuLaunchKernel(function.handle, blocks, 1, 1, THREADS, 1, 1, 0, self.handle, address_of(places), 0))

    def multiply(self, gemm: Gemm, addresses: Sequence[int]) -> None:
        self.gpu.enter()
        if self.library is None:
            self.library = blas.Library(self.gpu.allocate(blas.WORKSPACE_BYTES))
            self.gpu.release_with(self.library, blas.destroy, self.library.handle)
        self.library.multiply(int(self.handle), gemm, addresses)

    def wait(self) -> None:
        _checked(cu.cuStreamSynchronize(self.handle))

    def capture(self, actions: Sequence[Action]) -> Callable[[], None]:
        recorder = _Stream(self.gpu, cu.CUstream_flags.CU_STREAM_NON_BLOCKING)
        recorder.library = self.library
        _checked(cu.cuStreamBeginCapture(recorder.handle, cu.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED))
        try:
            for action in actions:
                action(recorder)
        finally:
            graph = _checked(cu.cuStreamEndCapture(recorder.handle))
        ready, stream, enter = _checked(cu.cuGraphInstantiate(graph, 0)), self.handle, self.gpu.enter
        _checked(cu.cuGraphDestroy(graph))

        def replay() -> None:
            enter()
            if (result := cu.cuGraphLaunch(ready, stream))[0] or (result := cu.cuStreamSynchronize(stream))[0]:
                _checked(result)

        self.gpu.release_with(replay, cu.cuGraphExecDestroy, ready)
        return replay


class Gpu(Device):
    """The first of the visible GPUs."""

    def __init__(self) -> None:
        self.handle = _checked(cu.cuDeviceGet(0))
        major, minor, multiprocessors = (
            _checked(
                cu.cuDeviceGetAttribute(getattr(cu.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}"), self.handle)
            )
            for name in ("COMPUTE_CAPABILITY_MAJOR", "COMPUTE_CAPABILITY_MINOR", "MULTIPROCESSOR_COUNT")
        )
        super().__init__(multiprocessors)
        self.capability, self.memory_bytes = (major, minor), _checked(cu.cuDeviceTotalMem(self.handle))
        name = _checked(cu.cuDeviceGetName(256, self.handle)).split(b"\0")[0].decode()
        self.description = f"device: 0, name: {name}, compute capability: {major}.{minor}"
        self._functions: weakref.WeakValueDictionary[str, _Function] = weakref.WeakValueDictionary()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: setattr(self, "is_inherited", True))

    @functools.cached_property
    def _context(self) -> Any:
        return _checked(cu.cuDevicePrimaryCtxRetain(self.handle))

    def enter(self) -> None:
        if self.is_inherited:
            message = "CUDA cannot be used after a fork. Start the process by spawning, or make its Session there"
            raise errors.FailedPreconditionError(None, None, message)
        cu.cuCtxSetCurrent(self._context)

    def release_with(self, holder: object, release: Callable[[Any], Any], handle: Any) -> None:
        weakref.finalize(holder, self._release, release, handle).atexit = False

    def _release(self, release: Callable[[Any], Any], handle: Any) -> None:
        if not self.is_inherited:
            self.enter()
            release(handle)

    def new_kernel(self) -> Kernel:
        return PtxKernel()

    def load(self, text: str) -> Any:
        if (function := self._functions.get(text)) is None:
            machine = ptx_machine(self.capability)
            ptx = cached(f"{machine}\n{text}", lambda: llvm.assembly(text, machine).encode())
            self.enter()
            function = self._functions[text] = _Function(self, ptx + b"\0")
        return function

    def new_stream(self) -> Stream:
        return _Stream(self)

    def copy(self, target: int, source: int, size: int) -> None:
        self.enter()
        if size:
            _checked(cu.cuMemcpy(target, source, size))
            self.wait_for(0)

    def wait_for(self, stream: int) -> None:
        self.enter()
        _checked(cu.cuStreamSynchronize(stream))

    def _allocate(self, size: int, pinned: bool) -> int:
        self.enter()
        if size >= 2**48:
            raise MemoryError(f"Unable to allocate {size} bytes")
        return int(_checked(cu.cuMemHostAlloc(size, cu.CU_MEMHOSTALLOC_DEVICEMAP) if pinned else cu.cuMemAlloc(size)))

    def _free(self, address: int, pinned: bool) -> None:
        self._release(cu.cuMemFreeHost if pinned else cu.cuMemFree, address)

    def wants_library(self, stage: Product) -> bool:
        return (estimate(stage.work) >= MIN_LIBRARY_WORK or blas.allows_tf32()) and blas.is_installed()


def first_gpu() -> Gpu | None:
    if cu.cuInit(0)[0] or not _checked(cu.cuDeviceGetCount()):
        return None
    gpu = Gpu()
    return gpu if gpu.capability >= MIN_CAPABILITY else None
