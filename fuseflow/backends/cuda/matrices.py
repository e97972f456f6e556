"""Recognises the products that a BLAS library can take."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.stages import Product, extent


class Matrix(NamedTuple):
    pointer: p.Pointer
    is_transposed: bool
    row_stride: Any  # as it is stored
    batch_stride: Any


class Gemm(NamedTuple):
    """Sizes and strides are expressions in a Plan, and numbers in a run."""

    dtype: np.dtype
    sizes: tuple[Any, ...]  # batches, rows, depth, columns
    matrices: tuple[Matrix, ...]  # left, right, result


def _matrix(pointer: p.Pointer, offset: Dim, batch: Symbol, row: Symbol, column: Symbol) -> Matrix | None:
    strides = []
    for axis in (batch, row, column):
        if (parts := dims.linear_in(offset, axis)) is None or dims.symbols_of(parts[0]) & {batch, row, column}:
            return None
        strides.append(parts[0])
    between, down, across = strides
    if not dims.proves_le(0, between):
        return None
    if across == 1 and dims.proves_le(extent(column), down):
        return Matrix(pointer, False, down, between)
    return Matrix(pointer, True, across, between) if down == 1 and dims.proves_le(extent(row), across) else None


def as_gemm(call: p.StageCall, stage: Product) -> Gemm | None:
    axes = ((stage.row, stage.depth), (stage.depth, stage.column), (stage.row, stage.column))
    found = (_matrix(call.pointers[i], offset, stage.batch, *axes[i]) for i, offset, _ in stage.accesses())
    matrices = tuple(matrix for matrix in found if matrix)
    sizes = tuple(map(extent, (stage.batch, stage.row, stage.depth, stage.column)))
    return Gemm(stage.dtype, sizes, matrices) if len(matrices) == 3 else None
