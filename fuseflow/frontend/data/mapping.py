"""The stream of a function of each element, a chunk at a time where it has a program, and on threads where that pays.

How the stream is cut, and which thread runs a piece, depend on the clock. The results do not: see chunks/programs.py.
"""

from __future__ import annotations

import functools
import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.frontend.chunks.columns import Chunk
from fuseflow.frontend.chunks.costs import Cost
from fuseflow.frontend.chunks.programs import States, is_seeded
from fuseflow.frontend.data.ahead import WORTH_A_THREAD, Prefetched, Workers
from fuseflow.frontend.data.chunked import Chunks, Element, Stream, chunked
from fuseflow.frontend.data.functions import AUTOTUNE, Context, Function, Pace, Recipe, ops_inside
from fuseflow.frontend.data.interleaving import Interleaved, Opener
from fuseflow.frontend.data.streams import applied
from fuseflow.frontend.data.structure import DatasetSpec
from fuseflow.frontend.graph.composites import TensorSpec
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.lowering.resources import Request
from fuseflow.refusals import invalid

MAX_WAITING_THREADS = 64  # for a function that calls Python or reads files, and so may mostly wait
MIN_LARGE_BATCH = 8  # a function of such a batch costs more than calling it does
_KEEPING_BATCHES = "Cache Filter Map Prefetch Repeat Shard Shuffle ShuffleAndRepeat Skip Take"

Finish = Callable[[Chunk, Chunk], Chunk]  # from some elements and their results to what the stream gives


@dataclass
class _Piece:
    elements: Chunk
    states: States | None = None  # those that its request started from
    request: Request | None = None


def _is_same(a: States | None, b: States) -> bool:
    return a is not None and all(a[op].tobytes() == b[op].tobytes() for op in b)


def _results(elements: Chunk, results: Chunk) -> Chunk:
    return results


def raise_it(error: errors.OpError) -> None:
    raise error


def end_at_out_of_range(error: errors.OpError) -> None:
    if not isinstance(error, errors.OutOfRangeError):
        raise error


class Mapped(Chunks):
    """`failed` is given the function's errors. If it raises nothing, the stream ends.

    `calls` is the number of parallel calls that was asked for, if any. Unasked, a pure function has the session's
    threads share the elements that are needed, and leaves none of them working afterwards.
    """

    def __init__(
        self,
        source: Stream,
        f: Function,
        context: Context,
        calls: int | None = None,
        failed: Callable[[errors.OpError], None] = end_at_out_of_range,
        finish: Finish = _results,
    ) -> None:
        self._source, self._f, self._context = chunked(source), f, context
        self._call, self._failed, self._finish = f.bound(context), failed, finish
        self._cost: Cost = context.resources.ensure((f, Cost), Cost)
        self._pieces: deque[_Piece] = deque()
        self._draws = context.draws_of(f)
        is_exact = context.pace is Pace.EXACT
        self._calls = None if calls == 1 else calls
        self._is_serial = calls == 1 or not (f.is_chunked or (calls and f.may_overlap))
        self._runs_ahead = f.is_chunked and not (f.seeded and is_exact) and not (f.reads_files and not self._calls)
        self._only_computes = f.is_chunked and not f.reads_files
        self._clock = time.thread_time if f.is_pure and not f.reads_files else time.perf_counter
        self._leaves_work = bool(self._calls) and not (is_exact and f.seeded)
        self._may_prefetch = self._leaves_work and not is_exact

    # Running

    def _program_run(self, elements: Chunk, states: States) -> tuple[Chunk, States] | None:
        if (program := self._f.program(elements, self._context)) is None:
            return None
        began = self._clock()
        if (outcome := self._f.run(program, elements, self._context, states)) is None:
            return None
        results, after, size = outcome
        self._cost.note(elements.size, self._clock() - began, size)
        self._is_serial |= bool(states) and program.strides is None
        try:
            return self._finish(elements, results), after
        except errors.OpError:
            return None

    def _ordinary_run(self, elements: Chunk) -> tuple[Chunk, States]:
        began = self._clock()
        results = Chunk.of_rows([self._call(elements.row(0))])
        if not self._f.is_chunked:
            self._cost.note(1, self._clock() - began, 0)
        return self._finish(elements, results), {}

    def _outcome(self, piece: _Piece) -> tuple[Chunk, States] | None:
        """None if the piece has several elements, and they must go in smaller ones."""
        if piece.request and _is_same(piece.states, self._draws):
            outcome = self._workers().wait(piece.request)
        else:
            outcome = self._program_run(piece.elements, self._draws) if self._f.is_chunked else None
        if outcome is None and piece.request and piece.elements.size == 1:
            outcome = self._program_run(piece.elements, self._draws)  # it may have failed only for being early
        return outcome or (self._ordinary_run(piece.elements) if piece.elements.size == 1 else None)

    # Planning

    def _threads(self) -> int:
        if self._is_serial or (compiler := self._context.resources.compiler) is None:
            return 1
        if self._calls is None or self._calls == AUTOTUNE:
            return compiler.threads if self._calls is None else compiler.cores
        return min(self._calls, compiler.cores if self._only_computes else MAX_WAITING_THREADS)

    def _workers(self) -> Workers:
        make = functools.partial(Workers, self._threads(), self._only_computes, self._context.resources)
        return self._context.kept((self._f, Workers), make)

    def _predicted(self, elements: Chunk, before: int) -> States | None:
        """The states that `before` more elements will leave."""
        if not self._draws:
            return {}
        if (program := self._f.program(elements, self._context)) is None or (strides := program.strides) is None:
            return None
        return {op: state + strides[op] * before if op in strides else state for op, state in self._draws.items()}

    def _hand_out(self, needed: int, threads: int) -> None:
        context, f, pieces = self._context, self._f, self._pieces
        size = self._cost.piece() if f.is_chunked else 1
        before = sum(piece.elements.size for piece in pieces)
        if pieces and not self._leaves_work:
            size = pieces[0].elements.size
        elif not pieces:
            known = max(needed, self._source.at_hand() if self._leaves_work else 0)
            size = math.ceil(known / (threads * math.ceil(known / (threads * size))))  # so that they end together
        if self._may_prefetch and not pieces and needed < threads and not self._source.at_hand():
            self._source, self._may_prefetch = Prefetched(self._source, threads, context.resources).start(), False
        while len(pieces) < 2 * threads:
            owed = min(max(needed - before, 0), size)
            if (elements := self._source.gather(owed, size if self._leaves_work else owed)) is None:
                return
            pieces.append(piece := _Piece(elements, states := self._predicted(elements, before)))
            if states is not None:
                run = functools.partial(self._program_run, states=states) if f.is_chunked else self._ordinary_run
                piece.request = self._workers().submit(functools.partial(run, elements))
            before += elements.size

    def _plan(self, needed: int) -> None:
        cost, source = self._cost, self._source
        expected = needed + (source.at_hand() if self._leaves_work and self._f.is_chunked else 0)
        is_slow = cost.seconds * (expected / 2 if self._f.is_chunked else 1) > WORTH_A_THREAD
        is_shared = (is_slow and (needed > 1 or self._leaves_work)) or any(piece.request for piece in self._pieces)
        if is_shared and (threads := self._threads()) > 1:
            self._hand_out(needed, threads)
        elif not self._pieces:
            limit = cost.limit() if self._f.is_chunked else 1
            most = min(limit, max(needed, cost.piece() if self._runs_ahead else 1))
            if (elements := source.gather(min(needed, limit), most)) is not None:
                self._pieces.append(_Piece(elements))

    def _skip(self, count: int) -> int:
        f, source, draws = self._f, self._source, self._draws
        if not f.is_pure or self._finish is not _results or self._pieces or (draws and not f.has_one_program):
            return super()._skip(count)
        if not draws:
            return source.skip(count)
        if (first := source.take(1)) is None:
            return 0
        if self._predicted(first, 1) is None:
            self._pieces.append(_Piece(first))
            return super()._skip(count)
        count = 1 + source.skip(count - 1)
        draws.update(self._predicted(first, count) or {})
        return count

    def _more(self, needed: int) -> Chunk | None:
        pieces = self._pieces
        self._plan(needed)
        if not pieces:
            return Chunk(0, ()) if self._source.fill() else None
        while True:
            elements = (piece := pieces[0]).elements
            try:
                outcome = self._outcome(piece)
            except errors.DeadlineExceededError:  # the next request goes on with it
                piece.request = None if piece.request and piece.request.error else piece.request
                raise
            except Exception as error:
                pieces.popleft()
                if isinstance(error, errors.CancelledError) or not isinstance(error, errors.OpError):
                    raise
                return self._failed(error)
            pieces.popleft()
            if outcome is not None:
                self._draws.update(outcome[1])
                return outcome[0]
            half = elements.size // 2
            pieces.extendleft([_Piece(elements.part(half, elements.size)), _Piece(elements.part(0, half))])


