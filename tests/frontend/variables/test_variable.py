import numpy as np
import pytest
from helpers import run

import fuseflow as tf
from fuseflow.frontend.variables import global_step


def test_a_variable_is_four_ops_with_tensorflows_names():
    with tf.name_scope("net"):
        v = tf.Variable([1.0, 2.0], name="v")
    assert [(op.name, op.type) for op in v.graph.get_operations()] == [
        ("net/v/initial_value", "Const"),
        ("net/v", "VariableV2"),
        ("net/v/Assign", "Assign"),
        ("net/v/read", "Identity"),
    ]
    assert repr(v) == "<tf.Variable 'net/v:0' shape=(2,) dtype=float32_ref>"
    assert tf.Variable(1, use_resource=True).dtype is tf.int32


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"initial_value": 1, "collections": "variables"},
        {"initial_value": 1, "constraint": 3},
        {"initial_value": [1], "shape": [2]},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(ValueError):
        tf.Variable(**arguments)


def test_the_initial_value_needs_a_shape_unless_that_is_waived():
    x = tf.placeholder(tf.float32, [None])
    with pytest.raises(ValueError, match="must have a shape"):
        tf.Variable(x)
    v = tf.Variable(x, validate_shape=False)
    assert v.shape.rank is None
    v.set_shape([3])
    assert (v + 1).shape.as_list() == [3]


def test_collections_and_their_initializers():
    a, b = tf.Variable(1), tf.Variable(2, trainable=False)
    local = tf.Variable(3, trainable=False, collections=[tf.GraphKeys.LOCAL_VARIABLES], name="local")
    assert (tf.global_variables(), tf.trainable_variables(), tf.local_variables()) == ([a, b], [a], [local])
    missing, checked = tf.report_uninitialized_variables(), tf.assert_variables_initialized()
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        assert session.run(missing).tolist() == [b"local"]
        with pytest.raises(tf.errors.FailedPreconditionError, match="uninitialized value local"):
            session.run(checked)
        session.run(tf.local_variables_initializer())
        assert session.run(missing).tolist() == []
        assert session.run(checked).tolist() == [0, 0, 0]


def test_initial_values_may_depend_on_other_variables():
    a = tf.Variable(tf.random_normal([3], seed=1))
    b = tf.Variable(a * 2)
    c = tf.Variable(b.initialized_value() + a)
    with tf.Session() as session:
        for _ in range(2):
            session.run(tf.global_variables_initializer())
            x, y, z = session.run([a, b, c])
            np.testing.assert_array_equal([y, z], [x * 2, x * 2 + x])
        a.load([1, 2, 3])
        b.initializer.run()
        assert b.eval().tolist() == [2, 4, 6]


def test_a_run_that_initialises_a_variable_may_read_it():
    v = tf.Variable(3)
    with tf.Session() as session:
        assert session.run([v.initializer, v.assign_add(1), v * 2])[1:] == [4, 6]


def test_a_dependent_variable_can_be_initialised_alone():
    a = tf.Variable(3.0)
    b = tf.Variable(a + 1)
    with tf.Session() as session:
        b.initializer.run()
        assert session.run([b, tf.is_variable_initialized(a)]) == [4, False]


def test_making_a_variable_ignores_control_dependencies():
    with tf.control_dependencies([tf.Assert(False, ["never run"])]):
        v = tf.Variable(lambda: tf.ones([2]))
    assert run(v + 1).tolist() == [2, 2]


@pytest.mark.parametrize("use_resource", [False, True])
def test_each_use_sees_the_writes_that_precede_it(use_resource):
    v = tf.Variable(1, use_resource=use_resource)
    before, update = v.read_value(), v.assign_add(10)
    unordered = v * 1
    with tf.control_dependencies([update]):
        after, snapshot = v * 1, before * 1
    assert run([unordered, after, snapshot, update, v]) == [1, 11, 1, 11, 11]


@pytest.mark.parametrize("use_resource", [False, True])
def test_gradients_of_all_reads_reach_the_variable(use_resource):
    v = tf.Variable(3.0, use_resource=use_resource)
    assert run(tf.gradients(v * v.read_value() + v.initialized_value(), v)) == [7]


def test_a_variable_can_be_fed_but_then_not_updated():
    v = tf.Variable(1)
    assert run(v + 1, {v: 5}) == 6
    with pytest.raises(tf.errors.InvalidArgumentError, match="is fed"):
        run(v.assign_add(1), {v: 5})


def test_there_is_one_global_step():
    assert global_step.get_global_step() is None
    with tf.name_scope("ignored"):
        step = global_step.get_or_create_global_step()
    assert repr(step) == "<tf.Variable 'global_step:0' shape=() dtype=int64_ref>"
    assert global_step.get_or_create_global_step() is step
    assert tf.trainable_variables() == []
    with pytest.raises(ValueError, match="already exists"):
        global_step.create_global_step()
    with tf.Session() as session:
        step.load(7)
        assert global_step.global_step(session, step) == 7
