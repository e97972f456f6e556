"""`tf.sparse`."""

from fuseflow.frontend.ops.arrays import sparse_segment_mean as segment_mean
from fuseflow.frontend.ops.arrays import sparse_segment_sqrt_n as segment_sqrt_n
from fuseflow.frontend.ops.arrays import sparse_segment_sum as segment_sum
from fuseflow.frontend.ops.sparse import sparse_add as add
from fuseflow.frontend.ops.sparse import sparse_concat as concat
from fuseflow.frontend.ops.sparse import sparse_fill_empty_rows as fill_empty_rows
from fuseflow.frontend.ops.sparse import sparse_mask as mask
from fuseflow.frontend.ops.sparse import sparse_maximum as maximum
from fuseflow.frontend.ops.sparse import sparse_merge as merge
from fuseflow.frontend.ops.sparse import sparse_minimum as minimum
from fuseflow.frontend.ops.sparse import sparse_reduce_max as reduce_max
from fuseflow.frontend.ops.sparse import sparse_reduce_max_sparse as reduce_max_sparse
from fuseflow.frontend.ops.sparse import sparse_reduce_sum as reduce_sum
from fuseflow.frontend.ops.sparse import sparse_reduce_sum_sparse as reduce_sum_sparse
from fuseflow.frontend.ops.sparse import sparse_reorder as reorder
from fuseflow.frontend.ops.sparse import sparse_reset_shape as reset_shape
from fuseflow.frontend.ops.sparse import sparse_reshape as reshape
from fuseflow.frontend.ops.sparse import sparse_retain as retain
from fuseflow.frontend.ops.sparse import sparse_slice as slice
from fuseflow.frontend.ops.sparse import sparse_softmax as softmax
from fuseflow.frontend.ops.sparse import sparse_split as split
from fuseflow.frontend.ops.sparse import sparse_tensor_dense_matmul as matmul
from fuseflow.frontend.ops.sparse import sparse_tensor_dense_matmul as sparse_dense_matmul
from fuseflow.frontend.ops.sparse import sparse_tensor_to_dense as to_dense
from fuseflow.frontend.ops.sparse import sparse_to_indicator as to_indicator
from fuseflow.frontend.ops.sparse import sparse_transpose as transpose
from fuseflow.frontend.ops.sparse.densities import from_dense
from fuseflow.frontend.ops.sparse.densities import sparse_eye as eye
from fuseflow.frontend.ops.sparse.layout import sparse_expand_dims as expand_dims
from fuseflow.frontend.sparse_tensor import SparseTensor
from fuseflow.frontend.sparse_tensor import sparse_placeholder as placeholder
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "SparseTensor", "add", "concat", "expand_dims", "eye", "fill_empty_rows", "from_dense", "mask", "matmul", "maximum",
    "merge", "minimum", "placeholder", "reduce_max", "reduce_max_sparse", "reduce_sum", "reduce_sum_sparse", "reorder",
    "reset_shape", "reshape", "retain", "segment_mean", "segment_sqrt_n", "segment_sum", "slice", "softmax",
    "sparse_dense_matmul", "split", "to_dense", "to_indicator", "transpose",
]  # fmt: skip

__getattr__ = _late_names(__name__)
