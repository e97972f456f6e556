"""The operators that are given by their entries."""

from __future__ import annotations

import math
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.building import INEXACT, check_dtype
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.libraries.linear_operators.base import Hint, LinearOperator, Normal, Structured, WithEigenvalues, solved


def entries(value: Any, what: str, rank: int) -> Any:
    """A tensor of at least this rank. A variable stays one, so that each use reads it and the operator lists it."""
    tensor = value if isinstance(value, tf.Variable) else tf.convert_to_tensor(value, name=what)
    if tensor.shape.rank is not None and tensor.shape.rank < rank:
        raise ValueError(f"{what} must have at least {rank} dimensions, but has shape {tensor.shape}")
    return tensor


def _sizes(value: Any, what: str, rank: int, is_checked: bool) -> Any:
    """A size, or with the rank 1 a vector of them."""
    tensor = tf.convert_to_tensor(value, name=what, preferred_dtype=tf.int32)
    if not tensor.dtype.is_integer:
        raise TypeError(f"{what} must be of an integer type, not {tensor.dtype.name}")
    if tensor.shape.rank not in (rank, None) or ((known := constant_value(tensor)) is not None and (known < 0).any()):
        raise ValueError(f"{what} must be a {rank}-D tensor that is non-negative, not {value!r}")
    if not is_checked:
        return tf.to_int32(tensor)
    with tf.control_dependencies([tf.assert_rank(tensor, rank), tf.assert_non_negative(tensor)]):
        return tf.identity(tf.to_int32(tensor))


@export("linalg.LinearOperatorFullMatrix")
class LinearOperatorFullMatrix(Structured):
    """A batch of dense matrices."""

    def __init__(
        self,
        matrix: Any,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = None,
        name: str = "LinearOperatorFullMatrix",
    ) -> None:
        self._matrix = check_dtype(name, "matrix", entries(matrix, "matrix", 2), INEXACT)
        sizes = tf.shape(self._matrix)
        self._set_up(locals(), self._matrix.dtype, [sizes[:-2]], sizes[-2], sizes[-1])

    def _to_dense(self) -> Any:
        return tf.convert_to_tensor(self._matrix)


@export("linalg.LinearOperatorLowerTriangular")
class LinearOperatorLowerTriangular(WithEigenvalues):
    """The lower triangles of a batch of square matrices."""

    def __init__(
        self,
        tril: Any,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = None,
        name: str = "LinearOperatorLowerTriangular",
    ) -> None:
        self._tril = check_dtype(name, "tril", entries(tril, "tril", 2), INEXACT)
        sizes = tf.shape(self._tril)
        self._set_up(locals(), self._tril.dtype, [sizes[:-2]], sizes[-2], sizes[-1], is_square=True)

    def _to_dense(self) -> Any:
        return tf.linalg.band_part(self._tril, -1, 0)

    def _divided(self, x: Any, adjoint: bool) -> Any:
        return solved(tf.linalg.triangular_solve, self.to_dense(), x, adjoint=adjoint)


class _Diagonal(Normal):
    """`_diagonal` broadcasts to `batch_shape + [N]`."""

    def _diagonal(self) -> Any:
        raise NotImplementedError

    def _diag_part(self) -> Any:
        return self._for_batch(self._diagonal(), self.range_dimension_tensor())

    def _column(self, adjoint: bool) -> Any:
        return (tf.conj(self.diag_part()) if adjoint else self.diag_part())[..., None]

    def _times(self, x: Any, adjoint: bool) -> Any:
        return self._column(adjoint) * x

    def _divided(self, x: Any, adjoint: bool) -> Any:
        return x / self._column(adjoint)

    def _to_dense(self) -> Any:
        return tf.linalg.diag(self.diag_part())

    def _inverse(self) -> LinearOperator:
        return LinearOperatorDiag(1 / self.diag_part(), True, self.is_self_adjoint, self.is_positive_definite)

    def _cholesky(self) -> LinearOperator:
        return LinearOperatorDiag(tf.sqrt(self.diag_part()), True, True, True)

    def _composed(self, other: LinearOperator) -> LinearOperator:
        if not isinstance(other, _Diagonal):
            return super()._composed(other)
        self.domain_dimension.assert_is_compatible_with(other.range_dimension)
        non_singular, self_adjoint, definite = (a and b for a, b in zip(self._hints, other._hints))
        product = self.diag_part() * other.diag_part()
        return LinearOperatorDiag(product, non_singular, self_adjoint or None, (self_adjoint and definite) or None)


@export("linalg.LinearOperatorDiag")
class LinearOperatorDiag(_Diagonal):
    """The matrices with these diagonals."""

    def __init__(
        self,
        diag: Any,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = None,
        name: str = "LinearOperatorDiag",
    ) -> None:
        self.diag = entries(diag, "diag", 1)
        sizes, is_real = tf.shape(self.diag), not self.diag.dtype.is_complex
        self._set_up(locals(), self.diag.dtype, [sizes[:-1]], sizes[-1], is_self_adjoint=is_real or None)

    def _diag_part(self) -> Any:
        return tf.convert_to_tensor(self.diag)


