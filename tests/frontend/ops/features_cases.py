"""Hashes, crosses, sets and serialized tensors. It runs in TensorFlow 1.15 too."""

import gzip
import zlib

import numpy as np


def strings(lengths):
    rng = np.random.RandomState(0)
    return [rng.bytes(length) for length in lengths]


def fast_hash(tf):
    """FarmHash has other code for each of several ranges of lengths."""
    words = [tf.strings.substr(strings([4200])[0], 0, length) for length in (1000, 1024, 4097)]
    prefixes = tf.strings.substr(tf.fill([400], strings([400])[0]), tf.zeros([400], tf.int32), tf.range(400))
    every = tf.string_to_hash_bucket_fast(prefixes, 2**53)
    return [tf.reduce_sum(every), tf.string_to_hash_bucket_fast(words, 2**63 - 1)]


def other_hashes(tf):
    words = tf.reshape(strings([*range(18), 255, 300]), [4, 5])
    return [
        tf.string_to_hash_bucket(words, 2**63 - 1),
        tf.strings.to_hash_bucket(input="one", num_buckets=10),
        tf.string_to_hash_bucket_strong(words, 1000003, [98765, -132]),
        tf.string_to_hash_bucket(tf.zeros([0, 2], tf.string), 3),
    ]


def fingerprints(tf):
    given = [["a", "b"], [["a"], ["b"]], [["a", "b"], ["", "c"]], np.arange(12.0).reshape(2, 3, 2), [True], [[1], [2]]]
    return [tf.fingerprint(x) for x in given]


def crosses(tf):
    words = tf.SparseTensor([[0, 0], [0, 1], [2, 0], [3, 0], [3, 2]], ["a", "", "c", "d", "e"], [4, 3])
    ids = tf.SparseTensor([[0, 0], [1, 0], [3, 0], [3, 1]], [5, 6, -7, 8], [4, 2])
    dense = tf.constant([["p", "q"], ["r", "s"], ["t", "u"], ["v", "w"]])
    numbers = tf.constant([[1], [2], [3], [4]], tf.int64)
    nothing = tf.SparseTensor(np.zeros([0, 2], np.int64), tf.zeros([0], tf.string), [4, 0])
    return [
        [tf.sparse.cross(x), tf.sparse.cross_hashed(x), tf.sparse.cross_hashed(x, 100, hash_key=-5).values]
        for x in ([dense, words, ids], [numbers, dense], [words], [words, nothing])
    ]


def buckets(tf):
    def bucketize(x, boundaries):
        return tf.raw_ops.Bucketize(input=x, boundaries=boundaries)

    return [
        bucketize([[np.nan, 1, 2], [-np.inf, 1.5, 9]], [1, 1, 2, 3, 9]),
        bucketize(np.array([16777217, 16777219, 0, 1]), [0.5, 16777216, 16777220]),
        bucketize(np.array([0.1, 0.1000000015]), [0.1]),
        bucketize(3.0, []),
    ]


def sets(tf):
    a, b = np.random.RandomState(1).randint(-2, 4, [2, 2, 3, 4]).astype(np.int32)
    sparse_a, sparse_b = tf.sparse.from_dense(a), tf.sparse.from_dense(b[..., :2])
    words = tf.SparseTensor([[0, 0], [0, 1], [2, 1]], ["b", "a", "b"], [3, 2])
    return [
        tf.sets.intersection(a, b), tf.sets.union(sparse_a, b), tf.sets.difference(sparse_a, b),
        tf.sets.difference(a, sparse_b, aminusb=False), tf.sets.set_difference(sparse_a, sparse_b),
        tf.sets.size(sparse_a), tf.sets.size(words), tf.sets.union([["c"], [""], ["b"]], words),
        tf.sets.intersection([[1]], [[2]]), tf.contrib.metrics.set_union(np.uint8([[200, 3]]), np.uint8([[9]])),
    ]  # fmt: skip


