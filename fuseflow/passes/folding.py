"""Constant folding."""

from __future__ import annotations

import numpy as np

from fuseflow.ir import Expr, Instr, Kind, Value
from fuseflow.ir.known import MAX_KNOWN_SIZE
from fuseflow.ir.recipes import folded
from fuseflow.passes.rewriting import Rewriter

MAX_FOLDED_SIZE = 2**22  # beyond this, a second copy of a constant costs too much memory and NumPy too much time
_NEVER = (Kind.SOURCE, Kind.BIND, Kind.EFFECT, Kind.CONTROL, Kind.FUSED)


def fold(b: Rewriter, instr: Instr, at_any_size: bool = False) -> Value | None:
    """The constant that `instr` gives, if its operands are constants and it does not expand them."""
    if instr.kind in _NEVER or instr.op == "assign" or len(instr.uses) > len(set(instr.operands)):
        return None
    sources = [b.made_by(operand, "constant") for operand in instr.operands]
    arrays: list[np.ndarray] = [source.attrs["value"] for source in sources if source is not None]
    size, shape = instr.result.size, instr.result.shape
    if len(arrays) < len(sources) or isinstance(size, Expr):
        return None
    given = sum(array.size for array in arrays)
    if instr.op != "reshape" and not at_any_size and (size > max(MAX_KNOWN_SIZE, given) or given > MAX_FOLDED_SIZE):
        return None
    if instr.op == "broadcast" and size > given:
        return None
    return b.constant(folded(instr.op, arrays, instr.result.dtype, shape, instr.attrs))
