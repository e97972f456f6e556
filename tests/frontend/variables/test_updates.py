import numpy as np
import pytest
from helpers import normal, run

import fuseflow as tf

ROWS = np.array([[2, 0], [2, 3]])  # row 2 is named twice


def replace(old, new):
    return new


@pytest.mark.parametrize(
    "scatter, combine",
    [
        (tf.scatter_update, replace),
        (tf.scatter_add, np.add),
        (tf.scatter_sub, np.subtract),
        (tf.scatter_mul, np.multiply),
        (tf.scatter_div, np.divide),
        (tf.scatter_min, np.minimum),
        (tf.scatter_max, np.maximum),
    ],
)
@pytest.mark.parametrize("shape", [(2, 2, 3), ()])
def test_rows_are_updated_one_after_another(scatter, combine, shape):
    want, updates = normal(4, 3), normal(*shape, seed=1)
    got = run(scatter(tf.Variable(want), ROWS, updates))
    for position, row in np.ndenumerate(ROWS):
        want[row] = combine(want[row], updates[position] if shape else updates)
    np.testing.assert_array_equal(got, want)


@pytest.mark.parametrize(
    "scatter, combine", [(tf.scatter_nd_update, replace), (tf.scatter_nd_add, np.add), (tf.scatter_nd_sub, np.subtract)]
)
def test_elements_are_updated_one_after_another(scatter, combine):
    want, updates, indices = normal(2, 3, 2), normal(3, 2, seed=1), [(1, 2), (0, 0), (1, 2)]
    got = run(scatter(tf.Variable(want), indices, updates))
    for index, update in zip(indices, updates):
        want[index] = combine(want[index], update)
    np.testing.assert_array_equal(got, want)


def test_integer_rows_divide_toward_zero_and_never_by_zero():
    v = tf.Variable([7, -7])
    assert run(tf.scatter_div(v, [0, 1], [2, 2])).tolist() == [3, -3]
    with pytest.raises(tf.errors.InvalidArgumentError, match="division by zero"):
        run(tf.scatter_div(v, [0], [0]))


def test_batch_scatter_update():
    v = tf.Variable([[1, 2], [3, 4]])
    assert run(tf.batch_scatter_update(v, [[1], [0]], [[7], [8]])).tolist() == [[1, 7], [8, 4]]


def test_a_bad_index_leaves_the_variable_alone():
    v, rows = tf.Variable([1.0, 2.0]), tf.placeholder(tf.int32, [None])
    update = v.scatter_add(tf.IndexedSlices(tf.constant(1.0), rows))
    with tf.Session() as session:
        v.initializer.run()
        for bad in ([0, 2], [-1, 0]):
            with pytest.raises(tf.errors.InvalidArgumentError, match=r"not in \[0, 2\)"):
                session.run(update, {rows: bad})
        assert session.run(update, {rows: []}).tolist() == [1, 2]


@pytest.mark.parametrize("key", [np.s_[1], np.s_[::-2, 1:], np.s_[..., None, -1], np.s_[2:1]])
def test_a_slice_can_be_assigned(key):
    want = normal(4, 3)
    part = normal(*want[key].shape, seed=1)
    got = run(tf.Variable(want)[key].assign(part))
    want[key] = part
    np.testing.assert_array_equal(got, want)


def test_slice_assignment_does_not_broadcast():
    with pytest.raises(tf.errors.UnimplementedError, match="broadcast"):
        run(tf.Variable([1, 2])[:].assign(3))


def test_types_and_static_shapes_are_checked_at_once():
    v = tf.Variable([1.0, 2.0])
    for bad in (lambda: v.assign([1.0]), lambda: v.assign_add(1.0), lambda: tf.scatter_add(v, [0], [1.0, 2.0])):
        with pytest.raises(ValueError):
            bad()
    for bad in (lambda: v.assign(tf.constant([1, 2])), lambda: tf.assign(v + 1, v), lambda: v.scatter_add([1.0])):
        with pytest.raises(TypeError):
            bad()


def test_shapes_are_checked_in_the_run_unless_that_is_waived():
    v, x = tf.Variable([1.0, 2.0]), tf.placeholder(tf.float32)
    for update in (v.assign(x), v.assign_sub(x)):
        with pytest.raises(tf.errors.InvalidArgumentError, match=r"\[1\]"):
            run(update, {x: [5]})
    assert run(tf.assign(v, x, validate_shape=False), {x: [[5]]}).tolist() == [[5]]


def test_count_up_to_stops_at_its_limit():
    v = tf.Variable(0)
    count = v.count_up_to(2)
    with tf.Session():
        v.initializer.run()
        assert [count.eval(), count.eval()] == [0, 1]
        with pytest.raises(tf.errors.OutOfRangeError):
            count.eval()
        assert v.eval() == 2


def test_an_update_is_placed_with_its_variable():
    with tf.device("/job:ps"):
        v = tf.Variable([1])
    with tf.device("/job:worker"):
        assert v.assign([2]).device == tf.scatter_add(v, [0], [1]).device == "/job:ps"


@pytest.mark.parametrize("use_resource", [False, True])
def test_assign_takes_a_slice_of_a_variable(use_resource):
    v = tf.Variable([[1, 2], [3, 4]], use_resource=use_resource)
    assert run(tf.assign(v[:, 1], [8, 9])).tolist() == [[1, 8], [3, 9]]
    with pytest.raises(ValueError, match="only supported for variables"):
        tf.assign(tf.constant([1, 2])[0], 5)


@pytest.mark.parametrize(
    "update",
    [
        lambda v: v.assign([1.0, 5.0]),
        lambda v: tf.assign_add(v, [0.0, 3.0]),
        lambda v: tf.scatter_update(v, [1], [5.0]),
        lambda v: v[1].assign(5.0),
    ],
)
def test_an_update_of_a_resource_variable_is_that_variable_afterwards(update):
    v = tf.Variable([1.0, 2.0], use_resource=True)
    updated = update(v)
    assert isinstance(updated, tf.Variable) and updated.dtype is tf.float32 and tf.global_variables() == [v]
    assert run(updated).tolist() == run(updated.read_value()).tolist() == [1, 5]
    assert run(updated.assign_sub([1.0, 1.0])).tolist() == [0, 4]
    assert run(tf.gradients(updated * updated, v))[0].tolist() == [2, 10]


def test_a_training_step_with_a_resource_global_step_is_an_op():
    w, step = tf.Variable(1.0), tf.Variable(0, trainable=False, use_resource=True)
    assert isinstance(tf.train.GradientDescentOptimizer(0.1).minimize(w * w, step), tf.Operation)
