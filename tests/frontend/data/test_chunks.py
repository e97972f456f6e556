"""Pipelines that move many elements at a time give what they would one at a time.

The other side of each comparison has no programs, and none of its streams is asked for more than one element.
"""

import os
import random
import threading

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.frontend.chunks import costs, programs
from fuseflow.frontend.data import ahead, batches, chunked, functions, interleaving, mapping, shuffling, streams
from fuseflow.frontend.inputs.random_words import random_words

Dataset, experimental = tf.data.Dataset, tf.data.experimental


def plain(x):
    if isinstance(x, np.ndarray | np.generic):
        return x.dtype.str, x.shape, x.tolist()
    if isinstance(x, dict):
        return {key: plain(value) for key, value in x.items()}
    return list(map(plain, x)) if isinstance(x, tuple | list) else x


def attempts(session, element, count):
    def attempt():
        try:
            return plain(session.run(element))
        except tf.errors.OpError as error:
            return type(error).__name__, error.message

    return [attempt() for _ in range(count)]


def outcomes(iterator, element, count, feeds=None):
    with tf.Session() as session:
        session.run(tf.tables_initializer())
        session.run(iterator.initializer, feeds)
        return attempts(session, element, count)


def counted_runs(monkeypatch):
    """The list that gets the size of each chunk that a program runs, or 0 if it fails."""
    sizes, run = [], programs.Program.run

    def counting(self, count, *arguments):
        sizes.append(count if (outcome := run(self, count, *arguments)) else 0)
        return outcome

    monkeypatch.setattr(programs.Program, "run", counting)
    return sizes


def one_at_a_time(patch):
    patch.setattr(functions, "program_for", lambda *arguments: None)
    patch.setattr(shuffling, "DRAWS_AHEAD", 0)
    patch.setattr(mapping, "WORTH_A_THREAD", np.inf)
    for module in (batches, chunked, interleaving, streams):
        patch.setattr(module, "MAX_CHUNK", 1)


def compared(dataset, count, monkeypatch, feeds=None):
    iterator = dataset.make_initializable_iterator()
    element = iterator.get_next()
    found = outcomes(iterator, element, count, feeds)
    with monkeypatch.context() as patch:
        one_at_a_time(patch)
        assert found == outcomes(iterator, element, count, feeds)
    return found


# Chains of transformations. Their few functions are compiled once, and then come from the cache.


def draw(x):
    return (x * 7 + tf.random_uniform([], 0, 7, tf.int64, seed=1)) % 1000


def fail(x):
    with tf.control_dependencies([tf.Assert(tf.not_equal(x % 11, 3), [x])]):
        return x + tf.random_uniform([], 0, 7, tf.int64, seed=2)


def inner(x):
    return Dataset.range(x % 4).map(draw)


STEPS = [
    lambda d, r: d.map(draw, r.choice([None, 1, 3])),
    lambda d, r: d.map(fail, r.choice([None, 3])),
    lambda d, r: d.filter(lambda x: x % 3 > 0),
    lambda d, r: d.shuffle(r.randint(1, 20), 1, r.random() < 0.7),
    lambda d, r: d.repeat(r.randint(1, 3)),
    lambda d, r: d.take(r.randint(0, 25)),
    lambda d, r: d.take(r.randint(1, 9)).repeat(3),
    lambda d, r: d.skip(r.randint(0, 9)),
    lambda d, r: d.shard(3, r.randint(0, 2)),
    lambda d, r: d.cache(),
    lambda d, r: d.batch(r.randint(1, 6), r.random() < 0.5).unbatch(),
    lambda d, r: d.apply(experimental.map_and_batch(fail, r.randint(1, 6))).unbatch(),
    lambda d, r: d.apply(experimental.ignore_errors()),
    lambda d, r: d.concatenate(d.take(4)),
    lambda d, r: Dataset.zip((d, d.skip(2))).map(tf.add),
    lambda d, r: d.interleave(inner, r.randint(1, 3), r.randint(1, 3), r.choice([None, 2])),
    lambda d, r: d.interleave(lambda x: Dataset.range(x % 9), r.randint(1, 4), r.randint(1, 3), 2),
    lambda d, r: d.apply(experimental.group_by_window(lambda x: x % 2, lambda _, window: window, 3)),
]


def chain(seed):
    choices = random.Random(seed)
    dataset = Dataset.range(40) if seed % 3 else Dataset.from_tensor_slices(np.arange(30, dtype=np.int64))
    for step in choices.choices(STEPS, k=choices.randint(2, 5)):
        dataset = step(dataset, choices)
    return dataset.batch(choices.randint(1, 9))


