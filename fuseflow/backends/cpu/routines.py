"""Compiles stages and links them into the process. Equal stages share their code."""

from __future__ import annotations

import weakref
from collections.abc import Callable

from fuseflow.backends import llvm
from fuseflow.backends.cache import cached
from fuseflow.backends.cpu.loops import define_loops
from fuseflow.backends.cpu.machine import machine, target_of
from fuseflow.backends.cpu.products import define_product, tiles_of
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.cpu.tiles import Tile, define_tile
from fuseflow.backends.indexing import evaluate
from fuseflow.backends.sorting import sort_row
from fuseflow.ir.program import INT64
from fuseflow.ir.stages import LoopNest, Product, Sort, Stage, format_stage

ENTRY = "entry"
_linked: weakref.WeakValueDictionary[str, llvm.Library] = weakref.WeakValueDictionary()


def library(description: str, generate: Callable[[], str], *names: str) -> llvm.Library:
    description = f"{machine()}\n{description}"
    if (found := _linked.get(description)) is None:
        code = cached(description, lambda: llvm.object_code(generate(), machine()))
        found = _linked[description] = llvm.Library(code, *names)
    return found


def _define_sort(source: CpuSource, name: str, stage: Sort) -> None:
    function = StageFunction(source, name, stage)
    code, (keys, result) = function.code, function.pointers
    length, count = (evaluate(code, size, function.sizes) for size in (stage.length, stage.count))
    with code.loop(function.begin, function.end) as row:
        sort_row(code, keys.at(row * length, INT64), length, result.at(row * count, INT64), count)


def define(source: CpuSource, name: str, routine: Stage | Tile) -> None:
    match routine:
        case LoopNest():
            define_loops(source, name, routine)
        case Product():
            define_product(source, name, routine)
        case Sort():
            _define_sort(source, name, routine)
        case Tile():
            define_tile(source, name, routine)


def generate(routine: Stage | Tile, machine: llvm.Machine) -> str:
    """A module that holds the routine alone, as `ENTRY`."""
    define(source := CpuSource(machine), ENTRY, routine)
    return source.text()


def routines_of(stage: Stage) -> list[llvm.Library]:
    """The stage's own code, then the routines that it calls."""
    routines = [library(format_stage(stage), lambda: generate(stage, machine()), ENTRY)]
    for tile in tiles_of(stage, target_of(machine(), 1)) if isinstance(stage, Product) else ():
        routines.append(library(repr(tile), lambda: generate(tile, machine()), ENTRY))  # noqa: B023
    return routines
