"""Seconds to build a training graph and take its first step, with an empty cache, at 5,000 and 50,000 ops."""

import os
import tempfile
import time

import numpy as np

import fuseflow as tf


def unrolled_rnn(x, steps):
    w, h = tf.Variable(np.eye(16, dtype=np.float32)), x
    for _ in range(steps):
        h = tf.tanh(tf.matmul(h, w) + x)
    return h


def many_variables(x, steps):
    for _ in range(steps):
        x = x + tf.nn.relu(tf.matmul(x, tf.Variable(np.eye(16, dtype=np.float32) / steps)))
    return x


def elementwise_chain(x, steps):
    h = x * tf.Variable(1.0)
    for i in range(steps):
        h = tf.sin(h) * (1 + i / steps) + x
    return h


def trained(model, steps):
    x = tf.placeholder(tf.float32, [8, 16])
    return x, tf.train.AdamOptimizer().minimize(tf.reduce_mean(model(x, steps)))


def seconds(model, ops):
    with tf.Graph().as_default() as graph:
        trained(model, 100)
    steps = 100 * ops // len(graph.get_operations())
    with tempfile.TemporaryDirectory() as os.environ["FUSEFLOW_CACHE_DIR"], tf.Session(graph=tf.Graph()) as session:
        start = time.process_time()
        x, step = trained(model, steps)
        session.run(tf.global_variables_initializer())
        session.run(step, {x: np.ones((8, 16))})
        return time.process_time() - start


if __name__ == "__main__":
    for model in (unrolled_rnn, many_variables, elementwise_chain):
        small, large = seconds(model, 5_000), seconds(model, 50_000)
        print(f"{model.__name__:18} {small:6.1f} s {large:6.1f} s  {large / small:4.1f}x", flush=True)
