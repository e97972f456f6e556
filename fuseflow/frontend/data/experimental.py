"""`tf.data.experimental` and `tf.contrib.data`. Most give a function for `Dataset.apply`.

The arguments that only ask for buffers or a looser order are hints.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.chunks.columns import Chunk, Listed
from fuseflow.frontend.data import batches, streams
from fuseflow.frontend.data.arguments import parallel_calls, positive, scalar, shape_tensor, static_shape
from fuseflow.frontend.data.chunked import Element, Stream
from fuseflow.frontend.data.dataset import Dataset
from fuseflow.frontend.data.functions import AUTOTUNE, Context, Function, Recipe
from fuseflow.frontend.data.iterators import first_element
from fuseflow.frontend.data.mapping import Mapped, flat_mapped, inner_spec, raise_it
from fuseflow.frontend.data.options import Options
from fuseflow.frontend.data.structure import DatasetSpec, leaves, packed, tensor_specs
from fuseflow.frontend.graph.building import renamed_argument
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor
from fuseflow.frontend.graph.device_spec import DeviceSpec
from fuseflow.frontend.graph.sparse_tensor import SparseTensorSpec
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant
from fuseflow.refusals import invalid

Transformation = Callable[[Dataset], Dataset]


@export("contrib.data.Counter", "data.experimental.Counter")
def Counter(start: Any = 0, step: Any = 1, dtype: Any = dtypes.int64) -> Dataset:
    """Numbers without end."""
    first, stride = convert_to_tensor(start, dtype), convert_to_tensor(step, dtype)
    numbers = Dataset.range(dtypes.int64.max)
    endless = Dataset(numbers.element_spec, Recipe("RepeatDataset", [numbers, scalar(-1, "count")]), numbers._open)
    return endless.map(lambda i: first + maths.cast(i, dtype) * stride)


def _fail_without_ending(error: errors.OpError) -> None:
    raise streams.early_end(error) if isinstance(error, errors.OutOfRangeError) else error


@export(
    "contrib.data.map_and_batch",
    "data.experimental.map_and_batch",
    "data.experimental.map_and_batch_with_legacy_function",
)
def map_and_batch(
    map_func: Callable[..., Any],
    batch_size: Any,
    num_parallel_batches: Any = None,
    drop_remainder: Any = False,
    num_parallel_calls: Any = None,
) -> Transformation:
    if num_parallel_batches is not None and num_parallel_calls is not None:
        raise ValueError("The `num_parallel_batches` and `num_parallel_calls` arguments are mutually exclusive.")
    calls = parallel_calls(num_parallel_calls if num_parallel_batches is None else AUTOTUNE)

    def transform(dataset: Dataset) -> Dataset:
        each = dataset.map(map_func)
        f, whole = each._recipe.inputs[1], each.batch(batch_size, drop_remainder)
        joiners, (_, size, drops) = batches.joiners_for(leaves(f.specs)), whole._recipe.inputs

        def start(context: Context, size: int, drops: bool) -> Stream:
            results = Mapped(dataset._open(context), f, context, calls, _fail_without_ending)
            return batches.Batched(results, positive(size, "batch_size"), drops, joiners, keeps_places=True)

        inputs = f, size, np.int64(AUTOTUNE), drops
        return dataset._then("MapAndBatchDataset", start, *inputs, spec=whole.element_spec, preserve_cardinality=True)

    return transform


@export("contrib.data.parallel_interleave", "data.experimental.parallel_interleave")
def parallel_interleave(
    map_func: Callable[..., Any],
    cycle_length: Any,
    block_length: Any = 1,
    sloppy: Any = False,
    buffer_output_elements: Any = None,
    prefetch_input_elements: Any = None,
) -> Transformation:
    return lambda dataset: dataset.interleave(map_func, cycle_length, block_length, AUTOTUNE)


@export("contrib.data.sloppy_interleave")
def sloppy_interleave(map_func: Callable[..., Any], cycle_length: Any, block_length: Any = 1) -> Transformation:
    return parallel_interleave(map_func, cycle_length, block_length)


@export("contrib.data.prefetch_to_device", "data.experimental.prefetch_to_device")
def prefetch_to_device(device: str, buffer_size: Any = None) -> Transformation:
    """`prefetch`. The elements wait on the host, and go to a device when a step uses them."""
    return lambda dataset: dataset.apply(copy_to_device(device)).prefetch(buffer_size)


@export("contrib.data.copy_to_device", "data.experimental.copy_to_device")
def copy_to_device(target_device: str, source_device: str = "/cpu:0") -> Transformation:
    """The same elements: they go to a device when a step uses them."""
    for name in (target_device, source_device):
        DeviceSpec.from_string(name)
    options = Options()
    options.experimental_optimization.apply_default_optimizations = False  # as in TensorFlow, whose orders show it
    return lambda dataset: dataset.with_options(options)


@export("contrib.data.dense_to_sparse_batch", "data.experimental.dense_to_sparse_batch")
def dense_to_sparse_batch(batch_size: Any, row_shape: Any) -> Transformation:
    """Batches tensors of different shapes as a SparseTensor. A size None or -1 in `row_shape` is the longest."""

    def transform(dataset: Dataset) -> Dataset:
        spec, *others = leaves(dataset.element_spec)
        if others or type(spec) is not TensorSpec:
            raise TypeError(f"dense_to_sparse_batch needs elements that are one tensor, not {dataset.element_spec}")
        shape = shape_tensor(row_shape)

        def start(context: Context, size: int) -> Stream:
            if (sizes := context.values[shape]).ndim != 1 or (sizes < -1).any():
                raise invalid(f"row_shape must be a vector of sizes or -1, not {sizes}")
            joiner = functools.partial(batches.stack_sparse, shape=sizes)
            return batches.Batched(dataset._open(context), positive(size, "batch_size"), False, [joiner])

        batch, size = SparseTensorSpec(static_shape(shape), spec.dtype).batched(None), scalar(batch_size, "batch_size")
        recipe = Recipe("DenseToSparseBatchDataset", [dataset, size, shape])
        return Dataset(batch, recipe, lambda context: start(context, int(context.values[size])))

    return transform


@export("contrib.data.sliding_window_batch")
def sliding_window_batch(
    window_size: Any, stride: Any = None, window_shift: Any = None, window_stride: Any = 1
) -> Transformation:
    """A batch of each whole window. `stride` is the old name of `window_shift`."""
    shift = renamed_argument("window_shift", window_shift, "stride", stride)
    given = {"window_size": window_size, "window_shift": 1 if shift is None else shift, "window_stride": window_stride}

    def transform(dataset: Dataset) -> Dataset:
        specs = tensor_specs(dataset.element_spec, "sliding_window_batch")
        joiners = batches.joiners_for(specs)

        def joined(window: Element) -> Element:
            return [join(Listed([x for [x] in column()])) for join, column in zip(joiners, window)]

        def start(context: Context, *values: int) -> Stream:
            size, shift, stride = map(positive, values, given)
            return map(joined, streams.windows(dataset._open(context), size, shift, stride, True))

        spec = packed(dataset.element_spec, [each.batched(None) for each in specs])
        return dataset._then("SlidingWindowDataset", start, *map(scalar, given.values(), given), spec=spec)

    return transform


@export("contrib.data.assert_element_shape")
def assert_element_shape(expected_shapes: Any) -> Transformation:
    """Gives the components these shapes, and checks each element against them."""

    def transform(dataset: Dataset) -> Dataset:
        shapes = leaves(expected_shapes, dataset.element_spec)

        def check(*element: Any) -> Any:
            return packed(dataset.element_spec, map(arrays.ensure_shape, leaves(element), shapes))

        return dataset.map(check)

    return transform


@export("contrib.data.shuffle_and_repeat", "data.experimental.shuffle_and_repeat")
def shuffle_and_repeat(buffer_size: Any, count: Any = None, seed: Any = None) -> Transformation:
    return lambda dataset: dataset.shuffle(buffer_size, seed)._repeated(count, True)


@export("contrib.data.batch_and_drop_remainder")
def batch_and_drop_remainder(batch_size: Any) -> Transformation:
    return lambda dataset: dataset.batch(batch_size, True)


@export("contrib.data.padded_batch_and_drop_remainder")
def padded_batch_and_drop_remainder(batch_size: Any, padded_shapes: Any, padding_values: Any = None) -> Transformation:
    return lambda dataset: dataset.padded_batch(batch_size, padded_shapes, padding_values, True)


@export("contrib.data.unbatch", "data.experimental.unbatch")
def unbatch() -> Transformation:
    return Dataset.unbatch


@export("contrib.data.enumerate_dataset", "data.experimental.enumerate_dataset")
def enumerate_dataset(start: Any = 0) -> Transformation:
    return lambda dataset: dataset.enumerate(start)


@export("contrib.data.ignore_errors", "data.experimental.ignore_errors")
def ignore_errors() -> Transformation:
    """Leaves out the elements that raise an error."""
    return lambda source: source._then(
        "IgnoreErrorsDataset", lambda context: streams.WithoutErrors(source._open(context))
    )


@export("contrib.data.scan", "data.experimental.scan")
def scan(initial_state: Any, scan_func: Callable[[Any, Any], Any]) -> Transformation:
    """`map` with a state: `scan_func(state, element)` gives the next state and an element."""

    def state_in(specs: Any) -> Any:
        if not isinstance(specs, tuple) or len(specs) != 2:
            raise TypeError("The scan function must return a pair comprising the new state and the output value.")
        return specs[0]

    def transform(dataset: Dataset) -> Dataset:
        initial, _, f = dataset._with_state(initial_state, scan_func, "scan", state_in)

        def start(context: Context) -> Stream:
            call, state = f.bound(context), context.component(initial)

            def advance(element: Element) -> Element:
                try:
                    results = call([*state, *element])
                except errors.OutOfRangeError as error:
                    raise streams.early_end(error) from None
                state[:] = results[: len(state)]
                return results[len(state) :]

            return streams.applied(dataset._open(context), advance)

        return dataset._then("ScanDataset", start, initial, f, spec=f.specs[1], preserve_cardinality=True)

    return transform


@export("contrib.data.get_single_element", "data.experimental.get_single_element")
def get_single_element(dataset: Dataset) -> Any:
    """The one element of a dataset, as tensors."""

    def start(context: Context) -> Stream:
        if len(found := list(streams.Sliced(dataset._open(context), 0, 2))) != 1:
            raise invalid("Dataset had more than one element." if found else "Dataset was empty.")
        return iter(found)

    return first_element(dataset._then("DatasetToSingleElement", start))


def _with_keys(elements: Chunk, keys: Chunk) -> Chunk:
    return Chunk(elements.size, [*elements.columns, *keys.columns])


@export("contrib.data.group_by_window", "data.experimental.group_by_window")
def group_by_window(
    key_func: Callable[..., Any],
    reduce_func: Callable[[Tensor, Dataset], Dataset],
    window_size: Any = None,
    window_size_func: Callable[[Tensor], Any] | None = None,
) -> Transformation:
    """Gathers elements that have one key, and gives those of `reduce_func(key, window)` as each window fills up."""
    if (window_size is None) == (window_size_func is None):
        raise ValueError("Must pass either window_size or window_size_func.")
    key_spec = TensorSpec(TensorShape([]), dtypes.int64)

    def transform(dataset: Dataset) -> Dataset:
        keys = Function(lambda *x: scalar(key_func(*x), "key"), dataset.element_spec, "group_by_window")
        size_func = window_size_func or (lambda key: window_size)
        sizes = Function(lambda key: scalar(size_func(key), "window_size"), key_spec, "group_by_window")
        reduced = Function(reduce_func, (key_spec, DatasetSpec(dataset.element_spec)), "group_by_window")

        def start(context: Context) -> Stream:
            size_of = sizes.bound(context)
            size = functools.cache(lambda key: positive(size_of([np.array(key, np.int64)])[0], "window_size"))
            keyed = Mapped(dataset._open(context), keys, context, None, raise_it, _with_keys)
            return flat_mapped(streams.grouped(keyed, size), reduced, context)

        return dataset._then("GroupByWindowDataset", start, keys, reduced, sizes, spec=inner_spec(reduced))

    return transform


@export("contrib.data.bucket_by_sequence_length", "data.experimental.bucket_by_sequence_length")
def bucket_by_sequence_length(
    element_length_func: Callable[..., Any],
    bucket_boundaries: Sequence[int],
    bucket_batch_sizes: Sequence[int],
    padded_shapes: Any = None,
    padding_values: Any = None,
    pad_to_bucket_boundary: bool = False,
    no_padding: bool = False,
    drop_remainder: Any = False,
) -> Transformation:
    """Padded batches of elements whose lengths lie between the same two boundaries."""
    if len(bucket_batch_sizes) != len(bucket_boundaries) + 1:
        raise ValueError("len(bucket_batch_sizes) must equal len(bucket_boundaries) + 1")

    def bucket_of(*element: Any) -> Tensor:
        length = maths.cast(element_length_func(*element), dtypes.int64)
        return maths.reduce_sum(maths.cast(constant(bucket_boundaries, dtypes.int64) <= length, dtypes.int64))

    def size_of(bucket: Tensor) -> Tensor:
        return arrays.gather(constant(bucket_batch_sizes, dtypes.int64), bucket)

    def batches(bucket: Tensor, window: Dataset) -> Dataset:
        if no_padding:
            return window.batch(size_of(bucket), drop_remainder)
        shapes = window.output_shapes if padded_shapes is None else padded_shapes
        if pad_to_bucket_boundary:
            longest = arrays.gather(constant(bucket_boundaries, dtypes.int64), bucket, name="bucket_boundary") - 1
            given = leaves(shapes, window.element_spec)
            filled = [x if first_tensor(x) is not None else _filled(TensorShape(x), longest) for x in given]
            shapes = packed(window.element_spec, filled)
        return window.padded_batch(size_of(bucket), shapes, padding_values, drop_remainder)

    return group_by_window(bucket_of, batches, window_size_func=size_of)


def _filled(shape: TensorShape, longest: Tensor) -> list[Any]:
    return [longest if size is None else size for size in shape.as_list()]
