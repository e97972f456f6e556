"""Streams of random numbers whose state is a variable, and so is saved in checkpoints.

The state is three int64 numbers: the low and the high half of Philox's counter, and its key.
"""

from __future__ import annotations

import numbers
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INDICES, convert_alike, convert_index, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import dtype_attr, no_outputs
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.arrays.arguments import leading, require, single
from fuseflow.frontend.ops.random import distributions, philox
from fuseflow.frontend.ops.random.counts import draw_binomial
from fuseflow.frontend.ops.random.distributions import requested_shape, scaled_normal, scaled_uniform, sizes_in
from fuseflow.frontend.variables.updates import as_mutable, writable
from fuseflow.frontend.variables.variable import Variable
from fuseflow.ir import Dim, Value, dims
from fuseflow.ir.program import FLOAT64

if TYPE_CHECKING:
    from fuseflow.frontend.lowering.lowering import Lowering, VariableRef

PHILOX, THREEFRY = 1, 2  # only XLA can draw with the second
_STATE_SIZES = {PHILOX: 3, THREEFRY: 2}
_FULL_INTEGERS = INDICES | {dtypes.uint32, dtypes.uint64}


def _state_size(algorithm: Any) -> int:
    if algorithm not in _STATE_SIZES:
        raise ValueError(f"The algorithm must be {PHILOX}, for Philox, or {THREEFRY}, for ThreeFry, not {algorithm!r}")
    return _STATE_SIZES[algorithm]


def _signed(words: Any) -> Any:
    """Python's integers, which may be unsigned, as int64 holds the same bits."""
    if isinstance(words, list | tuple):
        return [_signed(word) for word in words]
    return (int(words) + 2**63) % 2**64 - 2**63 if isinstance(words, numbers.Integral) else words


@export("random.experimental.create_rng_state")
def create_rng_state(seed: Any, algorithm: int) -> np.ndarray:
    """The state for an integer, whose lowest 64 bits come first, or for a list, before which zeros are put."""
    size = _state_size(algorithm)
    words = [int(seed) >> 64 * i for i in range(size)] if isinstance(seed, numbers.Integral) else list(seed)[:size]
    return np.array([0] * (size - len(words)) + _signed(words), np.int64)


def _as_state(state: Any, size: int) -> Tensor:
    tensor = convert_to_tensor(_signed(state), dtypes.int64)
    tensor.shape.assert_is_compatible_with([size])
    return tensor


def _of_key_and_counter(key: Any, counter: Any, algorithm: int) -> Tensor:
    return arrays.concat([_as_state(counter, _state_size(algorithm) - 1), _as_state([key], 1)], 0)


