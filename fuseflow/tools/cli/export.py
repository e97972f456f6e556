"""Compile a model into a library for C, which needs no Python.

MODEL, --fetch, --signature and --tags are as for predict, and --fetch may also name an op to run, such as one that
trains. The header is written beside the library, and has an example. Sizes that the model leaves open stay open.

    fuseflow export model.pb --shape x=?,28,28,1 --constant keep_prob=1 --fetch y -o model.so
"""

from __future__ import annotations

import argparse
import functools

import numpy as np

from fuseflow.backends.cpu.machine import machine
from fuseflow.backends.cpu.standalone.processors import PROCESSORS
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.pruning import needed_ops
from fuseflow.runtime.session import Session
from fuseflow.tools.cli import requests, streams
from fuseflow.tools.cli.models import shape_text
from fuseflow.tools.cli.step_options import named_shape, positive
from fuseflow.tools.exporting.libraries import Exporter, Step


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file, a directory, or the prefix of a checkpoint")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="a .so, a .a or a .o file")
    requests.add_arguments(parser)
    parser.epilog = "A --feed counts as an --example of its shape. Its values are not used."
    parser.add_argument(
        "--shape",
        action="append",
        default=[],
        type=functools.partial(named_shape, may_be_open=True),
        metavar="[NAME=]SIZE,...",
        help="make a tensor an input of this shape, with ? or -1 for a size that stays open",
    )
    parser.add_argument(
        "--example",
        action="append",
        default=[],
        type=named_shape,
        metavar="[NAME=]SIZE,...",
        help="a shape that an input often has, such as a batch of one. It gets code of its own, which is quicker",
    )
    parser.add_argument(
        "--constant", action="append", default=[], metavar="NAME=VALUE", help="compile in a value, given as for --feed"
    )
    parser.add_argument(
        "--keep-variables",
        action="store_true",
        help="let C read and set the variables even if the step writes none; by default they are then constants",
    )
    parser.add_argument("--cpu", help=f"native, {', '.join(PROCESSORS)}; by default avx2, or arm64 on an Arm machine")
    parser.add_argument(
        "--threads", type=positive, metavar="N", help="the most that a run can use; by default, this machine's cores"
    )
    parser.add_argument("--name", help="begins each name in the header; by default, that of the file")


def _inputs(request: requests.Request, named: list[Tensor], constants: set[Tensor]) -> dict[Tensor, str]:
    """Those that the command names, those of the signature that the step uses, and any other placeholders."""
    aliases = {x: name for name, x in request.inputs.items()}
    ops = needed_ops([*request.fetches.values(), *request.targets], {*aliases, *named, *constants})
    used = {*request.fetches.values(), *named, *(x for op in ops for x in op.inputs)}
    found = [*(x for x in aliases if x in used), *named, *(op.outputs[0] for op in ops if op.type == "Placeholder")]
    return {x: aliases.get(x, x.name.removesuffix(":0")) for x in found if x not in constants}


def run(args: argparse.Namespace) -> None:
    streams.refuse_replacing(args.model, args.output)
    exporter = Exporter(args.output, args.cpu, args.threads, args.name)
    model, path = requests.open_model(args.model, args.tags)
    request = requests.Request(model, args, takes_targets=True)
    constants, examples = request.values_of(args.constant), dict(request.feeds)
    for name, shape in args.example:
        x = request.input_named(name)
        examples[x] = np.full(shape, b"" if x.dtype.numpy.kind == "O" else 0, x.dtype.numpy)
    named = list(examples)
    for name, shape in args.shape:
        if not (x := request.input_named(name)).shape.is_compatible_with(shape):
            raise ValueError(f"{x.name} has shape {shape_text(x.shape.sizes)}, so it cannot have {shape_text(shape)}")
        x.set_shape(shape)
        named.append(x)
    if both := [x.name for x in named if x in constants]:
        raise ValueError(f"{both[0]} cannot be both an input and a constant")
    outputs = [(x, name) for name, x in request.fetches.items()]
    inputs = _inputs(request, named, set(constants))
    step = Step(inputs, outputs, request.targets, examples, constants, args.keep_variables)
    with Session(graph=model.graph) as session:
        requests.prepare(session, request, path)
        made = exporter.export(step, session._store)
    print(f"{exporter.path} and {exporter.header}: {made.processor.description}, --threads {made.target.threads}")
    for kind, ports in (("input", made.inputs), ("output", made.outputs)):
        for port in ports:
            print(f"  {kind} {port.name!r}: {port.type_text}")
    if made.variables:
        print(f"  variables: {len(made.variables)}")
    if args.cpu is None and machine().has("avx512f"):
        print("  On a processor like this one, --cpu avx512 or --cpu native is quicker.")
    if not made.serves_all_sizes:
        print("  The step could not be compiled for all sizes, so the library takes only some like the example's.")
