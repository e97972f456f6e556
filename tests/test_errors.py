import pickle

import pytest

import fuseflow as tf


@pytest.mark.parametrize("code", range(1, 17))
def test_each_code_has_a_class_that_pickles(code):
    kind = tf.errors.exception_type_from_error_code(code)
    error = pickle.loads(pickle.dumps(kind(None, tf.Graph(), "what happened")))
    assert (type(error), str(error), error.error_code) == (kind, "what happened", code)
    assert tf.errors.error_code_from_exception_type(kind) == code
    assert isinstance(error, tf.OpError)


def test_codes_are_tensorflows():
    assert tf.errors.InvalidArgumentError(None, None, "").error_code == 3
    assert tf.errors.OutOfRangeError(None, None, "").error_code == 11
