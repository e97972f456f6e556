"""`tf.print` and `tf.strings.format`."""

from __future__ import annotations

import itertools
import logging
import os
import pprint
import sys
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export, export_names
from fuseflow.formats import files
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.shape_rules import always, no_outputs, scalar
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Operand, Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.host import DEFAULT_SUMMARIZE, element_texts
from fuseflow.ir import Value

FILE = "file://"  # begins an `output_stream` that is a path
_LEVELS = {"log(info)": logging.INFO, "log(warning)": logging.WARNING, "log(error)": logging.ERROR}

# C's escapes, by the number of the byte
_ESCAPES = {i: f"\\{i:03o}" for i in range(256) if not 32 <= i < 127} | {
    ord(plain): f"\\{letter}" for plain, letter in zip("\n\r\t\"'\\", "nrt\"'\\")
}

not_differentiable("PrintV2", "StringFormat")


@export("strings.format")
def string_format(
    template: str, inputs: Any, placeholder: str = "{}", summarize: int = DEFAULT_SUMMARIZE, name: str | None = None
) -> Tensor:
    """`template`, with a tensor in place of each `placeholder`. Each axis shows `summarize` items at either end."""
    inputs = [inputs] if isinstance(inputs, Operand) else list(inputs)
    if not placeholder or template.count(placeholder) != len(inputs):
        raise ValueError(f"The template {template!r} must have {placeholder!r} once for each of {len(inputs)} inputs")
    return make_op("StringFormat", inputs, name, template=template, placeholder=placeholder, summarize=int(summarize))


def _items(vector: np.ndarray) -> list[str]:
    if vector.dtype == object:
        return [f'"{item.decode("latin-1").translate(_ESCAPES)}"' for item in vector]
    return element_texts(vector)


def _text(array: np.ndarray, edge: int, depth: int = 0) -> str:
    """Nested brackets, as NumPy prints them, but with no padding. A negative `edge` leaves nothing out."""
    if array.ndim == 0:
        return _items(array.ravel())[0]
    is_cut = 0 <= 2 * edge < len(array)
    shown = np.concatenate([array[:edge], array[len(array) - edge :]]) if is_cut else array
    parts = _items(shown) if array.ndim == 1 else [_text(part, edge, depth + 1) for part in shown]
    if is_cut:
        parts.insert(edge, "...")
    gap = " " if array.ndim == 1 else "\n" * (array.ndim - 1) + " " * (depth + 1)
    return f"[{gap.join(parts)}]"


@op(
    "StringFormat",
    signature="*T -> string; template='%s' placeholder='%s' summarize=3",
    shape=scalar,
    dtype=always(dtypes.string),
)
def lower_format(b: Lowering, *inputs: Value, template: str, placeholder: str, summarize: int) -> Any:
    pieces = os.fsencode(template).split(os.fsencode(placeholder)) if placeholder else []
    if len(pieces) != len(inputs) + 1:
        raise b.error(errors.InvalidArgumentError, "the template must have a placeholder for each input")

    def formatted(*arrays: np.ndarray) -> list[np.ndarray]:
        texts = [_text(array, summarize).encode() if array.size else b"[]" for array in arrays]
        return [np.array(b"".join(itertools.chain(*zip(pieces, [*texts, b""]))), object)]

    return b.host(formatted, inputs, [(dtypes.string.numpy, [])])


class _Verbatim(str):
    """Text that `pprint` shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def _stream_name(stream: Any) -> str:
    if isinstance(stream, str) and stream.startswith(FILE):
        return stream
    if stream is None or stream in (sys.stderr, sys.__stderr__, sys.stdout, sys.__stdout__):
        return "stdout" if stream is not None and stream in (sys.stdout, sys.__stdout__) else "stderr"
    level = logging.getLevelName(getattr(stream, "__name__", "").upper()) if callable(stream) else stream
    if level not in _LEVELS.values():
        raise ValueError(f"output_stream is sys.stdout, sys.stderr, a level of logging or '{FILE}PATH', not {stream!r}")
    return f"log({logging.getLevelName(level).lower()})"


def print_v2(
    *inputs: Any,
    output_stream: Any = None,
    name: str | None = None,
    summarize: int = DEFAULT_SUMMARIZE,
    sep: str = " ",
    end: str = os.linesep,
) -> Operation:
    """An op that prints its arguments, with the values of the tensors in them. By default it goes to stderr."""
    stream, first = _stream_name(output_stream), inputs[0] if len(inputs) == 1 else None
    if (
        isinstance(first, Operand)
        and (text := convert_to_tensor(first)).dtype == dtypes.string
        and text.shape.rank == 0
    ):
        return make_op("PrintV2", [text], name, output_stream=stream, end=end)
    mark, tensors = "{}", list[Any]()
    while mark in repr(inputs) + sep:
        mark = f"{{{mark}}}"

    def marked(x: Any) -> Any:
        if isinstance(x, SparseTensor):
            return "SparseTensor(indices={}, values={}, shape={})".format(*map(marked, x._parts))
        if not isinstance(x, Operand | IndexedSlices):
            return x
        tensors.append(x)
        return _Verbatim(mark)

    template = sep.join(x if isinstance(x, str) else pprint.pformat(nest.map_structure(marked, x)) for x in inputs)
    text = string_format(template, tensors, mark, summarize, name and f"{name}_format")
    return make_op("PrintV2", [text], name, output_stream=stream, end=end)


@op(
    "PrintV2",
    signature=r"string ->; output_stream='stderr' end='\n'",
    shape=no_outputs,
    dtype=no_outputs,
    stateful=True,
)
def lower_print_v2(b: Lowering, text: Value, *, output_stream: str, end: str) -> None:
    if not (output_stream in ("stdout", "stderr", *_LEVELS) or output_stream.startswith(FILE)):
        raise b.error(errors.InvalidArgumentError, "output_stream must be stdout, stderr, a log or a file")

    def show(text: np.ndarray) -> list[np.ndarray]:
        if output_stream.startswith(FILE):
            with files.os_errors(path := output_stream.removeprefix(FILE)), files.open_file(path, "ab") as file:
                file.write(text.item() + os.fsencode(end))
        elif output_stream in _LEVELS:
            logging.getLogger("tensorflow").log(_LEVELS[output_stream], "%s", *element_texts(text.ravel()))
        else:
            print(*element_texts(text.ravel()), end=end, file=getattr(sys, output_stream), flush=True)
        return []

    b.host(show, [b.conform(text, [])], [])


export_names(__name__, "print=print_v2", "")
