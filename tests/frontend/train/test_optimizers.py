import numpy as np
import pytest
from helpers import run

import fuseflow as tf
from fuseflow import train

# What TensorFlow 1.15 leaves in the variable of `three_steps`, with dense and with sparse gradients.
OPTIMIZERS = [
    (lambda step: train.GradientDescentOptimizer(0.1), [0.86, -1.25, 2.3], [0.86, -1.25, 2.3]),
    (lambda step: train.MomentumOptimizer(0.1, 0.9), [0.7835, -0.575, 1.49], [0.815, -1.25, 1.85]),
    (
        lambda step: train.MomentumOptimizer(0.1, 0.9, use_nesterov=True),
        [0.68954, 0.03249997, 1.06295],
        [0.7106, -0.575, 1.3505],
    ),
    (
        lambda step: train.AdamOptimizer(0.1, 0.5, 0.9, 0.1),
        [0.8386734, -1.864355, 2.797621],
        [0.8386734, -1.864355, 2.797621],
    ),
    (lambda step: train.AdagradOptimizer(0.1), [0.8340213, -1.900089, 2.856994], [0.8340213, -1.900089, 2.856994]),
    (
        lambda step: train.AdagradDAOptimizer(0.5, step, 0.2, 0.3, 0.4),
        [0.0, 0.1385523, -0.2801322],
        [0.0, 0.4359737, -0.2758584],
    ),
    (
        lambda step: train.AdadeltaOptimizer(1.0, 0.5, 0.01),
        [0.7048054, -1.858604, 2.739891],
        [0.6900178, -1.858604, 2.747726],
    ),
    (
        lambda step: train.RMSPropOptimizer(0.1, 0.8, 0.5, 0.1),
        [0.8148624, -1.675105, 2.539463],
        [0.8305441, -1.784834, 2.59591],
    ),
    (
        lambda step: train.RMSPropOptimizer(0.1, 0.8, 0.5, 0.1, centered=True),
        [0.8109921, -1.639527, 2.490755],
        [0.8266883, -1.761634, 2.550215],
    ),
    (lambda step: train.FtrlOptimizer(0.5), [0.4626713, 0.4892461, 2.141611], [0.4626713, -1.416191, 2.141611]),
    (
        lambda step: train.FtrlOptimizer(0.5, -0.3, 0.2, 0.5, 0.1, l2_shrinkage_regularization_strength=0.2),
        [0.0, 0.4665506, 0.7722274],
        [0.0, -0.3106831, 0.8261152],
    ),
    (
        lambda step: train.ProximalGradientDescentOptimizer(0.1, 0.5, 0.2),
        [0.689045, -1.045017, 2.034568],
        [0.7410611, -1.176471, 2.119377],
    ),
    (
        lambda step: train.ProximalAdagradOptimizer(0.3, 0.1, 0.5, 0.2),
        [0.2121382, -0.9061373, 2.408983],
        [0.2275548, -1.66696, 2.466551],
    ),
]


def three_steps(make, sparse):
    var, step, rows = tf.Variable([1.0, -2.0, 3.0]), train.create_global_step(), tf.placeholder(tf.int32, [None])
    grad = tf.IndexedSlices(tf.gather(var, rows) - 0.5, rows, tf.constant([3]))
    update = make(step).apply_gradients([(grad if sparse else tf.convert_to_tensor(grad), var)], step)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        assert [session.run([update, step], {rows: x})[1] for x in ([0, 2, 2], [1, 1, 1], [2, 0, 0])] == [1, 2, 3]
        return session.run(var)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(("make", "if_dense", "if_sparse"), OPTIMIZERS)
def test_steps_are_tensorflows(make, if_dense, if_sparse, sparse):
    np.testing.assert_allclose(three_steps(make, sparse), if_sparse if sparse else if_dense, rtol=1e-5, atol=1e-6)


def after(update, *variables):
    with tf.control_dependencies([update]):
        return run([var.read_value() for var in variables])


def test_slots_and_ops_have_tensorflows_names(graph):
    with tf.variable_scope("net"):
        w = tf.get_variable("w", [2])
    adam = train.AdamOptimizer()
    step = adam.minimize(w * w)
    adam.minimize(w)
    assert [v.op.name for v in adam.variables()] == ["beta1_power", "beta2_power", "net/w/Adam", "net/w/Adam_1"]
    assert (adam.get_slot_names(), adam.get_slot(w, "v").name) == (["m", "v"], "net/w/Adam_1:0")
    assert (step.name, tf.get_collection(tf.GraphKeys.TRAIN_OP)[0]) == ("Adam", step)
    assert graph.get_operation_by_name("Adam/update_net/w/ApplyAdam").type == "ApplyAdam"
    assert tf.trainable_variables() == [w]


@pytest.mark.parametrize("gate", range(3))
def test_gradients_use_the_values_from_before_the_step(gate):
    a, b = tf.Variable(2.0), tf.Variable(3.0)
    assert after(train.GradientDescentOptimizer(1).minimize(a * b, gate_gradients=gate), a, b) == [-1, 1]


def test_two_updates_in_one_run_both_apply():
    w = tf.Variable(1.0)
    assert after(tf.group(*(train.MomentumOptimizer(rate, 0.5).minimize(w) for rate in (2, 4))), w) == [-5]


