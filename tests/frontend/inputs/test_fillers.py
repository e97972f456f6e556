"""A queue runner that fills its queue many elements at a time gives what one run for each element would."""

import time

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.frontend.inputs import fillers


def numbers(tmp_path, texts, reader=tf.TextLineReader):
    if reader is tf.TextLineReader:
        texts = ["\n".join(texts[:70]), "\n".join(texts[70:])]
    paths = [tmp_path / f"{i}" for i in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_text(text)
    reader = reader()
    text = reader.read(tf.train.string_input_producer(list(map(str, paths)), 1, shuffle=False))[1]
    return reader, tf.string_to_number(text, tf.int32)


def drained(batch):
    """The batches, and the class of the error that stopped the runners, if one did."""
    found, coordinator = [], tf.train.Coordinator()
    with tf.Session() as session:
        session.run(tf.local_variables_initializer())
        threads = tf.train.start_queue_runners(session, coordinator)
        with pytest.raises(tf.errors.OutOfRangeError):
            while True:
                found += session.run(batch).tolist()
        coordinator.request_stop()
        try:
            coordinator.join(threads)
        except tf.errors.OpError as error:
            return found, type(error)
    return found, None


@pytest.mark.parametrize("reader", [tf.TextLineReader, tf.WholeFileReader])
def test_the_elements_and_their_random_numbers_are_the_same(tmp_path, monkeypatch, reader):
    _, x = numbers(tmp_path, list(map(str, range(100))), reader)
    noisy = x * 10 + tf.random_uniform([], 0, 10, tf.int32, seed=1)
    batch, sizes = tf.train.batch([noisy], 30, allow_smaller_final_batch=True), []
    results = fillers.Filler._results
    monkeypatch.setattr(fillers.Filler, "_results", lambda self, x: sizes.append(x.size) or results(self, x))
    found, error = drained(batch)
    assert [y // 10 for y in found] == list(range(100)) and max(sizes) > 1
    monkeypatch.setattr(fillers, "_source_of", lambda enqueue: None)
    assert drained(batch) == (found, error)


def test_the_elements_before_a_bad_one_arrive(tmp_path):
    _, x = numbers(tmp_path, [*map(str, range(50)), "bad", *map(str, range(50))])
    batch = tf.train.batch([x], 200, capacity=200, allow_smaller_final_batch=True)
    assert drained(batch) == (list(range(50)), tf.errors.InvalidArgumentError)


def test_several_threads_give_each_slice_once():
    [row] = tf.train.slice_input_producer([np.arange(600).reshape(300, 2)], 1)
    found, _ = drained(tf.train.shuffle_batch([row * 2], 20, 90, 30, num_threads=3))
    assert sorted(found) == (2 * np.arange(600).reshape(300, 2)).tolist()


def test_a_runner_reads_one_record_more_than_its_queue_holds(tmp_path):
    reader, x = numbers(tmp_path, list(map(str, range(100))))
    batch, produced = tf.train.batch([x], 10, capacity=25), reader.num_records_produced()
    with tf.Session() as session:
        session.run(tf.local_variables_initializer())
        tf.train.start_queue_runners(session)
        for wanted in (26, 36, 46):
            while (count := session.run(produced)) < wanted:
                time.sleep(0.001)
            assert count == wanted
            session.run(batch)


def test_sparse_elements_are_batched(tmp_path):
    _, x = numbers(tmp_path, list(map(str, range(100))))
    words = tf.string_split([tf.as_string(x)], "")
    batch = tf.sparse_tensor_to_dense(tf.train.batch([words], 25), "")
    assert [b"".join(row) for [row] in drained(batch)[0]] == [b"%d" % i for i in range(100)]
