"""Cases of sparse and ragged tensors, strings, records, tables, loops, optimizers, metrics and summaries."""

import base64
import zlib
from functools import partial

import numpy as np
import tensorflow as tf
from inputs import (
    applied,
    below,
    cases,
    differentiable,
    fed,
    flags,
    integers,
    lines,
    matrix,
    noise,
    normal,
    photos,
    some_words,
    strings,
    suffixed,
    unchecked,
    uniform,
    variable,
    words,
)


def sparse(n, values=normal, order=slice(None)):
    """About ten entries in each row of a thousand."""
    flat = np.arange(10000 * n) * 100 + below(100, 10000 * n)
    return tf.SparseTensor(fed(np.stack(np.divmod(flat[order], 1000), 1), "q"), values(10000 * n), [1000 * n, 1000])


ids = partial(sparse, values=lambda count: integers(5000, count, dtype="q"))
sparse_words = partial(sparse, values=lambda count: fed(some_words(count)))
cases(
    "sparse",
    **applied("sparse.", "to_dense transpose softmax", sparse),
    **applied("sparse.", "add maximum", sparse, sparse),
    **applied("sparse.", "reduce_sum reduce_max reduce_sum_sparse", sparse, axis=1),
    reorder=lambda n: tf.sparse.reorder(sparse(n, order=np.argsort(noise(10000 * n)))),
    reshape=lambda n: tf.sparse.reshape(sparse(n), [-1, 50]),
    concat=lambda n: tf.sparse.concat(1, [sparse(n), sparse(n)]),
    split=lambda n: tf.sparse.split(sp_input=sparse(n), num_split=4, axis=1),
    slice=lambda n: tf.sparse.slice(sparse(n), [10, 10], [500 * n, 500]),
    retain=lambda n: tf.sparse.retain(sparse(n), flags(10000 * n)),
    fill_empty_rows=lambda n: tf.sparse.fill_empty_rows(sparse(n), 0.0),
    times_dense=lambda n: sparse(n) * normal(1000),
    from_dense=lambda n: tf.sparse.from_dense(tf.nn.relu(matrix(n) - 2)),
    cross_hashed=lambda n: tf.sparse.cross_hashed([ids(n), integers(9, 1000 * n, 1, dtype="q")], 1000),
    cross=lambda n: tf.sparse.cross([fed(some_words(500 * n, 2)), fed(some_words(500 * n, 2))]),
    serialize=lambda n: tf.deserialize_many_sparse(
        tf.serialize_many_sparse(tf.sparse.slice(sparse(n), [0, 0], [100 * n, 1000])), tf.float32
    ),
)
differentiable(
    "sparse",
    matmul=lambda n: tf.sparse.sparse_dense_matmul(sparse(n), normal(1000, 32)),
    embedding=lambda n: tf.nn.embedding_lookup_sparse(normal(5000, 32), ids(n), None, combiner="mean"),
    sum=lambda n: tf.sparse.add(sparse(n), sparse(n)).values,
)
members = lambda n: integers(50, 200 * n, 20)
cases(
    "sets",
    **applied("sets.", "intersection union difference", members, members),
    size=lambda n: tf.sets.size(ids(n)),
    with_sparse=lambda n: tf.sets.intersection(integers(5000, 1000 * n, 5, dtype="q"), ids(n)),
)


def ragged(n, *inner):
    lengths = below(20, 2000 * n)
    return tf.RaggedTensor.from_row_splits(normal(lengths.sum(), *inner), fed(np.append(0, lengths.cumsum())))


cases(
    "ragged",
    **applied("", "reduce_sum reduce_max", ragged, axis=1),
    to_tensor=lambda n: ragged(n).to_tensor(),
    to_tensor_of_vectors=lambda n: ragged(n, 8).to_tensor(),
    to_sparse=lambda n: ragged(n).to_sparse(),
    from_tensor=lambda n: tf.RaggedTensor.from_tensor(normal(2000 * n, 20), integers(20, 2000 * n, dtype="q")),
    row_ids=lambda n: ragged(n).value_rowids(),
    range=lambda n: tf.ragged.range(integers(20, 2000 * n)),
    gather=lambda n: tf.gather(ragged(n), integers(2000, 2000 * n)),
    concat=lambda n: tf.concat([ragged(n), ragged(n)], 1),
    slice=lambda n: ragged(n)[:, 1:5],
    broadcast=lambda n: ragged(n) + normal(2000 * n, 1),
    tile=lambda n: tf.tile(ragged(n), [1, 2]),
    mask=lambda n: tf.ragged.boolean_mask(ragged(n), flags(2000 * n)),
)

