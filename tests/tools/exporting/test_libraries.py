"""`compile(...).export`, with the libraries called through ctypes."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from exported import Failure, Handle, needs_compiler
from generated.exporting import check_exported
from generated.running import seeds

import fuseflow as tf
from fuseflow.backends.cpu.standalone import tables

pytestmark = needs_compiler


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.so"


@pytest.fixture
def exported(path):
    def export(fetches, feeds, *examples, **options):
        tf.compile(fetches, feeds).export(path, *examples, **options)
        return Handle(path)

    return export


def failure_of(call, *arguments):
    with pytest.raises(Failure) as caught:
        call(*arguments)
    return caught.value.status, caught.value.message


def test_training_has_a_sessions_bits_and_each_handle_its_own_variables(path):
    x, y = tf.placeholder(tf.float32, [32, 5]), tf.placeholder(tf.float32, [32, 1])
    rate = tf.Variable(0.1, trainable=False, name="rate")
    loss = tf.losses.mean_squared_error(y, tf.layers.dense(tf.nn.dropout(x, rate=0.2), 1, name="fit"))
    batch = np.random.default_rng(0).random([32, 5], "f4"), np.ones([32, 1], "f4")
    train = tf.train.AdamOptimizer(rate).minimize(loss)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        step = tf.compile([loss, train], [x, y], session=session)
        step(*batch)
        step.export(path, cpu="native")
        expected, weights = [step(*batch)[0] for _ in range(20)], session.run("fit/kernel:0")

    def train_one(_):
        with Handle(path) as handle:
            return [handle(*batch)[0] for _ in range(20)], handle["fit/kernel"]

    with ThreadPoolExecutor(4) as threads:
        for losses, kernel in threads.map(train_one, range(4)):
            assert losses == expected and np.array_equal(kernel, weights)
    with Handle(path) as handle:
        handle["rate"], handle["fit/kernel"] = np.float32(0), weights
        handle(*batch)
        assert np.array_equal(handle["fit/kernel"], weights)
        assert failure_of(handle.__setitem__, "rat", np.float32(0)) == (5, 'The library has no variable "rat"')
        assert failure_of(handle.__setitem__, "rate", np.float64(0)) == (3, 'The variable "rate" has 4 bytes, not 8')


@pytest.mark.parametrize("keeps", [False, True])
def test_variables_that_are_only_read_are_constants_unless_kept(exported, keeps):
    x = tf.placeholder(tf.int32, [])
    with exported(x * tf.Variable(3, name="v"), x, keep_variables=keeps) as handle:
        assert handle(2) == [6] and len(handle.variables) == keeps
        if keeps:
            handle["v"] = np.int32(5)
            assert handle(2) == [10]


def test_conds_loops_and_sizes_that_depend_on_data(exported):
    x, count = tf.placeholder(tf.int32, [None]), tf.placeholder(tf.int32, [])
    shapes = [tf.TensorShape([]), tf.TensorShape([None])]
    _, grown = tf.while_loop(
        lambda i, _: i < count, lambda i, y: (i + 1, tf.concat([y, [i]], 0)), (0, x), tuple(shapes)
    )
    chosen = tf.cond(count > 2, lambda: tf.boolean_mask(x, x > 1), lambda: -x)
    spun = tf.while_loop(lambda i: i < count * count, lambda i: i + 1, [0])  # long enough for the walker's pauses
    with exported([grown, chosen, spun], [x, count]) as handle:
        for values, n in [([1, 2, 3], 0), ([], 5), ([5, 0, 7, 1], 1000), ([4], 2)]:
            masked = [v for v in values if v > 1] if n > 2 else [-v for v in values]
            assert [y.tolist() for y in handle(values, n)] == [[*values, *range(n)], masked, n * n]


def test_open_sizes_broadcast_and_bad_inputs_are_told(exported):
    a, b = tf.placeholder(tf.float32, [None, 2], "a"), tf.placeholder(tf.float32, [None, None], "b")
    with exported(a + b, [a, b], np.ones([3, 2]), np.ones([3, 2])) as handle:
        for shapes in [(3, 2), (3, 2)], [(5, 2), (5, 2)], [(1, 2), (4, 1)], [(4, 2), (1, 2)], [(0, 2), (1, 1)]:
            x, y = (np.arange(np.prod(shape), dtype="f4").reshape(shape) for shape in shapes)
            np.testing.assert_array_equal(handle(x, y)[0], x + y, strict=True)
        status, message = failure_of(handle, np.ones([3, 2]), np.ones([4, 2]))
        assert status == 3 and '"add": Incompatible shapes: [3, 2] vs. [4, 2]\n  made at test_libraries.py:' in message
        data = np.ones(4, "f4").ctypes.data
        for words, problem in [
            ([data, 1, 3], "has shape [1, 3], but must be float32[?, 2]"),
            ([data, -1, 2], "has shape [-1, 2], but must be float32[?, 2]"),
            ([data, 2**62, 2], f"has shape [{2**62}, 2], which is too large"),
            ([0, 1, 2], "has no data"),
        ]:
            assert failure_of(handle.run_words, [*words, data, 1, 1]) == (3, f'The input "a" {problem}')


def test_an_output_may_be_the_next_input(exported):
    x = tf.placeholder(tf.int64, [None])
    with exported(tf.concat([x[::-1], x[:1] + 1], 0), x) as handle:
        state = expected = np.arange(100)
        for _ in range(50):
            [state], expected = handle.views(state), np.append(expected[::-1], expected[0] + 1)
        np.testing.assert_array_equal(state, expected)


def test_a_failed_check_shows_its_values_and_keeps_earlier_writes(exported):
    x, before, after = tf.placeholder(tf.float32, [None]), tf.Variable(0, name="before"), tf.Variable(0, name="after")
    with tf.control_dependencies([tf.assign_add(before, 1)]):
        details = ["of", tf.where(x[0] < 0, "a", "b"), x, tf.cast(x[0], tf.float16), tf.cast(x[0], tf.int8), x[0] < 0]
        check = tf.Assert(x[0] > 0, details, summarize=-1, name="sign")
    with tf.control_dependencies([check]):
        last = tf.assign_add(after, 1).op
    with exported(last, x) as handle:
        assert handle([1]) == []
        status, message = failure_of(handle, [-2.5, 0.25])
        assert status == 3 and "assertion failed: [of] [...] [-2.5, 0.25] [-2.5] [-2] [True]" in message
        assert (handle["before"], handle["after"]) == (2, 1)


def test_complex_numbers_halves_and_constants(exported):
    z, h, axis = tf.placeholder(tf.complex64, [None, 2]), tf.placeholder(tf.float16, [3]), tf.placeholder(tf.int32, [])
    total = tf.Variable(1j, dtype=tf.complex128, name="total")
    fetches = [tf.reduce_sum(z * z, axis), h * h, tf.cast(total.assign_add(2), tf.float16)]
    cpu = "sse4" if os.uname().machine == "x86_64" else None
    with exported(fetches, [z, h, axis], constants={axis: 1}, cpu=cpu) as handle:
        assert [y.tolist() for y in handle([[1j, 2 + 1j]], [1, 2, 3])] == [[2 + 4j], [1, 4, 9], 2]
        assert handle["total"] == 2 + 1j


def test_a_step_that_needs_its_sizes_takes_those_of_the_example(exported, path):
    x = tf.placeholder(tf.float32, [None, None], "x")
    y = tf.squeeze(x) + 1
    with pytest.raises(tf.errors.OpError, match="sizes of x:0 left open"):
        exported(y, x)
    with exported(y, x, np.ones([1, 3])) as handle:
        assert handle([[1, 2, 3]])[0].tolist() == [2, 3, 4]
        assert failure_of(handle, np.ones([2, 3])) == (
            3,
            'The library was not made for inputs of these shapes: "x" [2, 3]',
        )
    assert "only sizes like" in path.with_suffix(".h").read_text()


@pytest.mark.parametrize("seed", seeds(6))
def test_generated_programs_agree_with_the_interpreter(seed, path):
    check_exported(seed, path)


def test_every_host_op_is_named(exported):
    x = tf.placeholder(tf.float32, [None])
    y = tf.py_func(np.diag, [x], tf.float32, name="first")  # its rank is guessed wrongly, so the product fails
    y = tf.cond(x[0] > 0, lambda: tf.Print(tf.matmul(y, y), [x], name="second"), lambda: tf.matmul(y, y))
    with pytest.raises(tf.errors.UnimplementedError, match=r'(?s)PyFunc "first".*Print "cond/second".*PyFunc "third"'):
        exported(tf.py_func(np.sum, [y], tf.float32, name="third"), x)


def reshaped_variable(x):
    return tf.assign(tf.Variable([1], validate_shape=False, name="v"), [x, x], validate_shape=False)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda x: tf.reduce_sum(tf.ones([2, 3]), x), "depends on the value of x:0"),
        (lambda x: tf.gather(["a", "b"], x, name="y"), 'these are strings: "y"'),
        (lambda x: tf.equal(tf.gather(["a", "b"], x), "a"), "run in Python"),
        (reshaped_variable, 'change the shape of the variable "v"'),
        (lambda x: x + tf.placeholder(tf.int32, [], "other"), "must feed .*other"),
        (lambda x: [], "nothing to export"),
    ],
)
def test_what_a_library_cannot_do_is_refused(exported, make, message, tmp_path):
    x = tf.placeholder(tf.int32, [], "x")
    with pytest.raises((tf.errors.OpError, ValueError), match=message):
        exported(make(x), x)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("model.dll", {}, "must be a .so, a .a or a .o"),
        ("absent/model.so", {}, "There is no folder"),
        ("mine.so", {}, "mine.h, which fuseflow did not write"),
        ("timer.so", {}, "choose another name"),
        ("model.so", {"cpu": "z80"}, "choose among native, sse4"),
        ("model.so", {"threads": 0}, "from 1 to"),
        ("model.so", {"name": "a b"}, "must be a letter"),
        ("model.so", {}, "rank of x:0 is unknown"),
    ],
)
def test_bad_settings_are_refused(tmp_path, name, options, message):
    (tmp_path / "mine.h").write_text("int mine;")
    x = tf.placeholder(tf.int32, None, "x")
    with pytest.raises(ValueError, match=message):
        tf.compile(-x, x).export(tmp_path / name, **options)
    assert os.listdir(tmp_path) == ["mine.h"]


def test_a_failure_leaves_the_earlier_files(path, monkeypatch):
    x = tf.placeholder(tf.float32, [100])
    tf.compile(-x, x).export(path)
    before, function = {file: file.read_bytes() for file in path.parent.iterdir()}, tf.compile(x * np.arange(100), x)
    for compiler, message in [
        ("cc -Wl,--no-such-option", "no-such-option"),
        ("no-such-compiler", "needs a C compiler"),
    ]:
        monkeypatch.setenv("CC", compiler)
        with pytest.raises(tf.errors.OpError, match=message):
            function.export(path)
    monkeypatch.delenv("CC")
    monkeypatch.setattr(tables, "MAX_DATA_BYTES", 100)
    with pytest.raises(tf.errors.ResourceExhaustedError, match="holds at most"):
        function.export(path)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before
