"""The base class, which falls back on the dense matrix, and the base of our own kinds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.static_values import constant_value_as_shape
from fuseflow.libraries.objects.module import Module

HINTS = ("is_non_singular", "is_self_adjoint", "is_positive_definite", "is_square")
Hint = bool | None
MIN_CONDITION_SIZE = 100  # a matrix counts as singular from a condition number of 1 / (eps * max(size, this))


def solved(solve: Callable[..., Any], matrix: Any, rhs: Any, **options: Any) -> Any:
    """For the solvers, whose batches do not broadcast. Adding zeros stretches each against the other."""
    matrix += tf.zeros_like(tf.reduce_sum(rhs, [-2, -1], keepdims=True))
    return solve(matrix, rhs + tf.zeros_like(tf.reduce_sum(matrix, [-2, -1], keepdims=True)), **options)


def with_last_sizes(x: Any, count: int, sizes: Any) -> Any:
    """`x` with these sizes in place of its last `count`."""
    return tf.reshape(x, tf.concat([tf.shape(x)[:-count], sizes], 0))


def _quantity(method: str, default_name: str, doc: str, needs_square: bool = False) -> Callable[..., Any]:
    def function(self: LinearOperator, name: str = default_name) -> Any:
        if needs_square and self.is_square is False:
            raise NotImplementedError(f"{self.name} has no {default_name}, since it is not square")
        with self._name_scope(name):
            return getattr(self, method)()

    function.__doc__ = doc
    return function


@export("linalg.LinearOperator")
class LinearOperator(Module):
    """A batch of linear maps, of shape `batch_shape + [range_dimension, domain_dimension]`.

    A subclass defines `_shape`, `_shape_tensor` and `_matmul`, and any other method that it can do without the dense
    matrix, with an underscore before its name. The `is_…` arguments are promises, and None means that none is made.
    """

    def __init__(
        self,
        dtype: Any,
        graph_parents: Sequence[Any] | None = None,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        if is_positive_definite and is_non_singular is False:
            raise ValueError("A positive definite matrix is always non-singular.")
        is_non_singular = True if is_positive_definite else is_non_singular
        if is_square is False and (is_non_singular or is_self_adjoint):
            raise ValueError("A non-singular or self-adjoint matrix is always square.")
        if not all(map(tf.is_tensor, graph_parents or ())):
            raise ValueError(f"The graph_parents must be tensors, not {graph_parents}")
        self._dtype, self._graph_parents = dtype and tf.as_dtype(dtype).base_dtype, list(graph_parents or ())
        self._hints = is_non_singular, is_self_adjoint, is_positive_definite
        self._is_square = True if is_non_singular or is_self_adjoint else is_square
        self._name = name or type(self).__name__

    dtype = property(lambda self: self._dtype)
    graph_parents = property(lambda self: self._graph_parents)
    is_non_singular = property(lambda self: self._hints[0])
    is_self_adjoint = property(lambda self: self._hints[1])
    is_positive_definite = property(lambda self: self._hints[2])

    @property
    def is_square(self) -> Hint:
        rows, columns = self.range_dimension.value, self.domain_dimension.value
        if rows is None or columns is None:
            return self._is_square
        if self._is_square is False and rows == columns:
            raise ValueError(f"{self.name} was given is_square=False, but it is square")
        return bool(rows == columns) if self._is_square is None else self._is_square

    def _name_scope(self, name: str | None = None) -> Any:
        return tf.name_scope(self.name if name is None else f"{self.name}/{name}")

    # Shapes

    def _shape(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define _shape")

    def _shape_tensor(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define _shape_tensor")

    shape = property(lambda self: tf.TensorShape(self._shape()))
    batch_shape = property(lambda self: self.shape[:-2])
    tensor_rank = property(lambda self: self.shape.ndims)
    range_dimension = property(lambda self: self.shape[-2])
    domain_dimension = property(lambda self: self.shape[-1])

    def shape_tensor(self, name: str = "shape_tensor") -> Any:
        with self._name_scope(name):
            return tf.constant(self.shape.as_list()) if self.shape.is_fully_defined() else self._shape_tensor()

    def batch_shape_tensor(self, name: str = "batch_shape_tensor") -> Any:
        return self.shape_tensor(name)[:-2]

    def tensor_rank_tensor(self, name: str = "tensor_rank_tensor") -> Any:
        return tf.size(self.shape_tensor(name))

    def range_dimension_tensor(self, name: str = "range_dimension_tensor") -> Any:
        return self.shape_tensor(name)[-2]

    def domain_dimension_tensor(self, name: str = "domain_dimension_tensor") -> Any:
        return self.shape_tensor(name)[-1]

    # Products and solutions

    def _converted(self, x: Any) -> Any:
        x = tf.convert_to_tensor(x, name="x", preferred_dtype=self.dtype)
        if x.dtype.base_dtype != self.dtype:
            raise TypeError(f"{self.name} has the dtype {self.dtype.name}, but it was given {x!r}")
        return x

    def _applied(self, method: Callable[..., Any], x: Any, size: Any, adjoint: bool, adjoint_arg: bool) -> Any:
        x = self._converted(x)
        size.assert_is_compatible_with(x.shape.with_rank_at_least(2)[-1 if adjoint_arg else -2])
        return method(x, adjoint=adjoint, adjoint_arg=adjoint_arg)

    def matmul(self, x: Any, adjoint: bool = False, adjoint_arg: bool = False, name: str = "matmul") -> Any:
        """`self @ x`, for matrices or another operator. The flags take the adjoint of either first."""
        with self._name_scope(name):
            if isinstance(x, LinearOperator):
                return (self.H if adjoint else self)._composed(x.H if adjoint_arg else x)
            return self._applied(self._matmul, x, self.shape[-2 if adjoint else -1], adjoint, adjoint_arg)

    def matvec(self, x: Any, adjoint: bool = False, name: str = "matvec") -> Any:
        """`matmul` for vectors."""
        return self.matmul(self._converted(x)[..., None], adjoint, name=name)[..., 0]

    def solve(self, rhs: Any, adjoint: bool = False, adjoint_arg: bool = False, name: str = "solve") -> Any:
        """The `x` for which `self @ x = rhs`."""
        if self.is_non_singular is False or self.is_square is False:
            raise NotImplementedError(f"{self.name} cannot solve, since it is expected to be singular or is not square")
        with self._name_scope(name):
            if isinstance(rhs, LinearOperator):
                return self.inverse().matmul(rhs, adjoint, adjoint_arg)
            return self._applied(self._solve, rhs, self.shape[-1 if adjoint else -2], adjoint, adjoint_arg)

    def solvevec(self, rhs: Any, adjoint: bool = False, name: str = "solve") -> Any:
        """`solve` for vectors."""
        return self.solve(self._converted(rhs)[..., None], adjoint, name=name)[..., 0]

    def add_to_tensor(self, x: Any, name: str = "add_to_tensor") -> Any:
        """The dense matrix plus `x`."""
        with self._name_scope(name):
            return self._add_to_tensor(self._converted(x))

    def _matmul(self, x: Any, adjoint: bool = False, adjoint_arg: bool = False) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define _matmul")

    def _solve(self, rhs: Any, adjoint: bool = False, adjoint_arg: bool = False) -> Any:
        return solved(tf.linalg.solve, self.to_dense(), tf.linalg.adjoint(rhs) if adjoint_arg else rhs, adjoint=adjoint)

    def _add_to_tensor(self, x: Any) -> Any:
        return self.to_dense() + x

    # Other operators

    def adjoint(self, name: str = "adjoint") -> LinearOperator:
        """The operator of the conjugate transposes."""
        return self if self.is_self_adjoint else tf.linalg.LinearOperatorAdjoint(self)

    H = property(lambda self: self.adjoint())

    def inverse(self, name: str = "inverse") -> LinearOperator:
        """The operator of the inverses."""
        if self.is_non_singular is False or self.is_square is False:
            raise ValueError(f"{self.name} has no inverse, since it is expected to be singular or is not square")
        with self._name_scope(name):
            return self._inverse()

    def cholesky(self, name: str = "cholesky") -> LinearOperator:
        """The lower triangular operator L for which this one is `L @ L.H`."""
        if not (self.is_self_adjoint and self.is_positive_definite):
            raise ValueError(f"{self.name} has no Cholesky factor unless it is self-adjoint and positive definite")
        with self._name_scope(name):
            return self._cholesky()

    def _inverse(self) -> LinearOperator:
        return tf.linalg.LinearOperatorInversion(self)

    def _cholesky(self) -> LinearOperator:
        return tf.linalg.LinearOperatorLowerTriangular(tf.cholesky(self.to_dense()), True, False)

    def _composed(self, other: LinearOperator) -> LinearOperator:
        return tf.linalg.LinearOperatorComposition([self, other])

    # Quantities

    to_dense = _quantity("_to_dense", "to_dense", "The matrices.")
    diag_part = _quantity("_diag_part", "diag_part", "The main diagonal of each matrix.")
    trace = _quantity("_trace", "trace", "The sum of each main diagonal.")
    determinant = _quantity("_determinant", "det", "The determinant of each matrix.", True)
    log_abs_determinant = _quantity("_log_abs_determinant", "log_abs_det", "log(abs(determinant)).", True)
    assert_non_singular = _quantity("_assert_non_singular", "assert_non_singular", "An op that checks it.")
    assert_self_adjoint = _quantity("_assert_self_adjoint", "assert_self_adjoint", "An op that checks it.")
    assert_positive_definite = _quantity("_assert_positive_definite", "assert_positive_definite", "An op to check it.")

    def _to_dense(self) -> Any:
        dense = self.matmul(tf.eye(self.domain_dimension_tensor(), None, self.batch_shape_tensor(), self.dtype))
        dense.set_shape(self.shape)
        return dense

    def _diag_part(self) -> Any:
        return tf.linalg.diag_part(self.to_dense())

    def _trace(self) -> Any:
        return tf.reduce_sum(self.diag_part(), -1)

    def _determinant(self) -> Any:
        return tf.linalg.det(self.to_dense())

    def _log_abs_determinant(self) -> Any:
        return tf.linalg.slogdet(self.to_dense())[1]

    def _assert(self, holds: Any, fault: str) -> Any:
        return tf.Assert(tf.reduce_all(holds), [f"The operator {self.name} is {fault}"])

    def _assert_non_singular(self) -> Any:
        values = tf.linalg.svd(self.to_dense(), compute_uv=False)
        size = tf.maximum(tf.reduce_max(self.shape_tensor()[-2:]), MIN_CONDITION_SIZE)
        limit = tf.cast(size, values.dtype) * np.finfo(values.dtype.as_numpy_dtype).eps
        return self._assert(tf.reduce_min(values, -1) > limit * tf.reduce_max(values, -1), "singular")

    def _assert_self_adjoint(self) -> Any:
        dense = self.to_dense()
        return self._assert(tf.equal(dense, tf.linalg.adjoint(dense)), "not self-adjoint")

    def _assert_positive_definite(self) -> Any:
        dense = self.to_dense()
        return self._assert(tf.real(tf.linalg.eigvalsh(dense + tf.linalg.adjoint(dense))) > 0, "not positive definite")


class Structured(LinearOperator):
    """One that defines `_times` and perhaps `_divided`, of an operand and whether to take this one's adjoint."""

    def _set_up(
        self, arguments: dict[str, Any], dtype: Any, batches: list[Any], rows: Any, columns: Any = None, **known: Hint
    ) -> None:
        """Initialises from a constructor's `locals()`. The `batches` are shapes that broadcast, and `known` is fact."""
        known = {"is_square": True, **known} if columns is None else known
        hints = {key: arguments[key] for key in HINTS}
        for key, fact in known.items():
            if None not in (fact, hints[key]) and bool(hints[key]) != fact:
                raise ValueError(f"This {type(self).__name__} has {key}={fact}, but it was given {hints[key]}")
            hints[key] = hints[key] if fact is None else fact
        LinearOperator.__init__(self, dtype, None, name=arguments["name"], **hints)
        sizes = [tf.to_int32(rows), tf.to_int32(rows if columns is None else columns)]
        self._sizes = tf.concat([reduce(tf.broadcast_dynamic_shape, batches), sizes], 0)
        self._known_sizes = constant_value_as_shape(self._sizes).with_rank_at_least(2)
        self._check()

    def _check(self) -> None:
        """Raises if a kind cannot have this shape or these hints."""

    def _shape(self) -> Any:
        return self._known_sizes

    def _shape_tensor(self) -> Any:
        return self._sizes

    def _for_batch(self, x: Any, *sizes: Any) -> Any:
        """`x` broadcast with a tensor of the batch's shape and then these sizes."""
        return x + tf.zeros(tf.concat([self.batch_shape_tensor(), tf.to_int32(sizes)], 0), x.dtype)

    def _matmul(self, x: Any, adjoint: bool = False, adjoint_arg: bool = False) -> Any:
        return self._times(tf.linalg.adjoint(x) if adjoint_arg else x, adjoint)

    def _solve(self, rhs: Any, adjoint: bool = False, adjoint_arg: bool = False) -> Any:
        return self._divided(tf.linalg.adjoint(rhs) if adjoint_arg else rhs, adjoint)

    def _times(self, x: Any, adjoint: bool) -> Any:
        return tf.matmul(self.to_dense(), x, adjoint_a=adjoint)

    def _divided(self, x: Any, adjoint: bool) -> Any:
        return LinearOperator._solve(self, x, adjoint)


class WithEigenvalues(Structured):
    """One whose `_eigenvalues` are at hand, as `batch_shape + [N]`."""

    def _eigenvalues(self) -> Any:
        return self.diag_part()

    def _trace(self) -> Any:
        return tf.cast(tf.reduce_sum(self._eigenvalues(), -1), self.dtype)

    def _determinant(self) -> Any:
        return tf.cast(tf.reduce_prod(self._eigenvalues(), -1), self.dtype)

    def _log_abs_determinant(self) -> Any:
        return tf.cast(tf.reduce_sum(tf.log(tf.abs(self._eigenvalues())), -1), self.dtype)

    def _assert_non_singular(self) -> Any:
        return self._assert(tf.not_equal(self._eigenvalues(), 0), "singular")


class Normal(WithEigenvalues):
    """One that has orthogonal eigenvectors, so that its eigenvalues tell all."""

    def _assert_self_adjoint(self) -> Any:
        return self._assert(tf.equal(tf.imag(self._eigenvalues()), 0), "not self-adjoint")

    def _assert_positive_definite(self) -> Any:
        return self._assert(tf.real(self._eigenvalues()) > 0, "not positive definite")
