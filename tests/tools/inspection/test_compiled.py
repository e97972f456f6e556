import numpy as np
import pytest
from helpers import normal

import fuseflow as tf


def test_it_is_a_function_of_arrays_of_any_size():
    x, y = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.float32, [3], "y")
    f = tf.compile({"sum": x + y, "both": [x * y, y]}, [x, "y:0"])
    for rows in (2, 5, 7):
        a, b = normal(rows, 3), normal(3, seed=1)
        result = f(a, b)
        np.testing.assert_array_equal(result["sum"], a + b)
        np.testing.assert_array_equal(result["both"][0], a * b)


def test_it_initialises_what_it_uses_and_keeps_it_between_calls():
    start = tf.Variable(10.0)
    total, x = tf.Variable(start.initialized_value() * 2), tf.placeholder(tf.float32)
    tf.Variable(tf.placeholder(tf.float32, []))  # which could not be initialised
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [5.0]), -1.0)
    add = tf.assign_add(total, x + table.lookup(tf.constant("a")))
    f, other = tf.compile(add, x), tf.compile(add, x)
    assert [f(1), f(1), other(0)] == [26, 32, 25]


def test_it_can_share_a_sessions_variables():
    v = tf.Variable(1.0)
    with tf.Session() as session:
        session.run(v.assign(3.0))
        f = tf.compile(v.assign(v * 2), session=session)
        assert (f(), session.run(v)) == (6, 6)
    for use in (f, f.stages, f.profile):
        with pytest.raises(RuntimeError, match="closed"):
            use()


def test_it_takes_the_graph_of_its_fetches():
    with tf.Graph().as_default():
        y = tf.constant(2) * 3
    assert tf.compile(y)() == 6


def test_bad_arguments_are_named():
    x = tf.placeholder(tf.float32, [None], "x")
    with pytest.raises(TypeError, match=r"each of its feeds \(x:0\), but was given 2"):
        tf.compile(-x, x)([1], [2])
    with pytest.raises(ValueError, match="shape of x:0.*need an example"):
        tf.compile(-x, x).stages()
    with pytest.raises(ValueError, match="Cannot feed value of shape"):
        tf.compile(-x, x).stages(1.0)
    with pytest.raises(ValueError, match="twice"):
        tf.compile(-x, [x, "x:0"])
    with pytest.raises(ValueError, match="nan, passes, recompiles"):
        tf.compile(-x, x, debug="nans")


def test_the_public_names():
    def public(thing):
        return " ".join(name for name in dir(thing) if name[0] != "_")

    x = tf.placeholder(tf.float32, [3])
    f = tf.compile(-x, x)
    profile = f.profile(np.ones(3), runs=1)
    assert public(tf.compiler) == "Compiled Editor Kernel KernelTime Profile Stages compile default_passes"
    assert public(f) == "export profile stages"
    assert public(f.stages()) == "asm diffs graph ir ir_after kernels llvm placement plan ptx"
    assert public(f.stages().kernels[0]) == "lines number ops reasons"
    assert (public(profile), public(profile.times[0])) == (
        "chrome_trace seconds times totals",
        "bytes calls flops kernel seconds",
    )
    assert public(tf.compiler.Editor) == (
        "apply broadcast cast constant constant_value producer reduce reshape transpose use_count"
    )
