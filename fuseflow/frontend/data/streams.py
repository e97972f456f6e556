"""The transformations of streams of elements.

An error in one element does not end a stream: the next request gets the next element. So those that read another
stream are not generators, which die of any exception, but functions that `iter` calls until they give None.

A request may go through any number of elements, so each source is `watched`. One that times out loses none of them.
"""

from __future__ import annotations

import itertools
import operator
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.frontend.data.functions import Element, Stream
from fuseflow.frontend.graph.composites import CompositeSpec
from fuseflow.frontend.graph.sparse_tensor import SparseTensorValue
from fuseflow.frontend.inputs.buffers import Buffer
from fuseflow.frontend.inputs.handles import invalid, padded_stack
from fuseflow.frontend.lowering.resources import Resources
from fuseflow.ir import deadlines

Opener = Callable[[], Stream]

CHEAP_ELEMENTS = 64  # so many rows or numbers share one look at the clock, which costs as much as one of them


def stream_of(step: Callable[[], Element | None]) -> Stream:
    return iter(step, None)


class _Asker(threading.local):
    resources: Resources | None = None


_asker = _Asker()


def for_session(resources: Resources, function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function that takes from streams. Those of a shared iterator outlive the session that started them."""
    outer, _asker.resources = _asker.resources, resources
    try:
        return function(*arguments)
    finally:
        _asker.resources = outer


def _check_running() -> None:
    if _asker.resources is not None:
        _asker.resources.check_open()
    deadlines.check_deadline()


def watched(source: Stream, period: int = CHEAP_ELEMENTS) -> Stream:
    """Raises in place of giving an element, once the run's time is up or its session has closed."""
    checks: Iterator[Callable[[], Any]] = itertools.cycle([_check_running, *[int] * (period - 1)])
    return map(operator.itemgetter(1), zip(map(operator.call, checks), source))


def applied(source: Stream, function: Callable[[Element], Any]) -> Iterator[Any]:
    """`function` of each element. A call that timed out is made again by the next request."""
    interrupted: list[Element] = []

    def step() -> Any:
        _check_running()
        element = interrupted.pop() if interrupted else next(source)
        try:
            return function(element)
        except errors.DeadlineExceededError:
            interrupted.append(element)
            raise

    return stream_of(step)


def mapped(source: Stream, function: Callable[[Element], Element]) -> Stream:
    def call(element: Element) -> Element | None:
        try:
            return function(element)
        except errors.OutOfRangeError:
            return None

    return applied(source, call)


def early_end(error: errors.OutOfRangeError) -> errors.OpError:
    """For the functions that must give one element for each."""
    return invalid(f"The function raised OutOfRangeError, which may not end this dataset: {error.message}")


def mapped_in_batches(
    source: Stream, function: Callable[[Element], Element], size: int, drops: bool, joiners: Sequence[Any]
) -> Stream:
    """Unlike `batched` of `mapped`, an error takes the place of its whole batch, so the later ones keep theirs."""
    pending: list[Any] = []
    failures: list[errors.OpError] = []

    def call(element: Element) -> Any:
        try:
            return function(element)
        except (errors.CancelledError, errors.DeadlineExceededError):
            raise
        except errors.OpError as error:
            failures.append(early_end(error) if isinstance(error, errors.OutOfRangeError) else error)
            return ()

    results = applied(source, call)

    def step() -> Element | None:
        group = _gathered(results, pending, size)
        if failures:
            first, failures[:] = failures[0], []
            raise first
        if not group or (drops and len(group) < size):
            return None
        return [join(parts) for join, parts in zip(joiners, zip(*group))]

    return stream_of(step)


def _gathered(source: Iterator[Any], group: list[Any], size: int) -> list[Any]:
    """The next `size` items. After a timeout `group` keeps those found so far; any other error spoils them."""
    try:
        group.extend(itertools.islice(source, size - len(group)))
    except errors.DeadlineExceededError:
        raise
    except BaseException:
        group.clear()
        raise
    found, group[:] = group[:], []
    return found


def zipped(sources: Sequence[Stream]) -> Stream:
    group: list[Element] = []

    def step() -> Element | None:
        parts = _gathered(map(next, sources[len(group) :]), group, len(sources))
        return [x for part in parts for x in part] if len(parts) == len(sources) else None

    return stream_of(step)


def repeated(start: Opener, count: int) -> Stream:
    """A negative count means for ever, unless a pass is empty."""
    current, left, is_fresh = start(), count, True

    def step() -> Element | None:
        nonlocal current, left, is_fresh
        while left:
            if (element := next(current, None)) is not None:
                is_fresh = False
                return element
            _check_running()
            left = 0 if is_fresh and left < 0 else left - 1
            if left:
                current, is_fresh = start(), True
        return None

    return stream_of(step)


def sliced(source: Stream, first: int, end: float, stride: int = 1) -> Stream:
    position = 0

    def step() -> Element | None:
        nonlocal position
        while position < end:
            element, position = next(source), position + 1
            if position > first and (position - 1 - first) % stride == 0:
                return element
        return None

    return stream_of(step)


def shuffled(source: Stream, size: int, words: Iterator[int]) -> Stream:
    """Draws from a buffer of the next `size` elements, as TensorFlow does for the same random words."""
    buffer: dict[int, Element] = {}
    first = 0

    def step() -> Element | None:
        nonlocal first
        while len(buffer) < size and (element := next(source, None)) is not None:
            buffer[first + len(buffer)] = element
        if not buffer:
            return None
        chosen = first + next(words) % len(buffer)
        buffer[chosen], buffer[first] = buffer[first], buffer[chosen]
        first += 1
        return buffer.pop(first - 1)

    return stream_of(step)


def batched(source: Stream, size: int, drops: bool, joiners: Sequence[Callable[[Any], Any]]) -> Stream:
    pending: list[Element] = []

    def step() -> Element | None:
        group = _gathered(source, pending, size)
        if not group or (drops and len(group) < size):
            return None
        return [join(parts) for join, parts in zip(joiners, zip(*group))]

    return stream_of(step)


def joiners_for(specs: Sequence[Any]) -> list[Callable[[Any], Any]]:
    return [spec.stack if isinstance(spec, CompositeSpec) else stack for spec in specs]


def stack(parts: Sequence[np.ndarray]) -> np.ndarray:
    if len(shapes := dict.fromkeys(part.shape for part in parts)) > 1:
        raise invalid(f"Cannot batch tensors with different shapes: {' and '.join(str(list(x)) for x in shapes)}")
    return np.stack(parts) if parts[0].dtype == object else np.array(parts)


def stack_padded(parts: Sequence[np.ndarray], shape: np.ndarray, padding: np.ndarray) -> np.ndarray:
    sizes = [None if size < 0 else size for size in shape.tolist()]
    for part in parts:
        if part.ndim != len(sizes):
            raise invalid(f"an element of shape {list(part.shape)} cannot be padded to the shape {sizes}")
        if any(size is not None and size < own for size, own in zip(sizes, part.shape)):
            raise errors.DataLossError(None, None, f"Attempted to pad {list(part.shape)} to a smaller size, {sizes}")
    return padded_stack(parts, sizes, padding)


def stack_sparse(parts: Sequence[np.ndarray], shape: np.ndarray) -> SparseTensorValue:
    """Every entry of every part. A size -1 in `shape` is that of the longest."""
    sizes = shape.tolist()
    for part in parts:
        if part.ndim != len(sizes):
            raise invalid(f"an element of shape {list(part.shape)} does not have the rank of the row shape {sizes}")
        if any(0 <= size < own for size, own in zip(sizes, part.shape)):
            raise errors.DataLossError(None, None, f"an element of shape {list(part.shape)} is larger than {sizes}")
    indices = [np.argwhere(np.ones((1, *part.shape), bool)) + [i, *[0] * part.ndim] for i, part in enumerate(parts)]
    sizes = [max(part.shape[axis] for part in parts) if size < 0 else size for axis, size in enumerate(sizes)]
    values = np.concatenate([part.ravel() for part in parts])
    return SparseTensorValue(np.concatenate(indices, dtype=np.int64), values, np.array([len(parts), *sizes], np.int64))


def rows(element: Element, specs: Sequence[Any]) -> Stream:
    """The slices of an element along its first axis."""
    columns = [spec.unstack(x) if isinstance(spec, CompositeSpec) else x for x, spec in zip(element, specs)]
    if len(sizes := {(len(x),) if isinstance(x, list) else x.shape[:1] for x in columns}) > 1 or () in sizes:
        raise invalid(f"All components must have the same size in the 0th dimension, not {sorted(sizes)}")
    return ([x[i] if isinstance(x, list) else x[i, ...] for x in columns] for i in range(len(columns[0])))


def interleaved(openers: Iterator[Opener], cycle: int, block: int) -> Stream:
    """Takes `block` elements from each of `cycle` streams in turn. One that ends makes way for the next."""
    slots: list[Stream | None] = [None] * cycle
    turn, taken, has_more = 0, 0, True

    def step() -> Element | None:
        nonlocal turn, taken, has_more
        while has_more or any(slots):
            if slots[turn] is None and has_more:
                start = next(openers, None)
                slots[turn], has_more = start() if start else None, start is not None
            element = next(slots[turn] or iter(()), None)
            taken += 1
            if element is None:
                slots[turn] = None
            if element is None or taken == block:
                turn, taken = (turn + 1) % cycle, 0
            if element is not None:
                return element
        return None

    return stream_of(step)


def directed(choices: Stream, sources: Sequence[Stream]) -> Stream:
    """The next element of the stream that each choice numbers, until the choices or all the streams have ended."""
    live = dict(enumerate(sources))

    def take(choice: Element) -> list[Element] | None:
        if choice[0].size != 1 or not 0 <= (index := choice[0].item()) < len(sources):
            raise invalid(f"The choice {choice[0]} is not the index of one of {len(sources)} datasets")
        if index in live and (element := next(live[index], None)) is not None:
            return [element]
        live.pop(index, None)
        return [] if live else None

    return map(operator.itemgetter(0), filter(None, applied(choices, take)))


def windows(source: Stream, size: int, shift: int, stride: int, drops: bool) -> Stream:
    """Each component of a window is a nested dataset. An error is raised for each window that would hold it."""
    buffer: deque[Any] = deque()
    span, unwanted, has_failed = (size - 1) * stride + 1, 0, False

    def step() -> Element | None:
        nonlocal unwanted, has_failed
        while True:
            try:
                while unwanted:
                    _, unwanted = buffer.popleft() if buffer else next(source), unwanted - 1
                buffer.extend(itertools.islice(source, span - len(buffer)))
                break
            except (errors.CancelledError, errors.DeadlineExceededError):
                raise
            except errors.OpError as error:
                buffer.append(error)
                has_failed = True
        if not buffer or (drops and len(buffer) < span):
            return None
        unwanted, chosen = shift, list(buffer)[::stride]
        if has_failed and (failure := next((x for x in chosen if isinstance(x, errors.OpError)), None)):
            raise failure
        return [[[x] for x in column].__iter__ for column in zip(*chosen)]

    return stream_of(step)


def grouped(keyed: Iterator[tuple[int, Element]], size_of: Callable[[int], int]) -> Stream:
    """Pairs of a key and a window of elements that have it, as each fills up; then the rest, in order of key."""
    groups: dict[int, list[Element]] = {}

    def step() -> Element | None:
        for key, element in keyed:
            groups.setdefault(key, []).append(element)
            if len(groups[key]) >= size_of(key):
                break
        else:
            if not groups:
                return None
            key = min(groups)
        return [np.array(key, np.int64), groups.pop(key).__iter__]

    return stream_of(step)


def cached(start: Opener, cache: list[list[Element]]) -> Stream:
    """Once a pass has reached the end, its elements are the one item of `cache`."""
    if cache:
        return watched(iter(cache[0]))
    source, seen = start(), list[Element]()

    def step() -> Element | None:
        if (element := next(source, None)) is None:
            cache[:] = [seen]
        else:
            seen.append(element)
        return element

    return stream_of(step)


def without_errors(source: Stream) -> Stream:
    def step() -> Element | None:
        while True:
            try:
                return next(source)
            except (errors.CancelledError, errors.DeadlineExceededError):
                raise
            except errors.OpError:
                _check_running()

    return stream_of(step)


def _read_ahead(source: Stream, buffer: Buffer, resources: Resources, dropped: deadlines.Cancellation) -> None:
    item: Any = ...
    while item is not None:
        try:
            item = dropped.watch(None, lambda: for_session(resources, next, source, None))
        except BaseException as error:  # the reader raises it when it gets there
            item = error
        try:
            resources.check_open()
            resources.wait(buffer.put([item]))
        except errors.CancelledError:
            return


def prefetched(source: Stream, size: int, resources: Resources) -> Stream:
    """A thread reads ahead from the first request until the stream ends or is dropped, or the session closes."""
    buffer, dropped = Buffer("prefetch", size), deadlines.Cancellation()
    arguments = source, buffer, resources, dropped
    unstarted = [threading.Thread(target=_read_ahead, args=arguments, name="prefetch", daemon=True)]

    def drop() -> None:
        buffer.close(True)
        dropped.cancel()

    def step() -> Element | None:
        if unstarted:
            unstarted.pop().start()
        [item] = resources.wait(buffer.take(1, list))
        if isinstance(item, BaseException):
            raise item
        return item

    weakref.finalize(step, drop).atexit = False
    return stream_of(step)
