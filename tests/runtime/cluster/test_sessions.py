"""Sessions on a cluster whose first worker is in this process, and whose other tasks are not."""

import gc
import os
import threading
import uuid
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from cluster_tasks import PATIENCE, Tasks, in_thread, new_cluster
from distributed.comm import tcp
from generated import stories
from generated.running import seeds

import fuseflow as tf
from fuseflow import extend
from fuseflow.runtime.cluster import network

PS, NEAR, FAR = "/job:ps/task:0", "/job:worker/task:0", "/job:worker/task:1"


@pytest.fixture(scope="module")
def started():
    spec = new_cluster(ps=1, worker=2)
    with Tasks() as tasks:
        far, ps = tasks.start(spec, "worker", 1), tasks.start(spec, "ps")
        near = tf.train.Server(spec, "worker", 0)
        far.expect("serving"), ps.expect("serving")
        yield SimpleNamespace(spec=spec, ps=ps, near=near, far=far)


@pytest.fixture
def cluster(started):
    tf.Session.reset(started.near.target)
    return started


@pytest.fixture(params=["near", "far"])
def session(cluster, request):
    with tf.Session(getattr(cluster, request.param).target) as opened:
        yield opened


def on(device, make, *arguments, **options):
    with tf.device(device):
        return make(*arguments, **options)


def losses_of_towers(target, devices):
    with tf.Graph().as_default(), tf.Session(target) as session:
        tf.set_random_seed(3)
        x, losses = tf.placeholder(tf.float32, [None, 5]), []
        w = on(devices[0], tf.get_variable, "w", [5, 4])
        for device, part in zip(devices[1:], tf.split(x, 2)):
            with tf.device(device):
                losses.append(tf.reduce_mean(tf.nn.dropout(tf.tanh(part @ w), rate=0.25, seed=len(losses) + 1) ** 2))
        train = tf.train.AdamOptimizer(0.05).minimize(loss := tf.add_n(losses), colocate_gradients_with_ops=True)
        session.run(tf.global_variables_initializer())
        batches = [np.random.default_rng(size).normal(size=[size, 5]) for size in (6, 6, 8, 12, 6)]
        return [session.run([loss, train], {x: batch})[0] for batch in batches]


def test_towers_on_two_workers_give_the_numbers_of_one_process(session):
    expected = losses_of_towers("", [""] * 3)
    np.testing.assert_allclose(losses_of_towers(session.sess_str, [PS, NEAR, FAR]), expected, rtol=1e-5)


def test_each_op_runs_in_the_process_of_its_task(cluster):
    ids = [on(task, tf.py_func, os.getpid, [], tf.int64) for task in (PS, NEAR, FAR, "")]
    assert tf.Session(cluster.far.target).run(ids) == [cluster.ps.pid, os.getpid(), cluster.far.pid, cluster.far.pid]


def test_a_task_listens_only_on_its_address(cluster):
    sockets = psutil.Process(cluster.ps.pid).net_connections("inet")
    assert [f"{x.laddr.ip}:{x.laddr.port}" for x in sockets if not x.raddr] == cluster.spec["ps"]


def test_devices_are_listed_and_filtered(cluster):
    def tasks_seen(**config):
        devices = tf.Session(cluster.near.target, config=tf.ConfigProto(**config)).list_devices()
        return [x.name.replace("/replica:0", "").rpartition("/")[0] for x in devices if x.device_type == "CPU"]

    assert tasks_seen() == [NEAR, PS, FAR]
    assert tasks_seen(device_filters=["/job:ps"]) == [NEAR, PS]


def test_soft_placement_stays_within_the_task(cluster):
    session = tf.Session(cluster.near.target, config=tf.ConfigProto(allow_soft_placement=True))
    assert session.run(on(f"{PS}/gpu:7", tf.py_func, os.getpid, [], tf.int64)) == cluster.ps.pid
    with pytest.raises(tf.errors.InvalidArgumentError, match="Cannot assign a device"):
        session.run(on("/job:absent", tf.Variable, 1).initializer)


@pytest.mark.parametrize("device", [PS, ""])
def test_a_variable_outlasts_its_client_and_is_shared_by_name(cluster, device):
    v = on(device, tf.Variable, [1, 2], name="v")
    with tf.Session(cluster.far.target) as first:
        first.run(v.initializer)
    with tf.Graph().as_default(), tf.Session(cluster.near.target) as second:
        assert second.run(on(device, tf.Variable, [0, 0], name="v").assign_add([1, 1])).tolist() == [2, 3]
    with pytest.raises(tf.errors.FailedPreconditionError):
        tf.Session(cluster.near.target, config=tf.ConfigProto(isolate_session_state=True)).run(v)


