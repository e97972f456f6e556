"""Constants and conversion. The expected values and exception classes are those that TensorFlow 1.15 gave."""

import numpy as np
import pytest

import fuseflow as tf


@pytest.mark.parametrize(
    "value, arguments, dtype, expected",
    [
        (1, {}, tf.int32, 1),
        (2**31, {}, tf.int64, 2**31),
        ((1, 2.0), {}, tf.float32, [1, 2]),
        ([], {}, tf.float32, []),
        (1e50, {}, tf.float32, np.inf),
        (np.float64(1.5), {}, tf.float64, 1.5),
        ([np.float64(1.5)], {}, tf.float32, [1.5]),
        (np.array([1.5]), {"dtype": tf.int32}, tf.int32, [1]),
        (True, {"dtype": "float"}, tf.float32, 1),
        (-1, {"dtype": tf.uint8}, tf.uint8, 255),
        ([1, 2], {"shape": [2, 2]}, tf.int32, [[1, 2], [2, 2]]),
        ([], {"shape": [2]}, tf.float32, [0, 0]),
        (["a\0", "é"], {}, tf.string, [b"a\0", b"\xc3\xa9"]),
        ("a", {"shape": [2]}, tf.string, [b"a", b"a"]),
    ],
)
def test_constant(value, arguments, dtype, expected):
    x = tf.constant(value, **arguments)
    assert x.dtype is dtype
    assert x.op.attrs["value"].tolist() == expected


@pytest.mark.parametrize(
    "value, arguments, error",
    [
        (1.0, {"dtype": tf.int32}, TypeError),
        (1, {"dtype": tf.bool}, TypeError),
        (1, {"dtype": tf.string}, TypeError),
        ("1", {"dtype": tf.int32}, TypeError),
        ([1, "a"], {}, TypeError),
        ([None], {}, TypeError),
        ({1: 2}, {}, TypeError),
        (2**70, {}, TypeError),
        (None, {}, ValueError),
        ([[1], [1, 2]], {}, ValueError),
        ([1, 2, 3], {"shape": [2]}, ValueError),
        (1, {"shape": [2], "verify_shape": True}, TypeError),
    ],
)
def test_bad_constant(value, arguments, error):
    with pytest.raises(error):
        tf.constant(value, **arguments)


def test_a_constant_is_a_native_contiguous_copy():
    array = np.arange(6, dtype=">i4").reshape(2, 3).T
    stored = tf.constant(array).op.attrs["value"]
    array[:] = 0
    assert stored.tolist() == [[0, 3], [1, 4], [2, 5]]
    assert stored.dtype.isnative and stored.flags.c_contiguous and not stored.flags.writeable


def test_equal_arrays_are_stored_once():
    array = np.linspace(0, 1, 1000)
    first, second = (tf.convert_to_tensor(a).op.attrs["value"] for a in (array, array.copy()))
    array[0] = -0.0
    assert first is second
    assert np.signbit(tf.convert_to_tensor(array).op.attrs["value"][0]) and not np.signbit(first[0])


def test_a_filled_constant_is_not_expanded():
    assert tf.constant(1.0, shape=[10**5, 10**5]).op.attrs["value"].strides == (0, 0)


def test_a_tensor_is_never_cast():
    with pytest.raises(ValueError, match="requested dtype int32"):
        tf.convert_to_tensor(tf.constant(1.0), tf.int32)


def test_a_preferred_dtype_gives_way():
    assert tf.convert_to_tensor(1, preferred_dtype=tf.float64).dtype is tf.float64
    assert tf.convert_to_tensor(1.5, preferred_dtype=tf.int32).dtype is tf.float32


def test_lists_that_hold_tensors_are_packed():
    x = tf.constant(1.0, tf.float64)
    packed = tf.convert_to_tensor([[3, 4], [x, 2]])
    assert (packed.name, packed.dtype, packed.shape) == ("packed:0", tf.float64, [2, 2])
    assert tf.convert_to_tensor([x], tf.int32).dtype is tf.int32
    with pytest.raises(TypeError):
        tf.convert_to_tensor([x, tf.constant(1)])


def test_users_can_register_a_type():
    class Metres:
        length = 3.0

    tf.register_tensor_conversion_function(Metres, lambda value, dtype, name, as_ref: tf.constant(value.length, dtype))
    assert tf.get_static_value(tf.identity(Metres())) == 3


def test_a_shape_is_not_wrapped_to_fit_a_type():
    for large in tf.TensorShape([1, 2**31]), tf.Dimension(2**31):
        with pytest.raises(ValueError, match="too large"):
            tf.convert_to_tensor(large, tf.int32)
        assert tf.convert_to_tensor(large, preferred_dtype=tf.int32).dtype == tf.int64


def test_text_may_stand_beside_bytes_that_are_no_text():
    assert tf.get_static_value(tf.constant([["é"], [b"\x80\0"]])).tolist() == [[b"\xc3\xa9"], [b"\x80\0"]]
