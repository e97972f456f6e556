import numpy as np
import pytest
from complex_tools import numbers
from helpers import fed, run
from recording import recorded_test
from three_ways import three_tests

import fuseflow as tf
from fuseflow.frontend.graph import complex_gradients, registry

test_agrees_with_tensorflow = recorded_test(__file__)
theirs, _, test_import, test_export = three_tests(
    __file__, only=["second_order", "parts", "from_parts", "stacks", "moved"]
)

SQUARE = numbers(2, 2)
SPARSE = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize(
    "function",
    [
        lambda z: tf.asin(z) + tf.acos(2 * z) + tf.atan(z),
        lambda z: tf.cumprod(z, 1),
        lambda z: tf.math.xlogy(z, z[0]) + tf.math.xdivy(z, z[1]),
        lambda z: tf.div_no_nan(z, z[0]) + tf.math.multiply_no_nan(z, z[1]),
        lambda z: tf.sparse.matmul(tf.SparseTensor(SPARSE, tf.reshape(z, [4]), [2, 2]), z * z, True, True),
    ],
)
def test_gradients_match_differences(function):
    z = tf.placeholder(tf.complex128, [2, 2])
    loss = tf.reduce_sum(tf.real(function(z) * numbers(2, 2, seed=1)))
    with tf.Session() as session:
        steps = 1e-6 * np.eye(4).reshape(4, 2, 2)
        real, imag = ([session.run(loss, {z: SQUARE + k * s}) for s in steps] for k in (1, 1j))
        base, [got] = session.run([loss, tf.gradients(loss, z)], {z: SQUARE})
    np.testing.assert_allclose(got.ravel(), ((real - base) + 1j * (imag - base)) / 1e-6, 1e-4)


@pytest.mark.parametrize("name", ["asin", "acos", "atan"])
def test_functions_that_tensorflow_has_no_kernel_for(name):
    np.testing.assert_allclose(fed(getattr(tf, name), SQUARE), getattr(np, f"arc{name[1:]}")(SQUARE), 1e-14)


def test_the_gradient_checker_takes_each_part_as_an_element():
    z = tf.constant([1j])
    with tf.Session():
        jacobians = tf.test.compute_gradient(z, [1], z * (2 + 3j), [1])
    np.testing.assert_allclose(jacobians, [[[2, 3], [-3, 2]]] * 2)


def test_a_gradient_that_has_not_opted_in_refuses():
    z = tf.constant(SQUARE)
    with pytest.raises(NotImplementedError, match=r"UnsortedSegmentProd.*complex"):
        tf.gradients(tf.abs(tf.unsorted_segment_prod(z, [0, 0], 1)), z)
    with pytest.raises(TypeError, match="grad_ys"):
        tf.gradients(z * z, z)


def test_each_type_that_opts_in_has_a_gradient():
    listed = complex_gradients.LINEAR | complex_gradients.CONJUGATING | complex_gradients.HOLOMORPHIC
    assert [name for name in sorted(listed) if registry.gradient_def(name) is None] == []


def test_a_users_gradient_is_left_as_it_is():
    tf.RegisterGradient("TimesJ")(lambda op, grad: grad * 1j)
    z = tf.constant(2 + 1j)
    with z.graph.gradient_override_map({"Square": "TimesJ"}):
        assert run(tf.gradients(tf.square(z), z, tf.constant(1 + 0j))) == [1j]


def test_an_op_without_a_complex_meaning_refuses_by_name(graph):
    z = tf.placeholder(tf.complex64, [2])
    with pytest.raises(TypeError, match=r"Maximum.*complex64"):
        tf.maximum(z, z)
    for op_type, inputs, attrs in [
        ("Relu", [z], {}),
        ("Lgamma", [z], {}),
        ("Max", [z, tf.constant(0)], {"keep_dims": 0}),
    ]:
        with pytest.raises(tf.errors.UnimplementedError, match=f"{op_type}.*complex64"):
            run(graph.create_op(op_type, inputs, attrs=attrs).outputs[0], {z: [1, 2j]})


def test_variables_are_updated_saved_and_restored(tmp_path):
    v = tf.Variable(SQUARE)
    updates = [tf.assign_add(v, v * 1j), tf.scatter_sub(v, [1], SQUARE[:1]), tf.scatter_mul(v, [0, 0], SQUARE)]
    with tf.Session() as session:
        session.run(v.initializer)
        for update in updates:
            session.run(update)
        path = tf.train.Saver().save(session, str(tmp_path / "model"))
    want = SQUARE * (1 + 1j) - [[0], [1]] * SQUARE[0]
    want[0] *= SQUARE.prod(0)
    with tf.Session() as session:
        tf.train.Saver().restore(session, path)
        np.testing.assert_allclose(session.run(v), want)


def test_nearness_is_by_size():
    run(tf.assert_near(SQUARE, SQUARE + 1e-3j, atol=1e-2))
    with pytest.raises(tf.errors.InvalidArgumentError):
        run(tf.assert_near(SQUARE, SQUARE + 1e-3j))


def test_a_failed_run_keeps_its_writes():
    v, fails = tf.Variable(1j), tf.placeholder(tf.bool, [])
    with tf.control_dependencies([v.assign(v * 2)]), tf.control_dependencies([tf.Assert(~fails, [v])]):
        second = v.assign_add(1)
    with tf.Session() as session:
        session.run(v.initializer)
        with pytest.raises(tf.errors.InvalidArgumentError):
            session.run(second, {fails: True})
        assert session.run(v) == 2j


def test_datasets_queues_and_python_carry_them():
    dataset = tf.data.Dataset.from_tensor_slices(SQUARE).map(lambda z: z * 1j).batch(2)
    queue, total = tf.FIFOQueue(1, tf.complex128, [[2, 2]]), tf.Variable(np.zeros([2, 2], complex))
    with tf.control_dependencies([queue.enqueue(dataset.make_one_shot_iterator().get_next()), total.assign(SQUARE)]):
        result = total.assign_add(tf.py_func(np.conj, [queue.dequeue() + 1], tf.complex128))
    np.testing.assert_allclose(run(result), SQUARE + np.conj(SQUARE * 1j + 1))
