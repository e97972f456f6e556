from pathlib import Path

import fuseflow.compat.v1 as v1
import pytest

import fuseflow as tf


def test_v1_is_fuseflow():
    assert v1 is tf.compat.v1 is tf


def test_conversions():
    assert (tf.compat.as_bytes("é"), tf.compat.as_str(b"\xc3\xa9")) == (b"\xc3\xa9", "é")
    assert (tf.compat.as_str_any(b"a"), tf.compat.as_str_any(1), tf.compat.path_to_str(Path("a"))) == ("a", "1", "a")
    with pytest.raises(TypeError, match="got 1"):
        tf.compat.as_bytes(1)
