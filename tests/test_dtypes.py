import pickle

import numpy as np
import pytest

import fuseflow as tf


@pytest.mark.parametrize(
    "spelling, dtype",
    [
        ("float", tf.float32),
        ("double", tf.float64),
        (float, tf.float32),
        (bool, tf.bool),
        (np.float64, tf.float64),
        (np.dtype(">i4"), tf.int32),
        (np.dtype("S3"), tf.string),
        (object, tf.string),
        (9, tf.int64),
    ],
)
def test_as_dtype(spelling, dtype):
    assert tf.as_dtype(spelling) is dtype
    assert dtype == spelling


@pytest.mark.parametrize("spelling", ["bfloat16", "qint8", 14])
def test_unsupported_types_are_named(spelling):
    with pytest.raises(TypeError, match="does not support the dtype"):
        tf.as_dtype(spelling)


@pytest.mark.parametrize("spelling", [None, "f4", dict, 1.5, 77])
def test_other_values_are_not_types(spelling):
    with pytest.raises(TypeError):
        tf.as_dtype(spelling)
    assert tf.float32 != spelling


def test_reference_types():
    ref = tf.as_dtype("float32_ref")
    assert ref != tf.float32 and ref.base_dtype is tf.float32 and ref.as_datatype_enum == 101
    assert tf.float32.is_compatible_with(ref) and not ref.is_compatible_with(tf.float32)
    assert pickle.loads(pickle.dumps(ref)) is ref


def test_properties():
    assert (tf.int8.min, tf.uint16.max, tf.float16.max, tf.float64.size) == (-128, 65535, 65504, 8)
    assert (repr(tf.half), str(tf.half)) == ("tf.float16", "<dtype: 'float16'>")
    assert not tf.bool.is_integer and tf.uint8.is_unsigned
