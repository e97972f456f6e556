"""Stands in for NVIDIA's driver, cuBLAS and cuDNN, behind their C interfaces and by the rules of their documentation.

Work waits in its stream until something synchronises, so a missing wait shows. Kernels are the emulator's, since PTX
cannot run here. What a real driver would leave undefined is noted in `faults`.
"""

import ctypes
import itertools
import threading
import traceback
from types import SimpleNamespace

import numpy as np

from fuseflow.backends.cuda import bindings, blas, cudnn, driver, emulator
from fuseflow.runtime.devices import devices

ERRORS = {
    1: "INVALID_VALUE", 2: "OUT_OF_MEMORY", 3: "NOT_INITIALIZED", 46: "DEVICE_UNAVAILABLE", 100: "NO_DEVICE",
    201: "INVALID_CONTEXT", 218: "INVALID_PTX", 221: "JIT_COMPILER_NOT_FOUND", 400: "INVALID_HANDLE",
    401: "ILLEGAL_STATE", 803: "SYSTEM_DRIVER_MISMATCH", 900: "STREAM_CAPTURE_UNSUPPORTED",
    901: "STREAM_CAPTURE_INVALIDATED", 906: "STREAM_CAPTURE_IMPLICIT", 999: "UNKNOWN",
}  # fmt: skip
NAMES = {status: ctypes.create_string_buffer(f"CUDA_ERROR_{name}".encode()) for status, name in ERRORS.items()}
WITHOUT_CONTEXT = (
    "cuInit",
    "cuDriver",
    "cuDevice",
    "cuGetError",
    "cuCtx",
    "GetProperty",
    "GetCudartVersion",
    "Descriptor",
)
CONTEXTS = 0x1000, 0x2000  # the primary ones of two GPUs


class Status(Exception):
    """What a function returns, other than success."""


def put(address, value, kind=ctypes.c_void_p):
    kind.from_address(address).value = value


def in_tf32(x):
    return ((x.view(np.uint32) + 0x1000) & 0xFFFFE000).view(np.float32)


class Library:
    """Its methods that are named as in `prototypes` can be called through C."""

    def __init__(self, machine, prototypes):
        self.machine, self.prototypes = machine, prototypes

    def opened(self):
        names = [name for name in self.prototypes if name not in self.machine.absent]
        return SimpleNamespace(**{name: self._entry(name) for name in names})

    def _entry(self, name):
        machine = self.machine

        def call(*arguments):
            try:
                machine.calls.append(name)
                machine.before.get(name, tuple)()
                if status := machine.failing.get(name):
                    return status
                if not any(word in name for word in WITHOUT_CONTEXT) and machine.context != CONTEXTS[0]:
                    machine.faults.append(f"{name} without the GPU's context")
                    return 201
                with machine.lock:
                    return getattr(self, name)(*(x or 0 for x in arguments)) or 0
            except Status as status:
                return status.args[0]
            except BaseException:
                machine.faults.append(traceback.format_exc())
                return 999

        return ctypes.CFUNCTYPE(ctypes.c_int, *map(bindings.C_TYPES.get, self.prototypes[name].split()))(call)