s = tf.strings
cases(
    "strings",
    **applied("strings.", "length lower strip bytes_split", words),
    **applied("strings.", "to_hash_bucket to_hash_bucket_fast", words, num_buckets=1000),
    **applied("strings.", "unicode_decode unicode_split", lines, input_encoding="UTF-8"),
    **applied("", "string_split encode_base64", lines),
    **applied("", "unique", words),
    **applied("", "equal", words, words),
    to_hash_bucket_strong=lambda n: s.to_hash_bucket_strong(words(n), 1000, [1, 2]),
    fingerprint=lambda n: tf.fingerprint(words(n)),
    split=lambda n: s.split(lines(n), " "),
    join=lambda n: s.join([words(n), words(n)], "-"),
    reduce_join=lambda n: s.reduce_join(fed(some_words(500 * n, 10)), 1, separator=" "),
    segment_join=lambda n: s.unsorted_segment_join(words(n), integers(500, 5000 * n), 500),
    substr=lambda n: s.substr(words(n), 1, 4),
    ngrams=lambda n: s.ngrams(fed(some_words(500 * n, 10)), 2),
    regex_replace=lambda n: s.regex_replace(lines(n), "[0-4]+", "#"),
    regex_full_match=lambda n: s.regex_full_match(words(n), "W.*7"),
    as_string=lambda n: s.as_string(integers(10**6, 5000 * n)),
    as_string_of_floats=lambda n: s.as_string(normal(5000 * n)),
    to_number=lambda n: s.to_number(strings([b"%.4f" % x for x in noise(5000 * n)])),
    unicode_encode=lambda n: s.unicode_encode(integers(2000, 500 * n, 40), "UTF-8"),
    unicode_transcode=lambda n: s.unicode_transcode(lines(n), "UTF-8", "UTF-16-BE"),
    unicode_script=lambda n: s.unicode_script(integers(500, 20000 * n)),
    gather=lambda n: tf.gather(words(1), integers(5000, 5000 * n)),
    concat=lambda n: tf.concat([words(n), words(n)], 0),
    format=lambda n: s.format("{}", integers(100, 500 * n), summarize=-1),
)

floats = lambda count: tf.train.Feature(float_list=tf.train.FloatList(value=noise(count).tolist()))
longs = lambda count: tf.train.Feature(int64_list=tf.train.Int64List(value=below(30000, count).tolist()))
texts = lambda count: tf.train.Feature(bytes_list=tf.train.BytesList(value=some_words(count).tolist()))
FIXED = {"x": tf.FixedLenFeature([40], tf.float32), "ids": tf.FixedLenFeature([20], tf.int64)}
VARYING = {"ids": tf.VarLenFeature(tf.int64), "words": tf.VarLenFeature(tf.string)}


def example(n=1):
    feature = {"x": floats(40), "ids": longs(20 * n), "words": texts(5 * n)}
    return tf.train.Example(features=tf.train.Features(feature=feature)).SerializeToString()


def sequence_example(n):
    steps = {"x": tf.train.FeatureList(feature=[floats(40) for _ in range(20 * n)])}
    record = tf.train.SequenceExample(feature_lists=tf.train.FeatureLists(feature_list=steps)).SerializeToString()
    return tf.parse_single_sequence_example(strings(record), None, {"x": tf.FixedLenSequenceFeature([40], tf.float32)})


examples = lambda n: strings([example() for _ in range(16)] * 8 * n)
csv_rows = lambda n: strings([b",".join(b"%.3f" % x for x in row) for row in noise(50, 20)] * 4 * n)
cases(
    "parsing",
    example=lambda n: tf.parse_example(examples(n), FIXED),
    example_varying=lambda n: tf.parse_example(examples(n), VARYING),
    single_example=lambda n: tf.parse_single_example(strings(example(n)), VARYING),
    sequence_example=sequence_example,
    csv=lambda n: tf.decode_csv(csv_rows(n), [[0.0]] * 20),
    raw=lambda n: tf.decode_raw(strings([row.tobytes() for row in noise(128 * n, 784)]), tf.float32),
    base64=lambda n: tf.decode_base64(strings([base64.urlsafe_b64encode(x.tobytes()) for x in noise(500 * n, 15)])),
    compressed=lambda n: tf.decode_compressed(strings([zlib.compress(below(9, 1000).tobytes())] * 20 * n), "ZLIB"),
    tensor=lambda n: tf.parse_tensor(tf.serialize_tensor(matrix(n)), tf.float32),
)


def static_table(keys):
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, np.arange(len(keys))), -1)


def filled(table, keys, values):
    with tf.control_dependencies([table.insert(keys, values)]):
        return table.lookup(keys)


vocabulary = [b"Word%d" % i for i in range(4000)]
keys = lambda n: integers(10**5, 10000 * n, dtype="q")
doubled = lambda table: lambda n: filled(table(tf.contrib.lookup), *[keys(n)] * 2)
cases(
    "tables",
    integers=lambda n: static_table(np.arange(0, 10**5, 7)).lookup(keys(n)),
    words=lambda n: static_table(vocabulary).lookup(words(n)),
    buckets=lambda n: tf.contrib.lookup.index_table_from_tensor(vocabulary, 10).lookup(words(n)),
    to_words=lambda n: tf.contrib.lookup.index_to_string_table_from_tensor(vocabulary).lookup(keys(n) % 4000),
    mutable=doubled(lambda lookup: lookup.MutableHashTable(tf.int64, tf.int64, -1)),
    dense=doubled(lambda lookup: lookup.MutableDenseHashTable(tf.int64, tf.int64, -1, -2, -3)),
)


