"""`tf.data.Iterator`: a session's place in a stream, and the ops that start the stream and take from it."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.data.chunked import Chunks, Element, Stream, chunked, for_session
from fuseflow.frontend.data.functions import Context, tracing
from fuseflow.frontend.data.structure import (
    legacy_view,
    mapped,
    packed,
    paired,
    specs_from,
    stored_types,
    tensor_specs,
)
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.graph.composites import put_together, split_up
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import Blocking
from fuseflow.frontend.graph.scopes import control_dependencies, init_scope, name_scope
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.sparse_tensor import SparseTensorSpec
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import call_on, handle_of, resource_op, stateful_op
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.lowering.pruning import prune
from fuseflow.frontend.lowering.resources import holding
from fuseflow.frontend.ops.random.seeds import get_seed
from fuseflow.ir import Value

if TYPE_CHECKING:
    from fuseflow.frontend.data.dataset import Dataset

GLOBAL_ITERATORS = "iterators"  # the collection of their handles
USUAL_USES = 32  # more calls of `get_next` than any model has towers
_TOO_MANY_USES = (
    "`get_next()` of one iterator has been called many times, and each call adds an op that has to be compiled:"
    " call it once, outside the training loop, and run its result at each step."
)


class Structured:
    """What datasets and iterators tell of their elements."""

    element_spec: Any

    def _each(self, attribute: str) -> Any:
        return mapped(lambda spec: legacy_view(spec, attribute), self.element_spec)

    @property
    def output_types(self) -> Any:
        return self._each("dtype")

    @property
    def output_shapes(self) -> Any:
        return self._each("shape")

    @property
    def output_classes(self) -> Any:
        return self._each("value_type")


@export("data.get_output_types")
def get_output_types(dataset_or_iterator: Structured) -> Any:
    return dataset_or_iterator.output_types


@export("data.get_output_shapes")
def get_output_shapes(dataset_or_iterator: Structured) -> Any:
    return dataset_or_iterator.output_shapes


@export("data.get_output_classes")
def get_output_classes(dataset_or_iterator: Structured) -> Any:
    return dataset_or_iterator.output_classes


@export("data.experimental.get_structure")
def get_structure(dataset_or_iterator: Structured) -> Any:
    if not isinstance(dataset_or_iterator, Structured):
        raise TypeError(f"get_structure needs a Dataset or an Iterator, not {dataset_or_iterator!r}")
    return dataset_or_iterator.element_spec


def _attrs(element_spec: Any) -> dict[str, Any]:
    return stored_types(tuple(tensor_specs(element_spec, "An iterator")))


def next_parts(handle: Tensor, specs: list[Any], name: str | None = None) -> list[Tensor]:
    """The plain tensors of an iterator's next element.

    For export, the attr `sparse` has where each sparse one's start, and `ragged` where each ragged one's start and end.
    """
    parts, sparse, ragged = list[Any](), [], []
    for spec in specs:
        if isinstance(spec, SparseTensorSpec):
            sparse.append(len(parts))
        elif hasattr(spec, "ragged_rank"):
            ragged += [len(parts), len(parts) + len(spec.parts)]
        parts += spec.parts
    attrs = stored_types(tuple(parts)) | {key: at for key, at in {"sparse": sparse, "ragged": ragged}.items() if at}
    return make_operation("IteratorGetNext", [handle], name, None, **attrs).outputs


@export("data.Iterator")
class Iterator(Structured):
    """Gives the elements of a dataset, one each time that a run needs the result of `get_next`."""

    def __init__(
        self,
        iterator_resource: Tensor,
        initializer: Operation | None,
        output_types: Any,
        output_shapes: Any,
        output_classes: Any,
    ) -> None:
        if output_types is None or output_shapes is None or output_classes is None:
            raise ValueError("An Iterator needs all of output_types, output_shapes and output_classes")
        self._iterator_resource, self._initializer = iterator_resource, initializer
        self.element_spec = specs_from(output_types, output_shapes, output_classes)
        self._string_handle, self._uses = make_op("IteratorToStringHandle", [iterator_resource]), 0

    @staticmethod
    def _of(handle: Tensor, element_spec: Any) -> Iterator:
        return Iterator(handle, None, element_spec, element_spec, element_spec)

    def _listed(self) -> Iterator:
        self._iterator_resource.graph.add_to_collection(GLOBAL_ITERATORS, self._iterator_resource)
        return self

    @staticmethod
    def _new(element_spec: Any, shared_name: str | None = None, name: str | None = None) -> Iterator:
        with init_scope():
            handle = make_op(
                "IteratorV2", [], name, shared_name=shared_name or "", container="", **_attrs(element_spec)
            )
            return Iterator._of(handle, element_spec)

    @staticmethod
    def from_structure(
        output_types: Any, output_shapes: Any = None, shared_name: str | None = None, output_classes: Any = None
    ) -> Iterator:
        """An iterator that `make_initializer` can start on any dataset of this structure."""
        return Iterator._new(specs_from(output_types, output_shapes, output_classes), shared_name)._listed()

    @staticmethod
    def from_string_handle(
        string_handle: Any, output_types: Any, output_shapes: Any = None, output_classes: Any = None
    ) -> Iterator:
        """Stands for whichever iterator's `string_handle` is the value of this tensor."""
        spec = specs_from(output_types, output_shapes, output_classes)
        name = convert_to_tensor(string_handle, dtypes.string)
        return Iterator._of(make_op("IteratorFromStringHandleV2", [name], **_attrs(spec)), spec)._listed()

    @property
    def initializer(self) -> Operation:
        if self._initializer is None:
            raise ValueError("Iterator does not have an initializer.")
        return self._initializer

    def make_initializer(self, dataset: Dataset, name: str | None = None) -> Operation:
        """An op that starts this iterator at the beginning of `dataset`."""
        for own, given in paired(self.element_spec, dataset.element_spec, "The iterator"):
            if not own.shape.is_compatible_with(given.shape):
                raise TypeError(f"Expected shapes compatible with {self.output_shapes}, not {dataset.output_shapes}")
        dataset = dataset._configured()
        with name_scope(name, "make_initializer", [self._iterator_resource, *dataset._needs]) as scope:
            return make_operation(
                "MakeIterator", [make_op("Dataset", dataset._needs, dataset=dataset), self._iterator_resource], scope
            )

    def get_next(self, name: str | None = None) -> Any:
        """The next element. After the last, computing it raises OutOfRangeError."""
        self._uses += 1
        if self._uses > USUAL_USES:
            warnings.warn(_TOO_MANY_USES, stacklevel=2)
        specs = tensor_specs(self.element_spec, "get_next")
        return packed(self.element_spec, put_together(specs, next_parts(self._iterator_resource, specs, name)))

    def _gather_saveables_for_checkpoint(self) -> dict[str, Any]:
        from fuseflow.frontend.data.positions import SaveableIterator

        return {"ITERATOR": lambda name: SaveableIterator(self._iterator_resource, name, "_STATE")}

    def string_handle(self, name: str | None = None) -> Tensor:
        """A string that names this iterator within a session."""
        return (
            self._string_handle if name is None else make_op("IteratorToStringHandle", [self._iterator_resource], name)
        )


