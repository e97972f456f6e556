"""Attention mechanisms: a way to score a memory against a query, and a way to turn scores into alignments."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.libraries.recurrent.base import batch_of_zeros, batch_size_of

LEAST_DIVISOR = 1e-10  # of the parallel form of monotonic attention


@export("contrib.seq2seq.hardmax")
def hardmax(logits: Any, name: str | None = None) -> tf.Tensor:
    """One at the largest of each row, and zero elsewhere."""
    with tf.name_scope(name, "Hardmax", [logits]):
        logits = tf.convert_to_tensor(logits, name="logits")
        return tf.one_hot(tf.argmax(logits, -1), logits.shape[-1].value or tf.shape(logits)[-1], dtype=logits.dtype)


@export("contrib.seq2seq.safe_cumprod")
def safe_cumprod(x: Any, *args: Any, **kwargs: Any) -> tf.Tensor:
    """`cumprod` of probabilities, by their logarithms, so that a zero leaves the gradient finite."""
    with tf.name_scope(None, "SafeCumprod", [x]):
        x = tf.convert_to_tensor(x, name="x")
        logs = tf.log(tf.clip_by_value(x, np.finfo(x.dtype.as_numpy_dtype).tiny, 1))
        return tf.exp(tf.cumsum(logs, *args, **kwargs))


@export("contrib.seq2seq.monotonic_attention")
def monotonic_attention(p_choose_i: Any, previous_attention: Any, mode: str) -> tf.Tensor:
    """The chance of stopping at each position, when moving right from the previous one (Raffel et al., 2017).

    `mode` is "recursive", which is exact; "parallel"; or "hard", for inputs that are all 0 or 1.
    """
    stops = tf.convert_to_tensor(p_choose_i, name="p_choose_i")
    starts = tf.convert_to_tensor(previous_attention, name="previous_attention")
    if mode == "hard":
        stops *= tf.cumsum(starts, 1)
        return stops * tf.cumprod(1 - stops, 1, exclusive=True)
    if mode == "parallel":
        passes = safe_cumprod(1 - stops, 1, exclusive=True)
        return stops * passes * tf.cumsum(starts / tf.clip_by_value(passes, LEAST_DIVISOR, 1), 1)
    if mode == "recursive":
        columns = tf.transpose(stops), tf.transpose(starts)
        leaves = tf.scan(lambda came, x: (came + x[1]) * (1 - x[0]), columns, tf.zeros_like(stops[:, 0]))
        return stops * (starts + tf.pad(tf.transpose(leaves)[:, :-1], [[0, 0], [1, 0]]))
    raise ValueError(f"The mode of monotonic attention is 'recursive', 'parallel' or 'hard', not {mode!r}")


@export("contrib.seq2seq.python.ops.attention_wrapper._monotonic_probability_fn")
def _monotonic_probability_fn(
    score: tf.Tensor, previous_alignments: Any, sigmoid_noise: float, mode: str, seed: int | None = None
) -> tf.Tensor:
    if sigmoid_noise > 0:
        score += sigmoid_noise * tf.random_normal(tf.shape(score), dtype=score.dtype, seed=seed)
    stops = tf.cast(score > 0, score.dtype) if mode == "hard" else tf.sigmoid(score)
    return monotonic_attention(stops, previous_alignments, mode)


@export("contrib.seq2seq.python.ops.attention_wrapper._luong_score")
def _luong_score(query: tf.Tensor, keys: tf.Tensor, scale: Any) -> tf.Tensor:
    if not query.shape[-1].is_compatible_with(keys.shape[-1]):
        raise ValueError(
            f"Luong attention needs a query as deep as its num_units, but {query.shape} meets keys of {keys.shape}"
        )
    score = tf.matmul(keys, query[:, :, None])[:, :, 0]
    return score if scale is None else scale * score


@export("contrib.seq2seq.python.ops.attention_wrapper._bahdanau_score")
def _bahdanau_score(
    processed_query: tf.Tensor, keys: tf.Tensor, attention_v: Any, attention_g: Any = None, attention_b: Any = None
) -> tf.Tensor:
    hidden = keys + processed_query[:, None]
    if attention_g is not None and attention_b is not None:
        attention_v = attention_g * attention_v * tf.rsqrt(tf.reduce_sum(tf.square(attention_v)))
        hidden += attention_b
    return tf.reduce_sum(attention_v * tf.tanh(hidden), 2)


@export("contrib.seq2seq.python.ops.attention_wrapper._prepare_memory")
def _prepare_memory(memory: Any, memory_sequence_length: Any = None, check_inner_dims_defined: bool = True) -> Any:
    """Tensors that are zero past each row's length."""

    def prepared(x: Any) -> tf.Tensor:
        x = tf.convert_to_tensor(x, name="memory")
        if check_inner_dims_defined and not x.shape[2:].is_fully_defined():
            raise ValueError(f"The depth of an attention's memory must be known, but it has shape {x.shape}")
        if memory_sequence_length is None:
            return x
        mask = tf.sequence_mask(memory_sequence_length, tf.shape(x)[1], x.dtype)
        return x * mask[(..., *[None] * (len(x.shape) - 2))]

    return nest.map_structure(prepared, memory)


