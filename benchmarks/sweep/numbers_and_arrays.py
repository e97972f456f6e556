"""Cases of arithmetic, reductions, movement, indexing, linear algebra and random numbers."""

from functools import partial

import numpy as np
import tensorflow as tf
from inputs import (
    applied,
    below,
    cases,
    complexes,
    differentiable,
    features,
    fed,
    flags,
    fractions,
    integers,
    matrix,
    noise,
    normal,
    photos,
    random,
    suffixed,
    unchecked,
    uniform,
    variable,
    vector,
)

doubles, halves = partial(matrix, dtype="d"), lambda n: normal(50 * n, 1000, dtype="e")
whole = lambda n, dtype="i": fed(below(100, 250 * n, 1000) + 1, dtype)
truths = lambda n: flags(250 * n, 1000)
few = lambda n: uniform(10000 * n, low=1.1, high=6)
waves = lambda n: complexes(50 * n, 1000)

cases(
    "arithmetic",
    **applied("math.", "abs sign round floor square is_finite exp expm1 sin tan atan sinh asinh erf erfc", matrix),
    **applied("math.", "sqrt rsqrt reciprocal log log1p asin acos atanh", fractions),
    **applied("math.", "add divide maximum less squared_difference floormod floordiv atan2 nextafter", matrix, matrix),
    **applied("math.", "pow xlogy xdivy divide_no_nan", fractions, fractions),
    **suffixed("double", applied("math.", "exp tanh sin erf", doubles)),
    **suffixed("double", applied("math.", "pow", *[lambda n: uniform(50000 * n, dtype="d")] * 2)),
    **suffixed("half", applied("math.", "multiply", halves, halves)),
    **suffixed("int32", applied("", "multiply floordiv floormod truncatediv", whole, whole)),
    **suffixed("int64", applied("", "floordiv floormod", *[partial(whole, dtype="q")] * 2)),
    **suffixed("uint8", applied("", "add", *[partial(whole, dtype="B")] * 2)),
    **applied("bitwise.", "bitwise_xor left_shift", whole, whole),
    **applied("", "logical_and", truths, truths),
    pow_int32=lambda n: tf.pow(integers(5, 250000 * n), integers(9, 250000 * n)),
    population_count=lambda n: tf.raw_ops.PopulationCount(x=whole(n)),
    add_n=lambda n: tf.add_n([normal(25000 * n) for _ in range(10)]),
    add_n_of_many=lambda n: tf.add_n([normal(1000) for _ in range(30 * n)]),
    check_numerics=lambda n: tf.check_numerics(matrix(n), "x") + 1,
    cast_to_int=lambda n: tf.cast(matrix(n), tf.int32),
    cast_from_bytes=lambda n: tf.cast(whole(n, "B"), tf.float32),
    cast_to_half=lambda n: tf.cast(normal(50000 * n), tf.float16),
    bitcast_to_bytes=lambda n: tf.bitcast(matrix(n), tf.uint8) + 1,
    bitcast_from_bytes=lambda n: tf.bitcast(integers(256, 250000 * n, 4, dtype="B"), tf.int32) // 2,
    cross=lambda n: tf.cross(normal(80000 * n, 3), normal(80000 * n, 3)),
)
differentiable(
    "arithmetic",
    broadcast_rows=lambda n: matrix(n) * normal(1000),
    broadcast_channels=lambda n: photos(n) * normal(3),
    broadcast_outer=lambda n: normal(25000 * n, 1) * normal(1, 10),
    select=lambda n: tf.where(truths(n), matrix(n), matrix(n)),
    clip_by_value=lambda n: tf.clip_by_value(matrix(n), -1, 1),
)
cases(
    "special",
    **applied("math.", "digamma bessel_i0e bessel_i1e", few),
    **applied("math.", "igammac zeta", few, few),
    polygamma=lambda n: tf.polygamma(fed(below(3, 5000 * n) + 1, "f"), uniform(5000 * n, low=1, high=6)),
    betainc=lambda n: tf.betainc(few(n), few(n), uniform(10000 * n)),
)
differentiable("special", **applied("math.", "lgamma", few), **applied("math.", "igamma", few, few))

