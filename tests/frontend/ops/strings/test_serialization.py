import numpy as np
import pytest

import fuseflow as tf


@pytest.mark.parametrize("shape", [(), (0, 3), (2, 100), (1,) * 32])
@pytest.mark.parametrize("dtype", [tf.float16, tf.int64, tf.complex64, tf.bool])
def test_a_serialized_tensor_is_what_protobuf_would_write(shape, dtype):
    array = np.arange(np.prod(shape, dtype=int)).reshape(shape).astype(dtype.as_numpy_dtype)
    data = tf.serialize_tensor(x := tf.placeholder(dtype, shape))
    got, again = tf.Session().run([data, tf.parse_tensor(data, dtype)], {x: array})
    want = tf.TensorProto(dtype=dtype.as_datatype_enum, tensor_shape=x.shape.as_proto(), tensor_content=array.tobytes())
    assert got == want.SerializeToString()
    np.testing.assert_array_equal(again, array, strict=True)


@pytest.mark.parametrize("sizes", [None, (), (None, 0, 3)])
def test_a_shape_goes_to_its_proto_and_back(sizes):
    assert tf.TensorShape(tf.TensorShape(sizes).as_proto()).sizes == sizes


def test_a_damaged_tensor_is_refused_or_read_as_protobuf_reads_it():
    data, session = tf.placeholder(tf.string, []), tf.Session()
    parsed = tf.parse_tensor(data, tf.int16)
    whole = session.run(tf.serialize_tensor(np.int16([[1, 2], [3, 4]])))
    changed = [whole[:i] + bytes([byte]) + whole[i + 1 :] for i in range(len(whole)) for byte in (0, 1, 8, 0x22, 0x7F)]
    for each in [whole + b"\0", *(whole[:i] for i in range(len(whole))), *changed]:
        try:
            got = session.run(parsed, {data: each})
        except tf.errors.InvalidArgumentError:
            continue
        np.testing.assert_array_equal(got, tf.make_ndarray(tf.TensorProto.FromString(each)), strict=True)
