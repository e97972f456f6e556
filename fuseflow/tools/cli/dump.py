"""Show what the compiler makes of a step.

SOURCE is a script, a model or IR text. A script runs, with the arguments that follow `--`, until it comes to its first
step that computes something; setting variables does not count. The stages are:

    graph     the ops that the step needs; as text, or drawn
    ir        the tensor IR, before the passes or --after one
    placement the device of each group of ops, and its costs on the others
    kernels   each kernel's ops and source lines, and why it is not fused with its neighbour
    plan      buffers, commands and loops
    llvm, asm, ptx      generated code; ptx needs no GPU

    fuseflow dump train.py -- --batch_size 32
    fuseflow dump model.pb --shape x=1,28,28,1 --fetch y --stage ir --after simplify
    fuseflow dump model.pb --diff | less
    fuseflow dump model.pb -o graph.html
"""

from __future__ import annotations

import argparse
import os
import sys
from typing import TYPE_CHECKING

from fuseflow import errors
from fuseflow.ir import format_module
from fuseflow.tools.cli import step_options, streams

if TYPE_CHECKING:
    from fuseflow.tools.cli.subjects import Subject
    from fuseflow.tools.inspection.stages import Stages

STAGES = ("graph", "ir", "placement", "kernels", "plan", "llvm", "asm", "ptx")
DRAWINGS = ("html", "svg", "dot")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    step_options.add_arguments(parser)
    parser.add_argument("--stage", choices=STAGES, help="by default kernels, or what the other options imply")
    parser.add_argument("--after", metavar="PASS", help="the IR after the first pass of this name, or after N passes")
    parser.add_argument("--diff", action="store_true", help="what each pass changed in the IR")
    parser.add_argument(
        "--constants", action="store_true", help="write the IR's large constants out, so that it parses"
    )
    parser.add_argument("--target", choices=("cpu", "gpu"), help="by default, what a session would run on")
    parser.add_argument("--format", choices=("text", *DRAWINGS), help="of the graph; by default, as FILE's name ends")
    parser.add_argument("-o", "--output", metavar="FILE", help="by default, print")


def _settle_stage(args: argparse.Namespace) -> None:
    ending = os.path.splitext(args.output or "")[1][1:].lower()
    args.format = args.format or (ending if ending in DRAWINGS else "text")
    implied = {f"--{name}": "ir" for name in ("after", "diff", "constants") if getattr(args, name)}
    implied |= {f"a drawing in {args.format}": "graph"} if args.format in DRAWINGS else {}
    args.stage = args.stage or next(iter(implied.values()), "kernels")
    for option, stage in implied.items():
        if stage != args.stage:
            raise ValueError(f"{option} goes with --stage {stage}, not {args.stage}")
    if args.diff and (args.after or args.constants):
        raise ValueError("--diff shows every pass, and goes with neither --after nor --constants")
    if (args.stage, args.target) in (("asm", "gpu"), ("ptx", "cpu")):
        raise ValueError(f"--stage {args.stage} is not for --target {args.target}")


def _stages(subject: Subject, args: argparse.Namespace) -> Stages:
    return subject.stages() if args.target is None else subject.stages()._on(gpu=args.target == "gpu")


def _graph(subject: Subject, args: argparse.Namespace) -> str:
    from fuseflow.tools.display.drawing import draw
    from fuseflow.tools.inspection.listings import graph_text

    assert subject.graph is not None
    title = os.path.basename(os.path.normpath(args.source))
    try:
        stages = _stages(subject, args)
        return stages.graph if args.format == "text" else stages._drawn(args.format, title)
    except (errors.OpError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        print(f"fuseflow dump: this is the whole graph, since the step cannot be compiled: {reason}", file=sys.stderr)
    ops = subject.graph.get_operations()
    return graph_text(ops) if args.format == "text" else draw(ops, args.format, title=title)


def _text(subject: Subject, args: argparse.Namespace) -> str:
    if subject.graph is None and args.stage in ("graph", "placement"):
        raise ValueError("IR text holds no graph")
    if args.stage == "graph":
        return _graph(subject, args)
    stages = _stages(subject, args)
    if args.diff:
        return stages.diffs
    if args.stage == "ir":
        after = args.after or "0"
        return format_module(stages._module_after(int(after) if after.isdecimal() else after), elide=not args.constants)
    return str(getattr(stages, args.stage))


def run(args: argparse.Namespace) -> None:
    from fuseflow.tools.cli import subjects

    _settle_stage(args)
    streams.refuse_replacing(args.source, args.output)
    text = subjects.examine(args, lambda subject: _text(subject, args))
    streams.write(text, args.output, coloured=args.diff or args.stage == "kernels")
