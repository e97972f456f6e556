"""The gradients that hold for complex tensors. Any other refuses them, since it might lack a conjugation.

As in TensorFlow, the gradient of a real loss by `x + iy` is `dloss/dx + i dloss/dy`. So an op with a complex derivative
passes back `conj(derivative) * grad`, which is the conjugate of what its real rule gives for `conj(grad)`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.graph import made_at
from fuseflow.frontend.graph.indexed_slices import IndexedSlices
from fuseflow.frontend.graph.registry import REGISTERED_IN
from fuseflow.frontend.graph.tensor import Operation


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Their rules only move and add gradients, and scale them by real numbers.
LINEAR = _names("""
    Accumulate Add AddN AddV2 BatchToSpaceND BiasAdd BiasAddGrad BroadcastTo Cast ConcatV2 Cumsum DepthToSpace Diag
    DiagPart DynamicPartition DynamicStitch EnsureShape ExpandDims Fill FromRows GatherNd GatherV2
    GradientListFromTensor GradientListJoin GradientListPut GradientListSplit GradientListTake GradientListToTensor
    Identity IdentityN InitializedValue MatrixBandPart MatrixDiag MatrixDiagPart MatrixSetDiag Mean MirrorPad
    MirrorPadGrad Neg Pack Pad PadV2 PlaceholderWithDefault Print Recall Reshape ReverseSequence ReverseV2 Roll
    ScatterNd SegmentMean SegmentSum Select SelectV2 Sign Slice SpaceToBatchND SpaceToDepth SparseReorder SparseToDense
    Split SplitV Squeeze StridedSlice StridedSliceGrad Sub Sum SumToShape TensorArrayConcat TensorArrayGather
    TensorArrayRead TensorArrayScatter TensorArraySplit TensorArrayStack TensorArrayUnstack TensorArrayWrite
    TensorScatterAdd TensorScatterSub TensorScatterUpdate Tile ToRows Transpose Unpack Unreduce UnsortedSegmentSum
""")

# Their rules conjugate where they must, or differentiate other ops.
CONJUGATING = _names("""
    Angle BatchMatMulV2 Cholesky Complex ComplexAbs Conj CustomGradient FFT FFT2D FFT3D IFFT IFFT2D IFFT3D IRFFT IRFFT2D
    IRFFT3D If Imag LogMatrixDeterminant MatMul MatrixDeterminant MatrixInverse MatrixSolve MatrixSquareRoot
    MatrixTriangularSolve RFFT RFFT2D RFFT3D Real Reciprocal ReciprocalGrad Rsqrt RsqrtGrad SelfAdjointEigV2
    SparseTensorDenseMatMul Sqrt SqrtGrad SquaredDifference Svd TridiagonalSolve While
""")

# They have complex derivatives, which their real rules spell correctly.
HOLOMORPHIC = _names("""
    Acos Acosh Asin Asinh Atan Atanh Cos Cosh Cumprod Div DivNoNan Einsum Exp Expm1 Log Log1p Mul MulNoNan Pow Prod
    RealDiv Sigmoid SigmoidGrad Sin Sinh Square Tan Tanh TanhGrad Xdivy Xlogy
""")


def _conjugated(grad: Any) -> Any:
    if isinstance(grad, IndexedSlices):
        return IndexedSlices(_conjugated(grad.values), grad.indices, grad.dense_shape)
    return make_op("Conj", [grad]) if grad is not None and grad.dtype.is_complex else grad


def for_complex(op: Operation, rule: Callable[..., Any]) -> Callable[..., Any]:
    """The gradient function for an op with a complex input or output, given the one that is registered."""
    op_type = op.gradient_type
    if op_type in LINEAR or op_type in CONJUGATING or op_type not in REGISTERED_IN:  # the last is a user's own rule
        return rule
    if op_type not in HOLOMORPHIC:
        message = f"The gradient of '{op.name}' (op type: {op_type}) is not defined for complex tensors"
        raise NotImplementedError(f"{message}\n{made_at(op)}")

    def conjugating(op: Operation, *grads: Any) -> list[Any]:
        given = rule(op, *map(_conjugated, grads))
        return [*map(_conjugated, given if isinstance(given, list | tuple) else [given])]

    return conjugating
