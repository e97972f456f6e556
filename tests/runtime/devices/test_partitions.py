import random
import sys
import threading

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.runtime.devices import constraints

CPUS = tf.ConfigProto(device_count={"CPU": 3, "GPU": 0})


@pytest.fixture
def partitioned(monkeypatch):
    """The segments of each step that has been partitioned."""
    steps, partition_step = [], constraints.partition_step

    def record(*arguments):
        step = partition_step(*arguments)
        steps.append(step.parts.segments)
        return step

    monkeypatch.setattr(constraints, "partition_step", record)
    return steps


def devices_of(segments):
    return [segment.device.rpartition("device:")[2] for segment in segments]


def initialised(config=CPUS):
    session = tf.Session(config=config)
    session.run(tf.global_variables_initializer())
    return session


def test_naming_the_only_device_partitions_nothing(partitioned):
    x = tf.placeholder(tf.float32)
    with tf.device("/cpu:0"):
        y = x * 2
    assert tf.Session(config=tf.ConfigProto(device_count={"GPU": 0})).run(y + 1, {x: 3}) == 7
    assert not partitioned


def test_a_tensor_is_received_once_by_a_device_and_constants_never(partitioned):
    x, c = tf.placeholder(tf.float32, [4]), tf.constant(np.arange(4, dtype=np.float32))
    with tf.device("/cpu:0"):
        y = tf.exp(x)
    with tf.device("/cpu:1"):
        z = y * c + y
    np.testing.assert_allclose(tf.Session(config=CPUS).run(z, {x: np.zeros(4)}), [1, 2, 3, 4])
    [[first, second]] = partitioned
    assert list(first.sends.values()) == [first.outputs] == [second.inputs] and len(first.outputs) == 1
    assert second.recvs == (first.number,)


def test_a_control_edge_crosses_devices():
    order = []
    with tf.device("/cpu:1"):
        first = tf.py_func(lambda: threading.Event().wait(0.05) or order.append(1), [], [])
    with tf.device("/cpu:2"), tf.control_dependencies([first]):
        between = tf.no_op()
    with tf.device("/cpu:0"), tf.control_dependencies([between]):
        second = tf.py_func(lambda: order.append(2), [], [])
    tf.Session(config=CPUS).run(second)
    assert order == [1, 2]


def test_partitions_run_at_the_same_time():
    barrier, meetings = threading.Barrier(3, timeout=30), []
    for i in range(3):
        with tf.device(f"/cpu:{i}"):
            meetings.append(tf.py_func(lambda: np.int64(barrier.wait()), [], tf.int64))
    assert sorted(tf.Session(config=CPUS).run(meetings)) == [0, 1, 2]


def test_heavy_work_does_not_hold_back_a_send(partitioned):
    x = tf.placeholder(tf.float32, [400, 400])
    with tf.device("/cpu:0"):
        y = tf.tanh(x)
        left = y @ y
    with tf.device("/cpu:1"):
        total = tf.reduce_sum(tf.transpose(y) @ y + left)
    tf.Session(config=CPUS).run(total, {x: np.zeros([400, 400])})
    products = [sum(i.op == "contract" for i in s.module.body.instrs) for s in partitioned[0]]
    assert sorted(zip(devices_of(partitioned[0]), products)) == [("CPU:0", 0), ("CPU:0", 1), ("CPU:1", 0), ("CPU:1", 1)]


@pytest.mark.parametrize("kind", ["dequeue", "loop"])
def test_an_error_cancels_the_other_partitions(kind):
    x = tf.placeholder(tf.float32, [])
    with tf.device("/cpu:0"):
        queue = tf.FIFOQueue(1, tf.float32, [()])
        with tf.control_dependencies([x]):
            endless = queue.dequeue() if kind == "dequeue" else tf.while_loop(lambda y: y < 2, tf.sin, [x])
    with tf.device("/cpu:1"):
        failing = tf.py_func(lambda: threading.Event().wait(0.05) or int("no"), [], [], name="failing")
    session = tf.Session(config=CPUS)
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"(?s)failing.*test_partitions.py"):
        session.run([endless, failing], {x: 1})
    session.run(queue.enqueue(5.0))
    assert session.run(queue.size()) == 1


def test_a_dequeue_that_runs_first_is_fed_the_placeholder_that_it_waits_for():
    x, queue, session = tf.placeholder(tf.float32, []), tf.FIFOQueue(1, tf.float32, [()]), tf.Session()
    with tf.control_dependencies([x]):
        y = queue.dequeue()
    session.run(queue.enqueue(2.0))
    assert session.run(y * x, {x: 3}) == 6


def test_a_run_times_out_on_every_device():
    with tf.device("/cpu:1"):
        y = tf.FIFOQueue(1, tf.float32, [()]).dequeue() + tf.FIFOQueue(1, tf.float32, [()]).dequeue()
    with tf.device("/cpu:0"):
        z = y * 2
    with pytest.raises(tf.errors.DeadlineExceededError):
        tf.Session(config=CPUS).run(z, options=tf.RunOptions(timeout_in_ms=200))


