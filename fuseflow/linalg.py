"""`tf.linalg`: products, norms and diagonals. Factorisations and solvers are not supported."""

from fuseflow.frontend.ops.arrays import diag as tensor_diag
from fuseflow.frontend.ops.arrays import diag_part as tensor_diag_part
from fuseflow.frontend.ops.arrays import eye, matrix_transpose
from fuseflow.frontend.ops.arrays import matrix_band_part as band_part
from fuseflow.frontend.ops.arrays import matrix_diag as diag
from fuseflow.frontend.ops.arrays import matrix_diag_part as diag_part
from fuseflow.frontend.ops.arrays import matrix_set_diag as set_diag
from fuseflow.frontend.ops.arrays import matrix_transpose as transpose
from fuseflow.frontend.ops.maths import cross, einsum, global_norm, matmul, norm, tensordot, trace
from fuseflow.frontend.ops.maths.einsums import matvec
from fuseflow.frontend.ops.maths.norms import normalize
from fuseflow.frontend.ops.nn.normalization import l2_normalize

__all__ = [
    "band_part", "cross", "diag", "diag_part", "einsum", "eye", "global_norm", "l2_normalize", "matmul",
    "matrix_transpose", "matvec", "norm", "normalize", "set_diag", "tensor_diag", "tensor_diag_part", "tensordot",
    "trace", "transpose",
]  # fmt: skip
