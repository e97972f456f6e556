"""`tf.data.Dataset`."""

from __future__ import annotations

import builtins
import functools
import itertools
import math
import operator
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.frontend.basic_ops import with_dependencies
from fuseflow.frontend.conversion import convert_to_tensor, first_tensor
from fuseflow.frontend.data import iterators, streams
from fuseflow.frontend.data.functions import Context, Element, Function, Stream, needs_of
from fuseflow.frontend.data.generators import generated
from fuseflow.frontend.data.structure import (
    DatasetSpec,
    TensorSpec,
    as_component,
    leaves,
    mapped,
    packed,
    paired,
    spec_of,
    specs_from,
    tensor_specs,
)
from fuseflow.frontend.inputs.handles import blank, invalid
from fuseflow.frontend.inputs.random_words import random_words
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.random.philox import first_state
from fuseflow.frontend.ops.random.seeds import get_seed
from fuseflow.frontend.ops.strings.files import matching_files
from fuseflow.frontend.static_values import constant_value, constant_value_as_shape
from fuseflow.frontend.tensor import Tensor
from fuseflow.frontend.tensor_shape import TensorShape

AUTOTUNE = -1
AUTOTUNED_BUFFER = 2  # enough for the next element to be made while this one is used


def scalar(value: Any, name: str, dtype: dtypes.DType = dtypes.int64) -> Tensor:
    """An argument that may be a tensor, whose value counts when an iterator is initialised."""
    tensor = convert_to_tensor(value, dtype, name)
    if not tensor.shape.is_compatible_with([]):
        raise ValueError(f"{name} must be a scalar, but has shape {tensor.shape}")
    return tensor


def positive(value: Any, name: str) -> int:
    if value <= 0:
        raise invalid(f"{name} must be greater than zero, not {value}")
    return int(value)


def _checked(dataset: Any, user: str) -> Dataset:
    if not isinstance(dataset, Dataset):
        raise TypeError(f"{user} needs a Dataset, not {dataset!r}")
    return dataset


