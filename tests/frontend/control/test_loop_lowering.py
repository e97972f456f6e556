"""What loops lower to: the work that a timing would only hint at."""

import pytest
from helpers import normal

import fuseflow as tf

BOOKKEEPING = {"check", "bind", "cond", "pad", "empty"}


def loops_of(module):
    return [instr for instr in module.body.walk() if instr.op == "loop"]


def ops_in(loop):
    return {instr.op for region in loop.regions for instr in region.walk()}


@pytest.mark.parametrize("reverse", [False, True])
def test_a_scan_and_its_gradient_are_two_plain_counted_loops(modules, reverse):
    x, w = tf.placeholder(tf.float32, [None, 4, 3]), tf.placeholder(tf.float32, [3, 3])
    y = tf.scan(lambda h, row: tf.tanh(h @ w + row), x, tf.zeros([4, 3]), reverse=reverse)
    with tf.Session() as session:
        fetches = [y, tf.gradients(y, [x, w])]
        for count in (5, 6, 7):
            session.run(fetches, {x: normal(count, 4, 3), w: normal(3, 3)})
    assert len(modules) == 2
    for module in modules:
        assert [(len(loop.regions), ops_in(loop) & BOOKKEEPING) for loop in loops_of(module)] == [(1, set())] * 2


def test_invariants_and_rows_of_inputs_are_not_stacked(modules):
    x, w = tf.placeholder(tf.float32, [5, 3]), tf.placeholder(tf.float32, [3])
    y = tf.foldl(lambda total, row: total + row * tf.exp(w), x, tf.zeros([3]))
    tf.Session().run([y, tf.gradients(y, [x, w])], {x: normal(5, 3), w: normal(3)})
    assert [value.shape for value in loops_of(modules[0])[0].results] == [(3,)]


@pytest.mark.parametrize("way", ["slice", "read", "read in a branch"])
def test_the_gradient_of_a_row_touches_only_that_row(modules, way):
    x = tf.placeholder(tf.float32, [50, 3])
    rows = tf.TensorArray(tf.float32, 50).unstack(x)

    def body(i, y):
        if way == "read in a branch":
            return i + 1, y + tf.cond(y[0] > 0, lambda: y, lambda: rows.read(i))
        return i + 1, y + (x[i] if way == "slice" else rows.read(i))

    _, y = tf.while_loop(lambda i, _: i < 50, body, [0, tf.zeros([3])])
    tf.Session().run(tf.gradients(y, x), {x: normal(50, 3)})
    [body] = loops_of(modules[0])[-1].regions
    used = {use for instr in body.walk() for use in instr.uses}.union(body.results)
    assert [i.op for i in body.walk() for y in i.results if y in used and y.shape == (50, 3)] == ["update"]


def test_a_dynamic_array_is_allocated_once_if_the_count_is_known(modules):
    n = tf.placeholder(tf.int32, [])
    empty = tf.TensorArray(tf.int32, 0, dynamic_size=True)
    _, array = tf.while_loop(lambda i, _: i < n * 2, lambda i, array: (i + 1, array.write(i, i)), [0, empty])
    with tf.Session() as session:
        stacked = array.stack()
        assert [len(session.run(stacked, {n: count})) for count in (2, 3, 4)] == [4, 6, 8]
    assert [ops_in(loop) & BOOKKEEPING for module in modules for loop in loops_of(module)] == [set(), set()]
