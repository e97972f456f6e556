"""From routines to LLVM text. Nothing imports the generators until some code is missing from the cache."""

from __future__ import annotations

from collections.abc import Iterable

from fuseflow.backends.cpu.draft_loops import define_draft
from fuseflow.backends.cpu.drafts import Draft
from fuseflow.backends.cpu.loops import define_loops
from fuseflow.backends.cpu.pools import Walker
from fuseflow.backends.cpu.product_layouts import SharedProduct
from fuseflow.backends.cpu.products import define_product, define_shared_product
from fuseflow.backends.cpu.routines import Routine, RowKind
from fuseflow.backends.cpu.row_routines import define_row_routine
from fuseflow.backends.cpu.source import CpuSource
from fuseflow.backends.cpu.threads import define_work
from fuseflow.backends.cpu.tile_shapes import Tile
from fuseflow.backends.cpu.tiles import define_tile
from fuseflow.backends.cpu.transforms import define_transform
from fuseflow.backends.cpu.walker import define_walker
from fuseflow.ir.stages import LoopNest, Product, TransformKind
from fuseflow.native import llvm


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
        case RowKind():
            define_row_routine(source, name, subject)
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
