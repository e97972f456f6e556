"""Generates the native loop that runs a step's bytecode without the GIL."""

from __future__ import annotations

from collections.abc import Callable

from fuseflow.backends.code import BYTE, POINTER, Function, Vec
from fuseflow.backends.cpu.bytecode import HUGE, RESUME, Op
from fuseflow.backends.cpu.layouts import ARRAY_DATA, LIST_ITEMS
from fuseflow.backends.cpu.pools import Header
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.cpu.threads import define_launch, flush_denormals, set_float_mode, word
from fuseflow.backends.elementwise import apply
from fuseflow.ir.program import FLOAT64, INT64


def _product(code: Function, a: Vec, b: Vec) -> Vec:
    return code.select(abs(a.to(FLOAT64) * b.to(FLOAT64)) < HUGE, a * b, code.select((a ^ b) < 0, -HUGE, HUGE))


def define_walker(source: CpuSource, name: str) -> None:
    """`walk(frame, list of arrays)` gives the number of the exit that it reached."""
    define_launch(source)
    code, machine = source.function(name, [POINTER, POINTER], INT64), source.machine
    frame, arrays = code.params
    words, launches, pool = (word(code, frame, at).to(POINTER) for at in (Header.CODE, Header.LAUNCHES, Header.POOL))
    registers, items = frame.at(Header.SIZE, INT64), code.load(arrays.at(LIST_ITEMS), POINTER)
    with code.loop(0, word(code, frame, Header.ARRAYS)) as i:
        array = word(code, items, i).to(POINTER)
        code.store(registers.at(i + RESUME + 1, INT64), code.load(array.at(ARRAY_DATA), INT64))
    mode, position = flush_denormals(code, machine), code.cell(word(code, registers, RESUME))
    results: dict[Op, Callable[[Vec, Vec], Vec]] = {
        Op.ADD: lambda b, c: code.intrinsic("sadd.sat", b, c),
        Op.MULTIPLY: lambda b, c: _product(code, b, c),
        Op.FLOOR_DIVIDE: lambda b, c: apply("floordiv", [b, c], INT64),
        Op.MODULO: lambda b, c: apply("mod", [b, c], INT64),
        Op.MINIMUM: code.minimum,
        Op.MAXIMUM: code.maximum,
        Op.LOAD: lambda b, c: code.load(b.to(POINTER), INT64),
        Op.LOAD_BYTE: lambda b, c: code.load(b.to(POINTER), BYTE).to(INT64),
    }
    with code.forever():
        op, a, b, c = (word(code, words, position.get() + i) for i in range(4))
        b, c, following = word(code, registers, b), word(code, registers, c), code.fresh("next")
        position.set(position.get() + 4)
        with code.when(op.eq(Op.JUMP)):
            position.set(code.select(b <= c, a, position.get()))
            code.jump(following)
        with code.when(op.eq(Op.LAUNCH)):
            code.call("launch", [launches.at(a, INT64), registers, pool])
            code.jump(following)
        for known, result in results.items():
            with code.when(op.eq(known)):
                code.store(registers.at(a, INT64), result(b, c))
                code.jump(following)
        code.store(registers.at(RESUME, INT64), position.get())
        set_float_mode(code, machine, mode)
        code.finish(a)
        code.place(following)
