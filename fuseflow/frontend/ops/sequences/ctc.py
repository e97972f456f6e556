"""Connectionist temporal classification (Graves et al., 2006): its loss for sparse labels, and its decoders.

Logits are [time, batch, classes], and the last class is the blank.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import check_dtype, make_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import gradient, not_differentiable, op
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.arrays.selection import true_positions
from fuseflow.frontend.ops.sequences import kernels
from fuseflow.ir import Value, dims
from fuseflow.ir.program import INT32, INT64
from fuseflow.refusals import invalid

LOGIT_TYPES = (dtypes.float32, dtypes.float64)


@export("nn.ctc_loss")
def ctc_loss(
    labels: Any,
    inputs: Any = None,
    sequence_length: Any = None,
    preprocess_collapse_repeated: bool = False,
    ctc_merge_repeated: bool = True,
    ignore_longer_outputs_than_inputs: bool = False,
    time_major: bool = True,
    logits: Any = None,
) -> Tensor:
    """Each example's negative log likelihood of its `labels`, which are a SparseTensor of int32."""
    if not isinstance(labels, SparseTensor):
        raise TypeError(f"The labels of ctc_loss must be a SparseTensor, not a {type(labels).__name__}")
    logits = renamed_argument("logits", logits, "inputs", inputs)
    logits = logits if time_major else arrays.transpose(logits, [1, 0, 2])
    logits, lengths = _converted("CTCLoss", logits, sequence_length)
    return make_op(
        "CTCLoss",
        [logits, labels.indices, check_dtype("CTCLoss", "labels_values", labels.values, [dtypes.int32]), lengths],
        preprocess_collapse_repeated=bool(preprocess_collapse_repeated),
        ctc_merge_repeated=bool(ctc_merge_repeated),
        ignore_longer_outputs_than_inputs=bool(ignore_longer_outputs_than_inputs),
    )[0]


@export("nn.ctc_greedy_decoder")
def ctc_greedy_decoder(inputs: Any, sequence_length: Any, merge_repeated: bool = True) -> tuple[list[Any], Tensor]:
    """A list of one SparseTensor, with the likeliest class of each step; and minus the sums of those logits."""
    converted = _converted("CTCGreedyDecoder", inputs, sequence_length)
    *parts, scores = make_op("CTCGreedyDecoder", converted, merge_repeated=bool(merge_repeated))
    return [SparseTensor(*parts)], scores


@export("nn.ctc_beam_search_decoder")
def ctc_beam_search_decoder(
    inputs: Any, sequence_length: Any, beam_width: int = 100, top_paths: int = 1, merge_repeated: bool = True
) -> tuple[list[Any], Tensor]:
    """A SparseTensor for each of the best labellings, and their log probabilities as [batch, top_paths].

    `merge_repeated` merges repeats in the result, even those that had a blank between them.
    """
    *parts, scores = make_op(
        "CTCBeamSearchDecoder",
        _converted("CTCBeamSearchDecoder", inputs, sequence_length),
        beam_width=int(beam_width),
        top_paths=int(top_paths),
        merge_repeated=bool(merge_repeated),
    )
    return [SparseTensor(*parts[i::top_paths]) for i in range(top_paths)], scores


@export("nn.ctc_beam_search_decoder_v2")
def ctc_beam_search_decoder_v2(
    inputs: Any, sequence_length: Any, beam_width: int = 100, top_paths: int = 1
) -> tuple[list[Any], Tensor]:
    """`ctc_beam_search_decoder` without `merge_repeated`."""
    return ctc_beam_search_decoder(inputs, sequence_length, beam_width, top_paths, merge_repeated=False)


def _converted(op_type: str, logits: Any, lengths: Any) -> list[Tensor]:
    logits = check_dtype(op_type, "inputs", convert_to_tensor(logits, name="inputs"), LOGIT_TYPES)
    if isinstance(lengths, Tensor):
        check_dtype(op_type, "sequence_length", lengths, [dtypes.int32])
    return [logits, convert_to_tensor(lengths, dtypes.int32, "sequence_length")]


