"""Checks that a module is well formed, so that a faulty lowering or pass is caught where it runs.

Sizes that differ in form may be equal by a guard or an earlier check, so only those provably different are rejected.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.ir import dims
from fuseflow.ir.dims import Dim, Expr, Symbol
from fuseflow.ir.forms import FORM_STEPS, spelled_out
from fuseflow.ir.primitives import PRIMITIVES, Kind
from fuseflow.ir.program import BOOL, FLOAT32, INT32, INT64, STRING, Instr, Module, Region, Value, part_dtype
from fuseflow.ir.row_routines import ROW_PRIMITIVES
from fuseflow.ir.text import DTYPE_NAMES, format_line
from fuseflow.ir.winograd import MIN_CHANNELS, POINTS

_COMBINES = {"add": "iufc", "mul": "iufc", "maximum": "iuf", "minimum": "iuf", "and": "biu", "or": "biu"}
_REGION_COUNTS = {"cond": (2,), "loop": (1, 2), "fused": (1,)}
_WINOGRAD_RANKS = {  # of the operands and the result
    "winograd_input": [4, 5],
    "winograd_filter": [4, 4],
    "winograd_output": [5, 4, 4, 3],
    "winograd_gradient": [4, 5],
    "winograd_taps": [3, 4, 4, 4],
}
_MIN_OPERANDS = {"gather": 2, "scatter": 3, "concat": 1, "check": 1}


class VerifyError(Exception):
    """A malformed module. The message shows the instruction at fault, numbered as in the module's text."""


class _Fault(Exception):
    pass


def _require(holds: Any, message: str, *details: Any) -> None:
    if not holds:
        raise _Fault(message.format(*details))


# Attributes


def _is_int(x: Any) -> bool:
    return isinstance(x, (int, np.integer)) and not isinstance(x, bool)


def _is_dim(x: Any) -> bool:
    return isinstance(x, Expr) or _is_int(x)


def _tuple_of(test: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda x: isinstance(x, tuple) and all(map(test, x))


def _is_form_step(step: Any) -> bool:
    if not isinstance(step, tuple) or len(step) < 2 or step[0] not in FORM_STEPS:
        return False
    has_shape = isinstance(step[1], tuple) and all(map(_is_int, step[1]))
    return has_shape and len(step) == 2 + len(PRIMITIVES[step[0]].attrs)


_ATTRS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(["axis", "batch", "depth", "again"], ("an integer, not negative", lambda x: _is_int(x) and x >= 0)),
    **dict.fromkeys(
        ["perm", "axes", "steps", "dilations", "keeps", "tile", "window"], ("a tuple of integers", _tuple_of(_is_int))
    ),
    **dict.fromkeys(["starts", "values"], ("a tuple of integer expressions", _tuple_of(_is_dim))),
    **dict.fromkeys(["combine", "message"], ("a string", lambda x: isinstance(x, str))),
    "recipe": ("a list of steps", lambda x: isinstance(x, tuple) and bool(x) and all(map(_is_form_step, x))),
    "count": ("an integer expression or None", lambda x: x is None or _is_dim(x)),
    "error": ("a subclass of OpError", lambda x: isinstance(x, type) and issubclass(x, errors.OpError)),
    "function": ("callable", callable),
    "value": ("an array", lambda x: isinstance(x, np.ndarray)),
}


# Types


def _differ(a: Dim, b: Dim) -> bool:
    return a != b and (dims.proves_le(a + 1, b) or dims.proves_le(b + 1, a))


def _expect(value: Value, dtype: np.dtype, shape: Sequence[Dim], what: str = "the result") -> None:
    if value.dtype != dtype or value.rank != len(shape) or any(map(_differ, value.shape, shape)):
        raise _Fault(f"{what} is {value} where {Value(dtype, shape)} is needed")


