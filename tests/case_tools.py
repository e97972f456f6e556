"""For the cases that `recording.py` runs under both fuseflow and TensorFlow 1.15, and so under Python 3.7."""

import importlib

import numpy as np


def internal(tf, name):
    """A module of `tensorflow.python.ops`."""
    if tf.__name__ == "fuseflow":
        return importlib.import_module("fuseflow.api.tensorflow_modules").find_module(f"tensorflow.python.ops.{name}")
    return importlib.import_module(f"tensorflow.python.ops.{name}")


def data(*shape, seed=0, dtype=np.float32):
    return np.random.RandomState(seed).standard_normal(shape).astype(dtype)


def batch(tf, *shape, seed=0, dtype=np.float32):
    """A tensor whose first size is not known while the graph is built."""
    return tf.placeholder_with_default(data(*shape, seed=seed, dtype=dtype), [None, *shape[1:]])


def text(tf, *facts):
    """What is known while the graph is built, as a result."""
    return tf.constant(repr(facts))


def described(tensor):
    return tensor.op.name, tensor.shape.as_list()


def names(items):
    return [item.name for item in items]


def digest(tf, tensor):
    """Three sums that depend on each element and its place, to keep the recorded answers short."""
    flat = tf.cast(tf.reshape(tensor, [1, -1]), tf.float32)
    return tf.matmul(flat, tf.convert_to_tensor(data(4096, 3, seed=9) / 4)[: tf.size(flat)])


def steps(tf, *runs):
    """The results of several runs, each fetches or (fetches, feeds), from the variables' own initial values."""
    with tf.Session() as session:
        session.run([tf.global_variables_initializer(), tf.local_variables_initializer()])
        results = [session.run(*run) if isinstance(run, tuple) else session.run(run) for run in runs]
    return [tf.constant(x) for x in tf.nest.flatten(results) if x is not None]