class Machine:
    """Tests change its attributes before the GPU is first looked for."""

    def __init__(self):
        self.version, self.capability, self.name, self.memory_bytes = 13000, (9, 0), "Stand-in", 2**32
        self.failing, self.absent = {}, set()  # the statuses of functions, and the functions that are not there
        self.before = {}  # what happens as a function is called
        self.jit_log = None  # if given, the assembler refuses every module
        self.calls, self.faults, self.lock, self.threads = [], [], threading.RLock(), threading.local()
        self.blocks, self.objects, self.numbers = {}, {}, itertools.count(0x10000, 8)
        self.legacy = SimpleNamespace(is_blocking=True, waiting=[], captured=None)
        self.streams = {0: self.legacy, 1: self.legacy}
        self.libraries = {"cuda": Driver(self, driver.PROTOTYPES), "cublas": Blas(self, blas.PROTOTYPES)}

    def install(self, patch):
        def open_library(name):
            if name not in self.libraries:
                raise bindings.NotInstalled
            return self.libraries[name].opened()

        def compile_for_host(gpu, launch):
            return f"{len(launch.arguments)} {emulator.emulator().compile(launch).hex()}".encode()

        patch.setenv("FUSEFLOW_BACKEND", "cuda")
        patch.setattr(bindings, "open_library", open_library)
        patch.setattr(driver.Gpu, "compile", compile_for_host)
        patch.setattr(driver, "ptx_machine", lambda capability: f"stand-in on {emulator.emulator().machine}")
        patch.setattr(devices, "_search", devices._GpuSearch())
        patch.setattr(devices, "_has_cuda_driver", lambda: True)
        patch.setattr(devices, "has_cuda_extra", lambda: True)
        return self

    @property
    def contexts(self):
        """The calling thread's stack."""
        return vars(self.threads).setdefault("contexts", [])

    @property
    def context(self):
        return self.contexts[-1] if self.contexts else 0

    def new(self, address, thing):
        self.objects[handle := next(self.numbers)] = thing
        put(address, handle)
        return handle

    def allocate(self, size, ordinal=0, context=None):
        if size + sum(block.size for block in list(self.blocks.values())) > self.memory_bytes:
            raise Status(2)
        memory = np.full(size + 256, 0xFF, np.uint8)
        start = memory.ctypes.data + -memory.ctypes.data % 256
        context = CONTEXTS[ordinal] if context is None else context
        self.blocks[start] = SimpleNamespace(memory=memory, start=start, size=size, ordinal=ordinal, context=context)
        return start

    def block_at(self, address):
        return next((x for x in list(self.blocks.values()) if 0 <= address - x.start < x.size), None)

    def array(self, address, dtype, shape, strides):
        """A view of the GPU's memory, all in one block. Strides count elements."""
        size = (1 + sum((n - 1) * step for n, step in zip(shape, strides))) * np.dtype(dtype).itemsize
        assert (block := self.block_at(address)) and address + size <= block.start + block.size, "a stray access"
        strides = [step * np.dtype(dtype).itemsize for step in strides]
        return np.ndarray(shape, dtype, (ctypes.c_char * size).from_address(address), 0, strides)

    def enqueue(self, handle, work):
        stream = self.streams[handle]
        if stream.captured is not None:
            if stream.is_spoilt:
                raise Status(901)
            stream.captured.append(work)
            return
        if stream.is_blocking and stream is not self.legacy:
            self.finish(self.legacy)
        stream.waiting.append(work)

    def finish(self, *streams):
        for stream in streams:
            while stream.waiting:
                stream.waiting.pop(0)()

    def spoil(self, streams):
        """Gives whether any of them was being captured."""
        capturing = [stream for stream in streams if stream.captured is not None]
        for stream in capturing:
            stream.is_spoilt = True
        return bool(capturing)

    def wait_for_device(self):
        """As `cuCtxSynchronize` does, which no thread may call during a capture."""
        with self.lock:
            if not self.spoil(self.streams.values()):
                self.finish(*self.streams.values())

    def released(self, name):
        """A call that may wait for the whole device."""
        if any(stream.captured is not None for stream in self.streams.values()):
            self.faults.append(f"{name} during a capture")
        self.wait_for_device()


