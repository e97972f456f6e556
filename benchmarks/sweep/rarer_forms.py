"""Cases of other dtypes and layouts, and of the ops that fewer programs use."""

import numpy as np
import tensorflow as tf
from inputs import (
    applied,
    cases,
    complexes,
    differentiable,
    fed,
    flags,
    integers,
    matrix,
    noise,
    normal,
    photos,
    strings,
    suffixed,
    unchecked,
    uniform,
    variable,
    words,
)
from networks_and_media import boxes, full, pixels, scores
from numbers_and_arrays import definite, halves, whole
from records_and_state import ids, sparse

nn, image, raw = tf.nn, tf.image, tf.raw_ops
octets = lambda n: whole(n, "B")
logits = lambda n: normal(n, 96, 128, 21)
cases(
    "dtypes",
    **suffixed("half", applied("", "tanh reduce_max transpose nn.softmax", halves)),
    **suffixed("uint8", applied("", "reduce_max argmax cumsum", octets, axis=1)),
    **suffixed(
        "int64", applied("", "reduce_max cumsum sort", lambda n: integers(10**6, 50 * n, 1000, dtype="q"), axis=1)
    ),
    matmul_half=lambda n: integers(3, 32 * n, 128, dtype="e") @ integers(3, 128, 128, dtype="e"),
    conv_double=lambda n: nn.conv2d(normal(n, 32, 32, 16, dtype="d"), normal(3, 3, 16, 16, dtype="d"), [1] * 4, "SAME"),
    gather_bytes=lambda n: tf.gather(integers(256, 5000, 3, dtype="B"), integers(5000, 80000 * n)),
    select_bytes=lambda n: tf.where(flags(250 * n, 1000), octets(n), octets(n)),
    cast_long_to_float=lambda n: tf.cast(whole(n, "q"), tf.float32),
    mod_by_constant=lambda n: whole(n, "q") % 7,
    complex_power=lambda n: complexes(20000 * n) ** complexes(20000 * n),
    complex_doubles_fft=lambda n: tf.signal.fft(fed(noise(32 * n, 1024), "D")),
    select_strings=lambda n: tf.where(flags(5000 * n), words(n), words(n)),
    tile_strings=lambda n: tf.tile(words(1), [n]),
    scatter_strings=lambda n: tf.sparse.to_dense(
        tf.SparseTensor(tf.range(5000 * n, dtype=tf.int64)[:, None] * 2, words(n), [10000 * n]), ""
    ),
)
cases(
    "layouts",
    **suffixed("channels", applied("", "argmax nn.softmax reduce_sum", logits, axis=3)),
    **suffixed("leading", applied("", "nn.softmax sort", lambda n: normal(100, 500 * n), axis=0)),
    repeat_pixels=lambda n: tf.tile(photos(n)[:, :, None, :, None], [1, 1, 2, 1, 2, 1]),
    one_hot_narrow=lambda n: tf.one_hot(integers(4, 60000 * n), 4),
    one_hot_leading=lambda n: tf.one_hot(integers(21, 12000 * n), 21, axis=0),
    gather_channels=lambda n: tf.gather(photos(n), fed([2, 0, 1], "i"), axis=3),
    gather_pixels=lambda n: tf.gather_nd(normal(200, 200, 3), integers(200, 50000 * n, 2)),
    scatter_pixels=lambda n: tf.scatter_nd(integers(200, 50000 * n, 2), normal(50000 * n, 3), [200, 200, 3]),
    pad_channels=lambda n: tf.pad(photos(n), [[0, 0], [0, 0], [0, 0], [0, 1]]),
    transpose_small=lambda n: tf.matrix_transpose(normal(16000 * n, 4, 4)),
    transpose_six_axes=lambda n: tf.transpose(normal(n, 8, 8, 8, 8, 60), [5, 3, 1, 4, 2, 0]),
    roll_by_feed=lambda n: tf.roll(matrix(n), integers(1000), 1),
    reverse_all=lambda n: tf.reverse(photos(n), [0, 1, 2]),
    mask_columns=lambda n: tf.boolean_mask(matrix(n), flags(1000), axis=1),
    searchsorted_rows=lambda n: tf.searchsorted(fed(np.sort(noise(500 * n, 64))), normal(500 * n, 64)),
    pairwise_distances=lambda n: tf.reduce_sum(tf.square(normal(200 * n, 1, 3) - normal(500, 3)), 2),
)

EXAMPLE = b'{"features": {"feature": {"x": {"floatList": {"value": [1, 2, 3, 4, 5, 6, 7, 8]}}}}}'


def protos(n):
    return tf.io.encode_proto(
        fed([[20]] * 100 * n, "i"), [integers(9999, 100 * n, 20, dtype="q")], ["value"], "tensorflow.Int64List"
    )


