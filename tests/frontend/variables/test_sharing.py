"""The expected names are those that TensorFlow 1.15 gives."""

import pytest
from helpers import run

import fuseflow as tf


def test_reuse_finds_what_was_made_and_nothing_else():
    with tf.variable_scope("net") as scope:
        w = tf.get_variable("w", [2])
        with pytest.raises(ValueError, match="(?s)net/w already exists, disallowed.*test_sharing.py"):
            tf.get_variable("w", [2])
        scope.reuse_variables()
        assert tf.get_variable("w") is w
        for arguments, message in [
            (("u", [2]), "does not exist"),
            (("w", [3]), "shape"),
            (("w", [2], "int32"), "dtype"),
        ]:
            with pytest.raises(ValueError, match=message):
                tf.get_variable(*arguments)
    with tf.variable_scope("net", reuse=tf.AUTO_REUSE):
        assert tf.get_variable("w", [2]) is w
        assert tf.get_variable("u", [2]).name == "net/u:0"
    assert [v.op.name for v in scope.trainable_variables()] == ["net/w", "net/u"]


def test_a_scope_object_is_entered_as_it_was():
    with tf.variable_scope("a"), tf.variable_scope("b") as inner:
        pass
    with tf.variable_scope("other", reuse=True), tf.variable_scope(inner) as again:
        assert (again.reuse, again.original_name_scope) == (False, "a/b/")
        assert (tf.get_variable("v", []).name, tf.constant(0).name) == ("a/b/v:0", "other/b/Const:0")
    with tf.variable_scope(inner, auxiliary_name_scope=False):
        assert tf.constant(0).name == "Const:0"


def test_default_names_start_again_in_a_reused_scope():
    def names(reuse):
        found = []
        with tf.variable_scope("net", reuse=reuse):
            for _ in range(2):
                with tf.variable_scope(None, "layer"):
                    found.append(tf.get_variable("w", []).op.name)
        return found

    assert names(False) == names(True) == ["net/layer/w", "net/layer_1/w"]


def test_a_scope_gives_its_defaults_to_inner_scopes():
    settings = {"initializer": tf.constant_initializer(3), "regularizer": lambda v: v * 2, "constraint": abs}
    with tf.variable_scope("a", dtype=tf.float64, **settings), tf.variable_scope("b"):
        v = tf.get_variable("v", [])
        tf.get_variable("free", [], regularizer=tf.no_regularizer)
    [loss] = tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)
    assert (v.dtype.base_dtype, v.constraint, loss.name, run(loss)) == (tf.float64, abs, "a/b/v/Regularizer/mul:0", 6)


def test_initializers_of_every_kind():
    variables = [
        tf.get_variable("value", initializer=[1, 2]),
        tf.get_variable("function", initializer=lambda: [3.0]),
        tf.get_variable("class", [1], initializer=tf.ones_initializer),
        tf.get_variable("integers", [2], tf.int64),
        tf.get_variable("strings", [1], tf.string),
        tf.get_local_variable("flags", [1], tf.bool),
    ]
    assert [x.tolist() for x in run(variables)] == [[1, 2], [3], [1], [0, 0], [b""], [False]]
    assert tf.local_variables() == variables[-1:]
    glorot = abs(run(tf.get_variable("floats", [100, 50])))
    assert 0.19 < glorot.max() <= 0.2


@pytest.mark.parametrize(
    "arguments, error",
    [
        ({}, ValueError),
        ({"shape": [None]}, ValueError),
        ({"shape": [1], "initializer": [1.0]}, ValueError),
        ({"dtype": tf.float32, "initializer": 1}, ValueError),
        ({"shape": [4], "partitioner": lambda **_: [2, 1]}, ValueError),
    ],
)
def test_bad_arguments(arguments, error):
    with pytest.raises(error):
        tf.get_variable("v", **arguments)


def test_the_inner_custom_getter_wraps_the_outer():
    def getter(label):
        return lambda get, name, **kwargs: (label, get(name, **kwargs))

    with tf.variable_scope("a", custom_getter=getter("outer")), tf.variable_scope("b", custom_getter=getter("inner")):
        assert tf.get_variable("v", []) == ("inner", ("outer", tf.global_variables()[0]))


def test_each_graph_has_its_own_scopes():
    with tf.variable_scope("a"), tf.Graph().as_default():
        assert tf.get_variable("v", []).name == "v:0"
    assert tf.get_variable("v", []).name == "v:0"


def test_a_template_makes_its_variables_once():
    def scale(x, by):
        return x * tf.get_variable("w", initializer=by)

    first, second = tf.make_template("scale", scale, by=2.0), tf.make_template("scale", scale, by=3.0)
    with tf.variable_scope("a"):
        results = [first(1.0)]
    results += [first(2.0), second(1.0)]
    assert run(results) == [2, 4, 3]
    assert [[v.op.name for v in t.trainable_variables] for t in (first, second)] == [["a/scale/w"], ["scale/w"]]


def test_a_template_refuses_to_make_trainable_variables_again():
    template = tf.make_template("t", lambda: tf.Variable(1.0))
    template()
    with pytest.raises(ValueError, match="after the first"):
        template()


def test_a_template_lists_its_variables_by_kind():
    template = tf.make_template("t", lambda: [tf.get_variable("w", []), tf.get_variable("n", [], trainable=False)])
    w, n = template()
    assert (template.weights, template.trainable_weights, template.non_trainable_weights) == ([w, n], [w], [n])


def test_an_initializer_without_arguments_decides_the_dtype():
    counts = tf.get_variable("counts", initializer=lambda: tf.ones([2], tf.int32))
    assert (counts.dtype.base_dtype, counts.shape) == (tf.int32, [2])


def test_a_scope_s_setters_take_keywords():
    with tf.variable_scope("s") as scope:
        scope.set_dtype(dtype=tf.float64)
        assert tf.get_variable("w", []).dtype.base_dtype is tf.float64


def test_the_outermost_scope_lists_every_variable():
    with tf.variable_scope("a"):
        inner = tf.get_variable("w", [])
    local = tf.get_local_variable("count", [])
    assert (tf.get_variable_scope().global_variables(), tf.get_variable_scope().local_variables()) == ([inner], [local])


def test_a_template_without_a_name_has_the_scope_around_it():
    at_root, nested = (tf.make_template("", lambda: tf.get_variable("w", [])) for _ in range(2))
    first = at_root()
    assert (at_root.variable_scope_name, at_root.variables) == ("", [first])
    with tf.variable_scope("a"):
        second = nested()
    assert (nested.variable_scope_name, nested.variables) == ("a/", [second])


@pytest.mark.parametrize("initializer", [lambda n=2: [1.0] * n, lambda *_, **__: [1.0, 1.0]])
def test_an_initializer_that_needs_no_arguments_gives_the_shape(initializer):
    assert run(tf.get_variable("w", initializer=initializer)).tolist() == [1, 1]


def test_a_scope_stays_open_until_it_is_left_and_must_be_left_in_order():
    with pytest.raises(RuntimeError, match="Improper nesting"), tf.variable_scope("a"):
        tf.variable_scope("b").__enter__()
    assert tf.get_variable("w", []).name == "a/b/w:0"
