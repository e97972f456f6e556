"""Makes a FunctionDef of nodes that were written as for a graph."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from fuseflow.formats import messages
from fuseflow.frontend.graph.registry import signature_of
from fuseflow.frontend.graph.signatures import length_of
from fuseflow.frontend.graphdef import attr_values
from fuseflow.frontend.graphdef.nodes import Port

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.exporting.exporter import Wire

# Within a function, TensorFlow knows a tensor by the name of its op's output. An op that has several has their names
# in its signature. One that has one calls it "handle" if that is a dataset, and otherwise "output" unless it is here.
_OUTPUT_NAMES = """
activations: Elu LeakyRelu Relu Relu6 Selu Softplus Softsign; backprops: EluGrad LeakyReluGrad Relu6Grad ReluGrad
SeluGrad SoftplusGrad SoftsignGrad; band: MatrixBandPart; bins: Bincount; components: DatasetToSingleElement
IteratorGetNext QueueDequeueManyV2 QueueDequeueUpToV2 QueueDequeueV2 ReduceDataset; contents: EncodeJpeg EncodePng
ReadFile; crops: CropAndResize; dense: SparseToDense; diagonal: DiagPart MatrixDiagPart MatrixDiagPartV2; elem: StackPop
StackPopV2; filename: ShardedFilename; filenames: MatchingFiles; flow_out: TensorArrayScatterV3 TensorArraySplitV3
TensorArrayWriteV3; handle: EmptyTensorList FIFOQueueV2 IteratorV2 OneShotIterator PaddingFIFOQueueV2
RandomShuffleQueueV2 Stack StackV2 TensorListReserve; image: DecodeBmp DecodeGif DecodeJpeg DecodePng; index: Where;
is_closed: QueueIsClosedV2; is_initialized: IsVariableInitialized VarIsInitializedOp; item: TensorListGetItem;
length: TensorListLength; logsoftmax: LogSoftmax; merged: DynamicStitch ParallelDynamicStitch; offset: ConcatOffset;
out: ApplyAdadelta ApplyAdagrad ApplyAdagradDA ApplyAdam ApplyCenteredRMSProp ApplyFtrl ApplyFtrlV2 ApplyGradientDescent
ApplyMomentum ApplyProximalAdagrad ApplyProximalGradientDescent ApplyRMSProp Cumprod Cumsum HistogramFixedWidth
SparseApplyAdadelta SparseApplyAdagrad SparseApplyAdagradDA SparseApplyCenteredRMSProp SparseApplyFtrl SparseApplyFtrlV2
SparseApplyMomentum SparseApplyProximalAdagrad SparseApplyProximalGradientDescent SparseApplyRMSProp;
output_handle: TensorListFromTensor TensorListPushBack TensorListResize TensorListScatterIntoExistingList
TensorListSetItem TensorListSplit; output_ref: Assign AssignAdd AssignSub ScatterAdd ScatterDiv ScatterMax ScatterMin
ScatterMul ScatterNdAdd ScatterNdSub ScatterNdUpdate ScatterSub ScatterUpdate StridedSliceAssign;
outputs: DynamicPartition; patches: ExtractImagePatches; precision: InTopK InTopKV2; product: MatMul
SparseTensorDenseMatMul; r0: BroadcastArgs; reader_handle: FixedLengthRecordReaderV2 IdentityReaderV2 TFRecordReaderV2
TextLineReaderV2 WholeFileReaderV2; records_produced: ReaderNumRecordsProducedV2; ref: TemporaryVariable Variable
VariableV2; resized_images: ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor; resource: VarHandleOp;
resource_handle: IteratorFromStringHandleV2; result: BatchNormWithGlobalNormalization;
selected_indices: NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3; serialized_sparse: SerializeManySparse
SerializeSparse; size: LookupTableSizeV2 QueueSizeV2 TensorArraySizeV3; softmax: Softmax; spectrogram: AudioSpectrogram;
string_handle: IteratorToStringHandle; sum: AccumulateNV2 AddN; summary: AudioSummaryV2 HistogramSummary ImageSummary
MergeSummary ScalarSummary TensorSummaryV2; table_handle: HashTableV2; tensor: TensorListStack; tensors: RestoreV2;
units_completed: ReaderNumWorkUnitsCompletedV2; value: DestroyTemporaryVariable ReadVariableOp TensorArrayGatherV3
TensorArrayReadV3; values: LookupTableFindV2 TensorListGather; y: Abs Acos Acosh Asin Asinh Atan Atanh Cast Ceil Cos
Cosh DeepCopy Digamma Erf Erfc Exp Expm1 Floor Inv Invert InvertPermutation IsFinite IsInf IsNan Lgamma Log Log1p
LogicalNot Neg OnesLike Reciprocal Rint Round Rsqrt Sigmoid Sign Sin Sinh Sqrt Square Tan Tanh Transpose ZerosLike;
z: Add AddV2 Atan2 BitwiseAnd BitwiseOr BitwiseXor Div DivNoNan Equal FloorDiv FloorMod Greater GreaterEqual InvGrad
LeftShift Less LessEqual LogicalAnd LogicalOr Maximum Minimum Mod Mul MulNoNan NotEqual Polygamma Pow RealDiv
ReciprocalGrad RightShift RsqrtGrad SigmoidGrad SqrtGrad SquaredDifference Sub TanhGrad TruncateDiv TruncateMod Xdivy
Xlogy Zeta
"""


@functools.cache
def output_name(op_type: str) -> str:
    groups = (group.split() for group in _OUTPUT_NAMES.split(";"))
    usual = "handle" if "Dataset" in op_type else "output"
    return next((name.removesuffix(":") for name, *op_types in groups if op_type in op_types), usual)


def _tensor_name(node: Any, index: int) -> str:
    signature = signature_of(node.op)
    if signature is None or len(signature.outputs) < 2:
        return f"{node.name}:{output_name(node.op)}:{index}"
    attrs = {name: attr_values.decode(node.attr[name]) for name in signature.derived if name in node.attr}
    for arg in signature.outputs:
        if index < (length := length_of(arg, attrs) or 0):
            break
        index -= length
    return f"{node.name}:{arg.name}:{index}"


def function_def(
    nodes: Iterable[Any], arguments: Sequence[Wire], results: Sequence[Wire], effects: Iterable[str]
) -> Any:
    """It has no name yet. `effects` are the nodes that run though no result needs them."""
    function = messages.FunctionDef()
    function.node_def.extend(nodes)
    named = {node.name: node for node in function.node_def}

    def renamed(name: str, index: int) -> str:
        return _tensor_name(named[name], index) if name in named else name

    for node in function.node_def:
        node.input[:] = [text if text.startswith("^") else renamed(*Port.parse(text)) for text in node.input]
        node.device = ""
        if "_class" in node.attr:
            del node.attr["_class"]
    signature = function.signature
    signature.is_stateful = True  # so that TensorFlow neither folds nor merges its calls
    for x in arguments:
        signature.input_arg.add(name=x.node, type=int(x.dtype))
    for i, x in enumerate(results):
        signature.output_arg.add(name=f"result_{i}", type=int(x.dtype.base_dtype))
        function.ret[f"result_{i}"] = renamed(x.node, x.output)
    for name in dict.fromkeys(effects):
        signature.control_output.append(name)
        function.control_ret[name] = name
    return function
