"""Convolutions through cuDNN, each only after a trial on this machine in which it was right and beat our own kernel.

Only its forms of a matrix product are tried, since Winograd's and the FFT carry a NaN beyond the windows that hold it.
A verdict is kept on disk, so later processes make the same choice, and get the same bits.
"""

from __future__ import annotations

import ctypes
import math
import os
import threading
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cuda.bindings import Binding, Failure, Unusable, log, made_by, version_of
from fuseflow.backends.cuda.blas import Blas, allows_tf32
from fuseflow.backends.cuda.convolutions import Convolution, convolution_of, filter_by_outputs, offsets
from fuseflow.backends.cuda.device import GRAIN, Action
from fuseflow.backends.cuda.kernel import VECTOR_BYTES
from fuseflow.backends.cuda.launches import WORKSPACE, FixedRun, Launch, LibraryCall, Run, StepRun
from fuseflow.backends.cuda.loops import ChainOfNests
from fuseflow.ir import Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.program import FLOAT32
from fuseflow.ir.stages import Product, estimate, extent
from fuseflow.native import cache

if TYPE_CHECKING:
    from fuseflow.backends.cuda.driver import Gpu, GpuStream

MIN_WORK = 2**26  # products; a smaller convolution takes little longer than the extra launches would
MIN_SPEED_UP = 1.1  # so that noise seldom decides
MAX_WORKSPACE_BYTES = 2**28
MAX_TRIALS = 8  # of one stage. At further sizes it keeps our kernel, so that ever new shapes do not stall a program
TIMED_CALLS, TIMINGS = 4, 3  # in one CUDA graph, and of that graph
VERSION = 9

PROTOTYPES = {
    "cudnnGetProperty": "int *",
    "cudnnGetCudartVersion": "",
    "cudnnCreate": "*",
    "cudnnSetStream": "* *",
    "cudnnCreateTensorDescriptor": "*",
    "cudnnCreateFilterDescriptor": "*",
    "cudnnCreateConvolutionDescriptor": "*",
    "cudnnDestroyTensorDescriptor": "*",
    "cudnnDestroyFilterDescriptor": "*",
    "cudnnDestroyConvolutionDescriptor": "*",
    "cudnnSetTensor4dDescriptorEx": "* int int int int int int int int int",
    "cudnnSetFilter4dDescriptor": "* int int int int int int",
    "cudnnSetConvolution2dDescriptor": "* int int int int int int int int",
    "cudnnSetConvolutionMathType": "* int",
    "cudnnGetConvolutionForwardWorkspaceSize": "* * * * * int *",
    "cudnnConvolutionForward": "* * * * * * * int * size * * *",
}
ALGORITHMS = 0, 1, 2  # the product is implicit, implicit with its indices worked out first, or explicit
_FLOAT, _CHANNELS_LAST, _CROSS_CORRELATION, _DEFAULT_MATH, _FMA_MATH, _NO_ROOM = 0, 1, 1, 0, 3, 4004
_FACTORS = np.array([1, 0], FLOAT32)  # of the convolution, and of what the result held before
_OURS = b"ours"


def is_worth_a_trial(call: p.StageCall, stage: Product) -> bool:
    if os.environ.get("FUSEFLOW_CONVOLUTIONS") == "direct" or estimate(stage.work) < MIN_WORK:
        return False
    is_aligned = all(pointer.offset % VECTOR_BYTES == 0 for pointer in call.pointers[::2])
    is_plain = stage.dtype == FLOAT32 and extent(stage.batch) == 1 and stage.is_separable
    return is_plain and is_aligned and len(set(call.pointers)) == 3


class _Descriptors:
    def __init__(self, calls: Binding, conv: Convolution, in_tf32: bool) -> None:
        made = []
        for kind in ("Tensor", "Filter", "Convolution", "Tensor"):
            made.append(made_by(getattr(calls, f"cudnnCreate{kind}Descriptor")))
            weakref.finalize(self, getattr(calls, f"cudnnDestroy{kind}Descriptor"), made[-1]).atexit = False
        self.all = image, filter, settings, result = made
        (images, down, across, pitch, inputs, outputs), (count, height, width, _) = conv, conv.result_shape
        strides = images.step * pitch * inputs, 1, pitch * inputs, inputs
        calls.cudnnSetTensor4dDescriptorEx(image, _FLOAT, count, inputs, down.reach, across.reach, *strides)
        strides = height * width * outputs, 1, width * outputs, outputs
        calls.cudnnSetTensor4dDescriptorEx(result, _FLOAT, count, outputs, height, width, *strides)
        calls.cudnnSetFilter4dDescriptor(filter, _FLOAT, _CHANNELS_LAST, outputs, inputs, *conv.filter_shape[1:3])
        steps = down.windows.step, across.windows.step, down.taps.step, across.taps.step
        calls.cudnnSetConvolution2dDescriptor(settings, 0, 0, *steps, _CROSS_CORRELATION, _FLOAT)
        calls.cudnnSetConvolutionMathType(settings, _DEFAULT_MATH if in_tf32 else _FMA_MATH)


