"""The LSTM and GRU that TensorFlow has as single ops, and the ops of their gradients. Here they are compositions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fuseflow import dtypes
from fuseflow.frontend.control import TensorArray, while_loop
from fuseflow.frontend.graph.registry import composition
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import stop_gradient
from fuseflow.frontend.ops.maths import matmul, sigmoid, tanh

ACTIVATIONS = "i=T cs=T f=T o=T ci=T co=T h=T"
OPTIONS = "forget_bias=1.0 cell_clip=3.0 use_peephole=False"
SEQUENCE_GRAD = (
    f"int64{' T' * 17} -> x_grad=T cs_prev_grad=T h_prev_grad=T w_grad=T wci_grad=T wcf_grad=T wco_grad=T b_grad=T;"
    " use_peephole:bool"
)


class Activations(NamedTuple):
    """Of an LSTM: the input gate, memory, forget gate, output gate, candidate, tanh of the memory, and output."""

    i: Any
    cs: Any
    f: Any
    o: Any
    ci: Any
    co: Any
    h: Any


def recur(
    step: Callable[[list[Tensor], Any], Any], inputs: Sequence[Tensor], state: Any, count: int, backwards: bool = False
) -> tuple[list[Tensor], Any]:
    """Runs `outputs, state = step(rows, state)` along the first axis of `inputs`. A step has `count` outputs."""
    steps = arrays.shape(inputs[0])[0]
    readers = [TensorArray(x.dtype, steps, element_shape=x.shape[1:]).unstack(x) for x in inputs]

    def advance(done: Tensor, writers: list[TensorArray], state: Any) -> Any:
        time = steps - 1 - done if backwards else done
        outputs, new = step([reader.read(time) for reader in readers], state)
        for before, after in zip(state, new):
            after.set_shape(before.shape)
        return done + 1, [writer.write(time, y) for writer, y in zip(writers, outputs, strict=True)], new

    writers = [TensorArray(inputs[0].dtype, steps) for _ in range(count)]
    _, writers, state = while_loop(lambda done, *_: done < steps, advance, [0, writers, state])
    outputs = [writer.stack() for writer in writers]
    for y in outputs:
        y.set_shape(inputs[0].shape[:2] + [None])
    return outputs, state


def clipped_for_forward(x: Tensor, limit: float) -> Tensor:
    """The block ops clip their memory, but pass its gradient back as if they had not."""
    return stop_gradient(maths.clip_by_value(x, -limit, limit)) + (x - stop_gradient(x))


def lstm_step(
    gates: Tensor, memory: Tensor, peepholes: Any, forget_bias: float, cell_clip: float, order: str = "icfo"
) -> Activations:
    """From the gates before their activations. `peepholes` are the weights of i, f and o, or None."""
    x = dict(zip(order, arrays.split(gates, 4, 1)))
    i, f, ci = x["i"], x["f"] + forget_bias, tanh(x["c"])
    if peepholes:
        i, f = i + memory * peepholes[0], f + memory * peepholes[1]
    i, f = sigmoid(i), sigmoid(f)
    cs = ci * i + memory * f
    cs = clipped_for_forward(cs, cell_clip) if cell_clip > 0 else cs
    o, co = sigmoid(x["o"] + cs * peepholes[2] if peepholes else x["o"]), tanh(cs)
    return Activations(i, cs, f, o, ci, co, co * o)


def _lstm_step_back(
    made: Activations, memory: Tensor, peepholes: Any, cs_grad: Tensor, h_grad: Tensor, order: str = "icfo"
) -> tuple[Tensor, Tensor]:
    """The gradients of the memory before a step, and of its gates."""
    i, _, f, o, ci, co, _ = made
    of = {"o": o * (1 - o) * h_grad * co}
    of_memory = (1 - co * co) * h_grad * o + cs_grad
    if peepholes:
        of_memory += of["o"] * peepholes[2]
    of |= {"i": i * (1 - i) * of_memory * ci, "c": (1 - ci * ci) * of_memory * i, "f": f * (1 - f) * of_memory * memory}
    earlier = of_memory * f + of["i"] * peepholes[0] + of["f"] * peepholes[1] if peepholes else of_memory * f
    return earlier, arrays.concat([of[gate] for gate in order], 1)


def _peephole_grads(gates: Tensor, before: Tensor, after: Tensor, are_used: bool, order: str = "icfo") -> list[Tensor]:
    of = dict(zip(order, arrays.split(gates, 4, 1)))
    grads = [maths.reduce_sum(of[gate] * memory, 0) for gate, memory in zip("ifo", (before, before, after))]
    return grads if are_used else [arrays.zeros_like(grad) for grad in grads]


@composition("LSTMBlockCell", signature=f"{'T ' * 8}-> {ACTIVATIONS}; {OPTIONS}")
def lstm_block_cell(*inputs: Tensor, forget_bias: float, cell_clip: float, use_peephole: bool) -> Activations:
    x, memory, h, kernel, *peepholes, bias = inputs
    gates = matmul(arrays.concat([x, h], 1), kernel) + bias
    return lstm_step(gates, memory, use_peephole and peepholes, forget_bias, cell_clip)


@composition(
    "LSTMBlockCellGrad",
    signature=f"{'T ' * 16}-> cs_prev_grad=T dicfo=T wci_grad=T wcf_grad=T wco_grad=T; use_peephole:bool",
)
def lstm_block_cell_grad(*inputs: Tensor, use_peephole: bool) -> list[Tensor]:
    memory, peepholes, made = inputs[1], inputs[4:7], Activations._make([*inputs[8:14], None])
    earlier, gates = _lstm_step_back(made, memory, use_peephole and peepholes, inputs[14], inputs[15])
    return [earlier, gates, *_peephole_grads(gates, memory, made.cs, use_peephole)]


def _as_rows(x: Tensor) -> Tensor:
    """[time, batch, depth] as a matrix."""
    return arrays.reshape(x, [-1, size_of(x, 2)])


def size_of(x: Any, axis: int) -> Any:
    known = x.shape[axis].value
    return arrays.shape(x)[axis] if known is None else known


def along_time(x: Tensor, kernel: Any, transposed: bool = False) -> Tensor:
    """The product of each step of `x` with a kernel, as one product."""
    product = matmul(_as_rows(x), kernel, transpose_b=transposed)
    return arrays.reshape(product, [size_of(x, 0), size_of(x, 1), size_of(product, 1)])


def _first_steps(x: Tensor, count: Any) -> Tensor:
    return x if count is None else arrays.slice(x, [0, 0, 0], [maths.cast(count, dtypes.int32), -1, -1])


def _padded_like(y: Tensor, x: Tensor) -> Tensor:
    y = arrays.pad(y, [[0, arrays.shape(x)[0] - arrays.shape(y)[0]], [0, 0], [0, 0]])
    y.set_shape(x.shape[:2] + [None])
    return y


def lstm_over_time(count: Any, inputs: Sequence[Any], use_peephole: bool, *options: Any) -> Activations:
    """The activations of the first `count` steps, or of all for None, and then zeros. `options` are `lstm_step`'s."""
    x, memory, h, kernel, *peepholes, bias = inputs
    depth = size_of(x, 2)
    recurrent = kernel[depth:]

    def step(rows: list[Tensor], state: Any) -> Any:
        made = lstm_step(rows[0] + matmul(state[1], recurrent), state[0], use_peephole and peepholes, *options)
        return made, [made.cs, made.h]

    gates = along_time(_first_steps(x, count), kernel[:depth]) + bias
    outputs, _ = recur(step, [gates], [memory, h], len(Activations._fields))
    return Activations._make(y if count is None else _padded_like(y, x) for y in outputs)


