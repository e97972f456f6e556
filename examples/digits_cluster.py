"""Trains the digits classifier in three processes: a parameter server, and two workers that keep in step.

    python examples/digits_cluster.py           # each process starts a tf.train.Server
    python examples/digits_cluster.py --dask    # the processes are the workers of a Dask cluster

It needs `fuseflow[cluster,examples]`.
"""

import argparse
import functools
import multiprocessing
import socket
from contextlib import ExitStack

import numpy as np

import fuseflow as tf

SEED = 0
STEPS = 300
BATCH_SIZE = 32  # of each worker
WORKERS = 2
HOST = "127.0.0.1"


def load_data() -> list[np.ndarray]:
    from sklearn.datasets import load_digits  # here, so that the other processes need not import it
    from sklearn.model_selection import train_test_split

    pixels, digits = load_digits(return_X_y=True)
    return train_test_split(pixels / 16, digits, stratify=digits, random_state=SEED)


def train(data: list[np.ndarray], cluster: tf.train.ClusterSpec, index: int, target: str) -> float:
    """What each worker does. It returns the accuracy on images that no worker has seen."""
    train_x, test_x, train_y, test_y = data
    tf.set_random_seed(SEED)
    with tf.device(tf.train.replica_device_setter(cluster=cluster, worker_device=f"/job:worker/task:{index}")):
        images, labels = tf.placeholder(tf.float32, [None, 64]), tf.placeholder(tf.int64, [None])
        logits = tf.layers.dense(tf.layers.dense(images, 128, tf.nn.relu), 10)
        loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
        optimizer = tf.train.SyncReplicasOptimizer(tf.train.AdamOptimizer(0.01), cluster.num_tasks("worker"))
        step = optimizer.minimize(loss, tf.train.get_or_create_global_step())
        accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), labels), tf.float32))

    is_chief, sampler, steps_done = index == 0, np.random.default_rng([SEED, index]), 0
    hooks = [optimizer.make_session_run_hook(is_chief, num_tokens=0)]
    with tf.train.MonitoredTrainingSession(target, is_chief, hooks=hooks) as session:
        while steps_done < STEPS:
            batch = sampler.choice(len(train_x), BATCH_SIZE, replace=False)
            steps_done = session.run(step, {images: train_x[batch], labels: train_y[batch]})
        return session.run(accuracy, {images: test_x, labels: test_y})


def run_task(data: list[np.ndarray], cluster: tf.train.ClusterSpec, task: tuple[str, int]) -> None:
    job, index = task
    server = tf.train.Server(cluster, job, index)
    if job == "ps":
        server.join()
    else:
        print(f"worker {index}: held-out accuracy: {train(data, cluster, index, server.target):.1%}", flush=True)


def free_addresses(count: int) -> list[str]:
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [f"{HOST}:{listener.getsockname()[1]}" for listener in listeners]


def with_servers() -> None:
    ps, *workers = free_addresses(1 + WORKERS)
    cluster = tf.train.ClusterSpec({"ps": [ps], "worker": workers})
    tasks = [("ps", 0), *(("worker", index) for index in range(WORKERS))]
    with multiprocessing.get_context("spawn").Pool(len(tasks)) as pool:  # leaving it ends the parameter server
        ended = pool.imap_unordered(functools.partial(run_task, load_data(), cluster), tasks)
        for _ in workers:
            next(ended)


def with_dask() -> None:
    from distributed import Client, LocalCluster

    scheduler = {"dashboard": False, "dashboard_address": f"{HOST}:0"}
    options = {"n_workers": 1 + WORKERS, "threads_per_worker": 1, "host": HOST, "scheduler_kwargs": scheduler}
    # Without `security`, Dask's own ports would run the code of any user of this machine.
    with LocalCluster(security=True, **options) as dask_cluster, Client(dask_cluster) as client:
        accuracies = tf.train.run_on_dask(client, functools.partial(train, load_data()), ps_tasks=1)
        for index, accuracy in enumerate(accuracies):
            print(f"worker {index}: held-out accuracy: {accuracy:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dask", action="store_true")
    with_dask() if parser.parse_args().dask else with_servers()