def test_a_constraint_applies_after_the_update():
    w = tf.Variable([1.0, 5.0], constraint=lambda x: tf.maximum(x, 0.0))
    assert after(train.GradientDescentOptimizer(2.0).minimize(lambda: w), w)[0].tolist() == [0, 3]
    with pytest.raises(RuntimeError, match="constraint"):
        train.GradientDescentOptimizer(2.0).minimize(tf.gather(w, [0]))


def test_slots_follow_a_shape_that_only_the_run_knows():
    w = tf.Variable(tf.placeholder_with_default([1.0, 2.0], [None]), validate_shape=False)
    [got] = after(train.AdagradOptimizer(1.0, 3.0).minimize(w), w)
    np.testing.assert_allclose(got, [0.5, 1.5])


class SignDescent(train.Optimizer):
    def __init__(self):
        super().__init__(False, "Sign")

    def _create_slots(self, var_list):
        for var in var_list:
            self._zeros_slot(var, "total", self._name)
            self._get_or_make_slot(var, tf.constant(0.25), "rate", self._name)

    def _apply_sparse(self, grad, var):
        step = tf.scatter_sub(var, grad.indices, self.get_slot(var, "rate") * tf.sign(grad.values))
        return tf.group(step, tf.scatter_update(self.get_slot(var, "total"), grad.indices, grad.values))


class SignAdam(train.AdamOptimizer):
    def _apply_sparse(self, grad, var):
        return tf.scatter_sub(var, grad.indices, self._lr_t * tf.sign(grad.values))


@pytest.mark.parametrize(("make", "slot", "expected"), [(SignDescent, "total", 2), (lambda: SignAdam(0.25), "m", 0)])
def test_a_subclass_is_given_each_row_once(make, slot, expected):
    w, optimizer = tf.Variable([1.0, 1.0, 1.0]), make()
    got, kept = after(optimizer.minimize(tf.gather(w, [2, 0, 2])), w, optimizer.get_slot(w, slot))
    assert (got.tolist(), kept[2]) == ([0.75, 1, 0.75], expected)


@pytest.mark.parametrize("make", [train.GradientDescentOptimizer, train.AdagradOptimizer, train.AdamOptimizer])
@pytest.mark.parametrize("row", [-1, 2])
def test_a_row_out_of_range_is_an_error_and_changes_nothing(make, row):
    w, rows = tf.Variable([1.0, 2.0]), tf.placeholder(tf.int32, [2])
    update = make(0.1).apply_gradients([(tf.IndexedSlices(tf.ones([2]), rows), w)])
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        with pytest.raises(tf.errors.InvalidArgumentError):
            session.run(update, {rows: [0, row]})
        assert session.run(w).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda w: train.AdamOptimizer().minimize(tf.ones([])), ValueError, "No gradients"),
        (lambda w: train.AdamOptimizer().minimize(w, var_list=[]), ValueError, "No variables"),
        (lambda w: train.AdamOptimizer().minimize(tf.cast(w, tf.int32)), ValueError, "Invalid type"),
        (lambda w: train.AdamOptimizer().minimize(w, gate_gradients=5), ValueError, "gate_gradients"),
        (lambda w: train.AdamOptimizer([0.1]).minimize(w), ValueError, "rank 0"),
        (lambda w: train.AdamOptimizer().apply_gradients([(tf.ones([3]), w)]), ValueError, "ApplyAdam"),
        (lambda w: train.AdamOptimizer().apply_gradients([(np.ones(2), w)]), TypeError, "float64"),
        (lambda w: train.AdamOptimizer().apply_gradients([(w, w * 2)]), NotImplementedError, "only variables"),
        (lambda w: train.AdagradOptimizer(0.1, 0.0), ValueError, "positive"),
        (lambda w: train.FtrlOptimizer(0.1, l1_regularization_strength=-1), ValueError, "l1_reg"),
        (lambda w: train.FtrlOptimizer(-0.1).minimize(w), tf.errors.InvalidArgumentError, "learning rate"),
        (
            lambda w: train.AdamOptimizer().apply_gradients([(tf.placeholder_with_default([1.0], None), w)]),
            tf.errors.InvalidArgumentError,
            "gradient has shape",
        ),
    ],
)
def test_bad_arguments_are_refused(make, error, message):
    with pytest.raises(error, match=message):
        run(make(tf.Variable([1.0, 2.0])))


@pytest.mark.parametrize(
    ("hook", "is_resource", "expected"),
    [
        ("_resource_apply_dense", True, [-1, 2]),
        ("_resource_apply_dense", False, [0.9, 2]),
        ("_resource_apply_sparse", True, [-1, 0]),
        ("_resource_apply_sparse", False, [0.9, 2]),
        ("_apply_sparse_shared", True, [-1, 0]),
        ("_apply_sparse_shared", False, [-1, 0]),
    ],
)
def test_a_hook_that_a_subclass_of_adam_overrides_is_used(hook, is_resource, expected):
    optimizer = type("Own", (train.AdamOptimizer,), {hook: lambda self, grad, var, *rest: var.assign(var - grad)})(0.1)
    v = tf.Variable([1.0, 2.0], use_resource=is_resource)
    step = optimizer.minimize(tf.reduce_sum(v * [2, 0] if "dense" in hook else tf.gather(v, [0, 0])))
    with tf.control_dependencies([step]):
        np.testing.assert_allclose(run(v.read_value()), expected, 1e-5)