class Driver(Library):
    def cuInit(self, flags):
        assert flags == 0

    def cuDriverGetVersion(self, result):
        put(result, self.machine.version, ctypes.c_int)

    def cuGetErrorName(self, status, result):
        put(result, ctypes.addressof(NAMES[status]))

    def cuDeviceGet(self, result, ordinal):
        put(result, ordinal, ctypes.c_int)

    def cuDeviceGetAttribute(self, result, attribute, device):
        major, minor = self.machine.capability
        put(result, {16: emulator.MULTIPROCESSORS, 41: 1, 75: major, 76: minor}[attribute], ctypes.c_int)

    def cuDeviceGetName(self, result, room, device):
        ctypes.memmove(result, name := self.machine.name.encode() + b"\0", min(room, len(name)))

    def cuDeviceTotalMem_v2(self, result, device):
        put(result, self.machine.memory_bytes, ctypes.c_size_t)

    def cuDevicePrimaryCtxRetain(self, result, device):
        put(result, CONTEXTS[device])

    def cuCtxPushCurrent_v2(self, context):
        self.machine.contexts.append(context)

    def cuCtxPopCurrent_v2(self, result):
        put(result, self.machine.contexts.pop())

    def cuMemAlloc_v2(self, result, size):
        assert size > 0
        put(result, self.machine.allocate(size))

    def cuMemHostAlloc(self, result, size, flags):
        assert flags & 2, "kernels cannot reach it"
        put(result, self.machine.allocate(size))

    def cuMemFree_v2(self, address):
        self.machine.released("cuMemFree")
        self.machine.blocks.pop(address).memory.fill(0xFF)

    cuMemFreeHost = cuMemFree_v2

    def cuMemcpy(self, target, source, size):
        machine = self.machine
        for address in (target, source):
            if machine.block_at(address):
                machine.array(address, np.uint8, [size], [1])
        self.cuStreamSynchronize(0)
        if machine.block_at(target) and machine.block_at(source):  # it need not have ended when this returns
            machine.enqueue(0, lambda: ctypes.memmove(target, source, size))
        else:
            ctypes.memmove(target, source, size)

    def cuPointerGetAttribute(self, result, attribute, address):
        if (block := self.machine.block_at(address)) is None:
            return 1
        put(result, *{1: (block.context, ctypes.c_void_p), 9: (block.ordinal, ctypes.c_int)}[attribute])

    def cuModuleLoadDataEx(self, result, image, count, options, values):
        parameters, code = ctypes.string_at(image).split()
        if refusal := self.machine.jit_log or (8 * int(parameters) > 4096 and "too much parameter space"):
            given = dict(
                zip((ctypes.c_int * count).from_address(options), (ctypes.c_void_p * count).from_address(values))
            )
            ctypes.memmove(given[5], text := refusal.encode()[: given[6] - 1] + b"\0", len(text))
            return 218
        self.machine.new(result, (int(parameters), emulator._Function(bytes.fromhex(code.decode()))))

    def cuModuleGetFunction(self, result, module, name):
        assert ctypes.string_at(name) == b"entry"
        put(result, module)

    def cuModuleUnload(self, module):
        self.machine.released("cuModuleUnload")
        del self.machine.objects[module]

    def cuLaunchKernel(self, function, blocks, y, z, threads, down, deep, shared, stream, parameters, extra):
        assert 0 < blocks < 2**31 and (y, z, threads, down, deep, shared, extra) == (1, 1, 256, 1, 1, 0, 0)
        objects = self.machine.objects
        places = (ctypes.c_void_p * objects[function][0]).from_address(parameters)
        words = np.array([ctypes.c_int64.from_address(place).value for place in places], np.int64)
        launch = emulator.emulator().new_stream().launch
        self.machine.enqueue(stream, lambda: launch(objects[function][1], blocks, words))

    def cuStreamCreate(self, result, flags):
        stream = SimpleNamespace(is_blocking=not flags & 1, waiting=[], captured=None)
        self.machine.streams[self.machine.new(result, stream)] = stream

    def cuStreamSynchronize(self, handle):
        machine = self.machine
        awaited = [machine.streams[handle]] if handle > 1 else [x for x in machine.streams.values() if x.is_blocking]
        if machine.spoil(awaited):
            raise Status(900 if handle > 1 else 906)
        machine.finish(*awaited)

    def cuStreamBeginCapture_v2(self, handle, mode):
        stream = self.machine.streams[handle]
        if stream.captured is not None:
            return 401
        assert handle > 1 and mode == 2
        stream.captured, stream.is_spoilt = [], False

    def cuStreamEndCapture(self, handle, result):
        stream = self.machine.streams[handle]
        captured, stream.captured = stream.captured, None
        if captured is None or stream.is_spoilt:
            put(result, None)
            return 401 if captured is None else 901
        self.machine.new(result, captured)

    def cuGraphInstantiateWithFlags(self, result, graph, flags):
        self.machine.new(result, list(self.machine.objects[graph]))

    def cuGraphLaunch(self, graph, stream):
        for work in self.machine.objects[graph]:
            self.machine.enqueue(stream, work)

    def cuGraphDestroy(self, graph):
        del self.machine.objects[graph]

    def cuGraphExecDestroy(self, graph):
        self.machine.released("cuGraphExecDestroy")
        del self.machine.objects[graph]


