import numpy as np
import pytest
from helpers import run

import fuseflow as tf

Invalid = tf.errors.InvalidArgumentError


def floats(size, **options):
    return tf.TensorArray(tf.float32, size, **options)


def hidden(value):
    """`value`, in a form that only the run can tell."""
    return tf.convert_to_tensor(tf.Variable(value))


def filled(array, count, index, value):
    return tf.while_loop(lambda i, _: i < count, lambda i, a: (i + 1, a.write(index(i), value(i))), [0, array])[1]


@pytest.mark.parametrize("given", [tf.constant, hidden])
def test_reads_and_writes(given):
    array = floats(given(4)).write(given(2), [1, 2]).write(given(0), [3, 4])
    got = run([array.read(given(2)), array.read(given(1)), array.stack(), array.gather(given([0, 3])), array.concat()])
    assert [x.tolist() for x in got] == [
        [1, 2],
        [0, 0],
        [[3, 4], [0, 0], [1, 2], [0, 0]],
        [[3, 4], [0, 0]],
        [3, 4, 0, 0, 1, 2, 0, 0],
    ]


@pytest.mark.parametrize("given", [tf.constant, hidden])
@pytest.mark.parametrize("is_dynamic", [False, True])
def test_writes_of_many(given, is_dynamic):
    def array(size):
        return floats(given(0 if is_dynamic else size), dynamic_size=is_dynamic, infer_shape=False)

    pieces = array(3).split(given([1.0, 2, 3, 4]), given([1, 0, 3]))
    scattered = array(4).write(1, 5.0).scatter(given([3, 0]), [1.0, 2])
    got = run([array(3).unstack([1.0, 2]).write(2, 3.0).stack(), scattered.stack(), pieces.read(2), pieces.concat()])
    assert [x.tolist() for x in got] == [[1, 2, 3], [2, 5, 0, 1], [2, 3, 4], [1, 2, 3, 4]]


@pytest.mark.parametrize("index", [lambda i: i, lambda i: 8 - i, lambda i: 2 * i, lambda i: i + 2, lambda i: i * 4 % 9])
@pytest.mark.parametrize("options", [{"size": 9}, {"size": 0, "dynamic_size": True}, {"size": 3, "dynamic_size": True}])
def test_a_loop_may_write_in_any_order(index, options):
    count = tf.placeholder(tf.int32, [])
    stacked = filled(tf.TensorArray(tf.int32, **options), count, index, lambda i: i + 1).stack()
    with tf.Session() as session:
        for n in (5, 0, 2):
            want = {index(i): i + 1 for i in range(n)}
            size = max([options["size"], *(i + 1 for i in want)])
            assert session.run(stacked, {count: n}).tolist() == [want.get(i, 0) for i in range(size)]


def test_a_loop_of_unknown_length_with_a_write_in_a_branch():
    def collatz(n, odd):
        return tf.cond(n % 2 > 0, lambda: (3 * n + 1, odd.write(odd.size(), n)), lambda: (n // 2, odd))

    _, odd = tf.while_loop(lambda n, _: n > 1, collatz, [7, tf.TensorArray(tf.int32, 0, dynamic_size=True)])
    assert run(odd.stack()).tolist() == [7, 11, 17, 13, 5]


def test_a_loop_reads_what_it_wrote():
    start = tf.TensorArray(tf.int32, 8, clear_after_read=False).unstack([1, 1])
    loop = tf.while_loop(
        lambda i, _: i < 8, lambda i, a: (i + 1, a.write(i, a.read(i - 1) + a.read(i - 2))), [2, start]
    )
    assert run(loop[1].stack()).tolist() == [1, 1, 2, 3, 5, 8, 13, 21]


def test_elements_of_different_shapes():
    array = filled(tf.TensorArray(tf.int32, 4, infer_shape=False), 4, lambda i: i, lambda i: tf.fill([i, 2], i))
    assert run(array.concat())[:, 0].tolist() == [1, 2, 2, 3, 3, 3]
    assert run(array.gather([2, 2])).shape == (2, 2, 2)
    with pytest.raises(Invalid, match="inconsistent shapes"):
        run(array.stack())


def test_strings():
    array = filled(tf.TensorArray(tf.string, 0, dynamic_size=True), 2, lambda i: 2 * i, lambda i: "word")
    assert run(array.stack()).tolist() == [b"word", b"", b"word"]


def test_a_write_in_a_loop_tells_the_element_shape():
    array = filled(floats(2), 2, lambda i: i, lambda i: tf.ones([3]))
    assert array.stack().shape.as_list() == [None, 3]
    with pytest.raises(ValueError, match="Inconsistent shapes"):
        array.write(0, [1.0])


def test_an_empty_array_stacks_to_its_element_shape():
    assert run(floats(0, element_shape=[2]).stack()).shape == (0, 2)
    with pytest.raises(tf.errors.UnimplementedError, match="element shape"):
        run(floats(0).stack())


@pytest.mark.parametrize("given", [tf.constant, hidden])
@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda given: floats(given(-1)).size(), "negative"),
        (lambda given: floats(2).write(given(2), 1.0).stack(), "index 2 is out of range"),
        (lambda given: floats(2, dynamic_size=True).write(given(-1), 1.0).stack(), "index -1 is out of range"),
        (lambda given: floats(2).write(0, 1.0).read(given(2)), "index 2 is out of range"),
        (lambda given: floats(2).write(0, 1.0).gather(given([0, -1])), "index -1 is out of range"),
        (lambda given: floats(given(2)).unstack([1.0, 2, 3]).stack(), "index 2 is out of range"),
        (lambda given: floats(2).write(0, 1.0).write(given(0), 1.0).stack(), "twice"),
        (lambda given: floats(2).scatter(given([1, 1]), [1.0, 2]).stack(), "twice"),
        (lambda given: floats(2).split([1.0, 2], given([1, 2])).concat(), "cannot be split"),
        (lambda given: floats(2).write(0, given(1)).stack(), "cannot write int32"),
        (lambda given: floats(2).read(given(0)), "nothing was written"),
    ],
)
def test_errors(given, build, message):
    with pytest.raises(Invalid, match=message):
        run(build(given))


def test_an_array_can_be_remade_from_its_flow():
    array = floats(1).write(0, 2.0).identity()
    np.testing.assert_equal(run(tf.TensorArray(tf.float32, handle=array.handle, flow=array.flow).stack()), [2])
