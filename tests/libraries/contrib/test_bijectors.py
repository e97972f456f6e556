import pytest
from helpers import run
from recording import recorded_test

import fuseflow as tf

bijectors = tf.contrib.distributions.bijectors
test_agrees_with_tensorflow = recorded_test(__file__, 1e-4)


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    """Bijectors only compose ops, whose compiled forms are tested elsewhere."""
    monkeypatch.setenv("FUSEFLOW_BACKEND", "interpreter")


def test_the_inverse_of_a_result_is_its_source():
    chain, x = bijectors.Chain([bijectors.Sigmoid(), bijectors.Exp()]), tf.constant(50.0)
    assert chain.inverse(chain.forward(x)) is x


def test_arguments_are_validated():
    with pytest.raises(tf.errors.InvalidArgumentError):
        run(bijectors.Exp(validate_args=True).inverse(tf.placeholder_with_default(-1.0, [])))
    with pytest.raises(ValueError, match="at least 1 axes"):
        bijectors.SoftmaxCentered().forward_log_det_jacobian([1.0], 0)
    with pytest.raises(ValueError, match="not a permutation"):
        bijectors.Permute([0, 0])
