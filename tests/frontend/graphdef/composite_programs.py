"""Graphs of TensorFlow's op types that fuseflow imports as compositions. It runs in 1.15, so keeps to Python 3.7."""

import numpy as np

MATRIX = [[0, 1], [0, 3], [2, 0], [2, 1], [3, 2]], [1.0, -2.0, 3.0, 0.5, -4.0], [5, 4]
OTHER = [[0, 3], [1, 1], [2, 1], [4, 0]], [2.0, -0.25, 6.0, 1.5], [5, 4]
SHUFFLED = [[1, 0, 2], [0, 1, 1], [1, 0, 0], [0, 1, 0], [1, 2, 3]], [0.5, -1.0, 2.0, 3.0, -7.0], [2, 3, 4]
EMPTY = np.zeros([0, 2], np.int64), np.zeros([0], np.float32), [5, 4]
DENSE = np.arange(20, dtype=np.float32).reshape(5, 4) / 4 + 1
PIXELS = np.float32([[[[0.1, 0.5, 0.9], [0.7, 0.7, 0.2], [0, 0, 0]], [[1, 0.3, 0.4], [0.6, 0.6, 0.6], [90, 200, 31]]]])


def sparse(tf, parts):
    """Its sizes are not known."""
    made = tf.SparseTensor(*parts)
    hidden = [tf.placeholder_with_default(x, None) for x in (made.indices, made.values, made.dense_shape)]
    return tf.SparseTensor(*hidden)


def with_gradient(tf, y, *xs):
    return [y, [tf.convert_to_tensor(g) for g in tf.gradients(tf.sin(getattr(y, "values", y)), list(xs))]]


def reshapes(tf):
    cases = [(MATRIX, [2, -1, 2]), (SHUFFLED, [-1]), (SHUFFLED, [6, 4]), (EMPTY, [10, 2])]
    return [tf.sparse_reshape(sparse(tf, parts), shape) for parts, shape in cases]


def sums(tf):
    x, y, nothing, dense = sparse(tf, MATRIX), sparse(tf, OTHER), sparse(tf, EMPTY), tf.constant(DENSE)
    return [
        [with_gradient(tf, tf.sparse_add(x, y, threshold), x.values, y.values) for threshold in (0.0, 1.0)],
        with_gradient(tf, tf.sparse_add(x, dense), x.values, dense),
        tf.sparse_add(nothing, y), tf.sparse_maximum(x, y), tf.sparse_minimum(x, y),
    ]  # fmt: skip


def scalings(tf):
    x, row = sparse(tf, MATRIX), tf.constant(DENSE[1])
    parts = {"sp_indices": x.indices, "sp_values": [7, -7, 1, -9, 4], "sp_shape": x.dense_shape, "dense": [2, 2, -3, 4]}
    return [
        with_gradient(tf, x * row, x.values, row), with_gradient(tf, x / row, x.values, row),
        tf.raw_ops.SparseDenseCwiseAdd(**parts), tf.raw_ops.SparseDenseCwiseDiv(**parts),
    ]  # fmt: skip


def reductions(tf):
    x, y = sparse(tf, MATRIX), sparse(tf, SHUFFLED)
    kinds = tf.sparse_reduce_sum, tf.sparse_reduce_max, tf.sparse_reduce_sum_sparse, tf.sparse_reduce_max_sparse
    return [
        [reduce(y, axis, keep) for reduce in kinds for axis, keep in ((-1, False), ([0, 2], True))],
        tf.sparse_reduce_sum(y), tf.sparse_reduce_max(sparse(tf, EMPTY), 1), tf.sparse_softmax(y).values,
        with_gradient(tf, tf.sparse_reduce_sum(x, 0), x.values), with_gradient(tf, tf.sparse_softmax(x), x.values),
    ]  # fmt: skip


def pieces(tf):
    x, y = sparse(tf, MATRIX), sparse(tf, OTHER)
    twice = sparse(tf, ([[0, 0], [1, 1], [1, 1], [2, 0]], [1.0, 2.0, 3.0, 4.0], [3, 2]))
    return [
        [with_gradient(tf, tf.sparse_slice(each, [1, 0], [3, 9]), each.values) for each in (x, twice)],
        tf.sparse_split(sp_input=x, num_split=3, axis=0), tf.sparse_concat(-1, [x, y, sparse(tf, EMPTY)]),
    ]  # fmt: skip


def filled_rows(tf):
    results, default = [], tf.constant(0.25)
    for x in (sparse(tf, MATRIX), sparse(tf, ([[3, 1], [0, 2], [3, 0]], [1.0, 2.0, 3.0], [5, 4]))):
        filled, is_empty = tf.sparse_fill_empty_rows(x, default)
        results += [with_gradient(tf, filled, x.values, default), is_empty, is_empty.op.outputs[3]]
    return results


def segments(tf):
    data, kinds = tf.constant(DENSE), (tf.sparse_segment_sum, tf.sparse_segment_mean, tf.sparse_segment_sqrt_n)
    found = [kind(data, [4, 0, 4, 1], [0, 0, 2, 2], num_segments=count) for kind in kinds for count in (None, 5)]
    return [with_gradient(tf, y, data) for y in found]


def embeddings(tf):
    table, weights = tf.constant(DENSE), sparse(tf, OTHER)
    ids = tf.SparseTensor(OTHER[0], np.int64([3, 1, -1, 0]), OTHER[2])
    return [with_gradient(tf, tf.nn.safe_embedding_lookup_sparse(table, ids, w), table) for w in (None, weights)]


def products(tf):
    return [tf.sparse_matmul(DENSE, DENSE, transpose_a=True, a_is_sparse=True), tf.cross(PIXELS, PIXELS[:, ::-1])]


def colours(tf):
    images = tf.constant(np.concatenate([PIXELS, PIXELS - 0.8]))
    return [
        tf.image.rgb_to_hsv(images), tf.image.hsv_to_rgb(PIXELS[:, :1]), tf.image.adjust_contrast(images, 1.5),
        [tf.image.adjust_hue(images, delta) for delta in (0.3, -0.45)],
        [tf.image.adjust_saturation(images, factor) for factor in (0.5, 3)],
    ]  # fmt: skip


PROGRAMS = [reshapes, sums, scalings, reductions, pieces, filled_rows, segments, embeddings, products, colours]


def write(tf, program):
    """Saves the graph, and gives the value of each of its results by name."""
    with tf.Graph().as_default() as graph, tf.Session() as session:
        tensors = tf.nest.flatten(program(tf), expand_composites=True)
        tf.train.write_graph(graph, ".", program.__name__ + ".pb", as_text=False)
        return {x.name: [list(np.shape(y)), np.ravel(y)] for x, y in zip(tensors, session.run(tensors))}
