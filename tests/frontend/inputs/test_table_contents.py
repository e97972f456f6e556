"""Tables hold what a dictionary would, through growth, removal and the sweeping of removed keys."""

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.frontend.inputs import mutable_table_ops


def as_keys(numbers, dtype, width):
    rows = np.stack([numbers % 7, numbers // 7], -1) if width else numbers << 40
    return rows.astype(bytes).astype(object) if dtype == tf.string else rows


@pytest.mark.parametrize(
    ("is_dense", "dtype", "width"),
    [(False, tf.int64, 0), (False, tf.string, 0), (True, tf.int64, 0), (True, tf.int64, 2), (True, tf.string, 2)],
)
def test_a_mutable_table_follows_a_dictionary(monkeypatch, is_dense, dtype, width):
    monkeypatch.setattr(mutable_table_ops, "MIN_SWEPT_KEYS", 8)
    if is_dense:
        marks = as_keys(np.array([1000, 1001]), dtype, width).tolist()
        table = tf.contrib.lookup.MutableDenseHashTable(dtype, tf.int64, [-1, -1], *marks, initial_num_buckets=4)
    else:
        table = tf.contrib.lookup.MutableHashTable(dtype, tf.int64, [-1, -1])
    keys, values = tf.placeholder(dtype, [None, 2] if width else [None]), tf.placeholder(tf.int64, [None, 2])
    insert, remove, state = table.insert(keys, values), table.remove(keys), [table.lookup(keys), table.size()]
    reload = table.saveable.restore(table.export(), None)
    random, model, session, every = np.random.default_rng(0), {}, tf.Session(), np.arange(200)
    for turn in range(120):
        numbers = random.integers(200, size=random.integers(60))
        feeds = {keys: as_keys(numbers, dtype, width), values: random.integers(99, size=(len(numbers), 2))}
        if removes := random.random() < (0.9 if turn // 20 % 2 else 0.2):
            model = {key: value for key, value in model.items() if key not in numbers}
        else:
            model.update(zip(numbers.tolist(), feeds[values].tolist()))
        session.run(remove if removes else insert, feeds)
        if turn % 17 == 0:
            session.run(reload)
        found, size = session.run(state, {keys: as_keys(every, dtype, width)})
        assert (found.tolist(), size) == ([model.get(key, [-1, -1]) for key in every], len(model))


def static(keys, values):
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, values), -1)


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_a_static_table_finds_its_keys_and_no_others(dtype):
    keys, asked = np.arange(-9000, 9000, 7, dtype), np.arange(-9100, 9100, dtype=dtype).reshape(2, -1)
    table, session = static(np.tile(keys, 2), np.tile(keys * 2, 2)), tf.Session()
    session.run([table.initializer, table.initializer])
    session.run(table.initializer)
    np.testing.assert_equal(session.run(table.lookup(asked)), np.where(np.isin(asked, keys), asked * 2, -1))
    assert session.run(table.size()) == len(keys)


def test_a_key_has_one_value():
    with pytest.raises(tf.errors.FailedPreconditionError, match="Key 5 has 1 and 3"):
        tf.Session().run(static([5, 6, 5], [1, 2, 3]).initializer)
