"""Where an epoch's batches come from: arrays, a dataset, or Python."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

import fuseflow as tf
from fuseflow.libraries.keras.backend.graph_state import is_symbolic
from fuseflow.libraries.keras.backend.sessions import session_for
from fuseflow.libraries.keras.engine.structures import leaves
from fuseflow.libraries.keras.training.batches import Batch, as_batch, length_of, warn_of_unused_class_weight
from fuseflow.libraries.keras.training.enqueuers import GeneratorEnqueuer, OrderedEnqueuer, is_sequence
from fuseflow.libraries.keras.training.steps import PREDICT, TEST, TRAIN, Step, check_compiled

DEFAULT_BATCH_SIZE = 32

_log = logging.getLogger("fuseflow")

Ready = tuple[Step, list[Any], int]  # a function, the values for it, and the size that callbacks are told


class Prefetch(NamedTuple):
    """How Python's batches are made ahead of their use. With no workers they are not."""

    max_queue_size: int = 10
    workers: int = 1
    use_multiprocessing: bool = False


class Source:
    """`samples` is the number of rows if progress is counted in those. Otherwise it is counted in `steps`, if known."""

    samples: int | None = None
    steps: int | None = None
    batch_size: int | None = None
    is_announced = True  # whether `fit` says how much data there is
    is_exhausted = False

    def epoch(self) -> Iterator[Ready]:
        raise NotImplementedError

    def close(self) -> None:
        """Stops what works ahead."""


class Arrays(Source):
    def __init__(self, function: Step, values: list[Any], batch_size: int, shuffle: Any = False) -> None:
        self._function, self._values, self._shuffle = function, values, shuffle
        self.samples: int = length_of(values[0]) or 0
        self.batch_size: int = batch_size
        if not self.samples:
            raise ValueError("Empty data: the arrays have no rows")

    def _order(self) -> np.ndarray:
        order = np.arange(self.samples)
        if self._shuffle == "batch":  # whole batches change places, since HDF5 reads rows only in order
            np.random.shuffle(order[: self.samples - self.samples % self.batch_size].reshape(-1, self.batch_size))
        else:
            np.random.shuffle(order)
        return order

    def epoch(self) -> Iterator[Ready]:
        function, values, size, count = self._function, self._values, self.batch_size, self.samples
        order = self._order() if self._shuffle else None
        for start in range(0, count, size):
            rows = slice(start, min(start + size, count)) if order is None else order[start : start + size]
            yield function, [_rows(x, rows) for x in values], min(size, count - start)


def _rows(data: Any, rows: Any) -> Any:
    if type(data) is np.ndarray:
        return data[rows] if type(rows) is slice else data.take(rows, 0)
    try:
        return data[rows if type(rows) is slice else rows.tolist()]
    except TypeError as error:
        raise TypeError(f'Cannot take a batch of {type(data).__name__}. For HDF5, pass shuffle="batch"') from error


class Repeated(Source):
    """The same values for each step: tensors, nothing at all, or as in TensorFlow 1.15, the whole of arrays."""

    def __init__(self, function: Step, values: list[Any], steps: int, batch_size: int | None) -> None:
        self._ready, self.batch_size = (function, values, 1), batch_size
        self.steps: int = steps

    def epoch(self) -> Iterator[Ready]:
        return itertools.repeat(self._ready, self.steps)


class _Streamed(Source):
    """Without a stated number of steps, an epoch is all that there is."""

    _is_strict = True

    def __init__(self, model: Any, mode: str, steps: int | None, class_weight: Any) -> None:
        self._model, self._mode, self._class_weight = model, mode, class_weight
        self.steps, self._is_stated = steps, steps is not None

    def _items(self) -> Iterator[Any]:
        """What the next epoch draws on."""
        raise NotImplementedError

    def _size(self, values: list[Any]) -> int:
        return 1

    def _as_batch(self, item: Any) -> Batch:
        return as_batch(item, self._mode != PREDICT)

    def first(self) -> Batch:
        return self._as_batch(next(self._items()))

    def epoch(self) -> Iterator[Ready]:
        bind, count = self._model._steps.bind, 0
        for item in itertools.islice(self._items(), self.steps if self._is_stated else None):
            function, values = bind(self._mode, self._as_batch(item), self._class_weight, self._is_strict)
            count += 1
            yield function, values, self._size(values)
        if not self._is_stated:
            self.steps = count
        elif count != self.steps:
            self.is_exhausted = True
            _log.warning("The data ran out after %d of %d steps. A dataset may need `repeat()`", count, self.steps)


