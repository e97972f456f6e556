import numpy as np
import pytest

from fuseflow import Dimension, TensorShape


def test_printing():
    assert [str(TensorShape(s)) for s in (None, [], [2], [None, 3])] == ["<unknown>", "()", "(2,)", "(?, 3)"]
    assert repr(TensorShape([None, 3])) == "TensorShape([Dimension(None), Dimension(3)])"


def test_unknown_sizes_spread_through_arithmetic_and_comparisons():
    assert (1 + Dimension(3) * 2 // 4).value == 2
    assert (Dimension(None) + 1).value is None
    assert (Dimension(None) == 1) is None
    assert TensorShape([None, 3]) != TensorShape([None, 3])
    assert TensorShape([2, 3]) == [2, 3]


def test_dimensions_serve_as_integers():
    shape = TensorShape([2, 3])
    assert np.zeros(shape).shape == (2, 3)
    assert list(range(shape[0])) == [0, 1]
    with pytest.raises(TypeError):
        int(Dimension(None))


def test_combining_shapes():
    a, b = TensorShape([None, 3]), TensorShape([2, None])
    assert a.merge_with(b).as_list() == [2, 3]
    assert a.most_specific_compatible_shape([2, 3]).as_list() == [None, 3]
    assert a.concatenate(b)[1:3].as_list() == [3, 2]
    assert TensorShape(None).with_rank(2).as_list() == TensorShape(None)[:2].as_list() == [None, None]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: TensorShape([-1]),
        lambda: TensorShape([1.5]),
        lambda: TensorShape([2]).merge_with([3]),
        lambda: TensorShape([2]).merge_with([2, 1]),
        lambda: TensorShape([2]).with_rank_at_least(2),
        lambda: TensorShape(None).as_list(),
        lambda: len(TensorShape(None)),
    ],
)
def test_misuse_is_a_value_error(misuse):
    with pytest.raises(ValueError):
        misuse()
