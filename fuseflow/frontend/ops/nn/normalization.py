"""Normalising by a norm, by the statistics of a batch, or by neighbouring channels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import (
    FLOATS,
    check_dtype,
    convert_alike,
    make_op,
    make_uniform_op,
    renamed_argument,
)
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.gradients import backpropagate, zero_gradient
from fuseflow.frontend.graph.registry import composition, gradient, on_import, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import same_as_all_inputs
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import constant, identity
from fuseflow.frontend.ops.nn.activations import float_attr
from fuseflow.frontend.ops.nn.windows import int_attr, layout
from fuseflow.ir import Dim, Value, dims

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node

MIN_FUSED_EPSILON = 1.001e-5  # cuDNN's limit, to which TensorFlow raises a smaller epsilon on every device


@export("linalg.l2_normalize", "math.l2_normalize", "nn.l2_normalize")
def l2_normalize(x: Any, axis: Any = None, epsilon: Any = 1e-12, name: str | None = None, dim: Any = None) -> Tensor:
    """`x / sqrt(max(sum(x**2), epsilon))`, summing along `axis`."""
    with name_scope(name, "l2_normalize", [x]) as scope:
        x = convert_to_tensor(x, name="x")
        squares = maths.reduce_sum(maths.square(x), renamed_argument("axis", axis, "dim", dim), keepdims=True)
        return maths.multiply(x, maths.rsqrt(maths.maximum(squares, epsilon)), name=scope)


@export("nn.batch_normalization")
def batch_normalization(
    x: Any, mean: Any, variance: Any, offset: Any, scale: Any, variance_epsilon: Any, name: str | None = None
) -> Tensor:
    """`scale * (x - mean) / sqrt(variance + variance_epsilon) + offset`. The scale and the offset may be None."""
    with name_scope(name, "batchnorm", [x, mean, variance, scale, offset]):
        x = convert_to_tensor(x, name="x")
        factor = maths.rsqrt(variance + variance_epsilon)
        if scale is not None:
            factor *= scale
        scaled = x * maths.cast(factor, x.dtype.base_dtype)
        return scaled + maths.cast(-mean * factor if offset is None else offset - mean * factor, x.dtype.base_dtype)


@export("nn.batch_norm_with_global_normalization")
def batch_norm_with_global_normalization(
    t: Any = None,
    m: Any = None,
    v: Any = None,
    beta: Any = None,
    gamma: Any = None,
    variance_epsilon: Any = None,
    scale_after_normalization: bool | None = None,
    name: str | None = None,
    input: Any = None,
    mean: Any = None,
    variance: Any = None,
) -> Tensor:
    """The old form of `batch_normalization`."""
    t = renamed_argument("input", input, "t", t)
    m, v = renamed_argument("mean", mean, "m", m), renamed_argument("variance", variance, "v", v)
    return batch_normalization(t, m, v, beta, gamma if scale_after_normalization else None, variance_epsilon, name)


@export("nn.fused_batch_norm")
def fused_batch_norm(
    x: Any,
    scale: Any,
    offset: Any,
    mean: Any = None,
    variance: Any = None,
    epsilon: float = 0.001,
    data_format: str = "NHWC",
    is_training: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Normalises each channel of images, and gives its mean and variance too.

    Training normalises with the batch's biased variance, but returns the unbiased one.
    """
    op_type = "FusedBatchNormV3"
    if is_training and (mean is not None or variance is not None):
        raise ValueError("Both 'mean' and 'variance' must be None if is_training is True.")
    with name_scope(name, op_type, [x, scale, offset, mean, variance]) as scope:
        x = check_dtype(op_type, "x", convert_to_tensor(x, name="input"), [dtypes.float16, dtypes.float32])
        given = {"scale": scale, "offset": offset, "mean": mean, "variance": variance}
        vectors = convert_alike(op_type, [dtypes.float32], {key: [] if v is None else v for key, v in given.items()})
        attrs: dict[str, Any] = {
            "data_format": layout(2, data_format),
            "is_training": bool(is_training),
            "U": dtypes.float32,
        }
        outputs = make_op(op_type, [x, *vectors], scope, epsilon=float_attr(max(epsilon, MIN_FUSED_EPSILON)), **attrs)
        return outputs[0], outputs[1], outputs[2]


