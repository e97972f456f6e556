import numpy as np
import pytest
from helpers import fed

import fuseflow as tf
from fuseflow.frontend.ops.images import suppression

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


@pytest.mark.parametrize(("producer", "chosen"), [(134, [0, 1, 1, 1]), (175, [0, 1, 2])])
def test_a_box_without_area_is_repeated_unless_tensorflow_2_wrote_the_graph(producer, chosen):
    name = tf.image.non_max_suppression([[0.0, 0, 1, 1], [3, 3, 3, 4], [5, 5, 6, 6]], SCORES[1:], 4).name
    graph_def = tf.get_default_graph().as_graph_def()
    graph_def.versions.producer = producer
    assert tf.Session().run(tf.import_graph_def(graph_def, return_elements=[name])[0]).tolist() == chosen


@pytest.mark.parametrize(("spread", "sigma"), [(9, 0.0), (0.6, 0.0), (0.01, 0.0), (2, 0.1)])
def test_offering_the_best_boxes_first_changes_nothing(monkeypatch, spread, sigma):
    random = np.random.default_rng(0)
    corners, scores = spread * random.random((900, 2), np.float32), np.float32(random.integers(-9, 200, 900) / 200)
    boxes, found = np.concatenate([corners, corners + 1], 1), []
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu" if sigma else "interpreter")
    for most in 0, 900:
        monkeypatch.setattr(suppression, "MAX_PLAIN_BOXES", most)
        found.append(fed(lambda *x: tf.image.non_max_suppression_with_scores(*x, 5, 0.4, 0.0, sigma), boxes, scores))
    np.testing.assert_equal(*found)
