import pytest
from helpers import run
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


@pytest.mark.parametrize(
    ("key", "feature", "message"),
    [
        ("absent", tf.FixedLenSequenceFeature([], tf.int64), "first lacks the feature list absent"),
        ("ids", tf.FixedLenSequenceFeature([], tf.int64), "a step of 2 values"),
        ("ids", tf.VarLenFeature(tf.float32), "types don't match"),
    ],
)
def test_a_list_that_does_not_fit_is_named(key, feature, message):
    example = tf.train.SequenceExample()
    example.feature_lists.feature_list["ids"].feature.add().int64_list.value.extend([1, 2])
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        run(tf.parse_single_sequence_example(example.SerializeToString(), None, {key: feature}, "first"))


def test_damaged_bytes_are_refused():
    with pytest.raises(tf.errors.InvalidArgumentError, match="could not be parsed"):
        run(tf.io.parse_sequence_example([b"\x12\xff"], sequence_features={"ids": tf.VarLenFeature(tf.int64)}))