def _image_and_channel_shapes(op: Operation, image: TensorShape, vectors: list[Tensor]) -> list[TensorShape]:
    data_format = op.attrs["data_format"]
    sizes, axis = image.with_rank(len(data_format)).as_list(), data_format.index("C")
    channels = TensorShape([sizes[axis]])
    for vector in vectors:
        channels = channels.merge_with(vector.shape)
    sizes[axis] = channels[0]
    return [TensorShape(sizes), channels, channels]


def _batch_norm_shapes(op: Operation) -> list[TensorShape]:
    shapes = _image_and_channel_shapes(op, op.inputs[0].shape, op.inputs[1 : 3 if op.attrs["is_training"] else 5])
    return [*shapes, *shapes[1:], TensorShape([0])]


def _batch_norm_grad_shapes(op: Operation) -> list[TensorShape]:
    shapes = _image_and_channel_shapes(op, op.inputs[0].shape.merge_with(op.inputs[1].shape), op.inputs[2:5])
    return [*shapes, TensorShape([0]), TensorShape([0])]


class _Channels:
    """Moves between images and vectors that have one number for each channel."""

    def __init__(self, b: Lowering, x: Value, data_format: str) -> None:
        if x.rank != (rank := len(data_format)):
            raise b.error(errors.InvalidArgumentError, "needs images of rank {}, not of shape {}", rank, x.shape)
        self.b, axis = b, data_format.index("C")
        self.size, self.others = x.shape[axis], [other for other in range(rank) if other != axis]
        self.column = [self.size, *[1] * (rank - 1 - axis)]
        self.population: Dim = dims.product(x.shape[other] for other in self.others)

    def spread(self, vector: Value) -> Value:
        vector = self.b.conform(vector, [self.size], "has a vector of shape {} for {} channels")
        return self.b.reshape(vector, self.column)

    def sum(self, x: Value) -> Value:
        return self.b.reduce("add", x, self.others)


@op(
    "FusedBatchNormV3",
    signature="T U U U U -> y=T batch_mean=U batch_variance=U reserve_space_1=U reserve_space_2=U"
    " reserve_space_3=U; epsilon=0.0001 data_format='NHWC' is_training=True +exponential_avg_factor=1.0",
    shape=_batch_norm_shapes,
    dtype=lambda op: [op.inputs[0].dtype.base_dtype, *[op.attrs["U"]] * 5],
)
def lower_fused_batch_norm(
    b: Lowering,
    x: Value,
    scale: Value,
    offset: Value,
    mean: Value,
    variance: Value,
    *,
    epsilon: float,
    data_format: str,
    is_training: bool,
) -> list[Value]:
    """The result, the statistics to report, the statistics that were used, and an output that only cuDNN fills."""
    channels, wide = _Channels(b, x, data_format), b.widened(x)
    count, reported = channels.population, variance
    if is_training:
        mean = channels.sum(wide) / count
    centred = wide - channels.spread(mean)
    if is_training:
        squares = channels.sum(centred * centred)
        variance = squares / count
        reported = variance * (b.sizes(count, wide.dtype) / dims.maximum(count - 1, 1))
    factor = channels.spread(scale) * (1 / b.sqrt(channels.spread(variance) + epsilon))
    y = centred * factor + channels.spread(offset)
    return [b.cast(y, x.dtype), mean, reported, mean, variance, b.zeros([0], wide.dtype)]


@gradient("FusedBatchNormV3", accepts_none=True)
def fused_batch_norm_gradient(op: Operation, grad: Tensor | None, *_: Tensor | None) -> list[Tensor | None]:
    """As in TensorFlow, no gradient flows from the returned statistics, or to the given ones."""
    grad = zero_gradient(op.outputs[0]) if grad is None else grad
    grads = make_op("FusedBatchNormGradV3", [grad, *op.inputs[:2], *op.outputs[3:]], **op.attrs)
    return [*grads[:3], None, None]


