import json

import numpy as np
import pytest
from helpers import run
from recording import recorded

import fuseflow as tf
from fuseflow.frontend.graph.building import make_operation


def example(**lists):
    kinds = {float: "float_list", int: "int64_list", bytes: "bytes_list"}
    feature = {key: {kinds[type(values[0])]: {"value": values}} for key, values in lists.items()}
    return tf.train.Example(features={"feature": feature}).SerializeToString()


BATCH = [example(x=[1.0, 2.0], ids=[2**40, 5, 6], word=[b"a\0"]), example(x=[3.0, 4.0]), example(x=[5.0, 6.0], ids=[7])]


def lists(arrays):
    return [np.asarray(array, object).tolist() for array in arrays]


def test_a_batch_of_any_size():
    serialized = tf.placeholder(tf.string, [None])
    features = {"x": tf.FixedLenFeature([2, 1], tf.float32), "word": tf.FixedLenFeature([], tf.string, "?")}
    parsed = tf.parse_example(serialized, features)
    assert parsed["x"].shape.as_list() == [None, 2, 1]
    with tf.Session() as session:
        for count in (3, 2, 1, 0):
            x, word = session.run([parsed["x"] * 2, parsed["word"]], {serialized: BATCH[:count]})
            assert lists([x, word]) == [[[[2], [4]], [[6], [8]], [[10], [12]]][:count], [b"a\0", b"?", b"?"][:count]]


def test_features_of_varying_length():
    sparse = run(tf.parse_example(BATCH, {"ids": tf.VarLenFeature(tf.int64)}))["ids"]
    assert lists(sparse) == [[[0, 0], [0, 1], [0, 2], [2, 0]], [2**40, 5, 6, 7], [3, 3]]
    padded = run(tf.parse_example(BATCH, {"ids": tf.FixedLenSequenceFeature([], tf.int64, True, -1)}))["ids"]
    assert padded.tolist() == [[2**40, 5, 6], [-1, -1, -1], [7, -1, -1]]


def test_a_single_example():
    features = {"ids": tf.VarLenFeature(tf.int64), "word": tf.FixedLenFeature([], tf.string)}
    parsed = run(tf.io.parse_single_example(BATCH[0], features))
    assert (lists(parsed["ids"]), parsed["word"]) == ([[[0], [1], [2]], [2**40, 5, 6], [3]], b"a\0")


def test_the_op_that_tensorflow_2_writes():
    no_strings = tf.constant([], tf.string)
    attrs = {"sparse_types": (), "Tdense": (tf.float32,), "dense_shapes": (tf.TensorShape([2]),)}
    attrs |= {"ragged_value_types": (tf.int64,), "ragged_split_types": (tf.int32,)}
    parse = make_operation("ParseExampleV2", [BATCH, no_strings, no_strings, ["x"], ["ids"], tf.zeros([0])], **attrs)
    assert lists(run(list(parse.outputs))) == [[[1, 2], [3, 4], [5, 6]], [2**40, 5, 6, 7], [0, 3, 3, 4]]


@pytest.mark.parametrize(
    "serialized, features, message",
    [
        (BATCH, {"word": tf.FixedLenFeature([], tf.string)}, "word, of example 1, is required"),
        (BATCH, {"x": tf.FixedLenFeature([3], tf.float32)}, r"has 2 values, but its shape is \[3\]"),
        (BATCH, {"x": tf.VarLenFeature(tf.int64)}, "is a float_list"),
        ([b"\xff"], {"x": tf.VarLenFeature(tf.int64)}, "Could not parse example"),
    ],
)
def test_bad_examples(serialized, features, message):
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        run(tf.parse_example(serialized, features))


EDGE_CASES = """
features = [None, {}, {"int64_list": {}}, {"float_list": {}}, {"float_list": {"value": [1]}}]
features += [{"int64_list": {"value": range(count)}} for count in (1, 2, 4)]
maps = [{} if feature is None else {"k": tf.train.Feature(**feature)} for feature in features]
examples = [tf.train.Example(features={"feature": each}).SerializeToString() for each in maps]
specs = [tf.VarLenFeature(tf.int64), tf.FixedLenFeature([], tf.int64), tf.FixedLenFeature([2], tf.int64, [8, 9])]
specs += [tf.FixedLenSequenceFeature([2], tf.int64, True, 7)]
serialized, session, result = tf.placeholder(tf.string), tf.Session(), []
for spec in specs:
    for parse, given in ((tf.parse_single_example, examples), (tf.parse_example, [[e, examples[0]] for e in examples])):
        parsed = parse(serialized, {"k": spec})["k"]
        for each in given + [[]]:
            try:
                value = session.run(parsed, {serialized: each})
                result.append([[x.shape, x.tolist()] for x in (value if isinstance(value, tuple) else [value])])
            except tf.errors.InvalidArgumentError:
                result.append("invalid")
"""


def test_edge_cases_agree_with_tensorflow():
    exec(EDGE_CASES, ours := {"tf": tf})
    assert json.loads(json.dumps(ours["result"])) == recorded("parsing", EDGE_CASES)
