"""Cells that add something to another cell."""

from __future__ import annotations

import hashlib
import math
import numbers
import operator
from collections.abc import Callable
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.scopes import device, name_scope
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.nn.dropout import dropout
from fuseflow.frontend.ops.nn.embedding import embedding_lookup
from fuseflow.frontend.ops.nn.softmax import softmax
from fuseflow.frontend.ops.random import random_uniform
from fuseflow.frontend.variables.initializers import random_uniform_initializer
from fuseflow.frontend.variables.sharing import get_variable, get_variable_scope, variable_scope
from fuseflow.libraries.recurrent.base import LSTMStateTuple, RNNCell, check_cell, depth_of, projected, row_shape


class Wrapper(RNNCell):
    """A cell with the state of the one that it wraps."""

    def __init__(self, cell: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.cell = self._cell = check_cell("cell", cell)
        self._track_cell(cell, "cell")

    def get_config(self) -> dict[str, Any]:
        """Functions are in it as they are. For `from_config`, put a cell in place of the description of one."""
        return super().get_config() | {
            "cell": {"class_name": type(self.cell).__name__, "config": self.cell.get_config()}
        }

    @property
    def state_size(self) -> Any:
        return self.cell.state_size

    @property
    def output_size(self) -> Any:
        return self.cell.output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        with name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
            return self.cell.zero_state(batch_size, dtype)


def _default_filter(state: Any) -> Any:
    return LSTMStateTuple(False, True) if isinstance(state, LSTMStateTuple) else not isinstance(state, TensorArray)


def _chosen_leaves(visitor: Callable[[Any], Any], state: Any) -> list[bool]:
    """`visitor` tells of a structure whether to enter it, or which of its parts, and of a leaf whether to take it."""
    verdict = visitor(state)
    if not nest.is_nested(state) or verdict is False:
        return [bool(verdict)] * len(nest.flatten(state))
    parts = [state[key] for key in sorted(state)] if isinstance(state, dict) else state
    verdicts = nest.flatten(verdict) if nest.is_nested(verdict) else [True] * len(parts)
    inner = (_chosen_leaves(visitor if enter else lambda _: False, x) for x, enter in zip(parts, verdicts, strict=True))
    return [flag for flags in inner for flag in flags]


@export("contrib.rnn.DropoutWrapper", "nn.rnn_cell.DropoutWrapper")
class DropoutWrapper(Wrapper):
    """Dropout of a cell's input, output and state, but not of an LSTM's memory.

    With `variational_recurrent`, one run uses the same masks for every step and example.
    """

    _configured = "input_keep_prob output_keep_prob state_keep_prob variational_recurrent input_size seed"

    def __init__(
        self,
        cell: Any,
        input_keep_prob: Any = 1.0,
        output_keep_prob: Any = 1.0,
        state_keep_prob: Any = 1.0,
        variational_recurrent: bool = False,
        input_size: Any = None,
        dtype: Any = None,
        seed: int | None = None,
        dropout_state_filter_visitor: Callable[[Any], Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(cell, dtype=dtype, **kwargs)
        if not callable(visitor := dropout_state_filter_visitor or _default_filter):
            raise TypeError("dropout_state_filter_visitor must be callable")
        self._dropout_state_filter, self._seed = visitor, seed
        self._input_keep_prob, self._output_keep_prob = input_keep_prob, output_keep_prob
        self._state_keep_prob = state_keep_prob
        self._variational_recurrent, self._input_size = variational_recurrent, input_size
        self._keep: dict[str, Any] = {}  # only for the parts that may lose something
        for part, chance in {"input": input_keep_prob, "state": state_keep_prob, "output": output_keep_prob}.items():
            known = constant_value(chance)
            if known is not None and not 0 <= known <= 1:
                raise ValueError(f"Parameter {part}_keep_prob must be between 0 and 1: {known}")
            if known is None or known < 1:
                self._keep[part] = chance if known is None or isinstance(chance, numbers.Real) else float(known)
        self._noise: dict[str, list[Tensor]] = {}
        if variational_recurrent:
            if dtype is None:
                raise ValueError("When variational_recurrent=True, dtype must be provided")
            sizes = {"input": input_size} if "input" in self._keep else {}
            if None in sizes.values():
                raise ValueError("When variational_recurrent=True and input_keep_prob < 1, input_size must be provided")
            for part, structure in (sizes | {"state": cell.state_size, "output": cell.output_size}).items():
                self._noise[part] = [
                    random_uniform([1, *row_shape(size).as_list()], seed=self._seed_for(part, i), dtype=dtype)
                    for i, size in enumerate(nest.flatten(structure))
                ]

    def get_config(self) -> dict[str, Any]:
        visitor = self._dropout_state_filter
        return super().get_config() | ({} if visitor is _default_filter else {"dropout_state_filter_visitor": visitor})

    @property
    def wrapped_cell(self) -> Any:
        return self.cell

    def _seed_for(self, part: str, index: int) -> int | None:
        if self._seed is None:
            return None
        digest = hashlib.md5(f"{self._seed}{part}_{index}".encode(), usedforsecurity=False).digest()
        return int.from_bytes(digest[:4]) & 0x7FFFFFFF

    def _dropped(self, part: str, structure: Any) -> Any:
        if part not in self._keep:
            return structure
        keep, leaves = self._keep[part], nest.flatten(structure)
        chosen = _chosen_leaves(self._dropout_state_filter, structure) if part == "state" else [True] * len(leaves)
        for i, x in enumerate(leaves):
            if chosen[i] and self._noise:
                leaves[i] = x / keep * maths.floor(keep + self._noise[part][i])
            elif chosen[i]:
                leaves[i] = dropout(x, keep, seed=self._seed_for(part, i))
        return nest.pack_sequence_as(structure, leaves)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        output, state = self.cell(self._dropped("input", inputs), state, scope=scope)
        state = self._dropped("state", state)
        return self._dropped("output", output), state


@export("contrib.rnn.ResidualWrapper", "nn.rnn_cell.ResidualWrapper")
class ResidualWrapper(Wrapper):
    """Adds a cell's input to its output, or joins the two with `residual_fn(input, output)`."""

    _configured = "residual_fn"

    def __init__(self, cell: Any, residual_fn: Callable[[Any, Any], Any] | None = None, **kwargs: Any) -> None:
        super().__init__(cell, **kwargs)
        self._residual_fn = residual_fn

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        outputs, state = self.cell(inputs, state, scope=scope)
        if self._residual_fn:
            return self._residual_fn(inputs, outputs), state
        nest.map_structure(lambda x, y: x.shape.assert_is_compatible_with(y.shape), inputs, outputs)
        return nest.map_structure(operator.add, inputs, outputs), state


@export("contrib.rnn.DeviceWrapper", "nn.rnn_cell.DeviceWrapper")
class DeviceWrapper(Wrapper):
    """Puts a cell on a device."""

    _configured = "device"

    def __init__(self, cell: Any, device: Any, **kwargs: Any) -> None:
        super().__init__(cell, **kwargs)
        self._device = device

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        with device(self._device):
            return super().zero_state(batch_size, dtype)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        with device(self._device):
            return self.cell(inputs, state, scope=scope)


@export("contrib.rnn.OutputProjectionWrapper")
class OutputProjectionWrapper(Wrapper):
    """A dense layer after a cell."""

    def __init__(self, cell: Any, output_size: int, activation: Any = None, reuse: Any = None) -> None:
        super().__init__(cell, _reuse=reuse)
        if output_size < 1:
            raise ValueError(f"Parameter output_size must be > 0: {output_size}.")
        self._output_size, self._activation = output_size, activation

    @property
    def output_size(self) -> Any:
        return self._output_size

    def call(self, inputs: Any, state: Any) -> Any:
        output, state = self.cell(inputs, state)
        output = projected(output, self._output_size)
        return self._activation(output) if self._activation else output, state


@export("contrib.rnn.InputProjectionWrapper")
class InputProjectionWrapper(Wrapper):
    """A dense layer before a cell. `input_size` is only a hint."""

    def __init__(
        self, cell: Any, num_proj: int, activation: Any = None, input_size: Any = None, reuse: Any = None
    ) -> None:
        super().__init__(cell, _reuse=reuse)
        self._num_proj, self._activation = num_proj, activation

    def call(self, inputs: Any, state: Any) -> Any:
        inputs = projected(inputs, self._num_proj)
        return self.cell(self._activation(inputs) if self._activation else inputs, state)


@export("contrib.rnn.EmbeddingWrapper")
class EmbeddingWrapper(Wrapper):
    """An embedding before a cell, whose inputs are then ids."""

    def __init__(
        self, cell: Any, embedding_classes: int, embedding_size: int, initializer: Any = None, reuse: Any = None
    ) -> None:
        super().__init__(cell, _reuse=reuse)
        if min(embedding_classes, embedding_size) <= 0:
            raise ValueError(f"embedding_classes and embedding_size must be > 0: {embedding_classes}, {embedding_size}")
        self._shape, self._initializer = [embedding_classes, embedding_size], initializer

    def call(self, inputs: Any, state: Any) -> Any:
        unit_variance = random_uniform_initializer(-math.sqrt(3), math.sqrt(3))
        initializer = self._initializer or get_variable_scope().initializer or unit_variance
        table = get_variable("embedding", self._shape, nest.flatten(state)[0].dtype, initializer)
        return self.cell(embedding_lookup(table, arrays.reshape(inputs, [-1])), state)


def attention_keys(memory: Tensor, kernel: Any) -> Tensor:
    """Each vector of `memory`, which is [batch, length, depth], times a kernel of shape [1, 1, depth, size]."""
    return maths.tensordot(memory, kernel[0, 0], 1)


def attend(memory: Tensor, keys: Tensor, scorer: Any, query: Any) -> Tensor:
    """The mean of `memory` along its length, weighted by the additive attention of Bahdanau et al. (2015)."""
    scores = maths.reduce_sum(scorer * maths.tanh(keys + projected(query, depth_of(keys.shape))[:, None]), 2)
    return maths.reduce_sum(softmax(scores)[:, :, None] * memory, 1)


@export("contrib.rnn.AttentionCellWrapper")
class AttentionCellWrapper(RNNCell):
    """Has a cell attend to its own last `attn_length` outputs."""

    def __init__(
        self,
        cell: Any,
        attn_length: int,
        attn_size: int | None = None,
        attn_vec_size: int | None = None,
        input_size: int | None = None,
        state_is_tuple: bool = True,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._cell = check_cell("cell", cell)
        if nest.is_nested(cell.state_size) and not state_is_tuple:
            raise ValueError("Cell returns tuple of states, but the flag state_is_tuple is not set.")
        if attn_length <= 0:
            raise ValueError(f"attn_length should be greater than zero, got {attn_length}")
        self._length, self._size, self._input_size = attn_length, attn_size or cell.output_size, input_size
        self._key_size, self._state_is_tuple = attn_vec_size or self._size, state_is_tuple

    def _sizes(self) -> tuple[Any, int, int]:
        return self._cell.state_size, self._size, self._size * self._length

    @property
    def state_size(self) -> Any:
        return self._sizes() if self._state_is_tuple else sum(self._sizes())

    @property
    def output_size(self) -> Any:
        return self._size

    def call(self, inputs: Tensor, state: Any) -> Any:
        state, context, memory = state if self._state_is_tuple else arrays.split(state, list(self._sizes()), 1)
        memory = arrays.reshape(memory, [-1, self._length, self._size])
        output, state = self._cell(projected([inputs, context], self._input_size or depth_of(inputs.shape)), state)
        with variable_scope("attention"):
            keys = attention_keys(memory, get_variable("attn_w", [1, 1, self._size, self._key_size]))
            context = attend(memory, keys, get_variable("attn_v", [self._key_size]), state)
        with variable_scope("attn_output_projection"):
            output = projected([output, context], self._size)
        memory = arrays.reshape(arrays.concat([memory[:, 1:], output[:, None]], 1), [-1, self._length * self._size])
        parts = state, context, memory
        return output, parts if self._state_is_tuple else arrays.concat(parts, 1)
