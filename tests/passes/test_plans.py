"""What a timing would only hint at: how many kernels there are, and what is stored or copied."""

import numpy as np
import pytest
from compiling import calls_of, kernels_of, largest_temporary, planned
from helpers import normal, run

import fuseflow as tf
from fuseflow.backends.cpu import executable
from fuseflow.backends.cpu.bytecode import Bytecode
from fuseflow.ir import dims, forms
from fuseflow.ir import plan as p
from fuseflow.ir.stages import LoopNest, Product


def floats(*shape):
    return tf.placeholder(tf.float32, shape)


def zeros(*shape):
    return tf.Variable(tf.zeros(shape))


def loops_of(plan):
    return [command for command in plan.commands if isinstance(command, p.Loop)]


def points(call):
    """How many times the body of a loop nest runs."""
    return call.stage.work // call.stage.cost if isinstance(call.stage, LoopNest) else 0


def updates_in_place(plan, count):
    return all(result.buffer.space is p.Space.ARGUMENT for result in plan.results[-count:])


def test_elementwise_work_and_movement_are_one_stage():
    x = tf.pad(tf.transpose(floats(64, 256))[::-2], [[1, 1], [0, 0]])
    plan = planned(tf.tanh(x + floats(64)) * tf.sigmoid(x))
    assert len(calls_of(plan.commands)) == 1
    assert largest_temporary(plan.commands) == 0


def test_layer_norm_and_softmax_share_one_kernel():
    x = floats(2048, 1024)
    mean, variance = tf.nn.moments(x, [1], keep_dims=True)
    plan = planned(tf.nn.softmax((x - mean) * tf.rsqrt(variance + 1e-5) * floats(1024) + floats(1024)))
    assert len(kernels_of(plan.commands)) == 1
    assert largest_temporary(plan.commands) < 2**20


def test_dense_layers_share_one_kernel():
    x = floats(4096, 32)
    for _ in range(3):
        x = tf.nn.relu(tf.matmul(x, zeros(32, 32)) + zeros(32))
    assert len(kernels_of(planned(x).commands)) == 1


def test_an_adam_update_is_one_stage_in_place():
    plan = planned(tf.train.AdamOptimizer().apply_gradients([(floats(300, 200), zeros(300, 200))]))
    (call,) = [call for call in calls_of(plan.commands) if points(call) > 1]
    assert [buffer.space for buffer in call.written] == [p.Space.ARGUMENT] * 3
    assert updates_in_place(plan, 5)


@pytest.mark.parametrize("optimizer", [tf.train.GradientDescentOptimizer, tf.train.AdagradOptimizer])
def test_a_sparse_update_copies_no_table(optimizer):
    table = zeros(100_000, 16)
    left, right = (tf.nn.embedding_lookup(table, tf.placeholder(tf.int32, [32])) for _ in range(2))
    loss = tf.reduce_sum(left * right)
    plan = planned([loss, optimizer(0.1).minimize(loss)])
    assert updates_in_place(plan, len(tf.global_variables()))
    assert all(not isinstance(n := points(call), int) or n < 100_000 for call in calls_of(plan.commands))


def test_a_stencil_is_not_written_over_what_it_reads():
    u = zeros(1000)
    plan = planned(u.assign(u + u[::-1]).op)
    for call in calls_of(plan.commands):
        assert p.Buffer(p.Space.ARGUMENT, 0) not in call.written


def recurrence():
    weights = zeros(256, 256)
    states = tf.scan(lambda h, x: tf.tanh(tf.matmul(h, weights) + x), floats(50, 32, 256), tf.zeros([32, 256]))
    return states, weights


def test_a_scan_and_its_gradient_copy_no_history_in_an_iteration():
    states, weights = recurrence()
    loops = loops_of(planned(tf.gradients(tf.reduce_sum(states * states), weights)))
    assert len(loops) == 2
    for loop in loops:
        assert max(map(points, calls_of(loop.body))) < 50 * 32 * 256


def test_a_loops_weights_are_packed_once_outside_it(monkeypatch):
    monkeypatch.setattr(forms, "MAX_STEADY_BYTES", 0)  # or else they are packed outside the step
    plan = planned(recurrence()[0])
    (loop,) = loops_of(plan)
    (product,) = [call for call in calls_of(loop.body) if isinstance(call.stage, Product)]
    before = calls_of(plan.commands[: plan.commands.index(loop)])
    assert any(product.pointers[1].buffer in call.written for call in before)
    assert max(map(points, calls_of(loop.body))) < 256 * 256


