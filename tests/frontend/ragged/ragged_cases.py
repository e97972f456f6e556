"""Ragged tensors, and the string ops that take or give them. It runs in TensorFlow 1.15 too."""

import numpy as np

MATRIX = [[1.0, 2.0], [], [3.0, -4.0, 5.0]]
NESTED = [[[1, 2], [3]], [], [[4], [], [5, 6, 7]]]
PAIRS = [[[1, 2], [3, 4]], [], [[5, 6]]]


def samples(tf):
    """The first has sizes that are not known."""
    x = tf.ragged.constant(MATRIX)
    values, splits = (tf.placeholder_with_default(part, [None]) for part in (x.values, x.row_splits))
    hidden = tf.RaggedTensor.from_row_splits(values, splits)
    return hidden, tf.ragged.constant(NESTED), tf.ragged.constant(PAIRS, ragged_rank=1)


def with_gradient(tf, y, x):
    [grad] = tf.gradients(tf.sin(getattr(y, "flat_values", y)), x.flat_values)
    return [y, tf.convert_to_tensor(grad)]


def constructors(tf):
    R, C, values = tf.RaggedTensor, tf.ragged.constant, [3, 1, 4, 1, 5]
    return [
        R.from_row_lengths(values, [2, 0, 3]), R.from_row_starts(values, [0, 2, 2]), R.from_row_limits(values, [0, 5]),
        R.from_value_rowids(values, [1, 1, 1, 3, 3], 5), R.from_nested_row_splits(values, [[0, 0, 2], [0, 1, 5]]),
        R.from_nested_value_rowids(values, [[0, 0], [0, 0, 1, 1, 1]]), R.from_row_splits(values, np.int32([0, 5])),
        C([]), C([[]]), C(3), C([[[]]], ragged_rank=1), C([[], []], ragged_rank=1, inner_shape=(2,)), C([[1, 2.5]]),
        C([np.array([1, 2]), np.array([3])]), C([], ragged_rank=2), C([[1, 2]], ragged_rank=0), C([["a"], []]),
        C([[]], inner_shape=(1, 0)),
        C(PAIRS, inner_shape=(2,)), tf.ragged.range([3, 0]), tf.ragged.range([5, 1], 1, -2),
        tf.ragged.range([0.0, 1], [1, -1], [0.3, -0.7]), tf.ragged.row_splits_to_segment_ids([0, 0, 3, 3, 4]),
        tf.ragged.segment_ids_to_row_splits([0, 0, 2], 4),
    ]  # fmt: skip


def accessors(tf):
    return [
        [x.nrows(), x.row_lengths(), x.row_lengths(-1), x.nested_value_rowids(), x.bounding_shape(), x.row_limits()]
        + [tf.size(x), tf.rank(x), tf.constant(str(x.shape))]
        for x in samples(tf)
    ]


def conversions(tf):
    R, (x, y, z) = tf.RaggedTensor, samples(tf)
    dense = np.arange(12).reshape(2, 3, 2) % 4
    return [
        with_gradient(tf, x.to_tensor(9.0), x), y.to_tensor(), z.to_tensor([8, 9]), y.to_sparse(), z.to_sparse(),
        with_gradient(tf, x.to_sparse().values, x), R.from_sparse(x.to_sparse()), R.from_tensor(dense, ragged_rank=2),
        R.from_tensor(dense, [-1, 5]), R.from_tensor(dense, padding=[0, 1]),
        R.from_tensor(dense, ([1, 3], [2, 0, 1, 1])),
        R.from_tensor([["a", ""], ["", ""]], padding="").to_tensor("?"),
    ]  # fmt: skip


def padding_node(tf):
    def padded(shape, kinds, partitions):
        inputs = {"values": [1, 2, 3, 4], "default_value": 9, "row_partition_types": kinds}
        return tf.raw_ops.RaggedTensorToTensor(shape=shape, row_partition_tensors=partitions, **inputs)

    return [
        padded(-1, ["ROW_SPLITS"], [[0, 3, 3, 4]]),
        padded([4, 2], ["FIRST_DIM_SIZE", "VALUE_ROWIDS"], [3, [0, 0, 0, 2]]),
        padded([-1, 1, 3], ["ROW_SPLITS", "ROW_SPLITS"], [[0, 2, 3], [0, 1, 2, 4]]),
    ]


