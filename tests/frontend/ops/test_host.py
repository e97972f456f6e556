import numpy as np
import pytest
from helpers import normal, run

import fuseflow as tf


class Counted:
    """Returns its values in turn, and counts its calls."""

    def __init__(self, *values):
        self.values, self.calls = values, 0

    def __call__(self, *_):
        self.calls += 1
        return np.float32(self.values[(self.calls - 1) % len(self.values)])


def test_scalars_and_strings_arrive_as_in_tensorflow():
    seen = []
    run(tf.py_func(lambda *args: seen.extend(args), [1.0, "a", ["b"]], []))
    assert [type(x) for x in seen] == [np.float32, bytes, np.ndarray]


def test_several_results_and_strings():
    number, text = run(tf.numpy_function(lambda: (1, ["é", b"x\0"]), [], [tf.int64, tf.string]))
    assert (number, text.tolist()) == (1, ["é".encode(), b"x\0"])


def test_the_function_owns_its_arguments_and_keeps_its_results():
    x, buffer = tf.Variable([1.0, 2.0]), np.zeros(2, np.float32)

    def double(array):
        array *= 2
        buffer[:] = array
        return buffer

    first = tf.py_func(double, [x], tf.float32)
    second = tf.py_func(double, [first], tf.float32)
    assert np.array(run([x, first, second])).tolist() == [[1, 2], [2, 4], [4, 8]]


@pytest.mark.parametrize(
    "raised, error",
    [
        (ValueError("why"), tf.errors.InvalidArgumentError),
        (TypeError("why"), tf.errors.InvalidArgumentError),
        (StopIteration("why"), tf.errors.OutOfRangeError),
        (MemoryError("why"), tf.errors.ResourceExhaustedError),
        (NotImplementedError("why"), tf.errors.UnimplementedError),
        (KeyError("why"), tf.errors.UnknownError),
    ],
)
def test_exceptions_become_op_errors(raised, error):
    def fail():
        raise raised

    with pytest.raises(error, match="(?s)why.*test_host.py") as caught:
        run(tf.py_func(fail, [], tf.float32))
    assert caught.value.__cause__ is raised


@pytest.mark.parametrize("result", [1.0, None, [np.float32(1), np.float32(2)]])
def test_results_must_match_tout(result):
    with pytest.raises(tf.errors.InvalidArgumentError, match="returned"):
        run(tf.py_func(lambda: result, [], tf.float32))


def test_a_static_shape_is_held_to():
    y = tf.py_func(Counted([1, 2]), [], tf.float32)
    y.set_shape([3])
    with pytest.raises(tf.errors.InvalidArgumentError, match="shape"):
        run(y)


def test_a_guess_that_cannot_be_lowered_costs_no_call():
    matrix = normal(2, 2)
    function = Counted(matrix)
    y = tf.py_func(function, [], tf.float32)
    np.testing.assert_allclose(run(tf.matmul(y, y)), matrix @ matrix, 1e-6)
    assert function.calls == 1


def test_a_true_shape_error_is_raised_and_a_later_run_may_succeed():
    y = tf.matmul(tf.py_func(Counted([1], [[2]]), [], tf.float32), [[3.0]])
    with tf.Session():
        with pytest.raises(tf.errors.InvalidArgumentError, match="MatMul"):
            y.eval()
        assert y.eval().tolist() == [[6]]


def test_changing_ranks_repeat_no_call_no_write_and_no_draw():
    values = [1, [1, 2], [[3]], [4, 5, 6], 7]
    first, second, count = Counted(0), Counted(*values), tf.Variable([0])
    draw = tf.random_uniform([], seed=3)
    with tf.control_dependencies([tf.scatter_add(count, [0], [1]), tf.py_func(first, [draw], tf.float32)]):
        y = tf.py_func(second, [], tf.float32)
    with tf.Session() as session:
        draws = [session.run(draw) for _ in values]
    with tf.Session() as session:
        count.initializer.run()
        results = [session.run([y, draw]) for _ in values]
        assert [(got.tolist(), drawn) for got, drawn in results] == list(zip(values, draws))
        assert first.calls == second.calls == count.eval()[0] == len(values)


def test_a_function_may_run_the_session():
    inner = Counted([1, 2])
    with tf.Session() as session:
        nested = tf.py_func(inner, [], tf.float32)
        assert session.run(tf.py_func(lambda: session.run(nested)[None], [], tf.float32)).tolist() == [[1, 2]]
    assert inner.calls == 1


def test_unknown_ranks_in_a_branch():
    function, flag = Counted([[1, 2]]), tf.placeholder(tf.bool, [])
    y = tf.cond(flag, lambda: tf.matmul(tf.py_func(function, [], tf.float32), [[1.0], [1.0]]), lambda: tf.zeros([1, 1]))
    with tf.Session():
        assert [y.eval({flag: value}).tolist() for value in (False, True, True)] == [[[0]], [[3]], [[3]]]
    assert function.calls == 2


def test_unknown_ranks_in_a_loop():
    function = Counted([1, 2], [3, 4, 5])
    total = tf.while_loop(lambda x: x < 16, lambda x: x + tf.reduce_sum(tf.py_func(function, [], tf.float32)), [0.0])
    assert (run(total), function.calls) == (18, 3)


def test_a_rank_may_not_change_within_a_loop():
    function = Counted([1], 1)
    total = tf.while_loop(lambda x: x < 4, lambda x: x + tf.reduce_sum(tf.py_func(function, [], tf.float32)), [0.0])
    with pytest.raises(tf.errors.UnimplementedError, match="changed rank"):
        run(total)


@pytest.mark.parametrize(
    "data, summarize, text",
    [
        (["s", True, [1e-7, 1 / 3, 1e10, 4]], None, "[s][1][1e-07 0.333333343 1e+10...]"),
        ([np.arange(12.0).reshape(2, 2, 3)], 7, "[[[0 1 2][3 4 5]][[6...]]...]"),
        ([np.arange(6).reshape(3, 2), np.zeros([0, 2])], 4, "[[0 1][2 3]...][]"),
    ],
)
def test_print_writes_what_tensorflow_does(capsys, data, summarize, text):
    assert run(tf.Print(5, data, "at: ", summarize=summarize)) == 5
    assert capsys.readouterr() == ("", f"at: {text}\n")


def test_print_stops_after_first_n_and_passes_gradients(capsys):
    x = tf.constant(3.0)
    [grad] = tf.gradients(tf.square(tf.Print(x, [x], first_n=2)), x)
    with tf.Session():
        assert [grad.eval() for _ in range(3)] == [6, 6, 6]
    assert capsys.readouterr().err == "[3]\n[3]\n"
