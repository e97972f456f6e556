"""Rounding floats to the levels that a few bits can hold, and weights that a file stores at such levels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, make_op, make_uniform_op
from fuseflow.frontend.graph.registry import composition, gradient, on_import, op
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.arrays.arguments import known_on_import, only_first, require, single
from fuseflow.frontend.ops.nn.activations import float_attr
from fuseflow.frontend.ops.nn.windows import int_attr
from fuseflow.ir import Value
from fuseflow.ir.program import FLOAT32

if TYPE_CHECKING:
    from fuseflow.frontend.graphdef.nodes import Node

_ARGS, _VARS, _PER_CHANNEL = (f"FakeQuantWithMinMax{kind}" for kind in ("Args", "Vars", "VarsPerChannel"))
_LEVELS = "num_bits=8 narrow_range=False"
_ROUND_MODES = "HALF_TO_EVEN", "HALF_UP"


class RangeGradients(NamedTuple):
    backprops_wrt_input: Tensor
    backprop_wrt_min: Tensor
    backprop_wrt_max: Tensor


def _fake(op_type: str, inputs: dict[str, Any], bits: Any, narrow: Any, name: str | None, **limits: Any) -> Any:
    attrs: dict[str, Any] = {key: float_attr(value) for key, value in limits.items()}
    attrs |= {"num_bits": 8 if bits is None else int_attr(bits), "narrow_range": bool(narrow)}
    return make_uniform_op(op_type, [dtypes.float32], inputs, name, **attrs)


@export("fake_quant_with_min_max_args", "quantization.fake_quant_with_min_max_args")
def fake_quant_with_min_max_args(
    inputs: Any, min: float = -6, max: float = 6, num_bits: int = 8, narrow_range: bool = False, name: str | None = None
) -> Tensor:
    """`inputs` at the nearest of `2**num_bits` levels from `min` to `max`, which are moved so that 0 is one of them.

    A narrow range has one level fewer. The gradient passes where the input is within the range.
    """
    return _fake(_ARGS, {"inputs": inputs}, num_bits, narrow_range, name, min=min, max=max)


@export("fake_quant_with_min_max_args_gradient", "quantization.fake_quant_with_min_max_args_gradient")
def fake_quant_with_min_max_args_gradient(
    gradients: Any,
    inputs: Any,
    min: float = -6,
    max: float = 6,
    num_bits: int = 8,
    narrow_range: bool = False,
    name: str | None = None,
) -> Tensor:
    operands = {"gradients": gradients, "inputs": inputs}
    return _fake(f"{_ARGS}Gradient", operands, num_bits, narrow_range, name, min=min, max=max)


@export("fake_quant_with_min_max_vars", "quantization.fake_quant_with_min_max_vars")
def fake_quant_with_min_max_vars(
    inputs: Any, min: Any, max: Any, num_bits: int = 8, narrow_range: bool = False, name: str | None = None
) -> Tensor:
    """`fake_quant_with_min_max_args` for limits that are tensors. Each gets the gradient of what lies beyond it."""
    return _fake(_VARS, {"inputs": inputs, "min": min, "max": max}, num_bits, narrow_range, name)


@export("fake_quant_with_min_max_vars_gradient", "quantization.fake_quant_with_min_max_vars_gradient")
def fake_quant_with_min_max_vars_gradient(
    gradients: Any,
    inputs: Any,
    min: Any,
    max: Any,
    num_bits: int = 8,
    narrow_range: bool = False,
    name: str | None = None,
) -> RangeGradients:
    operands = {"gradients": gradients, "inputs": inputs, "min": min, "max": max}
    return RangeGradients(*_fake(f"{_VARS}Gradient", operands, num_bits, narrow_range, name))


@export("fake_quant_with_min_max_vars_per_channel", "quantization.fake_quant_with_min_max_vars_per_channel")
def fake_quant_with_min_max_vars_per_channel(
    inputs: Any, min: Any, max: Any, num_bits: int = 8, narrow_range: bool = False, name: str | None = None
) -> Tensor:
    """`fake_quant_with_min_max_vars` with limits for each index of the last axis."""
    return _fake(_PER_CHANNEL, {"inputs": inputs, "min": min, "max": max}, num_bits, narrow_range, name)


@export(
    "fake_quant_with_min_max_vars_per_channel_gradient",
    "quantization.fake_quant_with_min_max_vars_per_channel_gradient",
)
def fake_quant_with_min_max_vars_per_channel_gradient(
    gradients: Any,
    inputs: Any,
    min: Any,
    max: Any,
    num_bits: int = 8,
    narrow_range: bool = False,
    name: str | None = None,
) -> RangeGradients:
    operands = {"gradients": gradients, "inputs": inputs, "min": min, "max": max}
    return RangeGradients(*_fake(f"{_PER_CHANNEL}Gradient", operands, num_bits, narrow_range, name))


def _shapes(op: Operation) -> list[TensorShape]:
    """Those of the values, and for a gradient those of the limits too."""
    is_gradient = op.type.endswith("Gradient")
    values = op.inputs[0].shape.merge_with(op.inputs[is_gradient].shape)
    limit = values.with_rank_at_least(1)[-1:].with_rank(1) if "PerChannel" in op.type else TensorShape([])
    for x in op.inputs[1 + is_gradient :]:
        limit = limit.merge_with(x.shape)
    return [values, limit, limit] if is_gradient and len(op.inputs) > 2 else [values]


def _nudged(b: Lowering, x: Value, limits: tuple[Value, ...]) -> tuple[Value, Value, Value, Value]:
    """The lowest level, the highest, the step between two, and whether the limits are both still zero."""
    attrs = b.op.attrs
    require(b, 2 <= attrs["num_bits"] <= 16, "num_bits must be from 2 to 16, not {}", attrs["num_bits"])
    if limits:
        shape = x.shape[-1:] if "PerChannel" in b.op.type else ()
        low, high = (b.conform(limit, shape, "a limit has shape {} where {} is needed") for limit in limits)
    else:
        require(b, attrs["min"] < attrs["max"], f"min must be less than max, not {attrs['min']} and {attrs['max']}")
        low, high = b.constant(attrs["min"], FLOAT32), b.constant(attrs["max"], FLOAT32)
    first, last = int(attrs["narrow_range"]), 2 ** attrs["num_bits"] - 1
    step = (high - low) / (last - first)
    exact = b.minimum(b.maximum(first - low / step, first), last)
    zero = b.floor(exact) + b.cast(exact - b.floor(exact) >= 0.5, FLOAT32)
    return (first - zero) * step, (last - zero) * step, step, b.equal(low, 0) & b.equal(high, 0)


@op(_ARGS, signature=f"float32 -> outputs=float32; min=-6.0 max=6.0 {_LEVELS}", shape=_shapes)
@op(_VARS, signature=f"float32 float32 float32 -> outputs=float32; {_LEVELS}", shape=_shapes)
@op(_PER_CHANNEL, signature=f"float32 float32 float32 -> outputs=float32; {_LEVELS}", shape=_shapes)
def lower_fake_quant(b: Lowering, x: Value, *limits: Value) -> Value:
    low, high, step, is_unset = _nudged(b, x, limits)
    above = b.maximum(b.minimum(x, high), low) - low
    levels = above / step if limits else above * (1 / step)  # which of two levels wins a near tie depends on this
    return b.select(is_unset, 0, b.floor(levels + 0.5) * step + low)


@gradient(_ARGS, _VARS, _PER_CHANNEL)
def fake_quant_gradient(op: Operation, grad: Tensor) -> Any:
    return make_op(f"{op.type}Gradient", [grad, *op.inputs], **op.attrs)


_RANGE_GRADIENTS = (
    "float32 float32 float32 float32 -> backprops_wrt_input=float32 backprop_wrt_min=float32"
    f" backprop_wrt_max=float32; {_LEVELS}"
)


def _three_floats(op: Operation) -> list[dtypes.DType]:
    return [dtypes.float32] * 3


@op(f"{_ARGS}Gradient", signature=f"float32 float32 -> backprops=float32; min=-6.0 max=6.0 {_LEVELS}", shape=_shapes)
@op(f"{_VARS}Gradient", signature=_RANGE_GRADIENTS, shape=_shapes, dtype=_three_floats)
@op(f"{_PER_CHANNEL}Gradient", signature=_RANGE_GRADIENTS, shape=_shapes, dtype=_three_floats)
def lower_fake_quant_gradient(b: Lowering, grad: Value, x: Value, *limits: Value) -> list[Value]:
    grad, (low, high, _, is_unset) = b.conform(grad, x.shape), _nudged(b, x, limits)
    passed = grad * b.cast(is_unset | ((x >= low) & (x <= high)), FLOAT32)
    beyond = (x < low, x > high) if limits else ()
    return [passed, *(b.reduce("add", grad * b.cast(side, FLOAT32), range(x.rank - low.rank)) for side in beyond)]


@export("quantization.quantize_and_dequantize")
def quantize_and_dequantize(
    input: Any,
    input_min: Any,
    input_max: Any,
    signed_input: bool = True,
    num_bits: int = 8,
    range_given: bool = False,
    round_mode: str = "HALF_TO_EVEN",
    name: str | None = None,
    narrow_range: bool = False,
) -> Tensor:
    """`input` at the nearest multiple of a step with which integers of `num_bits` span a range, by default its own."""
    if round_mode not in _ROUND_MODES:
        raise ValueError(f"round_mode must be one of {_ROUND_MODES}, not {round_mode!r}")
    flags = {"signed_input": signed_input, "range_given": range_given, "narrow_range": narrow_range}
    attrs: dict[str, Any] = {key: bool(flag) for key, flag in flags.items()}
    attrs |= {"num_bits": int_attr(num_bits), "round_mode": round_mode}
    inputs = {"input": input, "input_min": input_min, "input_max": input_max}
    return make_uniform_op("QuantizeAndDequantizeV2", FLOATS, inputs, name, **attrs)


def _rounded_shape(op: Operation) -> TensorShape:
    for limit in op.inputs[1:]:
        limit.shape.assert_has_rank(0)
    return op.inputs[0].shape


@op(
    "QuantizeAndDequantizeV2",
    signature="T T T -> T; signed_input=True num_bits=8 range_given=False round_mode='HALF_TO_EVEN'"
    " narrow_range=False axis==-1",
    shape=_rounded_shape,
)
def lower_quantize_and_dequantize(
    b: Lowering,
    given: Value,
    low: Value,
    high: Value,
    *,
    signed_input: bool,
    num_bits: int,
    range_given: bool,
    round_mode: str,
    narrow_range: bool,
) -> Value:
    require(b, 0 < num_bits < 63 - signed_input, "cannot have {} bits", num_bits)
    require(b, round_mode in _ROUND_MODES, f"round_mode must be one of {_ROUND_MODES}")
    x = b.widened(given)
    if range_given:
        low, high = (b.widened(single(b, limit, "a limit")) for limit in (low, high))
        b.check(low <= high, "input_min must not exceed input_max, but they are {} and {}", low, high)
    else:
        low, high = (b.reduce(combine, x, range(x.rank)) for combine in ("minimum", "maximum"))
    last = float(2 ** (num_bits - signed_input) - 1)
    first = narrow_range - 1 - last if signed_input else 0.0
    # The end that needs the larger step decides it, and the other end follows.
    largest = float(np.finfo(x.dtype).max)
    by_low, by_high = (b.select(level * end > 0, level / end, largest) for level, end in ((first, low), (last, high)))
    is_low = by_low < by_high
    step = b.select(is_low, low / first, high / last)
    if range_given:
        x = b.maximum(b.minimum(x, b.select(is_low, last * step, high)), b.select(is_low, low, first * step))
    levels = x * b.minimum(by_low, by_high)
    return b.cast((b.floor(levels + 0.5) if round_mode == "HALF_UP" else b.rint(levels)) * step, given.dtype)


gradient("QuantizeAndDequantizeV2")(only_first)


# GraphDefs


@on_import(
    "QuantizeAndDequantize",
    signature="T -> T; signed_input=True num_bits=8 range_given=False input_min=0.0 input_max=0.0",
)
def import_limits_as_attrs(node: Node, x: Tensor) -> Operation:
    limits = [np.array(node.attrs[key], x.dtype.numpy) for key in ("input_min", "input_max")]
    return node.as_op("QuantizeAndDequantizeV2", [x, *limits])


@on_import(
    "QuantizeAndDequantizeV3",
    signature="T T T int32 -> T; signed_input=True range_given=True narrow_range=False axis==-1",
)
def import_bits_as_input(node: Node, *inputs: Tensor) -> Operation:
    return node.as_op("QuantizeAndDequantizeV2", inputs[:3], num_bits=int(known_on_import(inputs[3], "num_bits")))


@on_import(
    "Dequantize",
    signature="T float32 float32 -> float32; mode='MIN_COMBINED' +narrow_range=False axis==-1 dtype:type=='float32'",
)
def import_dequantize(node: Node, levels: Tensor, low: Tensor, high: Tensor) -> Tensor:
    """The importer has made plain integers of a quantized constant: see `unpack_quantized_weights`."""
    if not levels.dtype.is_integer:
        raise NotImplementedError("only a constant can be dequantized")
    x, mode = maths.to_float(levels), node.attrs["mode"]
    first, last = float(levels.dtype.min), float(levels.dtype.max)
    if mode == "SCALED":
        lowest = first + node.attrs.get("narrow_range", False)
        return x * (maths.maximum(low / lowest, high / last) if first else high / last)
    step = (high - low) / (last - first)
    if mode == "MIN_COMBINED":
        return (x - first) * step + low
    if mode != "MIN_FIRST":
        raise NotImplementedError(f"the mode {mode!r} is not supported")
    steps = maths.div_no_nan(low, step)
    start = arrays.where_v2(maths.equal(step, 0), low, maths.sign(steps) * maths.floor(maths.abs(steps) + 0.5) * step)
    return (start - first * step) + x * step


@composition("CompareAndBitpack", signature="T T -> uint8")
def compare_and_bitpack(x: Tensor, threshold: Tensor) -> Tensor:
    """Whether each element exceeds the threshold, or is true, with eight along the last axis to a byte."""
    bits, sizes = maths.to_int32(x if x.dtype.is_bool else x > threshold), arrays.shape(x)
    octets = arrays.reshape(bits, arrays.concat([sizes[:-1], [sizes[-1] // 8, 8]], 0))
    return maths.cast(maths.reduce_sum(octets * [128 >> i for i in range(8)], -1), dtypes.uint8)
