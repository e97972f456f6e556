"""tf.data: its sources, transformations and iterators."""

import gzip
import zlib

import numpy as np
from _helpers import files, outcomes, raised, ramp, run, started


def _shapes(tf, dataset):
    return [None if shape.ndims is None else shape.as_list() for shape in tf.nest.flatten(dataset.output_shapes)]


def _all(tf, dataset, feeds=None, passes=1):
    """The static shapes, and the elements that each initialisation gives."""
    iterator, found = dataset.make_initializable_iterator(), [_shapes(tf, dataset)]
    element = iterator.get_next()
    with started(tf) as sess:
        sess.run(tf.tables_initializer())
        for _ in range(passes):
            sess.run(iterator.initializer, feeds)
            found.append(outcomes(tf, sess, element))
    return found


def sources(tf):
    make = tf.data.Dataset
    return [
        _all(tf, dataset)
        for dataset in (
            make.from_tensor_slices(({"b": ramp(2, 2), "a": ["x", "y\0"]}, [1, 2])),
            make.from_tensor_slices(tf.SparseTensor([[0, 1], [2, 0]], [5, 6], [3, 2])),
            make.from_tensors(([1, 2], "s")),
            make.range(5, 0, -2),
            make.zip({"n": make.range(5), "pair": (make.range(7, 9), make.range(3))}),
            tf.data.experimental.Counter(3, -2).take(3),
        )
    ]


def order_and_number(tf):
    five = tf.data.Dataset.range(5)
    return [
        _all(tf, dataset)
        for dataset in (
            five.take(2).repeat(3),
            five.take(0).repeat(),
            five.repeat(0),
            five.repeat().skip(3).take(4),
            five.take(-1).skip(-1),
            five.shard(2, 1),
            five.enumerate(10),
            five.batch(2, True).concatenate(five.batch(5, True)),
            five.filter(lambda x: x % 3 > 0).cache().repeat(2).prefetch(2),
            five.batch(3).prefetch(tf.data.experimental.AUTOTUNE).apply(tf.data.experimental.unbatch()),
        )
    ]


def seeded_shuffles(tf):
    eight = tf.data.Dataset.range(8)
    return [
        _all(tf, dataset, passes=2)
        for dataset in (
            eight.shuffle(5, seed=3).batch(8),
            eight.shuffle(100, seed=tf.constant(0, tf.int64)).batch(8),
            eight.shuffle(5, seed=3).repeat(3).batch(8),
            eight.shuffle(5, seed=3).batch(8).repeat(3),
            eight.shuffle(5, seed=3, reshuffle_each_iteration=False).repeat(2).batch(8),
            eight.apply(tf.data.experimental.shuffle_and_repeat(20, 2, 7)).batch(8),
            eight.map(lambda x: tf.random_uniform([], 0, 100, tf.int32, seed=2)).repeat(2).batch(8),
        )
    ]


def padded_batches(tf):
    rows = tf.data.Dataset.range(5).map(lambda n: (tf.range(n), n, tf.fill([n % 2, 2], "s")))
    ragged = rows.map(lambda row, *rest: row)
    return [
        _all(tf, rows.padded_batch(3, ([None], (), [None, 3]))),
        _all(tf, rows.padded_batch(2, ([4], [], tf.TensorShape([1, None])), (np.int64(-1), np.int64(0), "_"), True)),
        _all(tf, ragged.padded_batch(2, [2])),
        _all(tf, ragged.batch(2)),
        raised(lambda: ragged.padded_batch(2, [None, None])),
        raised(lambda: ragged.padded_batch(2, [None], "s")),
    ]


def functions_capture_tensors_variables_and_tables(tf):
    scale, live = tf.placeholder(tf.int64, []), tf.Variable(np.int64(100), use_resource=True)
    table = tf.contrib.lookup.index_to_string_table_from_tensor(["zero", "one"])
    dataset = tf.data.Dataset.range(3).map(lambda x: [x * scale + live, table.lookup(x), scale])
    iterator = dataset.make_initializable_iterator()
    element = iterator.get_next()
    with started(tf) as sess:
        sess.run(tf.tables_initializer())
        sess.run(iterator.initializer, {scale: 2})
        first = sess.run(element)
        sess.run(live.assign(200))
        return [first, outcomes(tf, sess, element)]