@export("contrib.seq2seq.python.ops.attention_wrapper._maybe_mask_score")
def _maybe_mask_score(score: tf.Tensor, memory_sequence_length: Any = None, score_mask_value: Any = None) -> tf.Tensor:
    if memory_sequence_length is None:
        return score
    blank = tf.cast(-math.inf if score_mask_value is None else score_mask_value, score.dtype)
    return tf.where_v2(tf.sequence_mask(memory_sequence_length, tf.shape(score)[1]), score, blank)


@export("contrib.seq2seq.AttentionMechanism")
class AttentionMechanism:
    """`alignments, state = mechanism(query, state)`, where the alignments weigh the mechanism's `values`."""

    @property
    def alignments_size(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define alignments_size")

    @property
    def state_size(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define state_size")


@export("contrib.seq2seq.python.ops.attention_wrapper._BaseAttentionMechanism")
class _BaseAttentionMechanism(AttentionMechanism):
    """Holds the memory, as `values` and as `keys`. `probability_fn` takes the scores and the previous alignments."""

    _num_units: int
    _scale = _normalize = False

    def __init__(
        self,
        query_layer: Any,
        memory: Any,
        probability_fn: Callable[[Any, Any], Any],
        memory_sequence_length: Any = None,
        memory_layer: Any = None,
        check_inner_dims_defined: bool = True,
        score_mask_value: Any = None,
        custom_key_value_fn: Callable[[Any, Any], Any] | None = None,
        name: str | None = None,
    ) -> None:
        if not all(layer is None or callable(layer) for layer in (query_layer, memory_layer)):
            raise TypeError("The query_layer and memory_layer of an attention must be Layers")
        if not callable(probability_fn):
            raise TypeError(f"probability_fn must be callable, but it is {probability_fn!r}")
        self._query_layer, self._memory_layer, self._name = query_layer, memory_layer, name
        lengths = memory_sequence_length
        with tf.name_scope(name, "BaseAttentionMechanismInit", nest.flatten(memory)):
            values = _prepare_memory(memory, lengths, check_inner_dims_defined)
            keys = values if memory_layer is None else memory_layer(values)
            self._keys, self._values = custom_key_value_fn(keys, values) if custom_key_value_fn else (keys, values)
            self._batch_size, self._alignments_size = (batch_size_of([self._keys], axis) for axis in (0, 1))
            if lengths is not None:  # checked here, so that a decoder's loop has no check to make
                message = "Each memory_sequence_length must be greater than zero, but they are"
                with tf.control_dependencies([tf.Assert(tf.reduce_all(tf.greater(lengths, 0)), [message, lengths])]):
                    lengths = tf.identity(lengths)
        self.dtype = self._keys.dtype.base_dtype.name
        self._probability_fn = lambda score, previous: probability_fn(
            _maybe_mask_score(score, lengths, score_mask_value), previous
        )

    query_layer = property(lambda self: self._query_layer)
    memory_layer = property(lambda self: self._memory_layer)
    keys = property(lambda self: self._keys)
    values = property(lambda self: self._values)
    batch_size = property(lambda self: self._batch_size)
    alignments_size = property(lambda self: self._alignments_size)
    state_size = property(lambda self: self._alignments_size)

    def initial_alignments(self, batch_size: Any, dtype: Any) -> tf.Tensor:
        return batch_of_zeros(batch_size, self._alignments_size, dtype)

    def initial_state(self, batch_size: Any, dtype: Any) -> Any:
        return self.initial_alignments(batch_size, dtype)

    def _dot_scores(self, query: tf.Tensor) -> tf.Tensor:
        scale = tf.get_variable("attention_g", [], query.dtype, tf.ones_initializer()) if self._scale else None
        return _luong_score(query, self._keys, scale)

    def _additive_scores(self, query: tf.Tensor) -> tf.Tensor:
        units, dtype = self._num_units, query.dtype
        query = query if self.query_layer is None else self.query_layer(query)
        weights = [tf.get_variable("attention_v", [units], dtype)]
        if self._normalize:
            weights.append(tf.get_variable("attention_g", [], dtype, tf.constant_initializer(math.sqrt(1 / units))))
            weights.append(tf.get_variable("attention_b", [units], dtype, tf.zeros_initializer()))
        return _bahdanau_score(query, self._keys, *weights)

    def _aligned(self, scope: str, scores_of: Callable[[Any], tf.Tensor], query: Any, state: Any) -> tuple[Any, Any]:
        with tf.variable_scope(None, scope, [query]):
            scores = self._biased(scores_of(query))
        alignments = self._probability_fn(scores, state)
        return alignments, alignments

    def _biased(self, scores: tf.Tensor) -> tf.Tensor:
        return scores


def _projection(name: str, num_units: int, dtype: Any) -> Any:
    return tf.layers.Dense(num_units, use_bias=False, name=name, dtype=dtype or tf.float32)


def _without_history(probability_fn: Callable[[Any], Any] | None) -> Callable[[Any, Any], Any]:
    return lambda scores, _: (probability_fn or tf.nn.softmax)(scores)


@export("contrib.seq2seq.LuongAttention")
class LuongAttention(_BaseAttentionMechanism):
    """Scores are the products of the query with the keys (Luong et al., 2015). `scale` adds a learnt factor."""

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        scale: bool = False,
        probability_fn: Callable[[Any], Any] | None = None,
        score_mask_value: Any = None,
        dtype: Any = None,
        custom_key_value_fn: Callable[[Any, Any], Any] | None = None,
        name: str = "LuongAttention",
    ) -> None:
        self._num_units, self._scale = num_units, scale
        align, keys = _without_history(probability_fn), _projection("memory_layer", num_units, dtype)
        super().__init__(
            None, memory, align, memory_sequence_length, keys, True, score_mask_value, custom_key_value_fn, name
        )

    def __call__(self, query: Any, state: Any) -> tuple[Any, Any]:
        return self._aligned("luong_attention", self._dot_scores, query, state)


@export("contrib.seq2seq.BahdanauAttention")
class BahdanauAttention(_BaseAttentionMechanism):
    """Scores are `v · tanh(key + query)` (Bahdanau et al., 2015). `normalize` adds weight normalisation of `v`."""

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        normalize: bool = False,
        probability_fn: Callable[[Any], Any] | None = None,
        score_mask_value: Any = None,
        dtype: Any = None,
        custom_key_value_fn: Callable[[Any, Any], Any] | None = None,
        name: str = "BahdanauAttention",
    ) -> None:
        self._num_units, self._normalize = num_units, normalize
        queries, keys = (_projection(each, num_units, dtype) for each in ("query_layer", "memory_layer"))
        align = _without_history(probability_fn)
        super().__init__(
            queries, memory, align, memory_sequence_length, keys, True, score_mask_value, custom_key_value_fn, name
        )

    def __call__(self, query: Any, state: Any) -> tuple[Any, Any]:
        return self._aligned("bahdanau_attention", self._additive_scores, query, state)


