import numpy as np
import scipy.stats
from helpers import run
from recording import recorded
from three_ways import three_tests

import fuseflow as tf

theirs, test_as_program, test_imported, test_exported = three_tests(__file__)


def test_a_generator_skips_and_is_reset():
    source, session = tf.random.experimental.Generator.from_seed(5), tf.Session()
    draw = source.uniform([4])
    session.run(source.state.initializer)
    first, second = session.run(draw), session.run(draw)
    session.run(source.reset_from_seed(5))
    session.run(source.skip(4))
    assert session.run(draw).tolist() == second.tolist() != first.tolist()
    children = source.split(2)
    session.run([child.state.initializer for child in children])
    assert len(set(session.run([child.key for child in children]))) == 2


def test_binomial_numbers_have_their_distribution():
    trials, chances = np.float32([5, 40, 200, 200, 7, 7]), np.float32([0.3, 0.9, 0.4, 0.85, 0, 1])
    draws = run(tf.random.experimental.Generator.from_seed(1).binomial([6, 20000], trials, chances))
    for row, n, p in zip(draws, trials, chances):
        found = np.cumsum(np.bincount(row, minlength=int(n) + 1)) / len(row)
        assert np.abs(found - scipy.stats.binom.cdf(np.arange(n + 1), n, p)).max() < 0.015


def test_stateless_draws_that_tensorflow_2_wrote(tmp_path):
    program = """
        @tf.function(input_signature=[tf.TensorSpec([2], tf.int32)])
        def draws(seed):
            kinds = tf.random.stateless_normal, tf.random.stateless_uniform, tf.random.stateless_truncated_normal
            return [draw([3], seed) for draw in kinds] + [tf.random.stateless_uniform([3], seed, 0, 99, tf.int32)]

        with tf.Graph().as_default() as graph:
            parts = tf.raw_ops.StatelessRandomGetKeyCounter(seed=[4, 5])
            names = [y.name for y in [*draws(tf.constant([4, 5])), tf.concat(parts, 0)]]
        open("draws.pb", "wb").write(graph.as_graph_def().SerializeToString())
        result = dict(zip(names, tf.compat.v1.Session(graph=graph).run(names)))
    """
    want = recorded("keyed_draws", program, tmp_path, python="PEER_PYTHON")
    tf.import_graph_def(tf.GraphDef.FromString((tmp_path / "draws.pb").read_bytes()), name="")
    np.testing.assert_allclose(run(list(want)), list(want.values()), 1e-5)
