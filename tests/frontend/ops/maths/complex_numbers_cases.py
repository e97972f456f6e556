"""See tests/recording.py."""

import numpy as np
from complex_tools import numbers, of

X, Y = numbers(3), numbers(3, seed=1)
A, B = numbers(2, 3, seed=2), numbers(2, 3, seed=3)
STACK = numbers(2, 2, 3, seed=4)
WITH_ZERO = np.array([0, 2 - 1j, -3 + 1e-3j])
ON_CUTS = np.array([complex(x, y) for x, y in [(-2, 0), (2, 0), (0, 2), (0, -2), (-2, -0.0), (2, -0.0)]])


def each(names, *arrays, **options):
    return of(lambda tf, *xs: [getattr(tf.math, name)(*xs) for name in names.split()], *arrays, **options)


def products(tf, a, b):
    flags = [{f"{kind}_{which}": True} for kind in ("transpose", "adjoint") for which in "ab"]
    return [tf.matmul(a, b, **flag) for flag in flags]


def moved(tf, a, b):
    return [
        tf.transpose(a, conjugate=True), tf.pad(a[:1, ::-2], [[0, 1], [1, 0]]), tf.where(tf.real(a) > 0, a, b),
        tf.gather(tf.concat([a, b], 0), [3, 0, 3]), tf.tile(a[0], [2]), tf.matrix_diag(a[1, :2]),
        tf.scatter_nd([[1], [1]], a[:, 0], [2]), tf.unsorted_segment_sum(a, [1, 1], 2), tf.segment_sum(b, [0, 0]),
        tf.nn.bias_add(a, b[0]), tf.add_n([a, b, a]), tf.reverse(a, [1]), tf.diag_part(b[:, 1:]),
    ]  # fmt: skip


def controlled(tf, x, y):
    def body(i, z, history):
        z = tf.cond(tf.real(z[0]) > 0, lambda: z * y, lambda: tf.conj(z) + y)
        return i + 1, z, history.write(i, z)

    _, last, history = tf.while_loop(lambda i, *_: i < 3, body, [0, x, tf.TensorArray(x.dtype, 3)])
    return last, history.stack()


def sparse_products(tf, values, dense):
    matrix = tf.SparseTensor([[0, 0], [0, 1], [1, 1]], values, [2, 2])
    return [tf.sparse.matmul(matrix, dense[:, :2], *flags) for flags in [(False, False), (False, True)]]


def recast(tf, z, narrow):
    halves = tf.bitcast(narrow, tf.uint16)
    return [
        tf.bitcast(z, tf.float64), tf.bitcast(narrow, tf.int64), halves, tf.bitcast(halves, tf.complex64),
        tf.bitcast(z, tf.complex64), tf.bitcast(tf.bitcast(narrow[:2], tf.complex128), tf.int64),
    ]  # fmt: skip


CASES = {
    "arithmetic": each("add subtract multiply divide pow squared_difference", A, Y),
    "guarded": each("divide_no_nan multiply_no_nan", X, WITH_ZERO, order=0),
    "logarithmic": each("xlogy xdivy", WITH_ZERO, Y, order=0),
    "compared": of(lambda tf, x: [tf.equal(x, tf.conj(x)), tf.not_equal(x, 0), tf.count_nonzero(x)], WITH_ZERO),
    "whole_powers": of(lambda tf, x: [x**2, x**-3, x**0.5, 2**x], X),
    "second_order": each("sqrt rsqrt reciprocal tanh sigmoid square exp abs", X[:2], order=2),
    "functions": each("negative expm1 log log1p sin cos tan sinh cosh asinh acosh atanh", X),
    "single_precision": each("exp log sqrt tanh sin sign", X.astype(np.complex64), order=0),
    "cuts": each("sqrt log asinh acosh atanh", ON_CUTS, order=0),
    "parts": each("real imag conj angle abs sign", WITH_ZERO[1:]),
    "at_zero": each("abs sign sqrt", WITH_ZERO, order=0),
    "of_reals": each("real imag conj angle", X.real, order=0),
    "from_parts": of(lambda tf, x, y: tf.complex(x, y), A.real, Y.real),
    "casts": of(lambda tf, z, x: [tf.to_complex64(z), tf.to_float(z), tf.to_complex128(x), tf.to_int32(z)], X, Y.real),
    "bitcasts": of(recast, X, Y.astype(np.complex64), order=0),
    "reductions": of(lambda tf, a: [tf.reduce_sum(a, 0), tf.reduce_mean(a, 1), tf.reduce_prod(a, 1)], A, shaped=False),
    "scans": of(lambda tf, a: [tf.cumsum(a, 1, True), tf.cumprod(a, 1, reverse=True)], A, order=0),
    "norms": of(lambda tf, a: [tf.norm(a), tf.norm(a, 1, 1), tf.norm(a, np.inf, (0, 1)), tf.norm(a, 3)], A),
    "euclidean": of(lambda tf, a: [tf.math.reduce_euclidean_norm(a, 1), tf.linalg.normalize(a, 1)], A, order=0),
    "matrices": of(products, A, B),
    "stacks": of(products, STACK, B),
    "contractions": of(
        lambda tf, a, b: [
            tf.einsum("ij,kj->ik", a, b),
            tf.tensordot(a, b, 2),
            tf.linalg.matvec(a, b[:, 0], False, True),
        ],
        A,
        B,
    ),
    "sparse_products": of(sparse_products, X, A, order=0),
    "raw": of(lambda tf, x: tf.decode_raw(X.tobytes(), x.dtype) - x, X, order=0),
    "moved": of(moved, A, B),
    "controlled": of(controlled, X, Y),
}
