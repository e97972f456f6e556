"""The expected results are TensorFlow 1.15's."""

import base64
import itertools
import re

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


def test_base64_is_decoded_or_refused_whatever_its_length_and_padding():
    x, session = tf.placeholder(tf.string, [None]), tf.Session()
    decoded = tf.decode_base64(x)
    for text in (bytes(each) for size in range(6) for each in itertools.product(b"Q_=+", repeat=size)):
        if re.fullmatch(rb"([Q_]{4})*([Q_]{2}(==)?|[Q_]{3}=?)?", text):
            want = [b"a", base64.urlsafe_b64decode(text + b"=="), b"b"]
            assert session.run(decoded, {x: [b"YQ", text, b"Yg=="]}).tolist() == want
        else:
            with pytest.raises(tf.errors.InvalidArgumentError, match="base64"):
                session.run(decoded, {x: [b"YQ", text]})