def test_sizes_that_depend_on_data_or_on_feeds_cross_devices():
    x = tf.placeholder(tf.float32, [None])
    with tf.device("/cpu:1"):
        positive = tf.boolean_mask(x, x > 0)
    with tf.device("/cpu:2"):
        padded = tf.concat([positive, tf.ones(tf.shape(x)), tf.zeros(tf.shape(positive))], 0)
    session = tf.Session(config=CPUS)
    for values in ([1, -2, 3], [-1, -1], [4, 5, 6, -7], [2], [3, -1, 2, 2, 2]):
        kept = [value for value in values if value > 0]
        assert session.run(padded, {x: values}).tolist() == kept + [1] * len(values) + [0] * len(kept)


def test_concurrent_runs_lose_no_update():
    with tf.device("/cpu:1"):
        v = tf.Variable(np.zeros(100, np.int32))
    with tf.device("/cpu:0"):
        one = tf.minimum(v, 0) + 1
    step, session = v.assign_add(one).op, initialised()
    threads = [threading.Thread(target=lambda: [session.run(step) for _ in range(200)]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert set(session.run(v)) == {800}


def test_a_use_with_no_edge_from_a_write_sees_the_old_value():
    with tf.device("/cpu:1"):
        v = tf.Variable(1.0)
        write = v.assign_add(10.0)
    with tf.device("/cpu:0"):
        x = tf.placeholder(tf.float32, [])
        late = tf.sqrt(x + 0 * write.op.inputs[1])
    with tf.device("/cpu:1"):
        y = v * late
    assert initialised().run([write, y, v], {x: 4}) == [11, 2, 11]


def test_only_rows_travel_for_a_sparse_step(partitioned):
    with tf.device("/cpu:1"):
        table = tf.Variable(np.ones([1000, 4], np.float32))
    with tf.device("/cpu:0"):
        ids = tf.placeholder(tf.int32, [3])
        step = tf.train.AdagradOptimizer(0.5, 12.0).minimize(tf.reduce_sum(tf.nn.embedding_lookup(table, ids) ** 2))
    session = initialised()
    session.run(step, {ids: [1, 5, 7]})
    for segment in partitioned[-1]:
        assert all(1000 not in value.shape for value in segment.module.body.results[: len(segment.outputs)])
    assert session.run(table)[:3, 0].tolist() == [1, 0.75, 1]


def test_a_loop_writes_variables_of_two_devices():
    with tf.device("/cpu:1"):
        a = tf.Variable(1)
    with tf.device("/cpu:2"):
        b = tf.Variable(0)

    def body(i):
        with tf.control_dependencies([b.assign_add(a.assign(a * 2))]):
            return i + 1

    loop, session = tf.while_loop(lambda i: i < 3, body, [0]), initialised()
    assert session.run(loop) == 3 and session.run([a, b]) == [8, 14]


def test_a_wrong_guess_at_a_rank_repeats_no_effect():
    calls = []
    with tf.device("/cpu:1"):
        v = tf.Variable(0)
        counted = v.assign_add(1)
    with tf.device("/cpu:2"):
        w = tf.Variable(0)
        matrix = tf.py_func(lambda n: calls.append(n) or np.full([2, 2], n), [counted], tf.int32)
    step, session = w.assign_add(tf.reduce_sum(matrix)), initialised()
    assert [session.run(step), session.run(step), session.run(v), calls] == [4, 12, 2, [1, 2]]


def train(device, config):
    with tf.Graph().as_default(), tf.device(device):
        tf.set_random_seed(1)
        x = tf.placeholder(tf.float32, [None, 6])
        hidden = tf.nn.dropout(tf.layers.dense(x, 8, tf.tanh), rate=0.25)
        hidden = tf.while_loop(lambda i, h: i < 2, lambda i, h: (i + 1, tf.sin(h)), [0, hidden])[1]
        loss = tf.reduce_mean(tf.square(tf.layers.dense(hidden, 1) - 1))
        step = tf.train.AdamOptimizer(0.05).minimize(loss, tf.train.get_or_create_global_step())
        session, data = initialised(config), np.random.default_rng(0).normal(size=[9, 6])
        return [session.run([loss, step], {x: data[:rows]})[0] for rows in (9, 9, 5, 7)]


@pytest.mark.parametrize("seed", range(2))
def test_ops_scattered_at_random_give_the_numbers_of_one_device(seed):
    choose = random.Random(seed).choice
    np.testing.assert_allclose(train(lambda op: f"/cpu:{choose(range(3))}", CPUS), train(None, CPUS), rtol=1e-5)


@pytest.mark.skipif(sys.platform != "linux", reason="the emulator needs Linux")
def test_a_step_is_split_between_the_cpu_and_the_gpu(monkeypatch, partitioned):
    expected = train(None, CPUS)
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cuda-emulator")
    np.testing.assert_allclose(train(None, None), expected, rtol=1e-4)
    assert not partitioned
    split = train(lambda op: "/cpu:0" if op.name.startswith("dense_1") else "/gpu:0", None)
    np.testing.assert_allclose(split, expected, rtol=1e-4)
    assert set(devices_of(partitioned[-1])) == {"CPU:0", "GPU:0"}
