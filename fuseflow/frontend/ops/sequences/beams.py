"""Following a beam search's pointers back, to find its whole sequences."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Region, Symbol, Value
from fuseflow.ir.program import INT32


@export("contrib.seq2seq.gather_tree")
def gather_tree(
    step_ids: Any, parent_ids: Any, max_sequence_lengths: Any, end_token: Any, name: str | None = None
) -> Tensor:
    """The tokens on the path to each last beam, as [time, batch, beam]. From its first `end_token` on, it has those."""
    inputs = [step_ids, parent_ids, max_sequence_lengths, end_token]
    with name_scope(name, "GatherTree", inputs) as scope:
        return make_op("GatherTree", [convert_to_tensor(x, dtypes.int32) for x in inputs], scope)


def _tree_shape(op: Operation) -> TensorShape:
    ids, parents, lengths, end_token = (x.shape for x in op.inputs)
    end_token.assert_has_rank(0)
    return ids.merge_with(parents).merge_with([None, lengths.with_rank(1)[0], None])


@op("GatherTree", signature="T T int32 T -> beams=T", shape=_tree_shape)
def lower_gather_tree(b: Lowering, ids: Value, parents: Value, lengths: Value, end_token: Value) -> Value:
    steps, batch, width = shape = b.conform(ids, [*ids.shape, 1, 1, 1][:3], "step_ids has shape {}, not {}").shape
    parents = b.conform(parents, shape, "parent_ids has shape {}, but step_ids {}")
    lengths = b.reshape(b.conform(lengths, [batch], "max_sequence_lengths has shape {}, not {}"), [batch, 1])
    end_token, rows = b.conform(end_token, [], "end_token has shape {}, not {}"), b.iota([batch, width], 0)

    initial, counter = [b.iota([batch, width], 1, INT32), b.zeros(shape, INT32)], Symbol("i", 0, steps)
    beams, path = params = tuple(x.like() for x in initial)
    with b.nested() as instrs:
        time = steps - 1 - counter.dim
        earlier = b.gather(b.pick(parents, 0, time), rows, beams)
        earlier = b.select(b.cast(b.sizes(time), INT32) < lengths, earlier, beams)
        results = (earlier, b.update(path, b.expand_dims(beams, 0), [time, 0, 0]))
    _, path = b.loop(initial, Region(params, tuple(instrs), results), counter, steps)

    b.check_indices(path, width, "the parent id {} is not in [0, {})")
    times = b.iota(shape, 0, INT32)
    tokens = b.select(times < lengths, b.gather(ids, times, rows, path), end_token)
    has_ended = b.cumulative("maximum", b.cast(b.equal(tokens, end_token), INT32), 0) > 0
    return b.select(has_ended, end_token, tokens)


not_differentiable("GatherTree")