class Dataset(iterators.Structured):
    """A sequence of elements of one structure. Start from one of the static methods, or from files."""

    def __init__(self, element_spec: Any, needs: Iterable[Tensor], start: Callable[[Context], Stream]) -> None:
        self.element_spec, self._needs, self._open = element_spec, list(dict.fromkeys(needs)), start
        self._repeats_as: Dataset = self

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.element_spec}>"

    def __iter__(self) -> Any:
        raise RuntimeError("A Dataset cannot be iterated in Python; use make_one_shot_iterator().get_next()")

    def _then(self, transform: Callable[..., Stream], *scalars: Tensor, spec: Any = None, needs: Any = ()) -> Dataset:
        """The dataset whose stream is `transform(context, *values)`, for the values of `scalars`."""

        def start(context: Context) -> Stream:
            return transform(context, *(context.values[x].item() for x in scalars))

        return Dataset(self.element_spec if spec is None else spec, [*self._needs, *scalars, *needs], start)

    # Sources

    @staticmethod
    def from_tensors(tensors: Any) -> Dataset:
        """One element."""
        element = mapped(as_component, tensors)
        flat = leaves(element)
        return Dataset(mapped(spec_of, element), needs_of(flat), lambda c: iter([[*map(c.component, flat)]]))

    @staticmethod
    def from_tensor_slices(tensors: Any) -> Dataset:
        """An element for each index along the first axis."""
        whole = Dataset.from_tensors(tensors)
        specs = tensor_specs(whole.element_spec, "from_tensor_slices")
        sliced = mapped(TensorSpec.unbatched, whole.element_spec)
        functools.reduce(TensorShape.merge_with, [spec.shape[:1] for spec in specs])
        return whole._then(lambda context: streams.rows(next(whole._open(context))), spec=sliced)

    @staticmethod
    def from_generator(generator: Any, output_types: Any, output_shapes: Any = None, args: Any = None) -> Dataset:
        """What `generator(*args)` yields. It is called anew for each pass, with the values of `args` as arrays."""
        if not callable(generator):
            raise TypeError("`generator` must be callable.")
        specs = specs_from(output_types, output_shapes)
        tensors = [] if args is None else [convert_to_tensor(x) for x in args]

        def start(context: Context) -> Stream:
            values = [context.values[x].copy() for x in tensors]
            return generated(lambda: generator(*(x if x.ndim else x[()] for x in values)), specs)

        return Dataset(specs, tensors, start)

    @staticmethod
    def range(*args: Any) -> Dataset:
        """The int64 numbers of Python's `range`."""
        if not 1 <= len(args) <= 3:
            raise ValueError(f"Invalid arguments to Dataset.range: {args}")
        bounds = [scalar(x, "bound") for x in args]

        def start(context: Context) -> Stream:
            values = [int(context.values[x]) for x in bounds]
            if values[2:] == [0]:
                raise invalid("step must be a non-zero integer.")
            return ([np.array(i, np.int64)] for i in builtins.range(*values))

        return Dataset(TensorSpec(TensorShape([]), dtypes.int64), bounds, start)

    @staticmethod
    def zip(datasets: Any) -> Dataset:
        """An element from each of a tuple or dictionary of datasets, until one ends."""
        flat = [_checked(dataset, "Dataset.zip") for dataset in leaves(datasets)]

        def start(context: Context) -> Stream:
            parts = [dataset._open(context) for dataset in flat]
            return streams.stream_of(lambda: [x for part in parts for x in next(part)])

        return Dataset(mapped(lambda dataset: dataset.element_spec, datasets), needs_of(flat), start)

    @staticmethod
    def list_files(file_pattern: Any, shuffle: bool | None = None, seed: Any = None) -> Dataset:
        """The names of the files that match. They are shuffled unless `shuffle` is false."""
        names = matching_files(file_pattern)
        count = arrays.size(names, out_type=dtypes.int64)
        found = with_dependencies([Assert(count > 0, ["No files matched pattern:", file_pattern])], names)
        dataset = Dataset.from_tensor_slices(found)
        return dataset.shuffle(count, seed) if shuffle is None or shuffle else dataset

    # Order and number

    def concatenate(self, dataset: Dataset) -> Dataset:
        pairs = paired(self.element_spec, _checked(dataset, "concatenate").element_spec, "concatenate")
        specs = (replace(a, shape=a.shape.most_specific_compatible_shape(b.shape)) for a, b in pairs)
        spec = packed(self.element_spec, specs)
        return self._then(lambda c: itertools.chain(self._open(c), dataset._open(c)), spec=spec, needs=dataset._needs)

    def repeat(self, count: Any = None) -> Dataset:
        """So many passes. None or -1 means for ever."""
        source, passes = self._repeats_as, scalar(-1 if count is None else count, "count")
        return source._then(lambda c, n: streams.repeated(lambda: source._open(c), n), passes)

    def take(self, count: Any) -> Dataset:
        """The first elements; with -1, all."""
        return self._then(
            lambda c, n: streams.sliced(self._open(c), 0, math.inf if n < 0 else n), scalar(count, "count")
        )

    def skip(self, count: Any) -> Dataset:
        """All but the first elements; with -1, none."""
        return self._then(
            lambda c, n: streams.sliced(self._open(c), n, 0 if n < 0 else math.inf), scalar(count, "count")
        )

    def shard(self, num_shards: Any, index: Any) -> Dataset:
        """The elements whose positions are `index` modulo `num_shards`."""

        def start(context: Context, count: int, first: int) -> Stream:
            if not 0 <= first < positive(count, "num_shards"):
                raise invalid(f"Index must be between 0 and {count - 1}, not {first}")
            return streams.sliced(self._open(context), first, math.inf, count)

        return self._then(start, scalar(num_shards, "num_shards"), scalar(index, "index"))

    def enumerate(self, start: Any = 0) -> Dataset:
        return Dataset.zip((Dataset.range(start, dtypes.int64.max), self))

    def shuffle(self, buffer_size: Any, seed: Any = None, reshuffle_each_iteration: bool | None = None) -> Dataset:
        """Draws each element at random from the next `buffer_size`. Seeded orders are those of TensorFlow."""
        if first_tensor(seed) is None:
            seeds: Sequence[Any] = [each or 0 for each in get_seed(seed)]
        else:
            seeds = [get_seed(1)[0], maths.cast(seed, dtypes.int64) % dtypes.int32.max]
        scalars = [scalar(buffer_size, "buffer_size"), *(scalar(each, "seed") for each in seeds)]

        def variant(words_for: Callable[[Any, int, int], Any]) -> Dataset:
            def start(context: Context, size: int, *seeds: int) -> Stream:
                pair = context.kept((start, "seeds"), lambda: first_state(*seeds)[:2].tolist())
                words = words_for(context.kept(start, lambda: random_words(*pair)), *pair)
                return streams.shuffled(self._open(context), positive(size, "buffer_size"), words)

            return self._then(start, *scalars)

        if reshuffle_each_iteration is not None and not reshuffle_each_iteration:
            return variant(lambda words, *seeds: random_words(*seeds))
        # Each pass has its own seeds, but in TensorFlow those of a `repeat` that follows at once share one stream.
        shuffled = variant(lambda words, *seeds: random_words(next(words), next(words)))
        shuffled._repeats_as = variant(lambda words, *seeds: words)
        return shuffled

    # Batches

    def _batches(
        self, size: Any, drop_remainder: Any, specs: Sequence[TensorSpec], joiners: Any, needs: Any
    ) -> Dataset:
        count, drops = scalar(size, "batch_size"), scalar(drop_remainder, "drop_remainder", dtypes.bool)
        known = constant_value(count) if constant_value(drops) else None
        spec = packed(self.element_spec, (each.batched(known if known and known > 0 else None) for each in specs))

        def start(context: Context, count: int, drops: bool) -> Stream:
            return streams.batched(self._open(context), positive(count, "batch_size"), drops, joiners(context))

        return self._then(start, count, drops, spec=spec, needs=needs)

    def batch(self, batch_size: Any, drop_remainder: Any = False) -> Dataset:
        """Stacks consecutive elements. The last batch may be smaller, unless it is dropped."""
        specs = tensor_specs(self.element_spec, "batch")
        return self._batches(batch_size, drop_remainder, specs, lambda _: [streams.stack] * len(specs), ())

    def padded_batch(
        self, batch_size: Any, padded_shapes: Any, padding_values: Any = None, drop_remainder: Any = False
    ) -> Dataset:
        """`batch`, after padding each component to its shape. A size None or -1 is the longest in the batch."""
        specs = leaves(self.element_spec)
        if any(type(spec) is not TensorSpec for spec in specs):
            raise TypeError("Padded batching supports only dense tensors")
        shapes = list(builtins.map(_padded_shape, leaves(padded_shapes, self.element_spec), specs))
        given = [np.array(blank(spec.dtype.numpy), spec.dtype.numpy) for spec in specs]
        given = given if padding_values is None else leaves(padding_values, self.element_spec)
        fills = list(builtins.map(_padding, given, specs))

        def joiners(context: Context) -> list[Any]:
            pairs = builtins.zip(builtins.map(context.value, shapes), builtins.map(context.value, fills))
            return [functools.partial(streams.stack_padded, shape=shape, padding=fill) for shape, fill in pairs]

        padded = [replace(spec, shape=_static_shape(shape)) for spec, shape in builtins.zip(specs, shapes)]
        return self._batches(batch_size, drop_remainder, padded, joiners, [*shapes, *fills])

    def unbatch(self) -> Dataset:
        """Splits each element along its first axis."""
        spec = packed(self.element_spec, [each.unbatched() for each in tensor_specs(self.element_spec, "unbatch")])
        openers = functools.partial(builtins.map, lambda element: functools.partial(streams.rows, element))
        return self._then(lambda context: streams.interleaved(openers(self._open(context)), 1, 1), spec=spec)

    def window(self, size: Any, shift: Any = None, stride: Any = 1, drop_remainder: Any = False) -> Dataset:
        """Runs of `size` elements, `stride` apart, that start every `shift`. Each component becomes a dataset."""
        given = {"size": size, "shift": size if shift is None else shift, "stride": stride}

        def start(context: Context, drops: bool, *values: int) -> Stream:
            size, shift, stride = builtins.map(positive, values, given)
            return streams.windows(self._open(context), size, shift, stride, drops)

        scalars = [scalar(drop_remainder, "drop_remainder", dtypes.bool), *builtins.map(scalar, given.values(), given)]
        return self._then(start, *scalars, spec=mapped(DatasetSpec, self.element_spec))

    # Functions

    def map(self, map_func: Callable[..., Any], num_parallel_calls: Any = None) -> Dataset:
        """`map_func` of each element. `num_parallel_calls` is a hint."""
        f = Function(map_func, self.element_spec, "map")
        return self._then(lambda c: streams.mapped(self._open(c), f.bound(c)), spec=f.specs, needs=f.captured)

    def filter(self, predicate: Callable[..., Any]) -> Dataset:
        f = Function(predicate, self.element_spec, "filter")
        if type(f.specs) is not TensorSpec or f.specs.dtype is not dtypes.bool or f.specs.shape.rank:
            raise ValueError("`predicate` must return a scalar boolean tensor.")

        def start(context: Context) -> Stream:
            call = f.bound(context)

            def holds(element: Element) -> bool:
                if (verdict := call(element)[0]).size != 1:
                    raise invalid(f"Filter predicate must return a scalar bool, not shape {list(verdict.shape)}")
                return bool(verdict)

            return builtins.filter(holds, self._open(context))

        return self._then(start, needs=f.captured)

    def flat_map(self, map_func: Callable[..., Any]) -> Dataset:
        """The elements of the dataset that `map_func` gives for each element, one dataset after another."""
        return self.interleave(map_func, 1)

    def interleave(
        self, map_func: Any, cycle_length: Any = AUTOTUNE, block_length: Any = 1, num_parallel_calls: Any = None
    ) -> Dataset:
        """`flat_map`, taking `block_length` elements from each of `cycle_length` datasets in turn."""
        nested = self.map(map_func)
        if not isinstance(nested.element_spec, DatasetSpec):
            raise TypeError(f"`map_func` must return a `Dataset` object, not {nested.element_spec}")

        def start(context: Context, cycle: int, block: int) -> Stream:
            cycle = (os.cpu_count() or 1) if cycle == AUTOTUNE else positive(cycle, "cycle_length")
            openers = builtins.map(operator.itemgetter(0), nested._open(context))
            return streams.interleaved(openers, cycle, positive(block, "block_length"))

        lengths = scalar(cycle_length, "cycle_length"), scalar(block_length, "block_length")
        return nested._then(start, *lengths, spec=nested.element_spec.element_spec)

    def reduce(self, initial_state: Any, reduce_func: Callable[[Any, Any], Any]) -> Any:
        """The last of the states that `reduce_func(state, element)` gives."""
        initial = Dataset.from_tensors(initial_state)
        spec, wider = None, initial.element_spec
        while spec != wider:  # until the state's shapes are general enough to hold what the function makes of it
            f = Function(reduce_func, (spec := wider, self.element_spec), "reduce")
            pairs = paired(spec, f.specs, "reduce")
            wider = packed(spec, [_widened(a, b) for a, b in pairs])

        def start(context: Context) -> Stream:
            call, [state] = f.bound(context), initial._open(context)
            return iter([functools.reduce(lambda state, x: call([*state, *x]), self._open(context), state)])

        return iterators.first_element(self._then(start, spec=spec, needs=[*initial._needs, *f.captured]))

    def apply(self, transformation_func: Callable[[Dataset], Dataset]) -> Dataset:
        return _checked(transformation_func(self), "The result of `transformation_func`")

    # Speed

    def cache(self, filename: Any = "") -> Dataset:
        """Keeps the elements in memory, once a pass has reached the end."""
        if filename not in ("", b""):
            raise NotImplementedError("Dataset.cache does not support a filename; without one it caches in memory")
        key = object()
        return self._then(lambda context: streams.cached(lambda: self._open(context), context.kept(key, list)))

    def prefetch(self, buffer_size: Any) -> Dataset:
        """Has a thread prepare so many elements ahead."""

        def start(context: Context, size: int) -> Stream:
            if size == 0:
                return self._open(context)
            size = AUTOTUNED_BUFFER if size == AUTOTUNE else positive(size, "buffer_size")
            return streams.prefetched(self._open(context), size, context.resources)

        return self._then(start, scalar(AUTOTUNE if buffer_size is None else buffer_size, "buffer_size"))

    make_one_shot_iterator = iterators.make_one_shot_iterator
    make_initializable_iterator = iterators.make_initializable_iterator


