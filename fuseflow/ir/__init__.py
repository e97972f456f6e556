"""The compiler's data: tensor IR with its builder and interpreter, then kernels and plans. Internal.

It imports nothing else of ours but `errors`.
"""

from fuseflow.ir.builder import Builder
from fuseflow.ir.dims import Dim, Expr, Shape, Symbol
from fuseflow.ir.interpreter import interpret
from fuseflow.ir.parser import ParseError, parse_module
from fuseflow.ir.primitives import PRIMITIVES, Kind
from fuseflow.ir.program import Instr, Module, Origin, Region, Value
from fuseflow.ir.text import format_module
from fuseflow.ir.verifier import VerifyError, verify

__all__ = [
    "PRIMITIVES",
    "Builder",
    "Dim",
    "Expr",
    "Instr",
    "Kind",
    "Module",
    "Origin",
    "ParseError",
    "Region",
    "Shape",
    "Symbol",
    "Value",
    "VerifyError",
    "format_module",
    "interpret",
    "parse_module",
    "verify",
]
