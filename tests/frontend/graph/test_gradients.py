import numpy as np
import pytest
from helpers import run

import fuseflow as tf
from fuseflow.frontend.graph.gradients import needs_gradient

POINT = np.array([0.5, -1.0, 2.0])


@pytest.fixture
def x():
    return tf.placeholder(tf.float64, [None], "x")


def assert_at_point(x, fetches, expected):
    np.testing.assert_allclose(run(fetches, {x: POINT}), expected)


def test_paths_add_up_and_gradients_can_be_differentiated(x):
    derivatives = [x * x * x + x]
    for _ in range(3):
        derivatives += tf.gradients(derivatives[-1], x)
    assert_at_point(x, derivatives[1:], [3 * POINT**2 + 1, 6 * POINT, [6, 6, 6]])


def test_grad_ys_weigh_each_y(x):
    y = x * x
    assert_at_point(x, tf.gradients([y, y, x], x, [x, None, [1, 2, 3]])[0], 2 * POINT * (POINT + 1) + [1, 2, 3])


def test_stop_gradients_gives_partial_derivatives(x):
    y = 2 * x
    total, partial = tf.gradients(x + y, [x, y]), tf.gradients(x + y, [x, y], stop_gradients=[y])
    assert_at_point(x, total + partial, np.outer([3, 1, 1, 1], np.ones(3)))


def test_cut_and_integer_paths_give_none_or_zero(x):
    for y in (tf.stop_gradient(x), tf.cast(tf.cast(x, tf.int32), tf.float64), tf.constant(1.0)):
        assert tf.gradients(y, x) == [None]
    assert_at_point(x, tf.gradients(tf.stop_gradient(x), x, unconnected_gradients="zero")[0], [0, 0, 0])


def test_sparse_gradients_stay_sparse_until_they_meet_a_dense_one(x):
    y = tf.gather(x, [0, 2]) + tf.gather(x, np.array([2, 2], np.int64))
    [sparse], [dense] = tf.gradients(y, x), tf.gradients([y, x], x)
    assert isinstance(sparse, tf.IndexedSlices) and isinstance(dense, tf.Tensor)
    assert_at_point(x, [tf.convert_to_tensor(sparse), dense], [[1, 0, 3], [2, 1, 4]])


def test_a_deep_graph_with_many_paths_takes_linear_work(graph, x):
    y = x
    for _ in range(2000):
        y = tf.add_n(tf.identity_n([y, y]))
    before = graph.version
    assert tf.gradients(y, x)[0].shape.as_list() == [None]
    assert graph.version - before < 3 * 2000


def test_ops_are_named_and_placed_after_what_they_differentiate(x):
    with tf.device("/gpu:0"):
        y = tf.exp(x, name="y")
    [grad] = tf.gradients(y, x, colocate_gradients_with_ops=True)
    assert grad.name.startswith("gradients/y_grad/") and grad.device == "/device:GPU:0"


def test_the_gradient_of_a_broadcast_operand_is_two_ops_from_that_of_the_result():
    bias = tf.Variable([1.0, 2.0, 3.0])
    total = tf.placeholder(tf.float32, [4, 3]) + bias
    of_bias, of_total = tf.gradients(tf.tanh(total), [bias, total])
    assert of_bias.op.inputs[0].op.inputs[0] is of_total


def test_an_override_applies_to_the_ops_made_under_it(graph, x):
    needed = []

    @tf.RegisterGradient("TestTriple")
    def triple(op, grad, other_grad):
        needed.extend(map(needs_gradient, op.inputs))
        return [3 * grad + other_grad, None]

    with graph.gradient_override_map({"IdentityN": "TestTriple"}):
        y, _ = tf.identity_n([x, tf.constant(POINT)])
    assert_at_point(x, tf.gradients(tf.identity_n([y]), x)[0], [3, 3, 3])
    assert needed == [True, False]


def test_a_missing_gradient_names_the_op(graph, x):
    with graph.gradient_override_map({"Identity": "TestMissing"}):
        y = tf.identity(x, name="y")
    with pytest.raises(LookupError, match="'y'.*TestMissing"):
        tf.gradients(y, x)


@pytest.mark.parametrize("wrong", [lambda g: [g, g], lambda g: tf.cast(g, tf.float32), lambda g: g[0]])
def test_a_wrong_gradient_is_refused(x, wrong):
    y = tf.custom_gradient(lambda x: (x, wrong))(x)
    with pytest.raises(ValueError, match="The gradient of 'IdentityN'"):
        tf.gradients(y, x)


def test_custom_gradient_replaces_the_derivative(x):
    square = tf.custom_gradient(lambda x: (x * x, lambda grad: grad * 10 * x))
    y = square(x) + x
    assert_at_point(x, [y, *tf.gradients(y, x)], [POINT**2 + POINT, 10 * POINT + 1])


def test_custom_gradient_covers_the_variables_it_uses(x):
    w = tf.Variable(np.ones(3))
    scale = tf.custom_gradient(lambda x: (x * w, lambda grad, variables: (2 * grad, [5 * grad * x])))
    assert_at_point(x, tf.gradients(scale(x), [x, w]), [[2, 2, 2], 5 * POINT])
    with pytest.raises(TypeError, match="variables"):
        tf.custom_gradient(lambda x: (x * w, lambda grad: grad))(x)


def test_hessians(x):
    x.set_shape([3])
    y = tf.reduce_sum(x * x * x) + x[0] * x[2]
    assert_at_point(x, tf.hessians(y, x)[0], np.diag(6 * POINT) + [[0, 0, 1], [0, 0, 0], [1, 0, 0]])
