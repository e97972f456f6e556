"""The options by which `dump` and `profile` choose a step."""

from __future__ import annotations

import argparse

from fuseflow.tools.cli import requests


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def named_shape(text: str, may_be_open: bool = False) -> tuple[str, list[int | None]]:
    name, _, sizes = text.rpartition("=")
    words = sizes.strip("[]()").replace(",", " ").split()
    if not all(word.isdecimal() or (may_be_open and word in ("?", "-1", "None")) for word in words):
        raise argparse.ArgumentTypeError(f"{sizes!r} is not a shape, such as 1,28,28")
    return name, [int(word) if word.isdecimal() else None for word in words]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a script; a model, as for predict; or IR text, - for a pipe")
    requests.add_arguments(parser)
    parser.add_argument(
        "--shape",
        action="append",
        default=[],
        type=named_shape,
        metavar="[NAME=]SIZE,...",
        help="feed made-up values of this shape. Inputs that are not mentioned get their own, with 1 for unknown sizes",
    )
    parser.add_argument(
        "--step", type=positive, metavar="N", help="stop a script at the Nth step that it compiles, not at the first"
    )
    parser.add_argument("--without", metavar="PASS,...", default="", help="leave these passes out, such as fuse")
    parser.set_defaults(words=[])
