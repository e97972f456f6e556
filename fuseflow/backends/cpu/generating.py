"""From routines to LLVM text. Nothing imports the generators until some code is missing from the cache."""

from __future__ import annotations

from collections.abc import Iterable

from fuseflow.backends.cpu.draft_loops import define_draft
from fuseflow.backends.cpu.drafts import Draft
from fuseflow.backends.cpu.loops import define_loops
from fuseflow.backends.cpu.pools import Walker
from fuseflow.backends.cpu.product_layouts import SharedProduct
from fuseflow.backends.cpu.products import define_product, define_shared_product
from fuseflow.backends.cpu.routines import Routine, Tile
from fuseflow.backends.cpu.signature import StageFunction
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.cpu.threads import define_work
from fuseflow.backends.cpu.tiles import define_tile
from fuseflow.backends.cpu.transforms import define_transform
from fuseflow.backends.cpu.walker import define_walker
from fuseflow.backends.indexing import evaluate
from fuseflow.backends.sorting import sort_row
from fuseflow.ir.program import INT64
from fuseflow.ir.stages import LoopNest, Product, Sort, TransformKind
from fuseflow.native import llvm


def _define_sort(source: CpuSource, name: str, stage: Sort) -> None:
    function = StageFunction(source, name, stage.sizes, pointers=2)
    code, (keys, result) = function.code, function.pointers
    length, count = (evaluate(code, size, function.sizes) for size in (stage.length, stage.count))
    with code.loop(function.begin, function.end) as row:
        sort_row(code, keys.at(row * length, INT64), length, result.at(row * count, INT64), count)


def _define(source: CpuSource, name: str, subject: object) -> None:
    match subject:
        case LoopNest():
            define_loops(source, name, subject)
        case Draft():
            define_draft(source, name, subject)
        case Product():
            define_product(source, name, subject)
        case SharedProduct():
            define_shared_product(source, name)
        case Tile():
            define_tile(source, name, subject)
        case Sort():
            _define_sort(source, name, subject)
        case TransformKind():
            define_transform(source, name, subject)
        case Walker.WALK:
            define_walker(source, name)
        case Walker.WORK:
            define_work(source, name)
        case _:
            assert callable(subject), subject  # a tool's own generator
            subject(source, name)


def generate(routines: Iterable[Routine], machine: llvm.Machine) -> str:
    """One module, with a function for each routine."""
    source = CpuSource(machine)
    for routine in routines:
        _define(source, routine.name, routine.subject)
    return source.text()
