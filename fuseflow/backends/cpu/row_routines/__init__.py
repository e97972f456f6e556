"""Generates the code of the row routines that `ir/row_routines.py` defines. Each serves rows of every length."""

from __future__ import annotations

from fuseflow.backends.cpu.routines import RowKind
from fuseflow.backends.cpu.row_routines.hashing import number_keys
from fuseflow.backends.cpu.row_routines.positions import swapped_order, true_positions
from fuseflow.backends.cpu.row_routines.rows import Row
from fuseflow.backends.cpu.row_routines.sorting import argsort
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.ir import Symbol
from fuseflow.ir.program import INT64

_GENERATORS = {each.__name__: each for each in (argsort, number_keys, true_positions, swapped_order)}


def define_row_routine(source: CpuSource, name: str, kind: RowKind) -> None:
    function = StageFunction(source, name, [Symbol() for _ in range(3)], pointers=3)
    code, (length, words, count) = function.code, function.sizes.values()
    operand, workspace, result = map(Row, function.pointers, (kind.dtype, INT64, INT64))
    workspace = workspace.after(function.begin * words)  # the first row's serves them all, and so stays in the cache
    with code.when(count > 0), code.loop(function.begin, function.end) as row:
        _GENERATORS[kind.op](code, operand.after(row * length), length, workspace, result.after(row * count), count)