def slices(tf):
    x, y, z = samples(tf)
    return [
        x[-1], x[1:], x[::-2], with_gradient(tf, x[:, -2:], x), x[:, ::2], x[:, None], x[None], x[..., None], x[2, 1],
        y[2, :, 1:], y[:, :1, :-1], z[..., 0], z[:, tf.constant(1) :], y[5:1],
    ]  # fmt: skip


def gathers(tf):
    C, (x, y, z) = tf.ragged.constant, samples(tf)
    return [
        with_gradient(tf, tf.gather(x, [2, 2, 1]), x), tf.gather(y, C([[2], [0, 1]])), tf.gather(z, [[2], [0]]),
        tf.gather(np.arange(8) * 2, y), tf.gather(y, 2), tf.gather_nd(y, [[0, 1], [2, 2]]), tf.gather_nd(z, [[2, 0]]),
        tf.gather_nd(x, C([[[0, 1]], [[2, 0], [2, 2]]], ragged_rank=1)), tf.batch_gather(x, C([[1], [], [2, 0]])),
        tf.ragged.boolean_mask(y, y > 2), tf.ragged.boolean_mask(x, [True, False, True]),
        tf.ragged.boolean_mask([[1, 2]], [[False, True]]), tf.dynamic_partition(x, [1, 0, 1], 2),
        tf.ragged.stack_dynamic_partitions(y, y % 2, 3), tf.where(y > 4), tf.where(x > 2, x, -x),
        tf.where([True, False, True], x, C([[], [9.0], []])), tf.where([True, False], [[1], [2]], C([[], [8, 9]])),
    ]  # fmt: skip


def joins(tf):
    C, (x, y, z) = tf.ragged.constant, samples(tf)
    return [
        with_gradient(tf, tf.concat([x, [[7.0], [8], [9]], x], 1), x), tf.concat([y, z], 0), tf.concat([y, y], -1),
        [tf.stack([x, x], axis) for axis in range(3)], tf.ragged.stack([[1, 2], [3, 4]]),
        tf.tile(y, [2, 1, 2]),
        tf.concat([z, z], 2), tf.stack([z, z], -1),
        tf.ragged.stack([[[1], [2]], [[3], [4]]], 1), tf.ragged.stack([[[1], [2]], [[3], [4]]], 2),
        tf.tile(z, [1, 2, 2]), tf.expand_dims(y, 2), tf.squeeze(C([[[1], [2]]]), [0, 2]), tf.one_hot(C([[1], []]), 2),
    ]  # fmt: skip


def elementwise(tf):
    C, (x, y, z) = tf.ragged.constant, samples(tf)
    return [
        with_gradient(tf, tf.exp(x) * x + [[1.0], [2], [3]], x), tf.constant(2) * y, 7 // y, y / 2, ~(y % 2 > 0),
        z + [10, 20], x + [[[1.0]], [[2.0]]], C([[1, 2]]) + [[1], [3]],
        y - C([[[1], [2]], [], [[3], [4], [5]]], None, 1),
        tf.add_n([y, y]), abs(x), tf.zeros_like(y), tf.identity(z),
        tf.clip_by_value(y, 2, 5), tf.cast(x, tf.int32),
        tf.ragged.map_flat_values(tf.nn.embedding_lookup, tf.eye(8)[:, :2], y), tf.maximum(y, tf.ones_like(y) * 3),
    ]  # fmt: skip


