"""The native parsers, on random and damaged input, against protobuf, `csv` and exact arithmetic.

The bytes of each input end at a page that cannot be read, or start at one, so a stray read ends the process.
"""

import csv
import io
import random
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from generated.fences import Fences
from google.protobuf.message import DecodeError

import fuseflow as tf
from fuseflow.formats import csv_fields, examples, numbers, sequence_examples, varints
from fuseflow.formats.example_wire import LIST_OF_TYPE, keys_of
from fuseflow.native.strings import pack

KEYS = ((b"f", tf.float32), (b"i", tf.int64), (b"s", tf.string), (b"", tf.int64), (b"i", tf.int64))


@pytest.fixture(autouse=True, params=["at the end", "at the start"])
def rng(request, monkeypatch):
    room = Fences(at_end=request.param == "at the end").bytes(2**20, 1)

    def fenced(strings):
        data, offsets = pack(strings)
        copy = room[len(room) - len(data) :] if request.param == "at the end" else room[: len(data)]
        copy[:] = data
        return copy, offsets

    for module in csv_fields, examples, numbers, sequence_examples:
        monkeypatch.setattr(module, "pack", fenced)
    return random.Random(request.param)


def strings(items):
    return np.array(items, object)


def damaged(rng, data, alphabet=range(256)):
    at, byte = rng.randrange(len(data) + 1), bytes([rng.choice(alphabet)])
    return data[:at] + rng.choice([b"", byte + data[at + 1 :], byte + data[at:], data[at + 1 :]])


def sized(number, *parts):
    body = b"".join(parts)
    return varints.encode(number << 3 | 2) + varints.encode(len(body)) + body


def unknown(rng):
    return rng.choice([b""] * 12 + [b"\x38\x81\x01", b"\x39" + bytes(8), b"\x3d" + bytes(4), sized(900, b"\xff")])


def feature(rng, dtype):
    """Numbers are packed or not, and a list may come in parts or replace one of another kind."""

    def values(dtype):
        count, is_packed = rng.choice([0, 1, 1, 3]), rng.random() < 0.7
        if dtype is tf.string:
            return sized(1, *(sized(1, rng.randbytes(rng.randrange(4))) for _ in range(count)), unknown(rng))
        if dtype is tf.float32:
            number, tag, items = 2, b"\x0d", [np.float32(rng.gauss(0, 9)).tobytes() for _ in range(count)]
        else:
            bits = [rng.getrandbits(rng.choice([6, 15, 64])) for _ in range(count)]
            number, tag, items = 3, b"\x08", list(map(varints.encode, bits))
        return sized(number, unknown(rng), sized(1, *items) if is_packed else b"".join(tag + each for each in items))

    kinds = rng.choice([[dtype]] * 6 + [[], [dtype, dtype], [rng.choice(KEYS)[1], dtype]])
    return b"".join(map(values, kinds)) + unknown(rng)


def entries(rng, number, value_of):
    def entry(key, dtype):
        return sized(1, *rng.sample([sized(1, key), sized(2, value_of(dtype))], 2))

    maps = [[entry(*each) for each in rng.choices(KEYS, k=rng.randrange(6))] for _ in range(rng.choice([1, 1, 2]))]
    return b"".join(sized(number, *each, unknown(rng)) for each in maps) + unknown(rng)


def example(rng):
    return entries(rng, 1, lambda dtype: feature(rng, dtype))


def sequence(rng):
    steps = entries(rng, 2, lambda dtype: b"".join(sized(1, feature(rng, dtype)) for _ in range(rng.randrange(4))))
    return example(rng) + steps


def values_in(message, dtype):
    if message.WhichOneof("kind") not in (None, LIST_OF_TYPE[dtype]):
        raise TypeError
    return list(getattr(message, LIST_OF_TYPE[dtype]).value)


def by_protobuf(records, is_sequence):
    """For each key, the index and value of each entry of its sparse form."""
    found = [[] for _ in KEYS]
    for row, record in enumerate(records):
        whole = (tf.train.SequenceExample if is_sequence else tf.train.Example).FromString(record)
        for entries, (key, dtype) in zip(found, KEYS):
            if is_sequence:
                steps = enumerate(whole.feature_lists.feature_list[key.decode()].feature)
                entries += [([row, i, j], x) for i, step in steps for j, x in enumerate(values_in(step, dtype))]
            else:
                entries += [([row, j], x) for j, x in enumerate(values_in(whole.features.feature[key.decode()], dtype))]
    return repr(found)


def by_us(records, is_sequence):
    parsed = (sequence_examples.FeatureLists if is_sequence else examples.Batch)(strings(records), keys_of(KEYS))
    return repr([list(zip(*(part.tolist() for part in parsed.sparse(i)[:2]))) for i in range(len(KEYS))])


@pytest.mark.parametrize("make", [example, sequence])
def test_examples_are_read_as_protobuf_reads_them(rng, make):
    for _ in range(60):
        records = [make(rng) for _ in range(rng.randrange(5))]
        assert by_us(records, make is sequence) == by_protobuf(records, make is sequence)


@pytest.mark.parametrize("make", [example, sequence])
def test_damaged_examples_are_refused_or_read_as_protobuf_reads_them(rng, make):
    refused = agreed = 0
    for record in (damaged(rng, whole) for whole in [make(rng) for _ in range(60)] for _ in range(30)):
        try:
            ours = by_us([record], make is sequence)
        except tf.errors.InvalidArgumentError:
            refused += 1
            continue
        try:
            theirs = by_protobuf([record], make is sequence)
        except DecodeError:  # in a part that was not asked for
            continue
        assert ours == theirs, record
        agreed += 1
    assert refused > 500 and agreed > 100


