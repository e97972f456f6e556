"""A request that goes through very many elements ends at the run's deadline, or when the session closes."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fuseflow as tf

Dataset, experimental = tf.data.Dataset, tf.data.experimental
HUGE = 2**62
SOON = tf.RunOptions(timeout_in_ms=30)


def first(dataset):
    return dataset.make_one_shot_iterator().get_next()


ENDLESS = {
    "reduce": lambda: Dataset.from_tensors(1).repeat().reduce(0, tf.maximum),
    "reduce in a function": lambda: first(Dataset.range(1).map(lambda x: Dataset.range(HUGE).reduce(x, tf.add))),
    "single element": lambda: experimental.get_single_element(Dataset.range(HUGE).skip(HUGE - 1)),
    "filter": lambda: first(Dataset.range(HUGE).filter(lambda x: x < 0)),
    "skip": lambda: first(Dataset.from_tensor_slices([1, 2]).repeat().skip(HUGE)),
    "shard": lambda: first(Dataset.range(HUGE).shard(HUGE, HUGE - 1)),
    "shuffle": lambda: first(Dataset.range(HUGE).shuffle(HUGE)),
    "batch": lambda: first(Dataset.range(HUGE).batch(HUGE)),
    "window": lambda: first(Dataset.range(HUGE).window(HUGE).flat_map(lambda window: window)),
    "cache": lambda: first(Dataset.range(3).cache().repeat().skip(HUGE)),
    "empty passes": lambda: first(Dataset.range(3).take(0).repeat(HUGE)),
    "empty parts": lambda: first(Dataset.range(HUGE).flat_map(lambda x: Dataset.range(0))),
    "empty rows": lambda: first(Dataset.from_tensors(np.zeros((2**40, 0))).unbatch().skip(HUGE)),
    "errors": lambda: first(
        Dataset.from_tensors("x").repeat().map(tf.string_to_number).apply(experimental.ignore_errors())
    ),
    "groups": lambda: first(Dataset.range(HUGE).apply(experimental.group_by_window(lambda x: 0, lambda _, w: w, HUGE))),
    "generator": lambda: first(Dataset.from_generator(itertools.count, tf.int64).skip(HUGE)),
    "prefetch": lambda: first(Dataset.range(HUGE).skip(HUGE).prefetch(1)),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_timeout_ends_the_run(name):
    with tf.Session() as session, pytest.raises(tf.errors.DeadlineExceededError):
        session.run(ENDLESS[name](), options=SOON)


@pytest.mark.parametrize("use", [lambda x: x.reduce(np.int64(0), tf.add), lambda x: first(x.skip(HUGE))])
def test_closing_the_session_ends_the_run(use):
    has_begun = threading.Event()

    def numbers():
        has_begun.set()
        yield 0

    endless = Dataset.from_generator(numbers, tf.int64, []).concatenate(Dataset.range(HUGE))
    with ThreadPoolExecutor(1) as pool:
        with tf.Session() as session:
            run = pool.submit(session.run, use(endless))
            assert has_begun.wait(60)
        with pytest.raises(tf.errors.CancelledError):
            run.result(60)


def test_a_timeout_loses_no_element_and_keeps_a_zip_in_step():
    queue = tf.FIFOQueue(9, tf.int64, [()])
    pairs = first(Dataset.zip((Dataset.range(9), Dataset.range(9).map(lambda x: x + queue.dequeue()))).batch(3))
    with tf.Session() as session:
        for _ in range(2):
            session.run(queue.enqueue(10))
            with pytest.raises(tf.errors.DeadlineExceededError):
                session.run(pairs, options=SOON)
        session.run(queue.enqueue(10))
        assert [part.tolist() for part in session.run(pairs)] == [[0, 1, 2], [10, 11, 12]]


def test_initialising_again_ends_a_prefetch_that_finds_nothing():
    readers, has_begun = [], threading.Event()

    def numbers():
        yield 1
        readers.append(threading.current_thread())
        has_begun.set()
        yield from itertools.repeat(0)

    dataset = Dataset.from_generator(numbers, tf.int32, []).filter(lambda x: x > 0).prefetch(1)
    iterator = dataset.make_initializable_iterator()
    with tf.Session() as session:
        session.run(iterator.initializer)
        assert session.run(iterator.get_next()) == 1
        assert has_begun.wait(60)
        session.run(iterator.initializer)
        readers[0].join(60)
        assert not readers[0].is_alive()


def test_a_shared_iterator_outlives_the_session_that_started_it():
    iterator = Dataset.range(2).repeat().make_initializable_iterator(shared_name="numbers")
    x, server = iterator.get_next(), tf.train.Server.create_local_server()
    with tf.Session(server.target) as session:
        session.run(iterator.initializer)
    with tf.Session(server.target) as session:
        assert [session.run(x) for _ in range(3)] == [0, 1, 0]