def _expect_all(values: Sequence[Value], models: Sequence[Value], what: str) -> None:
    _require(len(values) == len(models), "{} {}s where there must be {}", len(values), what, len(models))
    for position, (value, model) in enumerate(zip(values, models)):
        _expect(value, model.dtype, model.shape, f"{what} {position}")


def _expect_axes(axes: Sequence[int], x: Value) -> None:
    _require(len(set(axes) & set(range(x.rank))) == len(axes), "{} are not distinct axes of {}", list(axes), x)


def _expect_box(part: Value, whole: Value, starts: Sequence[Dim], steps: Sequence[int]) -> None:
    """`part` is `whole[starts + steps * i]`."""
    _require(part.dtype == whole.dtype, "{} and {} differ in dtype", part, whole)
    _require(part.rank == whole.rank == len(starts) == len(steps), "ranks, starts and steps differ in length")
    _require(all(steps), "a step is 0")
    # Symbolic positions are left alone: in a loop that never runs, they are provably outside an empty tensor.
    for axis, (start, step, count, size) in enumerate(zip(starts, steps, part.shape, whole.shape)):
        if isinstance(start, int) and isinstance(count, int) and isinstance(size, int) and count:
            inside = 0 <= start < size and 0 <= start + step * (count - 1) < size
            _require(inside or 0 in part.shape, "{} does not fit in {} along axis {}", part, whole, axis)


def _expect_combine(combine: str, x: Value) -> None:
    _require(x.dtype.kind in _COMBINES.get(combine, ""), "{} cannot be combined with {}", x, combine)


def _looked_up_shape(x: Value, indices: Sequence[Value]) -> tuple[Dim, ...]:
    _require(len(indices) <= x.rank, "{} indices are too many for {}", len(indices), x)
    for index in indices:
        _expect(index, INT32 if index.dtype == INT32 else INT64, indices[0].shape, "an index")
    return indices[0].shape + x.shape[len(indices) :]


def _expect_sizes_of(symbols: Iterable[Symbol], values: Sequence[Value], what: str) -> None:
    """Each symbol can be read off the shape of one of `values`."""
    whole = {dims.as_atom(size) for value in values for size in value.shape}
    for symbol in symbols:
        _require(symbol in whole, "the symbol {} is not a whole size of any {}", symbol, what)


# Rules for each kind of primitive


def _source(instr: Instr) -> None:
    result, attrs = instr.result, instr.attrs
    if instr.op in ("constant", "dims"):
        _require(all(map(_is_int, result.shape)), "its sizes must be numbers")
    if instr.op == "constant":
        array = attrs["value"]
        _expect(result, array.dtype, array.shape)
        _require(array.dtype != STRING or all(isinstance(x, bytes) for x in array.flat), "strings must be bytes")
    elif instr.op != "empty":
        _require(result.dtype.kind in "iu", "the result must hold integers")
        fits = result.rank == 1 if instr.op == "iota" else result.size == len(attrs["values"])
        _require(fits, "the result cannot have the shape of {}", result)


def _elementwise(instr: Instr) -> None:
    result, first = instr.result, int(instr.op == "select")
    dtype, shape = instr.operands[first].dtype, next((x.shape for x in instr.operands if x.rank), ())
    for position, x in enumerate(instr.operands):
        _expect(x, BOOL if position < first else dtype, shape if x.rank else (), f"operand {position}")
    if instr.op in ("cast", "bitcast"):
        _require(result.dtype.kind in PRIMITIVES[instr.op].dtypes, "the result cannot be {}", result)
        _require(instr.op == "cast" or result.dtype.itemsize == dtype.itemsize, "the two types differ in width")
        _require(dtype.kind != "c" or result.dtype.kind == "c", "it would drop the imaginary part")
        dtype = result.dtype
    elif instr.op == "complex":
        _require(result.dtype.kind == "c" and part_dtype(result.dtype) == dtype, "the result cannot be {}", result)
        dtype = result.dtype
    elif instr.op in ("real", "imag"):
        dtype = part_dtype(dtype)
    _expect(result, BOOL if PRIMITIVES[instr.op].compares else dtype, shape)


