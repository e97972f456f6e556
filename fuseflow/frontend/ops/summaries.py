"""The ops of `tf.summary`. Each gives a serialized Summary, for a FileWriter."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export, export_names
from fuseflow.formats import messages, summaries
from fuseflow.formats.message_files import parse_binary
from fuseflow.formats.tensors import tensor_to_proto
from fuseflow.frontend.graph import shape_rules
from fuseflow.frontend.graph.building import FLOATS, NUMBERS, check_dtype, make_op, make_uniform_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import get_collection, get_default_graph, name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Value
from fuseflow.refusals import invalid

_RED = np.array([255, 0, 0, 255], np.uint8)


def _summary_op(op_type: str, signature: str) -> Callable[[Any], Any]:
    not_differentiable(op_type)
    return op(op_type, signature=signature, shape=shape_rules.scalar, dtype=shape_rules.always(dtypes.string))


def _summary_of(b: Lowering, values: Callable[..., Iterable[Any]], *operands: Value) -> tuple[Value, ...]:
    """A Summary of the `Summary.Value`s, or dicts of their fields, that `values` makes of the operands."""

    def summarize(*arrays: np.ndarray) -> list[np.ndarray]:
        return [np.array(messages.Summary(value=list(values(*arrays))).SerializeToString(), object)]

    return b.host(summarize, operands, [(dtypes.string.numpy, [])])


def _text(tag: np.ndarray) -> str:
    if tag.size != 1:
        raise invalid(f"the tag must be one string, but it has shape {list(tag.shape)}")
    return tag.item().decode(errors="replace")


@contextmanager
def tagged(name: str, family: str | None, value: Any) -> Iterator[str]:
    """Enters the op's name scope, and gives the tag. A family goes in front of all scopes, to group by it."""
    if not isinstance(name, str):
        raise TypeError(f"The name of a summary must be a string, not {name!r}")
    parts = [re.sub(r"[^-/\w.]", "_", part, flags=re.ASCII).lstrip("/") for part in (family, name) if part is not None]
    with name_scope("/".join(parts), "Summary", [value]) as scope:
        yield "/".join([*parts[:-1], scope.rstrip("/")])


def _add(op_type: str, inputs: Mapping[str, Any], collections: Any, **attrs: Any) -> Tensor:
    """The op, named as the current scope is."""
    summary = make_op(op_type, inputs, get_default_graph().get_name_scope() + "/", **attrs)
    summary.graph.add_to_collections([GraphKeys.SUMMARIES] if collections is None else collections, summary)
    return summary


def _converted(op_type: str, parameter: str, value: Any, allowed: Any) -> Tensor:
    # As in TensorFlow, NumPy values become float32, so an array of uint8 is scaled where such a tensor is not.
    return check_dtype(op_type, parameter, convert_to_tensor(value, None, parameter, dtypes.float32), allowed)


@export("summary.scalar")
def scalar(name: str, tensor: Any, collections: Any = None, family: str | None = None) -> Tensor:
    """A summary of one number."""
    with tagged(name, family, tensor) as tag:
        values = _converted("ScalarSummary", "values", tensor, NUMBERS)
        return _add("ScalarSummary", {"tags": tag, "values": values}, collections)


@_summary_op("ScalarSummary", signature="string T -> summary=string")
def lower_scalar(b: Lowering, tags: Value, numbers: Value) -> tuple[Value, ...]:
    def values(tags: np.ndarray, numbers: np.ndarray) -> Iterator[Any]:
        if tags.shape != numbers.shape:
            raise invalid(f"tags and values not the same shape: {list(tags.shape)} != {list(numbers.shape)}")
        for tag, number in zip(tags.flat, numbers.flat):
            yield {"tag": tag.decode(errors="replace"), "simple_value": float(number)}

    return _summary_of(b, values, tags, numbers)


@export("summary.histogram")
def histogram(name: str, values: Any, collections: Any = None, family: str | None = None) -> Tensor:
    """A summary of how the elements of a tensor are distributed. It fails if one is not finite."""
    with tagged(name, family, values) as tag:
        values = _converted("HistogramSummary", "values", values, NUMBERS)
        return _add("HistogramSummary", {"tag": tag, "values": values}, collections)