class Blas(Library):
    major = 13
    always_in_tf32 = False

    def cublasGetProperty(self, field, result):
        put(result, [self.major, 1][field], ctypes.c_int)

    def cublasCreate_v2(self, result):
        machine = self.machine
        assert self.major <= machine.version // 1000 and (self.major < 13 or machine.capability >= (7, 5))
        machine.new(result, SimpleNamespace(stream=0, workspace=None))

    def cublasSetStream_v2(self, handle, stream):
        vars(self.machine.objects[handle]).update(stream=stream, workspace=None)

    def cublasSetWorkspace_v2(self, handle, address, size):
        assert address % 256 == 0
        self.machine.objects[handle].workspace = address, np.uint8, [size], [1]

    def cublasGemmStridedBatchedEx_64(self, handle, flip_a, flip_b, m, n, k, alpha, *others):
        a, b, beta, c, (batches, compute, algorithm) = others[:4], others[4:8], others[8], others[9:13], others[13:]
        machine, dtype = self.machine, {68: np.float32, 77: np.float32, 70: np.float64}[compute]
        handle, workspace = machine.objects[handle], machine.objects[handle].workspace
        alpha, beta = (np.frombuffer(ctypes.string_at(x, np.dtype(dtype).itemsize), dtype)[0] for x in (alpha, beta))
        assert workspace and algorithm == -1 and beta == 0 and min(m, n, k, batches) > 0

        def matrix(address, kind, leading, between, is_flipped, rows, columns):
            """It is stored by columns."""
            rows, columns = (columns, rows) if is_flipped else (rows, columns)
            assert kind == (dtype == np.float64) and leading >= rows
            stored = machine.array(address, dtype, (batches, rows, columns), (between, 1, leading))
            return stored.swapaxes(1, 2) if is_flipped else stored

        def multiply():
            machine.array(*workspace)[:4096] = 0xFF
            left, right = matrix(*a, flip_a, m, k), matrix(*b, flip_b, k, n)
            if compute == 77 or self.always_in_tf32:
                left, right = in_tf32(left), in_tf32(right)
            matrix(*c, False, m, n)[...] = alpha * (left @ right)

        machine.enqueue(handle.stream, multiply)