def _logits_shape(op: Operation) -> TensorShape:
    return op.inputs[0].shape.merge_with([None, op.inputs[-1].shape.with_rank(1)[0], None])


def _checked(b: Lowering, logits: Value, lengths: Value) -> tuple[Value, Value]:
    if logits.rank != 3 or logits.dtype.kind != "f":
        raise b.error(
            errors.InvalidArgumentError, "the logits must be floats of rank 3, but have shape {}", logits.shape
        )
    b.require_at_most(1, logits.shape[2], "the logits have shape {}, with no class for the blank", logits.shape)
    lengths = b.conform(lengths, logits.shape[1:2], "sequence_length has shape {} where {} is needed")
    b.check(lengths >= 0, "a sequence_length is negative")
    return logits, lengths


def _log_softmax(b: Lowering, logits: Value) -> Value:
    shifted = logits - b.reduce("maximum", logits, [2], keepdims=True)
    return shifted - b.log(b.reduce("add", b.exp(shifted), [2], keepdims=True))


# The loss


def _loss_shapes(op: Operation) -> list[TensorShape]:
    op.inputs[1].shape.with_rank(2)[:1].assert_is_compatible_with(op.inputs[2].shape)
    return [_logits_shape(op)[1:2], _logits_shape(op)]


def _examples_of(indices: np.ndarray, count: int) -> np.ndarray:
    """That which each label belongs to."""
    rows, columns = indices.T
    if ((rows < 0) | (rows >= count) | (columns < 0)).any():
        raise invalid(f"the indices of the labels are negative, or not within a batch of {count}")
    if ((np.diff(rows) < 0) | ((np.diff(rows) == 0) & (np.diff(columns) <= 0))).any():
        raise invalid("the indices of the labels are repeated or out of order")
    return rows