@op(
    "FusedBatchNormGradV3",
    signature="T T float32 U U U -> x_backprop=T scale_backprop=U offset_backprop=U reserve_space_4=U"
    " reserve_space_5=U; epsilon=0.0001 data_format='NHWC' is_training=True",
    shape=_batch_norm_grad_shapes,
    dtype=lambda op: [op.inputs[0].dtype.base_dtype, *[op.attrs["U"]] * 4],
)
def lower_fused_batch_norm_grad(
    b: Lowering,
    grad: Value,
    x: Value,
    scale: Value,
    mean: Value,
    variance: Value,
    _: Value,
    *,
    epsilon: float,
    data_format: str,
    is_training: bool,
) -> list[Value]:
    channels = _Channels(b, x, data_format)
    grad, centred = b.widened(b.conform(grad, x.shape)), b.widened(x) - channels.spread(mean)
    inverse = 1 / b.sqrt(variance + epsilon)
    offset_grad, scale_grad = channels.sum(grad), channels.sum(grad * centred) * inverse
    if is_training:
        count = channels.population
        grad = grad - channels.spread(offset_grad / count) - centred * channels.spread(scale_grad * inverse / count)
    nothing = b.zeros([0], scale.dtype)
    return [b.cast(grad * channels.spread(scale * inverse), x.dtype), scale_grad, offset_grad, nothing, nothing]


@gradient("FusedBatchNormGradV3", accepts_none=True)
def fused_batch_norm_grad_gradient(op: Operation, *grads: Tensor | None) -> list[Tensor | None]:
    """Writes the op out in ordinary ops, in which the batch's statistics depend on x, and differentiates those."""
    # The copies keep apart inputs that depend on one another.
    inputs = [identity(x) for x in op.inputs[:3]]
    grad, x, scale = (maths.cast(x, op.attrs["U"]) for x in inputs)
    axes = [axis for axis, letter in enumerate(op.attrs["data_format"]) if letter != "C"]

    def spread(vector: Tensor) -> Tensor:
        return arrays.reshape(vector, [1 if axis in axes else -1 for axis in range(len(axes) + 1)])

    def average(image: Tensor) -> Tensor:
        return maths.reduce_mean(image, axes, keepdims=True)

    is_training = op.attrs["is_training"]
    centred = x - (average(x) if is_training else spread(op.inputs[3]))
    inverse = maths.rsqrt((average(centred * centred) if is_training else spread(op.inputs[4])) + op.attrs["epsilon"])
    unit = centred * inverse
    residual = grad - average(grad) - unit * average(grad * unit) if is_training else grad
    x_grad = maths.cast(residual * inverse * spread(scale), inputs[1].dtype)
    outputs = [x_grad, maths.reduce_sum(grad * unit, axes), maths.reduce_sum(grad, axes)]
    return [*backpropagate(outputs, inputs, grads[:3]), None, None, None]


@export("nn.local_response_normalization", "nn.lrn")
def local_response_normalization(
    input: Any, depth_radius: int = 5, bias: float = 1, alpha: float = 1, beta: float = 0.5, name: str | None = None
) -> Tensor:
    """`input / (bias + alpha * s) ** beta`, where `s` sums the squares of the channels within `depth_radius`."""
    if (depth_radius := int_attr(depth_radius)) < 0:
        raise ValueError(f"The depth_radius of LRN must not be negative, but it is {depth_radius}")
    attrs: dict[str, Any] = {"bias": float_attr(bias), "alpha": float_attr(alpha), "beta": float_attr(beta)}
    return make_uniform_op("LRN", FLOATS, {"input": input}, name, depth_radius=depth_radius, **attrs)


def _neighbour_sums(b: Lowering, x: Value, radius: int) -> Value:
    padded = b.pad(x, [0, 0, 0, radius], [*x.shape[:3], x.shape[3] + 2 * radius])
    view = b.move_axis(b.windows(padded, [3], [2 * radius + 1], [1], [1]), 4, 3)
    return b.conform(b.reduce("add", view, [3]), x.shape)