def _widened(spec: TensorSpec, other: TensorSpec) -> TensorSpec:
    shape = spec.shape.most_specific_compatible_shape(other.shape)
    return spec if shape.sizes == spec.shape.sizes else replace(spec, shape=shape)


def _padded_shape(given: Any, spec: TensorSpec) -> Tensor:
    if first_tensor(given) is None:
        sizes = given.as_list() if isinstance(given, TensorShape) else np.ravel(np.array(given, object)).tolist()
        given = np.array([-1 if getattr(size, "value", size) is None else int(size) for size in sizes], np.int64)
    shape = maths.cast(convert_to_tensor(given, name="padded_shape"), dtypes.int64)
    padded = _static_shape(shape)
    if padded.sizes is not None and spec.shape.sizes is not None:
        pairs = zip(padded.sizes, spec.shape.sizes)
        if padded.rank != spec.shape.rank or any(a is not None and b is not None and a < b for a, b in pairs):
            raise ValueError(f"The padded shape {padded} is not compatible with the component's shape {spec.shape}.")
    return shape


def _static_shape(shape: Tensor) -> TensorShape:
    if (sizes := constant_value(shape)) is None:
        return constant_value_as_shape(shape)
    return TensorShape([None if size < 0 else size for size in sizes.tolist()])


def _padding(value: Any, spec: TensorSpec) -> Tensor:
    try:
        return scalar(value, "padding_value", spec.dtype)
    except ValueError as error:
        raise TypeError(f"The padding value must be a scalar of type {spec.dtype.name}: {error}") from None