def written(n, **options):
    x, array = normal(256), tf.TensorArray(tf.float32, **options)
    body = lambda i, array: (i + 1, array.write(i, x * tf.cast(i, tf.float32)))
    return tf.while_loop(lambda i, _: i < 100 * n, body, (0, array))[1].stack()


def appended(n):
    x = normal(1, 64)
    body = lambda i, rows: (i + 1, tf.concat([rows, x], 0))
    return tf.while_loop(lambda i, _: i < 50 * n, body, (0, x), (tf.TensorShape([]), tf.TensorShape([None, 64])))[1]


def branching(n):
    body = lambda i, x: (i + 1, tf.cond(x[0] > 0, lambda: x - 1, lambda: x + 0.75))
    return tf.while_loop(lambda i, _: i < 100 * n, body, (0, normal(64)))[1]


steps = lambda n: normal(50 * n, 256)
array_of = lambda x: tf.TensorArray(tf.float32, x.shape[0], clear_after_read=False).unstack(x)
differentiable(
    "loops",
    map_fn=lambda n: tf.map_fn(tf.tanh, steps(n)),
    scan=lambda n: tf.scan(lambda total, x: 0.5 * total + x, steps(n)),
    array_gather=lambda n: array_of(steps(n)).gather(integers(50, 50 * n)),
)
cases(
    "loops",
    array_write=lambda n: written(n, size=100 * n),
    array_growing=lambda n: written(n, size=0, dynamic_size=True),
    array_split=lambda n: tf.TensorArray(tf.float32, 25 * n).split(steps(n), [2] * 25 * n).concat(),
    appended=appended,
    branching=branching,
    py_func=lambda n: tf.py_func(lambda x: -x, [matrix(n)], tf.float32),
)


def update(make, is_sparse, n):
    weights = variable(20000, 64) if is_sparse else variable(250 * n, 1000)
    slices = lambda: tf.IndexedSlices(normal(500 * n, 64), integers(20000, 500 * n), tf.constant([20000, 64]))
    return make(0.01).apply_gradients([(slices() if is_sparse else matrix(n), weights)])


OPTIMIZERS = {
    "descent": tf.train.GradientDescentOptimizer,
    "momentum": lambda rate: tf.train.MomentumOptimizer(rate, 0.9),
    "adam": tf.train.AdamOptimizer,
    "adagrad": tf.train.AdagradOptimizer,
    "adadelta": tf.train.AdadeltaOptimizer,
    "rmsprop": tf.train.RMSPropOptimizer,
    "ftrl": tf.train.FtrlOptimizer,
    "proximal_adagrad": lambda rate: tf.train.ProximalAdagradOptimizer(rate, 0.1, 0.01),
    "lazy_adam": lambda rate: tf.contrib.opt.LazyAdamOptimizer(rate),
}
cases(
    "optimizers",
    **{name: partial(update, make, False) for name, make in OPTIMIZERS.items()},
    **suffixed("sparse", {name: partial(update, make, True) for name, make in OPTIMIZERS.items()}),
    moving_average=lambda n: tf.train.ExponentialMovingAverage(0.9).apply([variable(250 * n, 1000)]),
    clip_by_global_norm=lambda n: tf.clip_by_global_norm([normal(25000 * n) for _ in range(10)], 1.0),
)

updated = lambda table: {name: lambda n, case=case: case(n)[1] for name, case in table.items()}
outcomes, chances = lambda n: flags(2000 * n), lambda n: uniform(2000 * n)
classes = lambda n: integers(20, 50000 * n)
targets, logits = lambda n: integers(1000, 64 * n, 1, dtype="q"), lambda n: normal(64 * n, 1000)
cases(
    "metrics",
    **updated(applied("metrics.", "auc mean_squared_error", lambda n: tf.cast(outcomes(n), tf.float32), chances)),
    **updated(applied("metrics.", "precision_at_thresholds", outcomes, chances, thresholds=[0.2, 0.5, 0.8])),
    **updated(applied("metrics.", "accuracy", classes, classes)),
    **updated(applied("metrics.", "mean_iou mean_per_class_accuracy", classes, classes, num_classes=20)),
    **updated(applied("metrics.", "recall_at_k average_precision_at_k", targets, logits, k=5)),
)

cases(
    "summaries",
    scalars=lambda n: unchecked(tf.summary.merge([tf.summary.scalar(f"s{i}", normal()) for i in range(10 * n)])),
    histogram=lambda n: unchecked(tf.summary.histogram("h", normal(50000 * n))),
    image=lambda n: unchecked(tf.summary.image("i", photos(n)[:, :48, :64], n)),
    audio=lambda n: unchecked(tf.summary.audio("a", uniform(n, 16000), 16000, n)),
    text=lambda n: unchecked(tf.summary.text("t", lines(n))),
)
