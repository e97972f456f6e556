"""Helpers: how a BasicDecoder samples from its outputs, and what it reads next."""

from __future__ import annotations

import abc
import functools
from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.recurrent.sequences import transpose_batch_time

NOT_SAMPLED = -1

export_names(
    __name__,
    "_transpose_batch_time=transpose_batch_time",
    "contrib.seq2seq.python.ops.helper",
    "contrib.seq2seq.python.ops.decoder",
)


def ranked(value: Any, name: str, *ranks: int, dtype: Any = None) -> tf.Tensor:
    """`value` as a tensor, which must have one of these ranks."""
    tensor = tf.convert_to_tensor(value, dtype, name)
    if tensor.shape.rank not in (*ranks, None):
        raise ValueError(f"{name} must have rank {' or '.join(map(str, ranks))}, but it has shape {tensor.shape}")
    return tensor


def embedding_function(embedding: Any) -> Callable[[Any], Any]:
    return embedding if callable(embedding) else functools.partial(tf.nn.embedding_lookup, embedding)


@export("contrib.seq2seq.python.ops.helper._unstack_ta")
def _unstack_ta(inp: tf.Tensor) -> tf.TensorArray:
    return tf.TensorArray(inp.dtype, tf.shape(inp)[0], element_shape=inp.shape[1:], clear_after_read=False).unstack(inp)


def _drawn_classes(logits: tf.Tensor, seed: int | None) -> tf.Tensor:
    rows = logits if logits.shape.rank == 2 else tf.reshape(logits, [-1, tf.shape(logits)[-1]])
    return tf.reshape(tf.multinomial(rows, 1, seed, output_dtype=tf.int32), tf.shape(logits)[:-1])


@export("contrib.seq2seq.Helper")
class Helper(abc.ABC):
    """The base of helpers. Unless a subclass says otherwise, a sample is one int32 for each example."""

    _batch_size: Any = None
    _sample_ids_shape: Any = ()
    _sample_ids_dtype: Any = tf.int32

    @property
    def batch_size(self) -> Any:
        if self._batch_size is None:
            raise ValueError(f"The batch_size of a {type(self).__name__} is not known before `initialize` is called")
        return self._batch_size

    @property
    def sample_ids_shape(self) -> tf.TensorShape:
        return tf.TensorShape(self._sample_ids_shape)

    @property
    def sample_ids_dtype(self) -> Any:
        return self._sample_ids_dtype

    @abc.abstractmethod
    def initialize(self, name: str | None = None) -> Any:
        """Gives `(finished, inputs)`."""

    @abc.abstractmethod
    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        """Gives the `sample_ids`."""

    @abc.abstractmethod
    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None) -> Any:
        """Gives `(finished, inputs, state)`."""


@export("contrib.seq2seq.CustomHelper")
class CustomHelper(Helper):
    """A helper whose three methods are given as functions."""

    def __init__(
        self,
        initialize_fn: Callable[[], Any],
        sample_fn: Callable[..., Any],
        next_inputs_fn: Callable[..., Any],
        sample_ids_shape: Any = None,
        sample_ids_dtype: Any = None,
    ) -> None:
        self._initialize_fn, self._sample_fn, self._next_inputs_fn = initialize_fn, sample_fn, next_inputs_fn
        self._sample_ids_shape, self._sample_ids_dtype = sample_ids_shape or (), sample_ids_dtype or tf.int32

    def initialize(self, name: str | None = None) -> Any:
        finished, inputs = self._initialize_fn()
        self._batch_size = tf.size(finished)
        return finished, inputs

    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        return self._sample_fn(time=time, outputs=outputs, state=state)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None) -> Any:
        return self._next_inputs_fn(time=time, outputs=outputs, state=state, sample_ids=sample_ids)


