"""Input functions over arrays and data frames in memory."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export


def _rows(count: int, batch_size: int, epochs: int | None, random: Any) -> Iterator[np.ndarray]:
    """The rows of each batch. Batches run on from one epoch into the next, so only the last may be short."""
    waiting = np.arange(0)
    for _ in (itertools.count() if epochs is None else range(epochs)) if count else ():
        waiting = np.append(waiting, random.permutation(count) if random else np.arange(count))
        whole = len(waiting) - len(waiting) % batch_size
        yield from waiting[:whole].reshape(-1, batch_size)
        waiting = waiting[whole:]
    if len(waiting):
        yield waiting


def _batches(arrays: Sequence[np.ndarray], batch_size: int, epochs: int | None, shuffle: bool) -> list[Any]:
    """The arrays stay outside the graph, which is saved with each checkpoint. A graph's seed fixes their order."""
    if len({len(array) for array in arrays}) > 1:
        raise ValueError(f"The features and labels must have as many rows, not {[len(array) for array in arrays]}")
    seed = tf.get_default_graph().seed

    def generate() -> Iterator[tuple[np.ndarray, ...]]:
        random = np.random.default_rng(None if seed is None else seed % 2**64) if shuffle else None
        return (tuple(array[rows] for array in arrays) for rows in _rows(len(arrays[0]), batch_size, epochs, random))

    size = batch_size if epochs is None else None
    dtypes, shapes = zip(*((tf.as_dtype(x.dtype), tf.TensorShape([size, *x.shape[1:]])) for x in arrays))
    return list(tf.data.Dataset.from_generator(generate, dtypes, shapes).make_one_shot_iterator().get_next())


def _check_shuffle(shuffle: Any) -> None:
    if not isinstance(shuffle, bool):
        raise ValueError(f"shuffle must be given, as True or False, and not as {shuffle!r}")


def _arrays_in(given: Any, what: str) -> list[np.ndarray]:
    if isinstance(given, Mapping) and not given:
        raise ValueError(f"{what} must not be an empty dictionary")
    return [np.asarray(array) for array in (given.values() if isinstance(given, Mapping) else [given])]


def _like(given: Any, tensors: Sequence[Any]) -> Any:
    return dict(zip(given, tensors)) if isinstance(given, Mapping) else tensors[0]


def _inputs(x: Any, y: Any, batch_size: int, epochs: int | None, shuffle: bool) -> Any:
    if not isinstance(x, Mapping | np.ndarray):
        raise TypeError(f"x must be an array or a dictionary of arrays, not a {type(x).__name__}")
    features, labels = _arrays_in(x, "x"), [] if y is None else _arrays_in(y, "y")
    tensors = _batches(features + labels, batch_size, epochs, shuffle)
    return _like(x, tensors) if y is None else (_like(x, tensors), _like(y, tensors[len(features) :]))


@export("estimator.inputs.numpy_input_fn")
def numpy_input_fn(
    x: Any,
    y: Any = None,
    batch_size: int = 128,
    num_epochs: int | None = 1,
    shuffle: Any = None,
    queue_capacity: int = 1000,
    num_threads: int = 1,
) -> Callable[[], Any]:
    """Batches of `x`, or of `x` and `y`: each an array or a dictionary of them. The last two arguments are hints."""
    _check_shuffle(shuffle)
    return lambda: _inputs(x, y, batch_size, num_epochs, shuffle)


@export("estimator.inputs.pandas_input_fn")
def pandas_input_fn(
    x: Any,
    y: Any = None,
    batch_size: int = 128,
    num_epochs: int | None = 1,
    shuffle: Any = None,
    queue_capacity: int = 1000,
    num_threads: int = 1,
    target_column: str = "target",
) -> Callable[[], Any]:
    """The same for a DataFrame, whose labels are a Series or another DataFrame with the same index."""
    _check_shuffle(shuffle)
    if y is not None and target_column in x:
        raise ValueError(f"x has a column {target_column}, which is the target_column. Choose another")
    if y is not None and not np.array_equal(x.index, y.index):
        raise ValueError("x and y must have the same index")

    def arrays_of(frame: Any) -> Any:
        return {key: np.array(frame[key]) for key in frame.columns} if hasattr(frame, "columns") else np.array(frame)

    features, labels = arrays_of(x), None if y is None else arrays_of(y)
    return lambda: _inputs(features, labels, batch_size, num_epochs, shuffle)