@export("data.make_initializable_iterator")
def make_initializable_iterator(dataset: Dataset, shared_name: str | None = None) -> Iterator:
    """An iterator that starts, or starts again, when its `initializer` runs. That run may feed the dataset."""
    return _initializable(dataset, shared_name)._listed()


def _initializable(dataset: Dataset, shared_name: str | None = None) -> Iterator:
    iterator = Iterator._new(dataset.element_spec, shared_name)
    iterator._initializer = iterator.make_initializer(dataset, "MakeIterator")
    return iterator


@export("data.make_one_shot_iterator")
def make_one_shot_iterator(dataset: Dataset) -> Iterator:
    """An iterator that starts by itself, and goes through the dataset once."""
    for op in prune(dataset._needs).ops:
        if op.type in ("Placeholder", "VariableV2"):
            raise ValueError(
                f"Failed to create a one-shot iterator for a dataset that depends on '{op.name}', which has no value "
                "of its own. Use `Dataset.make_initializable_iterator()` instead."
            )
    get_seed(None)  # in TensorFlow it takes a number as a random op does, which the seeds of later ops depend on
    iterator = Iterator._new(dataset.element_spec, name="OneShotIterator")
    with init_scope(), tracing():
        iterator._iterator_resource.op.attrs["_initializer"] = iterator.make_initializer(dataset)
    return iterator._listed()


