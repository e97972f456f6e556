"""The answers to `:predict`, `:classify` and `:regress`, and a model's metadata."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from google.protobuf import json_format

from fuseflow import dtypes
from fuseflow.frontend.saving.signature_defs import DEFAULT_SERVING_SIGNATURE_DEF_KEY
from fuseflow.tools.serving.json_values import from_array, is_record, quoted, to_array, to_example
from fuseflow.tools.serving.servable import Servable, Signature

MAX_CONTEXT_BYTES = 2**28  # in all: each example gets a copy, so a small request could ask for any amount


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"Cannot read {what}: {error}") from None


def _signature(servable: Servable, request: Mapping[str, Any]) -> Signature:
    if not isinstance(key := request.get("signature_name", ""), str):
        raise ValueError(f'"signature_name" must be a string, not {quoted(key)}')
    if (key := key or DEFAULT_SERVING_SIGNATURE_DEF_KEY) not in servable.signatures:
        raise ValueError(
            f"Serving signature name: {quoted(key)} not found. There are: {', '.join(servable.signatures)}"
        )
    signature = servable.signatures[key]
    signature.check_usable()
    return signature


def _items(request: Mapping[str, Any], key: str) -> list[Any]:
    if not isinstance(items := request.get(key), list) or not items:
        raise ValueError(f'The request needs "{key}" to be a list of at least one item')
    return items


def _named(signature: Signature, value: Any) -> dict[str, Any]:
    """A value that came without the name of its input."""
    if len(signature.inputs) != 1:
        raise ValueError(f"The inputs must come as an object with their names: {', '.join(signature.inputs) or 'none'}")
    return dict.fromkeys(signature.inputs, value)


def _check_names(signature: Signature, given: Mapping[str, Any]) -> None:
    if (unknown := next((name for name in given if name not in signature.inputs), None)) is not None:
        raise ValueError(f"There is no input {quoted(unknown)}. There are: {', '.join(signature.inputs) or 'none'}")


def _columns(signature: Signature, rows: list[Any]) -> dict[str, Any]:
    if not is_record(rows[0]):
        return _named(signature, rows)
    _check_names(signature, rows[0])
    for i, row in enumerate(rows):
        if not isinstance(row, dict) or row.keys() != rows[0].keys():
            raise ValueError(f"Instance {i} must be an object with the keys of the first: {', '.join(rows[0])}")
    return {name: [row[name] for row in rows] for name in rows[0]}


def predict(servable: Servable, request: Mapping[str, Any]) -> Any:
    signature, has_rows = _signature(servable, request), "instances" in request
    if has_rows == ("inputs" in request):
        raise ValueError('The request needs either "instances" or "inputs", and not both')
    if has_rows:
        given = _columns(signature, _items(request, "instances"))
    else:
        given = request["inputs"] if is_record(request["inputs"]) else _named(signature, request["inputs"])
        _check_names(signature, given)
    feeds = dict(signature.defaults)
    for name, x in signature.inputs.items():
        if name in given:
            with _reading(f'the input "{name}"'):
                feeds[name] = to_array(given[name], x.dtype.base_dtype.numpy)
        elif name not in feeds:
            raise ValueError(f'The request lacks the input "{name}"')
    outputs = signature.run(feeds)

    def written(values: Mapping[str, Any]) -> Any:
        by_name = {name: from_array(value, is_binary=name.endswith("_bytes")) for name, value in values.items()}
        return by_name if len(by_name) > 1 else next(iter(by_name.values()))

    if not has_rows:
        return {"outputs": written(outputs)}
    if len(counts := {np.shape(value)[:1] for value in outputs.values()}) > 1 or () in counts:
        shapes = ", ".join(f"{name} {list(np.shape(value))}" for name, value in outputs.items())
        raise ValueError(f'The outputs cannot be cut into rows ({shapes}). Ask with "inputs" in place of "instances"')
    if len(outputs) == 1:
        return {"predictions": written(outputs)}
    return {"predictions": [written(dict(zip(outputs, row))) for row in zip(*outputs.values())]}


def _run_on_examples(
    servable: Servable, request: Mapping[str, Any], method: str, wanted: Mapping[str, dtypes.DType]
) -> tuple[int, dict[str, Any]]:
    """The number of examples, and the outputs. The signature must have some of those `wanted`, and no others."""
    signature = _signature(servable, request)
    inputs, outputs = (
        {name: x.dtype.base_dtype for name, x in side.items()} for side in (signature.inputs, signature.outputs)
    )
    if inputs != {"inputs": dtypes.string} or not outputs.items() <= wanted.items():
        listed = " or ".join(f'"{name}" ({dtype.name})' for name, dtype in wanted.items())
        raise ValueError(f'To {method}, "{signature.key}" would have to take "inputs" (string) and give {listed}')
    examples = _items(request, "examples")
    with _reading("the context"):
        context = to_example(request.get("context", {})).SerializeToString()
    if len(context) * len(examples) > MAX_CONTEXT_BYTES:
        raise ValueError(f"A copy of the context for each example is past the limit of {MAX_CONTEXT_BYTES} bytes")
    serialised = np.empty(len(examples), object)
    for i, features in enumerate(examples):
        with _reading(f"example {i}"):
            serialised[i] = context + to_example(features).SerializeToString()  # messages merge when they are joined
    return len(examples), signature.run({"inputs": serialised})


def classify(servable: Servable, request: Mapping[str, Any]) -> Any:
    wanted = {"classes": dtypes.string, "scores": dtypes.float32}
    count, outputs = _run_on_examples(servable, request, "classify", wanted)
    shape, *others = shapes = [list(np.shape(value)) for value in outputs.values()]
    if len(shape) != 2 or shape[0] != count or others not in ([], [shape]):
        raise ValueError(f"Classes and scores must have one shape, [{count}, ?], but the model gave {shapes}")
    labels = outputs.get("classes", np.full(shape, b"", object))
    scores = outputs.get("scores", np.zeros(shape, np.float32))
    is_finite = np.isfinite(scores).all()  # then no score needs a look of its own
    rows = zip(from_array(labels), scores)
    return {"results": [list(zip(names, row if is_finite else map(from_array, row))) for names, row in rows]}


def regress(servable: Servable, request: Mapping[str, Any]) -> Any:
    count, outputs = _run_on_examples(servable, request, "regress", {"outputs": dtypes.float32})
    if (shape := list(np.shape(outputs["outputs"]))) not in ([count], [count, 1]):
        raise ValueError(f"A regression must have shape [{count}] or [{count}, 1], but the model gave {shape}")
    return {"results": from_array(outputs["outputs"].reshape(count))}


METHODS = {"predict": predict, "classify": classify, "regress": regress}


def metadata(name: str, number: int, servable: Servable) -> Any:
    signatures = {
        key: json_format.MessageToDict(
            definition, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )
        for key, definition in servable.definitions.items()
    }
    return {
        "model_spec": {"name": name, "signature_name": "", "version": str(number)},
        "metadata": {"signature_def": {"signature_def": signatures}},
    }