for label, shape, axis in [
    ("all", (250, 1000), None),
    ("rows", (250, 1000), 1),
    ("columns", (250, 1000), 0),
    ("short_rows", (80000, 3), 1),
    ("few_columns", (80000, 3), 0),
    ("middle", (100, 50, 50), 1),
    ("outer_axes", (100, 50, 50), (0, 2)),
]:
    x = lambda n, shape=shape: normal(n * shape[0], *shape[1:])
    cases("reductions", **suffixed(label, applied("", "reduce_sum reduce_max", x, axis=axis)))
    if isinstance(axis, int):
        cases("reductions", **suffixed(label, applied("", "argmax", x, axis=axis)))
        cases("scans", **suffixed(label, applied("", "cumsum", x, axis=axis)))
cases(
    "reductions",
    **applied("math.", "reduce_logsumexp reduce_std reduce_euclidean_norm count_nonzero", matrix, axis=1),
    **applied("", "reduce_any", truths, axis=1),
    **suffixed("columns", applied("", "reduce_all", truths, axis=0)),
    **suffixed("int32", applied("", "reduce_sum argmin", whole, axis=1)),
    **suffixed("double", applied("", "reduce_sum argmax", doubles, axis=1)),
    argmax_vector=lambda n: tf.argmax(vector(n)),
)
differentiable(
    "reductions",
    **applied("", "reduce_mean reduce_min", matrix, axis=1),
    reduce_prod=lambda n: tf.reduce_prod(uniform(2500 * n, 100, low=0.9, high=1.1), 1),
)
cases(
    "scans",
    cumsum_vector=lambda n: tf.cumsum(vector(n)),
    cumsum_reversed=lambda n: tf.cumsum(matrix(n), 1, exclusive=True, reverse=True),
    cumulative_logsumexp=lambda n: tf.math.cumulative_logsumexp(normal(50 * n, 500), 1),
)
differentiable("scans", cumprod=lambda n: tf.cumprod(uniform(2500 * n, 100, low=0.9, high=1.1), 1))

cases(
    "movement",
    transpose=lambda n: tf.transpose(matrix(n)),
    transpose_bytes=lambda n: tf.transpose(whole(n, "B")),
    transpose_to_planes=lambda n: tf.transpose(photos(n), [0, 3, 1, 2]),
    transpose_from_planes=lambda n: tf.transpose(normal(2 * n, 3, 160, 200), [0, 2, 3, 1]),
    transpose_heads=lambda n: tf.transpose(normal(4 * n, 128, 8, 64), [0, 2, 1, 3]),
    reshape=lambda n: tf.reshape(matrix(n), [-1, 10]),
    concat_rows=lambda n: tf.concat([matrix(n), matrix(n)], 0),
    concat_narrow=lambda n: tf.concat([normal(40000 * n, k) for k in (1, 2, 3)], 1),
    concat_of_many=lambda n: tf.concat([normal(64, 16) for _ in range(30 * n)], 1),
    stack_last=lambda n: tf.stack([normal(60000 * n) for _ in range(4)], 1),
    unstack_last=lambda n: tf.unstack(normal(60000 * n, 4), axis=1),
    unstack_to_many=lambda n: tf.unstack(normal(32, 20 * n, 64), axis=1),
    split=lambda n: tf.split(matrix(n), 4, 1),
    reverse_rows=lambda n: tf.reverse(matrix(n), [1]),
    reverse_channels=lambda n: tf.reverse(photos(n), [3]),
    reverse_sequence=lambda n: tf.reverse_sequence(normal(32 * n, 100, 64), integers(100, 32 * n), 1),
    reverse_sequence_of_ids=lambda n: tf.reverse_sequence(whole(n), integers(1000, 250 * n), 1),
    roll=lambda n: tf.roll(matrix(n), [3, 17], [0, 1]),
    pad_photos=lambda n: tf.pad(photos(n), [[0, 0], [4, 4], [4, 4], [0, 0]]),
    broadcast_to=lambda n: tf.broadcast_to(normal(1000), [250 * n, 1000]),
    fill=lambda n: tf.fill([250 * n, 1000], normal()),
    range=lambda n: tf.range(fed(250000 * n, "i")),
    linspace=lambda n: tf.linspace(normal(), 9.0, 250000 * n),
    one_hot=lambda n: tf.one_hot(integers(1000, 250 * n), 1000),
    sequence_mask=lambda n: tf.sequence_mask(integers(1000, 250 * n), 1000),
    space_to_depth=lambda n: tf.space_to_depth(photos(n), 2),
    depth_to_space=lambda n: tf.depth_to_space(features(n), 4),
    space_to_batch=lambda n: tf.space_to_batch(features(n), [[2, 2], [2, 2]], 2),
    batch_to_space=lambda n: tf.batch_to_space(features(n), [[2, 2], [2, 2]], 2),
    band_part=lambda n: tf.matrix_band_part(normal(25 * n, 100, 100), -1, 0),
    matrix_diag=lambda n: tf.matrix_diag(normal(25 * n, 100)),
    matrix_diag_part=lambda n: tf.matrix_diag_part(normal(25 * n, 100, 100)),
    matrix_set_diag=lambda n: tf.matrix_set_diag(normal(25 * n, 100, 100), normal(25 * n, 100)),
)
differentiable(
    "movement",
    concat_columns=lambda n: tf.concat([matrix(n), normal(250 * n, 24)], 1),
    slice=lambda n: matrix(n)[1:, 100:900],
    strided_slice=lambda n: photos(n)[:, ::2, ::2],
    tile=lambda n: tf.tile(normal(25 * n, 250), [10, 4]),
    tile_narrow=lambda n: tf.tile(normal(20000 * n, 3), [1, 4]),
    mirror_pad=lambda n: tf.pad(photos(n), [[0, 0], [4, 4], [4, 4], [0, 0]], "REFLECT"),
    image_patches=lambda n: tf.extract_image_patches(normal(n, 32, 32, 16), [1, 3, 3, 1], [1] * 4, [1] * 4, "SAME"),
)