def gives_large_batches(recipe: Recipe) -> bool:
    while recipe.type.removesuffix("Dataset") in _KEEPING_BATCHES.split():
        recipe = recipe.inputs[0]._recipe
    if "Batch" not in recipe.type:
        return False
    size = constant_value(recipe.inputs[2 if recipe.type == "MapAndBatchDataset" else 1])
    return size is None or bool(size >= MIN_LARGE_BATCH)


def predicate_of(function: Callable[..., Any], specs: Any, user: str, takes_batches: bool = False) -> Function:
    f = Function(function, specs, user, takes_batches)
    if type(f.specs) is not TensorSpec or f.specs.dtype is not dtypes.bool or f.specs.shape.rank:
        raise ValueError("`predicate` must return a scalar boolean tensor.")
    return f


def verdicts_in(results: Chunk) -> np.ndarray:
    whole = results.columns[0].ragged()
    if (wrong := np.flatnonzero(whole.sizes.prod(1) != 1)).size:
        raise invalid(f"The predicate must return a scalar bool, not shape {whole.sizes[wrong[0]].tolist()}")
    return whole.flat


def _kept(elements: Chunk, results: Chunk) -> Chunk:
    verdicts = verdicts_in(results)
    return elements if verdicts.all() else elements.pick(np.flatnonzero(verdicts))


def filtered(source: Stream, predicate: Function, context: Context) -> Stream:
    return Mapped(source, predicate, context, None, raise_it, _kept)


def inner_spec(f: Function) -> Any:
    """That of the elements of the datasets that a function gives."""
    if not isinstance(f.specs, DatasetSpec):
        raise TypeError(f"`map_func` must return a `Dataset` object, not {f.specs}")
    return f.specs.element_spec


def flat_mapped(
    source: Stream, f: Function, context: Context, cycle: int = 1, block: int = 1, is_parallel: bool = False
) -> Stream:
    """The datasets share the streams of their seeded ops, so those that have any stay on this thread."""
    call = f.bound(context, context.repeated().pace if cycle == 1 else Pace.EXACT)

    def opener(element: Element) -> Opener | None:
        try:
            return call(element)[0]
        except errors.OutOfRangeError:
            return None

    has_threads = is_parallel and not any(map(is_seeded, ops_inside(f.results[0])))
    return Interleaved(applied(source, opener), cycle, block, context.resources if has_threads else None)