SEEDS = range(*map(int, os.environ.get("FUSEFLOW_TEST_SEEDS", "0:50").split(":")))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_chain_gives_the_same_values_errors_and_random_numbers(seed, monkeypatch):
    if seed % 2:  # so that threads take part, however quick the functions are
        monkeypatch.setattr(mapping, "WORTH_A_THREAD", 0)
        monkeypatch.setattr(interleaving, "WORTH_A_THREAD", 0)
    compared(chain(seed), 30, monkeypatch)


def restored(dataset, before, after):
    """What follows so many requests, and what follows a restore of the place after them."""
    iterator = dataset.make_initializable_iterator()
    element, saveable = iterator.get_next(), experimental.make_saveable_from_iterator(iterator)
    with tf.Session() as session:
        session.run(iterator.initializer)
        attempts(session, element, before)
        state = session.run(saveable.specs[0].tensor)
        wanted = attempts(session, element, after)
        session.run(saveable.restore([tf.constant(state)], None))
        return wanted, attempts(session, element, after)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_restored_chain_goes_on_from_its_place(seed):
    wanted, found = restored(chain(seed).prefetch(seed % 2).repeat(2), seed % 7, 12)
    assert found == wanted


def test_restoring_does_not_compute_the_last_maps_again(monkeypatch):
    sizes = counted_runs(monkeypatch)
    dataset = Dataset.range(50).shuffle(9, 1).repeat().map(draw, 1).skip(3).batch(500)
    monkeypatch.setattr(costs, "PIECE_SECONDS", 0)
    wanted, found = restored(dataset, 8, 1)
    assert found == wanted and sum(sizes) == 3 + 10 * 500


def test_shuffling_follows_the_plain_algorithm_whatever_the_elements_are():
    def elements():
        for i in range(300):
            yield i, np.full(3 if i < 100 else i % 5, i), b"%d" % i

    def expected(words):
        waiting, source = [], elements()
        for word in words:
            waiting += [element for _, element in zip(range(17 - len(waiting)), source)]
            if not waiting:
                return
            chosen = word % len(waiting)
            waiting[0], waiting[chosen] = waiting[chosen], waiting[0]
            yield waiting.pop(0)

    source = Dataset.from_generator(elements, (tf.int64, tf.int64, tf.string), ([], [None], []))
    dataset = source.map(lambda i, row, text: (i, row + 0, text)).shuffle(17, 5, False).padded_batch(300, ([], [4], []))
    found = tf.Session().run(dataset.make_one_shot_iterator().get_next())
    wanted = list(expected(random_words(*tf.random.get_seed(5))))
    assert found[0].tolist() == [i for i, _, _ in wanted]
    assert found[1].tolist() == [[*row, *[0] * (4 - len(row))] for _, row, _ in wanted]
    assert found[2].tolist() == [text for _, _, text in wanted]


# Functions


def example(i):
    lists = {
        "x": {"float_list": {"value": [i, i / 2]}},
        "ids": {"int64_list": {"value": range(i % 4 * 2)}},
        "words": {"bytes_list": {"value": [b"w%d" % j for j in range(i % 3)]}},
        "raw": {"bytes_list": {"value": [bytes(range(i, i + 12))]}},
    }
    return tf.train.Example(features={"feature": lists}).SerializeToString()


def parsed(record):
    features = {
        "x": tf.FixedLenFeature([2], tf.float32),
        "absent": tf.FixedLenFeature([], tf.int64, 7),
        "ids": tf.FixedLenSequenceFeature([2], tf.int64, allow_missing=True),
        "words": tf.VarLenFeature(tf.string),
        "raw": tf.FixedLenFeature([], tf.string),
    }
    return tf.parse_single_example(record, features)


def decoded(record):
    image = tf.reshape(tf.decode_raw(parsed(record)["raw"], tf.uint8), [3, 4, 1])
    return tf.image.random_flip_left_right(tf.random_crop(tf.to_float(image), [2, 2, 1], seed=1), seed=2)


def numbered(line):
    table = tf.contrib.lookup.index_table_from_tensor(["a", "b", "<s>"], default_value=-1)
    ids = tf.concat([[table.lookup(tf.constant("<s>"))], table.lookup(tf.string_split([line]).values)[:3]], 0)
    return ids, tf.size(ids)