rows = lambda n: integers(10000, 4000 * n)
points = lambda n: integers(500, 50000 * n, 2)
distinct = lambda n: fed(random.permutation(50000 * n), "i")
cases(
    "indexing",
    gather_rows=lambda n: tf.gather(normal(10000, 64), rows(n)),
    gather_scalars=lambda n: tf.gather(normal(10000), integers(10000, 250000 * n)),
    gather_columns=lambda n: tf.gather(matrix(n), integers(1000, 500), axis=1),
    batch_gather=lambda n: tf.batch_gather(matrix(n), integers(1000, 250 * n, 200)),
    boolean_mask=lambda n: tf.boolean_mask(vector(n), flags(250000 * n)),
    boolean_mask_rows=lambda n: tf.boolean_mask(normal(4000 * n, 64), flags(4000 * n)),
    where=lambda n: tf.where(truths(n)),
    where_rare=lambda n: tf.where(matrix(n) > 3),
    repeat=lambda n: tf.repeat(normal(10000 * n), integers(8, 10000 * n), 0),
    scatter_nd=lambda n: tf.scatter_nd(points(n), normal(50000 * n), [500, 500]),
    scatter_nd_rows=lambda n: tf.scatter_nd(rows(n)[:, None], normal(4000 * n, 64), [10000, 64]),
    tensor_scatter_add=lambda n: tf.tensor_scatter_add(normal(500, 500), points(n), normal(50000 * n)),
    scatter_add=lambda n: tf.scatter_add(variable(10000, 64), rows(n), normal(4000 * n, 64)).op,
    scatter_max=lambda n: tf.scatter_max(variable(10000, 64), rows(n), normal(4000 * n, 64)).op,
    scatter_update=lambda n: tf.scatter_update(variable(50000 * n), distinct(n), normal(50000 * n)).op,
    scatter_nd_add=lambda n: tf.scatter_nd_add(variable(500, 500), points(n), normal(50000 * n)).op,
    assign_slice=lambda n: variable(250 * n, 1000)[3:9].assign(normal(6, 1000)).op,
    invert_permutation=lambda n: tf.invert_permutation(distinct(n)),
    unravel_index=lambda n: tf.unravel_index(distinct(n), [100, 100, 100]),
    dynamic_stitch=lambda n: tf.dynamic_stitch(tf.split(distinct(n), 4), [normal(12500 * n, 4) for _ in range(4)]),
    dynamic_partition=lambda n: tf.dynamic_partition(normal(4000 * n, 64), integers(8, 4000 * n), 8),
    bincount=lambda n: tf.bincount(whole(n)),
    histogram=lambda n: tf.histogram_fixed_width(matrix(n), [-3.0, 3.0], 100),
    confusion_matrix=lambda n: tf.confusion_matrix(integers(20, 50000 * n), integers(20, 50000 * n), 20),
    bucketize=lambda n: tf.raw_ops.Bucketize(input=normal(50000 * n), boundaries=np.linspace(-3, 3, 100).tolist()),
    searchsorted=lambda n: tf.searchsorted(fed(np.sort(noise(1000 * n))), normal(20000 * n)),
)
differentiable("indexing", gather_nd=lambda n: tf.gather_nd(normal(500, 500), points(n)))
cases(
    "sorting",
    sort=lambda n: tf.sort(normal(20000 * n)),
    argsort_rows=lambda n: tf.argsort(normal(200 * n, 100)),
    top_1=lambda n: tf.nn.top_k(matrix(n), 1),
    top_100_of_vector=lambda n: tf.nn.top_k(vector(n), 100),
    in_top_k=lambda n: tf.nn.in_top_k(matrix(n), integers(1000, 250 * n), 5),
    nth_element=lambda n: tf.raw_ops.NthElement(input=normal(50 * n, 1000), n=500),
    unique=lambda n: tf.unique(integers(5000, 50000 * n)),
    unique_with_counts=lambda n: tf.unique_with_counts(integers(10**6, 20000 * n, dtype="q")),
    setdiff1d=lambda n: tf.setdiff1d(integers(50000, 20000 * n), integers(50000, 2000 * n)),
)
differentiable("sorting", top_k=lambda n: tf.nn.top_k(matrix(n), 5))

