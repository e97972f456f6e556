"""`Session.partial_run`: one run in instalments. Each fetches what later ones will need of it, and they feed that."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from fuseflow import errors
from fuseflow.frontend.graph.graph import made_at
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import is_variable_snapshot
from fuseflow.frontend.lowering.pruning import Target, prune, with_inner
from fuseflow.refusals import invalid
from fuseflow.runtime.feeds import check_feed_shape, feed_array
from fuseflow.runtime.input_first import Runnable


def _has_state(op: Operation) -> bool:
    return any(part.definition.stateful for part in with_inner(op))


def _is_source(op: Operation) -> bool:
    """Whether it gives a constant, a variable or a handle, which every instalment can get for itself."""
    is_handle = any(y.dtype.name == "resource" for y in op.outputs)
    return op.type in ("Const", "VariableV2") or is_variable_snapshot(op) or is_handle


def share_state(
    first: Sequence[Target], first_feeds: Sequence[Tensor], second: Sequence[Target], second_feeds: Sequence[Tensor]
) -> bool:
    """Whether two runs have an op in common that might not give the same twice."""
    common = set(prune(first, set(first_feeds)).ops) & set(prune(second, set(second_feeds)).ops)
    return any(_has_state(op) and not _is_source(op) for op in common)


class PartialRun:
    def __init__(self, fetches: Sequence[Target], feeds: Sequence[Tensor], make: Callable[..., Runnable]) -> None:
        self.fetches, self.feeds, self.make = set(fetches), set(feeds), make
        self.whole = prune(fetches, self.feeds)
        self.fetched: set[Target] = set()
        self.values: dict[Tensor, Any] = {}  # those that were fed, and those kept from earlier instalments
        self.done: set[Operation] = set()
        self.repeated: set[Operation] = set()  # these have run, but their results could not be kept

    @property
    def is_finished(self) -> bool:
        return self.fetched == self.fetches and self.feeds <= self.values.keys()

    def _check(self, fetches: Sequence[Target], feeds: dict[Tensor, Any]) -> None:
        for kind, verb, given, declared, used in (
            ("feed", "fed", feeds, self.feeds, self.values),
            ("fetch", "fetched", fetches, self.fetches, self.fetched),
        ):
            for x in given:
                if x not in declared:
                    raise invalid(f"The {kind} {x.name} was not specified in partial_run_setup.")
                if x in used:
                    raise invalid(f"The {kind} {x.name} has already been {verb}.")
        needed = prune(fetches, self.feeds)
        for x in [*fetches, *(x for op in needed.ops for x in needed.before(op))]:
            if x in self.feeds and x not in feeds and x not in self.values:
                raise invalid(f"The fetches can't be computed from the feeds so far: {x.name} has not been fed.")

    def run(self, fetches: Sequence[Target], feeds: dict[Tensor, Any]) -> list[Any]:
        self._check(fetches, feeds)
        arrays = {feed: feed_array(feed, value).copy() for feed, value in feeds.items()}
        for feed, array in arrays.items():
            check_feed_shape(feed, array.shape)
        known, whole = self.values | arrays, self.whole
        ops = [op for op in prune(fetches, {*known, *self.done}).ops if not _is_source(op)]
        if again := next((op for op in ops if op in self.repeated and _has_state(op)), None):
            message = f"partial_run cannot keep the results of '{again.name}' from one call to the next"
            raise errors.UnimplementedError(None, again, f"{message}\n{made_at(again)}")
        # A TensorArray or a loop's history cannot leave its step, so if it is wanted later its op runs again.
        done = self.done | set(ops)
        later: set[Target] = self.fetches - self.fetched - set(fetches)
        for op in reversed(whole.ops):
            if any(y in later and not y.dtype.is_numpy_compatible for y in op.outputs):
                done.discard(op)
            if op not in done:
                later.update(whole.before(op))
        kept = [y for op in ops for y in op.outputs if y in later and y.dtype.is_numpy_compatible and y not in known]
        results = self.make((*fetches, *kept), tuple(known), frozenset(self.done)).run(known.values())
        self.values = known | dict(zip(kept, results[len(fetches) :]))
        self.repeated |= set(ops) - done
        self.done = done
        self.fetched.update(fetches)
        return results[: len(fetches)]