def first_element(dataset: Dataset) -> Any:
    """That of a new pass over `dataset`, each time that it is computed."""
    iterator = _initializable(dataset)
    with control_dependencies([iterator.initializer]):
        return iterator.get_next()


class Place:
    """An iterator in one session."""

    def __init__(self, initialise: Callable[[], Any] | None) -> None:
        self.stream: Stream | None = None
        self.own = threading.local()  # the stream of a run that starts one and reads it, as `reduce` does
        self._initialise, self.lock = initialise, threading.Lock()

    def start(self, dataset: Dataset, context: Context) -> Chunks:
        self.stream = None
        stream = chunked(for_session(context.resources, dataset._open, context))
        self.origin, self.has_failed = (dataset, context), False
        self.count = 0  # how many elements, or errors in their place, it has given
        self.stream = stream
        return stream

    def check_started(self) -> Stream:
        if self.stream is None and self._initialise:
            self._initialise()
        if self.stream is None:
            message = "the iterator has not been initialized. Run its initializer before getting the next element"
            raise errors.FailedPreconditionError(None, None, message)
        return self.stream

    def get_next(self, has_started_it: bool) -> Element:
        own = vars(self.own).pop("stream", None) if has_started_it else None
        with holding(self.lock):
            stream = own or self.stream or self.check_started()
            try:
                element = next(stream, None)
            except (errors.CancelledError, errors.DeadlineExceededError):
                raise
            except BaseException:
                self.count, self.has_failed = self.count + 1, True
                raise
            self.count += 1
        if element is None:
            raise errors.OutOfRangeError(None, None, "End of sequence")
        return split_up(element)


@resource_op(
    "IteratorV2", signature="-> handle=resource; shared_name:str container:str output_types:types output_shapes:shapes"
)
def lower_iterator(b: Lowering) -> Value:
    resources, initializer = b.inputs.resources, b.op.attrs.get("_initializer")
    return handle_of(b, lambda: Place(initializer and (lambda: resources.make_step([initializer], [])([]))))


@dataclass(frozen=True)
class Source:
    """What a tensor that holds a dataset lowers to."""

    dataset: Dataset
    needs: tuple[Value, ...]


def _dataset_shape(op: Operation) -> TensorShape:
    if "dataset" not in op.attrs:
        raise NotImplementedError("the graph was written without this dataset")
    return TensorShape([])


@stateful_op("Dataset", _dataset_shape, always(dtypes.variant))
def lower_dataset(b: Lowering, *needs: Value) -> Any:
    return Source(b.op.attrs["dataset"], needs)


@stateful_op("MakeIterator", signature="variant resource ->", blocking=Blocking.ENDS_WAITS)
def lower_make_iterator(b: Lowering, source: Source, handle: Value) -> Any:
    resources, dataset = b.inputs.resources, source.dataset
    is_read_next = any(b.op in user.control_inputs for user in b.op.inputs[1].consumers())

    def start(place: Place, *values: np.ndarray) -> None:
        stream = place.start(dataset, Context(resources.at_hand(), dict(zip(dataset._needs, values))))
        if is_read_next:
            place.own.stream = stream

    return call_on(b, Place, start, handle, *source.needs)


@stateful_op(
    "IteratorGetNext",
    lambda op: list(op.attrs["output_shapes"]),
    lambda op: list(op.attrs["output_types"]),
    signature="resource -> components=*output_types; output_types:types output_shapes:shapes",
    blocking=Blocking.WAITS_WHOLE,
    is_source=True,
)
def lower_get_next(b: Lowering, handle: Value) -> Any:
    resources = b.inputs.resources
    has_started_it = any(op.type == "MakeIterator" and op.inputs[1] is b.op.inputs[0] for op in b.op.control_inputs)
    return call_on(b, Place, lambda place: for_session(resources.at_hand(), place.get_next, has_started_it), handle)


@stateful_op("IteratorToStringHandle", scalar, always(dtypes.string), signature="resource -> string_handle=string")
@resource_op(
    "IteratorFromStringHandleV2",
    signature="string -> resource_handle=resource; output_types:types=[] output_shapes:shapes=[]",
)
def lower_handle_conversion(b: Lowering, handle: Value) -> Value:
    return handle
