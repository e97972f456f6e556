"""Saving an iterator's place in a checkpoint.

What is stored is how it was started, the seeds that it drew, and how many elements it has given. Restoring starts it
in the same way and passes over as many. So it is exact for any pipeline without state, and refuses the others. If no
element had failed, that does not compute the maps and batches at the pipeline's end.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.formats.tensors import tensor_from_proto, tensor_to_proto
from fuseflow.frontend.data.chunked import for_session
from fuseflow.frontend.data.functions import SEEDS, Context, ops_inside, pieces_of
from fuseflow.frontend.data.iterators import Iterator, Place
from fuseflow.frontend.data.structure import is_dataset
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import on_export
from fuseflow.frontend.graph.scopes import colocate_with, control_dependencies
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.walks import reachable
from fuseflow.frontend.inputs.handles import call_on, stateful_op
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.resources import Resources, holding
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.saving.saveables import SaveableObject, SaveSpec
from fuseflow.ir import Value
from fuseflow.refusals import invalid

# Ops that count as stateful, but do the same again when a pipeline is read again.
_REPEATABLE = {
    "Assert", "CheckNumerics", "Dataset", "DatasetCardinality", "HashTableV2", "If", "IteratorGetNext",
    "LookupTableFindV2", "LookupTableSizeV2", "MakeIterator", "MatchingFiles", "Print", "PrintV2", "ReadFile", "While",
}  # fmt: skip
_SEEDED = ("ShuffleDataset", "ShuffleAndRepeatDataset", "RandomDataset")


@export("contrib.data.make_saveable_from_iterator", "data.experimental.make_saveable_from_iterator")
def make_saveable_from_iterator(iterator: Iterator) -> SaveableObject:
    """What a Saver needs to keep the iterator's place. Add it to the collection SAVEABLE_OBJECTS."""
    handle = iterator._iterator_resource
    return SaveableIterator(handle, handle.name, "-state")


class SaveableIterator(SaveableObject):
    def __init__(self, handle: Tensor, name: str, suffix: str) -> None:
        with colocate_with(handle):
            spec = SaveSpec(make_op("IteratorPosition", [handle]), "", name + suffix)
        super().__init__(handle, [spec], name)

    def restore(self, restored_tensors: Sequence[Tensor], restored_shapes: Any) -> Operation:
        with colocate_with(self.op):
            return make_op("IteratorSeek", [self.op, restored_tensors[0]])


def _datasets_for(handle: Tensor) -> list[Any]:
    """Those on which the graph can start an iterator."""
    sources = [op.inputs[0].op for op in handle.consumers() if op.type == "MakeIterator"]
    return [op.attrs["dataset"] for op in sources if "dataset" in op.attrs]


def _chain(dataset: Any) -> list[Any]:
    """It and its sources, but for those that functions give."""
    return list(reachable([dataset], lambda x: filter(is_dataset, x._recipe.flat_inputs)))


def _seed_keys(dataset: Any) -> list[tuple[Any, ...]]:
    return [(SEEDS, *x._recipe.inputs[:4]) for x in _chain(dataset) if x._recipe.type in _SEEDED]


def _outline(dataset: Any) -> list[str]:
    return [x._recipe.type for x in _chain(dataset)] + [x.dtype.name for x in _given(dataset)]


def _given(dataset: Any) -> list[Tensor]:
    return [x for x in dataset._needs if x.op.type != "Const"]


def _why_not_repeatable(dataset: Any) -> str | None:
    outer, ops = set(_chain(dataset)), list(ops_inside(dataset))
    for op in ops:
        is_seeded = op.attrs.get("seed") or op.attrs.get("seed2")
        is_inner_iterator = op.type == "IteratorV2" and any(user in ops for user in op.outputs[0].consumers()[1:2])
        if op.definition.stateful and not (op.type in _REPEATABLE or is_seeded or is_inner_iterator):
            return f"'{op.name}' (op: '{op.type}')"
    for x in filter(is_dataset, pieces_of(dataset, *(op.attrs["dataset"] for op in ops if op.type == "Dataset"))):
        if x._recipe.type == "GeneratorDataset":
            return "Dataset.from_generator"
        seeds = x._recipe.inputs[:4][-2:] if x._recipe.type in _SEEDED and x not in outer else ()
        if seeds and all(seed.op.type == "Const" and not seed.op.attrs["value"] for seed in seeds):
            return f"a {x._recipe.type} without a seed inside a function"
    return None


