"""Unrolled decoders, the sequence-to-sequence models that are made of them, and their losses."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.control import cond
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import stop_gradient
from fuseflow.frontend.ops.nn.bias import xw_plus_b
from fuseflow.frontend.ops.nn.cross_entropy import sparse_softmax_cross_entropy_with_logits
from fuseflow.frontend.ops.nn.embedding import embedding_lookup
from fuseflow.frontend.variables.sharing import get_variable, get_variable_scope, variable_scope
from fuseflow.libraries.recurrent.base import batch_of_zeros, batch_size_of, depth_of, projected
from fuseflow.libraries.recurrent.sequences import check_steps, static_rnn
from fuseflow.libraries.recurrent.wrappers import EmbeddingWrapper, OutputProjectionWrapper, attend, attention_keys

Decoded = tuple[list[Tensor], Any]  # an output for each step, and the last state

WEIGHT_EPSILON = 1e-12  # keeps the loss of a sequence without weights finite


def _decode(step: Callable[[Tensor, Any], Any], inputs: Sequence[Any], state: Any, loop_function: Any) -> Decoded:
    outputs: list[Tensor] = []
    for i, x in enumerate(inputs):
        if i:
            get_variable_scope().reuse_variables()
        if i and loop_function is not None:
            with variable_scope("loop_function"):
                x = loop_function(outputs[-1], i)
        output, state = step(x, state)
        outputs.append(output)
    return outputs, state


@export("contrib.legacy_seq2seq.rnn_decoder")
def rnn_decoder(
    decoder_inputs: Sequence[Any], initial_state: Any, cell: Any, loop_function: Any = None, scope: Any = None
) -> Decoded:
    """Runs `cell` on each input. `loop_function(last_output, step)` replaces all inputs but the first."""
    with variable_scope(scope or "rnn_decoder"):
        return _decode(cell, decoder_inputs, initial_state, loop_function)


@export("contrib.legacy_seq2seq.attention_decoder")
def attention_decoder(
    decoder_inputs: Sequence[Any],
    initial_state: Any,
    attention_states: Tensor,
    cell: Any,
    output_size: int | None = None,
    num_heads: int = 1,
    loop_function: Any = None,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    """`rnn_decoder`, whose state also chooses what to read of `attention_states`, which is [batch, length, depth]."""
    check_steps(decoder_inputs)
    if num_heads < 1:
        raise ValueError("With less than 1 heads, use a non-attention decoder.")
    with variable_scope(scope or "attention_decoder", dtype=dtype) as variables:
        depth, heads = depth_of(attention_states.shape), []
        for i in range(num_heads):
            keys = attention_keys(attention_states, get_variable(f"AttnW_{i}", [1, 1, depth, depth]))
            heads.append((keys, get_variable(f"AttnV_{i}", [depth])))
        contexts = [batch_of_zeros(batch_size_of([decoder_inputs[0]], 0), depth, variables.dtype)] * num_heads

        def look(state: Any, reuse: bool = False) -> None:
            for i, head in enumerate(heads):
                with variable_scope(f"Attention_{i}", reuse=reuse):
                    contexts[i] = attend(attention_states, *head, state)

        def step(x: Tensor, state: Any) -> Any:
            output, state = cell(projected([x, *contexts], depth_of(x.shape)), state)
            look(state, reuse=initial_state_attention)
            with variable_scope("AttnOutputProjection"):
                return projected([output, *contexts], output_size or cell.output_size), state

        if initial_state_attention:
            look(initial_state)
        return _decode(step, decoder_inputs, initial_state, loop_function)


@export("contrib.legacy_seq2seq.basic_rnn_seq2seq")
def basic_rnn_seq2seq(
    encoder_inputs: Any, decoder_inputs: Any, cell: Any, dtype: Any = dtypes.float32, scope: Any = None
) -> Decoded:
    """A decoder that starts from the last state of an encoder, which is a copy of `cell`."""
    with variable_scope(scope or "basic_rnn_seq2seq"):
        return rnn_decoder(decoder_inputs, static_rnn(copy.deepcopy(cell), encoder_inputs, dtype=dtype)[1], cell)


@export("contrib.legacy_seq2seq.tied_rnn_seq2seq")
def tied_rnn_seq2seq(
    encoder_inputs: Any,
    decoder_inputs: Any,
    cell: Any,
    loop_function: Any = None,
    dtype: Any = dtypes.float32,
    scope: Any = None,
) -> Decoded:
    """`basic_rnn_seq2seq`, with the same variables in the encoder and the decoder."""
    with variable_scope("combined_tied_rnn_seq2seq") as variables:
        scope = scope or "tied_rnn_seq2seq"
        _, state = static_rnn(cell, encoder_inputs, dtype=dtype, scope=scope)
        variables.reuse_variables()
        return rnn_decoder(decoder_inputs, state, cell, loop_function, scope)


def _likeliest(table: Any, projection: Any, trains: bool) -> Callable[[Tensor, int], Tensor]:
    """The loop function that embeds the likeliest symbol."""

    def likeliest(output: Tensor, _: int) -> Tensor:
        row = embedding_lookup(table, maths.argmax(output if projection is None else xw_plus_b(output, *projection), 1))
        return row if trains else stop_gradient(row)

    return likeliest


def _embedded(ids: Any, shape: list[int], projection: Any, feed_previous: bool, trains: bool) -> tuple[Any, Any]:
    """The embeddings of `ids`, and with `feed_previous` a loop function."""
    table = get_variable("embedding", shape)
    return [embedding_lookup(table, x) for x in ids], _likeliest(table, projection, trains) if feed_previous else None


@export("contrib.legacy_seq2seq.embedding_rnn_decoder")
def embedding_rnn_decoder(
    decoder_inputs: Any,
    initial_state: Any,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    output_projection: Any = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    scope: Any = None,
) -> Decoded:
    """`rnn_decoder` of ids. With `feed_previous`, each step after the first reads the last step's likeliest symbol."""
    with variable_scope(scope or "embedding_rnn_decoder"):
        shape = [num_symbols, embedding_size]
        inputs, loop = _embedded(decoder_inputs, shape, output_projection, feed_previous, update_embedding_for_previous)
        return rnn_decoder(inputs, initial_state, cell, loop)


