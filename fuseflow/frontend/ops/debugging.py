"""Ops for finding out what a graph does: checks of shapes and of all its numbers."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import control_dependencies, get_default_graph, name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.assertions import Assert, assert_rank_at_least, assert_rank_in, check_numerics
from fuseflow.frontend.ops.basic import group


@export("add_check_numerics_ops")
def add_check_numerics_ops() -> Operation:
    """An op that checks every floating-point tensor that there is now, and names the first with a NaN or an Inf."""
    from fuseflow.frontend.data.functions import inner_ops

    ops = [op for op in get_default_graph().get_operations() if op not in inner_ops]
    tensors = [x for op in ops for x in op.outputs if x.dtype in FLOATS]
    if any(x.op.block is not None for x in tensors):
        raise ValueError("add_check_numerics_ops cannot check the tensors inside a tf.cond or a tf.while_loop")
    last: list[Tensor] = []
    for x in tensors:
        with control_dependencies(last):
            last = [check_numerics(x, x.name)]
    return group(last)


def _size(x: Tensor, axis: int, count: int) -> int | Tensor:
    """That of an axis, counted from the end, of a tensor that should have at least `count`. A scalar has one of 1."""
    if x.shape.sizes is not None and (size := (x.shape.sizes or (1,))[axis]) is not None:
        return size
    return arrays.concat([[1] * count, arrays.shape(x)], 0)[axis]


@export("debugging.assert_shapes")
def assert_shapes(
    shapes: Any, data: Any = None, summarize: int | None = None, message: Any = None, name: str | None = None
) -> Operation:
    """An op that fails unless each tensor has the shape that it is paired with. What is static raises ValueError now.

    A size is a number, None or "." for any, or a symbol that stands for one size throughout. A shape that starts with
    `...` or "*" gives the last axes only. A scalar has the same shape as a vector of one.
    """
    pairs = list(shapes.items() if isinstance(shapes, Mapping) else shapes)
    prefix, checks, bound = f"{message}: " if message else "", [], dict[Any, Any]()
    with name_scope(name, "assert_shapes", [x for x, _ in pairs]):
        for x, shape in [(convert_to_tensor(x), shape) for x, shape in pairs if shape is not None]:
            if not hasattr(shape, "__iter__"):
                raise ValueError(f"{prefix}The shape for {x.name} must be a sequence, not {shape!r}")
            symbols = list(shape)
            is_open = [symbol is ... or (isinstance(symbol, str) and symbol == "*") for symbol in symbols]
            if any(is_open[1:]):
                raise ValueError(f"{prefix}In the shape for {x.name}, `...` or '*' may only come first: {shape!r}")
            count = len(symbols := symbols[any(is_open) :] or [1])
            if not any(is_open):
                checks.append(assert_rank_in(x, [0, 1] if count == 1 else [count], data, summarize, message))
            elif count > 1:
                checks.append(assert_rank_at_least(x, count, data, summarize, message))
            for axis, symbol in enumerate(symbols, -count):
                if symbol is None or (isinstance(symbol, str) and symbol == "."):
                    continue
                size = _size(x, axis, count)
                with contextlib.suppress(TypeError, ValueError):
                    symbol = int(symbol)
                    bound[symbol] = symbol
                wanted, claim = bound.setdefault(symbol, size), f"{prefix}Axis {axis} of {x.name} must have size"
                if isinstance(size, int) and isinstance(wanted, int):
                    if size != wanted:
                        raise ValueError(f"{claim} {wanted}, but its shape is {x.shape}")
                elif wanted is not size:
                    shown = [claim, wanted, "but its shape is", arrays.shape(x)] if data is None else data
                    checks.append(Assert(maths.equal(size, wanted), shown, summarize))
        return group(checks)