def _windows_shape(x: Value, result: Value, axes: Any, steps: Any, dilations: Any) -> list[Dim]:
    _expect_axes(axes, x)
    _require(len(axes) == len(steps) == len(dilations) == result.rank - x.rank, "ranks and attributes differ in length")
    _require(min(steps + dilations, default=1) > 0, "steps and dilations must be positive")
    shape = [*x.shape, *result.shape[x.rank :]]
    for axis, size, step, dilation in zip(axes, result.shape[x.rank :], steps, dilations):
        shape[axis] = dims.maximum(0, (shape[axis] - (size - 1) * dilation - 1) // step + 1)
    return shape


def _view(instr: Instr) -> None:
    (x,), result, attrs = instr.operands, instr.result, instr.attrs
    shape: Sequence[Dim] = result.shape
    match instr.op:
        case "reshape":
            _require(not _differ(x.size, result.size), "{} cannot be reshaped to {}", x, result)
        case "transpose":
            _require(sorted(attrs["perm"]) == list(range(x.rank)), "perm is not a permutation of the axes of {}", x)
            shape = [x.shape[axis] for axis in attrs["perm"]]
        case "broadcast":
            clash = any(_differ(a, b) and _differ(a, 1) for a, b in zip(reversed(x.shape), reversed(shape)))
            _require(x.rank <= result.rank and not clash, "{} cannot be broadcast to {}", x, result)
        case "slice":
            _expect_box(result, x, **attrs)
        case "windows":
            shape = _windows_shape(x, result, **attrs)
    _expect(result, x.dtype, shape)


def _lookup(instr: Instr) -> None:
    x, *others = instr.operands
    if instr.op == "gather":
        _expect(instr.result, x.dtype, _looked_up_shape(x, others))
    else:
        _expect(others[0], x.dtype, (), "the fill")
        _require(min(instr.attrs["steps"], default=1) > 0, "steps must be positive")
        _expect_box(x, instr.result, **instr.attrs)


def _concat(instr: Instr) -> None:
    result, axis = instr.result, instr.attrs["axis"]
    _expect_axes([axis], result)
    before, after = result.shape[:axis], result.shape[axis + 1 :]
    for position, x in enumerate(instr.operands):
        _expect(x, result.dtype, (*before, x.shape[axis] if axis < x.rank else 1, *after), f"operand {position}")
    _expect(result, result.dtype, (*before, sum(x.shape[axis] for x in instr.operands), *after))


def _reduction(instr: Instr) -> None:
    (x,), axes = instr.operands, instr.attrs.get("axes", ())
    _expect_combine(instr.attrs["combine"], x)
    _expect_axes(axes if instr.op == "reduce" else [instr.attrs["axis"]], x)
    _expect(instr.result, x.dtype, [size for axis, size in enumerate(x.shape) if axis not in axes])


def _contraction(instr: Instr) -> None:
    (a, b), batch, depth = instr.operands, instr.attrs["batch"], instr.attrs["depth"]
    _require(batch + depth <= min(a.rank, b.rank), "an operand has fewer axes than batch and depth")
    columns = b.shape[batch + depth :]
    _expect(b, a.dtype, a.shape[:batch] + a.shape[a.rank - depth :] + columns, "operand 1")
    _expect(instr.result, a.dtype, a.shape[: a.rank - depth] + columns)


def _update(instr: Instr) -> None:
    x, part, *indices = instr.operands
    if instr.op == "update":
        _expect_box(part, x, **instr.attrs)
    else:
        _expect(part, x.dtype, _looked_up_shape(x, indices), "operand 1")
        if instr.attrs["combine"] != "set":
            _expect_combine(instr.attrs["combine"], x)
    _expect(instr.result, x.dtype, x.shape)


def _winograd(instr: Instr) -> None:
    """The sizes must agree wherever the routines would otherwise leave a buffer."""
    (x, *others), result, tile = instr.operands, instr.result, instr.attrs["tile"]
    ranks, values = _WINOGRAD_RANKS[instr.op], (*instr.operands, result)
    _require([(v.dtype, v.rank) for v in values] == [(FLOAT32, n) for n in ranks], "it needs f32 of ranks {}", ranks)
    window = instr.attrs.get("window", (result if instr.op == "winograd_taps" else instr.operands[-1]).shape[:2])
    sides = [size + taps - 1 for size, taps in zip(tile, window)]
    is_known = len(tile) == len(window) == 2 and all(side in POINTS for side in sides)
    is_known = is_known and all(min(sizes) > 1 or max(sizes) == 1 for sizes in zip(tile, window))
    _require(is_known, "there is no such tile for this window")
    if instr.op == "winograd_filter":
        panel = result.shape[3]
        _require(panel == x.shape[3] or (_is_int(panel) and panel), "a panel's width must be a positive number")
        _expect(result, FLOAT32, [dims.product(sides), dims.ceil_div(x.shape[3], panel), x.shape[2], panel])
        return
    points = x if others else result
    _require(len(instr.attrs.get("starts", tile)) == 2, "it needs two starts")
    _require(instr.attrs.get("count", 0) is not None, "it needs a count")
    _require(dims.proves_le(MIN_CHANNELS, points.shape[-1]), "it needs {} channels or more", MIN_CHANNELS)
    if instr.op == "winograd_taps":
        channels = others[0].shape[3], others[1].shape[3]
        _expect(points, FLOAT32, [dims.product(sides), *channels], "the points")
        _expect(others[1], FLOAT32, [others[0].shape[0], *others[1].shape[1:]], "the gradient")
        return _expect(result, FLOAT32, [*window, *channels])
    blocks, _, bands, columns, _ = points.shape
    _expect(points, FLOAT32, [blocks, dims.product(sides), bands, columns, instr.operands[-1].shape[3]], "the points")
    if others:
        _expect(others[1], FLOAT32, [*window, others[0].shape[3], points.shape[4]], "the filter")
        _expect(result, FLOAT32, [blocks * bands * tile[0], columns * tile[1], points.shape[4]])


def _form(instr: Instr) -> None:
    steps = spelled_out(instr.operands[0], instr.attrs["recipe"])
    for step in steps:
        _check_form(step)
        _check_sizes(step.results)
        _require(len(step.uses) == len(step.operands), "a form's sizes must be numbers")
        _RULES[step.kind](step)
    _expect(instr.result, steps[-1].result.dtype, steps[-1].result.shape)


def _library(instr: Instr) -> None:
    if (primitive := ROW_PRIMITIVES.get(instr.op)) is None:
        return _form(instr) if instr.op == "form" else _winograd(instr)
    (x,), result = instr.operands, instr.result
    _require(x.dtype in primitive.dtypes, "it does not take {}", x)
    _require(result.rank and (x.rank == 1 or (x.rank and instr.op == "argsort")), "it takes a vector, or sorts rows")
    _expect(result, INT64, x.shape if primitive.keeps_length else x.shape[:-1] + result.shape[-1:])
    _require(not dims.proves_le(x.shape[-1] + 1, result.shape[-1]), "the result is longer than a row")


def _bind(instr: Instr) -> None:
    _expect(instr.operands[0], INT64, (), "the operand")
    _require(len(instr.defines) == 1, "it must define one symbol")


def _effect(instr: Instr) -> None:
    _require(len(instr.attrs.get("keeps", ())) <= len(instr.operands) - (instr.op == "check"), "it keeps too much")
    if instr.op == "check":
        _expect(instr.operands[0], BOOL, (), "the condition")
    if instr.op in ("load", "store"):
        _expect_all([*instr.results, *instr.operands[1:]], instr.operands[:1], "value")
    _expect_sizes_of(instr.defines, instr.results, "result")


def _control(instr: Instr) -> None:
    if instr.op == "cond":
        _expect(instr.operands[0], BOOL, (), "the predicate")
        for region in instr.regions:
            _expect_all(region.params, (), "branch parameter")
            _expect_all(region.results, instr.results, "branch result")
        _expect_sizes_of(instr.defines, instr.results, "result")
        return
    body, *condition = instr.regions
    _require(instr.defines, "it must define its counter")
    _require(condition or instr.attrs["count"] is not None, "it has neither a count nor a condition")
    _expect_all(instr.operands, instr.results, "operand")
    following = {symbol: Symbol().dim for symbol in instr.defines[1:]}  # a size that varies may become anything
    models = [Value(x.dtype, [dims.substitute(size, following) for size in x.shape]) for x in instr.results]
    _expect_all(body.results, models, "body result")
    for region in instr.regions:
        _expect_all(region.params, instr.results, "parameter")
        _expect_all(region.params, instr.operands, "parameter")
    for region in condition:
        _expect_all(region.results, [Value(BOOL, ())], "condition result")
    _expect_sizes_of(instr.defines[1:], instr.results, "result")


def _fused(instr: Instr) -> None:
    (region,) = instr.regions
    _require(not any(isinstance(use, Value) for use in region.captures), "its region captures a value")
    _expect_all(region.params, instr.operands, "parameter")
    _expect_all(region.results, instr.results, "region result")


_RULES: dict[Kind, Callable[[Instr], None]] = {
    Kind.SOURCE: _source,
    Kind.ELEMENTWISE: _elementwise,
    Kind.VIEW: _view,
    Kind.LOOKUP: _lookup,
    Kind.CONCAT: _concat,
    Kind.REDUCTION: _reduction,
    Kind.CONTRACTION: _contraction,
    Kind.UPDATE: _update,
    Kind.LIBRARY: _library,
    Kind.BIND: _bind,
    Kind.EFFECT: _effect,
    Kind.CONTROL: _control,
    Kind.FUSED: _fused,
}


def _check_form(instr: Instr) -> None:
    """What the rules take for granted: how many it has of each thing, and the types of its attributes."""
    op, count = instr.op, len(instr.operands)
    _require(op in PRIMITIVES, "{} is not a primitive", op)
    primitive = PRIMITIVES[op]
    _require(primitive.arity in (count, None) and count >= _MIN_OPERANDS.get(op, 0), "wrong number of operands")
    if op not in ("host", *_REGION_COUNTS):
        _require(len(instr.results) == (op not in ("bind", "check", "store")), "wrong number of results")
    _require(len(instr.regions) in _REGION_COUNTS.get(op, (0,)), "wrong number of regions")
    _require(not instr.defines or op in ("bind", "host", "cond", "loop"), "it cannot define symbols")
    optional = {"keeps"} if op in ("check", "host") else set()
    _require(instr.attrs.keys() - optional == set(primitive.attrs), "its attributes must be {}", list(primitive.attrs))
    for name, attr in instr.attrs.items():
        description, test = _ATTRS[name]
        _require(test(attr), "{} must be {}", name, description)
    for x in instr.operands:
        _require(x.dtype.kind in primitive.dtypes, "it does not take {}", x)


def _check_sizes(values: Iterable[Value]) -> None:
    for x in values:
        valid = all(isinstance(size, Expr) or (_is_int(size) and 0 <= size < 2**63) for size in x.shape)
        _require(valid, "{} has an impossible size", x)


class _Walk:
    """Follows what is in scope."""

    def __init__(self) -> None:
        self.instr: Instr | None = None  # the one being checked
        self._defined: set[Value | Symbol] = set()
        self._visible: dict[Value | Symbol, None] = {}

    def use_dims(self, items: Iterable[Any]) -> None:
        for symbol in (symbol for item in items for symbol in dims.symbols_of(item)):
            _require(symbol in self._visible, "the symbol {} is not defined here", symbol)

    def use_values(self, values: Iterable[Value], what: str) -> None:
        for position, value in enumerate(values):
            _require(isinstance(value, Value) and value in self._visible, "{} {} is not defined here", what, position)

    def define(self, items: Iterable[Value | Symbol]) -> None:
        for item in items:
            _require(item not in self._defined, "{} is defined twice", item)
            if isinstance(item, Symbol):
                self.use_dims([item.limit])
            else:
                _require(isinstance(item.dtype, np.dtype) and item.dtype in DTYPE_NAMES, "{!r} is no dtype", item.dtype)
                _check_sizes([item])
                self.use_dims(item.shape)
            self._defined.add(item)
            self._visible[item] = None

    def region(self, region: Region) -> None:
        owner, outer = self.instr, len(self._visible)
        self.define(region.params)
        for instr in region.instrs:
            self.instr = instr
            self.step(instr)
        self.instr = owner
        self.use_values(region.results, "returned value")
        while len(self._visible) > outer:
            self._visible.popitem()

    def step(self, instr: Instr) -> None:
        self.use_values(instr.operands, "operand")
        _check_form(instr)
        for attr in instr.attrs.values():
            self.use_dims(attr if isinstance(attr, tuple) else [attr])
        # A loop's symbols exist inside it, its counter nowhere else. Those of a cond exist only after it.
        is_loop = instr.op == "loop"
        self.define(instr.defines if is_loop else ())
        for position, region in enumerate(instr.regions):
            if position and is_loop:  # the condition may share the parameters of the body
                self._defined.difference_update(set(instr.regions[0].params) & set(region.params))
            self.region(region)
        if is_loop and instr.defines:
            del self._visible[instr.defines[0]]
        self.define(instr.results if is_loop else (*instr.defines, *instr.results))
        _RULES[instr.kind](instr)


def _check_interface(module: Module) -> None:
    params, results = module.body.params, module.body.results
    _expect_sizes_of(module.symbols, params, "parameter")
    _require(len(set(module.updates.values())) == len(module.updates), "two results update one parameter")
    for result, param in module.updates.items():
        _require(result in range(len(results)) and param in range(len(params)), "an update is out of range")
        _require(results[result].dtype == params[param].dtype, "{} cannot update {}", results[result], params[param])
    _require(all(_is_int(i) and i in range(len(params)) for i in module.steady), "a steady parameter is out of range")
    steady, written = module.steady_values, {*(params[i] for i in module.updates.values()), *module.variables}
    _require(steady.isdisjoint(written), "a steady parameter is written")
    sources = (instr.operands[0] for instr in module.body.walk() if instr.op == "form")
    _require(steady.issuperset(sources), "only a steady parameter has forms")
    if variables := module.variables:
        _require(variables.issubset(params), "a variable must be a parameter")
        instrs = list(module.body.walk())
        others = [x for instr in instrs for x in instr.operands[instr.op in ("load", "store") :]]
        others += [x for instr in instrs for region in instr.regions for x in region.results]
        _require(variables.isdisjoint([*others, *results]), "a variable is used without a load")
        _require(variables.isdisjoint(params[i] for i in module.updates.values()), "a variable is updated twice")


def verify_alone(instr: Instr) -> None:
    """Raise VerifyError if the types and attributes of `instr` do not fit together. Its regions are not entered."""
    try:
        _check_form(instr)
        _check_sizes(instr.results)
        _RULES[instr.kind](instr)
    except _Fault as fault:
        raise VerifyError(f"in the primitive {instr.op}, {fault}") from None


def verify(module: Module) -> None:
    """Raise VerifyError at the first fault in `module`."""
    walk = _Walk()
    try:
        walk.define(module.symbols)
        walk.region(module.body)
        _check_interface(module)
    except _Fault as fault:
        raise VerifyError(f"{fault}\n  in {format_line(module, walk.instr)}") from None
