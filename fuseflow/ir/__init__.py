"""The compiler's data: tensor IR with its builder and interpreter, then kernels and plans. Internal.

It imports nothing else of ours but `errors`.
"""

from fuseflow.ir.builder import Builder
from fuseflow.ir.dims import Dim, Expr, Shape, Symbol
from fuseflow.ir.interpreter import interpret
from fuseflow.ir.primitives import PRIMITIVES, Kind
from fuseflow.ir.program import Instr, Module, Origin, Region, Value

__all__ = [
    "PRIMITIVES",
    "Builder",
    "Dim",
    "Expr",
    "Instr",
    "Kind",
    "Module",
    "Origin",
    "Region",
    "Shape",
    "Symbol",
    "Value",
    "interpret",
]
