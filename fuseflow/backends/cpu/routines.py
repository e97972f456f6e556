"""Compiles stages and links them into the process. Equal stages share their code."""

from __future__ import annotations

import weakref
from collections.abc import Callable

from fuseflow.backends import llvm
from fuseflow.backends.cache import cached
from fuseflow.backends.cpu.halves import with_conversions
from fuseflow.backends.cpu.loops import generate_loops
from fuseflow.backends.cpu.machine import machine, target_of
from fuseflow.backends.cpu.masking import with_safe_loads
from fuseflow.backends.cpu.products import generate_product, tiles_of
from fuseflow.backends.cpu.signature import ENTRY, StageFunction
from fuseflow.backends.cpu.tiles import generate_tile
from fuseflow.backends.indexing import evaluate
from fuseflow.backends.sorting import sort_row
from fuseflow.ir.program import INT64
from fuseflow.ir.stages import LoopNest, Product, Sort, Stage, format_stage
from fuseflow.ir.target import Target

_linked: weakref.WeakValueDictionary[str, llvm.Library] = weakref.WeakValueDictionary()


def adapted(text: str) -> str:
    """A module's text, with what LLVM needs on this processor."""
    return with_safe_loads(with_conversions(text, machine()), machine())


def library(description: str, generate: Callable[[], str], *names: str) -> llvm.Library:
    description = f"{machine()}\n{description}"
    if (found := _linked.get(description)) is None:
        code = cached(description, lambda: llvm.object_code(adapted(generate()), machine()))
        found = _linked[description] = llvm.Library(code, *names)
    return found


def _generate_sort(stage: Sort) -> str:
    function = StageFunction(stage)
    code, (keys, result) = function.code, function.pointers
    length, count = (evaluate(code, size, function.sizes) for size in (stage.length, stage.count))
    with code.loop(function.begin, function.end) as row:
        sort_row(code, keys.at(row * length, INT64), length, result.at(row * count, INT64), count)
    return function.source.text()


def generate_stage(stage: Stage, target: Target) -> str:
    if isinstance(stage, LoopNest):
        return generate_loops(stage, target)
    return generate_product(stage, target) if isinstance(stage, Product) else _generate_sort(stage)


def routines_of(stage: Stage) -> list[llvm.Library]:
    """The stage's own code, then the routines that it calls."""
    target = target_of(machine(), 1)
    routines = [library(format_stage(stage), lambda: generate_stage(stage, target), ENTRY)]
    for tile in tiles_of(stage, target) if isinstance(stage, Product) else ():
        routines.append(library(repr(tile), lambda: generate_tile(tile, target), ENTRY))  # noqa: B023
    return routines
