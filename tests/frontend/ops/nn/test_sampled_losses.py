import pytest
from helpers import run
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)


def test_too_few_classes_to_draw_from_is_an_error():
    sample = tf.nn.fixed_unigram_candidate_sampler([[0]], 1, 3, True, 3, unigrams=[1, 0, 1])
    with pytest.raises(tf.errors.InvalidArgumentError, match="cannot draw 3 different classes of 2"):
        run(sample)
