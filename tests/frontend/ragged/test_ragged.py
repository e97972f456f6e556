import itertools

import numpy as np
import pytest
from graph_cases import graph_tests
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)
test_import, test_export = graph_tests(
    __file__, ["conversions", "padding_node", "gathers", "datasets", "pieces", "unicode"]
)

ROWS = [[1, 2], [], [3, 4, 5]]


def test_a_placeholder_is_fed_values_of_any_lengths():
    x = tf.ragged.placeholder(tf.int32, 2, [])
    y, session = tf.reduce_sum(x, 2) * 2, tf.Session()
    for rows in ([ROWS, []], [[[7]]], [[[1], [2], [3, 3]], [[]], ROWS], []):
        got = session.run(y, {x: tf.ragged.constant_value(rows, np.int32, 2)})
        assert got.to_list() == [[2 * sum(row) for row in matrix] for matrix in rows]


def test_rows_are_sliced_as_lists_are():
    bounds = tf.placeholder(tf.int32, [3])
    start, stop, step = tf.unstack(bounds)
    x, session = tf.ragged.constant(ROWS), tf.Session()
    slices = x[:, start:stop:step], x[:, ::step]
    for a, b, c in itertools.product([-4, -1, 0, 2], [-4, -2, 1, 4], [-2, 1]):
        got = session.run(slices, {bounds: [a, b, c]})
        assert [each.to_list() for each in got] == [[row[a:b:c] for row in ROWS], [row[::c] for row in ROWS]]


def test_dense_tensors_of_different_sizes_are_stacked():
    stacks = tf.ragged.stack([[1, 2], [3]]), tf.ragged.stack([[[1], [2]], [[3, 4], [5, 6]]], 1)
    assert [x.to_list() for x in tf.Session().run(stacks)] == [[[1, 2], [3]], [[[1], [3, 4]], [[2], [5, 6]]]]


def test_a_dataset_of_plain_rows_is_batched_as_ragged_and_survives_a_file():
    """TensorFlow 1.15 can only batch such rows."""
    rows = tf.data.Dataset.from_tensor_slices(tf.ragged.constant(ROWS)).filter(lambda row: tf.size(row) > 0)
    batch = rows.batch(2).make_one_shot_iterator().get_next()
    assert tf.Session().run(batch).to_list() == [[1, 2], [3, 4, 5]]
    names, graph_def = [batch.values.name, batch.row_splits.name], tf.get_default_graph().as_graph_def()
    with tf.Graph().as_default():
        parts = tf.Session().run(tf.import_graph_def(graph_def, return_elements=names))
    assert [part.tolist() for part in parts] == [[1, 2, 3, 4, 5], [0, 2, 5]]


def test_a_signature_holds_a_ragged_tensor():
    utils = tf.saved_model.utils
    x = utils.get_tensor_from_tensor_info(utils.build_tensor_info(tf.ragged.constant(ROWS)))
    assert tf.Session().run(x).to_list() == ROWS


def with_wrapping_splits(values):
    """In int64, no difference of two neighbours is negative."""
    return tf.RaggedTensor.from_row_splits(values[:3], [0, 2**63 - 1, -(2**62), 0, 3], validate=False)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda x: x + tf.ragged.constant([[1, 2], [3], [4, 5]]), "identical ragged splits"),
        (lambda x: x + [[1, 2], [3, 4], [5, 6]], "Unable to broadcast"),
        (lambda x: tf.gather_nd(x, [[0, 2]]), "past its row's end"),
        (lambda x: tf.gather(x, [3]), "not in"),
        (lambda x: tf.squeeze(x, [1]), "Cannot squeeze"),
        (lambda x: tf.RaggedTensor.from_row_splits(x.values, [0, 9]), "valid RaggedTensor"),
        (lambda x: tf.RaggedTensor.from_value_rowids([1, 2], [1, 0]), "valid RaggedTensor"),
        (lambda x: tf.RaggedTensor.from_row_splits(x.values, [0, 9], validate=False).to_sparse(), "row splits must"),
        (lambda x: tf.strings.unicode_encode(with_wrapping_splits(x.values), "UTF-32-BE"), "row splits must"),
        (lambda x: tf.strings.ngrams(with_wrapping_splits(tf.as_string(x.values)), 1), "row splits must"),
        (lambda x: with_wrapping_splits(x.values).to_sparse(), "row splits must"),
        (lambda x: tf.RaggedTensor.from_sparse(tf.SparseTensor([[0, 1]], [1], [1, 2])), "right-ragged"),
        (lambda x: tf.ragged.range(0, 1, 0), "delta != 0"),
        (lambda x: tf.ragged.range(0.0, 1e30), "would have"),
        (lambda x: tf.strings.unicode_decode([b"\xff"], "UTF-8", "strict"), "Invalid formatting"),
        (lambda x: tf.strings.unicode_decode(["a"], "hex"), "Could not create converter"),
    ],
)
def test_bad_input_fails_the_run(make, message):
    y = make(tf.ragged.constant(ROWS))
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        tf.Session().run(y)


def test_a_test_case_compares_rows():
    case, x = tf.test.TestCase(), tf.ragged.constant(ROWS)
    case.assertAllEqual(x, ROWS)
    case.assertAllClose(x + 1 - 1, x)
    for other in ([[1], [2], [3, 4, 5]], [[1, 2], [], [3, 4, 6]]):
        with pytest.raises(AssertionError):
            case.assertAllEqual(x, other)


def test_an_op_with_no_ragged_version_says_what_to_do():
    with pytest.raises(TypeError, match="to_tensor"):
        tf.transpose(tf.ragged.constant(ROWS))
