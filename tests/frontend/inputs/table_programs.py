"""Programs on mutable tables. They run in TensorFlow 1.15 too."""

import numpy as np


def tables(tf):
    """Each with keys and values to insert."""
    lookup, ids = tf.contrib.lookup, np.array([11, 12, 19, -3, 27, 43, 11, 5])
    words, pairs = np.array([str(i).encode() for i in ids], object), np.stack([ids, ids % 3], 1)
    rows = np.arange(16, dtype=np.float32).reshape(8, 2)
    return [
        (lookup.MutableHashTable(tf.string, tf.int64, -1), words, ids),
        (lookup.MutableHashTable(tf.int64, tf.float32, [0.0, -1.0], name="rows"), ids, rows),
        (lookup.MutableHashTable(tf.int64, tf.string, "?", name="words"), ids, words),
        (tf.lookup.experimental.DenseHashTable(tf.int64, tf.int64, -1, 0, -1, 4), ids, ids * 2),
        (lookup.MutableDenseHashTable(tf.string, tf.float32, [0.0, 1.0], "", "$", 8, name="by_word"), words, rows),
        (lookup.MutableDenseHashTable(tf.int64, tf.int64, -1, [0, 0], [0, 1], 4, name="by_pair"), pairs, ids),
    ]


def contents(tf, session, made):
    found = []
    for table, keys, _ in made:
        values = table.lookup(tf.constant(keys))
        found.append([values.shape.as_list(), repr(session.run(values).tolist()), int(session.run(table.size()))])
    return found


def fill_and_save(tf, prefix):
    with tf.Graph().as_default(), tf.Session() as session:
        made = tables(tf)
        for table, keys, values in made:
            session.run(table.insert(keys[:3], values[:3]))
            session.run(table.insert(keys[3:], values[3:]))
            session.run(table.remove(tf.constant(keys[1:3])))
        tf.train.Saver().save(session, prefix, write_state=False)
        buckets = [repr([x.tolist() for x in session.run(table.export())]) for table, _, _ in made[3:]]
        return [contents(tf, session, made), buckets, [list(entry) for entry in tf.train.list_variables(prefix)]]


def restore(tf, prefix):
    with tf.Graph().as_default(), tf.Session() as session:
        made = tables(tf)
        session.run([table.insert(keys[1:2], values[1:2]) for table, keys, values in made])
        tf.train.Saver().restore(session, prefix)
        return contents(tf, session, made)


def hashed_ids(tf):
    lookup, words = tf.contrib.lookup, ["b", "x", "yy", "zzz"]
    with tf.Graph().as_default(), tf.Session() as session:
        specs = lookup.FastHashSpec, lookup.HasherSpec("legacy", None), lookup.StrongHashSpec((1, 2))
        ids = [lookup.index_table_from_tensor(["a", "b"], 99, -1, spec).lookup(tf.constant(words)) for spec in specs]
        ids.append(lookup.string_to_index(lookup.index_to_string(tf.constant([1, 7], tf.int64), words), words))
        session.run(tf.tables_initializer())
        return [x.tolist() for x in session.run(ids)]
