"""The operators that are made of others."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.linear_operators.base import HINTS, Hint, LinearOperator, Structured, solved, with_last_sizes
from fuseflow.libraries.linear_operators.plain import LinearOperatorDiag, LinearOperatorIdentity, entries

Apply = Callable[[LinearOperator, Any], Any]


class _OfOne(Structured):
    """It has every property that its operator has."""

    def __init__(
        self,
        operator: LinearOperator,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = None,
        name: str | None = None,
    ) -> None:
        self.operator, name = operator, name or f"{operator.name}_{self._suffix}"
        sizes, facts = operator.shape_tensor(), {key: getattr(operator, key) for key in HINTS}
        self._set_up(locals(), operator.dtype, [sizes[:-2]], sizes[-1], sizes[-2], **facts)

    _suffix: str

    def _assert_non_singular(self) -> Any:
        return self.operator.assert_non_singular()

    def _assert_self_adjoint(self) -> Any:
        return self.operator.assert_self_adjoint()

    def _assert_positive_definite(self) -> Any:
        return self.operator.assert_positive_definite()


@export("linalg.LinearOperatorAdjoint")
class LinearOperatorAdjoint(_OfOne):
    """The conjugate transpose of an operator."""

    _suffix = "adjoint"

    def adjoint(self, name: str = "adjoint") -> LinearOperator:
        return self.operator

    def _times(self, x: Any, adjoint: bool) -> Any:
        return self.operator.matmul(x, not adjoint)

    def _divided(self, x: Any, adjoint: bool) -> Any:
        return self.operator.solve(x, not adjoint)

    def _diag_part(self) -> Any:
        return tf.conj(self.operator.diag_part())

    def _determinant(self) -> Any:
        return tf.conj(self.operator.determinant())

    def _log_abs_determinant(self) -> Any:
        return self.operator.log_abs_determinant()


@export("linalg.LinearOperatorInversion")
class LinearOperatorInversion(_OfOne):
    """The inverse of an operator."""

    _suffix = "inv"

    def _check(self) -> None:
        if self.is_non_singular is False or self.is_square is False:
            raise ValueError(f"{self.operator.name} has no inverse: it is expected to be singular, or is not square")

    def _inverse(self) -> LinearOperator:
        return self.operator

    def _times(self, x: Any, adjoint: bool) -> Any:
        return self.operator.solve(x, adjoint)

    def _divided(self, x: Any, adjoint: bool) -> Any:
        return self.operator.matmul(x, adjoint)

    def _determinant(self) -> Any:
        return 1 / self.operator.determinant()

    def _log_abs_determinant(self) -> Any:
        return -self.operator.log_abs_determinant()


class _OfSeveral(Structured):
    """`_through` applies a function of each operator to an operand, as this kind combines them."""

    _joint: str  # between the operators' names
    _inherited: Sequence[str] = HINTS[:3]  # the hints that hold if they do for all the operators

    def __init__(
        self,
        operators: Sequence[LinearOperator],
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = None,
        name: str | None = None,
    ) -> None:
        self.operators = list(operators)
        if not self.operators:
            raise ValueError(f"{type(self).__name__} needs a non-empty list of operators")
        if len({each.dtype for each in self.operators}) > 1:
            raise TypeError(f"The operators must have the same dtype, not {[each.dtype for each in self.operators]}")
        name = name or self._joint.join(each.name for each in self.operators)
        shapes = [each.shape_tensor() for each in self.operators]
        rows, columns = self._combined_sizes([x[-2] for x in shapes], [x[-1] for x in shapes])
        facts = {key: True for key in self._inherited if all(getattr(each, key) for each in self.operators)}
        self._set_up(locals(), self.operators[0].dtype, [x[:-2] for x in shapes], rows, columns, **facts)

    def _combined_sizes(self, rows: list[Any], columns: list[Any]) -> tuple[Any, Any]:
        raise NotImplementedError

    def _through(self, apply: Apply, x: Any, is_backward: bool) -> Any:
        """With `is_backward`, it maps from the range to the domain."""
        raise NotImplementedError

    def _are_square(self) -> bool:
        return all(each.is_square is not False for each in self.operators)

    def _times(self, x: Any, adjoint: bool) -> Any:
        return self._through(lambda each, x: each.matmul(x, adjoint), x, adjoint)

    def _divided(self, x: Any, adjoint: bool) -> Any:
        if not self._are_square():
            return super()._divided(x, adjoint)
        return self._through(lambda each, x: each.solve(x, adjoint), x, not adjoint)

    def _multiplicity(self, operator: LinearOperator) -> Any:
        """How many times its determinant is a factor of this one's."""
        return 1

    def _determinant(self) -> Any:
        if not self._are_square():
            return super()._determinant()
        return math.prod(each.determinant() ** self._multiplicity(each) for each in self.operators)

    def _log_abs_determinant(self) -> Any:
        if not self._are_square():
            return super()._log_abs_determinant()
        return sum(each.log_abs_determinant() * self._multiplicity(each) for each in self.operators)

    def _assert_non_singular(self) -> Any:
        if not self._are_square():
            return super()._assert_non_singular()
        return tf.group([each.assert_non_singular() for each in self.operators])


