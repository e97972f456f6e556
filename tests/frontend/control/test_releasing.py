import pytest
from helpers import run

import fuseflow as tf


@pytest.fixture
def x():
    return tf.placeholder_with_default(3.0, [], "x")


def kept_from_branch(predicate, make):
    kept = []
    tf.cond(predicate, lambda: kept.append(make()) or 0, lambda: 1)
    return kept[0]


def test_a_tensor_of_a_branch_has_a_value_and_a_gradient_when_that_is_taken(x):
    y = 2 * kept_from_branch(x > 0, lambda: x * x)
    assert run([y, *tf.gradients(y, x)]) == [18, 12]
    with pytest.raises(tf.errors.InvalidArgumentError, match="'cond/mul:0' does not have a value"):
        run(y, {x: -3})


def test_every_branch_around_it_must_be_taken(x):
    y = kept_from_branch(x > 0, lambda: kept_from_branch(x < 5, lambda: x * x)) + 1
    assert run(y) == 10
    for value in (-1, 7):
        with pytest.raises(tf.errors.InvalidArgumentError, match="does not have a value"):
            run(y, {x: value})


def test_it_is_needed_only_where_it_is_used(x):
    square = kept_from_branch(x > 0, lambda: x * x)
    y = tf.cond(x > 1, lambda: square + 1, lambda: x)
    assert [run(y), run(y, {x: -3})] == [10, -3]


def test_an_op_of_a_branch_can_be_waited_for(x):
    count = tf.Variable(0)
    with tf.control_dependencies([kept_from_branch(x > 0, lambda: count.assign_add(1).op)]):
        y = count.read_value()
    assert run(y) == 1


def test_it_is_exported_with_its_check(graph, x):
    tf.add(kept_from_branch(x > 0, lambda: x * x), 1, "y")
    exported = graph.as_graph_def()
    with tf.Graph().as_default():
        tf.import_graph_def(exported, name="")
        assert run("y:0") == 10
        with pytest.raises(tf.errors.InvalidArgumentError, match="does not have a value"):
            run("y:0", {"x:0": -3})


def test_a_tensor_of_a_loop_or_of_the_other_branch_is_refused(x):
    kept = []
    tf.while_loop(lambda a: a < 9, lambda a: kept.append(kept_from_branch(a > 0, lambda: a * 2)) or a + 1, [x])
    with pytest.raises(ValueError, match="inside a while loop"):
        tf.identity(kept[0])
    with pytest.raises(ValueError, match="other branch"):
        tf.cond(x > 0, lambda: kept.append(x + 1) or x, lambda: kept[-1] + 1)
