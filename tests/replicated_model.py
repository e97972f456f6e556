"""A small model whose batches depend on the global step alone, so that any number of replicas can share them."""

import numpy as np

import fuseflow as tf

BATCHES, BATCH_SIZE = 7, 12


def replica(index=0, count=1):
    """Its loss, on its share of each batch, and the global step. One variable has sparse gradients."""
    random, step = np.random.default_rng(0), tf.train.get_or_create_global_step()
    table = tf.Variable(random.normal(size=[20, 4]), dtype=tf.float32, name="table")
    weights = tf.Variable(random.normal(size=[4, 1]), dtype=tf.float32, name="weights")
    data = random.integers(0, 20, [BATCHES, BATCH_SIZE]), random.normal(size=[BATCHES, BATCH_SIZE, 1]).astype("f")
    rows, wanted = (tf.gather(x[:, index::count], step % BATCHES) for x in data)
    return tf.reduce_mean((tf.tanh(tf.gather(table, rows)) @ weights - wanted) ** 2), step


def optimizer():
    return tf.train.MomentumOptimizer(0.05, 0.9)


def losses_in_one_process(steps):
    with tf.Graph().as_default(), tf.Session() as session:
        loss, step = replica()
        train = optimizer().minimize(loss, step)
        session.run(tf.global_variables_initializer())
        return [session.run([loss, train])[0] for _ in range(steps)]


def train_in_step(cluster, index, target, steps, after_step=lambda step: None, **options):
    """One worker's part in synchronous training. It gives the number and the loss of each step that it took."""
    count, taken = len(tf.train.ClusterSpec(cluster).job_tasks("worker")), []
    with tf.device(tf.train.replica_device_setter(cluster=cluster, worker_device=f"/job:worker/task:{index}")):
        loss, step = replica(index, count)
        together = tf.train.SyncReplicasOptimizer(optimizer(), count)
        train = together.minimize(loss, step)
    hooks = [together.make_session_run_hook(index == 0, num_tokens=0), tf.train.StopAtStepHook(last_step=steps)]
    with tf.train.MonitoredTrainingSession(target, index == 0, hooks=hooks, **options) as session:
        while not session.should_stop():
            number, value = session.run([train, loss])
            taken.append((int(number), float(value)))
            after_step(number)
    return taken
