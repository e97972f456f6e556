import numpy as np
import pytest
from helpers import fed

import fuseflow as tf

# The second overlaps the first by 9/11, and the third is the first with its corners exchanged.
BOXES = np.float32([[0, 0, 1, 1], [0, 0.1, 1, 1.1], [1, 1, 0, 0], [0, 5, 1, 6]])
SCORES = np.float32([0.8, 0.9, 0.7, 0.1])


@pytest.mark.parametrize(
    ("options", "chosen"),
    [((9, 0.5), [1, 3]), ((9, 0.9), [1, 0, 3]), ((2, 0.9), [1, 0]), ((9, 0.5, 0.1), [1]), ((0,), [])],
)
def test_the_best_of_overlapping_boxes_are_chosen(options, chosen):
    assert fed(lambda *x: tf.image.non_max_suppression(*x, *options), BOXES, SCORES).tolist() == chosen


def test_no_boxes():
    assert fed(lambda *x: tf.image.non_max_suppression(*x, 3), BOXES[:0], SCORES[:0]).shape == (0,)
