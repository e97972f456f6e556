"""A step that only reads its weights keeps them laid out, and must see every write to them."""

import threading

import numpy as np
import pytest
from compiling import TARGET, module_of, planned

import fuseflow as tf
from fuseflow.ir import format_module, forms, interpret, parse_module, verify
from fuseflow.passes.contractions import lay_out_contractions
from fuseflow.runtime import forms as keeping

DEPTH, WIDTH = 40, 150


def whole_numbers(*shape, seed=0):
    return np.random.default_rng(seed).integers(-4, 5, shape).astype(np.float32)


@pytest.fixture
def makings(monkeypatch):
    """For each time that forms are made, how many."""
    counts, make = [], keeping._Maker.make
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
    monkeypatch.setattr(keeping._Maker, "make", lambda self, given: counts.append(len(self.forms)) or make(self, given))
    return counts


class Layer:
    def __init__(self, rows=16, **options):
        self.x, self.given = tf.placeholder(tf.float32, [None, DEPTH]), whole_numbers(rows, DEPTH, seed=1)
        self.w = tf.Variable(whole_numbers(DEPTH, WIDTH), **options)
        self.y = tf.matmul(self.x, self.w)
        self.session = tf.Session(config=tf.ConfigProto(device_count={"CPU": 2}))
        self.session.run(self.w.initializer)

    def run(self):
        return self.session.run(self.y, {self.x: self.given})

    def check(self):
        np.testing.assert_array_equal(self.run(), self.given @ self.session.run(self.w))


@pytest.mark.parametrize("rows", [1, 3, 16, 1500])
def test_a_form_is_made_once(makings, rows):
    layer = Layer(rows)
    for _ in range(3):
        layer.check()
    assert makings == [1]


def test_steps_share_their_forms(makings):
    layer = Layer()
    layer.check()
    layer.given = whole_numbers(24, DEPTH)
    layer.check()
    layer.session.run(-layer.y, {layer.x: layer.given})
    assert makings == [1]


def _in_a_loop(w):
    def body(i):
        with tf.control_dependencies([w.assign_add(tf.ones_like(w))]):
            return i + 1

    return tf.while_loop(lambda i: i < 3, body, [0])


def _on_two_devices(w):
    with tf.device("/cpu:1"):
        change = tf.reverse(w, [0]) * 2
    return w.assign_add(change)


WRITES = {
    "assign": lambda w: w.assign(whole_numbers(DEPTH, WIDTH, seed=2)),
    "in place": lambda w: w.assign_add(tf.ones_like(w)),
    "with a lock": lambda w: w.assign_add(tf.ones_like(w), use_locking=True),
    "some rows": lambda w: tf.scatter_add(w, [1, 7], tf.ones([2, WIDTH])),
    "a slice": lambda w: w[3, 4].assign(w[3, 4] + 1),
    "an optimiser": lambda w: tf.train.GradientDescentOptimizer(1.0).minimize(tf.reduce_sum(w), var_list=[w]),
    "a branch": lambda w: tf.cond(w[0, 0] < 99, lambda: w.assign_add(tf.ones_like(w))[0, 0], lambda: 0.0),
    "a loop": _in_a_loop,
    "a host call": lambda w: w.assign_add(tf.py_func(np.ones_like, [w], tf.float32)),
    "two devices": _on_two_devices,
}


@pytest.mark.parametrize("use_resource", [False, True])
@pytest.mark.parametrize("kind", WRITES)
def test_every_kind_of_write_is_seen(makings, kind, use_resource):
    layer = Layer(use_resource=use_resource)
    write, before = WRITES[kind](layer.w), layer.run()
    for _ in range(3):
        layer.session.run(write)
        layer.check()
    assert len(makings) == 4 and not np.array_equal(before, layer.run())


def test_a_restored_and_a_loaded_value_are_seen(makings, tmp_path):
    layer, saver = Layer(), tf.train.Saver()
    path, first = saver.save(layer.session, str(tmp_path / "model")), layer.run()
    layer.w.load(other := whole_numbers(DEPTH, WIDTH, seed=2), layer.session)
    np.testing.assert_array_equal(layer.run(), layer.given @ other)
    saver.restore(layer.session, path)
    np.testing.assert_array_equal(layer.run(), first)


def test_the_write_of_a_run_that_fails_is_seen(makings):
    layer = Layer()
    failing = tf.Assert(layer.w.assign_add(tf.ones_like(layer.w))[0, 0] > 99, [0])
    first = layer.run()
    with pytest.raises(tf.errors.InvalidArgumentError):
        layer.session.run(failing)
    np.testing.assert_array_equal(layer.run(), first + layer.given.sum(1, keepdims=True))


