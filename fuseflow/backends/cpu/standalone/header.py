"""Writes a library's C header, from `header.h.in`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from string import Template

import numpy as np

from fuseflow import errors
from fuseflow.backends.cpu.standalone.c_text import field_names, quoted
from fuseflow.backends.cpu.standalone.contents import Contents, Port
from fuseflow.ir import dims
from fuseflow.ir import plan as p
from fuseflow.ir.program import part_dtype

FIRST_WORDS = "/* Written by fuseflow export."
_RUNTIME_STATUSES = (
    errors.OK, errors.INVALID_ARGUMENT, errors.NOT_FOUND, errors.RESOURCE_EXHAUSTED, errors.FAILED_PRECONDITION,
)  # fmt: skip
_STATUS_NAMES = {code: name for name, code in vars(errors).items() if name.isupper() and isinstance(code, int)}
_C_TYPES = {"bool": "bool", "float16": "uint16_t", "float32": "float", "float64": "double"}
_HOW_HELD = {"float16": ", as their bits", "complex64": ", as pairs", "complex128": ", as pairs"}


def status_of(check: p.Check) -> int:
    return int(check.instr.attrs["error"](None, None, "").error_code)


def _c_type(dtype: np.dtype) -> str:
    return _C_TYPES.get(name := part_dtype(dtype).name, f"{name}_t")


def _described(port: Port) -> str:
    return f"{quoted(port.name)}: {port.type_text}{_HOW_HELD.get(port.dtype.name, '')}"


def _fields(ports: Sequence[Port], names: Sequence[str]) -> str:
    lines = []
    for port, name in zip(ports, names):
        shape = f" int64_t shape[{len(port.shape)}];" if port.shape else ""
        lines += [
            f"    /* {_described(port)} */",
            f"    struct {{ const {_c_type(port.dtype)} *data;{shape} }} {name};",
        ]
    return "\n".join(lines or ["    char nothing;"])


def _example(contents: Contents, inputs: Sequence[str], outputs: Sequence[str]) -> str:
    """A program that feeds zeros, in the shapes of the first version."""
    first, name = contents.versions[0], contents.name
    compiled = {number: param.shape for number, param in zip(first.params, first.plan.params)}
    seen, arrays, given = {symbol: symbol.seen for symbol in first.plan.symbols}, [], []
    for number, (port, field) in enumerate(zip(contents.inputs, inputs)):
        sizes = compiled.get(number, port.shape)[: len(port.shape)]
        shape = [1 if size is None else dims.evaluate(size, seen) for size in sizes]
        count = max(1, math.prod(shape)) * (2 if port.dtype.kind == "c" else 1)
        arrays.append(f"    static {_c_type(port.dtype)} {field}_data[{count}];")
        sizes_text = f", {{{', '.join(map(str, shape))}}}" if shape else ""
        given.append(f"        .{field} = {{{field}_data{sizes_text}}},")
    shown = [f'        printf("%g\\n", (double)outputs.{field}.data[0]);' for field in outputs[:1]]
    lines = [
        "int main(void) {",
        *arrays,
        *([f"    {name}_inputs inputs = {{", *given, "    };"] if given else [f"    {name}_inputs inputs = {{0}};"]),
        f"    {name}_outputs outputs;",
        f"    {name}_handle *handle;",
        f"    int status = {name}_create(&handle, 0);",
        f"    if (status == {name.upper()}_OK)",
        f"        status = {name}_run(handle, &inputs, &outputs);",
        f"    if (status != {name.upper()}_OK)",
        f'        fprintf(stderr, "%s\\n", {name}_error(handle));',
        *(["    else", *shown] if shown else []),
        f"    {name}_destroy(handle);",
        "    return status;",
        "}",
    ]
    return "\n".join(f" *     {line}" for line in lines)


def header_of(contents: Contents) -> str:
    inputs = field_names((port.name for port in contents.inputs), "input")
    outputs = field_names((port.name for port in contents.outputs), "output")
    commands = (command for version in contents.versions for command in p.walk(version.plan.commands))
    statuses = sorted({*_RUNTIME_STATUSES, *(status_of(each) for each in commands if isinstance(each, p.Check))})
    prefix = contents.name.upper()
    return FIRST_WORDS + Template(Path(__file__).with_name("header.h.in").read_text()).substitute(
        name=contents.name,
        NAME=prefix,
        processor=contents.processor.description,
        threads=contents.target.threads,
        example=_example(contents, inputs, outputs),
        statuses=",\n".join(f"    {prefix}_{_STATUS_NAMES[code]} = {code}" for code in statuses),
        sizes="any size" if contents.serves_all_sizes else "only sizes like those of the example that it was made with",
        inputs=_fields(contents.inputs, inputs),
        outputs=_fields(contents.outputs, outputs),
        variables="\n".join(f" *     {line}" for line in [*map(_described, contents.variables)] or ["(none)"]),
    )
