import numpy as np
import pytest
from helpers import run
from recording import recorded_test

import fuseflow as tf

la = tf.linalg
test_agrees_with_tensorflow = recorded_test(__file__, 2e-4)


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    """The operators only compose ops, whose compiled forms are tested elsewhere."""
    monkeypatch.setenv("FUSEFLOW_BACKEND", "interpreter")


def test_a_subclass_needs_only_its_shape_and_product():
    class Doubling(la.LinearOperator):
        def _shape(self):
            return tf.TensorShape([2, 2])

        def _matmul(self, x, adjoint=False, adjoint_arg=False):
            return 2 * (la.adjoint(x) if adjoint_arg else x)

    made = la.LinearOperatorKronecker([Doubling(tf.float32), la.LinearOperatorIdentity(3)])
    determinant, solution = run([made.determinant(), made.solvevec(tf.ones(6))])
    assert determinant == 64 and solution.tolist() == [0.5] * 6


def test_it_lists_its_variables():
    scale = tf.Variable([1.0, 2.0])
    assert la.LinearOperatorDiag(scale).H.inverse().dtype == tf.float32
    assert la.LinearOperatorBlockDiag([la.LinearOperatorDiag(scale)]).trainable_variables == (scale,)


@pytest.mark.parametrize("make", [la.LinearOperatorDiag, lambda x: la.LinearOperatorFullMatrix(np.diag(x))])
@pytest.mark.parametrize(
    ("check", "bad"), [("non_singular", [1, 0j]), ("self_adjoint", [1, 1j]), ("positive_definite", [1, -1 + 0j])]
)
def test_assertions(make, check, bad):
    run(getattr(make([1, 2 + 0j]), f"assert_{check}")())
    with pytest.raises(tf.errors.InvalidArgumentError, match="The operator LinearOperator"):
        run(getattr(make(bad), f"assert_{check}")())


def test_what_cannot_hold_is_refused():
    with pytest.raises(ValueError, match="is_self_adjoint=True"):
        la.LinearOperatorDiag([1.0], is_self_adjoint=False)
    with pytest.raises(NotImplementedError, match="singular"):
        la.LinearOperatorZeros(2).solve(tf.ones([2, 1]))
    with pytest.raises(ValueError, match="not compatible"):
        la.LinearOperatorIdentity(2).matmul(tf.ones([3, 1]))
    with pytest.raises(TypeError, match="float32"):
        la.LinearOperatorIdentity(2).matmul(tf.ones([2, 1], tf.float64))