def small_jpegs():
    with tf.Graph().as_default():
        pixels = tf.placeholder(tf.uint8, [None, None, 3])
        encoded, session = tf.image.encode_jpeg(pixels), tf.Session()
        return [session.run(encoded, {pixels: np.full((4 + i % 5, 9 - i % 3, 3), 9 * i)}) for i in range(12)]


def examples():
    return [example(i) for i in range(12)]


def lines():
    return ["a b", "", "c a b b a", " b ", "a"] * 3


def numbers():
    return np.arange(12)


FUNCTIONS = {
    "examples": (examples, parsed),
    "raw bytes and draws": (examples, decoded),
    "csv": (lambda: [f"{i},,w{i}" for i in range(12)], lambda x: tuple(tf.decode_csv(x, [[0], [1.5], [""]]))),
    "words": (lines, numbered),
    "pieces": (lines, lambda x: tf.strings.split([x, "p q"])),
    "text": (lines, lambda x: tf.strings.length(tf.string_join(["<", tf.substr(tf.strings.upper(x), 0, 2)]))),
    "hashes": (lines, lambda x: tf.string_to_hash_bucket_fast(tf.strings.split([x]).values + "!", 9)),
    "images": (small_jpegs, lambda x: tf.image.resize_images(tf.image.decode_jpeg(x, 3), [3, 2])),
    "sizes from data": (numbers, lambda i: tf.boolean_mask(tf.range(i * 9), tf.range(i * 9) % 3 > 0)),
    "draws of many sizes": (numbers, lambda i: tf.random_uniform([i], 0, 9, tf.int32, seed=1)),
    "a loop": (numbers, lambda i: tf.while_loop(lambda n: n < 40, lambda n: 2 * n + 1, [i])),
    "a branch": (numbers, lambda i: tf.cond(i % 2 > 0, lambda: tf.as_string([i]), lambda: tf.fill([i], "even"))),
    "comparisons": (lines, lambda x: (tf.equal(x, "a"), tf.not_equal(tf.string_split([x]).values, x))),
    "constants": (numbers, lambda i: (tf.zeros([30, 30]), tf.constant("same"), tf.gather(list("abcdefghijkl"), i))),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_program_gives_what_the_ordinary_step_does(name, monkeypatch):
    (make, function), sizes = FUNCTIONS[name], counted_runs(monkeypatch)
    found = compared(Dataset.from_tensor_slices(make()).map(function).shuffle(9, 1), 13, monkeypatch)
    assert "Error" not in str(found[:12])
    assert max(sizes) > 1 and min(sizes) > 0


def test_sparse_features_are_batched(monkeypatch):
    dataset = Dataset.from_tensor_slices(examples()).map(lambda x: parsed(x)["words"]).shuffle(5, 1).batch(5)
    compared(dataset, 4, monkeypatch)


def test_a_bad_record_fails_in_its_place_with_its_own_message(monkeypatch):
    records = [*examples()[:5], b"\xff", *examples()]
    found = compared(Dataset.from_tensor_slices(records).map(lambda x: parsed(x)["x"]).batch(4), 5, monkeypatch)
    assert found[1][0] == "InvalidArgumentError" and found[2][2] == [[i, i / 2] for i in range(2, 6)]


def test_a_captured_tensor_may_have_any_size(monkeypatch):
    rows = tf.placeholder(tf.int64, [None])
    dataset = Dataset.range(1, 6).flat_map(lambda n: (lambda row: Dataset.range(n).map(lambda i: row[i:]))(rows[:n]))
    found = compared(dataset.padded_batch(4, [None]), 5, monkeypatch, {rows: [5, 6, 7, 8, 9]})
    assert found[0][2] == [[5, 0, 0], [5, 6, 0], [6, 0, 0], [5, 6, 7]]


def test_a_captured_tensor_that_is_too_short_is_not_read(monkeypatch):
    row = tf.placeholder(tf.int64, [None])
    found = compared(Dataset.range(3).map(lambda i: i + 2 * row[2**30]), 1, monkeypatch, {row: [1, 2]})
    assert found[0][0] == "InvalidArgumentError"


def test_the_bits_of_an_element_do_not_depend_on_its_chunk():
    rows = np.random.RandomState(0).standard_normal((40, 300)).astype(np.float32)
    dataset = Dataset.from_tensor_slices(rows).map(lambda x: tf.reduce_sum(tf.tanh(x)))
    whole, single = (x.make_one_shot_iterator().get_next() for x in (dataset.batch(40), dataset))
    with tf.Session() as session:
        assert session.run(whole).tolist() == [session.run(single) for _ in rows]


def test_a_generator_is_asked_for_no_element_early():
    asked = []

    def counted():
        for i in range(99):
            asked.append(i)
            yield i

    source = Dataset.from_generator(counted, tf.int64, [])
    batch = source.map(draw).filter(lambda x: x >= 0).shuffle(4).batch(5).make_one_shot_iterator().get_next()
    with tf.Session() as session:
        assert [(session.run(batch), len(asked))[1] for _ in range(3)] == [8, 13, 18]


def test_a_table_that_is_filled_late_fails_only_the_elements_before():
    table = tf.contrib.lookup.index_table_from_tensor(["a", "b"])
    iterator = Dataset.from_tensor_slices(["a", "b"] * 9).map(table.lookup).make_initializable_iterator()
    element = iterator.get_next()
    with tf.Session() as session:
        session.run(iterator.initializer)
        with pytest.raises(tf.errors.FailedPreconditionError):
            session.run(element)
        session.run(tf.tables_initializer())
        assert [session.run(element) for _ in range(3)] == [1, 0, 1]


@pytest.mark.parametrize("kind", ["map", "interleave"])
def test_parallel_calls_overlap(kind, monkeypatch):
    monkeypatch.setattr(mapping, "WORTH_A_THREAD", 0)
    monkeypatch.setattr(interleaving, "WORTH_A_THREAD", 0)
    meeting = threading.Barrier(2, timeout=60)

    def meet(i):
        if i in (4, 5):
            meeting.wait()
        return i

    def call(i):
        return tf.reshape(tf.py_func(meet, [i], tf.int64), [])

    if kind == "map":
        dataset = Dataset.range(8).map(call, 2)
    else:
        dataset = Dataset.range(2).interleave(lambda first: Dataset.range(first, 8, 2).map(call), 2, 1, 2)
    assert tf.Session().run(dataset.batch(8).make_one_shot_iterator().get_next()).tolist() == list(range(8))


def test_seeded_ops_have_the_streams_that_tensorflow_gives_them():
    """The numbers are TensorFlow 1.15's."""
    stream = [935, 985, 175, 238, 922, 900]

    def drawn(count):
        return Dataset.range(count).map(lambda _: tf.random_uniform([], 0, 1000, tf.int64, seed=3))

    def first_six(dataset):
        return dataset.batch(6).make_one_shot_iterator().get_next()

    six = drawn(6)
    nested = Dataset.range(3).flat_map(lambda _: drawn(2)), Dataset.range(3).interleave(lambda _: drawn(3), 2)
    batches = [*map(first_six, [*nested, six.take(2).repeat(), six, six]), *first_six(Dataset.zip((six, six)))]
    assert [x.tolist() for x in tf.Session().run(batches)] == [stream] * 7


def test_a_prefetch_without_effects_starts_its_thread_once_its_reader_has_other_work(monkeypatch):
    started, start = [], ahead.Prefetched.start
    monkeypatch.setattr(ahead.Prefetched, "start", lambda self: started.append(1) or start(self))
    monkeypatch.setattr(ahead, "WORTH_A_THREAD", np.inf)
    monkeypatch.setattr(ahead, "MIN_AWAY_SHARE", 0)
    batch = Dataset.range(24).batch(2).prefetch(1).make_one_shot_iterator().get_next()
    with tf.Session() as session:
        found = [session.run(batch) for _ in range(6)]
        assert not started
        monkeypatch.setattr(ahead, "WORTH_A_THREAD", 0)
        found += [session.run(batch) for _ in range(6)]
    assert started and np.concatenate(found).tolist() == list(range(24))


def test_large_elements_are_batched_whatever_their_chunks_are():
    rows = Dataset.range(11).map(lambda i: tf.fill([3000], i))
    longer = Dataset.range(1).map(lambda i: tf.fill([3001], i))
    batch = rows.concatenate(longer).concatenate(rows).batch(9).make_one_shot_iterator().get_next()
    with tf.Session() as session:
        assert np.array_equal(session.run(batch), np.arange(9)[:, None] + np.zeros(3000))
        with pytest.raises(tf.errors.InvalidArgumentError, match=r"different shapes: \[3000\] and \[3001\]"):
            session.run(batch)
        assert np.array_equal(session.run(batch), np.arange(6, 11)[:, None] + np.zeros(3000))


def test_changing_a_fetched_batch_changes_no_later_one():
    batch = Dataset.range(4).batch(4).cache().repeat().prefetch(1).make_one_shot_iterator().get_next()
    with tf.Session() as session:
        for _ in range(3):
            assert (found := session.run(batch)).tolist() == [0, 1, 2, 3]
            found[:] = 9