@export("linalg.LinearOperatorIdentity")
class LinearOperatorIdentity(_Diagonal):
    """Identity matrices."""

    def __init__(
        self,
        num_rows: Any,
        batch_shape: Any = None,
        dtype: Any = None,
        is_non_singular: Hint = True,
        is_self_adjoint: Hint = True,
        is_positive_definite: Hint = True,
        is_square: Hint = True,
        assert_proper_shapes: bool = False,
        name: str = "LinearOperatorIdentity",
    ) -> None:
        rows = _sizes(num_rows, "num_rows", 0, assert_proper_shapes)
        batch = _sizes([] if batch_shape is None else batch_shape, "batch_shape", 1, assert_proper_shapes)
        facts = {"is_non_singular": True, "is_self_adjoint": True, "is_positive_definite": True}
        self._set_up(locals(), dtype or tf.float32, [batch], rows, None, **facts)

    def _diagonal(self) -> Any:
        return tf.ones([], self.dtype)

    def _inverse(self) -> LinearOperator:
        return self

    _cholesky = _inverse


@export("linalg.LinearOperatorScaledIdentity")
class LinearOperatorScaledIdentity(_Diagonal):
    """Multiples of the identity matrix."""

    def __init__(
        self,
        num_rows: Any,
        multiplier: Any,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = True,
        assert_proper_shapes: bool = False,
        name: str = "LinearOperatorScaledIdentity",
    ) -> None:
        self.multiplier = entries(multiplier, "multiplier", 0)
        rows, dtype = _sizes(num_rows, "num_rows", 0, assert_proper_shapes), self.multiplier.dtype
        self._set_up(locals(), dtype, [tf.shape(self.multiplier)], rows, is_self_adjoint=not dtype.is_complex or None)

    def _diagonal(self) -> Any:
        return tf.expand_dims(self.multiplier, -1)


@export("linalg.LinearOperatorZeros")
class LinearOperatorZeros(Structured):
    """Matrices of zeros."""

    def __init__(
        self,
        num_rows: Any,
        num_columns: Any = None,
        batch_shape: Any = None,
        dtype: Any = None,
        is_non_singular: Hint = False,
        is_self_adjoint: Hint = True,
        is_positive_definite: Hint = False,
        is_square: Hint = True,
        assert_proper_shapes: bool = False,
        name: str = "LinearOperatorZeros",
    ) -> None:
        rows = _sizes(num_rows, "num_rows", 0, assert_proper_shapes)
        columns = rows if num_columns is None else _sizes(num_columns, "num_columns", 0, assert_proper_shapes)
        batch = _sizes([] if batch_shape is None else batch_shape, "batch_shape", 1, assert_proper_shapes)
        facts = {"is_non_singular": False, "is_positive_definite": False}
        self._set_up(locals(), dtype or tf.float32, [batch], rows, columns, **facts)
        if is_square and not (is_self_adjoint and self.range_dimension.is_compatible_with(self.domain_dimension)):
            raise ValueError(f"With is_square=True, {name} is self-adjoint and has as many rows as columns")

    def _times(self, x: Any, adjoint: bool) -> Any:
        rows = self.shape_tensor()[-1 if adjoint else -2]
        return self._for_batch(tf.zeros_like(tf.reduce_sum(x, -2, keepdims=True)), rows, 1)

    def _determinant(self) -> Any:
        return tf.zeros(self.batch_shape_tensor(), self.dtype)

    def _log_abs_determinant(self) -> Any:
        return self._determinant() - math.inf


@export("linalg.LinearOperatorHouseholder")
class LinearOperatorHouseholder(Normal):
    """Reflections that take `reflection_axis` to its negative."""

    def __init__(
        self,
        reflection_axis: Any,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = None,
        name: str = "LinearOperatorHouseholder",
    ) -> None:
        self.reflection_axis = entries(reflection_axis, "reflection_axis", 1)
        sizes = tf.shape(self.reflection_axis)
        facts = {"is_self_adjoint": True, "is_positive_definite": False}
        self._set_up(locals(), self.reflection_axis.dtype, [sizes[:-1]], sizes[-1], None, **facts)

    def _unit(self) -> Any:
        return self.reflection_axis / tf.norm(self.reflection_axis, axis=-1, keepdims=True)

    def _times(self, x: Any, adjoint: bool) -> Any:
        unit = self._unit()[..., None]
        return x - 2 * unit * tf.matmul(unit, x, adjoint_a=True)

    _divided = _times

    def _diag_part(self) -> Any:
        return 1 - 2 * self._unit() * tf.conj(self._unit())

    def _eigenvalues(self) -> Any:
        is_first = tf.equal(tf.range(self.range_dimension_tensor()), 0)
        return self._for_batch(1 - 2 * tf.cast(is_first, self.dtype), 1)
