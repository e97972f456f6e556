import zlib

import numpy as np
import pytest
from helpers import normal

import fuseflow as tf
from fuseflow.passes import pipeline
from fuseflow.runtime import plan_cache


@pytest.fixture
def planned(monkeypatch, tmp_path):
    """The modules that go through the passes."""
    modules, plan_of = [], pipeline.plan_of
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
    monkeypatch.setenv("FUSEFLOW_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(plan_cache, "_remembered", type(plan_cache._remembered)())
    monkeypatch.setattr(plan_cache, "MIN_STORED_INSTRS", 0)
    monkeypatch.setattr(pipeline, "plan_of", lambda module, target: modules.append(module) or plan_of(module, target))
    return modules


WEIGHTS = normal(3, 3, 2, 8), normal(8, seed=1), normal(288, 70, seed=2)
IMAGES = [normal(size, 6, 6, 2, seed=size) for size in (2, 5, 7)]


def answers(kernel, bias, matrix, name="x"):
    """In a new graph. The product's scale is a sum of weights, which folds into the code as a scalar."""
    with tf.Graph().as_default(), tf.Session() as session:
        x = tf.placeholder(tf.float32, [None, 6, 6, 2], name)
        hidden = tf.nn.relu(tf.nn.conv2d(x, kernel, 1, "SAME") + tf.tanh(bias))
        y = tf.reshape(hidden, [-1, 288]) @ tf.transpose(matrix.T.copy()) * tf.reduce_sum(matrix)
        return [session.run(y, {x: image}) for image in IMAGES]


def test_a_step_that_was_seen_skips_the_passes_and_gives_the_same_bits(planned):
    first = answers(*WEIGHTS)
    assert len(planned) == 2
    np.testing.assert_equal(answers(*WEIGHTS, name="other"), first)
    plan_cache._remembered.clear()
    np.testing.assert_equal(answers(*WEIGHTS), first)
    assert len(planned) == 2


@pytest.mark.parametrize("which", range(3))
def test_one_changed_weight_gets_no_stale_step(planned, monkeypatch, which):
    answers(*WEIGHTS)
    changed = [x.copy() for x in WEIGHTS]
    changed[which].flat[-1] += 1
    found = answers(*changed)
    monkeypatch.setenv("FUSEFLOW_BACKEND", "interpreter")
    for got, want in zip(found, answers(*changed)):
        np.testing.assert_allclose(got, want, 1e-3, 1e-2)


def test_changed_passes_get_no_stale_step(planned, monkeypatch):
    answers(*WEIGHTS)
    plan_cache._remembered.clear()
    monkeypatch.setattr(plan_cache, "_source_digest", lambda: b"another version")
    answers(*WEIGHTS)
    assert len(planned) == 4


def test_an_entry_holds_no_weights(planned):
    answers(*WEIGHTS)
    entries = b"".join(map(zlib.decompress, plan_cache._remembered.values()))
    assert len(plan_cache._remembered) == 2
    for weights in (*WEIGHTS, np.tanh(WEIGHTS[1])):
        assert not any(weight.tobytes() in entries for weight in weights.ravel()[:8])


def test_errors_and_host_calls_are_those_of_the_graph_at_hand(planned):
    for name, offset in ("first", 1), ("second", 2):
        with tf.Graph().as_default(), tf.Session() as session:
            i = tf.placeholder(tf.int64, [])
            moved = tf.py_func(lambda i, offset=offset: i + offset, [i * 2], tf.int64)
            moved.set_shape([])
            picked = tf.gather([5.0, 6.0, 7.0], moved, name=name)
            assert session.run(picked, {i: 0}) == 5 + offset
            with pytest.raises(tf.errors.InvalidArgumentError, match=name) as caught:
                session.run(picked, {i: 4})
            assert caught.value.op is picked.op
    assert len(planned) == 1