def restored(n):
    saving = raw.SaveV2(prefix="saved", tensor_names=["x"], shape_and_slices=[""], tensors=[matrix(n)])
    tf.add_to_collection(tf.GraphKeys.TABLE_INITIALIZERS, saving)
    return raw.RestoreV2(prefix="saved", tensor_names=["x"], shape_and_slices=[""], dtypes=[tf.float32])


def written_and_read(n):
    name = strings(b"file")
    with tf.control_dependencies([tf.write_file(name, strings(bytes(10**5 * n)))]):
        return tf.read_file(name)


large = lambda n: definite(1, {1: 128, 10: 276}[n])  # ten times the work
cases(
    "rare",
    **suffixed("one_matrix", applied("linalg.", "cholesky inv slogdet eigvalsh expm", large)),
    svd_one_tall_matrix=lambda n: tf.svd(normal(500 * n, 32))[0],
    triangular_solve_wide=lambda n: tf.linalg.triangular_solve(definite(1, 64), normal(1, 64, 300 * n)),
    bitpack=lambda n: raw.CompareAndBitpack(input=matrix(n), threshold=0.0),
    inplace_add=lambda n: raw.InplaceAdd(x=normal(5000, 64) + 1, i=integers(5000, 2000 * n), v=normal(2000 * n, 64)),
    unique_rows=lambda n: raw.UniqueV2(x=integers(6, 2000 * n, 4), axis=[0]),
    all_hits=lambda n: nn.compute_accidental_hits(
        integers(50000, 1000 * n, 1, dtype="q"), fed(np.arange(800 * n) * 5, "q"), 1
    ),
    assertion=lambda n: tf.tuple([normal()], control_inputs=[tf.assert_less(matrix(n), 99.0)]),
    random_crop=lambda n: tf.random_crop(photos(n), [2 * n, 128, 128, 3], seed=1),
    jpeg_quality=lambda n: unchecked(image.adjust_jpeg_quality(fed(pixels(n)), 60)),
    overlaps_suppression=lambda n: image.non_max_suppression_overlaps(
        uniform(150 * n, 150 * n, high=0.52), scores(150 * n), 50
    ),
    padded_suppression=lambda n: image.non_max_suppression_padded(
        boxes(500 * n), scores(500 * n), 100 * n, pad_to_max_output_size=True
    ),
    spline=lambda n: tf.contrib.image.interpolate_spline(normal(1, 10, 2), normal(1, 10, 2), normal(1, 5000 * n, 2), 2),
    ctc_dense=lambda n: nn.ctc_loss_v2(
        integers(27, 4 * n, 12) + 1, normal(60, 4 * n, 29), full(4 * n, 12), full(4 * n, 60)
    ),
    collapse_repeated=lambda n: nn.collapse_repeated(integers(4, 50 * n, 200), full(50 * n, 200)),
    indicator=lambda n: tf.sparse.to_indicator(sparse(n, lambda count: integers(300, count, dtype="q")), 300),
    sparse_plus_dense=lambda n: tf.sparse.add(tf.sparse.slice(sparse(n), [0, 0], [250 * n, 1000]), matrix(n)),
    sparse_transposed_product=lambda n: tf.sparse.matmul(sparse(n), normal(1000 * n, 32), adjoint_a=True),
    sparse_times_vector=lambda n: tf.sparse.matmul(sparse(n), normal(1000, 1)),
    safe_embedding=lambda n: nn.safe_embedding_lookup_sparse(normal(5000, 32), ids(n)),
    json_example=lambda n: unchecked(tf.decode_json_example(strings([EXAMPLE] * 20 * n))),
    encode_proto=protos,
    decode_proto=lambda n: tf.io.decode_proto(protos(n), "tensorflow.Int64List", ["value"], [tf.int64]),
    print_text=lambda n: unchecked(tf.strings.format("{}", normal(200 * n), summarize=-1)),
    save=lambda n: raw.SaveV2(
        prefix="saved", tensor_names=["x"], shape_and_slices=[""], tensors=[variable(250 * n, 1000)]
    ),
    restore=restored,
    file=written_and_read,
)
differentiable(
    "rare",
    solve=lambda n: tf.linalg.solve(definite(10 * n, 32), normal(10 * n, 32, 4)),
    logdet=lambda n: tf.linalg.logdet(definite(100 * n, 8)),
    singular_values=lambda n: tf.svd(normal(4 * n, 32, 16), compute_uv=False),
    cumulative_logsumexp=lambda n: tf.math.cumulative_logsumexp(normal(20 * n, 500), 1),
    gamma_draws=lambda n: tf.random.gamma([], uniform(10000 * n, low=0.5, high=5), seed=1),
    transposed_conv=lambda n: nn.conv2d_transpose(normal(n, 16, 16, 64), normal(4, 4, 3, 64), [n, 32, 32, 3], 2),
)
