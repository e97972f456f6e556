"""Seeded damage to bytes, to text and to messages. Each function takes a `random.Random`."""

import math
import re
from contextlib import suppress

import numpy as np
from graph_defs import graph_def

import fuseflow as tf
from fuseflow.frontend.graph.registry import signatures
from fuseflow.frontend.graph.signatures import REQUIRED

HUGE = 2**31 - 1
NUMBERS = [0, 1, 2, 3, 5, 64, 65, -1, -2, HUGE, -(2**31), 2**40, 2**63 - 1, -(2**63)]
DTYPES = [tf.float32] * 4 + [tf.int32, tf.int32, tf.int64, tf.bool, tf.string]
_TOKEN = re.compile(r'"[^"\n]*"|%?\w+|\s+|.')


def _spliced(items, rng, others):
    """One piece is dropped, replaced, repeated or moved, or the rest is cut off."""
    start = rng.randrange(len(items) + 1)
    stop, kind = start + rng.choice([1, 1, 1, 2, 4, 8, 40]), rng.randrange(12)
    if kind == 0:
        return items[:start]
    elsewhere = items[rng.randrange(len(items) + 1) :][: stop - start]
    repeated = items[start:stop] * rng.choice([2, 3, 300])
    middle = [items[:0], repeated, elsewhere][kind // 2] if kind < 6 else rng.choice(others)
    return items[:start] + middle + items[stop if kind < 6 else start + len(middle) :]


def damaged_bytes(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        data = _spliced(data, rng, [rng.randbytes(1), rng.randbytes(4), b"\0", b"\1", b"\xff" * 9 + b"\1", b"\xff" * 4])
    return data


def damaged_text(text, rng):
    tokens = _TOKEN.findall(text)
    for _ in range(rng.choice([1, 1, 2])):
        at = rng.randrange(len(tokens) or 1)
        alike = [token for token in tokens if token[0].isalpha() == tokens[at][0].isalpha() and len(token) > 1]
        if rng.random() < 0.5 or not alike:
            tokens = _spliced(tokens, rng, [[rng.choice("\0\r\t é()[]{}<>,:=-*%#'\"\\")], ["None"], ["1e999"]])
        else:
            tokens[at] = str(rng.choice(NUMBERS)) if tokens[at].isdigit() else rng.choice(alike)
    return "".join(tokens)


def _places(message):
    """Each field that is set, in `message` and in all that it holds, as (message, field)."""
    for field, value in message.ListFields():
        yield message, field
        if field.message_type:
            parts = [value[key] for key in sorted(value)] if hasattr(value, "keys") else value
            for part in [parts] if hasattr(parts, "ListFields") else parts:
                yield from _places(part) if hasattr(part, "ListFields") else ()


def _other_scalar(field, value, peers, rng):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return rng.randrange(25) if field.enum_type else rng.choice(NUMBERS)
    if isinstance(value, bytes):
        at = rng.randrange(len(value) + 1)
        return rng.choice(
            [damaged_bytes(value, rng), value[:at] + rng.choice([b"\0", b"\7", b"\xff"]) + value[at + 1 :]]
        )
    return rng.choice([*rng.choices(peers, k=6), "", f"{value}:1", f"^{value}", value.lstrip("^")])


def _damage_field(owner, field, peer, rng):
    """`peer` is the same field's value in some message."""
    value = getattr(owner, field.name)
    if rng.random() < 0.15:
        owner.ClearField(field.name)
    elif isinstance(value, str | bytes | int | float):
        setattr(owner, field.name, _other_scalar(field, value, [peer], rng))
    elif hasattr(value, "ListFields"):
        value.CopyFrom(peer)
    elif hasattr(value, "keys"):
        key = rng.choice(sorted(value))
        if field.message_type.fields_by_name["value"].message_type and rng.random() < 0.7:
            value[key].CopyFrom(peer[rng.choice(sorted(peer))])
        else:
            del value[key]
    else:
        at, kind = rng.randrange(len(value)), rng.randrange(6)
        if kind == 0:
            del value[at]
        elif kind == 1 or field.message_type:
            value.append(rng.choice(peer))
        else:
            value[at] = _other_scalar(field, value[at], peer, rng)


def damaged_message(message, rng):
    """A copy that still parses, in which a few fields are wrong. Rare fields get more than their share."""
    copy = type(message).FromString(message.SerializeToString())
    places = {}
    for owner, field in _places(copy):
        places.setdefault(field, []).append(owner)
    fields = list(places)
    for field in rng.choices(fields, [len(places[field]) ** 0.5 for field in fields], k=rng.choice([1, 1, 2, 4])):
        owner, other = rng.choices(places[field], k=2)
        peer = getattr(type(other).FromString(other.SerializeToString()), field.name)
        if all(field in dict(each.ListFields()) for each in (owner, other)):
            with suppress(ValueError):  # a number that the field cannot hold
                _damage_field(owner, field, peer, rng)
    return copy


def _any_shape(rng):
    shape = rng.choices([0, 1, 1, 2, 2, 2, 2, 3, 4], k=rng.choice([0, 0, 1, 1, 1, 2, 2, 3, 4, 4]))
    return [HUGE, *shape[1:]] if rng.random() < 0.1 else shape


def _any_array(dtype, rng):
    shape, numbers = _any_shape(rng), [0, 1, 2, 3] * 3 + NUMBERS
    count = math.prod(shape) if math.prod(shape) < 1000 else 1
    values = np.array(rng.choices(numbers, k=count))
    values = values.astype(bytes).astype(object) if dtype is tf.string else values.astype(dtype.as_numpy_dtype)
    return values.reshape(shape) if count != 1 else np.broadcast_to(values.reshape(()), shape)


def _any_attr(name, attr, rng):
    if attr.default is not REQUIRED and rng.random() < 0.6:
        return attr.default
    words = ["SAME", "VALID"] if name == "padding" else ["NCHW", "REFLECT", "bilinear", "", "{}"]
    makers = {
        "bool": lambda: rng.random() < 0.5,
        "int": lambda: rng.choice([1, 2] * 10 + NUMBERS),
        "float": lambda: rng.choice([0.0, 0.5, -1.0, math.inf, math.nan]),
        "str": lambda: rng.choice(words),
        "type": lambda: rng.choice(DTYPES),
        "shape": lambda: tf.TensorShape(_any_shape(rng)),
        "tensor": lambda: _any_array(tf.float32, rng),
        "func": lambda: tf.NameAttrList(name="f"),
    }
    if attr.kind in makers:
        return makers[attr.kind]()
    return [makers[attr.kind[:-1]]() for _ in range(rng.choice([0, 1, 2, 4, 4, 4]))]


def any_node(op_type, rng):
    """A GraphDef with the node "y", which fits the signature of its type but is otherwise arbitrary."""
    nodes, signature = [], signatures()[op_type]
    attrs, inputs = {name: _any_attr(name, attr, rng) for name, attr in signature.attrs.items()}, []
    for arg in signature.inputs:
        likely = DTYPES if arg.type == "T" else [tf.int32]
        types = arg.type if isinstance(arg.type, tf.DType) else attrs.get(arg.type) or rng.choice(likely)
        count = 1 if arg.length is None else min(attrs.get(arg.length) or 2, 3)
        types = types if isinstance(types, list) else [types] * count
        attrs |= {arg.type: types if arg.length == "" else (types or likely)[0]} if isinstance(arg.type, str) else {}
        for dtype in types:
            name, dtype = f"x{len(inputs)}", dtype if dtype.is_numpy_compatible else tf.float32
            value = _any_array(dtype, rng)
            nodes.append((name, "Const", "", {"dtype": dtype, "value": value}))
            if rng.random() < 0.3:
                shape = tf.TensorShape(rng.choice([None, value.shape]))
                nodes.append((f"hidden_{name}", "PlaceholderWithDefault", name, {"dtype": dtype, "shape": shape}))
            inputs.append(nodes[-1][0])
    return graph_def(*nodes, ("y", op_type, " ".join(inputs), {k: v for k, v in attrs.items() if v is not None}))