def functions_with_control_flow_and_python(tf):
    def factorial(n):
        return tf.while_loop(lambda i, p: i <= n, lambda i, p: (i + 1, p * i), (np.int64(1), np.int64(1)))[1]

    dataset = tf.data.Dataset.range(5).map(lambda n: tf.cond(n > 2, lambda: factorial(n), lambda: -n), 2)
    return _all(tf, dataset.map(lambda n: tf.py_func(lambda n: np.full([2] * (int(n) % 3), n), [n], tf.int64)))


def a_function_may_change_its_dictionary(tf):
    def narrow(example):
        example["ids"] = tf.cast(example["ids"], tf.int32)
        example["twice"] = example.pop("n") * 2
        return example

    return _all(tf, tf.data.Dataset.from_tensor_slices({"ids": np.array([[1], [2]]), "n": [3, 4]}).map(narrow))


def an_error_spoils_one_element(tf):
    numbers = tf.data.Dataset.from_tensor_slices(["1", "x", "3"]).map(tf.string_to_number)
    return [_all(tf, x) for x in (numbers, numbers.prefetch(1), numbers.apply(tf.data.experimental.ignore_errors()))]


def nested_datasets(tf):
    make = tf.data.Dataset
    four, extra = make.range(4), tf.placeholder(tf.int64, [])

    def repeats(n):
        return make.from_tensors(n).repeat(n).map(lambda x: x * 10 + n + extra)

    return [
        _all(tf, dataset.batch(50), {extra: 100})
        for dataset in (
            four.flat_map(repeats),
            make.range(6).interleave(repeats, 3, 2),
            make.range(1, 6).apply(tf.contrib.data.parallel_interleave(repeats, cycle_length=2, sloppy=False)),
            make.range(9).window(3, 2, 2).flat_map(lambda w: w.padded_batch(3, []).map(tf.reduce_sum)),
            make.range(9).window(2, 4, drop_remainder=True).flat_map(lambda w: w),
            make.zip((four, four)).window(2).flat_map(lambda a, b: a.concatenate(b)),
            make.range(9).apply(tf.data.experimental.group_by_window(lambda x: -x % 4, lambda _, w: w, 2)),
            four.apply(tf.contrib.data.map_and_batch(lambda x: x + 1, 3, num_parallel_batches=2, drop_remainder=True)),
        )
    ]


def buckets(tf):
    rows = tf.data.Dataset.from_tensor_slices([1, 4, 2, 5, 3, 1, 2]).map(tf.range)
    bucket = tf.data.experimental.bucket_by_sequence_length
    return [_all(tf, rows.apply(bucket(tf.size, [3, 7], [2, 2, 1], pad_to_bucket_boundary=x))) for x in (False, True)]


def reductions(tf):
    five = tf.data.Dataset.range(5)
    grown = five.reduce(np.zeros(0, np.int64), lambda state, x: tf.concat([[x], state], 0))
    single = tf.data.experimental.get_single_element
    total = five.reduce((np.int64(0), 0), lambda state, x: (state[0] + x, state[1] + 1))
    return [run(tf, [total, grown, single(five.skip(4))]), raised(lambda: run(tf, single(five)))]


def generators(tf):
    def sentences(words, count):
        for word in words[:count]:
            yield (list(word), len(word), word.decode()), {"half": len(word) / 2}

    def faulty():
        yield from ([1], [1, 2], ["x"], [3])
        raise KeyError("no more")

    types, shapes = ((tf.int32, tf.int32, tf.string), {"half": tf.float32}), (([None], (), ()), {"half": ()})
    dataset = tf.data.Dataset.from_generator(sentences, types, shapes, args=(["abc", "d", "ef", "g"], 3))
    return [
        _all(tf, dataset.repeat(2).padded_batch(4, shapes, ((0, 0, ""), {"half": 0.0})).prefetch(1)),
        _all(tf, tf.data.Dataset.from_generator(faulty, tf.int32, [1])),
        _all(tf, tf.data.Dataset.from_generator(lambda: [1, [2, 3], []], tf.int32)),
    ]


