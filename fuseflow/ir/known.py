"""Evaluates small tensors while a step is built. Their elements may be symbolic sizes, as `tf.shape(x) * 2` has."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow.ir import dims
from fuseflow.ir.assumptions import Assumptions
from fuseflow.ir.dims import Dim, Expr
from fuseflow.ir.meaning import compute
from fuseflow.ir.primitives import PRIMITIVES, Kind
from fuseflow.ir.program import Value
from fuseflow.ir.recipes import folded

MAX_KNOWN_SIZE = 512  # shapes, axes, paddings and split sizes are far below this

_ARITHMETIC: dict[str, Callable[..., Dim]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "neg": operator.neg,
    "floordiv": operator.floordiv,
    "mod": operator.mod,
    "minimum": dims.minimum,
    "maximum": dims.maximum,
    "abs": lambda x: dims.maximum(x, -x),
    "cast": lambda x: x,
}


def _fits(dim: Dim, dtype: np.dtype, assumptions: Assumptions) -> bool:
    """Whether `dim` is what arithmetic in `dtype`, which wraps, would give."""
    limits = np.iinfo(dtype)
    low, high = dims.bounds(dim)
    if limits.min <= low and high <= limits.max:
        return True
    if assumptions.has_example(dim):
        return bool(assumptions.at_most(limits.min, dim) and assumptions.at_most(dim, limits.max))
    # Sums of a few sizes or iteration numbers are taken to fit, as the sizes themselves are.
    terms = dims.terms_of(dim)
    modest = all(len(m) < 2 and all(a.low > -math.inf for a in m) for m in terms) and abs(terms.get((), 0)) < 2**20
    return modest and dtype.kind == "i" and dtype.itemsize >= 4 and sum(abs(terms[m]) for m in terms if m) <= 4


def _each(function: Callable[..., Any], operands: Sequence[np.ndarray]) -> np.ndarray:
    return np.asarray(np.frompyfunc(function, len(operands), 1)(*operands), object)


def _symbolic(
    op: str, operands: list[np.ndarray], shape: Any, attrs: Mapping[str, Any], assumptions: Assumptions
) -> np.ndarray | None:
    primitive = PRIMITIVES[op]
    if primitive.kind in (Kind.VIEW, Kind.CONCAT) or op in ("pad", "update", "select"):
        return compute(op, operands, np.dtype(object), shape, attrs)
    if op in ("gather", "scatter") and attrs.get("combine", "set") == "set":
        first = 1 if op == "gather" else 2
        indices = list(zip(operands[first:], operands[0].shape))
        if not all(isinstance(i, int) and 0 <= i < size for index, size in indices for i in index.flat):
            return None
        operands[first:] = [index.astype(np.int64) for index, _ in indices]
        return compute(op, operands, np.dtype(object), shape, attrs)
    if op in ("floordiv", "mod") and not all(assumptions.at_most(1, divisor) for divisor in operands[1].flat):
        return None
    if op in _ARITHMETIC:
        return _each(_ARITHMETIC[op], operands)
    if op == "reduce" and attrs["combine"] in _ARITHMETIC and operands[0].size:
        combine = np.frompyfunc(_ARITHMETIC[attrs["combine"]], 2, 1, identity=None)
        return np.asarray(combine.reduce(operands[0], attrs["axes"]), object)
    if primitive.compares:
        if op in ("equal", "not_equal"):
            return _each(
                lambda a, b: None if (same := assumptions.equal(a, b)) is None else same ^ (op != "equal"), operands
            )
        return _each(lambda a, b: assumptions.at_most(a + (op == "less"), b), operands)
    return None


def evaluate_known(
    op: str, operands: Sequence[np.ndarray], result: Value, attrs: Mapping[str, Any], assumptions: Assumptions
) -> np.ndarray | None:
    """The result of a primitive on known operands: an array of its dtype, or of objects if it holds symbolic sizes."""
    if isinstance(size := result.size, Expr) or size > MAX_KNOWN_SIZE or any(x.size > 2**16 for x in operands):
        return None
    if any(isinstance(dim, Expr) for dim in (*result.shape, *attrs.get("starts", ()))):
        return None
    shape: Any = result.shape
    if not any(x.size and x.dtype == object and any(isinstance(item, Expr) for item in x.flat) for x in operands):
        return folded(op, operands, result.dtype, shape, attrs)
    if result.dtype.kind not in "iu" and not PRIMITIVES[op].compares:
        return None
    array = _symbolic(op, [x.astype(object) for x in operands], shape, attrs, assumptions)
    if array is None or any(item is None for item in array.flat):
        return None
    moves_only = PRIMITIVES[op].kind not in (Kind.ELEMENTWISE, Kind.REDUCTION)
    if result.dtype.kind != "b" and not moves_only and not all(_fits(d, result.dtype, assumptions) for d in array.flat):
        return None
    return array if any(isinstance(item, Expr) for item in array.flat) else array.astype(result.dtype)


def same_bits(a: np.ndarray, b: np.ndarray) -> bool:
    return np.array_equal(a, b) if a.dtype == object else a.shape == b.shape and a.tobytes() == b.tobytes()
