import numpy as np
import pytest
from helpers import run

import fuseflow as tf


@pytest.fixture
def flag():
    return tf.placeholder(tf.bool, [])


def for_each(fetches, placeholder, values):
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(fetches, {placeholder: value}) for value in values]


def test_structures_come_back_as_given(flag):
    out = tf.cond(flag, lambda: {"a": (1, [2.0]), "b": "yes"}, lambda: {"a": (3, [4.0]), "b": "no"})
    assert for_each(out, flag, [True, False]) == [{"a": (1, [2]), "b": b"yes"}, {"a": (3, [4]), "b": b"no"}]


def test_a_list_of_one_is_unpacked_unless_strict(flag):
    assert tf.cond(flag, lambda: [1], lambda: (2,)).name == "cond/Merge:0"
    assert isinstance(tf.cond(flag, lambda: [1], lambda: [2], strict=True), list)


def test_branches_may_differ_in_size_and_rank(flag):
    sized = tf.cond(flag, lambda: tf.ones([2, 3]), lambda: tf.zeros([4, 3]))
    ranked = tf.cond(flag, lambda: tf.ones([2]), lambda: tf.ones([]))
    assert (sized.shape.as_list(), ranked.shape.rank) == ([None, 3], None)
    assert [x.shape for x in for_each(sized + 1, flag, [True, False])] == [(2, 3), (4, 3)]
    assert [x.shape for x in for_each(ranked, flag, [True, False])] == [(2,), ()]


def test_only_the_chosen_branch_has_effects(flag):
    up, down = tf.Variable(0), tf.Variable(0)
    step = tf.cond(flag, lambda: tf.group(up.assign_add(1)), lambda: tf.group(down.assign_sub(1)))
    with tf.control_dependencies([step]):
        after = [up.read_value(), down.read_value()]
    assert for_each([step, *after], flag, [True, False, True]) == [[True, 1, 0], [False, 1, -1], [True, 2, -1]]


def test_a_run_needs_only_the_feeds_and_effects_of_the_results_it_uses(flag):
    count, unfed = tf.Variable(0), tf.placeholder(tf.int32, [])
    first, _ = tf.cond(flag, lambda: (1, count.assign_add(unfed)), lambda: (2, 3))
    with tf.control_dependencies([first]):
        after = count.read_value()
    assert run([first, after], {flag: True}) == [1, 0]


def test_a_shape_fault_is_an_error_only_where_its_branch_runs(flag):
    x = tf.placeholder(tf.float32, [None])
    y = tf.cond(flag, lambda: tf.reshape(x, [2, 2])[0], lambda: x)
    assert run(y, {flag: False, x: [1, 2, 3]}).tolist() == [1, 2, 3]
    with pytest.raises(tf.errors.InvalidArgumentError, match=r'(?s)Reshape "cond/Reshape".*test_conditionals.py'):
        run(y, {flag: True, x: [1, 2, 3]})


def test_indexed_slices_pass_through(flag):
    out = tf.cond(flag, lambda: tf.IndexedSlices([1.0], [2], [3]), lambda: tf.IndexedSlices([5.0, 6.0], [0, 0], [3]))
    assert [x.tolist() for x in for_each(tf.convert_to_tensor(out), flag, [True, False])] == [[0, 0, 1], [11, 0, 0]]


def test_the_gradient_takes_the_branch_that_was_taken():
    switch, x = tf.Variable(True), tf.constant(3.0)

    def flipping():
        with tf.control_dependencies([switch.assign(False)]):
            return tf.exp(x * 0) * x * x

    assert run(tf.gradients(tf.cond(switch, flipping, lambda: -x), x)) == [6]


def test_a_gather_in_one_branch_gives_a_sparse_gradient(flag):
    table = tf.ones([3, 2])
    [grad] = tf.gradients(tf.cond(flag, lambda: tf.gather(table, [2, 2]), lambda: tf.zeros([2, 2])), table)
    taken, other = for_each(grad, flag, [True, False])
    assert (taken.indices.tolist(), taken.values.sum()) == ([2, 2], 4)
    assert (other.indices.tolist(), other.values.sum()) == ([0, 1, 2], 0)


def test_case():
    n = tf.placeholder(tf.int32, [])
    pairs = [(n > 5, lambda: 1), (n > 0, lambda: 2)]
    assert for_each(tf.case(pairs, lambda: 3), n, [7, 2, -1]) == [1, 2, 3]
    exclusive = tf.case(dict(pairs), lambda: 3, exclusive=True)
    assert for_each(exclusive, n, [2, -1]) == [2, 3]
    with pytest.raises(tf.errors.InvalidArgumentError, match="at most one"):
        run(exclusive, {n: 7})


@pytest.mark.parametrize("count", [1, 2])
def test_a_case_without_a_default_needs_a_true_predicate(count):
    n = tf.placeholder(tf.int32, [])
    chosen = tf.case([(n > 5, lambda: n + 1), (n > 0, lambda: n * 2)][-count:])
    assert for_each(chosen, n, [7, 2]) == [14 if count == 1 else 8, 4]
    with pytest.raises(tf.errors.InvalidArgumentError, match="none of its predicates"):
        run(chosen, {n: -1})


def test_switch_case():
    n, x = tf.placeholder(tf.int32, []), tf.constant(2.0)
    powers = [lambda k=k: x**k for k in range(5)]
    plain, with_default = tf.switch_case(n, powers), tf.switch_case(n, dict(enumerate(powers)), lambda: -x)
    got = for_each([plain, with_default, tf.gradients(with_default, x)[0]], n, range(-1, 6))
    assert np.transpose(got).tolist() == [[16, 1, 2, 4, 8, 16, 16], [-2, 1, 2, 4, 8, 16, -2], [-1, 0, 1, 4, 12, 32, -1]]


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda p: tf.cond(True, lambda: 1, lambda: 2), TypeError, "Python bool"),
        (lambda p: tf.cond(tf.constant(1), lambda: 1, lambda: 2), TypeError, "type bool"),
        (lambda p: tf.cond([p], lambda: 1, lambda: 2), ValueError, "rank 0"),
        (lambda p: tf.cond(p, 1, lambda: 2), TypeError, "true_fn must be callable"),
        (lambda p: tf.cond(p, lambda: 1, lambda: None), ValueError, "false_fn must have a return value"),
        (lambda p: tf.cond(p, lambda: 1, lambda: 2.0), ValueError, "int32, float32"),
        (lambda p: tf.cond(p, lambda: (1, 2), lambda: (1, 2, 3)), ValueError, "same nested structure"),
        (lambda p: tf.case([(True, lambda: 1)]), TypeError, "tensor of type bool"),
        (lambda p: tf.switch_case(tf.constant(0), {0: lambda: 1, 2: lambda: 2}), ValueError, "0 to 1"),
    ],
)
def test_bad_arguments(flag, build, error, message):
    with pytest.raises(error, match=message):
        build(flag)


def test_indexed_slices_with_two_index_types_give_the_wider():
    def rows(index, dtype):
        return lambda: tf.IndexedSlices(tf.ones([1]), tf.constant([index], dtype))

    flag = tf.placeholder(tf.bool, [])
    indices = tf.cond(flag, rows(2**40, tf.int64), rows(5, tf.int32)).indices
    assert [run(indices, {flag: value}).tolist() for value in (True, False)] == [[2**40], [5]]