def reductions(tf):
    x, y, z = samples(tf)
    return [
        with_gradient(tf, tf.reduce_mean(x, 0), x), with_gradient(tf, tf.reduce_max(x, 1), x)[1], tf.reduce_mean(y),
        [tf.reduce_sum(y, axis) for axis in (0, 1, -1, [0, 2])], tf.reduce_prod(z, 0), tf.reduce_min(z, 2),
        tf.reduce_mean(y, 2), tf.reduce_all(y > 1, 2), tf.reduce_any(y > 6), tf.unsorted_segment_max(y, [1, 0, 1], 3),
        tf.unsorted_segment_sum(y, y % 2, 2), tf.math.unsorted_segment_sqrt_n(x, [0, 0, 0], 1),
    ]  # fmt: skip


def control_flow(tf):
    x, y, _ = samples(tf)
    grown = tf.while_loop(lambda i, a: i < 2, lambda i, a: (i + 1, tf.concat([a, a * 2], 1)), [0, x])[1]
    return [with_gradient(tf, grown, x), tf.cond(tf.size(x) > 9, lambda: y, lambda: y[1:] + 1)]


def datasets(tf):
    _, y, _ = samples(tf)
    rows = tf.data.Dataset.from_tensor_slices(y).map(lambda row: row + 1)
    made = rows.batch(2), rows.skip(2).unbatch().batch(3), tf.data.Dataset.from_tensors(y).repeat(2).batch(2)
    return [[tf.data.make_one_shot_iterator(d).get_next(), tf.constant(repr(d.element_spec))] for d in made]


def pieces(tf):
    strings, words = tf.strings, tf.ragged.constant([["a b", ""], [], ["c  d", "e", "f"]])
    return [
        strings.split(words, result_type="RaggedTensor"), strings.split("a,b", ",", result_type="RaggedTensor"),
        tf.string_split(["a b", ""], result_type="RaggedTensor"), strings.bytes_split([["ab"], [""]]),
        strings.ngrams(words, [1, 2], "|"), strings.ngrams([["a", "b", "c"]], [2, 4], " ", ("L", "R"), 2),
        strings.ngrams(words, 3, preserve_short_sequences=True), strings.ngrams(["a", "b"], 3, pad_values="_"),
        strings.unsorted_segment_join([["", "b"], ["", "c"], ["d", ""]], [1, 1, 1], 3, ":"), strings.length(words),
        [strings.reduce_join(words, axis, separator="-") for axis in (0, 1, None)], strings.join([words, "!"]),
        strings.regex_replace(words, " +", "_"), strings.substr(words, 0, 1), strings.to_hash_bucket_fast(words, 99),
    ]  # fmt: skip


def unicode(tf):
    strings, broken = tf.strings, b"a\xff\xe2\x82b\xed\xa0\x80\x01\xc3\xa9\xf0\x9f\x98\x8a"
    return [
        strings.unicode_decode([[broken], [b""]], "utf-8", "replace", 63, True),
        strings.unicode_decode_with_offsets(broken, "UTF-8", "ignore"),
        strings.unicode_decode_with_offsets(b"\xff\xfe\x3d\xd8\x0a\xdea\0", "UTF-16"),
        strings.unicode_decode_with_offsets([b"a\x82\xa0b"], "shift_jis"), strings.unicode_split([broken], "UTF-8"),
        strings.unicode_encode([[97, 0xD800, 0x110000, -1, 0xFFFE]], "UTF-8", replacement_char=63),
        strings.unicode_encode(tf.ragged.constant([[[0x1F60A, -5]], []]), "UTF-16-BE", "ignore"),
        strings.unicode_encode([[[97]], [[98]]], "UTF-32-BE"),
        strings.unicode_transcode([broken], "UTF-8", "UTF-16-BE"),
        strings.unicode_script([-1, 0, 97, 0x4E00, 0x110000, 0x378, 0x300, 0x3B1, 0x5D0, 0x3042, 0x11A00, 0x1E900]),
    ]  # fmt: skip


def in_parts(case):
    return lambda tf: tf.nest.flatten(case(tf), expand_composites=True)


CASES = {
    case.__name__: in_parts(case)
    for case in (
        constructors, accessors, conversions, padding_node, slices, gathers, joins, elementwise, reductions,
        control_flow, datasets, pieces, unicode,
    )
}  # fmt: skip
