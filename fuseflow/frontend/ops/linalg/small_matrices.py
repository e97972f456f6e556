"""Factorisations and solutions of many small matrices, where calling LAPACK for each costs more than the work.

Each function takes batches of any rank and works in double precision, as NumPy's do. It raises LinAlgError where those
would. Only elimination takes complex numbers.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from fuseflow.native.loops import loop

MAX_SIZE = 32
MAX_SUBSTITUTION = 2**16  # the elements of a triangular system's matrix, times its right-hand sides
MAX_QR_SIZE = 12
MAX_JACOBI_SIZE = 5  # its sweeps grow faster with the size than LAPACK's methods
MIN_COUNT = 16  # fewer are left to NumPy, where it takes batches: it needs no code to be loaded
MAX_UNSCALED = 1e300  # a reflection of a larger matrix may overflow on the way to a result that does not
MAX_SWEEPS = 50  # a handful are enough, as each squares the error


def are_small(a: np.ndarray, most: int = MAX_SIZE) -> bool:
    return a.size > 0 and max(a.shape[-2:]) <= most


def are_many_and_small(a: np.ndarray) -> bool:
    """And real."""
    return a.dtype.kind == "f" and are_small(a) and math.prod(a.shape[:-2]) >= MIN_COUNT


def suit_substitution(a: np.ndarray, y: np.ndarray) -> bool:
    products = max(y.shape[-1], 8) * (4 if a.dtype.kind == "c" else 1)  # for each element of the matrix
    return y.size > 0 and are_small(a, math.isqrt(MAX_SUBSTITUTION // products))


def suit_reflections(a: np.ndarray) -> bool:
    """Whatever their number, so that the signs of a matrix's vectors do not depend on its batch."""
    return a.dtype.kind == "f" and are_small(a, MAX_QR_SIZE)


def suit_jacobi(a: np.ndarray) -> bool:
    return suit_reflections(a) and min(a.shape[-2:]) <= MAX_JACOBI_SIZE


def _stack(a: np.ndarray) -> np.ndarray:
    """A copy with one axis of matrices, for a loop to work in."""
    return np.array(a, np.promote_types(a.dtype, np.float64), order="C").reshape(math.prod(a.shape[:-2]), *a.shape[-2:])


def _identities(count: int, rows: int, columns: int) -> np.ndarray:
    return np.eye(rows, columns)[None].repeat(count, 0)


def _require(succeeded: bool) -> None:
    if not succeeded:
        raise np.linalg.LinAlgError


def _subtract(row: Any, factor: Any, other: Any) -> None:
    for j in range(len(row)):
        row[j] -= factor * other[j]


def _swap(row: Any, other: Any) -> None:
    for j in range(len(row)):
        row[j], other[j] = other[j], row[j]


def _dot(row: Any, other: Any) -> float:
    total = 0.0
    for j in range(len(row)):
        total += row[j] * other[j]
    return total


# Elimination


def _substitute(a: Any, x: Any, is_lower: bool) -> bool:
    size = len(a)
    for step in range(size):
        i = step if is_lower else size - 1 - step
        if a[i, i] == 0:
            return False
        for k in range(0 if is_lower else i + 1, i if is_lower else size):
            _subtract(x[i], a[i, k], x[k])
        for j in range(x.shape[1]):
            x[i, j] /= a[i, i]
    return True


def _eliminate(a: Any, x: Any, is_solving: bool) -> bool:
    """Leaves L and U in `a`. The rows of `x` are swapped as its rows are, and if it `is_solving`, also combined."""
    for k in range(len(a)):
        pivot, largest = k, abs(a[k, k])
        for i in range(k + 1, len(a)):
            size = abs(a[i, k])
            pivot, largest = (i, size) if size > largest else (pivot, largest)
        if largest == 0:
            return False
        if pivot != k:
            _swap(a[k], a[pivot])
            _swap(x[k], x[pivot])
        for i in range(k + 1, len(a)):
            a[i, k] /= a[k, k]
            _subtract(a[i, k + 1 :], a[i, k], a[k, k + 1 :])
            if is_solving:
                _subtract(x[i], a[i, k], x[k])
    return True


@loop("T[,,] *T[,,] bool -> bool", T="f64 c128", vectorised=True)
def _substitute_each(a: Any, x: Any, is_lower: bool) -> bool:
    succeeded = True
    for m in range(len(a)):
        succeeded &= _substitute(a[m], x[m], is_lower)
    return succeeded


@loop("*T[,,] *T[,,] bool -> bool", T="f64 c128", vectorised=True)
def _eliminate_each(a: Any, x: Any, is_solving: bool) -> bool:
    succeeded = True
    for m in range(len(a)):
        succeeded &= _eliminate(a[m], x[m], is_solving)
    return succeeded


def triangular_solve(a: np.ndarray, y: np.ndarray, is_lower: bool) -> np.ndarray:
    _require(_substitute_each(_stack(a), x := _stack(y), is_lower))
    return x.reshape(y.shape)


