"""Run chosen passes on IR text.

Without --passes it checks the text and prints it back. A wrong name lists the passes, and `default` is all of them.

    fuseflow dump model.pb --stage ir --constants | fuseflow opt --passes simplify,remove_dead_code
    fuseflow opt step.ir --passes default --diff
"""

from __future__ import annotations

import argparse

from fuseflow.ir import format_module
from fuseflow.tools.cli import streams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", default="-", help="IR text; by default, standard input")
    parser.add_argument("--passes", metavar="PASS,...", default="", help="to run in this order")
    parser.add_argument("--diff", action="store_true", help="print what each pass changed, in place of the result")
    parser.add_argument("--target", choices=("cpu", "gpu"), default="cpu", help="what the passes shape the code for")
    parser.add_argument("-o", "--output", metavar="FILE", help="by default, print")


def run(args: argparse.Namespace) -> None:
    from fuseflow.runtime.devices.drivers import cpu_target
    from fuseflow.tools.inspection.bisection import checked
    from fuseflow.tools.inspection.pass_lists import default_passes, pass_of, run_passes
    from fuseflow.tools.inspection.stages import gpu_target, trace_of

    words = args.passes.replace(",", " ").split()
    passes = [pass_of(name) for word in words for name in (default_passes() if word == "default" else [word])]
    target = gpu_target() if args.target == "gpu" else cpu_target()
    history = run_passes(checked(passes), streams.read_ir(args.file), target)
    streams.write(trace_of(history) if args.diff else format_module(history.modules[-1]), args.output, args.diff)