def test_a_write_is_seen_while_its_run_waits(makings):
    layer, seen = Layer(), []

    def body(i):
        with tf.control_dependencies([layer.w.assign_add(tf.ones_like(layer.w))]):
            look = tf.py_func(lambda: seen.append(layer.run()), [], [])
        with tf.control_dependencies([look]):
            return i + 1

    first = layer.run()
    layer.session.run(tf.while_loop(lambda i: i < 3, body, [0], parallel_iterations=1))
    np.testing.assert_array_equal(seen, [first + n * layer.given.sum(1, keepdims=True) for n in (1, 2, 3)])


def test_a_form_made_during_a_write_is_not_kept(makings, monkeypatch):
    layer, make = Layer(), keeping._Maker.make
    write = layer.w.assign_add(tf.ones_like(layer.w)).op

    def make_and_be_overtaken(self, given):
        made = make(self, given)
        (thread := threading.Thread(target=layer.session.run, args=[write])).start()
        thread.join()
        return made

    with monkeypatch.context() as patch:
        patch.setattr(keeping._Maker, "make", make_and_be_overtaken)
        layer.run()
    layer.check()


def test_writing_other_variables_costs_no_form(makings):
    layer = Layer()
    mean, update = tf.metrics.mean(layer.y)
    layer.session.run(tf.local_variables_initializer())
    for _ in range(3):
        layer.session.run(update, {layer.x: layer.given})
    np.testing.assert_allclose(layer.session.run(mean), (layer.given @ whole_numbers(DEPTH, WIDTH)).mean(), 1e-6)
    assert makings == [1]


@pytest.mark.parametrize(("runs", "gives_up"), [(1, True), (keeping.PAYING_RUNS, False)])
def test_forms_are_given_up_where_they_do_not_pay(makings, monkeypatch, runs, gives_up):
    monkeypatch.setattr(keeping, "MAX_WASTED_BYTES", 3 * keeping.MIN_COST_BYTES)
    layer = Layer()
    write = layer.w.assign_add(tf.ones_like(layer.w))
    for _ in range(10):
        layer.session.run(write)
        for _ in range(runs):
            layer.check()
    assert len(makings) == (4 if gives_up else 10)


def test_a_filter_is_kept_in_winograds_form(makings):
    image, taps = whole_numbers(1, 28, 28, 64), tf.Variable(whole_numbers(3, 3, 64, 64))
    x = tf.placeholder(tf.float32, image.shape)
    y, windows = (
        tf.nn.conv2d(x, taps, [1] * 4, "VALID"),
        np.lib.stride_tricks.sliding_window_view(image, (3, 3), (1, 2)),
    )
    with tf.Session() as session:
        for write in (taps.initializer, taps.assign_add(tf.ones_like(taps))):
            session.run(write)
            want = np.einsum("nyxcij,ijcf->nyxf", windows, session.run(taps), optimize=True)
            for _ in range(2):
                np.testing.assert_allclose(session.run(y, {x: image}), want, atol=5e-6 * abs(want).max())
        (table,) = (table for _, table in session._store.forms.tables.values())
    assert makings == [1, 1] and [recipe[-1][0] for recipe in table] == ["winograd_filter"]


def test_a_step_that_trains_has_no_forms():
    x, (first, second) = tf.placeholder(tf.float32, [16, WIDTH]), (tf.Variable(tf.ones([WIDTH] * 2)) for _ in range(2))
    loss = tf.nn.l2_loss(x @ first @ second)
    assert len(planned(loss).forms) == 2
    assert not planned(tf.train.GradientDescentOptimizer(0.1).minimize(loss, var_list=[second])).forms


def test_forms_take_bounded_memory(monkeypatch):
    monkeypatch.setattr(forms, "MAX_STEADY_BYTES", 2 * WIDTH * WIDTH * 4)
    y = tf.placeholder(tf.float32, [16, WIDTH])
    for _ in range(3):
        y @= tf.Variable(tf.ones([WIDTH] * 2))
    assert len(planned(y).forms) == 2


def test_a_module_with_forms_is_written_read_and_interpreted():
    x, w = whole_numbers(16, DEPTH), whole_numbers(WIDTH + 1, DEPTH)
    y = tf.matmul(tf.placeholder(tf.float32, x.shape), tf.Variable(w)[1:], transpose_b=True)
    text = format_module(lay_out_contractions(module_of(y), TARGET))
    verify(module := parse_module(text))
    assert "form" in module.body.ops and format_module(module) == text
    np.testing.assert_array_equal(interpret(module, [x, w])[0], x @ w[1:].T)


def test_the_tools_show_a_step_with_its_forms():
    layer = Layer()
    function = tf.compile(layer.y, layer.x, session=layer.session, debug="passes")
    np.testing.assert_array_equal(function(layer.given), layer.run())
    assert "argument2 is kept from run to run: argument1 after pad" in str(function.stages(layer.given).plan)
    assert len(function.profile(layer.given, runs=2).times) == 1
