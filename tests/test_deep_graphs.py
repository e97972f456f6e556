"""No walk over a graph is recursive. FUSEFLOW_TEST_DEPTH makes the chains longer."""

import os

import numpy as np
import pytest
from helpers import run

import fuseflow as tf

DEPTH = int(os.environ.get("FUSEFLOW_TEST_DEPTH", 1200))  # Python's recursion limit is 1000


def chain(step, x):
    for i in range(DEPTH):
        x = step(i, x)
    return x


def test_a_chain_is_differentiated_exported_imported_and_run():
    with tf.Graph().as_default() as source:
        x = tf.placeholder(tf.float64, [4], "x")
        y = chain(lambda i, y: tf.sin(y) if i % 2 else y + x, x)
        names = [y.name, tf.gradients(y, x)[0].name]
    fetches = tf.import_graph_def(tf.GraphDef.FromString(source.as_graph_def().SerializeToString()), None, names, "")
    fed = np.array([0.1, 0.2, 0.3, 0.4])

    def with_slope(i, pair):
        value, slope = pair
        return (np.sin(value), np.cos(value) * slope) if i % 2 else (value + fed, slope + 1)

    np.testing.assert_allclose(run(fetches, {"x:0": fed}), chain(with_slope, (fed, 1)), 1e-12)


@pytest.mark.parametrize(
    "step",
    [
        lambda api, x: api.transpose(x),
        lambda api, x: api.reshape(x, api.shape(x)[::-1]),
        lambda api, x: x[::-1],
    ],
    ids=["transpose", "reshape", "reverse"],
)
def test_a_chain_of_views(step):
    x, fed = tf.placeholder(tf.int32, [None, 3]), np.arange(6).reshape(2, 3)
    found = run(step(tf, chain(lambda i, x: step(tf, x), x)), {x: fed})
    np.testing.assert_array_equal(found, step(np, chain(lambda i, x: step(np, x), fed)))


def test_a_size_that_a_chain_computes():
    assert tf.zeros([chain(lambda i, n: n + 1, tf.constant(0))]).shape == [DEPTH]


def test_a_chain_of_control_edges():
    count = tf.Variable(0)

    def count_after(i, before):
        with tf.control_dependencies([before]):
            return count.assign_add(1)

    with tf.Session() as session:
        session.run(count.initializer)
        assert session.run(chain(count_after, tf.no_op())) == DEPTH


def test_a_ring_of_loop_variables():
    start, turns = tf.placeholder(tf.float32, []), tf.placeholder(tf.int32, [])
    ring = [start + position for position in range(DEPTH)]
    _, first, *_ = tf.while_loop(lambda i, *_: i < turns, lambda i, head, *rest: [i + 1, *rest, head * 2], [0, *ring])
    assert run(first, {start: 1, turns: DEPTH + 7}) == 2 * (1 + 7)
