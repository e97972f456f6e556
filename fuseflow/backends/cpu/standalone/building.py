"""Has LLVM compile a library's routines, and the system's C compiler join them to its tables."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from fuseflow import errors
from fuseflow.backends.cpu.generating import generate
from fuseflow.backends.cpu.linking import MAX_COMPILING_THREADS, MAX_ROUTINES_OF_A_MODULE
from fuseflow.backends.cpu.machine import usable_cores
from fuseflow.backends.cpu.routines import Routine
from fuseflow.backends.cpu.standalone.contents import Contents
from fuseflow.backends.cpu.standalone.header import header_of
from fuseflow.backends.cpu.standalone.processors import Processor
from fuseflow.backends.cpu.standalone.tables import DATA_FILE, Tables
from fuseflow.native import llvm

SUFFIXES = (".so", ".a", ".o")
_SHARED = "-shared -pthread -Wl,-z,defs -Wl,--as-needed -lm".split()  # noqa: SIM905


def _output_of(command: Sequence[str], folder: Path | None = None) -> str:
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise errors.UnknownError(None, None, f"{shlex.join(command)} failed:\n{done.stderr.strip()[-4000:]}")
    return done.stdout.strip()


def compiler_for(processor: Processor) -> list[str]:
    """The command in CC, or else the first of the usual names that makes code for the processor."""
    wanted, chosen = processor.architecture, shlex.split(os.environ.get("CC", ""))
    crossing = f"{wanted}-linux-gnu-gcc"
    for name, *options in [chosen] if chosen else [["cc"], ["gcc"], ["clang"], [crossing]]:
        if path := shutil.which(name):
            command = [os.path.abspath(path), *options]
            if (triple := _output_of([*command, "-dumpmachine"])).startswith(f"{wanted}-") and "linux" in triple:
                return command
    found = f"CC is {shlex.join(chosen)!r}, which is not one" if chosen else "there is none on the PATH"
    advice = f"Install one, such as {crossing}, or name it in CC"
    raise errors.NotFoundError(None, None, f"Exporting needs a C compiler for Linux on {wanted}, but {found}. {advice}")


def _object_files(routines: list[Routine], machine: llvm.Machine, folder: Path) -> list[str]:
    threads = llvm.Threads(min(usable_cores(), MAX_COMPILING_THREADS))
    modules = [routines[i : i + MAX_ROUTINES_OF_A_MODULE] for i in range(0, len(routines), MAX_ROUTINES_OF_A_MODULE)]
    started = {f"{i}.o": threads.compile(generate(each, machine), machine, True) for i, each in enumerate(modules)}
    for name, compilation in started.items():
        (folder / name).write_bytes(compilation.object_code())
    return list(started)


def build(contents: Contents, suffix: str, compiler: Sequence[str], folder: Path) -> tuple[Path, Path]:
    """The library and its header, in a folder that is left with other files too."""
    library, header = folder / f"{contents.name}{suffix}", folder / "written_header.h"
    header.write_text(header_of(contents))
    with open(folder / DATA_FILE, "wb") as data:
        (folder / "written_tables.c").write_text((tables := Tables(contents, data)).text())
    objects = _object_files(list(tables.routines.values()), contents.processor.machine, folder)
    source = os.path.join(os.path.dirname(os.path.abspath(__file__)), "library.c")
    _output_of([*compiler, "-std=gnu11", "-O1", "-fPIC", "-I.", "-c", source, "-o", "_library.o"], folder)
    joined = f"{contents.name}.o" if suffix == ".a" else library.name
    options = _SHARED if suffix == ".so" else ["-r", "-nostdlib"]
    _output_of([*compiler, "_library.o", *objects, *options, "-o", joined], folder)
    if suffix == ".a":
        _output_of([_output_of([*compiler, "-print-prog-name=ar"]), "rcs", library.name, joined], folder)
    return library, header
