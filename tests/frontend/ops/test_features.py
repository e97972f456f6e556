import numpy as np
import pytest
from graph_cases import graph_tests
from graph_defs import const, graph_def
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)
test_import, test_export = graph_tests(
    __file__,
    [
        "other_hashes", "fingerprints", "crosses", "buckets", "sets", "tensors_as_strings", "sparse_as_strings",
        "compressed_and_json", "protos",
    ],
)  # fmt: skip


def unordered():
    return tf.SparseTensor([[1, 0], [0, 1]], [1, 2], [2, 3])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tf.sparse.cross([tf.ones([2, 1]), tf.ones([3, 1])]), "SparseCross.*one batch size"),
        (lambda: tf.sparse.cross([tf.SparseTensor([[2, 0]], [1], [2, 1])]), "outside its rows"),
        (lambda: tf.sparse.cross_hashed([tf.ones([1, 1000])] * 7), "would be 1e.21 crosses"),
        (lambda: tf.sets.size(unordered()), "SetSize.*out of order"),
        (lambda: tf.sets.size(tf.SparseTensor([[5, 0]], [1], [2, 1]), False), "out of bounds"),
        (lambda: tf.sets.union([[1]], [[1], [2]]), "Shapes are incompatible"),
        (lambda: tf.serialize_many_sparse(unordered()), "out of order"),
        (lambda: tf.parse_tensor("nonsense", tf.int32), "ParseTensor.*Could not parse"),
        (lambda: tf.parse_tensor(tf.serialize_tensor(1.0), tf.int32), "Type mismatch"),
        (lambda: tf.decode_json_example("{]"), "parsing JSON"),
        (lambda: tf.raw_ops.Bucketize(input=[1.0], boundaries=[2, 1]), "sorted boundaries"),
        (lambda: tf.string_to_hash_bucket_strong("a", 3, [1]), "2 elements"),
    ],
)
def test_bad_input_fails_the_run(make, message):
    with pytest.raises(tf.errors.InvalidArgumentError, match=f"(?s){message}"):
        tf.Session().run(make())


@pytest.mark.parametrize(
    ("numbers", "weights", "is_binary", "counts"),
    [
        ([[1, 1, 7], [0, 2, 1]], [], False, [[0, 2, 0], [1, 1, 1]]),
        ([[1, 1, 7], [0, 2, 1]], [], True, [[0, 1, 0], [1, 1, 1]]),
        ([2, 2, 0], [0.5, 2, 4], False, [4, 0, 2.5]),
    ],
)
def test_tensorflow_2s_bincount_counts_each_row(numbers, weights, is_binary, counts):
    nodes = const("numbers", numbers, np.int32), const("size", 3, np.int32), const("weights", weights)
    node = "counts", "DenseBincount", "numbers size weights", {"binary_output": is_binary}
    tf.import_graph_def(graph_def(*nodes, node), name="")
    assert tf.Session().run("counts:0").tolist() == counts