@_summary_op("HistogramSummary", signature="string T -> summary=string")
def lower_histogram(b: Lowering, tag: Value, x: Value) -> tuple[Value, ...]:
    def values(tag: np.ndarray, x: np.ndarray) -> Iterator[Any]:
        if (bad := x[~np.isfinite(x)]).size:
            raise invalid(f"{'Nan' if np.isnan(bad[0]) else 'Infinity'} in summary histogram for: {_text(tag)}")
        yield {"tag": _text(tag), "histo": summaries.histogram(x)}

    return _summary_of(b, values, tag, x)


def _numbered(tag: np.ndarray, kind: str, batch: np.ndarray, limit: int) -> Iterator[tuple[str, np.ndarray]]:
    for i, item in enumerate(batch[:limit]):
        yield f"{_text(tag)}/{kind}" + f"/{i}" * (limit > 1), item


def _at_least_one(max_outputs: int) -> int:
    if max_outputs < 1:
        raise ValueError(f"max_outputs must be at least 1, not {max_outputs}")
    return int(max_outputs)


@export("summary.image")
def image(name: str, tensor: Any, max_outputs: int = 3, collections: Any = None, family: str | None = None) -> Tensor:
    """A summary of the first images of `[batch, height, width, channels]`. Each float image is scaled on its own."""
    with tagged(name, family, tensor) as tag:
        inputs = {"tag": tag, "tensor": _converted("ImageSummary", "tensor", tensor, FLOATS | {dtypes.uint8})}
        return _add("ImageSummary", inputs, collections, max_images=_at_least_one(max_outputs), bad_color=_RED)


@_summary_op("ImageSummary", signature="string T -> summary=string; max_images=3 bad_color:tensor=None")
def lower_image(
    b: Lowering, tag: Value, x: Value, *, max_images: int, bad_color: np.ndarray | None
) -> tuple[Value, ...]:
    def values(tag: np.ndarray, x: np.ndarray) -> Iterator[Any]:
        if x.ndim != 4 or x.shape[3] not in (1, 3, 4) or 0 in x.shape[1:]:
            raise invalid(f"Tensor must be 4-D with last dim 1, 3, or 4, and have pixels, not {list(x.shape)}")
        for name, pixels in _numbered(tag, "image", x, max_images):
            yield {"tag": name, "image": summaries.image(pixels, _RED if bad_color is None else bad_color)}

    return _summary_of(b, values, tag, x)


@export("summary.audio")
def audio(
    name: str, tensor: Any, sample_rate: Any, max_outputs: int = 3, collections: Any = None, family: str | None = None
) -> Tensor:
    """A summary of the first sounds of `[batch, frames]` or `[batch, frames, channels]`, in the range -1 to 1."""
    with tagged(name, family, tensor) as tag:
        rate = convert_to_tensor(sample_rate, dtypes.float32, "sample_rate")
        inputs = {"tag": tag, "tensor": convert_to_tensor(tensor, dtypes.float32, "tensor"), "sample_rate": rate}
        return _add("AudioSummaryV2", inputs, collections, max_outputs=_at_least_one(max_outputs))


@_summary_op("AudioSummaryV2", signature="string float32 float32 -> summary=string; max_outputs=3")
def lower_audio(b: Lowering, tag: Value, x: Value, rate: Value, *, max_outputs: int) -> tuple[Value, ...]:
    def values(tag: np.ndarray, x: np.ndarray, rate: np.ndarray) -> Iterator[Any]:
        if x.ndim not in (2, 3) or 0 in x.shape[2:]:
            raise invalid(f"Tensor must be 2-D, or 3-D with at least one channel, not {list(x.shape)}")
        if not 0 < rate < 2**24:
            raise invalid(f"sample_rate must be > 0 and a rate of sound, but it is {rate}")
        for name, samples in _numbered(tag, "audio", np.atleast_3d(x), max_outputs):
            yield {"tag": name, "audio": summaries.audio(samples, float(rate))}

    return _summary_of(b, values, tag, x, b.conform(rate, []))


