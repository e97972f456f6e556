"""Large plain matrix products through cuBLAS, once it has shown on this machine that it gives the right result."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuseflow.backends.cpu.buffers import address_of
from fuseflow.backends.cuda.bindings import Binding, Unusable, made_by, version_of
from fuseflow.backends.cuda.device import Action
from fuseflow.backends.cuda.launches import LibraryCall, StepRun
from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.program import FLOAT32
from fuseflow.ir.stages import Product, estimate, extent

if TYPE_CHECKING:
    from fuseflow.backends.cuda.driver import Gpu, GpuStream

MIN_WORK = 2**28  # products; a smaller one gains more from sharing a launch than from cuBLAS's inner loop
WORKSPACE_BYTES = 2**25
OLDEST_VERSION = 12  # the first with sizes of 64 bits

PROTOTYPES = {
    "cublasGetProperty": "int *",
    "cublasCreate_v2": "*",
    "cublasSetStream_v2": "* *",
    "cublasSetWorkspace_v2": "* * size",
    "cublasGemmStridedBatchedEx_64": (
        "* int int int64 int64 int64 * * int int64 int64 * int int64 int64 * * int int64 int64 int64 int int"
    ),
}
_DATA_TYPES = {4: 0, 8: 1}  # cudaDataType, by the size of the float
_COMPUTE_TYPES = {4: 68, 8: 70}  # cublasComputeType_t
_COMPUTE_TF32, _ANY_ALGORITHM, _ALLOCATION_FAILED = 77, -1, 3


def allows_tf32() -> bool:
    return os.environ.get("FUSEFLOW_TF32") == "1"


class Matrix(NamedTuple):
    """Strides are expressions in a Plan, and numbers in a run."""

    is_transposed: bool
    row_stride: Any  # as it is stored
    batch_stride: Any


def _matrix(offset: Dim, batch: Symbol, row: Symbol, column: Symbol) -> Matrix | None:
    strides = []
    for axis in (batch, row, column):
        if (parts := dims.linear_in(offset, axis)) is None or dims.symbols_of(parts[0]) & {batch, row, column}:
            return None
        strides.append(parts[0])
    between, down, across = strides
    if not dims.proves_le(0, between):
        return None
    if across == 1 and dims.proves_le(extent(column), down):
        return Matrix(False, down, between)
    return Matrix(True, across, between) if down == 1 and dims.proves_le(extent(row), across) else None


def matrices_of(stage: Product) -> list[Matrix] | None:
    """The left operand, the right one and the result, if cuBLAS can take them all."""
    axes = ((stage.row, stage.depth), (stage.depth, stage.column), (stage.row, stage.column))
    found = [matrix for i, offset, _ in stage.accesses() if (matrix := _matrix(offset, stage.batch, *axes[i]))]
    return found if len(found) == 3 else None


def is_worth_a_call(stage: Product) -> bool:
    return estimate(stage.work) >= MIN_WORK or (allows_tf32() and stage.dtype == FLOAT32)


class Blas:
    def __init__(self, gpu: Gpu) -> None:
        self.gpu, self.calls = gpu, Binding("cublas", PROTOTYPES, _ALLOCATION_FAILED)
        self.major, minor = version_of(self.calls.cublasGetProperty)
        if self.major < OLDEST_VERSION:
            raise Unusable(f"it is version {self.major}.{minor}, and {OLDEST_VERSION} is needed")
        gpu.require_support_of(self.major)
        self._try()

    def _try(self) -> None:
        """With whole numbers, whose sums are exact in any order, and which TF32 would round."""
        batches, rows, depth, columns = sizes = 2, 72, 64, 80
        numbers = np.random.default_rng(0).integers
        left, right = numbers(-8191, 8192, (batches, rows, depth)), numbers(-2, 3, (batches, columns, depth))
        arrays = [self.gpu.upload(x.astype(FLOAT32)) for x in (left, right, np.ones((batches, rows, columns)))]
        matrices = [Matrix(x is arrays[1], x.shape[2], x.size // batches) for x in arrays]
        workspace = self.gpu.allocate(WORKSPACE_BYTES)
        action = self.action(FLOAT32, sizes, matrices, [x.address for x in arrays], workspace.address, False)
        self.gpu.new_stream().perform([action])
        if not np.array_equal(arrays[2].to_host(), left @ right.swapaxes(1, 2)):
            raise Unusable("it gave a wrong result on trial")

    def new_handle(self) -> int:
        return made_by(self.calls.cublasCreate_v2)

    def action(
        self,
        dtype: np.dtype,
        sizes: Sequence[int],
        matrices: Sequence[Matrix],
        addresses: Sequence[int],
        workspace: int,
        in_tf32: bool,
    ) -> Action:
        (batches, rows, depth, columns), size, calls = sizes, dtype.itemsize, self.calls
        left, right, result = (
            (address, _DATA_TYPES[size], matrix.row_stride, matrix.batch_stride)
            for address, matrix in zip(addresses, matrices)
        )
        compute, factors = _COMPUTE_TF32 if in_tf32 else _COMPUTE_TYPES[size], np.array([1, 0], dtype)
        # cuBLAS stores by columns, so it is asked for the transpose: right times left.
        shape = matrices[1].is_transposed, matrices[0].is_transposed, columns, rows, depth

        def multiply(stream: GpuStream) -> None:
            one = address_of(factors)
            with self.gpu.current:
                handle = stream.handle_for(self)
                calls.cublasSetStream_v2(handle, stream.handle)
                calls.cublasSetWorkspace_v2(handle, workspace, WORKSPACE_BYTES)
                calls.cublasGemmStridedBatchedEx_64(
                    handle, *shape, one, *right, *left, one + size, *result, batches, compute, _ANY_ALGORITHM
                )

        return multiply


class Gemm(LibraryCall):
    def __init__(self, blas: Blas, call: p.StageCall, stage: Product, matrices: list[Matrix]) -> None:
        super().__init__(call, stage, blas.gpu.target)
        self.blas, self.matrices, self.in_tf32 = blas, matrices, allows_tf32() and stage.dtype == FLOAT32

    def actions(self, run: StepRun) -> list[Action]:
        stage, value = self.stage, run.evaluate
        sizes = [value(extent(axis)) for axis in (stage.batch, stage.row, stage.depth, stage.column)]
        if 0 in sizes:
            self.blas.gpu.load([self.own])
            return self.own.actions(run)
        matrices = [Matrix(x.is_transposed, value(x.row_stride), value(x.batch_stride)) for x in self.matrices]
        addresses = [*map(run.word, self.call.pointers)]
        return [self.blas.action(stage.dtype, sizes, matrices, addresses, run.workspace(WORKSPACE_BYTES), self.in_tf32)]