def test_a_session_sees_another_initialise_and_reshape_a_variable(cluster, session):
    v = on(PS, tf.Variable, tf.placeholder_with_default([1.0], [None]), validate_shape=False)
    total, missing, other = tf.reduce_sum(v), tf.report_uninitialized_variables(), tf.Session(cluster.ps.target)
    assert session.run(missing).size == 1
    for size in (1, 3, 2):
        other.run(v.initializer, {v.initial_value: np.ones(size)})
        assert session.run(missing).size == 0
        assert session.run(total) == size


def test_reset_frees_the_state_and_aborts_the_sessions(cluster, session):
    v = on(PS, tf.Variable, 1)
    session.run(v.initializer)
    tf.Session.reset(cluster.ps.target)
    with pytest.raises(tf.errors.AbortedError):
        session.run(v.initializer)
    with pytest.raises(tf.errors.FailedPreconditionError):
        tf.Session(session.sess_str).run(v)


def test_only_a_queue_with_a_shared_name_is_shared(cluster, session):
    shared, own = (on(PS, tf.RandomShuffleQueue, 4, 0, tf.string, shared_name=name) for name in ("q", None))
    taken = in_thread(session.run, shared.dequeue())
    with tf.Session(cluster.ps.target) as other:
        other.run([shared.enqueue("a"), own.enqueue("b")])
    assert taken.result(PATIENCE) == b"a"
    assert session.run(own.size()) == 0
    with pytest.raises(tf.errors.InvalidArgumentError, match="taken by another kind"):
        session.run(on(PS, tf.FIFOQueue, 4, tf.int32, shared_name="q").size())


def test_no_task_keeps_an_array_that_the_client_has(session):
    x = tf.placeholder(tf.float32, [9000])
    for task in (PS, NEAR):
        v, queue, fed = on(task, tf.Variable, x), on(task, tf.FIFOQueue, 1, tf.float32), np.ones(9000, "f")
        session.run([v.initializer, queue.enqueue(x)], {x: fed})
        fed[:] = session.run(v)[:] = 0
        assert np.all(np.array(session.run([v, queue.dequeue()])) == 1)


def test_a_dequeue_that_times_out_takes_nothing(session):
    queue = on(PS, tf.FIFOQueue, 4, tf.int32, [[]])
    session.run(queue.enqueue(1))
    taken = on(FAR, tf.negative, queue.dequeue_many(2))
    with pytest.raises(tf.errors.DeadlineExceededError):
        session.run(taken, options=tf.RunOptions(timeout_in_ms=300))
    while session.run(queue.size()) != 1:  # the task may be a moment later than the client
        pass
    session.run(queue.enqueue(2))
    assert session.run(taken).tolist() == [-1, -2]


def test_closing_a_session_cancels_its_blocked_run(session):
    queue, begun = on(PS, tf.FIFOQueue, 1, tf.int32), on(PS, tf.FIFOQueue, 1, tf.int32)
    with tf.control_dependencies([begun.enqueue(0)]):
        blocked = in_thread(session.run, queue.dequeue())
    session.run(begun.dequeue())
    session.close()
    assert isinstance(blocked.exception(PATIENCE), tf.errors.CancelledError)


def test_an_error_names_its_op_and_cancels_the_other_tasks(session):
    x = tf.placeholder(tf.float32, [])
    checked, blocked = on(FAR, tf.check_numerics, x, "bad"), on(PS, tf.FIFOQueue, 1, tf.int32).dequeue()
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"(?s)bad.*test_sessions\.py") as caught:
        session.run([checked, blocked], {x: np.nan})
    assert caught.value.op is checked.op
    assert session.run(checked, {x: 2}) == 2


def test_seeded_streams_are_each_sessions_own(session):
    def draws(target, device):
        x, opened = on(device, tf.random_uniform, [2], seed=7), tf.Session(target)
        return [opened.run(y).tolist() for y in (x, x, -x)]

    assert draws(session.sess_str, PS) == draws(session.sess_str, PS) == draws("", "")