def _lstm_back_over_time(count: Tensor, inputs: Sequence[Tensor], use_peephole: bool, order: str) -> list[Tensor]:
    whole, memory, h, kernel, *peepholes, _ = inputs[:8]
    x, *kept, cs_grads, h_grads = (_first_steps(each, count) for each in (whole, *inputs[8:]))
    made, depth = Activations._make(kept), size_of(x, 2)
    memories, hs = (arrays.concat([first[None], later], 0)[:-1] for first, later in ((memory, made.cs), (h, made.h)))
    recurrent = kernel[depth:]

    def step(rows: list[Tensor], grads: Any) -> Any:
        *own, before, cs_grad, h_grad = rows
        totals = cs_grad + grads[0], h_grad + grads[1]
        earlier, gates = _lstm_step_back(Activations._make(own), before, use_peephole and peepholes, *totals, order)
        return [gates], [earlier, matmul(gates, recurrent, transpose_b=True)]

    zeros = [arrays.zeros_like(memory), arrays.zeros_like(h)]
    [gates], state_grads = recur(step, [*made, memories, cs_grads, h_grads], zeros, 1, backwards=True)
    rows = _as_rows(gates)
    return [
        _padded_like(along_time(gates, kernel[:depth], transposed=True), whole),
        *state_grads,
        matmul(_as_rows(arrays.concat([x, hs], 2)), rows, transpose_a=True),
        *_peephole_grads(rows, _as_rows(memories), _as_rows(made.cs), use_peephole, order),
        maths.reduce_sum(rows, 0),
    ]


