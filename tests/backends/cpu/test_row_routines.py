"""Sorting, hashing and the other row routines, with every buffer fenced, on inputs that reach each of their paths."""

import numpy as np
import pytest
from generated.fences import Fences

import fuseflow as tf
from fuseflow.backends.cpu import executable

LENGTHS = [1, 2, 31, 32, 33, 64, 65, 700, 20000]


@pytest.fixture
def fences(monkeypatch):
    executable.pool_of(2)  # its memory outlives the test
    monkeypatch.setattr(executable, "temporary_bytes", (found := Fences(at_end=True)).bytes)
    yield found
    found.check()


def patterns(length, dtype):
    """Rows of each kind that a sort or a hash table treats in a way of its own."""
    random, limits = np.random.default_rng(length), np.iinfo(dtype)
    wide = random.integers(limits.min, limits.max, length, dtype, endpoint=True)
    few, cut = random.integers(-3, 4, length), length // 3
    rows = [
        wide,
        few,
        np.zeros(length),
        np.sort(wide),
        np.sort(wide)[::-1],
        np.concatenate([np.sort(few[:cut]), np.sort(few[cut:])]),
        wide >> random.integers(0, limits.bits, length),  # each level of buckets splits off only a few
        random.choice(np.array([limits.min, -1, 0, limits.max], dtype), length),
        np.arange(length) << (limits.bits - 16),
    ]
    return np.array([row.astype(dtype) for row in rows])


def session():
    return tf.Session(config=tf.ConfigProto(intra_op_parallelism_threads=2))


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_the_greatest_keys_come_in_order_and_ties_keep_theirs(fences, dtype):
    x, k = tf.placeholder(dtype, [None, None]), tf.placeholder(tf.int32, [])
    found, running = tf.nn.top_k(x, k).indices, session()
    for length in LENGTHS:
        rows = fences.copy(patterns(length, dtype))
        order = np.argsort(~rows, kind="stable")
        for count in {min(count, length) for count in (0, 1, 5, 16, 17, 40, length // 16, length // 2, length)}:
            np.testing.assert_array_equal(running.run(found, {x: rows, k: count}), order[:, :count])


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_keys_are_numbered_as_they_first_occur(fences, dtype):
    x = tf.placeholder(dtype, [None])
    found, running = tf.unique(x), session()
    for length in [0, *LENGTHS]:
        for row in patterns(length, dtype):
            numbers = {}
            wanted = [numbers.setdefault(key, len(numbers)) for key in row.tolist()]
            distinct, places = running.run(found, {x: fences.copy(row)})
            assert (distinct.tolist(), places.tolist()) == (list(numbers), wanted)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_zeros_are_one_key_and_each_nan_is_its_own(dtype):
    x = tf.placeholder(dtype, [None])
    distinct, places = session().run(tf.unique(x), {x: [-0.0, np.nan, 0, np.inf, np.nan, -np.inf, np.inf]})
    assert distinct.tobytes() == np.array([-0.0, np.nan, np.inf, np.nan, -np.inf], dtype).tobytes()
    assert places.tolist() == [0, 1, 0, 2, 3, 4, 2]


def test_the_positions_of_a_mask(fences):
    x = tf.placeholder(tf.bool, [None])
    found, running = tf.where(x), session()
    for length in [0, *LENGTHS]:
        for share in 0, 0.02, 0.5, 1:
            mask = fences.copy(np.random.default_rng(length).random(length) < share)
            np.testing.assert_array_equal(running.run(found, {x: mask}), np.argwhere(mask))


def test_many_partitions_keep_their_order():
    parts = np.random.default_rng(0).choice(np.int32([0, 1, 3, 4, 5, 8]), 900)
    x = tf.placeholder(tf.int32, [None])
    found = session().run(tf.dynamic_partition(tf.range(tf.size(x)), x, 10), {x: parts})
    assert [part.tolist() for part in found] == [np.flatnonzero(parts == i).tolist() for i in range(10)]


@pytest.mark.parametrize("largest", [9, 2**21 - 1, 2**21, 2**62])
def test_positions_are_ordered_whether_or_not_they_fit_in_one_key(largest):
    indices = np.random.default_rng(0).choice([0, 1, 5, largest], (200, 3))
    x = tf.placeholder(tf.int64, [None, 3])
    found = tf.sparse_reorder(tf.SparseTensor(x, tf.range(200), [largest + 1] * 3)).values
    np.testing.assert_array_equal(session().run(found, {x: indices}), np.lexsort(indices.T[::-1]))


@pytest.mark.parametrize("backend", ["interpreter", "cuda-emulator"])
def test_every_back_end_gives_the_same(backend, monkeypatch):
    x, given = tf.placeholder(tf.float32, [300]), np.random.default_rng(0).integers(-40, 40, 300)
    found = [*tf.unique_with_counts(x), tf.where(x > 3), tf.random_shuffle(x, seed=1), tf.argsort(x)]
    wanted = session().run(found, {x: given})
    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    np.testing.assert_equal(session().run(found, {x: given}), wanted)
