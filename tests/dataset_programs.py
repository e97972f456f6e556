"""Input pipelines that fuseflow and TensorFlow 1.15 both build, save and restore.

Each program gives a dataset, and may use `n`, a placeholder that is fed 3, or gives the tensors of its own iterator.
"""

import os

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
    listed_datasets, experimental, reductions, sparse, files, one_shot, reinitialisable, by_handle,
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