@export("contrib.seq2seq.python.ops.attention_wrapper._BaseMonotonicAttentionMechanism")
class _BaseMonotonicAttentionMechanism(_BaseAttentionMechanism):
    """Attention that starts at the first position, and only moves right."""

    _score_bias_init: Any = 0.0

    def initial_alignments(self, batch_size: Any, dtype: Any) -> tf.Tensor:
        return tf.one_hot(tf.zeros([batch_size], tf.int32), self._alignments_size, dtype=dtype)

    def _biased(self, scores: tf.Tensor) -> tf.Tensor:
        start = self._score_bias_init
        if isinstance(start, int | float):
            return scores + tf.get_variable("attention_score_bias", [], scores.dtype, tf.constant_initializer(start))
        return scores + tf.get_variable("attention_score_bias", dtype=scores.dtype, initializer=start)


@export("contrib.seq2seq.LuongMonotonicAttention")
class LuongMonotonicAttention(_BaseMonotonicAttentionMechanism):
    """`monotonic_attention` with the scores of LuongAttention, a learnt bias, and noise before the sigmoid."""

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        scale: bool = False,
        score_mask_value: Any = None,
        sigmoid_noise: float = 0.0,
        sigmoid_noise_seed: int | None = None,
        score_bias_init: Any = 0.0,
        mode: str = "parallel",
        dtype: Any = None,
        name: str = "LuongMonotonicAttention",
    ) -> None:
        self._num_units, self._scale, self._score_bias_init = num_units, scale, score_bias_init
        keys = _projection("memory_layer", num_units, dtype)
        align = _monotonic(sigmoid_noise, mode, sigmoid_noise_seed)
        super().__init__(None, memory, align, memory_sequence_length, keys, True, score_mask_value, name=name)

    def __call__(self, query: Any, state: Any) -> tuple[Any, Any]:
        return self._aligned("luong_monotonic_attention", self._dot_scores, query, state)