@export("linalg.LinearOperatorComposition")
class LinearOperatorComposition(_OfSeveral):
    """The product of operators."""

    _joint, _inherited = "_o_", HINTS[:1]

    def _combined_sizes(self, rows: list[Any], columns: list[Any]) -> tuple[Any, Any]:
        for left, right in zip(self.operators, self.operators[1:]):
            left.domain_dimension.assert_is_compatible_with(right.range_dimension)
        return rows[0], columns[-1]

    def _through(self, apply: Apply, x: Any, is_backward: bool) -> Any:
        return reduce(lambda x, each: apply(each, x), self.operators[:: 1 if is_backward else -1], x)


@export("linalg.LinearOperatorBlockDiag")
class LinearOperatorBlockDiag(_OfSeveral):
    """Square operators along a diagonal."""

    _joint = "_ds_"

    def _check(self) -> None:
        if not self._are_square():
            raise ValueError("The blocks of a LinearOperatorBlockDiag must be square matrices")

    def _combined_sizes(self, rows: list[Any], columns: list[Any]) -> tuple[Any, Any]:
        return sum(rows), sum(columns)

    def _through(self, apply: Apply, x: Any, is_backward: bool) -> Any:
        sizes = [each.range_dimension_tensor() for each in self.operators]
        parts = tf.split(x, tf.stack(sizes), -2, len(sizes))
        return tf.concat([self._for_batch(apply(each, part), 1, 1) for each, part in zip(self.operators, parts)], -2)

    def _diag_part(self) -> Any:
        return tf.concat([self._for_batch(each.diag_part(), 1) for each in self.operators], -1)

    def _cholesky(self) -> LinearOperator:
        if all(each.is_self_adjoint and each.is_positive_definite for each in self.operators):
            return LinearOperatorBlockDiag([each.cholesky() for each in self.operators])
        return super()._cholesky()