@export("contrib.seq2seq.TrainingHelper")
class TrainingHelper(Helper):
    """Teacher forcing: the inputs are given. A sample is the largest output's index."""

    def __init__(self, inputs: Any, sequence_length: Any, time_major: bool = False, name: str | None = None) -> None:
        with tf.name_scope(name, "TrainingHelper", [inputs, sequence_length]):
            self._inputs = tf.convert_to_tensor(inputs, name="inputs")
            self._sequence_length = ranked(sequence_length, "sequence_length", 1)
            steps = self._inputs if time_major else transpose_batch_time(self._inputs)
            self._input_tas, self._zero_inputs = _unstack_ta(steps), tf.zeros_like(steps[0])
            self._batch_size = tf.size(self._sequence_length)

    inputs = property(lambda self: self._inputs)
    sequence_length = property(lambda self: self._sequence_length)

    def _at(self, time: Any) -> tuple[tf.Tensor, tf.Tensor]:
        """Which rows have ended before `time`, and the inputs then. It has no `cond`, whose gradient would be slow."""
        lengths = tf.cast(self._sequence_length, tf.int32)
        longest = tf.reduce_max(lengths)
        inputs = self._input_tas.read(tf.minimum(time, tf.maximum(longest, 1) - 1))
        return time >= lengths, tf.where(time < longest, inputs, self._zero_inputs)

    def initialize(self, name: str | None = None) -> Any:
        with tf.name_scope(name, "TrainingHelperInitialize"):
            return self._at(0)

    def sample(self, time: Any, outputs: Any, state: Any = None, name: str | None = None) -> Any:
        with tf.name_scope(name, "TrainingHelperSample"):
            return tf.argmax(outputs, -1, output_type=tf.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: str | None = None) -> Any:
        with tf.name_scope(name, "TrainingHelperNextInputs"):
            return *self._at(time + 1), state


class _ScheduledHelper(TrainingHelper):
    """Scheduled sampling (Bengio et al., 2015): by chance, a row reads what the decoder made in place of its input."""

    _sampling_probability: tf.Tensor

    def _tossed(self, seed: int | None) -> tf.Tensor:
        chance = self._sampling_probability
        return tf.random_uniform([self.batch_size], dtype=chance.dtype.base_dtype, seed=seed) < chance

    def _mixed(self, time: Any, is_sampled: tf.Tensor, make: Callable[[tf.Tensor], Any]) -> tuple[Any, Any]:
        """`make` gives the inputs of the sampled rows, from their indices."""
        finished, given = self._at(time + 1)

        def replaced() -> tf.Tensor:
            rows = tf.cast(tf.where(is_sampled), tf.int32)
            return tf.where(is_sampled, tf.scatter_nd(rows, make(rows[:, 0]), tf.shape(given)), given)

        return finished, tf.cond(tf.reduce_any(is_sampled) & ~tf.reduce_all(finished), replaced, lambda: given)


@export("contrib.seq2seq.ScheduledEmbeddingTrainingHelper")
class ScheduledEmbeddingTrainingHelper(_ScheduledHelper):
    """By chance, a row reads the embedding of a class that is drawn from its outputs. The others' samples are -1."""

    def __init__(
        self,
        inputs: Any,
        sequence_length: Any,
        embedding: Any,
        sampling_probability: Any,
        time_major: bool = False,
        seed: int | None = None,
        scheduling_seed: int | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(inputs, sequence_length, time_major, name)
        self._sampling_probability = ranked(sampling_probability, "sampling_probability", 0, 1)
        self._embedding_fn, self._seed, self._scheduling_seed = embedding_function(embedding), seed, scheduling_seed

    def sample(self, time: Any, outputs: Any, state: Any = None, name: str | None = None) -> Any:
        with tf.name_scope(name, "ScheduledEmbeddingTrainingHelperSample"):
            return tf.where_v2(self._tossed(self._scheduling_seed), _drawn_classes(outputs, self._seed), NOT_SAMPLED)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: str | None = None) -> Any:
        with tf.name_scope(name, "ScheduledEmbeddingTrainingHelperNextInputs"):
            is_sampled = sample_ids > NOT_SAMPLED
            return *self._mixed(time, is_sampled, lambda rows: self._embedding_fn(tf.gather(sample_ids, rows))), state


