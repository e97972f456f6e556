"""Equal regions are planned once, unequal ones never share, and a Plan does not depend on what came before it."""

import gc
import pickle
import weakref

import numpy as np
import pytest
from compiling import TARGET, calls_of, kernels_of, module_of, planned
from forgetting import forget

import fuseflow as tf
from fuseflow.ir import Builder, Module, Region, Value, dims
from fuseflow.ir.stages import format_stage
from fuseflow.passes import pipeline


def network(width, layers=2):
    x = tf.placeholder(tf.float32, [4, 12, 12, width])
    for _ in range(layers):
        x = tf.nn.relu(tf.nn.conv2d(x, tf.Variable(tf.zeros([3, 3, width, width])), 1, "SAME"))
    return tf.train.AdamOptimizer().minimize(tf.reduce_sum(tf.nn.max_pool(x, 2, 2, "SAME")))


def text_of(plan):
    kernels = [(kernel.rows, kernel.block, len(kernel.calls)) for kernel in kernels_of(plan.commands)]
    return kernels, [(format_stage(call.stage), call.pointers) for call in calls_of(plan.commands)]


def plan_of_network(width, layers=2):
    with tf.Graph().as_default():
        return planned(network(width, layers))


def test_more_layers_need_no_more_stages():
    few, many = ({id(call.stage) for call in calls_of(plan_of_network(16, n).commands)} for n in (4, 8))
    assert len(many) <= len(few) + 2


def test_a_plan_is_the_same_whatever_was_planned_before():
    forget()
    first = text_of(plan_of_network(16))
    forget()
    gc.collect()
    for width, layers in [(32, 1), (16, 3), (8, 2)]:
        plan_of_network(width, layers)
    assert text_of(plan_of_network(16)) == first


def test_a_plan_survives_pickling():
    size = dims.Symbol("n", 2)
    with Builder() as b:
        x = Value(np.dtype(np.float32), [size.dim, 40])
        y = b.exp(x - b.reduce("maximum", x, [1], keepdims=True))
    module = Module(Region((x,), tuple(b.instrs), (y,)), (size,))
    plan = pipeline.plan_of(module, TARGET)
    copy = pickle.loads(pickle.dumps(plan))
    assert [format_stage(c.stage) for c in calls_of(copy.commands)] == [
        format_stage(c.stage) for c in calls_of(plan.commands)
    ]
    blocks = [dims.evaluate(kernels_of(each.commands)[0].block, {each.symbols[0]: 10**5}) for each in (plan, copy)]
    assert blocks[0] == blocks[1]


def test_the_memos_keep_no_graph_alive():
    with tf.Graph().as_default() as graph:
        planned(network(24))
    watched = weakref.ref(graph)
    del graph
    gc.collect()
    assert watched() is None


@pytest.mark.parametrize(
    "functions",
    [
        [lambda x, y: 1 / (x * 0.0), lambda x, y: 1 / (x * -0.0)],
        [lambda x, y: x - y, lambda x, y: y - x, lambda x, y: x - x],
        [lambda x, y: x[1:3] + 1, lambda x, y: x[2:4] + 1, lambda x, y: x[::2] + 1],
    ],
)
def test_regions_that_differ_only_in_a_detail_keep_their_own_results(functions):
    x, y = tf.placeholder(tf.float32, [4]), tf.placeholder(tf.float32, [4])
    a, b = np.float32([1, 2, 3, 4]), np.float32([5, 3, 9, 1])
    with tf.Session() as session, np.errstate(divide="ignore"):
        for function in functions:
            np.testing.assert_array_equal(session.run(function(x, y), {x: a, y: b}), function(a, b))


def test_a_constant_matrix_is_packed_once_for_all_its_products():
    x, weights = tf.placeholder(tf.float32, [16, 256]), tf.constant(np.random.default_rng(0).random((256, 256), "f"))
    for _ in range(5):
        x = tf.tanh(tf.matmul(x, weights))
    assert [array.size for array in planned(x).constants if array.size > 1] == [256 * 256]


def test_a_matrix_packed_in_one_branch_is_not_used_outside_it():
    x, flag = tf.placeholder(tf.float32, [16, 256]), tf.placeholder(tf.bool, [])
    a, w = np.random.default_rng(0).random((16, 256), "f"), np.random.default_rng(1).random((256, 256), "f")
    weights = tf.placeholder(tf.float32, w.shape)
    y = tf.matmul(tf.cond(flag, lambda: tf.matmul(x, weights), lambda: tf.matmul(-x, weights)), weights)
    with tf.Session() as session:
        for sign in (1, -1):
            np.testing.assert_allclose(session.run(y, {x: a, weights: w, flag: sign > 0}), sign * a @ w @ w, 1e-4)


def test_a_pass_with_nothing_to_do_gives_its_module_back():
    module = module_of(tf.tanh(tf.placeholder(tf.float32, [8])))
    assert all(run(module, TARGET) is module for run in pipeline.PIPELINE[:-1])
