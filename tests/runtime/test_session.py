"""The exception classes are those that TensorFlow 1.15 raises."""

import collections
import itertools
import os
import signal
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import normal, run

import fuseflow as tf

Pair = collections.namedtuple("Pair", "left right")


def test_nested_fetches_keep_their_containers():
    a, b = tf.constant(1, name="a"), tf.constant("text")
    got = run(collections.OrderedDict(pair=Pair(a, [b, ()]), op=a.op, names=("a:0", "a"), empty={}))
    assert got == {"pair": (1, [b"text", ()]), "op": None, "names": (1, None), "empty": {}}
    assert (type(got), type(got["pair"]), type(got["pair"].left)) == (collections.OrderedDict, Pair, np.int32)


def test_indexed_slices_are_fetched_in_parts():
    got = run(tf.IndexedSlices(tf.constant([[1.0]]), tf.constant([2])))
    assert (got.values.tolist(), got.indices.tolist(), got.dense_shape) == ([[1]], [2], None)


def test_feeds_by_name_and_by_tuple():
    x, y = tf.placeholder(tf.int32, name="x"), tf.placeholder(tf.int32)
    assert run(x - y, {"x:0": 5, y: 2}) == run(x - y, {Pair(x, (y,)): (5, [2])}) == 3


def test_any_tensor_can_be_fed_and_what_it_hides_does_not_run():
    count = tf.Variable(0)
    middle = count.assign_add(1) + tf.placeholder(tf.int32)
    assert run([middle * 2, count], {middle: 4}) == [8, 0]


def test_arrays_belong_to_the_caller():
    v, x, fed = tf.Variable([1.0, 2.0]), tf.placeholder(tf.float32), np.float32([3, 4])
    with tf.Session() as session:
        session.run(v.assign(x), {x: fed})[:] = 0
        session.run(x, {x: fed})[:] = 0
        before = session.run(v)
        session.run(v.assign_add([1, 1]))
        assert (fed.tolist(), before.tolist(), v.eval().tolist()) == ([3, 4], [3, 4], [4, 5])


@pytest.mark.parametrize(
    "fetch, error",
    [(None, TypeError), (1.0, TypeError), ({1}, TypeError), ("nothing:0", ValueError), ("a:1", ValueError)],
)
def test_bad_fetches(fetch, error):
    tf.constant(1, name="a")
    with tf.Session() as session:
        assert session.run([]) == []
        with pytest.raises(error, match="Fetch argument"):
            session.run(fetch)


@pytest.mark.parametrize("feeds", [{"a": 1}, {"nothing:0": 1}, {3: 1}, [("a:0", 1)]])
def test_bad_feed_keys(feeds):
    with pytest.raises(TypeError):
        run(tf.constant(1, name="a"), feeds)


@pytest.mark.parametrize("feeds", [None, {}, [], ()])
def test_no_feeds(feeds):
    assert run(tf.constant(1), feeds) == 1


@pytest.mark.parametrize(
    "dtype, value, error",
    [
        (tf.int32, 2**40, TypeError),
        (tf.uint8, -1, TypeError),
        (tf.int32, None, TypeError),
        (tf.string, 1, TypeError),
        (tf.float32, "text", ValueError),
        (tf.float32, [[1], [1, 2]], ValueError),
        (tf.float32, [1.0], ValueError),
        (tf.string, None, tf.errors.InternalError),
    ],
)
def test_bad_feed_values_name_the_placeholders_line(dtype, value, error):
    x = tf.placeholder(dtype, [])
    with pytest.raises(error, match="test_session.py"):
        run(x, {x: value})


@pytest.mark.parametrize("dtype", [tf.float32, tf.bool, tf.string])
def test_a_tensor_is_not_a_feed_value(dtype):
    x = tf.placeholder(dtype)
    with pytest.raises(TypeError, match="cannot be a tf.Tensor"):
        run(x, {x: x})


@pytest.mark.parametrize(
    "build, bad",
    [
        (lambda x: tf.add(x, [1, 2], name="culprit"), [1, 2, 3]),
        (lambda x: tf.gather([5, 6], x, name="culprit"), [0, 2]),
        (lambda x: tf.floordiv(6, x, name="culprit"), [1, 0]),
    ],
)
def test_an_error_names_the_op_and_its_line_and_the_session_goes_on(build, bad):
    x = tf.placeholder(tf.int32, [None])
    y = build(x)
    with tf.Session() as session:
        before = session.run(y, {x: [1, 1]})
        with pytest.raises(
            tf.errors.InvalidArgumentError, match=r'(?s)"culprit".*test_session.py:\d+ +\(lambda x'
        ) as e:
            session.run(y, {x: bad})
        assert e.value.op is y.op
        with pytest.raises(tf.errors.InvalidArgumentError, match="must feed a value"):
            session.run(y)
        np.testing.assert_array_equal(session.run(y, {x: [1, 1]}), before)


def test_a_closed_session_refuses_even_what_it_ran_before():
    a = tf.constant(1)
    with tf.Session() as session:
        function = session.make_callable(a)
        assert session.run(a) == function() == 1
    for call in (function, lambda: session.run(a)):
        with pytest.raises(RuntimeError, match="closed"):
            call()