@composition("BlockLSTM", signature=f"int64 {'T ' * 8}-> {ACTIVATIONS}; {OPTIONS}")
def block_lstm(count: Tensor, *inputs: Tensor, forget_bias: float, cell_clip: float, use_peephole: bool) -> Any:
    return lstm_over_time(count, inputs, use_peephole, forget_bias, cell_clip)


@composition("BlockLSTMV2", signature=f"int64 {'T ' * 8}-> {ACTIVATIONS}; cell_clip=0.0 use_peephole=False")
def block_lstm_v2(count: Tensor, *inputs: Tensor, cell_clip: float, use_peephole: bool) -> Any:
    return lstm_over_time(count, inputs, use_peephole, 0.0, cell_clip, "ifco")


@composition("BlockLSTMGrad", signature=SEQUENCE_GRAD)
def block_lstm_grad(count: Tensor, *inputs: Tensor, use_peephole: bool) -> list[Tensor]:
    return _lstm_back_over_time(count, inputs, use_peephole, "icfo")


@composition("BlockLSTMGradV2", signature=SEQUENCE_GRAD)
def block_lstm_grad_v2(count: Tensor, *inputs: Tensor, use_peephole: bool) -> list[Tensor]:
    return _lstm_back_over_time(count, inputs, use_peephole, "ifco")


@composition("GRUBlockCell", signature="T T T T T T -> r=T u=T c=T h=T")
def gru_block_cell(x: Tensor, h: Tensor, w_ru: Tensor, w_c: Tensor, b_ru: Tensor, b_c: Tensor) -> list[Tensor]:
    reset, update = arrays.split(sigmoid(matmul(arrays.concat([x, h], 1), w_ru) + b_ru), 2, 1)
    candidate = tanh(matmul(arrays.concat([x, h * reset], 1), w_c) + b_c)
    return [reset, update, candidate, update * (h - candidate) + candidate]


@composition("GRUBlockCellGrad", signature=f"{'T ' * 10}-> d_x=T d_h_prev=T d_c_bar=T d_r_bar_u_bar=T")
def gru_block_cell_grad(*inputs: Tensor) -> list[Tensor]:
    x, h, w_ru, w_c, _, _, reset, update, candidate, grad = inputs
    depth, of_candidate = size_of(x, 1), grad * (1 - update) * (1 - candidate * candidate)
    by_candidate = matmul(of_candidate, w_c, transpose_b=True)
    of_reset = by_candidate[:, depth:] * h * reset * (1 - reset)
    of_gates = arrays.concat([of_reset, grad * (h - candidate) * update * (1 - update)], 1)
    by_gates = matmul(of_gates, w_ru, transpose_b=True)
    of_h = by_gates[:, depth:] + by_candidate[:, depth:] * reset + grad * update
    return [(by_gates + by_candidate)[:, :depth], of_h, of_candidate, of_gates]