def test_a_dataset_runs_on_its_task(session):
    with tf.device(FAR):
        table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer([1, 2], [10, 20]), 0)
        dataset = tf.data.Dataset.from_generator(lambda: range(5), tf.int32, []).map(table.lookup).batch(3).prefetch(1)
        iterator = tf.data.make_initializable_iterator(dataset)
    total = on(PS, tf.Variable, 0).assign_add(tf.reduce_sum(iterator.get_next() + 1))
    session.run([tf.global_variables_initializer(), tf.tables_initializer(), iterator.initializer])
    assert [session.run(total), session.run(total)] == [33, 35]
    with pytest.raises(tf.errors.OutOfRangeError):
        session.run(total)


def test_a_datasets_function_cannot_read_a_variable_of_another_task(session):
    v = on(PS, tf.Variable, np.int64(1), use_resource=True)
    iterator = tf.data.make_initializable_iterator(tf.data.Dataset.range(3).map(lambda x: x + v))
    session.run([v.initializer, iterator.initializer])
    with pytest.raises(tf.errors.UnimplementedError, match="which is on /job:ps"):
        session.run(iterator.get_next())


def test_a_python_function_of_unknown_rank_runs_once(session):
    count = on(PS, tf.Variable, 0)
    x = on(FAR, tf.py_func, lambda n: np.full([2, 3], n), [count.assign_add(1)], tf.int32)
    session.run(count.initializer)
    assert session.run(on(NEAR, tf.reduce_sum, x, 0)).tolist() == [2, 2, 2]
    assert session.run(count) == 1


def test_an_update_beside_a_slow_op_of_unknown_rank_undoes_no_other(session):
    count, begun, queue = on(PS, tf.Variable, 0), tf.FIFOQueue(1, tf.int32, [[]]), tf.FIFOQueue(1, tf.int32)
    add = count.assign_add(1)
    with tf.control_dependencies([begun.enqueue(count)]):
        slow = queue.dequeue()
    session.run(count.initializer)
    blocked = in_thread(session.run, [add, slow])
    session.run(begun.dequeue())
    session.run(add)
    session.run(queue.enqueue(7))
    assert blocked.result(PATIENCE)[1] == 7
    assert session.run(count) == 2


def test_an_op_of_the_users_goes_to_its_task(session):
    @extend.register_op(f"RunningSum{uuid.uuid4().hex}", shape=lambda x: x)
    def running_sum(x, y):
        for i in range(len(x)):
            y[i] = x[i] + (y[i - 1] if i else 0)

    assert session.run(on(PS, running_sum, tf.range(4))).tolist() == [0, 1, 3, 6]


def test_a_function_that_cannot_be_pickled_runs_only_in_this_process(session):
    def locked(device, lock=threading.Lock()):  # noqa: B008
        return on(device, tf.py_func, lambda: lock.locked(), [], tf.bool)

    assert not session.run(locked(NEAR))
    with pytest.raises(tf.errors.InvalidArgumentError, match="cannot be sent"):
        session.run(locked(PS))


def test_a_loop_updates_a_variable_of_another_task(session):
    v = on(PS, tf.Variable, 1.0)

    def body(i):
        with tf.control_dependencies([v.assign_add(tf.cast(i, tf.float32))]):
            return i + 1

    loop = tf.while_loop(lambda i: i < 5, body, [0])
    session.run(v.initializer)
    assert [session.run(loop), session.run(v)] == [5, 11]


def test_a_run_that_fails_keeps_its_earlier_writes(session):
    with tf.device(PS):
        v, data = tf.Variable(0), tf.data.make_one_shot_iterator(tf.data.Dataset.from_tensor_slices([1, 2, 3]))
        loop = tf.while_loop(lambda total: total < 100, lambda _: v.assign_add(data.get_next()) + 0, [0])
    session.run(v.initializer)
    with pytest.raises(tf.errors.OutOfRangeError):
        session.run(loop)
    assert session.run(v) == 6


def test_a_saver_restores_the_variables_of_every_task(session, tmp_path):
    variables = [on(task, tf.Variable, np.full(9000, i)) for i, task in enumerate((PS, NEAR, FAR))]
    session.run(tf.global_variables_initializer())
    path = (saver := tf.train.Saver(sharded=True)).save(session, tmp_path / "model")
    tf.Session.reset(session.sess_str)
    saver.restore(fresh := tf.Session(session.sess_str), path)
    np.testing.assert_array_equal(fresh.run(variables), [np.full(9000, i) for i in range(3)])


