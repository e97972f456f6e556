"""The signatures of TensorFlow's op types, as recorded. TensorFlow 1.15 imports this file too, under Python 3.7.

A type is recorded as [inputs, outputs, defaults]. An input is a dtype's number or the attr that holds it, as in `T`;
`N*T` is a list whose length is the attr N, and `*T` one whose dtypes are the attr T. An output is `name=` and the same.
The defaults leave out the attrs that inputs and outputs name. One that is missing, or not plain, is null.
"""

import functools
import json
import re
from typing import NamedTuple

from recording import RECORDINGS, recorded

# These are for other hardware, or for the inside of TensorFlow's runtime.
LEFT_OUT = re.compile(r"_(?!SwitchN$)|.*(TPU|Xla|SparseCore|Mkl)|Infeed|Outfeed|Collective|Nccl|DTensor")


class Recorded(NamedTuple):
    inputs: list  # of (dtype or attr, length), where the length is as in a Signature's Arg
    outputs: list
    output_names: list
    defaults: dict  # of every attr


def _arg(arg):
    length = arg.number_attr + "*" if arg.number_attr or arg.type_list_attr else ""
    return length + str(arg.type or arg.type_attr or arg.type_list_attr)


def _default(attr):
    field = attr.default_value.WhichOneof("value")
    if field == "list":
        return list(attr.default_value.list.i)
    return getattr(attr.default_value, field) if field in ("s", "i", "f", "b", "type") else None


def rows_of(op_defs):
    """Runs in TensorFlow."""
    rows = {}
    for op in sorted(op_defs, key=lambda op: op.name):
        if not LEFT_OUT.match(op.name):
            named = {part for arg in [*op.input_arg, *op.output_arg] for part in _arg(arg).split("*")}
            rows[op.name] = [
                " ".join(map(_arg, op.input_arg)),
                " ".join(f"{arg.name}={_arg(arg)}" for arg in op.output_arg),
                {attr.name: _default(attr) for attr in op.attr if attr.name not in named},
            ]
    return rows


def changed_since_1(rows):
    """Runs in TensorFlow 2: a type that has the attrs that it had in 1.15 is not recorded twice."""
    old = json.loads((RECORDINGS / "signatures_1.json").read_text())
    return {
        name: row
        for name, row in rows.items()
        if name not in old or _parsed(*row).defaults.keys() != _parsed(*old[name]).defaults.keys()
    }


def _parsed(inputs, outputs, defaults):
    def arg(text):
        length, star, dtype = text.rpartition("*")
        return int(dtype) if dtype.isdigit() else dtype, length if star else None

    named_outputs = [output.split("=") for output in outputs.split()]
    inputs, outputs = [arg(text) for text in inputs.split()], [arg(text) for _, text in named_outputs]
    derived = {part: None for each in inputs + outputs for part in each if part and isinstance(part, str)}
    return Recorded(inputs, outputs, [name for name, _ in named_outputs], {**derived, **defaults})


_REGISTERED = """
from tensorflow.core.framework import op_def_pb2
from tensorflow.python.framework import c_api_util
from tensorflow_signatures import changed_since_1, rows_of
api = c_api_util.c_api
result = rows_of(op_def_pb2.OpList.FromString(api.TF_GetBuffer(api.TF_GetAllOpList())).op)
"""
_OF_CONTRIB = f"""
import tensorflow.contrib.image.python.ops.distort_image_ops, tensorflow.contrib.seq2seq
{_REGISTERED}
names = "AdjustHsvInYiq BipartiteMatch GatherTree ImageConnectedComponents ImageProjectiveTransform"
result = {{name: result[name] for name in names.split()}}
"""


@functools.lru_cache(None)
def in_tensorflow_1():
    contrib = recorded("signatures_contrib", _OF_CONTRIB)
    return {name: _parsed(*row) for name, row in {**recorded("signatures_1", _REGISTERED), **contrib}.items()}


@functools.lru_cache(None)
def in_tensorflow_2():
    """Those of 1.15, with what 2.x has added."""
    old = in_tensorflow_1()
    rows = recorded("signatures_2", _REGISTERED + "result = changed_since_1(result)", python="PEER_PYTHON")
    return {**old, **{name: _parsed(*row) for name, row in rows.items()}}
