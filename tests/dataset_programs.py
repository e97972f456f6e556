"""Input pipelines that fuseflow and TensorFlow 1.15 both build, save and restore.

Each program gives a dataset, and may use `n`, a placeholder that is fed 3, or gives the tensors of its own iterator.
"""

import contextlib
import os
import sqlite3

import numpy as np


def fed_slices(tf, n):
    rows = {"x": tf.reshape(tf.range(n * 2), [-1, 2]), "name": tf.as_string(tf.range(n))}
    return tf.data.Dataset.from_tensor_slices(rows).repeat(2).batch(4).prefetch(1)


def order_and_number(tf, n):
    make = tf.data.Dataset
    numbers = make.range(2, 30, n).skip(1).shard(2, 1).concatenate(make.from_tensors(n)).cache()
    return make.zip((numbers.enumerate(5), numbers.repeat().skip(1))).take(4)


def shuffles(tf, n):
    six = tf.data.Dataset.range(6)
    orders = six.shuffle(4, 1).repeat(2), six.shuffle(4, n).take(6).repeat(2), six.shuffle(9, 2, False).repeat(2)
    return tf.data.Dataset.zip(orders).batch(6, True)


def captures(tf, n):
    weight = tf.get_variable("weight", initializer=np.int64(10), use_resource=True)
    table = tf.contrib.lookup.index_to_string_table_from_tensor(["zero", "one"])
    return tf.data.Dataset.range(5).filter(lambda x: x < n).map(lambda x: (x * weight + n, table.lookup(x), n, x), 2)


