import numpy as np
import pytest
from helpers import fed
from three_ways import three_tests

import fuseflow as tf

theirs, test_as_program, test_imported, test_exported = three_tests(__file__)


@pytest.mark.parametrize(
    ("boxes", "message"), [(np.zeros([1, 0, 4]), "there are no boxes"), ([[[0, 0, 1, 2]]], r"must lie in \[0, 1\]")]
)
def test_a_crop_needs_boxes_inside_the_image(boxes, message):
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        fed(lambda x: tf.image.sample_distorted_bounding_box([8, 8, 3], x), np.float32(boxes))


def test_an_image_without_boxes_has_no_detections():
    nothing = np.zeros([2, 0, 1, 4], np.float32), np.zeros([2, 0, 3], np.float32)
    found = fed(lambda *x: tf.image.combined_non_max_suppression(*x, 2, 5), *nothing)
    assert found.valid_detections.tolist() == [0, 0] and found.nmsed_scores.tolist() == [[0] * 5] * 2
