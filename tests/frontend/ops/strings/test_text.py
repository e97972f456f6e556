"""The expected results are TensorFlow 1.15's."""

import pytest
from helpers import run

import fuseflow as tf


@pytest.mark.parametrize(
    ("text", "sep", "maxsplit", "pieces"),
    [
        (" x y ", None, -1, ["x", "y"]),
        (" x y ", None, 0, [" x y "]),
        (" x y ", None, 1, ["x", "y "]),
        (" x y ", None, 2, ["x", "y", ""]),
        (" x y ", None, 3, ["x", "y"]),
        (" ", None, 1, []),
        ("x,y", ",", 0, ["x,y"]),
        ("x,y", ",", 2, ["x", "y"]),
    ],
)
def test_maxsplit(text, sep, maxsplit, pieces):
    assert [piece.decode() for piece in run(tf.strings.split([text], sep, maxsplit).values)] == pieces