def control_flow(tf, n):
    def collatz(x):
        def step(x, count):
            return tf.cond(tf.equal(x % 2, 0), lambda: x // 2, lambda: n * x + 1), count + 1

        return tf.while_loop(lambda x, count: x > 1, step, (x, 0))[1], tf.nn.top_k(tf.stack([x, n])).indices

    return tf.data.Dataset.range(1, 8).map(collatz)


def random_numbers(tf, n):
    return tf.data.Dataset.range(4).map(lambda x: tf.random_uniform([2], 0, 99, tf.int32, seed=5))


def checks(tf, n):
    def checked(x):
        tf.Assert(tf.not_equal(x, n), [x])
        return x

    return tf.data.Dataset.range(5).map(checked).apply(tf.data.experimental.ignore_errors())


def padding(tf, n):
    rows = tf.data.Dataset.range(5).map(lambda x: (tf.range(x), x))
    return rows.padded_batch(n, ([None], []), (-n, n)).apply(tf.data.experimental.unbatch())


def nested(tf, n):
    make = tf.data.Dataset
    runs = make.range(4).interleave(lambda x: make.range(x).map(lambda y: 10 * x + y + n), 2, 2)
    return runs.window(3, 2).flat_map(lambda window: make.range(2).flat_map(lambda i: window.batch(i + 2)))


def listed_datasets(tf, n):
    make = tf.data.Dataset
    return make.from_tensor_slices([make.range(n), make.range(7, 9)]).flat_map(lambda part: part)


def experimental(tf, n):
    more = tf.data.experimental
    sums = more.Counter(1).take(7).apply(more.scan(n, lambda total, x: (total + x, tf.range(total % 5))))
    buckets = sums.apply(more.bucket_by_sequence_length(tf.size, [2], [2, 3]))
    rows = buckets.apply(more.parallel_interleave(tf.data.Dataset.from_tensor_slices, 2))
    return rows.apply(more.map_and_batch(tf.reduce_sum, 2)).apply(more.shuffle_and_repeat(3, 2, 4))


def reductions(tf, n):
    make = tf.data.Dataset

    def sums(x):
        total, count = make.range(x).reduce((n, 0), lambda state, y: (state[0] + y, state[1] + 1))
        return count, total, tf.data.experimental.get_single_element(make.from_tensors(x))

    return make.range(make.range(n).reduce(n, tf.add)).map(sums)


def sparse(tf, n):
    whole = tf.SparseTensor([[0, 1], [2, 0], [2, 2]], [1.5, 2.5, 3.5], [3, 3])
    rows = tf.data.Dataset.from_tensor_slices((whole, [7, 8, 9])).batch(2).apply(tf.data.experimental.unbatch())
    doubled = rows.map(lambda x, y: (y, tf.SparseTensor(x.indices, x.values * 2, x.dense_shape), -y))
    return doubled.batch(2)


def files(tf, n):
    with open("lines", "w") as lines:
        lines.write("ab\ncd\nef\n")
    with tf.python_io.TFRecordWriter("records", "GZIP") as writer:
        for i in range(3):
            feature = {"ids": tf.train.Feature(int64_list=tf.train.Int64List(value=range(i)))}
            writer.write(tf.train.Example(features=tf.train.Features(feature=feature)).SerializeToString())
    records = tf.data.TFRecordDataset(["records"] * 2, "GZIP", num_parallel_reads=2)
    parsed = records.map(lambda x: tf.parse_single_example(x, {"ids": tf.VarLenFeature(tf.int64)}))
    text = tf.data.TextLineDataset(tf.data.Dataset.list_files("line*"))
    return tf.data.Dataset.zip((parsed.batch(2), text, tf.data.FixedLengthRecordDataset("lines", 2, 1, 2)))


def selections(tf, n):
    more, make = tf.data.experimental, tf.data.Dataset
    numbers = more.RandomDataset(n).map(lambda x: x % 20).apply(more.unique()).take(9)
    parts = [make.range(100).apply(more.take_while(lambda x: x < n)), numbers, make.range(0)]
    return more.choose_from_datasets(parts, make.range(3).repeat())


def samples(tf, n):
    more, make = tf.data.experimental, tf.data.Dataset
    parts = [make.range(5), make.range(10, 20), make.range(20, 26)]
    weights = make.range(1, 99).map(lambda i: tf.stack([1.0, tf.cast(i, tf.float32), 4.0]))
    return make.zip(tuple(more.sample_from_datasets(parts, each, 7) for each in (None, [0.2, 0.7, 0.1], weights)))


def resamples(tf, n):
    def resampled(*shares):
        balance = tf.data.experimental.rejection_resample(lambda x: tf.cast(x % 4 // n, tf.int32), *shares, seed=3)
        return tf.data.Dataset.range(200).apply(balance)

    variants = ([0.5, 0.5], None), ([0.4, 0.6], [0.75, 0.25]), ([0.0, 1.0], [0.75, 0.25]), ([0.5, 0.5], [0.5, 0.5])
    return tf.data.Dataset.zip(tuple(resampled(*shares) for shares in variants)).batch(25)


def reducers(tf, n):
    more = tf.data.experimental
    gather = more.Reducer(
        lambda key: ([key], n), lambda state, x: (tf.concat([state[0], [x]], 0), state[1] + x), lambda *state: state
    )
    groups = tf.data.Dataset.range(7).apply(more.group_by_reducer(lambda x: 2 - x % n, gather))
    sums = tf.data.Dataset.range(9).window(3).map(lambda window: window.reduce(n, tf.add))
    return tf.data.Dataset.zip((groups, sums))


def sparse_batches(tf, n):
    blocks = tf.data.Dataset.range(5).map(lambda x: tf.fill([x % n, 2], x))
    whole = tf.SparseTensor([[0, 1], [2, 0], [2, 2]], [1.5, 2.5, 3.5], [3, 3])
    return tf.data.Dataset.zip(
        (
            blocks.apply(tf.data.experimental.dense_to_sparse_batch(2, [None, 4])),
            tf.data.Dataset.from_sparse_tensor_slices(whole),
            tf.data.Dataset.range(11).apply(tf.contrib.data.sliding_window_batch(n, window_shift=2, window_stride=2)),
        )
    )


def counts(tf, n):
    more, make = tf.data.experimental, tf.data.Dataset
    five, endless, unknown = make.range(5), make.range(2).repeat(), make.range(5).filter(lambda x: x > 1)
    datasets = [make.range(9, 0, -2), make.from_tensors(1), make.from_tensor_slices([1, 2]), more.Counter()]
    for each in (five, endless, unknown, make.range(0)):
        datasets += [each.batch(2), each.batch(2, True), each.padded_batch(4, []), each.cache(), each.prefetch(1)]
        datasets += [each.repeat(), each.repeat(0), each.repeat(3), each.skip(2), each.take(2), each.shard(2, 1)]
        datasets += [each.shuffle(2).repeat(2), each.map(tf.negative), each.window(2), each.window(2, 2, 1, True)]
        datasets += [each.enumerate(), each.concatenate(five), endless.concatenate(each), make.zip((each, endless))]
    return make.from_tensor_slices(tf.stack([more.cardinality(x) for x in datasets])).batch(23)


def tables(tf, n):
    more = tf.data.experimental
    with open("table.csv", "wb") as file:
        file.write(b'id,big,x,name\r\n1,2,0.5,"a,""b""\nc"\n2,5000000000,?,\n3,,1e3,z\n4,1,2,"?"')
    with contextlib.closing(sqlite3.connect("table.db")) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS t AS VALUES (300, 'a', 1.5), (NULL, 7, '2.5x'), ('-2', NULL, 3)")
    rows = more.CsvDataset("table.csv", [tf.int32, [-1.0], "none"], None, 4, True, na_value="?", select_cols=[0, 2, 3])
    batches = more.make_csv_dataset("table.csv", 3, label_name="x", na_value="?", shuffle_seed=1)
    chosen = more.make_csv_dataset("t*.csv", 1, select_columns=["name", 0], num_epochs=1, shuffle=False)
    query = more.SqlDataset("sqlite", "table.db", "SELECT * FROM t", (tf.int8, tf.string, tf.float64))
    return tf.data.Dataset.zip((rows, batches, chosen, query))


def examples(tf, n):
    with tf.python_io.TFRecordWriter("examples") as writer:
        for i in range(5):
            lists = {"ids": range(i), "label": [i], "more": [i] * (i % 2)}
            feature = {key: tf.train.Feature(int64_list=tf.train.Int64List(value=x)) for key, x in lists.items() if x}
            writer.write(tf.train.Example(features=tf.train.Features(feature=feature)).SerializeToString())
    features = {
        "more": tf.VarLenFeature(tf.int64),
        "label": tf.FixedLenFeature([], tf.int64),
        "ids": tf.FixedLenSequenceFeature([], tf.int64, True, -1),
        "absent": tf.FixedLenFeature([2], tf.float32, [0.5, 1.5]),
    }
    more = tf.data.experimental
    batches = more.make_batched_features_dataset("examples", 2, features, label_key="label", shuffle_seed=2)
    return tf.data.Dataset.zip(
        (batches, tf.data.TFRecordDataset("examples").batch(2).apply(more.parse_example_dataset(features)))
    )


def with_options(tf, n):
    more, options = tf.data.experimental, tf.data.Options()
    options.experimental_deterministic = True
    options.experimental_stats.aggregator = more.StatsAggregator()
    measured = tf.data.Dataset.range(5).apply(more.latency_stats("time")).apply(more.bytes_produced_stats("size"))
    return measured.shuffle(5, 1).with_options(options).repeat(2).apply(more.copy_to_device("/cpu:0")).prefetch(1)


def optionals(tf, n):
    more = tf.data.experimental
    pairs = tf.data.Dataset.range(2).map(lambda x: (x, [x, x])).make_one_shot_iterator()
    taken, made = more.get_next_as_optional(pairs), more.Optional.from_value({"a": [1.5]})
    none = more.Optional.none_from_structure(tf.TensorSpec([], tf.int32))
    total = tf.cond(taken.has_value(), lambda: tf.reduce_sum(taken.get_value()[1]), lambda: np.int64(-1))
    step = tf.data.Dataset.range(4).make_one_shot_iterator().get_next()
    return step, total, made.has_value(), made.get_value(), none.has_value()


def one_shot(tf, n):
    offset = tf.constant(2) * 5
    rows = tf.data.Dataset.from_tensor_slices([[1, 2], [3, 4], [5, 6]]).map(lambda x: x + offset).shuffle(3, 1)
    return tf.data.make_one_shot_iterator(rows.batch(2)).get_next()


def reinitialisable(tf, n):
    iterator = tf.data.Iterator.from_structure(tf.int64, [])
    iterator.make_initializer(tf.data.Dataset.range(9))
    tf.add_to_collection("start", iterator.make_initializer(tf.data.Dataset.range(n)))
    return iterator.get_next()


def by_handle(tf, n):
    handle = tf.data.make_one_shot_iterator(tf.data.Dataset.range(4, 6)).string_handle()
    return tf.data.Iterator.from_string_handle(handle, tf.int64, []).get_next()


def tensor_arrays(tf, n):
    arrays = tf.data.Dataset.range(3).map(lambda x: tf.TensorArray(tf.int64, 2, element_shape=[]).write(0, x))
    return arrays.map(lambda array: array.write(1, n)).map(lambda array: array.stack())


def one_shot_with_state(tf, n):
    count = tf.Variable(np.int64(4))
    return (
        tf.data.Dataset.range(3).map(lambda x: (count.assign_add(x), count + 0)[1]).make_one_shot_iterator().get_next()
    )


SHARED = [
    fed_slices, order_and_number, shuffles, captures, control_flow, random_numbers, checks, padding, nested,
    listed_datasets, experimental, reductions, sparse, files, one_shot, reinitialisable, by_handle, selections,
    reducers, sparse_batches, counts, tables, examples, with_options, optionals, samples, resamples,
]  # fmt: skip
ONLY_FUSEFLOW = [tensor_arrays, one_shot_with_state]


def _elements(tf, session, scope=""):
    session.run(tf.tables_initializer())
    session.run(tf.get_collection("start"), {scope + "n:0": 3})
    found = []
    while True:
        try:
            values = session.run(tf.get_collection("element"))
        except tf.errors.OutOfRangeError:
            return found
        found.append([(x.astype(str) if x.dtype.kind in "OS" else x).tolist() for x in map(np.asarray, values)])


def write(tf, program, folder):
    """Saves a checkpoint of the program, and gives its elements."""
    with tf.Graph().as_default(), tf.Session() as session:
        element = program(tf, tf.placeholder(tf.int64, [], "n"))
        if hasattr(element, "element_spec"):
            iterator = tf.data.make_initializable_iterator(element)
            tf.add_to_collection("start", iterator.initializer)
            element = iterator.get_next()
        for x in tf.nest.flatten(element):
            for part in (x.indices, x.values, x.dense_shape) if isinstance(x, tf.SparseTensor) else [x]:
                tf.add_to_collection("element", part)
        tf.Variable(0)
        session.run(tf.global_variables_initializer())
        tf.train.Saver().save(session, os.path.join(folder, program.__name__))
        return _elements(tf, session)


def read(tf, name, folder, scope="", copy_to=None):
    """The elements that a saved program gives."""
    with tf.Graph().as_default(), tf.Session() as session:
        saver = tf.train.import_meta_graph(os.path.join(folder, name + ".meta"), import_scope=scope[:-1] or None)
        saver.restore(session, os.path.join(folder, name))
        if copy_to:
            saver.save(session, os.path.join(copy_to, name))
        return _elements(tf, session, scope)