class Cudnn(Library):
    """Its functions for descriptors, and the forward convolution. A machine has it once a test adds it."""

    major, cuda = 9, 13
    scratch_bytes = {0: 0, 1: 1000, 2: 5000}  # of the algorithms that it supports
    faulty = ()  # algorithms that round to TF32 whatever they are told
    unsteady = ()  # and those that add in another order each time

    def __init__(self, machine):
        super().__init__(machine, cudnn.PROTOTYPES)
        self.numbers = np.random.default_rng(0)
        self.convolved = []  # the algorithm of each convolution that has been computed
        for kind in ("Tensor", "Filter", "Convolution"):
            setattr(self, f"cudnnCreate{kind}Descriptor", self.cudnnCreate)
            setattr(self, f"cudnnDestroy{kind}Descriptor", self._destroy)

    def opened(self):
        version = ctypes.CFUNCTYPE(ctypes.c_size_t)(lambda: self.cuda * 1000)
        return SimpleNamespace(**vars(super().opened()) | {"cudnnGetCudartVersion": version})

    def _destroy(self, descriptor):
        del self.machine.objects[descriptor]

    def _set(self, handle, **fields):
        vars(self.machine.objects[handle]).update(fields)

    def cudnnGetProperty(self, field, result):
        put(result, [self.major, 5][field], ctypes.c_int)

    def cudnnCreate(self, result):
        self.machine.new(result, SimpleNamespace(stream=0, math=0))

    def cudnnSetStream(self, handle, stream):
        self._set(handle, stream=stream)

    def cudnnSetTensor4dDescriptorEx(self, descriptor, dtype, *numbers):
        assert dtype == 0 and min(numbers) > 0
        self._set(descriptor, shape=numbers[:4], strides=numbers[4:])  # images, channels, height, width

    def cudnnSetFilter4dDescriptor(self, descriptor, dtype, layout, k, c, h, w):
        assert dtype == 0
        self._set(descriptor, shape=(k, c, h, w), strides=[(c * h * w, h * w, w, 1), (h * w * c, 1, w * c, c)][layout])

    def cudnnSetConvolution2dDescriptor(self, descriptor, top, left, u, v, down, across, mode, dtype):
        assert (top, left, mode, dtype) == (0, 0, 1, 0) and min(u, v, down, across) > 0
        self._set(descriptor, steps=(u, v), dilations=(down, across))

    def cudnnSetConvolutionMathType(self, descriptor, math):
        self._set(descriptor, math=math)

    def cudnnGetConvolutionForwardWorkspaceSize(self, handle, x, w, settings, y, algorithm, result):
        assert algorithm in (0, 1, 2), "the others spread NaNs"
        if algorithm not in self.scratch_bytes:
            return 3000
        put(result, self.scratch_bytes[algorithm], ctypes.c_size_t)

    def cudnnConvolutionForward(self, handle, alpha, x, image, w, filter, settings, algorithm, *others):
        machine, (scratch, size, beta, y, result) = self.machine, others
        handle, x, w, settings, y = map(machine.objects.get, (handle, x, w, settings, y))
        assert [ctypes.c_float.from_address(factor).value for factor in (alpha, beta)] == [1, 0]
        assert size >= self.scratch_bytes[algorithm] and not (image | filter | result | scratch) % 16

        def convolve():
            self.convolved.append(algorithm)
            if size:
                machine.array(scratch, np.uint8, [size], [1]).fill(0xFF)
            pairs = ((image, x), (filter, w), (result, y))
            pixels, weights, out = (machine.array(at, np.float32, each.shape, each.strides) for at, each in pairs)
            if settings.math != 3 or algorithm in self.faulty:
                pixels, weights = in_tf32(pixels), in_tf32(weights)
            (u, v), (down, across) = settings.steps, settings.dilations
            reach = [(n - 1) * gap + 1 for n, gap in zip(w.shape[2:], settings.dilations)]
            windows = np.lib.stride_tricks.sliding_window_view(pixels, reach, (2, 3))[:, :, ::u, ::v, ::down, ::across]
            terms = np.einsum("ncyxrs,kcrs->crsnkyx", windows, weights).reshape(-1, *y.shape)
            assert len(terms) == np.prod(w.shape[1:]) and windows.shape[2:4] == y.shape[2:]
            sums = sum(self.numbers.permutation(terms) if algorithm in self.unsteady else terms)
            out[...] = sums

        machine.enqueue(handle.stream, convolve)


def lent(machine, array, **where):
    """As another library would present an array of its own."""
    address = machine.allocate(array.nbytes, **where)
    ctypes.memmove(address, array.ctypes.data, array.nbytes)
    interface = {"shape": array.shape, "typestr": array.dtype.str, "data": (address, False), "version": 3}
    return SimpleNamespace(__cuda_array_interface__=interface)
