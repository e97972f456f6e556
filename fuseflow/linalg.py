"""`tf.linalg`: products, norms, diagonals, factorisations and solvers."""

from fuseflow.frontend.ops.arrays import diag as tensor_diag
from fuseflow.frontend.ops.arrays import diag_part as tensor_diag_part
from fuseflow.frontend.ops.arrays import eye, matrix_transpose
from fuseflow.frontend.ops.arrays import matrix_band_part as band_part
from fuseflow.frontend.ops.arrays import matrix_diag as diag
from fuseflow.frontend.ops.arrays import matrix_diag_part as diag_part
from fuseflow.frontend.ops.arrays import matrix_set_diag as set_diag
from fuseflow.frontend.ops.arrays import matrix_transpose as transpose
from fuseflow.frontend.ops.linalg.derived import (
    LinearOperatorLowerTriangular,
    adjoint,
    cholesky_solve,
    expm,
    logdet,
    matrix_rank,
    pinv,
)
from fuseflow.frontend.ops.linalg.derived import matrix_solve_ls as lstsq
from fuseflow.frontend.ops.linalg.factorisations import cholesky, lu, qr, svd
from fuseflow.frontend.ops.linalg.factorisations import self_adjoint_eig as eigh
from fuseflow.frontend.ops.linalg.factorisations import self_adjoint_eigvals as eigvalsh
from fuseflow.frontend.ops.linalg.solvers import matrix_determinant as det
from fuseflow.frontend.ops.linalg.solvers import matrix_inverse as inv
from fuseflow.frontend.ops.linalg.solvers import matrix_solve as solve
from fuseflow.frontend.ops.linalg.solvers import matrix_square_root as sqrtm
from fuseflow.frontend.ops.linalg.solvers import matrix_triangular_solve as triangular_solve
from fuseflow.frontend.ops.linalg.solvers import slogdet
from fuseflow.frontend.ops.maths import cross, einsum, global_norm, matmul, norm, tensordot, trace
from fuseflow.frontend.ops.maths.einsums import matvec
from fuseflow.frontend.ops.maths.norms import normalize
from fuseflow.frontend.ops.nn.normalization import l2_normalize
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "LinearOperatorLowerTriangular", "adjoint", "band_part", "cholesky", "cholesky_solve", "cross", "det", "diag",
    "diag_part", "eigh", "eigvalsh", "einsum", "expm", "eye", "global_norm", "inv", "l2_normalize", "logdet", "lstsq",
    "lu", "matmul", "matrix_rank", "matrix_transpose", "matvec", "norm", "normalize", "pinv", "qr", "set_diag",
    "slogdet", "solve", "sqrtm", "svd", "tensor_diag", "tensor_diag_part", "tensordot", "trace", "transpose",
    "triangular_solve",
]  # fmt: skip

__getattr__ = _late_names(__name__)