@export("random.experimental.Generator")
class Generator:
    """Each run of one of its draws moves its `state` on. The methods that set the state give the op that does so."""

    def __init__(self, copy_from: Generator | None = None, state: Any = None, alg: int | None = None) -> None:
        if (state is None, alg is None) != (copy_from is not None,) * 2:
            raise ValueError("A Generator needs either copy_from, or both state and alg")
        self._algorithm: Any = alg if copy_from is None else copy_from.algorithm
        first = _as_state(state if copy_from is None else copy_from.state, _state_size(self._algorithm))
        self._state_var = Variable(first, trainable=False, use_resource=True)

    @classmethod
    def from_state(cls, state: Any, alg: int) -> Self:
        return cls(state=state, alg=alg)

    @classmethod
    def from_seed(cls, seed: Any, alg: int | None = None) -> Self:
        alg = PHILOX if alg is None else alg
        return cls(state=create_rng_state(seed, alg), alg=alg)

    @classmethod
    def from_non_deterministic_state(cls, alg: int | None = None) -> Self:
        alg = PHILOX if alg is None else alg
        return cls(state=make_op("NonDeterministicInts", [[_state_size(alg)]], dtype=dtypes.int64), alg=alg)

    @classmethod
    def from_key_counter(cls, key: Any, counter: Any, alg: int) -> Self:
        return cls(state=_of_key_and_counter(key, counter, alg), alg=alg)

    @property
    def state(self) -> Variable:
        return self._state_var

    @property
    def algorithm(self) -> int:
        return self._algorithm

    @property
    def key(self) -> Tensor:
        return self.state[-1]

    def reset(self, state: Any) -> Operation:
        return self.state.assign(_as_state(state, _state_size(self.algorithm))).op

    def reset_from_seed(self, seed: Any) -> Operation:
        return self.reset(create_rng_state(seed, self.algorithm))

    def reset_from_key_counter(self, key: Any, counter: Any) -> Operation:
        return self.reset(_of_key_and_counter(key, counter, self.algorithm))

    def skip(self, delta: Any) -> Operation:
        """Moves on as a draw of `delta` numbers would."""
        return self._make("RngSkip", [convert_to_tensor(delta, dtypes.int64, "delta")], None)

    def _make(self, op_type: str, inputs: list[Tensor], name: str | None, **attrs: Any) -> Any:
        algorithm = convert_to_tensor(self.algorithm, dtypes.int64, "algorithm")
        return make_op(op_type, [as_mutable(op_type, self.state), algorithm, *inputs], name, **attrs)

    def normal(
        self, shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = dtypes.float32, name: str | None = None
    ) -> Tensor:
        op_type = "StatefulStandardNormalV2"
        return scaled_normal(op_type, "stateful_normal", self._make, shape, mean, stddev, dtype, name)

    def truncated_normal(
        self, shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = dtypes.float32, name: str | None = None
    ) -> Tensor:
        op_type = "StatefulTruncatedNormal"
        return scaled_normal(op_type, "truncated_normal", self._make, shape, mean, stddev, dtype, name)

    def uniform(
        self, shape: Any, minval: Any = 0, maxval: Any = None, dtype: Any = dtypes.float32, name: str | None = None
    ) -> Tensor:
        return scaled_uniform("StatefulUniform", "stateful_uniform", self._make, shape, minval, maxval, dtype, name)

    def uniform_full_int(self, shape: Any, dtype: Any = dtypes.uint64, name: str | None = None) -> Tensor:
        """Integers of 32 or 64 bits, all of which are random."""
        op_type = "StatefulUniformFullInt"
        with name_scope(name, "stateful_uniform_full_int", [shape]) as scope:
            return self._make(op_type, [convert_index(op_type, "shape", shape)], scope, dtype=as_dtype(dtype))

    def binomial(
        self, shape: Any, counts: Any, probs: Any, dtype: Any = dtypes.int32, name: str | None = None
    ) -> Tensor:
        """The successes in `counts` trials. That and `probs` are scalars, or have an element for each row."""
        op_type = "StatefulRandomBinomial"
        with name_scope(name, "binomial", [shape, counts, probs]) as scope:
            parameters = convert_alike(op_type, FLOATS | INDICES, {"counts": counts, "probs": probs})
            inputs = [convert_index(op_type, "shape", shape), *parameters]
            return self._make(op_type, inputs, scope, dtype=as_dtype(dtype))

    def make_seeds(self, count: Any = 1) -> Tensor:
        """A column for each of `count` seeds of stateless ops."""
        keys = self.uniform_full_int([count], dtypes.int64)
        return arrays.stack([keys, arrays.zeros_like(keys)])

    def split(self, count: int = 1) -> list[Generator]:
        """New generators, whose keys are drawn from this one when they are initialised."""
        keys, start = self.uniform_full_int([count], dtypes.int64), [0] * (_state_size(self.algorithm) - 1)
        return [Generator.from_key_counter(key, start, self.algorithm) for key in arrays.unstack(keys, count)]


_global_generator: list[Generator] = []


@export("random.experimental.get_global_generator")
def get_global_generator() -> Generator:
    if not _global_generator:
        set_global_generator(Generator.from_non_deterministic_state())
    return _global_generator[0]


@export("random.experimental.set_global_generator")
def set_global_generator(generator: Generator | None) -> None:
    _global_generator[:] = [] if generator is None else [generator]


