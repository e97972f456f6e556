import numpy as np
import pytest

import fuseflow as tf

Dataset = tf.data.Dataset


def saver_of(iterator):
    tf.add_to_collection(tf.GraphKeys.SAVEABLE_OBJECTS, tf.data.experimental.make_saveable_from_iterator(iterator))
    return tf.train.Saver()


def attempts(session, element, count):
    def attempt():
        try:
            return session.run(element).tolist()
        except tf.errors.OpError as error:
            return type(error).__name__

    return [attempt() for _ in range(count)]


def build():
    size = tf.placeholder(tf.int64, [], "size")
    noisy = Dataset.range(size).shuffle(8).map(lambda x: x * 10 + tf.random_uniform([], 0, 10, tf.int64, seed=1))
    checked = noisy.map(lambda x: tf.cast(tf.check_numerics(1 / tf.cast(x // 10, tf.float32), "") * 0, tf.int64) + x)
    iterator = checked.repeat(3).batch(2).prefetch(2).make_initializable_iterator()
    return iterator, iterator.get_next("x"), saver_of(iterator)


@pytest.mark.parametrize("taken", [0, 9, 20])
def test_another_graph_goes_on_from_the_saved_place(tmp_path, taken):
    iterator, element, saver = build()
    with tf.Session() as session:
        session.run(iterator.initializer, {"size:0": 11})
        attempts(session, element, taken)
        saver.save(session, str(tmp_path / "earlier"))
        path = saver.save(session, str(tmp_path / "saved"))
        expected = attempts(session, element, 20)
    assert expected[-1] == "OutOfRangeError"
    with tf.Graph().as_default(), tf.Session() as session:
        _, element, saver = build()
        saver.restore(session, path)
        saver.restore(session, saver.save(session, str(tmp_path / "again")))
        assert attempts(session, element, 20) == expected
    with tf.Graph().as_default(), tf.Session() as session:
        tf.train.import_meta_graph(path + ".meta").restore(session, path)
        assert attempts(session, "x:0", 20) == expected


def test_the_dataset_that_an_iterator_was_on_is_restored(tmp_path):
    iterator = tf.data.Iterator.from_structure(tf.int64, [])
    starts = [iterator.make_initializer(Dataset.range(first, 99)) for first in (0, 50)]
    element, saver = iterator.get_next(), saver_of(iterator)
    with tf.Session() as session:
        session.run(starts[1])
        session.run(element)
        path = saver.save(session, str(tmp_path / "saved"))
        session.run(starts[0])
        saver.restore(session, path)
        assert session.run(element) == 51
    with tf.Graph().as_default(), pytest.raises(tf.errors.InvalidArgumentError, match="this pipeline"):
        saver_of(Dataset.range(9).batch(2).make_initializable_iterator()).restore(tf.Session(), path)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Dataset.from_generator(lambda: [1], tf.int64),
        lambda: Dataset.range(3).map(lambda x: tf.random_uniform([])),
        lambda: Dataset.range(3).map(lambda x: tf.py_func(np.negative, [x], tf.int64)),
        lambda: Dataset.range(3).flat_map(lambda x: Dataset.range(x).shuffle(3)),
        lambda: Dataset.range(3).map(lambda x, other=Dataset.range(9).make_one_shot_iterator(): other.get_next()),  # noqa: B008
    ],
)
def test_a_pipeline_with_state_is_refused(tmp_path, make):
    saver = saver_of(make().make_one_shot_iterator())
    with pytest.raises(tf.errors.FailedPreconditionError, match="has state"):
        saver.save(tf.Session(), str(tmp_path / "saved"))


def test_an_iterator_can_be_part_of_a_checkpoint_of_objects(tmp_path):
    iterator = Dataset.range(9).make_one_shot_iterator()
    element, checkpoint = iterator.get_next(), tf.train.Checkpoint(iterator=iterator)
    with tf.Session() as session:
        session.run(element)
        path = checkpoint.save(str(tmp_path / "saved"))
        session.run(element)
        checkpoint.restore(path).assert_consumed().run_restore_ops()
        assert session.run(element) == 1
