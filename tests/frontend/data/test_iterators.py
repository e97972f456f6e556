"""Threads and compilation. The values are in tests/conformance/."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.runtime import specialisation


def test_prefetch_reads_ahead_and_its_thread_ends_with_the_session():
    is_ahead, readers = threading.Event(), set()

    def numbers():
        for i in itertools.count():
            readers.add(threading.current_thread())
            if i == 2:
                is_ahead.set()
            yield i

    x = tf.data.Dataset.from_generator(numbers, tf.int32, []).prefetch(2).make_one_shot_iterator().get_next()
    with tf.Session() as sess:
        assert sess.run(x) == 0
        assert is_ahead.wait(60)
    [reader] = readers
    reader.join(60)
    assert not reader.is_alive()


def test_initialising_again_ends_the_old_prefetch_thread():
    readers = []

    def numbers():
        readers.append(threading.current_thread())
        yield from itertools.count()

    iterator = tf.data.Dataset.from_generator(numbers, tf.int32, []).prefetch(1).make_initializable_iterator()
    x = iterator.get_next()
    with tf.Session() as sess:
        for _ in range(2):
            sess.run(iterator.initializer)
            assert sess.run(x) == 0
        readers[0].join(60)
        assert not readers[0].is_alive()


def test_threads_share_out_the_elements():
    x = tf.data.Dataset.range(200).map(lambda i: i * 2).make_one_shot_iterator().get_next()
    with tf.Session() as sess, ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(sess.run, [x] * 200)) == list(range(0, 400, 2))


def test_a_step_is_compiled_for_the_shapes_of_its_input(monkeypatch):
    modules, compile_step = [], specialisation.compile_step
    monkeypatch.setattr(
        specialisation, "compile_step", lambda step, on: modules.append(step.module) or compile_step(step, on)
    )
    x = tf.data.Dataset.from_tensor_slices(np.ones((8, 3))).batch(4).make_one_shot_iterator().get_next()
    assert tf.Session().run(tf.reduce_sum(x)) == 12
    assert [tuple(param.shape) for param in modules[-1].body.params] == [(4, 3)]
    assert not any(instr.op == "host" for instr in modules[-1].body.walk())


def test_an_error_in_a_function_names_its_line():
    dataset = tf.data.Dataset.from_tensors("x").map(lambda text: tf.string_to_number(text, name="parse"))
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"(?s)Dataset_map/parse.*test_iterators.py"):
        tf.Session().run(dataset.make_one_shot_iterator().get_next())


def test_random_ops_are_numbered_as_in_tensorflow_2():
    def draw(*_):
        return tf.random_uniform([], 0, 1000, tf.int32)

    tf.set_random_seed(7)
    before = draw()
    dataset = tf.data.Dataset.range(3).map(draw).shuffle(1).map(lambda x: x * 1000 + draw()).batch(3)
    first, batch, last = tf.Session().run([before, dataset.make_one_shot_iterator().get_next(), draw()])
    assert (first, batch.tolist(), last) == (437, [437437, 823823, 266266], 793)


def test_threads_that_run_one_reduction_each_get_their_own():
    limit = tf.placeholder(tf.int64, [])
    total = tf.data.Dataset.range(limit).reduce(np.int64(0), tf.add)
    with tf.Session() as session, ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda n: session.run(total, {limit: n}), range(100))
        assert list(found) == [n * (n - 1) // 2 for n in range(100)]
