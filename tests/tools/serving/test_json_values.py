import json

import numpy as np
import pytest

import fuseflow as tf
from fuseflow.tools.serving.json_values import dumps, from_array, loads, to_array, to_example


def read(text, dtype):
    return to_array(loads(b'{"x": %s}' % text.encode())["x"], np.dtype(dtype))


@pytest.mark.parametrize(
    ("text", "dtype", "expected"),
    [
        ("[[1, 2.5], [-3e2, 1435774380]]", "f4", [[1, 2.5], [-300, 1435774336]]),
        ("[NaN, Infinity, -Infinity, 1e300, 1e-300]", "f4", [np.nan, np.inf, -np.inf, np.inf, 0]),
        ("0.1", "f8", 0.1),
        ("[9223372036854775807, -9223372036854775808]", "i8", [2**63 - 1, -(2**63)]),
        ("[18446744073709551615, 1]", "u8", [2**64 - 1, 1]),
        ("[true, false]", "?", [True, False]),
        ("[[], []]", "i4", [[], []]),
        ('["é\\u0000", {"b64": "/wA="}, {"b64": "aGVs\\nbG8"}]', "O", ["é\0".encode(), b"\xff\0", b"hello"]),
        ('{"b64": "aGk="}', "O", b"hi"),
    ],
)
def test_tensors_are_read(text, dtype, expected):
    np.testing.assert_array_equal(read(text, dtype), np.array(expected, dtype), strict=True)


@pytest.mark.parametrize(
    ("text", "dtype", "cause"),
    [
        ("[1.5]", "i4", "1.5 is not of type int32"),
        ("[1, true]", "f4", "true is not of type float32"),
        ('["1"]', "f4", '"1" is not of type float32'),
        ("[null]", "f4", "null is not"),
        ("[1]", "?", "1 is not of type bool"),
        ("[1]", "O", "1 is not of type string"),
        ("[256]", "u1", "256 is out of the range of uint8"),
        ("[-1]", "u8", "out of the range"),
        ("[9223372036854775808]", "i8", "out of the range"),
        (f"[NaN, 1{'0' * 400}]", "f8", "too large"),
        ("[[1, 2], [3]]", "f4", "from 1 to 2 items"),
        ("[1, [2]]", "f4", "both lists and values"),
        ('[{"b64": "a$b="}]', "O", "not valid base64"),
        ('[{"b64": "aGk=", "other": 1}]', "O", "an object must be"),
        ("[" * 33 + "]" * 33, "f4", "more than 32 lists deep"),
        ("[" * 10**5 + "]" * 10**5, "f4", "depth limit"),
        ("[" * 10**5 + "NaN" + "]" * 10**5, "f4", "nested too deeply"),
        ("[1,]", "f4", "not valid JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_tensors_are_refused_with_a_cause(text, dtype, cause):
    with pytest.raises(ValueError, match=cause):
        read(text, dtype)


@pytest.mark.parametrize(
    ("array", "text"),
    [
        (np.float32([[3, 0.1], [555557.5, -0.0]]).T, "[[3.0,555557.5],[0.1,-0.0]]"),
        (np.float32([[np.nan, 0.1], [np.inf, -np.inf]]).T, "[[NaN,Infinity],[0.1,-Infinity]]"),
        (np.float64(np.nan), "NaN"),
        (np.int64([2**63 - 1]), "[9223372036854775807]"),
        (np.bool_(True), "true"),
        (np.zeros([2, 0]), "[[],[]]"),
        (np.array([["é".encode(), b"\xff"]], object), '[["é",{"b64":"/w=="}]]'),
    ],
)
def test_tensors_are_written(array, text):
    assert dumps(from_array(array)).decode() == text


@pytest.mark.parametrize("size", [2, 4, 8])
def test_floats_keep_every_bit_through_a_client(size):
    values = np.frombuffer(np.random.default_rng(0).bytes(5000 * size), f"f{size}")
    np.testing.assert_array_equal(np.array(json.loads(dumps(from_array(values))), values.dtype), values)


def test_the_kind_of_a_feature_follows_from_its_values():
    got = to_example({"i": [1, True], "f": [1, 0.5], "s": ["a", {"b64": "/w=="}], "one": 2.0, "none": []})
    expected = {
        "i": {"int64_list": {"value": [1, 1]}},
        "f": {"float_list": {"value": [1, 0.5]}},
        "s": {"bytes_list": {"value": [b"a", b"\xff"]}},
        "one": {"float_list": {"value": [2]}},
        "none": {},
    }
    assert got == tf.train.Example(features={"feature": expected})


@pytest.mark.parametrize("value", [[1, "a"], [[1]], None, 2**63, {"a": 1}])
def test_bad_features_are_named(value):
    with pytest.raises(ValueError, match='the feature "x"'):
        to_example({"x": value})


def test_a_byte_order_mark_is_skipped_unless_it_is_that_of_utf_16():
    assert loads(bytearray('{"é": 1}', "utf-8-sig")) == {"é": 1}
    assert np.isnan(loads('{"x": NaN}'.encode("utf-8-sig"))["x"])
    with pytest.raises(ValueError, match="is in UTF-16"):
        loads("{}".encode("utf-16"))
