"""Time each kernel of a step.

SOURCE is a script, a model or IR text. A script runs, with the arguments that follow `--`, until it comes to its first
step that computes something; that step is repeated with the same feeds, and the script ends there.

    fuseflow profile train.py -- --batch_size 32
    fuseflow profile model.pb --shape x=32,28,28,1 --trace trace.json
"""

from __future__ import annotations

import argparse

from fuseflow.tools.cli import step_options, streams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    step_options.add_arguments(parser)
    parser.add_argument("--runs", type=step_options.positive, metavar="N", help="by default, as fit in half a second")
    parser.add_argument(
        "--top", type=step_options.positive, metavar="N", default=20, help="kernels to show; 20 by default"
    )
    parser.add_argument("--trace", metavar="FILE", help="write the last run as JSON, for chrome://tracing or Perfetto")


def run(args: argparse.Namespace) -> None:
    from fuseflow.tools.cli import subjects

    streams.refuse_replacing(args.source, args.trace)
    profile = subjects.examine(args, lambda subject: subject.profile(args.runs), runs_it=True)
    if args.trace:
        streams.write(profile.chrome_trace(), args.trace)
    if args.trace != "-":
        streams.write(profile._table(args.top), None)
