"""The walks of `tf.contrib.graph_editor`. Its editing is not supported, since ops are only ever added to a graph."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.walks import reachable


def _walk(
    seeds: list[Operation],
    step: Callable[[Operation], Iterable[Operation]],
    inclusive: bool,
    within_ops: Collection[Operation] | None,
    within_ops_fn: Callable[[Operation], bool] | None,
) -> list[Operation]:
    allowed = set(within_ops or ())

    def is_within(op: Operation) -> bool:
        return (not allowed or op in allowed) and (within_ops_fn is None or within_ops_fn(op))

    starts = dict.fromkeys(op for op in seeds if not allowed or op in allowed)
    return [op for op in reachable(starts, lambda op: filter(is_within, step(op))) if inclusive or op not in starts]


def _listed(seeds: Any) -> list[Any]:
    return [seeds] if isinstance(seeds, Tensor | Operation) else list(seeds)


@export("contrib.graph_editor.get_backward_walk_ops")
def get_backward_walk_ops(
    seed_ops: Any,
    inclusive: bool = True,
    within_ops: Collection[Operation] | None = None,
    within_ops_fn: Callable[[Operation], bool] | None = None,
    stop_at_ts: Collection[Tensor] = (),
    control_inputs: bool = False,
) -> list[Operation]:
    """The ops that these ops or tensors depend on. A cond or a loop is one op."""
    stops = set(stop_at_ts)

    def sources(op: Operation) -> list[Operation]:
        return [x.op for x in op.inputs if x not in stops] + (op.control_inputs if control_inputs else [])

    seeds = [x.op if isinstance(x, Tensor) else x for x in _listed(seed_ops)]
    return _walk(seeds, sources, inclusive, within_ops, within_ops_fn)


@export("contrib.graph_editor.get_forward_walk_ops")
def get_forward_walk_ops(
    seed_ops: Any,
    inclusive: bool = True,
    within_ops: Collection[Operation] | None = None,
    within_ops_fn: Callable[[Operation], bool] | None = None,
    stop_at_ts: Collection[Tensor] = (),
) -> list[Operation]:
    """The ops that use the results of these ops, or these tensors."""
    stops = set(stop_at_ts)

    def users(op: Operation) -> list[Operation]:
        return [user for x in op.outputs if x not in stops for user in x.consumers()]

    seeds = [op for x in _listed(seed_ops) for op in (x.consumers() if isinstance(x, Tensor) else [x])]
    return _walk(seeds, users, inclusive, within_ops, within_ops_fn)