def test_a_sparse_step_is_one_request_and_sends_only_its_rows(cluster, monkeypatch):
    with tf.device(tf.train.replica_device_setter(cluster=cluster.spec)):
        table, rows = tf.Variable(tf.ones([100_000, 16])), tf.placeholder(tf.int32, [None])
        train = tf.train.AdagradOptimizer(0.1).minimize(tf.reduce_sum(tf.nn.embedding_lookup(table, rows) ** 2))
    session, sizes, requests = tf.Session(cluster.near.target), [], []
    session.run(tf.global_variables_initializer())
    session.run(train, {rows: np.arange(50)})
    read, write, ask = tcp.read_bytes_rw, tcp.TCP.write, network.Channel.ask

    async def counted_write(*arguments):
        sizes.append(await write(*arguments))

    with monkeypatch.context() as patch:
        patch.setattr(tcp, "read_bytes_rw", lambda stream, size: sizes.append(size) or read(stream, size))
        patch.setattr(tcp.TCP, "write", counted_write)
        patch.setattr(network.Channel, "ask", lambda *arguments: requests.append(arguments[1]) or ask(*arguments))
        session.run(train, {rows: np.arange(50, 100)})
    assert 2 * 50 * 16 * 4 < sum(sizes) < 12_000
    assert requests == ["run"]
    assert np.flatnonzero(session.run(table)[:, 0] != 1).tolist() == list(range(100))


def test_tensors_between_tasks_do_not_pass_through_the_client(cluster, monkeypatch):
    v = on(PS, tf.Variable, tf.ones([100_000]))
    total, session, sizes = on(FAR, tf.reduce_sum, v), tf.Session(cluster.far.target), []
    session.run(v.initializer)
    read = tcp.read_bytes_rw
    monkeypatch.setattr(tcp, "read_bytes_rw", lambda stream, size: sizes.append(size) or read(stream, size))
    assert session.run(total) == 100_000
    assert 0 < sum(sizes) < 10_000


def test_one_client_uses_two_clusters(cluster):
    v, other = tf.Variable(0), tf.train.Server.create_local_server()
    sessions = [tf.Session(cluster.far.target), tf.Session(other.target)]
    for i, session in enumerate(sessions):
        v.load(i + 5, session)
    assert [session.run(v) for session in sessions] == [5, 6]


def test_asynchronous_workers_lose_no_update(cluster):
    def work(index, target):
        with tf.device(tf.train.replica_device_setter(1, worker_device=f"/job:worker/task:{index}")):
            v, step = tf.Variable(0.0), tf.train.get_or_create_global_step()
            train = tf.train.GradientDescentOptimizer(1).minimize(v * (index + 1), step)
        supervisor = tf.train.Supervisor(is_chief=index == 0)
        with supervisor.managed_session(target) as session:
            for _ in range(50):
                session.run(train)

    for worker in [in_thread(work, 1, cluster.far.target), in_thread(work, 0, cluster.near.target)]:
        worker.result(PATIENCE)
    with tf.device(PS):
        assert tf.Session(cluster.ps.target).run([tf.Variable(0.0), tf.train.create_global_step()]) == [-150, 100]


@pytest.mark.parametrize("seed", seeds(3))
def test_clients_lose_no_locked_update(session, seed):
    def in_threads(functions):
        return [thread.result(PATIENCE) for thread in [*map(in_thread, functions)]]

    stories.check_totals(seed, session, in_threads, (PS, NEAR), runs=5)


def test_a_loop_on_a_worker_sees_a_flag_on_the_server(session):
    stop, count = on(PS, tf.Variable, False), on(PS, tf.Variable, 0)

    def body(i):
        with tf.control_dependencies([count.assign_add(1, use_locking=True)]):
            return i + 1

    loop = on(FAR, tf.while_loop, lambda i: ~stop.read_value(), body, [0])
    session.run(tf.global_variables_initializer())
    looping = in_thread(session.run, loop)
    while not session.run(count):
        pass
    session.run(stop.assign(True))
    assert looping.result(PATIENCE) == session.run(count)


def test_a_task_drops_the_steps_that_its_client_has_dropped(cluster, monkeypatch):
    monkeypatch.setattr("fuseflow.runtime.session.MAX_CALLS", 4)
    with tf.Session(cluster.near.target) as session:
        for i in range(20):
            gc.collect()
            assert session.run(tf.constant(i) + 1) == i + 1
        assert len(session._store.connections.link(session._devices.task).session._steps) < 8
