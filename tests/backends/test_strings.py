import numpy as np

import fuseflow as tf
from fuseflow.backends import strings
from fuseflow.backends.strings import Strings


def words(prefix, count):
    return np.array([b"%s%d" % (prefix, i) for i in range(count)], object)


def test_numbers_from_all_sources_decode_in_any_order():
    constants, arrays = Strings(), [words(b"c", 3), words(b"e", 0), words(b"f", 5), words(b"h", 40), words(b"i", 2)]
    numbers = [constants.encode(arrays[0])]
    run = Strings(constants)
    numbers += [*map(run.encode, arrays[1:3]), *map(run.encode_copy, arrays[3:])]
    unwritten = [0, -7, 9, 2**48 + 42, 2**63 - 1, -(2**63)]
    numbers, want = np.concatenate([*numbers, unwritten]), np.concatenate([*arrays, np.array([b""] * 6, object)])
    arrays[3][:] = b"changed"
    order = np.random.default_rng(0).permutation(len(want)).reshape(2, -1)
    assert run.decode(numbers[order]).tolist() == want[order].tolist()
    assert [run.decode(np.array(number)).item() for number in numbers] == want.tolist()


def test_an_argument_is_numbered_without_a_copy():
    names = words(b"n", 1000)
    assert np.shares_memory(Strings().encode(names), Strings().encode(names))


def test_a_long_run_keeps_each_string_once(monkeypatch):
    monkeypatch.setattr(strings, "MAX_REPEATED", 10)
    run = Strings()
    numbers = [run.encode_copy(words(b"w", 8)) for _ in range(100)]
    assert len(np.unique(numbers)) <= 24 and run.decode(np.array(numbers)).tolist() == [words(b"w", 8).tolist()] * 100


def test_equal_strings_are_equal_wherever_they_come_from():
    x, y = tf.placeholder(tf.string, [None, 1]), tf.placeholder(tf.string, [None])
    both = tf.concat([y, ["a"], tf.strings.lower(y)], 0)
    with tf.Session() as session:
        same, other = session.run([tf.equal(x, both), tf.not_equal(x, both)], {x: [["a"], [""]], y: ["A", ""]})
    assert same.tolist() == (~other).tolist() == [[0, 0, 1, 1, 0], [0, 1, 0, 0, 1]]


def test_a_large_feed_is_encoded_if_any_of_it_is_text():
    x, names = tf.placeholder(tf.string, [None]), words(b"n", 3000)
    with tf.Session() as session:
        for last in b"\xc3\xa9", "\xe9", np.bytes_(b"\xc3\xa9"):
            names[-1] = last
            first, fetched = session.run([x[0], x[-1]], {x: names})
            assert (first, fetched, type(fetched)) == (b"n0", b"\xc3\xa9", bytes)
