"""The expected results are TensorFlow 1.15's."""

import pytest
from helpers import run

import fuseflow as tf


def fields(line, count=2, **options):
    return run(tf.decode_csv(line, [["-"]] * count, **options))


@pytest.mark.parametrize(
    ("line", "expected"),
    [('a,"b\r\n"', [b"a", b"b\r\n"]), ("\r\na,\nb", [b"a", b"b"]), ("a,b,\r", [b"a", b"b"]), ("\r,", [b"-", b"-"])],
)
def test_csv_takes_line_ends_in_quotes_and_before_fields(line, expected):
    assert fields(line) == expected


@pytest.mark.parametrize("has_quotes", [True, False])
@pytest.mark.parametrize("line", ["a,b\r", "a,b\n", "a\rb,c", 'a,"b"\r'])
def test_csv_refuses_other_line_ends(line, has_quotes):
    with pytest.raises(tf.errors.InvalidArgumentError, match="cannot hold a line end"):
        fields(line, use_quote_delim=has_quotes)


def test_csv_stops_after_the_last_selected_field():
    assert fields('a,b,c"\r', 1, select_cols=[1]) == [b"b"]


def test_a_blank_float_is_zero():
    assert run(tf.decode_csv("1, ,", [[7.0]] * 3)) == [1, 0, 7]


def test_base64_is_padded_fully_or_not_at_all():
    assert run(tf.decode_base64(["", "eA", "eA==", "eHk", "eHk="])).tolist() == [b"", b"x", b"x", b"xy", b"xy"]
    for text in ("=", "==", "eA=", "eHk==", "eHl6=", "eHl6====", "e", "eA==eA=="):
        with pytest.raises(tf.errors.InvalidArgumentError, match="base64"):
            run(tf.decode_base64(text))
