"""Spells a module's complex values in real ones, so that no other pass and no back end meets them.

A complex value becomes its two *parts*, where it is computed, so that its arithmetic fuses like any other. Where it is
stored (parameters, results, constants, host calls, branches and loops) it becomes *pairs*: one real value with a last
axis of 2, which is how NumPy lays it out. So operands and results keep their positions, and no array is converted.

    %1: c64[n] = mul %0, %0    ->    %re, %im = slices of %0: f32[n,2]
    return %1                        return concat(%re * %re - %im * %im, %re * %im + %im * %re)
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow.ir import Instr, Kind, Module, Region, Value
from fuseflow.ir.executable import Uninterrupted, is_point
from fuseflow.ir.faults import call_host
from fuseflow.ir.meaning import compute
from fuseflow.ir.program import part_dtype
from fuseflow.passes.complex_functions import FUNCTIONS, Parts
from fuseflow.passes.dead_code import without_dead_code
from fuseflow.passes.rewriting import Rewriter

# These keep pairs as pairs, so that a part of a variable or of a loop's buffer is read or written where it lies.
_KEEP_PAIRS = ("reshape", "slice", "gather", "update", "scatter")


def as_pairs(array: np.ndarray) -> np.ndarray:
    """A view of a complex array."""
    return array[..., None].view(part_dtype(array.dtype))


def from_pairs(pairs: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(pairs).view(f"c{2 * pairs.dtype.itemsize}")[..., 0]


def _is_complex(x: Value) -> bool:
    return x.dtype.kind == "c"


def _on_pairs(host: Instr) -> Callable[..., Sequence[np.ndarray]]:
    """The function of a host call, for one whose complex operands and results are pairs."""

    def function(*arrays: np.ndarray) -> list[np.ndarray]:
        results = call_host(host, [from_pairs(a) if _is_complex(x) else a for x, a in zip(host.operands, arrays)])
        return [as_pairs(array) if array.dtype.kind == "c" else array for array in results]

    return function if is_point(host) else Uninterrupted(function)


def _products_on_host(instr: Instr) -> Instr:
    """A reduction, scan or scatter that multiplies mixes the parts at each step, which no real one can do."""
    op, dtype, attrs = instr.op, instr.result.dtype, instr.attrs

    def multiply(x: np.ndarray, *others: np.ndarray) -> list[np.ndarray]:
        shape = [size for axis, size in enumerate(x.shape) if axis not in attrs.get("axes", ())]
        return [compute(op, [x, *others], dtype, shape, attrs)]

    return Instr("host", instr.operands, instr.results, {"function": Uninterrupted(multiply)}, origin=instr.origin)


class _Splitter(Rewriter):
    def __init__(self) -> None:
        super().__init__(lambda b, instr: None)
        self.forms: dict[Value, Parts | Value] = {}  # of each complex value: its parts or its pairs, as it was made

    def parts(self, x: Value) -> Any:
        """A real value stays what it is, here and in `pairs`."""
        form = self.forms[x] if _is_complex(x) else self.renamed.get(x, x)
        if _is_complex(x) and isinstance(form, Value):
            return Parts(self.pick(form, -1, 0), self.pick(form, -1, 1))
        return form

    def pairs(self, x: Value) -> Value:
        form = self.forms[x] if _is_complex(x) else self.renamed.get(x, x)
        return form if isinstance(form, Value) else self.stack(form, -1)

    def stored(self, values: Sequence[Value]) -> tuple[Value, ...]:
        """Defines the complex ones as pairs."""
        self.forms.update((x, Value(part_dtype(x.dtype), (*x.shape, 2))) for x in values if _is_complex(x))
        return tuple(map(self.pairs, values))

    def region(self, region: Region) -> Region:
        with self.nested() as instrs:
            params = self.stored(region.params)
            for instr in region.instrs:
                self.origin = instr.origin
                self._add(instr)
            results = tuple(map(self.pairs, region.results))
        return Region(params, tuple(instrs), results)

    def _add(self, instr: Instr) -> None:
        has_complex = any(map(_is_complex, instr.operands + instr.results))
        if has_complex and instr.attrs.get("combine") == "mul":
            instr = _products_on_host(instr)
        if not has_complex or instr.kind in (Kind.EFFECT, Kind.CONTROL) or instr.op in ("assign", "empty"):
            operands, regions = tuple(map(self.pairs, instr.operands)), tuple(map(self.region, instr.regions))
            attrs = {**instr.attrs, "function": _on_pairs(instr)} if has_complex and instr.op == "host" else instr.attrs
            self.append(
                Instr(instr.op, operands, self.stored(instr.results), attrs, regions, instr.defines, self.origin)
            )
            return
        form, result = self._computed(instr), instr.result
        if isinstance(form, Parts):
            self.forms[result] = Parts(*(self.broadcast(part, result.shape) for part in form))
        else:
            (self.forms if _is_complex(result) else self.renamed)[result] = form

    def _computed(self, instr: Instr) -> Parts | Value:
        op, result, attrs = instr.op, instr.result, instr.attrs
        if op == "constant":
            return self.constant(as_pairs(attrs["value"]))
        dtype = part_dtype(result.dtype)
        if op in _KEEP_PAIRS and isinstance(self.forms[instr.operands[0]], Value):
            if "starts" in attrs:
                attrs = {"starts": (*attrs["starts"], 0), "steps": (*attrs["steps"], 1)}
            return self.emit(op, [*map(self.pairs, instr.operands)], dtype, (*result.shape, 2), **attrs)
        operands = [*map(self.parts, instr.operands)]
        if op in FUNCTIONS:
            return FUNCTIONS[op](self, *operands)
        if op == "cast":
            parts = operands[0] if isinstance(operands[0], Parts) else (operands[0], self.zeros([], dtype))
            return Parts(*(self.cast(part, dtype) for part in parts))

        def applied(*parts: Value) -> Value:
            return self.emit(op, parts, dtype, result.shape, **attrs)

        if op == "contract":
            (a, b), (c, d) = operands
            return Parts(applied(a, c) - applied(b, d), applied(a, d) + applied(b, c))
        return Parts(*(applied(*(x[i] if isinstance(x, Parts) else x for x in operands)) for i in range(2)))


def split_complex(module: Module) -> Module:
    """The module in real values. Its complex parameters and results are pairs."""
    with _Splitter() as splitter:
        return module.with_body(without_dead_code(splitter.region(module.body)))