@export("contrib.seq2seq.ScheduledOutputTrainingHelper")
class ScheduledOutputTrainingHelper(_ScheduledHelper):
    """By chance, a row reads its own output, or `next_inputs_fn` of it. Its sample is then 1, and otherwise 0.

    `auxiliary_inputs` are joined to either kind of input.
    """

    def __init__(
        self,
        inputs: Any,
        sequence_length: Any,
        sampling_probability: Any,
        time_major: bool = False,
        seed: int | None = None,
        next_inputs_fn: Callable[[Any], Any] | None = None,
        auxiliary_inputs: Any = None,
        name: str | None = None,
    ) -> None:
        self._auxiliary_input_tas = None
        if auxiliary_inputs is not None:
            extra = tf.convert_to_tensor(auxiliary_inputs, name="auxiliary_inputs")
            self._auxiliary_input_tas = _unstack_ta(extra if time_major else transpose_batch_time(extra))
            inputs = tf.concat([inputs, extra], -1)
        super().__init__(inputs, sequence_length, time_major, name)
        self._sampling_probability = ranked(sampling_probability, "sampling_probability", 0, 1)
        self._seed, self._next_inputs_fn = seed, next_inputs_fn

    def sample(self, time: Any, outputs: Any, state: Any = None, name: str | None = None) -> Any:
        with tf.name_scope(name, "ScheduledOutputTrainingHelperSample"):
            return tf.cast(self._tossed(self._seed), tf.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: str | None = None) -> Any:
        def own_inputs(rows: tf.Tensor) -> tf.Tensor:
            made = tf.gather(outputs, rows)
            made = made if self._next_inputs_fn is None else self._next_inputs_fn(made)
            if self._auxiliary_input_tas is None:
                return made
            return tf.concat([made, tf.gather(self._auxiliary_input_tas.read(time + 1), rows)], -1)

        with tf.name_scope(name, "ScheduledOutputTrainingHelperNextInputs"):
            return *self._mixed(time, tf.cast(sample_ids, tf.bool), own_inputs), state


class _FreeRunningHelper(Helper):
    _start_inputs: Any

    def initialize(self, name: str | None = None) -> Any:
        return tf.fill([self._batch_size], False), self._start_inputs


@export("contrib.seq2seq.GreedyEmbeddingHelper")
class GreedyEmbeddingHelper(_FreeRunningHelper):
    """Reads the embedding of the likeliest class, until that is `end_token`."""

    def __init__(self, embedding: Any, start_tokens: Any, end_token: Any) -> None:
        self._embedding_fn = embedding_function(embedding)
        self._start_tokens = ranked(start_tokens, "start_tokens", 1, dtype=tf.int32)
        self._end_token = ranked(end_token, "end_token", 0, dtype=tf.int32)
        self._batch_size, self._start_inputs = tf.size(self._start_tokens), self._embedding_fn(self._start_tokens)

    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        return tf.argmax(_logits(outputs), -1, output_type=tf.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None) -> Any:
        finished = tf.equal(sample_ids, self._end_token)
        # The end token need have no embedding, if all rows end together.
        inputs = tf.cond(tf.reduce_all(finished), lambda: self._start_inputs, lambda: self._embedding_fn(sample_ids))
        return finished, inputs, state


def _logits(outputs: Any) -> tf.Tensor:
    if not isinstance(outputs, tf.Tensor):
        raise TypeError(f"A class is chosen from one tensor of outputs, not from a {type(outputs).__name__}")
    return outputs


@export("contrib.seq2seq.SampleEmbeddingHelper")
class SampleEmbeddingHelper(GreedyEmbeddingHelper):
    """Reads the embedding of a class that is drawn from the softmax of `outputs / softmax_temperature`."""

    def __init__(
        self,
        embedding: Any,
        start_tokens: Any,
        end_token: Any,
        softmax_temperature: Any = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(embedding, start_tokens, end_token)
        self._softmax_temperature, self._seed = softmax_temperature, seed

    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        logits, temperature = _logits(outputs), self._softmax_temperature
        return _drawn_classes(logits if temperature is None else logits / temperature, self._seed)


@export("contrib.seq2seq.InferenceHelper")
class InferenceHelper(_FreeRunningHelper):
    """Samples by `sample_fn(outputs)`, and reads the sample or `next_inputs_fn` of it, until `end_fn` of it holds."""

    def __init__(
        self,
        sample_fn: Callable[[Any], Any],
        sample_shape: Any,
        sample_dtype: Any,
        start_inputs: Any,
        end_fn: Callable[[Any], Any],
        next_inputs_fn: Callable[[Any], Any] | None = None,
    ) -> None:
        self._sample_fn, self._end_fn, self._next_inputs_fn = sample_fn, end_fn, next_inputs_fn
        self._sample_ids_shape, self._sample_ids_dtype = sample_shape, sample_dtype
        self._start_inputs = tf.convert_to_tensor(start_inputs, name="start_inputs")
        self._batch_size = tf.shape(self._start_inputs)[0]

    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        return self._sample_fn(outputs)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None) -> Any:
        inputs = sample_ids if self._next_inputs_fn is None else self._next_inputs_fn(sample_ids)
        return self._end_fn(sample_ids), inputs, state
