import pytest
from helpers import fed
from recording import recorded_test

import fuseflow as tf

test_as_in_tensorflow = recorded_test(__file__)


def test_scores_must_be_probabilities():
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"must be in \[0, 1\]"):
        fed(lambda scores: tf.metrics.auc([True, False], scores)[1], [0.5, 1.5])