def solve(a: np.ndarray, y: np.ndarray) -> np.ndarray:
    _require(_eliminate_each(factors := _stack(a), x := _stack(y), True) and _substitute_each(factors, x, False))
    return x.reshape(y.shape)


def lu(a: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both factors in one matrix, and the order of the rows."""
    order = _stack(np.broadcast_to(np.arange(a.shape[-1], dtype=a.dtype)[:, None], (*a.shape[:-1], 1)))
    _require(_eliminate_each(factors := _stack(a), order, False))
    return factors.reshape(a.shape), order.real.reshape(a.shape[:-1])


@loop("*f64[,,] -> bool", vectorised=True)
def _cholesky_each(matrices: Any) -> bool:
    """From the upper triangles, the upper factors: so the inner loop runs along rows, and has no sum to wait for."""
    for m in range(len(matrices)):
        a = matrices[m]
        for k in range(len(a)):
            if a[k, k] <= 0:
                return False
            root = math.sqrt(a[k, k])
            for j in range(k + 1, len(a)):
                a[k, j], a[j, k] = a[k, j] / root, 0
            a[k, k] = root
            for i in range(k + 1, len(a)):
                _subtract(a[i, i:], a[k, i], a[k, i:])
    return True


def cholesky(a: np.ndarray) -> np.ndarray:
    _require(_cholesky_each(upper := _stack(a.swapaxes(-1, -2))))
    return upper.reshape(a.shape).swapaxes(-1, -2)


# Reflections


def _reflect(columns: Any, first: int, normal: Any, weight: float) -> None:
    """Reflects the ends of the columns from `first` on, which are as long as the normal."""
    for j in range(first, len(columns)):
        end = columns[j, columns.shape[1] - len(normal) :]
        _subtract(end, weight * _dot(end, normal), normal)


def _largest(row: Any) -> float:
    """The greatest magnitude, or NaN if there is one."""
    largest = 0.0
    for x in row:
        largest = abs(x) if abs(x) > largest or x != x else largest
    return largest


def _largest_in(a: Any) -> float:
    largest = 0.0
    for i in range(len(a)):
        largest = max(largest, _largest(a[i]))
    return largest


def _divide(a: Any, divisor: float) -> None:
    for i in range(len(a)):
        for j in range(a.shape[1]):
            a[i, j] /= divisor


def _longest(columns: Any, first: int) -> int:
    """Which is the longest, if the columns and the rows before `first` are left out."""
    best, best_square, scale = first, 0.0, 1 / max(_largest_in(columns[first:, first:]), 1e-300)
    for j in range(first, len(columns)):
        square = 0.0
        for x in columns[j, first:]:
            square += (x * scale) ** 2
        best, best_square = (j, square) if square > best_square else (best, best_square)
    return best


@loop("*f64[,,] *f64[,,] *f64[,,] *f64[,] *f64[]")
def _qr_each(matrices: Any, bases: Any, orders: Any, normals: Any, weights: Any) -> None:
    """Householder's method, with TensorFlow's signs. The matrices turn into R and the bases into Q, both transposed.

    If there are `orders`, each step takes the longest column, and their rows are swapped as the columns are.
    """
    for m in range(len(matrices)):
        a = matrices[m]
        is_huge = _largest_in(a) > MAX_UNSCALED
        if is_huge:
            _divide(a, 2.0**32)
        for k in range(len(weights)):
            if len(orders):
                pivot = _longest(a, k)
                _swap(a[k], a[pivot])
                _swap(orders[m, k], orders[m, pivot])
            column, normal = a[k, k:], normals[k, k:]
            weights[k] = 0
            if _largest(column[1:]) == 0:
                continue
            largest = _largest(column)
            for i in range(len(column)):
                normal[i] = column[i] / largest  # so that no square overflows
            length = math.sqrt(_dot(normal, normal)) * (-1 if column[0] < 0 else 1)
            normal[0] += length
            weights[k] = 1 / (length * normal[0])
            _reflect(a, k + 1, normal, weights[k])
            for i in range(len(column)):
                column[i] = 0 if i else -length * largest
        if is_huge:
            _divide(a, 2.0**-32)
        for k in range(len(weights) - 1, -1, -1):
            if weights[k]:
                _reflect(bases[m], k, normals[k, k:], weights[k])


def _transposed_qr(a: np.ndarray, is_full: bool, orders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows, fewer, r = a.shape[-2], min(a.shape[-2:]), _stack(a.swapaxes(-1, -2))
    q = _identities(len(r), rows if is_full else fewer, rows)
    _qr_each(r, q, orders, np.empty((fewer, rows)), np.empty(fewer))
    return q, r[..., : q.shape[1]]


def _unstacked(matrices: np.ndarray, like: np.ndarray) -> np.ndarray:
    """Their transposes, in the batch of `like`."""
    return matrices.reshape(*like.shape[:-2], *matrices.shape[1:]).swapaxes(-1, -2)


def qr(a: np.ndarray, is_full: bool) -> tuple[np.ndarray, np.ndarray]:
    q, r = _transposed_qr(a, is_full, np.empty((0, 0, 0)))
    return _unstacked(q, a), _unstacked(r, a)


# Rotations


def _rotate(row: Any, other: Any, cosine: float, sine: float) -> None:
    for j in range(len(row)):
        row[j], other[j] = cosine * row[j] + sine * other[j], cosine * other[j] - sine * row[j]


def _clear_pair(a: Any, left: Any, right: Any, p: int, q: int, is_symmetric: bool) -> None:
    """Rotates the rows p and q until their crossing is symmetric, then those rows and columns until it is diagonal."""
    c, s, trace, skew = 1.0, 0.0, a[p, p] + a[q, q], a[q, p] - a[p, q]
    if not is_symmetric and abs(skew) > 1e-150:
        length = math.copysign(math.sqrt(trace * trace + skew * skew), skew)
        c, s = trace / length, skew / length
    gap, off = c * (a[p, p] - a[q, q]) + s * (a[q, p] + a[p, q]), 2 * (c * a[p, q] + s * a[q, q])
    reach = gap + math.copysign(math.sqrt(gap * gap + off * off), gap)
    tangent = off / reach if abs(off) > 1e-150 else 0.0
    cosine = 1 / math.sqrt(1 + tangent * tangent)
    sine = tangent * cosine
    c, s = c * cosine - s * sine, s * cosine + c * sine
    _rotate(a[p], a[q], c, s)
    _rotate(a[:, p], a[:, q], cosine, sine)
    _rotate(left[p], left[q], c, s)
    if not is_symmetric:
        _rotate(right[p], right[q], cosine, sine)
    a[p, q] = a[q, p] = 0


def _diagonalise(a: Any, left: Any, right: Any, is_symmetric: bool, tolerance: float) -> None:
    """Jacobi's method, for a matrix whose largest element is 1."""
    for _ in range(MAX_SWEEPS):
        is_diagonal = True
        for p in range(1, len(a)):
            for q in range(p):
                if max(abs(a[p, q]), abs(a[q, p])) > max(tolerance * math.sqrt(abs(a[p, p] * a[q, q])), 1e-100):
                    _clear_pair(a, left, right, p, q, is_symmetric)
                    is_diagonal = False
        if is_diagonal:
            return


@loop("*f64[,,] *f64[,] *f64[,,] *f64[,,] bool f64")
def _jacobi_each(matrices: Any, values: Any, lefts: Any, rights: Any, is_symmetric: bool, tolerance: float) -> None:
    """It turns the rows of `lefts` and `rights` into the vectors. Eigenvalues rise, and singular values fall."""
    size = values.shape[1]
    for m in range(len(matrices)):
        a, found, left, right = matrices[m], values[m], lefts[m], rights[m]
        scale = _largest_in(a) or 1.0
        _divide(a, scale)
        _diagonalise(a, left, right, is_symmetric, tolerance)
        for i in range(size):
            found[i] = (a[i, i] if is_symmetric else abs(a[i, i])) * scale
            if a[i, i] < 0 and not is_symmetric:
                for j in range(left.shape[1]):
                    left[i, j] = -left[i, j]
        for i in range(size):
            best = i
            for j in range(i + 1, size):
                best = j if (found[j] < found[best] if is_symmetric else found[j] > found[best]) else best
            found[i], found[best] = found[best], found[i]
            _swap(left[i], left[best])
            _swap(right[i], right[best])


def _jacobi(a: np.ndarray, squares: np.ndarray, left: np.ndarray, right: np.ndarray, is_symmetric: bool) -> np.ndarray:
    """The values of `a`, which is `left.T @ squares @ right`."""
    values = np.empty(squares.shape[:2])
    _jacobi_each(_stack(squares), values, left, right, is_symmetric, float(np.finfo(a.dtype).eps) / 4)
    return values.reshape(*a.shape[:-2], -1)


def svd(a: np.ndarray, is_full: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As NumPy's, of finite matrices. QR with pivoting makes an oblong one square, with TensorFlow's signs."""
    (rows, columns), fewer = a.shape[-2:], min(a.shape[-2:])
    left = right = _identities(math.prod(a.shape[:-2]), fewer, fewer)
    if rows == columns:
        left, squares = left.copy(), a.reshape(left.shape)
    elif rows < columns:
        right, squares = _transposed_qr(a.swapaxes(-1, -2), is_full, left)
    else:
        left, squares = _transposed_qr(a, is_full, right)
        squares = squares.swapaxes(1, 2)
    values = _jacobi(a, squares[:, :fewer, :fewer], left, right, False)
    return _unstacked(left, a), values, _unstacked(right, a).swapaxes(-1, -2)


def eigh(lower: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As NumPy's, of finite matrices."""
    size = lower.shape[-1]
    squares = np.where(np.tri(size, dtype=bool), lower, lower.swapaxes(-1, -2)).reshape(-1, size, size)
    vectors = _identities(*squares.shape)
    return _jacobi(lower, squares, vectors, np.zeros_like(vectors), True), _unstacked(vectors, lower)
