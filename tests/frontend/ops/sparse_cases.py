"""See tests/recording.py."""

import numpy as np

MATRIX = [[0, 1], [0, 3], [2, 0], [2, 1], [3, 2]], [1.0, -2.0, 3.0, 0.5, -4.0], [5, 4]
OTHER = [[0, 3], [1, 1], [2, 1], [4, 0]], [2.0, -0.25, 6.0, 1.5], [5, 4]
EMPTY = np.zeros([0, 2], np.int64), [], [5, 4]
DENSE = np.arange(20, dtype=np.float32).reshape(5, 4) / 4 + 1


def on(build, first=MATRIX, shape=None):
    def case(tf):
        x, y = tf.sparse_placeholder(tf.float32, shape), tf.sparse_placeholder(tf.float32, shape)
        return build(tf, x, y), {x: first, y: OTHER}

    return case


def with_gradients(tf, y, *xs):
    return [y, [tf.convert_to_tensor(g) for g in tf.gradients(tf.sin(getattr(y, "values", y)), list(xs))]]


def products(tf, x, _):
    results = []
    for adjoint_a, adjoint_b, dense in [(False, False, DENSE[:4, :3]), (True, True, DENSE.T[:2])]:
        b = tf.constant(dense)
        results.append(with_gradients(tf, tf.sparse.matmul(x, b, adjoint_a, adjoint_b), x.values, b))
    return results


def reductions(tf, x, _):
    return [
        tf.sparse_reduce_sum(x), tf.sparse_reduce_sum(x, -1, keep_dims=True), tf.sparse_reduce_max(x, 1),
        tf.sparse_reduce_sum_sparse(x, [0]),
    ]  # fmt: skip


def ids_of(tf, x):
    return tf.SparseTensor(x.indices, tf.cast(x.values, tf.int64), x.dense_shape)


def embeddings(tf, x, y):
    table = tf.get_variable("table", [7, 2])
    ids = tf.SparseTensor(x.indices, tf.constant([3, 1, 3, 6, 0], tf.int64), x.dense_shape)
    return [
        with_gradients(tf, tf.nn.embedding_lookup_sparse(table, ids, None), table),
        tf.nn.embedding_lookup_sparse(table, ids, x, combiner="sqrtn"),
        tf.nn.safe_embedding_lookup_sparse(table, ids_of(tf, y), y),
    ]


def conversions(tf, x, y):
    ids = tf.SparseTensor(x.indices, [2, 0, 1, 1, 2], x.dense_shape)
    return [
        tf.sparse.to_dense(x, 7), tf.sparse.from_dense(DENSE * (DENSE > 5)), tf.sparse.eye(2, 3),
        tf.sparse_to_indicator(ids, 3), tf.sparse_merge(ids_of(tf, y), y, 8),
    ]  # fmt: skip


def control_flow(tf, x, y):
    def thin(i, sparse):
        return i + 1, tf.sparse_retain(sparse, sparse.values < tf.reduce_max(sparse.values))

    return [tf.cond(x.values[0] < 0, lambda: x, lambda: y), tf.while_loop(lambda i, _: i < 2, thin, [0, x])]


CASES = {
    "control_flow": on(control_flow, shape=[None, 4]),
    "dense_ops": on(lambda tf, x, _: [tf.cast(tf.square(x), tf.int32), tf.shape(x), tf.size(x), tf.rank(x)]),
    "products": on(products),
    "product_of_nothing": on(lambda tf, x, _: tf.sparse_tensor_dense_matmul(x, DENSE.T), EMPTY),
    "retain": on(lambda tf, x, _: with_gradients(tf, tf.sparse_retain(x, x.values > 0) * DENSE, x.values)),
    "transpose": on(lambda tf, x, _: with_gradients(tf, tf.sparse_transpose(x), x.values)),
    "reshape": on(lambda tf, x, _: [tf.sparse_reshape(x, [2, -1, 5]), tf.sparse_reset_shape(x)]),
    "expand": on(lambda tf, x, _: [tf.sparse.expand_dims(x, i) for i in (0, -2, None)], shape=[None, 4]),
    "cut": on(lambda tf, x, _: [tf.sparse_slice(x, [0, 1], [3, 9]), tf.sparse_split(sp_input=x, num_split=2, axis=0)]),
    "concat": on(lambda tf, x, y: tf.sparse_concat(-1, [x, y]), shape=[None, 4]),
    "fill": on(lambda tf, x, _: list(tf.sparse_fill_empty_rows(x, 9))),
    "add": on(lambda tf, x, y: [tf.sparse_add(x, y, 0.5), tf.sparse_add(tf.constant(DENSE), x), x / DENSE[0]]),
    "extremes": on(lambda tf, x, y: [tf.sparse_maximum(x, y), tf.sparse_minimum(x, y)]),
    "reductions": on(reductions),
    "sum_of_nothing": on(lambda tf, x, _: tf.sparse_reduce_sum(x, 0), EMPTY),
    "softmax": on(lambda tf, x, _: with_gradients(tf, tf.sparse_softmax(x), x.values)),
    "conversions": on(conversions),
    "embeddings": on(embeddings),
}