def _packed(array: np.ndarray) -> bytes:
    return tensor_to_proto(array).SerializeToString()


def _unpacked(data: bytes) -> np.ndarray:
    return tensor_from_proto(messages.TensorProto.FromString(data))


@stateful_op("IteratorPosition", scalar, always(dtypes.string))
def lower_position(b: Lowering, handle: Value) -> Any:
    tensor = b.op.inputs[0]

    def position(place: Place) -> list[np.ndarray]:
        with holding(place.lock):
            place.check_started()
            dataset, context = place.origin
            if reason := _why_not_repeatable(dataset):
                message = f"An iterator cannot be saved if its pipeline has state, as {reason} has"
                raise errors.FailedPreconditionError(None, None, message)
            if dataset not in (datasets := _datasets_for(tensor)):
                raise errors.UnimplementedError(None, None, "An iterator cannot be saved through a string handle")
            facts = {
                "dataset": datasets.index(dataset),
                "outline": _outline(dataset),
                "seeds": [context.state.get(key) for key in _seed_keys(dataset)],
                "count": place.count,
                "has_failed": place.has_failed,
            }
        parts = [json.dumps(facts).encode(), *(_packed(context.values[x]) for x in _given(dataset))]
        return [np.array(_packed(np.array(parts, object)), object)]

    return call_on(b, Place, position, handle)


def _start_from(state: bytes, handle: Tensor, resources: Resources) -> tuple[Any, Context, int, bool]:
    try:
        text, *arrays = _unpacked(state).tolist()
        facts, given = json.loads(text), list(map(_unpacked, arrays))
        dataset, count = _datasets_for(handle)[facts["dataset"]], int(facts["count"])
        seeds = {key: pair for key, pair in zip(_seed_keys(dataset), facts["seeds"]) if pair}
        fits = facts["outline"] == _outline(dataset) and len(given) == len(_given(dataset))
    except (LookupError, TypeError, ValueError, DecodeError):
        fits = False
    if not fits or not all(x.shape.is_compatible_with(array.shape) for x, array in zip(_given(dataset), given)):
        raise invalid("The checkpoint does not hold the place of an iterator over this pipeline")
    values = {x: x.op.attrs.get("value") for x in dataset._needs} | dict(zip(_given(dataset), given))
    return dataset, Context(resources, values, seeds), count, bool(facts.get("has_failed", True))


def _read_again(place: Place, count: int) -> None:
    for _ in range(count):
        try:
            place.get_next(False)
        except errors.OutOfRangeError:
            return
        except (errors.CancelledError, errors.DeadlineExceededError):
            raise
        except errors.OpError:
            pass  # the run that was saved has had this error


@stateful_op("IteratorSeek")
def lower_seek(b: Lowering, handle: Value, state: Value) -> Any:
    resources, tensor = b.inputs.resources, b.op.inputs[0]

    def seek(place: Place, state: np.ndarray) -> None:
        dataset, context, count, has_failed = _start_from(state.item(), tensor, resources.at_hand())
        stream = place.start(dataset, context)
        try:
            if has_failed:
                for_session(context.resources, _read_again, place, count)
            else:
                place.count = for_session(context.resources, stream.skip, count)
        except errors.OpError:
            place.stream = None
            raise

    return call_on(b, Place, seek, handle, b.conform(state, []))


@on_export("IteratorPosition", "IteratorSeek")
def export_refusal(op: Operation, *inputs: Tensor) -> list[Tensor]:
    """TensorFlow stores the buffers of an iterator instead. It can load the graph and run all but these."""
    with control_dependencies([Assert(False, ["Only fuseflow can save and restore this iterator"])]):
        return [constant("")]
