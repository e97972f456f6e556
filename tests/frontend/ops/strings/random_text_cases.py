"""String ops on seeded random bytes, of which many are not UTF-8."""

import numpy as np

BITS = [b"a", b"B", b"7", b" ", b" ", b",", b"\t", b"\0", b"\xc3\xa9", b"\xe2\x82\xac", b"\xf0\x9f\x98\x80"]
BROKEN = [b"\xff", b"\x80", b"\xc3", b"\xe2\x82", b"\xed\xa0\x80", b"\xf0\x9f", b"\xc0\x80", b"\xf4\x90\x80\x80"]


def texts(tf, bits=BITS + BROKEN, least=0):
    random = np.random.RandomState(0)
    items = [b"".join(bits[i] for i in random.randint(len(bits), size=least + size % 7)) for size in range(21)]
    return tf.placeholder_with_default(np.array(items, object), [None])


def parts(*sparse):
    return [[x.indices, x.values, x.dense_shape] for x in sparse]


def splits(tf):
    x, marks = texts(tf, BITS[:8]), tf.placeholder_with_default(", ", [])
    older = [tf.string_split(x), tf.string_split(x, marks, False), tf.string_split(x[:3], ""), tf.string_split(x[:0])]
    return parts(*older, tf.strings.split(x, maxsplit=1), tf.strings.split(x, " ", 2), tf.strings.split(x, " ", 0))


def substrings(tf):
    x, spans = texts(tf, BITS + BROKEN[2:], least=3), [(0, 2), (-2, 1), (3, 9), (1, -1), (np.arange(21) % 4, [2] * 21)]
    return [[tf.strings.substr(x, *span, unit=unit) for span in spans] for unit in ("BYTE", "UTF8_CHAR")]


def lengths(tf):
    return [tf.strings.length(texts(tf), unit=unit) for unit in ("BYTE", "UTF8_CHAR")]


def joins(tf):
    x = tf.reshape(texts(tf, BITS[:4])[:12], [2, 3, 2])
    joined = [tf.reduce_join(x, axes, separator="-") for axes in ([0], [2, 0], [0, 2], None)]
    return [
        *joined,
        tf.reduce_join(x[:, :0], 1),
        tf.string_join([x, "/", x], "+"),
        tf.strings.ngrams(x[0], [1, 2], "_", "^"),
    ]


def segments(tf):
    x, ids = texts(tf, BITS[:3]), np.arange(21) * 5 % 14 // 2
    return [tf.strings.unsorted_segment_join(y, ids[:n], 8, ", ") for y, n in [(x, 21), (tf.reshape(x, [7, 3]), 7)]]


def ngrams(tf):
    x = tf.RaggedTensor.from_row_lengths(texts(tf, BITS[:3])[:12], [1, 5, 2, 4])
    options = [([3, 1], "", None, None, True), (5, "_", ("<", ">"), 1, True), (3, "--", "^", None, False), (4, " ")]
    return [[y.values, y.row_splits] for y in (tf.strings.ngrams(x, *each) for each in options)]


def code_points(tf):
    x = texts(tf)
    decoded = [tf.strings.unicode_decode_with_offsets(x, "UTF-8", errors) for errors in ("replace", "ignore")]
    encoded = [tf.strings.unicode_transcode(x, "UTF-8", to) for to in ("UTF-8", "UTF-16-BE", "UTF-32-BE")]
    back = tf.strings.unicode_decode_with_offsets(encoded[1], "UTF-16-BE")
    return [[each.values, each.row_splits] for pair in (*decoded, back) for each in pair] + encoded


def replacements(tf):
    patterns = ["a*", "[a7]+|", r"\b", " ?", "(a)|B", "$", r"\s+", "([^a-z])", r"\p{L}", r"a\,", r"[\d[]+", "."]
    return [tf.regex_replace(texts(tf, BITS), pattern, r"<\0\\\1>", i % 3 > 0) for i, pattern in enumerate(patterns)]


def numbers_that_are_not_finite(tf):
    x = np.array([np.nan, -np.nan, np.inf, -np.inf, -0.0], np.float32)
    return [tf.as_string(x, width=width, fill=fill) for width, fill in [(-1, ""), (6, "0"), (6, "-"), (6, "+")]]


CASES = {
    case.__name__: case
    for case in (
        splits,
        substrings,
        lengths,
        joins,
        segments,
        ngrams,
        code_points,
        replacements,
        numbers_that_are_not_finite,
    )
}
