"""`tf.linalg`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.arrays.creation import (eye as eye)
from fuseflow.frontend.ops.arrays.diagonals import (
    matrix_band_part as band_part, matrix_diag as diag, matrix_diag_part as diag_part, matrix_set_diag as set_diag,
    diag as tensor_diag, diag_part as tensor_diag_part,
)
from fuseflow.frontend.ops.arrays.shapes import (matrix_transpose as matrix_transpose, matrix_transpose as transpose)
from fuseflow.frontend.ops.linalg.derived import (
    adjoint as adjoint, cholesky_solve as cholesky_solve, expm as expm, logdet as logdet, matrix_solve_ls as lstsq,
    matrix_rank as matrix_rank, pinv as pinv,
)
from fuseflow.frontend.ops.linalg.factorisations import (
    cholesky as cholesky, self_adjoint_eig as eigh, self_adjoint_eigvals as eigvalsh, lu as lu, qr as qr, svd as svd,
)
from fuseflow.frontend.ops.linalg.matrix_functions import (logm as logm, matrix_square_root as sqrtm)
from fuseflow.frontend.ops.linalg.solvers import (
    matrix_determinant as det, matrix_inverse as inv, slogdet as slogdet, matrix_solve as solve,
    matrix_triangular_solve as triangular_solve,
)
from fuseflow.frontend.ops.linalg.tridiagonal import (
    tridiagonal_matmul as tridiagonal_matmul, tridiagonal_solve as tridiagonal_solve,
)
from fuseflow.frontend.ops.maths.einsums import (
    einsum as einsum, matvec as matvec, tensordot as tensordot, trace as trace,
)
from fuseflow.frontend.ops.maths.norms import (global_norm as global_norm, norm as norm, normalize as normalize)
from fuseflow.frontend.ops.maths.products import (matmul as matmul)
from fuseflow.frontend.ops.maths.sequences import (cross as cross)
from fuseflow.frontend.ops.nn.normalization import (l2_normalize as l2_normalize)
from fuseflow.libraries.linear_operators.base import (LinearOperator as LinearOperator)
from fuseflow.libraries.linear_operators.circulant import (
    LinearOperatorCirculant as LinearOperatorCirculant, LinearOperatorCirculant2D as LinearOperatorCirculant2D,
    LinearOperatorCirculant3D as LinearOperatorCirculant3D, LinearOperatorToeplitz as LinearOperatorToeplitz,
)
from fuseflow.libraries.linear_operators.compound import (
    LinearOperatorAdjoint as LinearOperatorAdjoint, LinearOperatorBlockDiag as LinearOperatorBlockDiag,
    LinearOperatorComposition as LinearOperatorComposition, LinearOperatorInversion as LinearOperatorInversion,
    LinearOperatorKronecker as LinearOperatorKronecker, LinearOperatorLowRankUpdate as LinearOperatorLowRankUpdate,
)
from fuseflow.libraries.linear_operators.plain import (
    LinearOperatorDiag as LinearOperatorDiag, LinearOperatorFullMatrix as LinearOperatorFullMatrix,
    LinearOperatorHouseholder as LinearOperatorHouseholder, LinearOperatorIdentity as LinearOperatorIdentity,
    LinearOperatorLowerTriangular as LinearOperatorLowerTriangular,
    LinearOperatorScaledIdentity as LinearOperatorScaledIdentity, LinearOperatorZeros as LinearOperatorZeros,
)

__all__ = [
    "LinearOperator", "LinearOperatorAdjoint", "LinearOperatorBlockDiag", "LinearOperatorCirculant",
    "LinearOperatorCirculant2D", "LinearOperatorCirculant3D", "LinearOperatorComposition", "LinearOperatorDiag",
    "LinearOperatorFullMatrix", "LinearOperatorHouseholder", "LinearOperatorIdentity", "LinearOperatorInversion",
    "LinearOperatorKronecker", "LinearOperatorLowRankUpdate", "LinearOperatorLowerTriangular",
    "LinearOperatorScaledIdentity", "LinearOperatorToeplitz", "LinearOperatorZeros", "adjoint", "band_part", "cholesky",
    "cholesky_solve", "cross", "det", "diag", "diag_part", "eigh", "eigvalsh", "einsum", "expm", "eye", "global_norm",
    "inv", "l2_normalize", "logdet", "logm", "lstsq", "lu", "matmul", "matrix_rank", "matrix_transpose", "matvec",
    "norm", "normalize", "pinv", "qr", "set_diag", "slogdet", "solve", "sqrtm", "svd", "tensor_diag",
    "tensor_diag_part", "tensordot", "trace", "transpose", "triangular_solve", "tridiagonal_matmul",
    "tridiagonal_solve",
]
