"""`tf.data.Dataset`."""

from __future__ import annotations

import builtins
import copy
import functools
import math
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export, export_names
from fuseflow.frontend.data import batches, iterators, streams
from fuseflow.frontend.data.ahead import Absences, Prefetched, PrefetchedIfUseful
from fuseflow.frontend.data.arguments import (
    padded_shape,
    padding_value,
    parallel_calls,
    positive,
    scalar,
    seed_pair,
    static_shape,
)
from fuseflow.frontend.data.chunked import Blocks, Element, Stream
from fuseflow.frontend.data.functions import AUTOTUNE, Context, Function, Pace, Recipe, has_effects, inner_ops, needs_of
from fuseflow.frontend.data.generators import generated
from fuseflow.frontend.data.interleaving import Interleaved, Opener
from fuseflow.frontend.data.mapping import Mapped, filtered, flat_mapped, gives_large_batches, inner_spec, predicate_of
from fuseflow.frontend.data.shuffling import Shuffled
from fuseflow.frontend.data.structure import (
    DatasetSpec,
    TensorArraySpec,
    as_component,
    component_specs,
    components_of,
    is_dataset,
    leaves,
    mapped,
    packed,
    spec_of,
    specs_from,
    tensor_specs,
    widest,
)
from fuseflow.frontend.graph.composites import Composite, TensorSpec
from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor
from fuseflow.frontend.graph.scopes import graph_of
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.handles import blank
from fuseflow.frontend.inputs.random_words import random_words
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.assertions import Assert
from fuseflow.frontend.ops.basic import with_dependencies
from fuseflow.frontend.ops.strings.files import matching_files
from fuseflow.refusals import invalid

if TYPE_CHECKING:
    from fuseflow.frontend.data.options import Options

UNFUSED = "unfused"  # in a context's state, those of FUSIONS that the options have turned off
FUSIONS = MAP_AND_BATCH, SHUFFLE_AND_REPEAT = "map_and_batch_fusion", "shuffle_and_repeat_fusion"
AUTOTUNED_BUFFER = 2  # enough for the next element to be made while this one is used


def checked(dataset: Any, user: str) -> Dataset:
    if not isinstance(dataset, Dataset):
        raise TypeError(f"{user} needs a Dataset, not {dataset!r}")
    return dataset