def _without_padding(rows: np.ndarray, labels: np.ndarray, blank: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels from the blank on are padding, and may only come last."""
    is_real = labels < blank
    if len(bad := np.flatnonzero(labels < 0)):
        raise invalid(f"All labels must be nonnegative, but example {rows[bad[0]]} has {labels[bad[0]]}")
    if len(bad := np.flatnonzero(is_real[1:] & ~is_real[:-1] & (np.diff(rows) == 0))):
        raise invalid(f"Example {rows[bad[0]]} has a label after a blank: labels must be less than {blank}")
    return rows[is_real], labels[is_real]


@op(
    "CTCLoss",
    signature="T int64 int32 int32 -> loss=T gradient=T; preprocess_collapse_repeated=False ctc_merge_repeated=True"
    " ignore_longer_outputs_than_inputs=False",
    shape=_loss_shapes,
    dtype=lambda op: [op.inputs[0].dtype.base_dtype] * 2,
)
def lower_ctc_loss(
    b: Lowering,
    logits: Value,
    indices: Value,
    values: Value,
    lengths: Value,
    *,
    preprocess_collapse_repeated: bool,
    ctc_merge_repeated: bool,
    ignore_longer_outputs_than_inputs: bool,
) -> Any:
    logits, lengths = _checked(b, logits, lengths)
    b.require_at_most(1, logits.shape[1], "batch_size must not be 0")
    b.check(lengths <= b.cast(b.sizes(logits.shape[0]), lengths.dtype), "a sequence_length is over {}", logits.shape[0])
    values = b.conform(values, [values.size], "the values of the labels have shape {} where {} is needed")
    indices = b.conform(indices, [values.size, 2], "the indices of the labels have shape {} where {} is needed")

    def ctc_losses(log_probs: np.ndarray, indices: np.ndarray, labels: np.ndarray, lengths: np.ndarray) -> Any:
        (steps, batch, classes), rows = log_probs.shape, _examples_of(indices, len(lengths))
        if not (given := np.bincount(rows, minlength=batch)).all():
            raise invalid(f"Labels length is zero in example {given.argmin()}")
        if preprocess_collapse_repeated:
            is_new = np.r_[True, (labels[1:] != labels[:-1]) | (rows[1:] != rows[:-1])]
            rows, labels = rows[is_new], labels[is_new]
        counts = np.bincount(rows, minlength=batch)
        rows, labels = _without_padding(rows, labels, classes - 1)
        if ignore_longer_outputs_than_inputs:
            lengths = lengths * (given <= lengths)
        elif (counts > lengths).any():
            i = np.argmax(counts > lengths)
            raise invalid(
                f"Not enough time for target transition sequence: example {i} has {counts[i]} labels and"
                f" {lengths[i]} steps. With ignore_longer_outputs_than_inputs, its loss would be zero"
            )
        most = 2 * counts.max(initial=0, where=lengths > 0) + 1
        results = np.zeros(batch, log_probs.dtype), np.zeros(log_probs.shape, log_probs.dtype)
        scratch = np.empty((2, steps, most)), np.empty(most, np.int64), np.empty(most + 2)
        splits = np.searchsorted(rows, np.arange(batch + 1))
        kernels.ctc_losses(log_probs, labels, splits, lengths, ctc_merge_repeated, *results, *scratch)
        return *results, lengths

    log_probs = _log_softmax(b, logits)
    types = [(logits.dtype, lengths.shape), (logits.dtype, logits.shape), (lengths.dtype, lengths.shape)]
    losses, shares, lengths = b.host(ctc_losses, [log_probs, indices, values, lengths], types)
    is_read = b.iota([logits.shape[0], 1, 1], 0, lengths.dtype) < b.expand_dims(lengths, 1)
    return [losses, b.select(is_read, b.exp(log_probs) - shares, 0)]


@gradient("CTCLoss", accepts_none=True)
def ctc_loss_gradient(op: Operation, grad: Tensor, of_gradient: Tensor | None) -> Any:
    if of_gradient is not None:
        raise LookupError("ctc_loss has no second derivative. ctc_loss_v2 has one, for dense labels")
    return arrays.expand_dims(grad, -1) * op.outputs[1], None, None, None


# Decoders


def _path_count(op: Operation) -> int:
    if op.type == "CTCGreedyDecoder":
        return 1
    if min(op.attrs["top_paths"], op.attrs["beam_width"]) < 1:
        raise ValueError("top_paths and beam_width must be at least 1")
    return op.attrs["top_paths"]


def _decoded_sizes(count: int) -> list[list[int | None]]:
    return [[None, 2]] * count + [[None]] * count + [[2]] * count


def _decoder(op_type: str, signature: str) -> Any:
    not_differentiable(op_type)
    return op(
        op_type,
        signature=signature,
        shape=lambda op: [*map(TensorShape, _decoded_sizes(n := _path_count(op))), _logits_shape(op)[1:2] + [n]],
        dtype=lambda op: [dtypes.int64] * 3 * _path_count(op) + [op.inputs[0].dtype.base_dtype],
    )


def _checked_for_decoding(b: Lowering, logits: Value, lengths: Value) -> tuple[Value, Value]:
    logits, lengths = _checked(b, logits, lengths)
    fits = lengths <= b.cast(b.sizes(logits.shape[0]), lengths.dtype)
    b.check(fits, "a sequence_length is over {}", logits.shape[0], error=errors.FailedPreconditionError)
    return logits, lengths


def _sparse(labels: np.ndarray, merges: bool) -> Sequence[np.ndarray]:
    """The labels of a [batch, time] matrix that is padded with -1, as a sparse one."""
    is_kept = labels >= 0
    if merges:
        is_kept &= np.diff(labels, axis=1, prepend=-1) != 0
    counts = is_kept.sum(1)
    indices = np.argwhere(np.arange(labels.shape[1]) < counts[:, None]).astype(np.int64)
    return indices, labels[is_kept], np.array([len(labels), counts.max(initial=0)], np.int64)


@_decoder(
    "CTCGreedyDecoder",
    "T int32 -> decoded_indices=int64 decoded_values=int64 decoded_shape=int64 log_probability=T;"
    " merge_repeated=False +blank_index=-1",
)
def lower_ctc_greedy_decoder(b: Lowering, logits: Value, lengths: Value, *, merge_repeated: bool) -> Any:
    logits, lengths = _checked_for_decoding(b, logits, lengths)
    blank = b.op.attrs.get("blank_index", -1)
    b.require_at_most(max(blank + 1, -blank), logits.shape[2], f"the blank_index {blank} is not one of the classes")
    steps, batch, classes = logits.shape
    best = b.reduce("maximum", logits, [2], keepdims=True)
    is_best = b.equal(logits, best) | b.not_equal(logits, logits)
    labels = b.reduce("minimum", b.select(is_best, b.iota([classes], 0, INT32), classes), [2])
    is_read = b.iota([steps, 1], 0, lengths.dtype) < lengths
    is_kept = is_read & b.not_equal(labels, blank if blank >= 0 else classes + blank)
    if merge_repeated:
        is_kept &= b.not_equal(labels, b.narrow(b.pad(labels, [1, 0], [steps + 1, batch], -1), 0, 0, steps))
    ones = b.cast(is_kept, INT64)
    places = true_positions(b, b.reshape(b.transpose(is_kept, [1, 0]), [batch * steps]))
    rows, times = places // dims.maximum(steps, 1), places % dims.maximum(steps, 1)
    columns = b.gather(b.cumulative("add", ones, 0), times, rows) - 1
    longest = b.maximum(b.reduce("maximum", b.reduce("add", ones, [0]), [0]), 0)
    scores = b.reduce("add", b.select(is_read, -b.pick(best, 2, 0), 0), [0])
    values = b.cast(b.gather(labels, times, rows), INT64)
    return [b.stack([rows, columns], 1), values, b.stack([b.sizes(batch), longest]), b.expand_dims(scores, 1)]


@_decoder(
    "CTCBeamSearchDecoder",
    "T int32 -> decoded_indices=top_paths*int64 decoded_values=top_paths*int64 decoded_shape=top_paths*int64"
    " log_probability=T; beam_width:int top_paths:int merge_repeated=True",
)
def lower_ctc_beam_search(
    b: Lowering, logits: Value, lengths: Value, *, beam_width: int, top_paths: int, merge_repeated: bool
) -> Any:
    logits, lengths = _checked_for_decoding(b, logits, lengths)
    if top_paths > beam_width:
        raise b.error(errors.InvalidArgumentError, f"{top_paths} top_paths are more than the beam width, {beam_width}")

    def beam_search(log_probs: np.ndarray, lengths: np.ndarray) -> Any:
        steps, batch, classes = log_probs.shape
        paths, scores = np.full((batch, top_paths, steps), -1, np.int64), np.empty((batch, top_paths))
        for i, length in enumerate(lengths.tolist()):
            width = min(beam_width, classes ** min(length, beam_width.bit_length() + 1))  # no more prefixes exist
            tree, beam = (np.full(shape, kernels.NONE, np.int64) for shape in ((5, 1 + length * width), (6, width)))
            scratch = tree, beam, np.full((5, width), kernels.NEVER), np.empty(classes, np.int64)
            if not kernels.beam_search(log_probs[:length, i], *scratch, paths[i], scores[i]):
                raise invalid(f"Less leaves in the beam search of example {i} than the {top_paths} top_paths")
        sparse = [_sparse(path, merge_repeated) for path in paths.swapaxes(0, 1)]
        return *(part for parts in zip(*sparse) for part in parts), scores.astype(log_probs.dtype)

    types: Any = [*((INT64, sizes) for sizes in _decoded_sizes(top_paths)), (logits.dtype, [*lengths.shape, top_paths])]
    return list(b.host(beam_search, [_log_softmax(b, logits), lengths], types))