@export("summary.tensor_summary")
def tensor_summary(
    name: str,
    tensor: Any,
    summary_description: str | None = None,
    collections: Any = None,
    summary_metadata: Any = None,
    family: str | None = None,
    display_name: str | None = None,
) -> Tensor:
    """A summary that holds a whole tensor, for the TensorBoard plugin that `summary_metadata` names."""
    metadata = messages.SummaryMetadata.FromString(summary_metadata.SerializeToString() if summary_metadata else b"")
    metadata.MergeFrom(messages.SummaryMetadata(summary_description=summary_description, display_name=display_name))
    with tagged(name, family, tensor) as tag:
        inputs = {"tag": tag, "tensor": tensor, "serialized_summary_metadata": metadata.SerializeToString()}
        return _add("TensorSummaryV2", inputs, collections)


@export("summary.text")
def text(name: str, tensor: Any, collections: Any = None) -> Tensor:
    """A summary of Markdown text. A vector or a matrix of strings shows as a table."""
    if (tensor := convert_to_tensor(tensor)).dtype.base_dtype is not dtypes.string:
        raise ValueError(f"Expected tensor {tensor.name} to have dtype string, got {tensor.dtype.name}")
    return tensor_summary(
        name, tensor, None, collections, messages.SummaryMetadata(plugin_data={"plugin_name": "text"})
    )


@_summary_op("TensorSummaryV2", signature="string T string -> summary=string")
def lower_tensor_summary(b: Lowering, tag: Value, x: Value, metadata: Value) -> tuple[Value, ...]:
    def values(tag: np.ndarray, x: np.ndarray, metadata: np.ndarray) -> Iterator[Any]:
        parsed = parse_binary(messages.SummaryMetadata, metadata.item(), "the metadata")
        yield {"tag": _text(tag), "tensor": tensor_to_proto(x.copy()), "metadata": parsed}

    return _summary_of(b, values, tag, x, b.conform(metadata, []))


@export("summary.get_summary_description")
def get_summary_description(node_def: Any) -> Any:
    """The SummaryDescription that a node of the old type TensorSummary holds, as JSON, in an attr."""
    from google.protobuf import json_format

    if node_def.op != "TensorSummary":
        raise ValueError(f"get_summary_description needs a TensorSummary node, not a {node_def.op}")
    return json_format.Parse(node_def.attr["description"].s.decode() or "{}", messages.SummaryDescription())


export_names(messages.__name__, "SummaryDescription", "summary")


@export("summary.merge")
def merge(inputs: Sequence[Any], collections: Any = None, name: str | None = None) -> Tensor:
    """One summary with the values of all of these, whose tags must differ."""
    if not (inputs := list(inputs)):
        raise ValueError("tf.summary.merge needs at least one summary")
    with name_scope(name, "Merge", inputs):
        merged = make_uniform_op("MergeSummary", {dtypes.string}, inputs, name, N=len(inputs))
    merged.graph.add_to_collections(collections or (), merged)
    return merged


@export("summary.merge_all")
def merge_all(key: str = GraphKeys.SUMMARIES, scope: str | None = None, name: str | None = None) -> Tensor | None:
    """The merge of the summaries in a collection, or None if it has none."""
    collected = get_collection(key, scope)
    return merge(collected, name=name) if collected else None


@_summary_op("MergeSummary", signature="N*string -> summary=string")
def lower_merge(b: Lowering, *inputs: Value) -> tuple[Value, ...]:
    def values(*arrays: np.ndarray) -> Iterator[Any]:
        tags = set()
        for data in (item for array in arrays for item in array.flat):
            try:
                summary = parse_binary(messages.Summary, data, "an input")
            except errors.DataLossError:
                raise invalid("Could not parse one of the summary inputs") from None
            for value in summary.value:
                if value.tag and value.tag in tags:
                    raise invalid(f"Duplicate tag {value.tag} found in summary inputs")
                tags.add(value.tag)
                yield value

    return _summary_of(b, values, *inputs)
