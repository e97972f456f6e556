import numpy as np
import pytest
from helpers import fed
from recording import recorded_test
from three_ways import three_tests

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)
theirs, _, test_import, test_export = three_tests(__file__, only=["round_trip", "fed_sizes"])


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="frame_step must be an integer scalar"):
        tf.signal.frame([1.0], 1, [1])
    with pytest.raises(ValueError, match="half the sample_rate"):
        tf.signal.linear_to_mel_weight_matrix(sample_rate=4000)
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"EncodeWav.*rate of 0"):
        fed(lambda rate: tf.audio.encode_wav([[0.0]], rate), np.int32(0))