class _Method(NamedTuple):
    """How cuDNN computes one convolution. The workspace holds the filter, and then its own scratch."""

    descriptors: _Descriptors
    algorithm: int
    filter_bytes: int
    scratch_bytes: int


class Cudnn:
    def __init__(self, gpu: Gpu, get_blas: Callable[[], Blas | None]) -> None:
        self.gpu, self.calls = gpu, Binding("cudnn", PROTOTYPES, _NO_ROOM)
        major, minor = version_of(self.calls.cudnnGetProperty)
        if major != VERSION:
            raise Unusable(f"it is version {major}.{minor}, and {VERSION} is needed")
        gpu.require_support_of(cuda := self.calls.number_from("cudnnGetCudartVersion") // 1000)
        if (blas := get_blas()) is None or blas.major != cuda:  # cuDNN ends the process if it cannot load that
            raise Unusable(f"it needs cuBLAS {cuda}")
        stream = gpu.new_stream()
        with gpu.current:
            stream.handle_for(self)
        self.setting = f"cuDNN {major}.{minor} {cuda} {gpu.version} {gpu.name} {os.getenv('NVIDIA_TF32_OVERRIDE')}"
        self.methods: dict[tuple[str, bool], dict[tuple[int, ...], _Method | None]] = defaultdict(dict)
        self.turn = threading.Lock()  # two trials at once would spoil each other's times
        self._has_failed = False

    def remark_on_failure(self) -> None:
        if not self._has_failed:
            self._has_failed = True
            log.warning("fuseflow leaves out an algorithm of cuDNN that failed its trial: it is inexact, or varies")

    def new_handle(self) -> int:
        return made_by(self.calls.cudnnCreate)

    def method(self, conv: Convolution, algorithm: int, in_tf32: bool) -> _Method | None:
        """None if cuDNN does not have this algorithm for this convolution."""
        stream, size = self.gpu.new_stream(), ctypes.c_size_t()
        try:
            with self.gpu.current:
                descriptors = _Descriptors(self.calls, conv, in_tf32)
                handle = stream.handle_for(self)
                self.calls.cudnnGetConvolutionForwardWorkspaceSize(
                    handle, *descriptors.all, algorithm, ctypes.byref(size)
                )
        except Failure:
            return None
        filter_bytes = -(-math.prod(conv.filter_shape) * FLOAT32.itemsize // GRAIN) * GRAIN
        return _Method(descriptors, algorithm, filter_bytes, size.value) if size.value <= MAX_WORKSPACE_BYTES else None

    def action(self, method: _Method, image: int, workspace: int, result: int) -> Action:
        calls, one = self.calls, address_of(_FACTORS)
        scratch = workspace + method.filter_bytes if method.scratch_bytes else None, method.scratch_bytes

        def convolve(stream: GpuStream) -> None:
            x, w, settings, y = method.descriptors.all
            with self.gpu.current:
                handle = stream.handle_for(self)
                calls.cudnnSetStream(handle, stream.handle)
                calls.cudnnConvolutionForward(
                    handle, one, x, image, w, workspace, settings, method.algorithm, *scratch, one + 4, y, result
                )

        return convolve


def seconds_of(replay: Callable[[], None]) -> float:
    start = time.perf_counter()
    replay()
    return time.perf_counter() - start


class _Trial:
    """Both ways on made-up operands: whole numbers, whose sums are exact in any order, and which TF32 would round."""

    def __init__(self, job: Convolve, conv: Convolution, sizes: Mapping[Symbol, int]) -> None:
        gpu, stage, numbers = job.cudnn.gpu, job.stage, np.random.default_rng(0).integers
        self.job, self.gpu, self.stream = job, gpu, gpu.new_stream()
        terms, columns = np.ogrid[: math.prod(conv.filter_shape[1:]), : conv.outputs]
        places = offsets(stage.right, {**sizes, stage.batch: 0, stage.depth: terms, stage.column: columns})
        first, most = int(places.min()), 2**10 if job.in_tf32 else 2**12
        pixels = numbers(-most, most, conv.image_size, np.int16).astype(FLOAT32)
        self.image, self.fractions = gpu.upload(pixels), gpu.upload(pixels / 7)
        self.filter = gpu.upload(numbers(-1, 2, int(places.max()) - first + 1, np.int8).astype(FLOAT32))
        self.result, self.blank = gpu.empty(conv.result_shape, FLOAT32), np.full(conv.result_shape, np.nan, FLOAT32)
        addresses = self.image.address, self.filter.address - first * FLOAT32.itemsize, self.result.address
        self.words: dict[Any, int] = {**sizes, **dict(zip(job.call.pointers, addresses))}

    def _outcome(self, actions: Sequence[Action]) -> tuple[float, np.ndarray]:
        """As they will run: in a CUDA graph."""
        self.stream.perform(actions)
        self.gpu.copy(self.result.address, address_of(self.blank), self.blank.nbytes)
        if (replay := self.stream.capture([*actions] * TIMED_CALLS)) is None:
            raise Unusable("it cannot be captured")
        return min(seconds_of(replay) for _ in range(TIMINGS)), self.result.to_host()

    def _is_steady(self, actions: Sequence[Action]) -> bool:
        """Whether it gives the same bits twice."""
        self.stream.perform(actions)
        first = self.result.to_host()
        self.stream.perform(actions)
        return np.array_equal(first, self.result.to_host())

    def _seconds(self, method: _Method, wanted: np.ndarray) -> float | None:
        """None if it is wrong, or adds fractions in an order that varies."""
        job, workspace = self.job, self.gpu.allocate(method.filter_bytes + method.scratch_bytes)
        words = self.words | {p.Pointer(WORKSPACE): workspace.address}
        on_integers, on_fractions = (
            job.through_cudnn(method, FixedRun(words | {job.call.pointers[0]: image.address}), workspace.address)
            for image in (self.image, self.fractions)
        )
        seconds, got = self._outcome(on_integers)
        return seconds if np.array_equal(got, wanted) and self._is_steady(on_fractions) else None

    def winner(self, methods: Sequence[_Method]) -> _Method | None:
        ours, wanted = self._outcome(self.job.own.actions(FixedRun(self.words)))
        best, least, cudnn = None, ours / MIN_SPEED_UP, self.job.cudnn
        for method in methods:
            with suppress(Failure, Unusable):
                if (seconds := self._seconds(method, wanted)) is None:
                    cudnn.remark_on_failure()
                elif seconds < least:
                    best, least = method, seconds
        return best


class Convolve(LibraryCall):
    """A product that may prove to be a convolution."""

    def __init__(self, cudnn: Cudnn, call: p.StageCall, stage: Product) -> None:
        super().__init__(call, stage, cudnn.gpu.target)
        self.cudnn, self.in_tf32 = cudnn, allows_tf32()
        copy = p.StageCall(filter_by_outputs(stage), (call.pointers[1], p.Pointer(WORKSPACE)), 1)
        self.turn_filter = Launch([ChainOfNests([copy], 1, cudnn.gpu.target)])
        self.launches = [self.own, self.turn_filter]

    def _choose(self, sizes: Mapping[Symbol, int]) -> _Method | None:
        conv, cudnn = convolution_of(self.stage, sizes), self.cudnn
        if conv is None:
            return None
        spans = conv.images.length * conv.images.step * conv.pitch * conv.inputs, math.prod(conv.result_shape)
        if max(*spans, math.prod(conv.filter_shape)) >= 2**31:  # its sizes are of 32 bits
            return None
        subject = f"{cudnn.setting} {self.in_tf32} {conv} {self.own.key}"
        if (verdict := cache.read(subject)) is not None:
            return None if verdict == _OURS else cudnn.method(conv, int(verdict), self.in_tf32)
        methods = [method for number in ALGORITHMS if (method := cudnn.method(conv, number, self.in_tf32))]
        best = _Trial(self, conv, sizes).winner(methods) if methods else None
        cache.write(subject, _OURS if best is None else b"%d" % best.algorithm)
        return best

    def _method(self, run: Run) -> _Method | None:
        sizes = {symbol: run.evaluate(symbol.dim) for symbol in self.stage.sizes}
        known, key = self.cudnn.methods[self.stage.digest, self.in_tf32], tuple(sizes.values())
        if key not in known and dims.evaluate(self.stage.work, sizes) >= MIN_WORK:
            with self.cudnn.turn:
                if key not in known and len(known) < MAX_TRIALS:
                    try:
                        known[key] = self._choose(sizes)
                    except (MemoryError, Unusable):
                        known[key] = None
        return known.get(key)

    def through_cudnn(self, method: _Method, run: Run, workspace: int) -> list[Action]:
        image, _, result = map(run.word, self.call.pointers)
        return [*self.turn_filter.actions(run), self.cudnn.action(method, image, workspace, result)]

    def actions(self, run: StepRun) -> list[Action]:
        if (method := self._method(run)) is None:
            return self.own.actions(run)
        return self.through_cudnn(method, run, run.workspace(method.filter_bytes + method.scratch_bytes))
