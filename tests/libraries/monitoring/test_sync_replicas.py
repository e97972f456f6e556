import threading

import numpy as np
import pytest
from cluster_tasks import PATIENCE, in_thread, new_cluster
from python_process import output_of
from replicated_model import losses_in_one_process, train_in_step

import fuseflow as tf


def test_three_replicas_and_two_parameter_servers_give_the_losses_of_one_process():
    cluster = new_cluster(ps=2, worker=3)
    targets = {job: [tf.train.Server(cluster, job, i).target for i in range(len(cluster[job]))] for job in cluster}
    workers = [in_thread(train_in_step, cluster, i, targets["worker"][i], 40) for i in (2, 1, 0)]
    steps, losses = np.mean([worker.result(PATIENCE) for worker in workers], 0).T
    assert steps.tolist() == list(range(1, 41))
    np.testing.assert_allclose(losses, losses_in_one_process(40), rtol=1e-4)


def model(*arguments, **options):
    v, gradient = tf.Variable(0.0, name="v"), tf.placeholder(tf.float32, [])
    optimizer = tf.train.SyncReplicasOptimizer(tf.train.GradientDescentOptimizer(1), *arguments, **options)
    train = optimizer.apply_gradients([(gradient, v), (None, tf.Variable(1.0))], tf.train.get_or_create_global_step())
    return v, gradient, optimizer, train


def test_a_stale_gradient_is_dropped():
    v, gradient, optimizer, train = model(1, 2)
    session, update = tf.Session(), optimizer.get_chief_queue_runner().enqueue_ops
    session.run([tf.global_variables_initializer(), tf.local_variables_initializer()])
    session.run([optimizer.chief_init_op, optimizer.get_init_tokens_op(2)])
    assert session.run(train, {gradient: 1}) == 0
    session.run(update)
    assert session.run(train, {gradient: 100}) == 0  # for step 0 again
    assert session.run(train, {gradient: 100}) == 1  # and again, but its token is for step 1
    session.run(train, {gradient: 2})
    session.run(update)
    assert session.run([v, tf.train.get_global_step()]) == [-3, 2]


def test_one_replica_can_send_several_gradients_for_a_step():
    v, gradient, optimizer, train = model(3, 1)
    with pytest.raises(ValueError, match="too few"):
        optimizer.get_init_tokens_op(1)
    with tf.train.MonitoredTrainingSession(hooks=[optimizer.make_session_run_hook(True, 2)]) as session:
        assert [session.run(train, {gradient: x}) for x in (1, 2, 6)] == [0, 0, 1]
        assert session.run(v) == -3


def test_spare_tokens_let_all_workers_reach_the_last_step():
    def work(index):
        with tf.device(tf.train.replica_device_setter(1, worker_device=f"/job:worker/task:{index}")):
            _, gradient, optimizer, train = model(2)
        hooks = [optimizer.make_session_run_hook(index == 0), tf.train.StopAtStepHook(last_step=30)]
        with tf.train.MonitoredTrainingSession(servers[index].target, index == 0, hooks=hooks) as session:
            together.wait(PATIENCE)
            while not session.should_stop():
                session.run(train, {gradient: 1})

    cluster, together = new_cluster(ps=1, worker=2), threading.Barrier(2)
    servers = [tf.train.Server(cluster, *task) for task in (("worker", 0), ("worker", 1), ("ps", 0))]
    for worker in [in_thread(work, 0), in_thread(work, 1)]:
        worker.result(PATIENCE)
    v, step = tf.Session(servers[2].target).run([tf.Variable(0.0, name="v"), tf.train.create_global_step()])
    assert -v == step >= 30


def test_a_supervisor_with_moving_averages():
    v, averages = tf.Variable(8.0), tf.train.ExponentialMovingAverage(0.5)
    optimizer = tf.train.SyncReplicasOptimizer(tf.train.GradientDescentOptimizer(2), 1, 1, averages, [v])
    train = optimizer.minimize(v * 1, tf.train.get_or_create_global_step())
    ready = {"local_init_op": optimizer.chief_init_op, "ready_for_local_init_op": optimizer.ready_for_local_init_op}
    with (supervisor := tf.train.Supervisor(**ready)).managed_session() as session:
        supervisor.start_queue_runners(session, [optimizer.get_chief_queue_runner()])
        assert [session.run(train), session.run(train)] == [1, 2]
        assert session.run([v, averages.average(v)]) == [4, 5.5]
    assert averages.average(v).op.name == "Variable/ExponentialMovingAverage"


def test_a_step_may_wait_for_ops_that_need_feeds():
    x, seen, v = tf.placeholder(tf.float32, []), tf.Variable(0.0), tf.Variable(0.0)
    optimizer = tf.train.SyncReplicasOptimizer(tf.train.MomentumOptimizer(1, 0), 1)
    with tf.control_dependencies([seen.assign_add(x)]):
        train = optimizer.minimize(v * x, tf.train.get_or_create_global_step())
    with tf.train.MonitoredTrainingSession(hooks=[optimizer.make_session_run_hook(True, 0)]) as session:
        assert session.run([train, v, seen], {x: 2}) == [1, -2, 2]


def test_a_failed_update_is_raised_by_the_chiefs_step():
    v = tf.Variable(1.0, constraint=lambda x: tf.check_numerics(x / 0, "the update"))
    optimizer = tf.train.SyncReplicasOptimizer(tf.train.GradientDescentOptimizer(0.5), 1)
    train, hooks = optimizer.minimize(v * 1, tf.train.create_global_step()), [optimizer.make_session_run_hook(True, 0)]
    with pytest.raises(tf.errors.InvalidArgumentError), tf.train.MonitoredTrainingSession(hooks=hooks) as session:
        session.run(train)


def test_its_checkpoint_loads_in_another_program(tmp_path):
    _, gradient, optimizer, train = model(1)
    hooks = [optimizer.make_session_run_hook(True, 0)]
    with tf.train.MonitoredTrainingSession(checkpoint_dir=tmp_path, hooks=hooks) as session:
        session.run(train, {gradient: 3})
    program = """
        import fuseflow as tf
        tf.train.import_meta_graph("model.ckpt-1.meta").restore(session := tf.Session(), "./model.ckpt-1")
        print(session.run("v:0"))
    """
    assert output_of(tmp_path, "program.py", program=program) == ["-3.0"]


def test_misuse():
    v, optimizer = tf.Variable(1.0), tf.train.SyncReplicasOptimizer(tf.train.AdamOptimizer(), 2)
    with pytest.raises(ValueError, match="global_step"):
        optimizer.minimize(v * v)
    with pytest.raises(ValueError, match="first"):
        optimizer.get_chief_queue_runner()
