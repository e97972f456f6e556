import numpy as np
import pytest

import fuseflow as tf
from fuseflow.formats.tensors import tensor_from_proto, tensor_to_proto


@pytest.mark.parametrize("shape", [(), (1,), (0, 2), (2, 3)])
@pytest.mark.parametrize("dtype", [*"efdbhilBHIL?", ">f4"])
def test_round_trip(dtype, shape):
    array = (np.arange(np.prod(shape)) + 3).astype(dtype).reshape(shape).T
    back = tensor_from_proto(tensor_to_proto(array))
    np.testing.assert_array_equal(back, array.astype(array.dtype.newbyteorder("=")), strict=True)


def test_strings_keep_their_nul_bytes():
    assert tf.make_ndarray(tf.make_tensor_proto([b"a\0", "é"])).tolist() == [b"a\0", "é".encode()]
    packed = tf.TensorProto(dtype=7, tensor_shape={"dim": [{"size": 2}]}, tensor_content=b"\x01\x02abc")
    assert tf.make_ndarray(packed).tolist() == [b"a", b"bc"]


def test_the_last_listed_value_fills_the_rest():
    proto = tf.TensorProto(dtype=1, tensor_shape={"dim": [{"size": 4}]}, float_val=[1, 2])
    assert tf.make_ndarray(proto).tolist() == [1, 2, 2, 2]
    assert tf.make_ndarray(tf.make_tensor_proto([1, 2], shape=[2, 2])).tolist() == [[1, 2], [2, 2]]


def test_one_value_for_all_takes_no_room():
    proto = tf.make_tensor_proto(0.5, shape=[10**6, 10**6])
    assert proto.float_val == [0.5]
    assert tensor_to_proto(tensor_from_proto(proto)) == proto


def test_content_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match=r"shape \[2\] needs 8 bytes, but holds 3"):
        tf.make_ndarray(tf.TensorProto(dtype=1, tensor_shape={"dim": [{"size": 2}]}, tensor_content=b"abc"))


def test_a_few_values_cannot_claim_all_memory():
    with pytest.raises(ValueError, match="limit of 2 GiB"):
        tf.make_ndarray(tf.TensorProto(dtype=1, tensor_shape={"dim": [{"size": 2**40}]}, float_val=[1, 2]))


def test_the_rank_is_limited():
    with pytest.raises(ValueError, match="65 axes, but the limit is 64"):
        tf.make_ndarray(tf.TensorProto(dtype=1, tensor_shape={"dim": [{"size": 1}] * 65}, float_val=[1]))
