"""List what would stop a program under `fuseflow run`.

It reads a script and all that the script imports, or every Python file and notebook in a folder, and runs none of them.
It sees imports, names that start from them and the keywords of calls to those names; not the methods of objects.
The exit status is 0 only if nothing stands in the way.
"""

from __future__ import annotations

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from fuseflow.tools.checking.obstacles import Kind, Obstacle
from fuseflow.tools.checking.programs import Program
from fuseflow.tools.checking.reading import Doubt, Finding

MAX_PLACES_SHOWN = 3

_SET_APART = {
    Doubt.IN_A_PACKAGE: "Set apart: fuseflow lacks these, in parts of installed packages that may never be reached",
    Doubt.GUARDED: "Set apart: these are missing, but the program only probes for them, or does not come to them",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a script, a notebook or a folder")


def run(args: argparse.Namespace) -> None:
    programs = [Program(Path(path)) for path in args.paths]
    if not any(program.scripts for program in programs):
        raise ValueError(f"There are no Python files or notebooks in {', '.join(args.paths)}")
    findings: dict[Obstacle, list[Finding]] = defaultdict(list)
    for program in programs:
        for finding in program.findings():
            findings[finding.obstacle].append(finding)
    sections: dict[str, dict[str, list[str]]] = {
        heading: {} for heading in (*(kind.value for kind in Kind), *_SET_APART.values())
    }
    for obstacle, found in findings.items():
        doubt = min(each.doubt for each in found)
        places = dict.fromkeys(each.place for each in found if each.doubt is doubt)
        sections[_SET_APART.get(doubt, obstacle.kind.value)][obstacle.name] = list(places)
    for heading, rows in sections.items():
        _print_section(heading, rows)
    count = sum(len(sections[kind.value]) for kind in Kind)
    print(f"Files read: {len({file for program in programs for file in program.readings})}. In the way: {count}.")
    if count:
        sys.exit(1)


def _print_section(heading: str, rows: dict[str, list[str]]) -> None:
    if rows:
        print(f"{heading}:")
    width = max(map(len, rows), default=0)
    for name, places in sorted(rows.items()):
        more = f" and {len(places) - MAX_PLACES_SHOWN} more" if len(places) > MAX_PLACES_SHOWN else ""
        print(f"  {name:{width}}  {', '.join(places[:MAX_PLACES_SHOWN])}{more}")