def tensors_as_strings(tf):
    given = [[1, 2], 1.0, [["a"], ["bc"]], [True], np.zeros([0, 2]), np.float16([1.5])]
    tensors = [tf.constant(x) for x in given]
    serialized = [tf.serialize_tensor(x) for x in tensors]
    return [serialized, [tf.parse_tensor(text, x.dtype) for text, x in zip(serialized, tensors)]]


def sparse_as_strings(tf):
    x = tf.SparseTensor([[0, 1], [0, 2], [2, 0]], ["a", "b", "c"], [4, 3])
    y = tf.SparseTensor([[1, 4]], ["d"], [2, 5])
    many, both = tf.serialize_many_sparse(x), tf.stack([tf.serialize_sparse(x), tf.serialize_sparse(y)])
    return [many, both, tf.deserialize_many_sparse(many, tf.string, 2), tf.deserialize_many_sparse(both, tf.string)]


def compressed_and_json(tf):
    example = '{"features": {"feature": {"a": {"int64List": {"value": ["1", 2]}}}}}'
    return [
        tf.decode_compressed([zlib.compress(b"abc" * 9), zlib.compress(b"")], "ZLIB"),
        tf.decode_compressed(gzip.compress(b"abc"), "GZIP"),
        tf.decode_compressed(["abc"]),
        tf.parse_example(tf.decode_json_example([example, "{}"]), {"a": tf.VarLenFeature(tf.int64)}),
    ]


def complex_as_string(tf):
    return [
        tf.as_string(np.complex64([1.5 - 2j]), precision=2),
        tf.dtypes.as_string(np.complex128(1e9j), shortest=True),
    ]


def reshape_with_one_size_unknown(tf):
    x = tf.SparseTensor([[1, 2, 3]], [1], [2, 3, 4])
    y = tf.sparse.reshape(x, tf.concat([[2], tf.placeholder_with_default(np.int64([12]), [1])], 0))
    return [y, tf.constant(y.shape.as_list())]


def sparse_features(tf):
    def example(rows, columns, weights):
        ints = {"rows": rows, "columns": columns}
        features = {key: tf.train.Feature(int64_list={"value": values}) for key, values in ints.items()}
        features["weights"] = tf.train.Feature(float_list={"value": weights})
        return tf.train.Example(features={"feature": features}).SerializeToString(deterministic=True)

    batch = [example([3, 1], [0, 2], [0.5, 2]), example([], [], []), example([2], [1], [7])]
    features = {
        "vector": tf.SparseFeature("rows", "weights", tf.float32, 4),
        "weights": tf.io.SparseFeature(["rows", "columns"], "weights", tf.float32, [4, 3], already_sorted=True),
        "rows": tf.VarLenFeature(tf.int64),
    }
    return [tf.parse_example(batch, features), tf.parse_single_example(batch[0], features)]


def protos(tf):
    nodes = [tf.NodeDef(name="a", input=["b", "c"], attr={"k": tf.AttrValue(i=3)}), tf.NodeDef(op="Add")]
    fields, kind = ["name", "input", "op", "attr"], "tensorflow.NodeDef"
    sizes, values = tf.io.decode_proto([x.SerializeToString() for x in nodes], kind, fields, [tf.string] * 4)
    numbers = ["dtype", "float_val", "int_val", "tensor_shape"], [tf.int32, tf.float32, tf.int64, tf.string]
    text = "dtype: DT_BOOL float_val: [1.5, 2] tensor_shape { dim { size: 2 } }"
    return [
        [sizes, values, tf.io.encode_proto(sizes, values, fields, kind)],
        list(tf.io.decode_proto(text, "tensorflow.TensorProto", *numbers, message_format="text")),
    ]


CASES = {
    case.__name__: case
    for case in (
        fast_hash, other_hashes, fingerprints, crosses, buckets, sets, tensors_as_strings, sparse_as_strings,
        compressed_and_json, sparse_features, protos, complex_as_string, reshape_with_one_size_unknown,
    )
}  # fmt: skip