def test_an_integer_of_eleven_bytes_is_refused():
    record = sized(1, sized(1, sized(1, b"i"), sized(2, sized(3, sized(1, b"\x80" * 10 + b"\x01")))))
    with pytest.raises(tf.errors.InvalidArgumentError, match="i, of example 1, could not be parsed"):
        by_us([b"", record], False)


def nearest(text, dtype):
    """Exactly, with ties to even."""
    size, info = abs(Fraction(Decimal(text))), np.finfo(dtype)
    power = size.numerator.bit_length() - size.denominator.bit_length()
    power -= size < Fraction(2) ** power
    unit = Fraction(2) ** (max(power, info.minexp) - info.nmant)
    rounded = round(size / unit) * unit
    return (-1 if text.startswith("-") else 1) * (float(rounded) if rounded < 2**info.maxexp else np.inf)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_floats_are_rounded_correctly(rng, dtype):
    texts = ["-0", "1e400", "-1e-400", "0." + "0" * 900 + "1e901", "1" + "0" * 900 + "e-900", "9007199254740993"]
    for _ in range(150):
        digits = str(rng.getrandbits(rng.randrange(1, 80)))
        point, power = rng.randrange(len(digits) + 1), rng.choice([0, rng.randrange(-50, 50), rng.randrange(-340, 320)])
        texts.append(f"{rng.choice(['', '-', '+'])}{digits[:point]}.{digits[point:]}{rng.choice('eE')}{power}")
        low = abs(np.frombuffer(rng.randbytes(8), dtype)[0] if rng.random() < 0.3 else dtype(rng.gauss(0, 99)))
        if np.isfinite(low):
            tie = (Fraction(float(low)) + Fraction(float(np.nextafter(low, dtype(np.inf))))) / 2
            places = tie.denominator.bit_length() + rng.choice([0, 3, 900])
            texts += [f"{int(tie * 10**places) + nudge}e-{places}" for nudge in (-1, 0, 1)]
            texts.append(f"{float(tie):.{rng.randrange(6, 19)}e}")
    found, bad = numbers.parse_numbers(strings([text.encode() for text in texts]), np.dtype(dtype))
    assert bad == -1 and found.tobytes() == np.array([nearest(text, dtype) for text in texts], dtype).tobytes()


@pytest.mark.parametrize("dtype", ["f8", "i4", "i8"])
def test_damaged_numbers_are_refused(rng, dtype):
    is_float, limit = dtype == "f8", 2 ** (8 * int(dtype[1]) - 1)
    decimal = rb"(\d+\.?\d*|\.\d+)(e[+-]?\d+)?"
    form = re.compile(rb"(?i)\s*([+-]?(%s|inf|nan|0x[\da-f]+))?\s*" % decimal if is_float else rb"\s*-?\d+\s*")
    seeds = [b"%d" % (sign * limit - less) for sign in (1, -1) for less in (0, 1)]
    seeds += [b" 12 ", b"-1.5e+3", b".5", b"Inf", b"-nan", b"0x1F", b" ", b"18446744073709551617"]
    for text in seeds + [damaged(rng, rng.choice(seeds), b"019+-.eExf_ \t\0\xb1") for _ in range(1500)]:
        want = None
        if text and form.fullmatch(text):
            want = (float.fromhex if b"x" in text else float)(text.decode().strip() or "0") if is_float else int(text)
        found, bad = numbers.parse_numbers(strings([text]), np.dtype(dtype))
        want = want if is_float or want is None or -limit <= want < limit else None
        assert repr(None if bad == 0 else found.item()) == repr(want), text


def test_csv_is_read_as_it_was_written(rng):
    defaults = [np.array([b"none"], object), np.array([7]), np.array([0.5]), np.array(b"", object), np.array([], int)]
    for delimiter, selected in [(",", ()), ("\t", ()), (",", (0, 1, 2, 4, 6))]:
        lines, want = [], []
        for _ in range(100):
            first, second, other = ("".join(rng.choices('ab," \t\r\n', k=rng.randrange(4))) for _ in range(3))
            row = [first, rng.choice(["", "NA", -12]), rng.choice(["", rng.random()]), second, rng.randrange(99)]
            written = [*row[:3], other, row[3], "x", row[4], "y"] if selected else row
            quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
            csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting).writerow(written)
            lines.append(file.getvalue()[:-2].encode())
            want.append(
                [first.encode() or b"none", -12 if row[1] == -12 else 7, row[2] or 0.5, second.encode(), row[4]]
            )
        columns = csv_fields.Columns(defaults, delimiter.encode(), True, b"NA", selected)
        arrays = columns.parse(strings(lines))
        assert [[arrays[group][row, i] for group, i in columns.places] for row in range(100)] == want


def test_damaged_csv_is_refused(rng):
    columns, field = csv_fields.Columns([np.array([b""], object)] * 3, b",", True, b"", ()), rb'("([^"]|"")*"|[^",]*)'
    for line in (damaged(rng, rng.choice([b'a,"b,""c""",', b'"",,"x"']), b'a,"') for _ in range(300)):
        if re.fullmatch(b",".join([field] * 3), line):
            assert columns.parse(strings(line))[0].tolist() == [x.encode() for x in next(csv.reader([line.decode()]))]
        else:
            with pytest.raises(tf.errors.InvalidArgumentError):
                columns.parse(strings(line))


def test_the_fields_after_the_selected_ones_are_checked_if_that_is_asked():
    lax, strict = (csv_fields.Columns([np.array([0])], b",", True, b"", [1], checks) for checks in (False, True))
    assert lax.parse(strings(b'1,2,3"'))[0].tolist() == strict.parse(strings(b'1,2,"3,",'))[0].tolist() == [2]
    with pytest.raises(tf.errors.InvalidArgumentError, match="quote"):
        strict.parse(strings(b'1,2,3"'))