@export("contrib.legacy_seq2seq.embedding_attention_decoder")
def embedding_attention_decoder(
    decoder_inputs: Any,
    initial_state: Any,
    attention_states: Tensor,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_size: int | None = None,
    output_projection: Any = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    """`attention_decoder` of ids, with the options of `embedding_rnn_decoder`."""
    with variable_scope(scope or "embedding_attention_decoder", dtype=dtype):
        shape = [num_symbols, embedding_size]
        inputs, loop = _embedded(decoder_inputs, shape, output_projection, feed_previous, update_embedding_for_previous)
        options = output_size, num_heads, loop, None, None, initial_state_attention
        return attention_decoder(inputs, initial_state, attention_states, cell, *options)


def _fed_either_way(decode: Callable[[bool, bool], Decoded], feed_previous: Any, state: Any) -> Decoded:
    """`decode(feed_previous, update_embedding_for_previous)`, where `feed_previous` may be a tensor."""
    if isinstance(feed_previous, bool):
        return decode(feed_previous, True)

    def branch(feeds: bool) -> Any:
        with variable_scope(get_variable_scope(), reuse=not feeds):
            outputs, last = decode(feeds, False)
        return outputs + nest.flatten(last)

    results, count = cond(feed_previous, lambda: branch(True), lambda: branch(False)), len(nest.flatten(state))
    return results[:-count], nest.pack_sequence_as(state, results[-count:])


@export("contrib.legacy_seq2seq.embedding_rnn_seq2seq")
def embedding_rnn_seq2seq(
    encoder_inputs: Any,
    decoder_inputs: Any,
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Decoded:
    """`basic_rnn_seq2seq` of ids. The outputs are logits, unless an `output_projection` is to make those."""
    with variable_scope(scope or "embedding_rnn_seq2seq", dtype=dtype) as variables:
        encoder = EmbeddingWrapper(copy.deepcopy(cell), num_encoder_symbols, embedding_size)
        _, state = static_rnn(encoder, encoder_inputs, dtype=variables.dtype)
        if output_projection is None:
            cell = OutputProjectionWrapper(cell, num_decoder_symbols)

        def decode(feeds: bool, trains: bool) -> Decoded:
            options = output_projection, feeds, trains
            return embedding_rnn_decoder(decoder_inputs, state, cell, num_decoder_symbols, embedding_size, *options)

        return _fed_either_way(decode, feed_previous, state)


@export("contrib.legacy_seq2seq.embedding_tied_rnn_seq2seq")
def embedding_tied_rnn_seq2seq(
    encoder_inputs: Any,
    decoder_inputs: Any,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    num_decoder_symbols: int | None = None,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Decoded:
    """`embedding_rnn_seq2seq`, whose encoder and decoder share their cell and their embedding."""
    with variable_scope(scope or "embedding_tied_rnn_seq2seq", dtype=dtype) as variables:
        table = get_variable("embedding", [num_symbols, embedding_size])
        encoded, decoded = ([embedding_lookup(table, x) for x in ids] for ids in (encoder_inputs, decoder_inputs))
        if output_projection is None:
            cell = OutputProjectionWrapper(cell, num_decoder_symbols or num_symbols)

        def decode(feeds: bool, trains: bool) -> Decoded:
            loop = _likeliest(table, output_projection, trains) if feeds else None
            return tied_rnn_seq2seq(encoded, decoded, cell, loop, variables.dtype)

        return _fed_either_way(decode, feed_previous, cell.state_size)


@export("contrib.legacy_seq2seq.one2many_rnn_seq2seq")
def one2many_rnn_seq2seq(
    encoder_inputs: Any,
    decoder_inputs_dict: dict[Any, Any],
    enc_cell: Any,
    dec_cells_dict: dict[Any, Any],
    num_encoder_symbols: int,
    num_decoder_symbols_dict: dict[Any, int],
    embedding_size: int,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """`embedding_rnn_seq2seq` with a decoder for each key. Gives the outputs and the last states by key."""
    if dec_cells_dict.keys() != decoder_inputs_dict.keys():
        raise ValueError("dec_cells_dict and decoder_inputs_dict must have the same keys")
    outputs, states = {}, {}
    with variable_scope(scope or "one2many_rnn_seq2seq", dtype=dtype) as variables:
        encoder = EmbeddingWrapper(enc_cell, num_encoder_symbols, embedding_size)
        _, state = static_rnn(encoder, encoder_inputs, dtype=variables.dtype)

        def decoded(key: Any) -> Decoded:
            ids, count = decoder_inputs_dict[key], num_decoder_symbols_dict[key]
            cell = OutputProjectionWrapper(dec_cells_dict[key], count)
            return _fed_either_way(
                lambda feeds, _: embedding_rnn_decoder(ids, state, cell, count, embedding_size, feed_previous=feeds),
                feed_previous,
                state,
            )

        for key in decoder_inputs_dict:
            with variable_scope(f"one2many_decoder_{key}"):
                outputs[key], states[key] = decoded(key)
    return outputs, states


@export("contrib.legacy_seq2seq.embedding_attention_seq2seq")
def embedding_attention_seq2seq(
    encoder_inputs: Any,
    decoder_inputs: Any,
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    """`embedding_rnn_seq2seq`, whose decoder attends to the encoder's outputs."""
    with variable_scope(scope or "embedding_attention_seq2seq", dtype=dtype) as variables:
        encoder = EmbeddingWrapper(copy.deepcopy(cell), num_encoder_symbols, embedding_size)
        outputs, state = static_rnn(encoder, encoder_inputs, dtype=variables.dtype)
        memory = arrays.stack(outputs, 1)
        if output_projection is None:
            cell = OutputProjectionWrapper(cell, num_decoder_symbols)

        def decode(feeds: bool, trains: bool) -> Decoded:
            sizes = num_decoder_symbols, embedding_size, num_heads, None
            options: Any = output_projection, feeds, trains, None, None, initial_state_attention
            return embedding_attention_decoder(decoder_inputs, state, memory, cell, *sizes, *options)

        return _fed_either_way(decode, feed_previous, state)


@export("contrib.legacy_seq2seq.sequence_loss_by_example")
def sequence_loss_by_example(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    softmax_loss_function: Any = None,
    name: str | None = None,
) -> Tensor:
    """For each example, the weighted mean or sum of its cross entropies. The lists have an item for each step."""
    if not len(logits) == len(targets) == len(weights):
        counts = len(logits), len(weights), len(targets)
        raise ValueError(f"Lengths of logits, weights, and targets must be the same, but are {counts}")

    def entropy(labels: Any, logits: Any) -> Tensor:
        return sparse_softmax_cross_entropy_with_logits(labels=arrays.reshape(labels, [-1]), logits=logits)

    with name_scope(name, "sequence_loss_by_example", [*logits, *targets, *weights]):
        loss = softmax_loss_function or entropy
        total = maths.add_n([loss(labels=y, logits=x) * weight for x, y, weight in zip(logits, targets, weights)])
        return total / (maths.add_n(weights) + WEIGHT_EPSILON) if average_across_timesteps else total


@export("contrib.legacy_seq2seq.sequence_loss")
def sequence_loss(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    softmax_loss_function: Any = None,
    name: str | None = None,
) -> Tensor:
    """The mean or sum of `sequence_loss_by_example`."""
    with name_scope(name, "sequence_loss", [*logits, *targets, *weights]):
        losses = sequence_loss_by_example(logits, targets, weights, average_across_timesteps, softmax_loss_function)
        total = maths.reduce_sum(losses)
        return total / maths.cast(arrays.shape(targets[0])[0], total.dtype) if average_across_batch else total


@export("contrib.legacy_seq2seq.model_with_buckets")
def model_with_buckets(
    encoder_inputs: Sequence[Any],
    decoder_inputs: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    buckets: Sequence[tuple[int, int]],
    seq2seq: Callable[[Any, Any], Decoded],
    softmax_loss_function: Any = None,
    per_example_loss: bool = False,
    name: str | None = None,
) -> tuple[list[Any], list[Tensor]]:
    """The outputs and the loss of `seq2seq` for each pair of lengths in `buckets`, all with the same variables."""
    if len(encoder_inputs) < buckets[-1][0] or min(len(targets), len(weights)) < buckets[-1][1]:
        raise ValueError(f"The inputs, targets and weights must be as long as the last bucket, {buckets[-1]}")
    loss: Any = sequence_loss_by_example if per_example_loss else sequence_loss
    outputs, losses = [], []
    with name_scope(name, "model_with_buckets", [*encoder_inputs, *decoder_inputs]):
        for i, (read, written) in enumerate(buckets):
            with variable_scope(get_variable_scope(), reuse=i > 0):
                outputs.append(seq2seq(encoder_inputs[:read], decoder_inputs[:written])[0])
                steps = outputs[-1], targets[:written], weights[:written]
                losses.append(loss(*steps, softmax_loss_function=softmax_loss_function))
    return outputs, losses