class FromDataset(_Streamed):
    """Training goes on where the last epoch ended, if the steps are stated. Otherwise each epoch starts again."""

    _is_strict = False  # TensorFlow does not check the shapes of a dataset's targets

    def __init__(self, model: Any, mode: str, data: Any, steps: int | None, class_weight: Any) -> None:
        super().__init__(model, mode, steps, class_weight)
        self._start, self._is_started, self._graph = None, False, _graph_of(model)
        with self._graph.as_default():
            if isinstance(data, tf.data.Dataset):
                self._start, self._next, size = _reader_of(data)
                if steps is None:
                    self.steps = _count(session_for(self._graph).run(size))
            else:
                self._next = vars(data).get("_keras_next") or vars(data).setdefault("_keras_next", [data.get_next()])
        model._steps.trace_for(self._as_batch(self._next[0]).x)

    def _as_batch(self, item: Any) -> Batch:
        return as_batch(item, False)

    def _items(self) -> Iterator[Any]:
        session = session_for(self._graph)
        if self._start is not None and not (self._is_started and self._is_stated and self._mode == TRAIN):
            session.run(self._start)
        self._is_started = True
        while True:
            try:
                yield session.run(self._next[0])
            except tf.errors.OutOfRangeError:
                return


def _graph_of(model: Any) -> tf.Graph:
    return model._steps.trace(TEST).graph if model._is_graph_network else tf.get_default_graph()


def _reader_of(dataset: Any) -> tuple[Any, list[Any], Any]:
    """The op that starts it, its next element, and its size. Training and validation each need their own."""
    iterator = tf.data.make_initializable_iterator(dataset)
    return iterator.initializer, [iterator.get_next()], tf.data.experimental.cardinality(dataset)


def _count(cardinality: int) -> int | None:
    if cardinality == tf.data.experimental.INFINITE_CARDINALITY:
        raise ValueError("A dataset that repeats for ever needs `steps_per_epoch`, `validation_steps` or `steps`")
    return None if cardinality < 0 else int(cardinality)


class FromPython(_Streamed):
    """A generator or a Sequence, which goes on where the last epoch ended."""

    is_announced = False
    follower: Arrays | None = None  # those of validation, which go in batches like the latest of these

    def __init__(
        self, model: Any, mode: str, data: Any, steps: int | None, class_weight: Any, shuffle: Any, prefetch: Prefetch
    ) -> None:
        super().__init__(model, mode, len(data) if steps is None and is_sequence(data) else steps, class_weight)
        if self.steps is None and mode == TRAIN:
            raise ValueError("Training on a generator needs `steps_per_epoch`")
        self._prefetch, self._stream = prefetch, iter(())
        processes = prefetch.use_multiprocessing
        self._enqueuer = (
            OrderedEnqueuer(data, processes, shuffle) if is_sequence(data) else GeneratorEnqueuer(data, processes)
        )

    def _items(self) -> Iterator[Any]:
        if not self._enqueuer.is_running():
            self._enqueuer.start(self._prefetch.workers, self._prefetch.max_queue_size)
            self._stream = self._enqueuer.get()
        return self._stream

    def _size(self, values: list[Any]) -> int:
        size = (length_of(values[0]) if values else None) or 1
        if self.follower is not None:
            self.follower.batch_size = size
        return size

    def close(self) -> None:
        self._enqueuer.stop()


def _is_python(data: Any) -> bool:
    return not isinstance(data, tf.data.Iterator) and (is_sequence(data) or hasattr(data, "__next__"))


def _gives_batches(data: Any) -> bool:
    return _is_python(data) or isinstance(data, tf.data.Dataset | tf.data.Iterator)


def _batch_size(model: Any, given: int | None) -> int | None:
    """That of the model's input, if it has one."""
    inputs = model.inputs if model._is_graph_network else ()
    fixed = inputs[0].shape[:1].num_elements() if inputs else None
    if given is not None and given <= 0:
        raise ValueError(f"`batch_size` must be positive, but is {given}")
    if None not in (fixed, given) and fixed != given:
        raise ValueError(f"The `batch_size` {given} is incompatible with that of the model's input, {fixed}")
    return fixed or given