def files_of_records(tf):
    data = {"a": b"one\r\n\nthree", "b": b"four\n", "c": gzip.compress(b"x\ny"), "d": zlib.compress(b"H012345F")}
    with files(**data):
        with tf.python_io.TFRecordWriter("e", "GZIP") as writer:
            for n in range(3):
                numbers = tf.train.Feature(int64_list=tf.train.Int64List(value=range(n)))
                writer.write(tf.train.Example(features=tf.train.Features(feature={"n": numbers})).SerializeToString())
        parsed = tf.data.TFRecordDataset(["e"], "GZIP").map(
            lambda x: tf.parse_single_example(x, {"n": tf.VarLenFeature(tf.int64)})
        )
        return [
            _all(tf, dataset)
            for dataset in (
                tf.data.TextLineDataset(["a", "b"]),
                tf.data.TextLineDataset(["a", "b"], num_parallel_reads=2),
                tf.data.TextLineDataset("c", "GZIP"),
                tf.data.TextLineDataset(tf.data.Dataset.list_files("[ab]", shuffle=False)).batch(9),
                tf.data.FixedLengthRecordDataset("d", 3, 1, 1, compression_type="ZLIB"),
                parsed.batch(2),
            )
        ] + [raised(lambda: _all(tf, tf.data.Dataset.list_files("none*")))]


def kinds_of_iterator(tf):
    low, high = tf.data.Dataset.range(3), tf.data.Dataset.range(10, 13)
    shared = tf.data.Iterator.from_structure(low.output_types, low.output_shapes)
    one_shot, handle = tf.data.make_one_shot_iterator(high), tf.placeholder(tf.string, [])
    x, either = shared.get_next(), tf.data.Iterator.from_string_handle(handle, tf.int64, []).get_next() * 2
    with started(tf) as sess:
        found = [raised(lambda: sess.run(x))]
        for dataset in (high, low):
            sess.run(shared.make_initializer(dataset))
            found.append(sess.run([x, x + 1]))
        handles = sess.run([shared.string_handle(), one_shot.string_handle()])
        found += [sess.run(either, {handle: handles[i]}) for i in (1, 0, 1)]
        found += [sess.run(x + 1, {x: 50}), sess.run([x + 1, x.op])[0], outcomes(tf, sess, x)]
        return found + [outcomes(tf, sess, one_shot.get_next()), run(tf, one_shot.get_next())]


def next_inside_a_loop(tf):
    iterator = tf.data.Dataset.range(10).batch(2).make_one_shot_iterator()
    total = tf.while_loop(
        lambda i, s: i < 2, lambda i, s: (i + 1, s + tf.reduce_sum(iterator.get_next())), (0, np.int64(0))
    )
    with started(tf) as sess:
        return outcomes(tf, sess, total[1])


def training_on_batches(tf):
    x, y = (
        tf.data.Dataset.from_tensor_slices((ramp(7, 2) / 9, ramp(7)))
        .batch(3)
        .repeat(2)
        .make_one_shot_iterator()
        .get_next()
    )
    w = tf.Variable([0.5, -0.5])
    loss = tf.reduce_mean(tf.square(tf.reduce_sum(x * w, 1) - y))
    step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
    with started(tf) as sess:
        return [outcomes(tf, sess, [loss, step]), sess.run(w)]


def bad_datasets(tf):
    make = tf.data.Dataset
    five = make.range(5)
    return [
        raised(build)
        for build in (
            lambda: make.from_tensor_slices(([1, 2], [3])),
            lambda: make.from_tensor_slices(3),
            lambda: make.zip((five, 3)),
            lambda: five.filter(lambda x: x),
            lambda: five.flat_map(lambda x: x),
            lambda: five.concatenate(make.from_tensors("s")),
            lambda: five.take(tf.placeholder(tf.int64, [])).make_one_shot_iterator(),
            lambda: tf.data.Iterator.from_structure(tf.int32).make_initializer(five),
            lambda: tf.data.Iterator.from_structure(tf.int64, [2]).make_initializer(five),
            lambda: tf.data.Iterator.from_structure(tf.int64).initializer,
            lambda: _all(tf, five.batch(0)),
            lambda: _all(tf, five.shuffle(0)),
            lambda: _all(tf, five.shard(2, 2)),
        )
    ]
