"""Large matrix products through cuBLAS, called at its C level so that a CUDA graph can hold them."""

from __future__ import annotations

import ctypes
import functools
import os
from collections.abc import Sequence
from ctypes import c_int, c_int64, c_void_p

import numpy as np
from cuda import pathfinder

from fuseflow import errors
from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cuda.device import Memory
from fuseflow.backends.cuda.matrices import Gemm

WORKSPACE_BYTES = 2**25
_DATA_TYPES = {4: 0, 8: 1}  # cudaDataType, by the size of the float
_COMPUTE_TYPES = {4: 68, 8: 70}  # cublasComputeType_t
_COMPUTE_TF32, _ANY_ALGORITHM, _ALLOCATION_FAILED = 77, -1, 3


def allows_tf32() -> bool:
    return os.environ.get("FUSEFLOW_TF32") == "1"


@functools.cache
def _cublas() -> ctypes.CDLL:
    return ctypes.CDLL(pathfinder.load_nvidia_dynamic_lib("cublas").abs_path)


@functools.cache
def is_installed() -> bool:
    try:
        return bool(_cublas())
    except pathfinder.DynamicLibNotFoundError:
        return False


def _call(name: str, *arguments: object) -> None:
    if (status := getattr(_cublas(), name)(*arguments)) == _ALLOCATION_FAILED:
        raise MemoryError("cuBLAS found no room on the GPU")
    if status:
        raise errors.InternalError(None, None, f"{name} failed with status {status}")


def destroy(handle: c_void_p) -> None:
    _call("cublasDestroy_v2", handle)


class Library:
    """A cuBLAS handle, for one run at a time."""

    def __init__(self, workspace: Memory) -> None:
        self.handle, self.workspace = c_void_p(), workspace
        _call("cublasCreate_v2", ctypes.byref(self.handle))

    def multiply(self, stream: int, gemm: Gemm, addresses: Sequence[int]) -> None:
        (batches, rows, depth, columns), size = gemm.sizes, gemm.dtype.itemsize
        left, right, result = (
            (c_void_p(address), c_int(_DATA_TYPES[size]), c_int64(max(1, m.row_stride)), c_int64(m.batch_stride))
            for address, m in zip(addresses, gemm.matrices)
        )
        one_and_zero = np.array([1, 0], gemm.dtype)
        one, zero = (c_void_p(address_of(one_and_zero) + i * size) for i in (0, 1))
        compute = _COMPUTE_TF32 if size == 4 and allows_tf32() else _COMPUTE_TYPES[size]
        _call("cublasSetStream_v2", self.handle, c_void_p(stream))
        _call("cublasSetWorkspace_v2", self.handle, c_void_p(self.workspace.address), c_int64(WORKSPACE_BYTES))
        # cuBLAS stores by columns, so it is asked for the transpose: right times left.
        flips = (c_int(matrix.is_transposed) for matrix in gemm.matrices[1::-1])
        operands = (*map(c_int64, (columns, rows, depth)), one, *right, *left, zero, *result, c_int64(batches))
        _call("cublasGemmStridedBatchedEx_64", self.handle, *flips, *operands, c_int(compute), c_int(_ANY_ALGORITHM))
