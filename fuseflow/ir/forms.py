"""A *form* is a variable laid out as a product wants it, which the runtime keeps until the variable is written.

    %2: f32[4,784,16] = form %1, recipe=[["reshape", [784, 4, 16]], ["transpose", [4, 784, 16], [1, 0, 2]], ...]

Each step of the recipe is a primitive, the shape that it gives, and its attributes in their order. A pad adds zeros.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fuseflow.ir.primitives import PRIMITIVES
from fuseflow.ir.program import Instr, Region, Value

FORM_STEPS = ("reshape", "transpose", "slice", "pad", "copy", "winograd_filter")
MIN_STEADY_BYTES = 2**14  # a smaller variable stays in the nearest cache in any layout
MAX_STEADY_BYTES = 2**29  # of all a step's variables that get forms, since a form takes as much memory again

FormRecipe: TypeAlias = tuple[tuple[Any, ...], ...]


class Form(NamedTuple):
    param: int  # the position of the variable
    recipe: FormRecipe


def _is_step(instr: Instr, producers: Mapping[Value, Instr]) -> bool:
    if instr.op not in FORM_STEPS or len(instr.uses) > len(set(instr.operands)):  # the other uses are symbols
        return False
    if instr.op != "pad":
        return True
    fill = producers.get(instr.operands[1])
    return fill is not None and fill.op == "constant" and not any(fill.attrs["value"].tobytes())


def origin_and_recipe(value: Value, producers: Mapping[Value, Instr]) -> tuple[Value, FormRecipe]:
    """The earliest value from which a recipe makes this one, and that recipe."""
    steps = []
    while (instr := producers.get(value)) is not None and _is_step(instr, producers):
        steps.append((instr.op, value.shape, *(instr.attrs[name] for name in PRIMITIVES[instr.op].attrs)))
        value = instr.operands[0]
    return value, tuple(reversed(steps))


def spelled_out(x: Value, recipe: FormRecipe) -> list[Instr]:
    """The instructions that make a form of `x`. The last gives it."""
    instrs = []
    for op, shape, *attrs in recipe:
        operands = [x]
        if op == "pad":
            instrs.append(Instr("constant", (), (Value(x.dtype, ()),), {"value": np.zeros((), x.dtype)}))
            operands.append(instrs[-1].result)
        x = Value(x.dtype, shape)
        instrs.append(Instr(op, tuple(operands), (x,), dict(zip(PRIMITIVES[op].attrs, attrs))))
    return instrs


def steady_params(body: Region, variables: Collection[int], written: Collection[int]) -> tuple[int, ...]:
    """The positions of the variables that the step multiplies by. None if it trains: if it writes one of them."""
    if not variables or "contract" not in body.ops:
        return ()
    instrs = list(body.walk())
    producers = {instr.result: instr for instr in instrs if instr.op == "constant" or instr.op in FORM_STEPS}
    factors = {origin_and_recipe(instr.operands[1], producers)[0] for instr in instrs if instr.op == "contract"}
    weights = [position for position in variables if body.params[position] in factors]
    if any(position in written for position in weights):
        return ()
    steady, room = [], MAX_STEADY_BYTES
    for position in weights:
        x = body.params[position]
        if x.dtype.kind == "f" and isinstance(x.size, int) and MIN_STEADY_BYTES <= x.size * x.dtype.itemsize <= room:
            steady.append(position)
            room -= x.size * x.dtype.itemsize
    return tuple(steady)