wide, runs = lambda n: normal(4000 * n, 64), lambda n: fed(np.sort(below(400 * n, 4000 * n)))
unsorted = partial(applied, "math.unsorted_", num_segments=500)
differentiable(
    "segments",
    **applied("", "segment_sum segment_max", wide, runs),
    **suffixed("unsorted", unsorted("segment_sum segment_max", wide, lambda n: integers(500, 4000 * n))),
    **applied("", "sparse_segment_mean", lambda n: normal(10000, 64), rows, runs),
)
cases(
    "segments",
    **applied("", "segment_mean segment_prod", wide, runs),
    **applied("", "sparse_segment_sum sparse_segment_sqrt_n", lambda n: normal(10000, 64), rows, runs),
    **suffixed("of_scalars", unsorted("segment_sum segment_min", vector, lambda n: integers(500, 250000 * n))),
    segment_sum_of_runs=lambda n: tf.segment_sum(vector(n), fed(np.arange(250000 * n) // 100, "i")),
)


def definite(count, size):
    x = noise(count, size, size) * np.float32(0.2 / size**0.5)
    return fed(x + x.transpose(0, 2, 1) + np.eye(size, dtype="f"))


for label, count, size in ("small", 300, 4), ("large", 1, 96):
    a, b = (
        lambda n, count=count, size=size: definite(count * n, size),
        lambda n, count=count, size=size: normal(count * n, size, 2),
    )
    table = {
        **applied("linalg.", "cholesky inv det slogdet eigvalsh expm sqrtm lu", a),
        **applied("linalg.", "solve triangular_solve lstsq", a, b),
        "qr": lambda n, a=a: [tf.abs(part) for part in tf.qr(a(n))],
        "svd": lambda n, a=a: tf.svd(a(n))[0],
        "eigh": lambda n, a=a: tf.reduce_sum(tf.square(tf.linalg.eigh(a(n))[1]), 1),
    }
    cases("linalg", **suffixed(label, table))
phased = lambda n: fed(noise(300 * n, 4, 4, 2).view(np.complex64)[..., 0] / 8 + np.eye(4, dtype="f"))
table = {
    **applied("linalg.", "lu inv det cholesky", phased),
    **applied("linalg.", "solve triangular_solve", phased, lambda n: complexes(300 * n, 4, 2)),
}
cases("linalg", **suffixed("small_complex", table))
bands = lambda n: fed(noise(20 * n, 3, 500) * 0.1 + np.float32([[0], [1], [0]]))
cases(
    "linalg",
    **applied("linalg.", "tridiagonal_solve tridiagonal_matmul", bands, lambda n: normal(20 * n, 500, 1)),
    sqrtm_unsymmetric=lambda n: tf.linalg.sqrtm(fed(noise(10 * n, 16, 16) / 20 + np.eye(16, dtype="f"))),
    trace=lambda n: tf.trace(normal(2500 * n, 10, 10)),
)
differentiable("linalg", cholesky=lambda n: tf.cholesky(definite(10 * n, 32)))
cases(
    "products",
    matvec=lambda n: tf.linalg.matvec(matrix(n), normal(1000)),
    matmul_double=lambda n: normal(64 * n, 256, dtype="d") @ normal(256, 256, dtype="d"),
    matmul_int32=lambda n: integers(9, 64 * n, 256) @ integers(9, 256, 256),
    matmul_complex=lambda n: complexes(64 * n, 128) @ complexes(128, 128),
    matmul_tiny=lambda n: normal(5000 * n, 3, 3) @ normal(5000 * n, 3, 3),
    einsum=lambda n: tf.einsum("bqhd,bkhd->bhqk", normal(n, 64, 8, 32), normal(n, 64, 8, 32)),
)
differentiable("products", matmul=lambda n: normal(64 * n, 256) @ normal(256, 256))

cases(
    "complex",
    **applied("math.", "abs angle conj real exp log sqrt tanh", waves),
    **applied("math.", "multiply divide", waves, waves),
    complex=lambda n: tf.complex(matrix(n), matrix(n)),
    adjoint=lambda n: tf.linalg.adjoint(waves(n)),
    reduce_sum=lambda n: tf.reduce_sum(waves(n), 1),
)

size = lambda n: [100000 * n]
pair = lambda n: fed([1, 2], "q")
classes = lambda n: integers(50000, 128 * n, 1, dtype="q")
sampler = lambda name, **more: lambda n: getattr(tf.random, name)(classes(n), 1, 200 * n, True, 50000, seed=1, **more)
cases(
    "random",
    **applied("random.", "uniform normal truncated_normal", size, seed=1),
    **applied("random.", "stateless_uniform stateless_normal", size, pair),
    **suffixed("double", applied("random.", "normal", size, seed=1, dtype=tf.float64)),
    **suffixed("int32", applied("random.", "uniform", size, seed=1, maxval=1000, dtype=tf.int32)),
    categorical=lambda n: unchecked(tf.random.categorical(normal(64 * n, 1000), 1)),
    categorical_many=lambda n: tf.random.categorical(normal(1, 1000), 8000 * n, seed=1),
    gamma=lambda n: tf.random.gamma([], uniform(10000 * n, low=0.5, high=5), seed=1),
    poisson=lambda n: tf.random.poisson(uniform(10000 * n, high=30), [], seed=1),
    shuffle=lambda n: tf.random.shuffle(normal(50000 * n), seed=1),
    shuffle_rows=lambda n: tf.random.shuffle(wide(n), seed=1),
    uniform_sampler=sampler("uniform_candidate_sampler"),
    log_uniform_sampler=sampler("log_uniform_candidate_sampler"),
    learned_sampler=sampler("learned_unigram_candidate_sampler"),
    fixed_sampler=sampler("fixed_unigram_candidate_sampler", unigrams=[1.0 + i % 7 for i in range(50000)]),
    accidental_hits=lambda n: tf.nn.compute_accidental_hits(classes(n), fed(np.arange(200 * n) * 7, "q"), 1),
)

q = tf.quantization
differentiable(
    "quantization",
    fake_quant_args=lambda n: q.fake_quant_with_min_max_args(matrix(n), -2, 2),
    fake_quant_vars=lambda n: q.fake_quant_with_min_max_vars(matrix(n), -uniform(), uniform()),
    fake_quant_channels=lambda n: q.fake_quant_with_min_max_vars_per_channel(features(n), -uniform(48), uniform(48)),
)
cases("quantization", quantize_and_dequantize=lambda n: q.quantize_and_dequantize(matrix(n), 0, 0))
