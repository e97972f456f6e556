"""String ops, decoding and look-up tables."""

import numpy as np
from _helpers import INF, NAN, f32, f64, files, i64, raised, run, started, static_shape

WORDS = [["a b", " Héllo  wörld "], ["", "x,y,,z"]]


def _each(tf, build, *inputs):
    """The result for each input, or the name of its error."""
    results = []
    for x in inputs:
        results.append(raised(lambda: results.append(run(tf, build(x)))))
    return [result for result in results if result is not None]


def numbers_as_text(tf):
    x = f32([0.1, -2.5, 1e10, NAN, -INF])
    options = [
        {},
        {"precision": 2},
        {"scientific": True},
        {"shortest": True},
        {"width": 9, "fill": "0", "precision": 1},
    ]
    texts = [tf.as_string(x[:3] if "fill" in each else x, **each) for each in options]
    return run(
        tf, [texts, tf.as_string(i64([-7, 2**40]), width=4), tf.as_string([True, False]), tf.as_string(f64(1 / 3))]
    )


def text_as_numbers(tf):
    texts = ["12", " -3 ", "+4", "1.5e2", "inf", "0x10", "", "1_0", "1 2", "3000000000", "1e40"]
    return [_each(tf, lambda x: tf.string_to_number(x, dtype), *texts) for dtype in (tf.float32, tf.int32, tf.int64)]


def joining(tf):
    cube = np.array(list("abcdefgh")).reshape(2, 2, 2)
    joined = [tf.reduce_join(cube, axis, separator="-") for axis in (None, 0, -1, [0, 2], [2, 0], [])]
    joined += [tf.reduce_join(cube, 1, keep_dims=True), tf.reduce_join(tf.zeros([2, 0], tf.string), 1)]
    joined += [tf.string_join([WORDS, "!", WORDS], "/"), tf.constant(WORDS) + "s"]
    return [run(tf, joined), list(map(static_shape, joined))]


def splitting(tf):
    flat = sum(WORDS, [])
    old = [tf.string_split(flat), tf.string_split(flat, ", ", skip_empty=False), tf.string_split(["ab", ""], "")]
    new = [
        tf.strings.split(flat),
        tf.strings.split(flat, ",,"),
        tf.strings.split(flat, ",", 1),
    ]
    return run(tf, old + new)


def cutting_and_measuring(tf):
    s = tf.strings
    changed = [s.strip(WORDS), s.lower(WORDS), s.upper(WORDS), s.upper(WORDS, "utf-8")]
    lengths = [s.length(WORDS), s.length(WORDS, unit="UTF8_CHAR")]
    parts = [tf.substr(["hello", "world"], 1, 3), tf.substr("hello", [-2, 0, 5], [9, -1, 1])]
    parts.append(s.substr("héllo", 1, 2, unit="UTF8_CHAR"))
    return [run(tf, [changed, lengths, parts]), raised(lambda: run(tf, tf.substr("ab", 3, 1)))]


def regular_expressions(tf):
    texts = ["a1 b22.", "héé\n", "", "baac"]
    rules = [(r"(\w)(\d+)", r"\2\1<\0>"), ("[[:punct:] ]", ""), ("a*", "-"), ("é$", "e"), (".", "_")]
    replaced = [tf.regex_replace(texts, *rule) for rule in rules] + [tf.regex_replace(texts, r"\d", "#", False)]
    return [
        run(tf, [replaced, tf.strings.regex_full_match(texts, r"\w*")]),
        raised(lambda: run(tf, tf.regex_replace("a", "(", ""))),
    ]


def hashes_and_base64(tf):
    texts = [b"", b"a", b"\xff\x00\xfe", b"x" * 20, b"y" * 40, b"z" * 100]
    coded = [tf.encode_base64(texts[:4], pad) for pad in (False, True)]
    values = [tf.string_to_hash_bucket_fast(texts, 1000003), coded, list(map(tf.decode_base64, coded))]
    return [run(tf, values), raised(lambda: run(tf, tf.decode_base64("a+/b")))]


def raw_bytes(tf):
    data = [b"\x01\x02\x03\x00", b"\x00\x00\x80\x3f"]
    decoded = [tf.decode_raw(data, dtype) for dtype in (tf.uint8, tf.int16, tf.float32)]
    decoded += [tf.decode_raw(data[0], tf.int32, little_endian=False), tf.decode_raw([b"", b""], tf.int32)]
    return [run(tf, decoded), _each(tf, lambda x: tf.decode_raw(x, tf.int16), [b"abc"], [b"ab", b"abcd"])]


def comma_separated_values(tf):
    defaults = [tf.constant([], tf.int32), [0.5], ["none"]]
    lines = ["1,2,x", "1,,", '1,"2","a ""b"", c"', ",2,x", "1,2", "1,y,x", '1,2,a"b', '1,2,"ab', ["3, 4 ,z", "5,NA,NA"]]
    chosen = tf.decode_csv(['a;"b;7'], [[""], [0]], ";", use_quote_delim=False, select_cols=[1, 2])
    return [_each(tf, lambda x: tf.decode_csv(x, defaults, na_value="NA"), *lines), run(tf, chosen)]


def whole_files(tf):
    with files(a=b"\x00text"):
        run(tf, tf.write_file("new/b", tf.read_file("a") + "!"))
        return [
            run(tf, [tf.read_file("new/b"), tf.matching_files("new/*")]),
            raised(lambda: run(tf, tf.read_file("c"))),
        ]


def tables_from_tensors(tf):
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], [1.5, 2.5]), -1.0)
    ids = tf.contrib.lookup.index_table_from_tensor(["a", "b"], num_oov_buckets=5)
    by_number = tf.contrib.lookup.index_table_from_tensor([7, 9], num_oov_buckets=3, dtype=tf.int32)
    keys = tf.constant([["b", "c"], ["dog", "a"]])
    found = [table.lookup(keys), table.size(), ids.lookup(keys), ids.size(), ids.lookup(tf.string_split(["a z"]))]
    found.append(by_number.lookup(tf.constant([9, 8, 100])))
    with started(tf) as sess:
        early = raised(lambda: sess.run(found[0]))
        sess.run(tf.tables_initializer())
        sess.run(table.initializer)
        clash = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "a"], [1, 2]), 0)
        errors = [raised(lambda: sess.run(clash.initializer)), raised(lambda: table.lookup(tf.constant(1)))]
        return [early, sess.run(found), static_shape(found[0]), errors, np.sort(sess.run(table.export()[1]))]


def tables_from_files(tf):
    lookup, keys = tf.contrib.lookup, tf.constant(["cat", "dog", "eel", "yak"])
    with files(words=b"cat\ndog\neel\n", pairs=b"dog\t7\ncat\t9\n", gap=b"a\n\nb\n"):
        pairs = tf.lookup.TextFileInitializer("pairs", tf.string, 0, tf.int64, 1)
        found = [
            lookup.index_table_from_file("words", vocab_size=2, default_value=-5).lookup(keys),
            lookup.index_table_from_file("words", num_oov_buckets=1).lookup(keys),
            lookup.index_to_string_table_from_file("words").lookup(tf.constant(i64([2, 3]))),
            tf.lookup.StaticVocabularyTable(pairs, 4).lookup(keys),
        ]
        with started(tf) as sess:
            sess.run(tf.tables_initializer())
            bad = [lookup.index_table_from_file("gap"), lookup.index_table_from_file("words", vocab_size=4)]
            return [sess.run(found), [raised(lambda: sess.run(table.initializer)) for table in bad]]
