"""Index expressions as generated code."""

from __future__ import annotations

import functools
import operator
from collections.abc import Mapping

import numpy as np

from fuseflow.backends.code import Function, Vec
from fuseflow.backends.elementwise import apply
from fuseflow.ir import Dim, dims
from fuseflow.ir.dims import Atom, Compound
from fuseflow.ir.program import INT32, INT64

_UNSIGNED: dict[np.dtype, np.dtype] = {INT32: np.dtype(np.uint32), INT64: np.dtype(np.uint64)}
_INT32_LIMIT = 2**31 - 2**10  # with room for the lanes beyond the end of an axis


def unsigned(x: Vec) -> Vec:
    return x.bits(_UNSIGNED[x.dtype])


def index_type(*indices: Dim) -> np.dtype:
    """The narrowest type that the expressions can be worked out in."""
    sides = (side for dim in indices for atom in dims.compounds_of(dim) for side in (atom.left, atom.right))
    fits = all(abs(bound) < _INT32_LIMIT for dim in (*indices, *sides) for bound in dims.bounds(dim))
    return INT32 if fits else INT64


def evaluate(code: Function, dim: Dim, atoms: Mapping[Atom, Vec], dtype: np.dtype = INT64) -> Vec:
    """`atoms` holds every symbol, and any quotients and remainders that have been worked out already."""
    terms = []
    for monomial, coefficient in dims.sorted_terms(dim):
        factors = [atoms[a].to(dtype) if a in atoms else _compound(code, a, atoms, dtype) for a in monomial]
        if coefficient != 1 or not factors:
            factors.append(code.constant(coefficient, dtype))
        terms.append(functools.reduce(operator.mul, factors))
    return functools.reduce(operator.add, terms)


def _compound(code: Function, atom: Atom, atoms: Mapping[Atom, Vec], dtype: np.dtype) -> Vec:
    assert isinstance(atom, Compound), f"{atom} has no value here"
    left, right = evaluate(code, atom.left, atoms, dtype), evaluate(code, atom.right, atoms, dtype)
    if atom.op in ("min", "max"):
        return code.minimum(left, right) if atom.op == "min" else code.maximum(left, right)
    if right.literal is None:
        right = code.maximum(right, 1)  # the size of an empty tensor
    if dims.bounds(atom.left)[0] < 0:
        return apply("floordiv" if atom.op == "//" else "mod", [left, right], dtype)
    return (unsigned(left) // unsigned(right) if atom.op == "//" else unsigned(left) % unsigned(right)).bits(dtype)