def _advance(b: Lowering, ref: VariableRef, algorithm: Value, outputs: Value) -> philox.Stream:
    message = "only Philox, algorithm 1, can be run, not algorithm {}"
    b.check(b.equal(single(b, algorithm, "the algorithm"), PHILOX), message, algorithm, error=errors.UnimplementedError)
    state = b.conform(b.latest(writable(b, ref)), [3], "the state has shape {} where {} is needed")
    low, high, key = (b.bitcast(b.pick(state, 0, i), np.uint64) for i in range(3))
    later = low + b.bitcast(outputs, np.uint64) * philox.BLOCKS_PER_OUTPUT
    b.write(ref, b.bitcast(b.stack([later, high + b.cast(later < low, np.uint64), key]), state.dtype), exclusive=True)
    return philox.Stream(b, key, high, low, may_carry=True)


def _draw_bits(b: Lowering, sizes: list[Dim], stream: philox.Stream, dtype: DType) -> Value:
    require(b, dtype in _FULL_INTEGERS, f"makes integers of 32 or 64 bits, not {dtype.name}")
    words = stream.fill(sizes, philox.numbers_per_block(dtype.numpy), lambda w: philox.unsigned(b, w, dtype.numpy))
    return b.bitcast(words, dtype.numpy)


def _draw_successes(b: Lowering, sizes: list[Dim], stream: philox.Stream, dtype: DType, *parameters: Value) -> Value:
    require(b, all(x.rank <= 1 for x in parameters), "counts and probs must be scalars or vectors")
    spread = (b.broadcast(leading(b, b.cast(x, FLOAT64), max(len(sizes), x.rank)), sizes) for x in parameters)
    successes = draw_binomial(b, stream, *(b.reshape(x, [x.size]) for x in spread))
    return b.cast(b.reshape(successes, sizes), dtype.numpy)


_FLOATS = "shape_dtype -> dtype; dtype:type='float32'"
_DRAWS: dict[str, tuple[str, Any]] = {
    "StatefulStandardNormalV2": (_FLOATS, distributions.draw_normal),
    "StatefulTruncatedNormal": (_FLOATS, distributions.draw_truncated),
    "StatefulUniform": (_FLOATS, distributions.draw_uniform),
    "StatefulUniformFullInt": ("shape_dtype -> dtype; dtype:type='uint64'", _draw_bits),
    "StatefulRandomBinomial": ("S T T -> dtype; dtype:type='int64'", _draw_successes),
    "StatefulUniformInt": ("shape_dtype dtype dtype -> dtype", distributions.draw_integers),
}


def lower_draw(b: Lowering, ref: VariableRef, algorithm: Value, shape: Value, *parameters: Value) -> Value:
    sizes = sizes_in(b, shape)
    stream = _advance(b, ref, algorithm, b.sizes(dims.product(sizes)))
    dtype = [] if b.op.type == "StatefulUniformInt" else [b.op.attrs["dtype"]]
    return _DRAWS[b.op.type][1](b, sizes, stream, *dtype, *parameters)


def _drawn_shape(op: Operation) -> TensorShape:
    op.inputs[2].shape.assert_has_rank(1)
    return constant_value_as_shape(op.inputs[2])


for _type, (_signature, _) in _DRAWS.items():
    op(
        _type,
        signature=f"resource int64 {_signature}",
        shape=_drawn_shape,
        dtype=lambda op: op.attrs.get("dtype", op.inputs[-1].dtype.base_dtype),
        stateful=True,
        refs=(0,),
    )(lower_draw)


@op("RngSkip", signature="resource int64 int64 ->", shape=no_outputs, dtype=no_outputs, stateful=True, refs=(0,))
def lower_skip(b: Lowering, ref: VariableRef, algorithm: Value, delta: Value) -> None:
    _advance(b, ref, algorithm, single(b, delta, "delta"))


@op(
    "NonDeterministicInts",
    signature="shape_dtype -> dtype; dtype:type='int64'",
    shape=requested_shape,
    dtype=dtype_attr("dtype"),
    stateful=True,
)
def lower_non_deterministic_ints(b: Lowering, shape: Value, *, dtype: DType) -> Value:
    return _draw_bits(b, *distributions.start_draw(b, shape, 0, 0), dtype)


not_differentiable(*_DRAWS, "NonDeterministicInts")