def test_nbody_stores_nothing_for_each_pair_and_coordinate():
    position = floats(1024, 3)
    delta = position[None] - position[:, None]
    inverse = tf.rsqrt(tf.reduce_sum(delta * delta, -1, keepdims=True) + 0.01)
    plan = planned(tf.reduce_sum(delta * inverse * inverse * inverse, 1))
    assert largest_temporary(plan.commands) < 1024 * 1024 * 4
    pointers = [pointer for call in calls_of(plan.commands) for pointer in call.pointers]
    assert max(pointer.row_bytes for pointer in pointers) < 1024 * 3 * 4


def test_a_long_sum_is_shared_among_threads():
    first = kernels_of(planned(tf.reduce_sum(floats(10**6))).commands)[0]
    assert first.rows > first.block


def test_a_broadcast_constant_is_never_stored():
    plan = planned(floats(1000, 1000) + tf.ones([1000, 1000]) * 3)
    assert sum(map(np.size, plan.constants)) <= 1


def test_slots_are_used_again():
    x = floats(64, 64)
    for _ in range(20):
        x = tf.matmul(x, x)
    assert planned(x).slot_count <= 4


@pytest.mark.parametrize("rows", [1, 5])
def test_a_few_rows_read_transposed_weights_where_they_are(rows):
    x, w = normal(rows, 300), normal(1001, 300, seed=1)
    inputs = [tf.placeholder(tf.float32, array.shape) for array in (x, w)]
    y = tf.matmul(*inputs, transpose_b=True)
    assert largest_temporary(planned(y).commands) < w.nbytes / 10
    np.testing.assert_allclose(run(y, dict(zip(inputs, (x, w)))), x @ w.T, atol=1e-4)


@pytest.fixture
def plans(monkeypatch):
    """Those that sessions compile."""
    plans = []
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
    monkeypatch.setattr(executable, "Bytecode", lambda plan, *rest: plans.append(plan) or Bytecode(plan, *rest))
    return plans


def test_sums_over_any_batch_run_with_the_rows_that_they_read(plans):
    x, w = tf.placeholder(tf.float32, [None, 12]), normal(12, 12)
    y = tf.tanh(tf.matmul(x, w))
    fetches = [tf.matmul(x, y, transpose_a=True), tf.reduce_sum(y, 0)]
    with tf.Session() as session:
        for rows in (4000, 4097, 4096, 2, 127, 128, 129, 20_011):
            product, total = session.run(fetches, {x: (given := normal(rows, 12))})
            hidden = np.tanh(given.astype(np.float64) @ w)
            np.testing.assert_allclose(product, given.T @ hidden, atol=1e-5 * rows)
            np.testing.assert_allclose(total, hidden.sum(0), atol=1e-5 * rows)
    assert sum(call.span != 1 for call in calls_of(plans[-1].commands)) == 4  # the whole parts of each, and the rest


def test_no_block_ends_among_the_last_rows_of_a_sum_whose_parts_run_elsewhere(plans):
    x, y = tf.placeholder(tf.int16, [None, 2, None]), tf.placeholder(tf.float32, [None, None])
    fetches = [kept := x % 8, tf.einsum("ikj,ij->k", tf.cast(kept, tf.float32), y)]
    with tf.Session() as session:
        for n in (31, 32, 15, 3, 2079):
            a, b = np.resize(np.arange(11, dtype=np.int16), (n, 2, n)), np.resize(np.float32([1, -1, 0]), (n, n))
            np.testing.assert_array_equal(session.run(fetches, {x: a, y: b})[1], np.einsum("ikj,ij->k", a % 8, b))
    (kernel,) = [k for k in kernels_of(plans[-1].commands) if any(call.span != 1 for call in k.calls)]
    assert [call.span for call in kernel.calls] == [1, kernel.rows]
    assert dims.evaluate(kernel.block, dict.fromkeys(plans[-1].symbols, n)) % 32 == 0


@pytest.mark.parametrize("in_loop", [False, True])
@pytest.mark.parametrize("in_branch", [False, True])
def test_a_table_that_is_updated_in_a_region_is_not_copied(in_loop, in_branch):
    table, rows = zeros(100_000, 16), tf.placeholder(tf.int32, [32])

    def update():
        with tf.control_dependencies([tf.scatter_add(table, rows, tf.gather(table, rows) + 1)]):
            return tf.identity(rows[0])

    def step():
        return tf.cond(rows[1] > 0, update, lambda: rows[2]) if in_branch else update()

    result = tf.while_loop(lambda i: i < 9, lambda i: i + 1 + step(), [0]) if in_loop else step()
    plan = planned(result)
    assert updates_in_place(plan, 1)
    assert largest_temporary(plan.commands) < 100_000
    with tf.Session() as session:
        session.run(table.initializer)
        session.run(result, {rows: np.arange(32)})
        assert session.run(table)[30:34, 0].tolist() == [511 if in_loop else 1] * 2 + [0, 0]
