"""Batches that Python makes, and the threads or processes that make them ahead of their use."""

from __future__ import annotations

import inspect
import itertools
import multiprocessing
import random
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any

import numpy as np

from fuseflow.exports import export


@export("keras.utils.Sequence")
class Sequence:
    """Batches by their index. Unlike a generator's, they can be shuffled, and shared out among workers."""

    def __getitem__(self, index: int) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define __getitem__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} does not define __len__")

    def on_epoch_end(self) -> None:
        """Called after each pass over the batches."""

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))


def is_sequence(data: Any) -> bool:
    """Those of Keras 2 and of Keras-Preprocessing have other bases."""
    return isinstance(data, Sequence) or all(hasattr(data, name) for name in ("on_epoch_end", "__getitem__", "__len__"))


_forked: Any = None  # in a worker process, its own copy of the data


def _start_worker(data: Any, seed: int | None) -> None:
    global _forked
    _forked = data
    if seed is not None:
        np.random.seed((seed + (multiprocessing.current_process().pid or 0)) % 2**32)


def _forked_item(index: int) -> Any:
    return _forked[index]


def _forked_next() -> list[Any]:
    return list(itertools.islice(_forked, 1))


_started: weakref.WeakSet[SequenceEnqueuer] = weakref.WeakSet()


@export("keras.experimental.terminate_keras_multiprocessing_pools")
def terminate_keras_multiprocessing_pools(grace_period: float = 0.1, use_sigkill: bool = False) -> list[str]:
    """Stops every enqueuer that has processes, each after its batch, and gives no errors. The arguments are hints."""
    for enqueuer in list(_started):
        if enqueuer._forks:
            enqueuer.stop()
    return []


@export("keras.utils.SequenceEnqueuer")
class SequenceEnqueuer:
    """After `start`, `get` gives the batches in order, while workers make the next ones."""

    random_seed: int | None = None

    def __init__(self, sequence: Any, use_multiprocessing: bool = False) -> None:
        self.sequence, self.use_multiprocessing = sequence, use_multiprocessing
        self.workers, self._ahead, self._is_running = 0, 1, False
        self._pool: Executor | None = None

    def is_running(self) -> bool:
        return self._is_running

    def start(self, workers: int = 1, max_queue_size: int = 10) -> None:
        """With no workers, each batch is made when it is asked for."""
        self.workers, self._ahead, self._is_running = workers, max(1, max_queue_size), True
        _started.add(self)

    def stop(self, timeout: float | None = None) -> None:
        """Ends the workers. Those that are threads finish their batches first, unless there is a `timeout`."""
        self._is_running = False
        self._close_pool(wait=timeout is None)

    def get(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} does not define get")

    def _close_pool(self, wait: bool = True) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.shutdown(wait, cancel_futures=True)

    def _results(self, calls: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
        """What each call of a function on its arguments gives."""
        if not self.workers:
            yield from (function(*arguments) for function, *arguments in calls)
            return
        if self._pool is None and self._forks:
            context, arguments = multiprocessing.get_context("fork"), (self.sequence, self.random_seed)
            self._pool = ProcessPoolExecutor(self.workers, context, _start_worker, arguments)
        pool = self._pool = self._pool or ThreadPoolExecutor(self.workers, "keras-batches")
        remaining, pending = iter(calls), deque[Future[Any]]()
        while self._is_running:
            pending.extend(pool.submit(*call) for call in itertools.islice(remaining, self._ahead - len(pending)))
            if not pending:
                return
            yield pending.popleft().result()

    @property
    def _forks(self) -> bool:
        return bool(self.use_multiprocessing and self.workers and "fork" in multiprocessing.get_all_start_methods())


@export("keras.utils.OrderedEnqueuer")
class OrderedEnqueuer(SequenceEnqueuer):
    """Goes through a Sequence again and again, and tells it of the end of each pass."""

    def __init__(self, sequence: Any, use_multiprocessing: bool = False, shuffle: bool = False) -> None:
        super().__init__(sequence, use_multiprocessing)
        self.shuffle = shuffle

    def get(self) -> Iterator[Any]:
        while self._is_running and (order := list(range(len(self.sequence)))):
            if self.shuffle:
                random.shuffle(order)
            fetch = _forked_item if self._forks else self.sequence.__getitem__
            for count, item in enumerate(self._results((fetch, index) for index in order), 1):
                if count == len(order):
                    if self._forks:  # the next pass needs new copies, which have seen the change
                        self._close_pool()
                    self.sequence.on_epoch_end()
                yield item


@export("keras.utils.GeneratorEnqueuer")
class GeneratorEnqueuer(SequenceEnqueuer):
    """Goes through a generator. Each process has a copy of it, so several may give the same batches."""

    def __init__(self, sequence: Any, use_multiprocessing: bool = False, random_seed: int | None = None) -> None:
        super().__init__(sequence, use_multiprocessing)
        self.random_seed = random_seed
        self._lock = threading.Lock() if inspect.isgenerator(sequence) else nullcontext()

    def _next(self) -> list[Any]:
        with self._lock:
            try:
                return [next(self.sequence)]
            except StopIteration:
                return []

    def get(self) -> Iterator[Any]:
        misses = 0  # another worker may have got the last batch for a later place in the queue
        for found in self._results(itertools.repeat((_forked_next if self._forks else self._next,))):
            misses = 0 if found else misses + 1
            if misses >= (self._ahead if self.workers > 1 else 1):
                return
            yield from found
