"""A step whose feeds keep changing settles on a few versions, and no run waits for another's compilation."""

import io
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import normal

import fuseflow as tf
from fuseflow.frontend.lowering.size_history import MAX_GUARDED_VERSIONS
from fuseflow.runtime import progress, specialisation

PATIENCE = 60


def versions(session, fetches, feeds):
    return len(session._call(tf.nest.flatten(fetches), list(feeds)).steps)


def test_many_feeds_of_short_lengths():
    rng, table = np.random.default_rng(0), normal(20, 3)
    ids = [tf.placeholder(tf.int32, [None]) for _ in range(8)]
    total = tf.add_n([tf.reduce_sum(tf.gather(table, x), 0) for x in ids])
    with tf.Session() as session:
        for _ in range(100):
            given = [rng.integers(20, size=rng.integers(5)) for _ in ids]
            expected = sum(table[x].sum(0) for x in given)
            np.testing.assert_allclose(session.run(total, dict(zip(ids, given))), expected, 1e-5, 1e-5)
        assert versions(session, total, ids) <= MAX_GUARDED_VERSIONS + 1


def test_sizes_that_broadcast_in_every_pattern():
    rng = np.random.default_rng(1)
    x, y, z = inputs = [tf.placeholder(tf.float32, [None, None]) for _ in range(3)]
    outputs = [x * y + z, *tf.gradients(x * y + z, [x, z])]
    with tf.Session() as session:
        for _ in range(150):
            full = rng.integers(4, size=2)
            a, b, c = given = [rng.integers(9, size=np.where(rng.random(2) < 0.4, 1, full)) for _ in inputs]
            whole = np.broadcast_shapes(a.shape, b.shape, c.shape)
            sums = [
                np.broadcast_to(g, whole).sum(tuple(np.flatnonzero(np.equal(v.shape, 1))), keepdims=True)
                for g, v in ((b, a), (1, c))
            ]
            np.testing.assert_equal(session.run(outputs, dict(zip(inputs, given))), [a * b + c, *sums])
        assert versions(session, outputs, inputs) <= MAX_GUARDED_VERSIONS + 3
        with pytest.raises(tf.errors.InvalidArgumentError, match=r"Incompatible shapes: \[2, 3\] vs. \[2, 2\]"):
            session.run(outputs, {x: np.ones([2, 3]), y: np.ones([2, 2]), z: np.ones([1, 1])})


def test_an_op_that_must_know_its_sizes_still_runs_after_many_versions():
    x = tf.placeholder(tf.float32, [None] * 4)
    squeezed = tf.squeeze(x)
    with tf.Session() as session:
        for shape in np.ndindex(2, 2, 2, 2):
            given = normal(*(1 + 2 * np.array(shape)))
            np.testing.assert_array_equal(session.run(squeezed, {x: given}), given.squeeze(), strict=True)


def test_fed_strides_and_paddings():
    x, (start, first, second) = tf.constant(array := normal(7, 9)), [tf.placeholder(tf.int32, []) for _ in range(3)]
    picked = x[start::first, None, :-1:second]
    outputs = [picked, tf.gradients(picked * picked, x)[0], tf.pad(x, [[abs(start), 1], [0, abs(first)]])]
    with tf.Session() as session:
        for s in (-9, -2, 0, 3, 8):
            for i, j in [(1, 1), (2, -1), (-1, 3), (-3, -2), (11, 4), (5, -20)]:
                slope = np.zeros_like(array)
                slope[s::i, :-1:j] = 2 * array[s::i, :-1:j]
                expected = [array[s::i, None, :-1:j], slope, np.pad(array, [[abs(s), 1], [0, abs(i)]])]
                np.testing.assert_equal(session.run(outputs, {start: s, first: i, second: j}), expected)
        assert versions(session, outputs, [start, first, second]) <= 4
        with pytest.raises(tf.errors.InvalidArgumentError, match="non-zero"):
            session.run(outputs, {start: 0, first: 0, second: 1})


@pytest.fixture
def held_up(monkeypatch):
    """Compiling a step that fetches "slow" waits until `go` is set."""
    begun, go, compile_step = threading.Event(), threading.Event(), specialisation.compile_step

    def slowly(step, devices):
        if any(x.op.name == "slow" for x in step.fetched):
            begun.set()
            assert go.wait(PATIENCE)
        return compile_step(step, devices)

    monkeypatch.setattr(specialisation, "compile_step", slowly)
    return begun, go


def test_other_runs_go_on_while_a_step_is_compiled(held_up, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
    (begun, go), x = held_up, tf.placeholder(tf.int32, [None])
    total = tf.reduce_sum(x)
    with tf.Session() as session, ThreadPoolExecutor(1) as pool:
        session.run(total, {x: [1] * 2}), session.run(total, {x: [1] * 3})
        slow = pool.submit(session.run, tf.negative(x, "slow"), {x: [1]})
        assert begun.wait(PATIENCE)
        assert (session.run(total, {x: [1] * 4}), session.run(total + 1, {x: [1]})) == (4, 2)
        go.set()
        assert slow.result(PATIENCE) == [-1]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_compilation_says_so_on_a_terminal(held_up, monkeypatch, is_terminal):
    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

        def flush(self):
            held_up[1].set()

    monkeypatch.setattr(sys, "stderr", stream := Stream())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    if not is_terminal:
        held_up[1].set()
    assert tf.Session().run(tf.negative(2, "slow")) == -2
    assert stream.getvalue() == ("fuseflow: compiling 'slow:0' ... done\n" if is_terminal else "")