def source_of(
    model: Any,
    mode: str,
    data: Batch,
    batch_size: int | None = None,
    steps: Any = None,
    shuffle: Any = False,
    class_weight: Any = None,
    prefetch: Prefetch = Prefetch(),  # noqa: B008
) -> Any:
    steps = None if steps is None else int(np.ceil(steps))  # programs divide the rows by the batch's size
    if mode != PREDICT:
        check_compiled(model)
    if _gives_batches(data.x):
        if data.y is not None or data.sample_weight is not None or batch_size is not None:
            raise ValueError(
                "A dataset, iterator, Sequence or generator gives whole batches with their targets, so `y`, "
                "`sample_weight` and `batch_size` must be None"
            )
        if _is_python(data.x):
            return FromPython(model, mode, data.x, steps, class_weight, shuffle, prefetch)
        return FromDataset(model, mode, data.x, steps, class_weight)
    function, values = model._steps.bind(mode, data, class_weight)
    batch_size = _batch_size(model, batch_size)
    if steps is not None:
        return Repeated(function, values, steps, batch_size)
    if not values or any(map(is_symbolic, values)):
        raise ValueError("Data that is in tensors needs `steps_per_epoch`, `validation_steps` or `steps`")
    if any(isinstance(value, tf.SparseTensorValue) for value in values):
        return Repeated(function, values, 1, None)
    source = Arrays(function, values, batch_size or DEFAULT_BATCH_SIZE, shuffle)
    if model.stateful and source.samples % source.batch_size and model.inputs[0].shape[0].value:
        raise ValueError(
            f"A stateful model needs a number of samples that its batch size {source.batch_size} divides, but got "
            f"{source.samples}"
        )
    return source


def training_sources(
    model: Any, data: Batch, validation_data: Any, fraction: float, validation_steps: int | None, **options: Any
) -> tuple[Source, Source | None]:
    """Those of training and of validation. `options` are those of `source_of`.

    TensorFlow 1.15 shuffles the arrays of validation too, so the later epochs of a seeded program depend on that.
    """
    warn_of_unused_class_weight(options["class_weight"])
    training = source_of(model, TRAIN, data, **options)
    if isinstance(validation_data, list | tuple) and len(validation_data):
        if len(validation_data) not in (2, 3):
            raise ValueError(f"`validation_data` must have 2 or 3 items, but it has {len(validation_data)}")
        # After a generator, TensorFlow takes arrays in batches, whatever the steps.
        ignores_steps = isinstance(training, FromPython) and not any(map(is_symbolic, leaves(validation_data)))
        steps = None if ignores_steps else validation_steps
        is_mixed = isinstance(training, Arrays | Repeated) and type(leaves(validation_data)[0]) is np.ndarray
        validation = source_of(model, TEST, Batch(*validation_data), training.batch_size, steps, is_mixed)
        if isinstance(training, FromPython) and isinstance(validation, Arrays):
            training.follower = validation
        return training, validation
    if validation_data is not None and not isinstance(validation_data, list | tuple):
        return training, source_of(
            model, TEST, Batch(validation_data), None, validation_steps, prefetch=options["prefetch"]
        )
    if fraction and 0 < fraction < 1:
        return _split(model, data, fraction, validation_steps, options)
    return training, None


def _split(
    model: Any, data: Batch, fraction: float, steps: int | None, options: dict[str, Any]
) -> tuple[Source, Source]:
    """The last rows validate, with their class weights too."""
    if _gives_batches(data.x):
        raise ValueError("`validation_split` works only on arrays")
    (train, values), (test, _) = (model._steps.bind(mode, data, options["class_weight"]) for mode in (TRAIN, TEST))
    if not values or any(map(is_symbolic, values)):
        raise ValueError("`validation_split` works only on arrays")
    end, size = int((length_of(values[0]) or 0) * (1 - fraction)), _batch_size(model, options["batch_size"])

    def source(function: Step, rows: slice, steps: int | None, shuffle: Any) -> Source:
        part = [x[rows] for x in values]
        if steps is None:
            return Arrays(function, part, size or DEFAULT_BATCH_SIZE, shuffle)
        return Repeated(function, part, steps, size)

    training = source(train, slice(end), options["steps"], options["shuffle"])
    return training, source(test, slice(end, None), steps, type(values[0]) is np.ndarray)
