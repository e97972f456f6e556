"""What the cases on Estimators and feature columns share."""

import importlib

from _keras import noise


def contrib(tf):
    """tf.contrib, which tensorflow.compat.v1 lacks."""
    return importlib.import_module(tf.__name__.split(".")[0] + ".contrib")


def run_from_noise(tf, fetches, feeds=None):
    """Evaluates once, each trainable variable holding the noise of its place in the collection."""
    with tf.Session() as sess:
        sess.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
        for index, variable in enumerate(tf.trainable_variables()):
            variable.load(noise(*variable.shape.as_list(), key=index), sess)
        return sess.run(fetches, feeds)