@export("data.Dataset")
class Dataset(iterators.Structured):
    """A sequence of elements of one structure. Start from one of the static methods, or from files."""

    def __init__(self, element_spec: Any, recipe: Recipe, start: Callable[[Context], Stream]) -> None:
        self.element_spec, self._recipe, self._open = element_spec, recipe, start
        self._needs = list(dict.fromkeys(needs_of(recipe.inputs)))
        graph_of(self._needs)  # which must be one
        self._repeats_as: Dataset | None = None
        sources = [x for x in recipe.flat_inputs if isinstance(x, Dataset)]
        self._options: list[Options] = list({id(each): each for x in sources for each in x._options}.values())

    def _become(self, other: Dataset) -> None:
        """For the constructor of a subclass."""
        vars(self).update(vars(other))

    @property
    def _type_spec(self) -> DatasetSpec:
        return DatasetSpec(self.element_spec)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.element_spec}>"

    def __iter__(self) -> Any:
        raise RuntimeError("A Dataset cannot be iterated in Python; use make_one_shot_iterator().get_next()")

    def _then(
        self, op_type: str, transform: Callable[..., Stream], *inputs: Any, spec: Any = None, **attrs: Any
    ) -> Dataset:
        """The dataset whose stream is `transform(context, *values)`, for the values of the tensors among `inputs`."""

        def start(context: Context) -> Stream:
            return transform(context, *(context.values[x].item() for x in inputs if isinstance(x, Tensor)))

        return Dataset(self.element_spec if spec is None else spec, Recipe(op_type, (self, *inputs), attrs), start)

    # Sources

    @staticmethod
    def from_tensors(tensors: Any) -> Dataset:
        """One element."""
        element = mapped(_component, tensors)
        flat = components_of(element)
        return Dataset(mapped(spec_of, element), Recipe("TensorDataset", [flat]), lambda c: iter([c.component(flat)]))

    @staticmethod
    def from_tensor_slices(tensors: Any) -> Dataset:
        """An element for each index along the first axis, or along a list of datasets."""
        whole = mapped(lambda x: list(x) if isinstance(x, list) and x and is_dataset(x[0]) else _component(x), tensors)
        flat, specs = leaves(whole), mapped(_row_spec, whole)
        functools.reduce(
            TensorShape.merge_with, [TensorShape([len(x)]) if type(x) is list else x.shape[:1] for x in flat]
        )
        recipe = Recipe("TensorSliceDataset", [flat])
        kinds = [x._spec if isinstance(x, Composite) else None for x in flat]
        return Dataset(specs, recipe, lambda c: batches.rows(c.component(flat), kinds, are_kept=True))

    @staticmethod
    def from_sparse_tensor_slices(sparse_tensor: SparseTensor) -> Dataset:
        """The indices, the values and the dense shape of each row, as three plain tensors."""
        if not isinstance(sparse_tensor, SparseTensor):
            raise TypeError(f"from_sparse_tensor_slices needs a SparseTensor, not {sparse_tensor!r}")
        rank, whole = sparse_tensor.dense_shape.shape[0].value, sparse_tensor._spec
        row = replace(whole, shape=TensorShape(None if rank is None else [None] * (rank - 1)))

        def start(context: Context) -> Stream:
            value = context.value(sparse_tensor)
            if (np.diff(value.indices[:, 0]) < 0).any():
                raise errors.UnimplementedError(None, None, "The SparseTensor must be ordered along its first axis")
            return streams.watched(builtins.map(list, whole.unstack(value)))

        recipe = Recipe("SparseTensorSliceDataset", sparse_tensor._parts, {"Tvalues": whole.dtype})
        return Dataset(tuple(row.parts), recipe, start)

    @staticmethod
    def from_generator(generator: Any, output_types: Any, output_shapes: Any = None, args: Any = None) -> Dataset:
        """What `generator(*args)` yields. It is called anew for each pass, with the values of `args` as arrays."""
        if not callable(generator):
            raise TypeError("`generator` must be callable.")
        specs = specs_from(output_types, output_shapes)
        tensors = [] if args is None else [convert_to_tensor(x) for x in args]

        def start(context: Context) -> Stream:
            values = [context.values[x].copy() for x in tensors]
            elements = generated(lambda: generator(*(x if x.ndim else x[()] for x in values)), specs)
            return streams.watched(elements, 1)

        return Dataset(specs, Recipe("GeneratorDataset", [tensors]), start)

    @staticmethod
    def range(*args: Any) -> Dataset:
        """The int64 numbers of Python's `range`."""
        if not 1 <= len(args) <= 3:
            raise ValueError(f"Invalid arguments to Dataset.range: {args}")
        bounds = [scalar(x, "bound") for x in [*((0, *args) if len(args) == 1 else args), 1][:3]]

        def start(context: Context) -> Stream:
            values = [int(context.values[x]) for x in bounds]
            if values[2] == 0:
                raise invalid("step must be a non-zero integer.")
            return streams.counted(builtins.range(*values))

        return Dataset(TensorSpec(TensorShape([]), dtypes.int64), Recipe("RangeDataset", bounds), start)

    @staticmethod
    def zip(datasets: Any) -> Dataset:
        """An element from each of a tuple or dictionary of datasets, until one ends."""
        flat = [checked(dataset, "Dataset.zip") for dataset in leaves(datasets)]
        spec = mapped(lambda dataset: dataset.element_spec, datasets)

        def start(context: Context) -> Stream:
            return streams.Zipped([x._open(context.cut().branch((start, i))) for i, x in builtins.enumerate(flat)])

        return Dataset(spec, Recipe("ZipDataset", [flat]), start)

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
        try:
            spec = widest(self.element_spec, checked(dataset, "concatenate").element_spec, "concatenate")
        except ValueError as error:
            raise TypeError(f"The datasets to concatenate must have one structure. {error}") from None

        def start(context: Context) -> Stream:
            parts = [x._open(context.branch((start, i))) for i, x in builtins.enumerate([self, dataset])]
            return Interleaved(part.__iter__ for part in parts)

        return self._then("ConcatenateDataset", start, dataset, spec=spec)

    def repeat(self, count: Any = None) -> Dataset:
        """So many passes. None or -1 means for ever."""
        return self._repeated(count, False)

    def _repeated(self, count: Any, is_always_fused: bool) -> Dataset:
        source, passes = self._repeats_as or self, scalar(-1 if count is None else count, "count")

        def start(context: Context) -> Stream:
            each = self if SHUFFLE_AND_REPEAT in context.state.get(UNFUSED, ()) and not is_always_fused else source
            return streams.Repeated(functools.partial(each._open, context.repeated()), int(context.values[passes]))

        plain = Recipe("RepeatDataset", [self, passes])
        if source is self:
            return Dataset(self.element_spec, plain, start)
        recipe = Recipe(
            "ShuffleAndRepeatDataset", [*source._recipe.inputs, passes], {}, None if is_always_fused else plain
        )
        fused = Dataset(self.element_spec, recipe, start)
        fused._options = self._options
        return fused

    def take(self, count: Any) -> Dataset:
        """The first elements; with -1, all."""

        def start(context: Context, count: int) -> Stream:
            return streams.Sliced(self._open(context.cut()), 0, math.inf if count < 0 else count)

        return self._then("TakeDataset", start, scalar(count, "count"))

    def skip(self, count: Any) -> Dataset:
        """All but the first elements; with -1, none."""
        count = scalar(count, "count")
        return self._then("SkipDataset", lambda c, n: streams.Sliced(self._open(c), n, 0 if n < 0 else math.inf), count)

    def shard(self, num_shards: Any, index: Any) -> Dataset:
        """The elements whose positions are `index` modulo `num_shards`."""

        def start(context: Context, count: int, first: int) -> Stream:
            if not 0 <= first < positive(count, "num_shards"):
                raise invalid(f"Index must be between 0 and {count - 1}, not {first}")
            return streams.Sliced(self._open(context), first, math.inf, count)

        return self._then("ShardDataset", start, scalar(num_shards, "num_shards"), scalar(index, "index"))

    def enumerate(self, start: Any = 0) -> Dataset:
        return Dataset.zip((Dataset.range(start, dtypes.int64.max), self))

    def shuffle(self, buffer_size: Any, seed: Any = None, reshuffle_each_iteration: bool | None = None) -> Dataset:
        """Draws each element at random from the next `buffer_size`. Seeded orders are those of TensorFlow."""
        reshuffles = reshuffle_each_iteration is None or bool(reshuffle_each_iteration)
        return self._shuffled(buffer_size, *seed_pair(seed), reshuffle_each_iteration=reshuffles)

    def _shuffled(self, buffer_size: Any, *seeds: Any, reshuffle_each_iteration: bool = True) -> Dataset:
        scalars = [scalar(buffer_size, "buffer_size"), *(scalar(each, "seed") for each in seeds)]

        def variant(words_for: Callable[[Any, int, int], Any], shares_words: bool = False) -> Dataset:
            def start(context: Context, size: int, *seeds: int) -> Stream:
                pair = context.seeds([self, *scalars])
                words = words_for(context.kept(start, lambda: random_words(*pair)), *pair)
                is_exact = shares_words and context.pace is Pace.EXACT
                return Shuffled(self._open(context), positive(size, "buffer_size"), words, is_exact)

            return self._then("ShuffleDataset", start, *scalars, reshuffle_each_iteration=reshuffle_each_iteration)

        if not reshuffle_each_iteration:
            return variant(lambda words, *seeds: random_words(*seeds))
        # Each pass has its own seeds, but in TensorFlow those of a `repeat` that follows at once share one stream.
        shuffled = variant(lambda words, *seeds: random_words(next(words), next(words)))
        shuffled._repeats_as = variant(lambda words, *seeds: words, shares_words=True)
        return shuffled

    # Batches

    def _batches(
        self, op_type: str, size: Any, drop_remainder: Any, specs: Sequence[Any], joiners: Any, *padding: Any
    ) -> Dataset:
        count, drops = scalar(size, "batch_size"), scalar(drop_remainder, "drop_remainder", dtypes.bool)
        known = constant_value(count) if constant_value(drops) else None
        spec = packed(self.element_spec, (each.batched(known if known and known > 0 else None) for each in specs))

        def start(context: Context, count: int, drops: bool) -> Stream:
            follows_map = op_type == "BatchDatasetV2" and self._recipe.type == "MapDataset"
            fuses = follows_map and MAP_AND_BATCH not in context.state.get(UNFUSED, ())
            return batches.Batched(self._open(context), positive(count, "batch_size"), drops, joiners(context), fuses)

        return self._then(op_type, start, count, *padding, drops, spec=spec)

    def batch(self, batch_size: Any, drop_remainder: Any = False) -> Dataset:
        """Stacks consecutive elements. The last batch may be smaller, unless it is dropped."""
        specs = tensor_specs(self.element_spec, "batch")
        joiners = batches.joiners_for(specs)
        return self._batches("BatchDatasetV2", batch_size, drop_remainder, specs, lambda _: joiners)

    def padded_batch(
        self, batch_size: Any, padded_shapes: Any, padding_values: Any = None, drop_remainder: Any = False
    ) -> Dataset:
        """`batch`, after padding each component to its shape. A size None or -1 is the longest in the batch."""
        specs = leaves(self.element_spec)
        if any(type(spec) is not TensorSpec for spec in specs):
            raise TypeError("Padded batching supports only dense tensors")
        shapes = list(builtins.map(padded_shape, leaves(padded_shapes, self.element_spec), specs))
        given = [np.array(blank(spec.dtype.numpy), spec.dtype.numpy) for spec in specs]
        given = given if padding_values is None else leaves(padding_values, self.element_spec)
        fills = list(builtins.map(padding_value, given, specs))

        def joiners(context: Context) -> list[Any]:
            if any((context.value(shape) < -1).any() for shape in shapes):
                raise invalid(f"A padded size must be -1 or more: {context.component(shapes)}")
            pairs = builtins.zip(builtins.map(context.value, shapes), builtins.map(context.value, fills))
            return [functools.partial(batches.stack_padded, shape=shape, padding=fill) for shape, fill in pairs]

        padded = [replace(spec, shape=static_shape(shape)) for spec, shape in builtins.zip(specs, shapes)]
        return self._batches("PaddedBatchDatasetV2", batch_size, drop_remainder, padded, joiners, shapes, fills)

    def unbatch(self) -> Dataset:
        """Splits each element along its first axis."""
        specs = tensor_specs(self.element_spec, "unbatch")
        spec = packed(self.element_spec, [each.unbatched() for each in specs])
        functools.reduce(TensorShape.merge_with, [each.shape[:1] for each in specs])

        def opener(element: Element) -> Opener:
            return lambda: batches.rows(element, specs)

        def start(context: Context) -> Stream:
            return Interleaved(builtins.map(opener, self._open(context)))

        return self._then("UnbatchDataset", start, spec=spec)

    def window(self, size: Any, shift: Any = None, stride: Any = 1, drop_remainder: Any = False) -> Dataset:
        """Runs of `size` elements, `stride` apart, that start every `shift`. Each component becomes a dataset."""
        if any(isinstance(spec, TensorArraySpec) for spec in leaves(self.element_spec)):
            raise NotImplementedError("Dataset.window does not support elements that are TensorArrays")
        given = {"size": size, "shift": size if shift is None else shift, "stride": stride}

        def start(context: Context, *values: Any) -> Stream:
            size, shift, stride = builtins.map(positive, values, given)
            return streams.windows(self._open(context), size, shift, stride, values[-1])

        scalars = [*builtins.map(scalar, given.values(), given), scalar(drop_remainder, "drop_remainder", dtypes.bool)]
        return self._then("WindowDataset", start, *scalars, spec=mapped(DatasetSpec, self.element_spec))

    # Functions

    def map(self, map_func: Callable[..., Any], num_parallel_calls: Any = None) -> Dataset:
        """`map_func` of each element. With `num_parallel_calls`, threads work ahead, and the order is the same."""
        f = Function(map_func, self.element_spec, "map", gives_large_batches(self._recipe))
        calls = parallel_calls(num_parallel_calls)
        return self._then("MapDataset", lambda c: Mapped(self._open(c), f, c, calls), f, spec=f.specs)

    def filter(self, predicate: Callable[..., Any]) -> Dataset:
        f = predicate_of(predicate, self.element_spec, "filter", gives_large_batches(self._recipe))
        return self._then("FilterDataset", lambda c: filtered(self._open(c), f, c), f)

    map_with_legacy_function, filter_with_legacy_function = map, filter

    def flat_map(self, map_func: Callable[..., Any]) -> Dataset:
        """The elements of the dataset that `map_func` gives for each element, one dataset after another."""
        return self.interleave(map_func, 1)

    def interleave(
        self, map_func: Any, cycle_length: Any = AUTOTUNE, block_length: Any = 1, num_parallel_calls: Any = None
    ) -> Dataset:
        """`flat_map`, taking `block_length` elements from each of `cycle_length` datasets in turn."""
        f = Function(map_func, self.element_spec, "map")
        is_parallel = parallel_calls(num_parallel_calls) not in (None, 1)

        def start(context: Context, cycle: int, block: int) -> Stream:
            cycle = (os.cpu_count() or 1) if cycle == AUTOTUNE else positive(cycle, "cycle_length")
            return flat_mapped(self._open(context), f, context, cycle, positive(block, "block_length"), is_parallel)

        lengths = scalar(cycle_length, "cycle_length"), scalar(block_length, "block_length")
        return self._then("InterleaveDataset", start, f, *lengths, spec=inner_spec(f))

    def reduce(self, initial_state: Any, reduce_func: Callable[[Any, Any], Any]) -> Any:
        """The last of the states that `reduce_func(state, element)` gives."""
        initial, spec, f = self._with_state(initial_state, reduce_func, "reduce", lambda specs: specs)

        def start(context: Context) -> Stream:
            call, state = f.bound(context), context.component(initial)
            for element in streams.watched(self._open(context), 1):
                state = call([*state, *element])
            return iter([state])

        return iterators.first_element(self._then("ReduceDataset", start, initial, f, spec=spec))

    def _with_state(
        self, initial_state: Any, function: Callable[[Any, Any], Any], user: str, state_in: Callable[[Any], Any]
    ) -> tuple[list[Any], Any, Function]:
        """The components of the first state, the specs of any, and `function(state, element)`."""
        initial = mapped(_component, initial_state)
        spec, wider = None, mapped(spec_of, initial)
        while spec != wider:  # until the state's shapes are general enough to hold what the function makes of it
            f = Function(function, (spec := wider, self.element_spec), user)
            wider = widest(spec, state_in(f.specs), user)
        return components_of(initial), spec, f

    def apply(self, transformation_func: Callable[[Dataset], Dataset]) -> Dataset:
        return checked(transformation_func(self), "The result of `transformation_func`")

    # Speed

    def cache(self, filename: Any = "") -> Dataset:
        """Keeps the elements, once a pass has reached the end: in memory, or in files that begin with `filename`."""

        def start(context: Context, prefix: bytes) -> Stream:
            if not prefix:
                cache = context.kept(start, list)
                return Blocks(iter(cache[0])) if cache else streams.Cached(self._open(context), cache)
            from fuseflow.frontend.data.file_cache import cached_in_file

            if any(isinstance(spec, DatasetSpec) for spec in specs):
                raise invalid("Elements that are datasets cannot be cached in a file")
            return cached_in_file(lambda: self._open(context), os.fsdecode(prefix), specs)

        specs = component_specs(self.element_spec)
        filename = os.fspath(filename) if isinstance(filename, os.PathLike) else filename
        return self._then("CacheDataset", start, scalar(filename, "filename", dtypes.string))

    def prefetch(self, buffer_size: Any) -> Dataset:
        """Has a thread prepare so many elements ahead."""

        def start(context: Context, size: int) -> Stream:
            if size == 0:
                return self._open(context)
            size = AUTOTUNED_BUFFER if size == AUTOTUNE else positive(size, "buffer_size")
            if context.kept((start, has_effects), lambda: has_effects(self)):
                return Prefetched(self._open(context), size, context.resources)
            return PrefetchedIfUseful(self._open(context), size, context.resources, context.kept(start, Absences))

        return self._then(
            "PrefetchDataset", start, scalar(AUTOTUNE if buffer_size is None else buffer_size, "buffer_size")
        )

    # Options

    def with_options(self, options: Options) -> Dataset:
        """The same elements. The options hold for the whole of any pipeline that this is part of."""
        dataset = copy.copy(self)
        dataset._options = [self.options().merge(options)]
        return dataset

    def options(self) -> Options:
        """Those of this dataset and of all that it is made from, merged."""
        from fuseflow.frontend.data.options import Options

        return functools.reduce(Options.merge, self._options, Options())

    def _configured(self) -> Dataset:
        """What an iterator reads: the dataset with its options in force."""
        if not self._options:
            return self
        from fuseflow.frontend.data.options import configured

        return configured(self)

    make_one_shot_iterator = iterators.make_one_shot_iterator
    make_initializable_iterator = iterators.make_initializable_iterator


def _component(given: Any) -> Any:
    x = as_component(given)
    if isinstance(x, Tensor) and x.op.type == "Const" and first_tensor(given) is None:
        inner_ops.add(x.op)  # a file then holds the data only where the dataset needs it
    return x


def _row_spec(x: Any) -> Any:
    if not isinstance(x, list):
        return tensor_specs(spec_of(x), "from_tensor_slices")[0].unbatched()
    specs = [checked(dataset, "from_tensor_slices").element_spec for dataset in x]
    return DatasetSpec(functools.reduce(lambda a, b: widest(a, b, "from_tensor_slices"), specs))


export_names(__name__, "AUTOTUNE", "contrib.data", "data.experimental")
