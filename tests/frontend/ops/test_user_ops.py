import threading
import time

import numba
import numpy as np
import pytest
from fuseflow.extend import register_op
from helpers import assert_gradients_match_differences, fed, normal, run

import fuseflow as tf


@register_op("TestPower", shape=lambda x, n: x, gradient=lambda op, grad: power_gradient(op, grad))
def power(x, y, *, n=3):
    for i in np.ndindex(x.shape):
        y[i] = x[i] ** n


def power_gradient(op, grad):
    n = op.get_attr("n")
    return grad * n * power(op.inputs[0], n=n - 1)


def pairs_shape(x, y):
    return [[x.merge_with(y).with_rank(1)[0] * 2], []]


@register_op("TestInterleave", shape=pairs_shape, dtype=lambda x, y: [x, tf.int64])
def interleave(x, y, both, count):
    both[::2], both[1::2], count[()] = x, y, len(both)


@register_op("TestPick", shape=lambda x, i: [])
def pick(x, i, y):
    if i == 7:
        raise ValueError("unlucky")
    y[()] = x[i]


@pytest.fixture(params=["cpu", "interpreter"])
def backend(request, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", request.param)


def test_sizes_may_change_and_depend_on_data(backend):
    x = tf.placeholder(tf.float64, [None])
    positive = tf.boolean_mask(x, x > 0)
    both, count = interleave(positive, power(positive, n=2))
    with tf.Session() as session:
        for size in (5, 9, 0, 1, 12):
            data = normal(size, dtype=np.float64)
            kept = data[data > 0]
            got = session.run([both + 1, count], {x: data})
            np.testing.assert_allclose(got[0], np.stack([kept, kept**2], 1).ravel() + 1)
            assert got[1] == 2 * len(kept)


def test_static_shapes_and_names():
    x = tf.placeholder(tf.float32, [3])
    both, count = interleave(x, x, name="pairs")
    assert (both.name, both.op.type, both.shape, count.shape) == ("pairs:0", "TestInterleave", [6], [])
    assert (both.dtype, count.dtype) == (tf.float32, tf.int64)


def test_gradients_through_a_cond_in_a_loop(backend):
    def build(x):
        def body(i, y):
            return i + 1, tf.cond(tf.equal(i, 1), lambda: y * x, lambda: power(y, n=2) + x)

        return tf.while_loop(lambda i, y: i < 3, body, [0, x])[1]

    x = normal(3, dtype=np.float64) / 2
    np.testing.assert_allclose(fed(build, x), ((x**2 + x) * x) ** 2 + x)
    assert_gradients_match_differences(build, x)


def test_a_second_derivative():
    x = np.array([1.0, -2.0])
    np.testing.assert_allclose(fed(lambda x: tf.gradients(tf.gradients(power(x), x), x)[0], x), 6 * x)


def test_python_runs_while_a_kernel_does():
    @register_op("TestSpin", shape=lambda turns: [], dtype=np.float64)
    @numba.njit(fastmath=False)
    def spin(turns, y):
        for _ in range(turns):
            y[()] = np.cos(y[()])

    turns = tf.placeholder(tf.int64, [])
    y, session = spin(turns), tf.Session()
    session.run(y, {turns: 1})
    thread, times = threading.Thread(target=session.run, args=(y, {turns: 15_000_000})), [time.perf_counter()]
    thread.start()
    while thread.is_alive():
        time.sleep(0.001)
        times.append(time.perf_counter())
    assert max(np.diff(times)) < (times[-1] - times[0]) / 2


def test_failures_name_the_op_and_the_line(backend):
    x, y, i = tf.placeholder(tf.float64, [None]), tf.placeholder(tf.float64, [None]), tf.placeholder(tf.int32)
    picked, both = pick(x, i), interleave(x, y)[0]
    with tf.Session() as session:
        for index, message in ((5, "out of bounds"), (7, "unlucky")):
            with pytest.raises(tf.errors.InvalidArgumentError, match=rf'(?s)"TestPick".*{message}.*pick\(x, i\)'):
                session.run(picked, {x: [1, 2], i: index})
        for size in (2, 3, 4):
            session.run(both, {x: np.ones(size), y: np.ones(size)})
            with pytest.raises(tf.errors.InvalidArgumentError, match="TestInterleave.*not compatible"):
                session.run(both, {x: np.ones(size), y: np.ones(size + 3)})


def test_faulty_kernels_and_rules_are_reported():
    for op_type, shape, kernel, message in [
        ("TestUntyped", lambda x: x, lambda x, y: x.no_such_method(), "Numba cannot compile"),
        ("TestReturning", lambda x: x, lambda x, y: x, "return nothing"),
        ("TestRankless", lambda x: None, lambda x, y: None, "no rank"),
        ("TestVague", lambda x: [None], lambda x, y: None, "not fully defined"),
    ]:
        with pytest.raises(tf.errors.InvalidArgumentError, match=f"{op_type}.*{message}"):
            run(register_op(op_type, shape=shape)(kernel)([1.0]))


def test_misuse_is_caught_as_the_graph_is_built():
    x = tf.constant([1.0])
    for error, message, attempt in [
        (ValueError, "already defined", lambda: register_op("MatMul", shape=len)(lambda x, y: None)),
        (ValueError, "capital", lambda: register_op("my op", shape=len)),
        (TypeError, "takes 2 arrays", lambda: power(x, x)),
        (TypeError, "no attr 'm'", lambda: power(x, m=1)),
        (TypeError, "must be a bool", lambda: power(x, n=x)),
        (TypeError, "string", lambda: power(["a"])),
        (ValueError, "TestInterleave.*input shapes", lambda: interleave(x, [1.0, 2.0])),
        (LookupError, "No gradient.*TestPick", lambda: tf.gradients(pick(x, 0), x)),
    ]:
        with pytest.raises(error, match=message):
            attempt()


def test_an_export_warns_and_runs_where_the_op_is_registered(graph, tmp_path):
    variable = tf.Variable([2.0])
    power(variable, n=4, name="y")
    with tf.Session() as session, pytest.warns(UserWarning, match="TestPower"):
        session.run(variable.initializer)
        path = tf.train.Saver().save(session, str(tmp_path / "model"))
    with tf.Graph().as_default(), tf.Session() as session:
        tf.train.import_meta_graph(f"{path}.meta").restore(session, path)
        assert session.run("y:0") == 16