@export("contrib.seq2seq.BahdanauMonotonicAttention")
class BahdanauMonotonicAttention(_BaseMonotonicAttentionMechanism):
    """`monotonic_attention` with the scores of BahdanauAttention, a learnt bias, and noise before the sigmoid."""

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        normalize: bool = False,
        score_mask_value: Any = None,
        sigmoid_noise: float = 0.0,
        sigmoid_noise_seed: int | None = None,
        score_bias_init: Any = 0.0,
        mode: str = "parallel",
        dtype: Any = None,
        name: str = "BahdanauMonotonicAttention",
    ) -> None:
        self._num_units, self._normalize, self._score_bias_init = num_units, normalize, score_bias_init
        queries, keys = (_projection(each, num_units, dtype) for each in ("query_layer", "memory_layer"))
        align = _monotonic(sigmoid_noise, mode, sigmoid_noise_seed)
        super().__init__(queries, memory, align, memory_sequence_length, keys, True, score_mask_value, name=name)

    def __call__(self, query: Any, state: Any) -> tuple[Any, Any]:
        return self._aligned("bahdanau_monotonic_attention", self._additive_scores, query, state)


def _monotonic(noise: float, mode: str, seed: int | None) -> Callable[[Any, Any], Any]:
    return functools.partial(_monotonic_probability_fn, sigmoid_noise=noise, mode=mode, seed=seed)