@export("linalg.LinearOperatorKronecker")
class LinearOperatorKronecker(_OfSeveral):
    """The Kronecker product of operators."""

    _joint = "_x_"

    def _combined_sizes(self, rows: list[Any], columns: list[Any]) -> tuple[Any, Any]:
        return math.prod(rows), math.prod(columns)

    def _through(self, apply: Apply, x: Any, is_backward: bool) -> Any:
        """The operand has an axis for each factor, then its columns. Each factor takes the first, and puts it last."""
        columns = tf.shape(x)[-1]
        for each in self.operators:
            size = each.shape_tensor()[-2 if is_backward else -1]
            x = tf.linalg.transpose(apply(each, with_last_sizes(x, 2, [size, -1])))
        return tf.linalg.transpose(with_last_sizes(x, 2, [columns, self.shape_tensor()[-1 if is_backward else -2]]))

    def _multiplicity(self, operator: LinearOperator) -> Any:
        return tf.cast(self.range_dimension_tensor() // operator.range_dimension_tensor(), self.dtype)

    def _diag_part(self) -> Any:
        if not self._are_square():
            return super()._diag_part()
        diagonals = [each.diag_part() for each in self.operators]
        return reduce(lambda a, b: with_last_sizes(a[..., None] * b[..., None, :], 2, [-1]), diagonals)

    def _cholesky(self) -> LinearOperator:
        if all(each.is_self_adjoint and each.is_positive_definite for each in self.operators):
            return LinearOperatorKronecker([each.cholesky() for each in self.operators])
        return super()._cholesky()


@export("linalg.LinearOperatorLowRankUpdate")
class LinearOperatorLowRankUpdate(Structured):
    """`base_operator + u @ diag(diag_update) @ adjoint(v)`. By default the diagonal is ones, and `v` is `u`."""

    def __init__(
        self,
        base_operator: LinearOperator,
        u: Any,
        diag_update: Any = None,
        v: Any = None,
        is_diag_update_positive: Hint = None,
        is_non_singular: Hint = None,
        is_self_adjoint: Hint = None,
        is_positive_definite: Hint = None,
        is_square: Hint = None,
        name: str = "LinearOperatorLowRankUpdate",
    ) -> None:
        self.base_operator, self.u = base_operator, entries(u, "u", 2)
        self.v = self.u if v is None else entries(v, "v", 2)
        self.diag_update = None if diag_update is None else entries(diag_update, "diag_update", 1)
        self.is_diag_update_positive = True if diag_update is None else is_diag_update_positive
        dtype, sizes = base_operator.dtype, base_operator.shape_tensor()
        self.diag_operator: LinearOperator = (
            LinearOperatorIdentity(tf.shape(self.u)[-1], dtype=dtype)
            if diag_update is None
            else LinearOperatorDiag(self.diag_update, is_positive_definite=is_diag_update_positive)
        )
        if any(x.dtype.base_dtype != dtype for x in (self.u, self.v, self.diag_operator)):
            raise TypeError(f"u, v and diag_update must have the dtype {dtype.name} of the base operator")
        for factor, size in (self.u, base_operator.range_dimension), (self.v, base_operator.domain_dimension):
            factor.shape[-2:].assert_is_compatible_with([size, self.diag_operator.range_dimension])
        batches = [sizes[:-2], tf.shape(self.u)[:-2], tf.shape(self.v)[:-2], self.diag_operator.batch_shape_tensor()]
        keeps_form = v is None and base_operator.is_self_adjoint and not dtype.is_complex
        is_definite = keeps_form and base_operator.is_positive_definite and self.is_diag_update_positive
        facts = {"is_self_adjoint": keeps_form or None, "is_positive_definite": is_definite or None}
        self._set_up(locals(), dtype, batches, sizes[-2], sizes[-1], **facts)

    def _factors(self, adjoint: bool) -> tuple[Any, Any]:
        """Two matrices whose product is the update."""
        left, right = (self.v, self.u) if adjoint else (self.u, self.v)
        return left, self.diag_operator.matmul(right, adjoint, adjoint_arg=True)

    def _times(self, x: Any, adjoint: bool) -> Any:
        left, right = self._factors(adjoint)
        return self.base_operator.matmul(x, adjoint) + tf.matmul(left, right @ x)

    def _capacitance(self, adjoint: bool = False) -> tuple[Any, Any, Any]:
        """The small matrix of Woodbury's identity, with the factors that stand before and after its inverse."""
        left, right = self._factors(adjoint)
        left = self.base_operator.solve(left, adjoint)
        return left, tf.eye(tf.shape(left)[-1], dtype=self.dtype) + right @ left, right

    def _divided(self, x: Any, adjoint: bool) -> Any:
        if self.base_operator.is_non_singular is False:
            return super()._divided(x, adjoint)
        (left, small, right), plain = self._capacitance(adjoint), self.base_operator.solve(x, adjoint)
        return plain - left @ solved(tf.linalg.solve, small, right @ plain)

    def _determinant(self) -> Any:
        if self.base_operator.is_non_singular is False:
            return super()._determinant()
        return self.base_operator.determinant() * tf.linalg.det(self._capacitance()[1])

    def _log_abs_determinant(self) -> Any:
        if self.base_operator.is_non_singular is False:
            return super()._log_abs_determinant()
        return self.base_operator.log_abs_determinant() + tf.linalg.slogdet(self._capacitance()[1])[1]
