"""Products and solutions with tridiagonal matrices, in time that is linear in their size.

The compact form is `[..., 3, M]`: the diagonal above the main one, the main one, and the one below. Column i holds the
entries of row i, so the last of the first and the first of the last are not part of the matrix.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_alike, make_uniform_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import composition, gradient, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.linalg.matrices import LAPACK_TYPES, adjoint_of, of_matrices, on_host
from fuseflow.ir import Value
from fuseflow.native.loops import loop


def _diagonals(given: Any, form: str) -> list[Tensor]:
    """The rows of the compact form."""
    if form == "compact":
        compact = convert_to_tensor(given)
        compact.shape.with_rank_at_least(2)[-2].assert_is_compatible_with(3)
        return [compact[..., i, :] for i in range(3)]
    if form == "matrix":
        matrix = convert_to_tensor(given)
        matrix.shape.with_rank_at_least(2)[-2].assert_is_compatible_with(matrix.shape[-1])
        return [arrays.matrix_diag_part(arrays.roll(matrix, shift, -1)) for shift in (-1, 0, 1)]
    if form != "sequence":
        raise ValueError(f'diagonals_format must be "compact", "sequence" or "matrix", not {form!r}')
    if not isinstance(given, list | tuple) or len(given) != 3:
        raise ValueError("In the format 'sequence', the diagonals must be a list or a tuple of three tensors")
    above, main, below = convert_alike("Tridiagonal", LAPACK_TYPES, list(given))
    size, zero = main.shape[-1].value, arrays.zeros_like(main[..., :1])
    if size is not None and above.shape[-1].value == size - 1:
        above = arrays.concat([above, zero], -1)
    if size is not None and below.shape[-1].value == size - 1:
        below = arrays.concat([zero, below], -1)
    main.shape.merge_with(above.shape).merge_with(below.shape)
    return [above, main, below]


def _from_next_row(x: Tensor) -> Tensor:
    return arrays.concat([x[..., 1:, :], arrays.zeros_like(x[..., :1, :])], -2)


def _from_previous_row(x: Tensor) -> Tensor:
    return arrays.concat([arrays.zeros_like(x[..., :1, :]), x[..., :-1, :]], -2)


@composition("TridiagonalMatMul", signature="T T T T -> T")
def _product(above: Tensor, main: Tensor, below: Tensor, rhs: Tensor) -> Tensor:
    """Each diagonal is a row, `[..., 1, M]`."""
    above, main, below = map(arrays.matrix_transpose, (above, main, below))
    rhs.shape.with_rank_at_least(2)[:-1].assert_is_compatible_with(main.shape[:-1])
    upper, lower = above[..., :-1, :] * rhs[..., 1:, :], below[..., 1:, :] * rhs[..., :-1, :]
    zero = arrays.zeros_like(rhs[..., :1, :])
    return main * rhs + arrays.concat([upper, zero], -2) + arrays.concat([zero, lower], -2)


@export("linalg.tridiagonal_matmul")
def tridiagonal_matmul(diagonals: Any, rhs: Any, diagonals_format: str = "compact", name: str | None = None) -> Tensor:
    """The product of tridiagonal matrices and `rhs`. The format may also be "sequence" or "matrix"."""
    with name_scope(name, "TridiagonalMatMul", [diagonals, rhs]):
        rows = [row[..., None, :] for row in _diagonals(diagonals, diagonals_format)]
        return _product(*convert_alike("TridiagonalMatMul", LAPACK_TYPES, [*rows, rhs]))


@export("linalg.tridiagonal_solve")
def tridiagonal_solve(
    diagonals: Any,
    rhs: Any,
    diagonals_format: str = "compact",
    transpose_rhs: bool = False,
    conjugate_rhs: bool = False,
    name: str | None = None,
    partial_pivoting: bool = True,
) -> Tensor:
    """The solutions for matrices, or vectors, `rhs`. It always pivots, so `partial_pivoting` is only a hint.

    With `transpose_rhs`, the right-hand sides and the solutions are rows.
    """
    with name_scope(name, "TridiagonalSolve", [diagonals, rhs]):
        compact = arrays.stack(_diagonals(diagonals, diagonals_format), -2)
        right = convert_to_tensor(rhs, compact.dtype, "rhs")
        right = maths.conj(right) if conjugate_rhs else right
        if right.shape.rank is not None and right.shape.rank + 1 == compact.shape.rank:
            return _solution(compact, right[..., None], partial_pivoting)[..., 0]
        if transpose_rhs:
            return arrays.matrix_transpose(_solution(compact, arrays.matrix_transpose(right), partial_pivoting))
        return _solution(compact, right, partial_pivoting)


def _solution(compact: Tensor, right: Tensor, pivots: bool) -> Tensor:
    inputs = {"diagonals": compact, "rhs": right}
    return make_uniform_op("TridiagonalSolve", LAPACK_TYPES, inputs, partial_pivoting=bool(pivots))


def _solution_shape(op: Operation) -> TensorShape:
    compact, right = (x.shape.with_rank_at_least(2) for x in op.inputs)
    return right.merge_with(compact[:-2] + [compact[-1], None])


def _magnitude(x: Any) -> Any:
    return abs(x.real) + abs(x.imag)


@loop("*T[,,] *T[,,] -> bool", T="f32 f64 c64 c128")
def _eliminate(compact: Any, right: Any) -> bool:
    """Gaussian elimination with partial pivoting, in place. It gives False at a singular matrix.

    Exchanging two rows fills a second diagonal above the main one, which takes the place of the one below.
    """
    count, size, columns = right.shape
    for m in range(count):
        above, main, spare, y = compact[m, 0], compact[m, 1], compact[m, 2], right[m]
        for i in range(size - 1):
            below = spare[i + 1]
            if _magnitude(below) > _magnitude(main[i]):
                main[i], below, above[i], main[i + 1] = below, main[i], main[i + 1], above[i]
                spare[i], above[i + 1] = above[i + 1], 0
                for j in range(columns):
                    y[i, j], y[i + 1, j] = y[i + 1, j], y[i, j]
                above[i + 1] -= below / main[i] * spare[i]
            elif main[i] == 0:
                return False
            else:
                spare[i] = 0
            factor = below / main[i]
            main[i + 1] -= factor * above[i]
            for j in range(columns):
                y[i + 1, j] -= factor * y[i, j]
        if size and main[size - 1] == 0:
            return False
        for i in range(size - 1, -1, -1):
            for j in range(columns):
                rest = y[i, j]
                if i + 2 < size:
                    rest -= spare[i] * y[i + 2, j]
                if i + 1 < size:
                    rest -= above[i] * y[i + 1, j]
                y[i, j] = rest / main[i]
    return True


def _solve(compact: np.ndarray, right: np.ndarray) -> np.ndarray:
    if not right.size:
        return right
    solutions = right.reshape(-1, *right.shape[-2:]).copy()
    if not _eliminate(compact.reshape(-1, *compact.shape[-2:]).copy(), solutions):
        raise np.linalg.LinAlgError
    return solutions.reshape(right.shape)


@op("TridiagonalSolve", signature="T T -> T; partial_pivoting=True +perturb_singular==False", shape=_solution_shape)
def lower_tridiagonal_solve(b: Lowering, compact: Value, right: Value) -> tuple[Value, ...]:
    *batch, size, _ = of_matrices(b, right, square=False).shape
    compact = b.conform(compact, [*batch, 3, size], "the diagonals have shape {} where {} is needed")
    return on_host(b, _solve, [compact, right], [right.shape], "The matrix is not invertible.")


@gradient("TridiagonalSolve")
def tridiagonal_solve_gradient(op: Operation, grad: Tensor) -> list[Tensor]:
    columns, solution = adjoint_of(op.inputs[0]), maths.conj(op.outputs[0])
    flipped = [_from_next_row(columns[..., 2:]), columns[..., 1:2], _from_previous_row(columns[..., :1])]
    by_right = _solution(arrays.matrix_transpose(arrays.concat(flipped, -1)), grad, op.attrs["partial_pivoting"])
    neighbours = _from_next_row(solution), solution, _from_previous_row(solution)
    return [-arrays.stack([maths.reduce_sum(by_right * x, -1) for x in neighbours], -2), by_right]