def _response(b: Lowering, x: Value, depth_radius: int, bias: float, alpha: float, beta: float) -> tuple[Value, Value]:
    """The base of the denominator, and the factor by which `x` is multiplied."""
    if x.rank != 4:
        raise b.error(errors.InvalidArgumentError, "needs images of rank 4, not of shape {}", x.shape)
    base = bias + alpha * _neighbour_sums(b, x * x, depth_radius)
    if beta not in (0.5, 0.75):  # the usual exponents need only square roots
        return base, b.pow(base, -beta)
    root = b.sqrt(base)
    return base, 1 / (root if beta == 0.5 else root * b.sqrt(root))


@op(
    "LRN",
    signature="T -> T; depth_radius=5 bias=1.0 alpha=1.0 beta=0.5",
    shape=lambda op: op.inputs[0].shape.with_rank(4),
)
def lower_lrn(b: Lowering, x: Value, *, depth_radius: int, bias: float, alpha: float, beta: float) -> Value:
    wide = b.widened(x)
    return b.cast(wide * _response(b, wide, depth_radius, bias, alpha, beta)[1], x.dtype)


@gradient("LRN")
def lrn_gradient(op: Operation, grad: Tensor) -> Tensor:
    return make_op("LRNGrad", [grad, op.inputs[0], op.outputs[0]], **op.attrs)


@op("LRNGrad", signature="T T T -> T; depth_radius=5 bias=1.0 alpha=1.0 beta=0.5", shape=same_as_all_inputs)
def lower_lrn_grad(
    b: Lowering, grad: Value, x: Value, y: Value, *, depth_radius: int, bias: float, alpha: float, beta: float
) -> Value:
    wide, grad, y = (b.widened(b.conform(value, x.shape)) for value in (x, grad, y))
    base, factor = _response(b, wide, depth_radius, bias, alpha, beta)
    return b.cast(grad * factor - 2 * alpha * beta * wide * _neighbour_sums(b, grad * y / base, depth_radius), x.dtype)


# GraphDefs


@on_import("FusedBatchNormV3")
@on_import(
    "FusedBatchNorm",
    signature="T T T T T -> y=T batch_mean=T batch_variance=T reserve_space_1=T reserve_space_2=T; epsilon=0.0001"
    " data_format='NHWC' is_training=True +exponential_avg_factor=1.0",
)
@on_import(
    "FusedBatchNormV2",
    signature="T U U U U -> y=T batch_mean=U batch_variance=U reserve_space_1=U reserve_space_2=U; epsilon=0.0001"
    " data_format='NHWC' is_training=True +exponential_avg_factor=1.0",
)
def import_batch_norm(node: Node, *inputs: Tensor) -> Operation:
    if node.attrs.pop("exponential_avg_factor", 1) != 1 and node.attrs["is_training"]:
        raise NotImplementedError("exponential_avg_factor is not supported")
    return node.as_op("FusedBatchNormV3", inputs)


@on_import(
    "FusedBatchNormGrad",
    signature="T T T T T -> x_backprop=T scale_backprop=T offset_backprop=T reserve_space_3=T reserve_space_4=T;"
    " epsilon=0.0001 data_format='NHWC' is_training=True",
)
@on_import(
    "FusedBatchNormGradV2",
    signature="T T float32 U U -> x_backprop=T scale_backprop=U offset_backprop=U reserve_space_3=U"
    " reserve_space_4=U; epsilon=0.0001 data_format='NHWC' is_training=True",
)
def import_old_batch_norm_gradient(node: Node, *inputs: Tensor) -> Operation:
    return node.as_op("FusedBatchNormGradV3", [*inputs, constant([], inputs[-1].dtype.base_dtype)])


@composition(
    "BatchNormWithGlobalNormalization",
    signature="T T T T T -> result=T; variance_epsilon:float scale_after_normalization:bool",
)
def old_batch_norm(
    x: Tensor,
    mean: Tensor,
    variance: Tensor,
    offset: Tensor,
    scale: Tensor,
    *,
    variance_epsilon: float,
    scale_after_normalization: bool,
) -> Tensor:
    return batch_normalization(
        x, mean, variance, offset, scale if scale_after_normalization else None, variance_epsilon
    )