def test_an_empty_graph_cannot_run():
    with pytest.raises(RuntimeError, match="empty"):
        tf.Session().run([])


def test_an_interactive_session_is_the_default_until_it_is_closed():
    a, session = tf.constant(1), tf.InteractiveSession()
    assert (tf.get_default_session(), a.eval()) == (session, 1)
    session.close()
    with pytest.raises(ValueError, match="No default session"):
        a.eval()


def test_make_callable():
    x = tf.placeholder(tf.int32, name="x")
    with tf.Session() as session:
        assert session.make_callable({"twice": x * 2}, ["x:0"])(4) == {"twice": 8}
        with pytest.raises(TypeError):
            session.make_callable(x, x)


def test_threads_get_their_own_results_and_lose_no_locked_update():
    x, count = tf.placeholder(tf.float32, [None]), tf.Variable(0)
    fetches = [tf.reduce_sum(x * 2), count.assign_add(1, use_locking=True)]
    with tf.Session() as session, ThreadPoolExecutor(4) as pool:
        count.initializer.run()
        sums, counts = zip(*pool.map(lambda k: session.run(fetches, {x: np.full(k % 5, k)}), range(200)))
    assert list(sums) == [2 * k * (k % 5) for k in range(200)]
    assert sorted(counts) == list(range(1, 201))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_runs_old_and_new_steps_on_its_own_variables():
    v = tf.Variable(np.ones((256, 256), np.float32))
    step = v.assign(tf.matmul(v, v) / 128)
    with tf.Session() as session:
        v.initializer.run()
        session.run(step)
        if (child := os.fork()) == 0:
            status = 1
            try:
                signal.alarm(60)
                status = int(session.run(step)[0, 0] != 8 or session.run(tf.reduce_max(v)) != 8)
            finally:
                os._exit(status)
        assert os.waitpid(child, 0)[1] == 0
        assert v.eval()[0, 0] == 2


def test_a_run_prints_nothing(capfd):
    x = tf.placeholder(tf.float32)
    with warnings.catch_warnings(action="error"):
        run([tf.log(x) / 0 + tf.Variable(1.0), tf.cast(tf.exp(x * 1e3), tf.int32)], {x: normal(8)})
    assert capfd.readouterr() == ("", "")


def test_a_feed_that_overflows_prints_nothing():
    x, n = tf.placeholder(tf.float32), tf.placeholder(tf.int32)
    with warnings.catch_warnings(action="error"):
        assert run(x, {x: 1e300}) == run(x, {x: np.float64([1e300])}) == np.inf
        run(n, {n: np.float32([np.nan])})
        assert run(x, {x: 1e300, tf.placeholder(tf.string): "text"}) == np.inf
    assert np.geterr()["over"] == "warn"


def test_a_timeout_stops_an_endless_loop_and_the_session_goes_on():
    step = tf.placeholder(tf.float32, [])
    reached, session = tf.while_loop(lambda x: x < 10, lambda x: x + step, [0.0]), tf.Session()
    with pytest.raises(tf.errors.DeadlineExceededError):
        session.run(reached, {step: 0}, options=tf.RunOptions(timeout_in_ms=50))
    assert session.run(reached, {step: 4}) == 12


def test_a_session_keeps_the_steps_in_use_and_only_so_many_others(monkeypatch):
    monkeypatch.setattr("fuseflow.runtime.session.MAX_CALLS", 6)
    x = tf.placeholder(tf.int32, [])
    busy = x * 2
    with tf.Session() as session:
        first = session._call([busy], [x])
        for i in range(30):
            assert (session.run(busy, {x: i}), session.run(x + i, {x: 1})) == (2 * i, i + 1)
        assert len(session._calls) == 6
        assert session._call([busy], [x]) is first


def test_a_fed_permutation_keeps_only_so_many_steps(monkeypatch):
    monkeypatch.setattr("fuseflow.runtime.step_cache.MAX_STEPS", 3)
    x, order = np.arange(24).reshape(2, 3, 4), tf.placeholder(tf.int32, [3])
    turned = tf.transpose(x, order)
    with tf.Session() as session:
        for given in [*itertools.permutations(range(3))] * 2:
            np.testing.assert_array_equal(session.run(turned, {order: given}), x.transpose(given))
        assert len(session._call([turned], [order]).steps) == 3


def test_an_axis_that_is_computed_from_a_feed_compiles_once_for_each_axis():
    x, scores = np.arange(24.0).reshape(2, 3, 4), tf.placeholder(tf.float32, [3])
    outputs = [tf.reduce_sum(x, tf.argmax(scores * 2)), tf.reduce_max(scores)]
    with tf.Session() as session:
        for given in np.random.default_rng(0).random([30, 3], np.float32):
            np.testing.assert_equal(session.run(outputs, {scores: given}), [x.sum(given.argmax()), given.max()])
        assert len(session._call(outputs, [scores]).steps) == 3


def test_a_session_cannot_be_entered_twice():
    with tf.Session() as session, pytest.raises(RuntimeError, match="as_default"), session:
        pass


def test_a_stateless_function_without_results_gives_a_list():
    assert tf.py_func(print, [], [], stateful=False) == []
    assert isinstance(tf.py_func(print, [], []), tf.Operation)
