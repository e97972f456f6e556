"""The functions that make convolutions. `convolution_ops.py` defines the ops."""

from __future__ import annotations

import operator
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INDICES, convert_alike, convert_index, make_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.nn.convolution_ops import CONV_2D, CONV_3D, DEPTHWISE
from fuseflow.frontend.ops.nn.windows import layout, padding_attr, per_axis, with_unit_height


def _attrs(rank: int, strides: Any, padding: Any, data_format: str | None, dilations: Any) -> dict[str, Any]:
    data_format = layout(rank, data_format)
    return {
        "strides": per_axis("strides", strides, data_format),
        "padding": padding_attr(padding),
        "data_format": data_format,
        "dilations": per_axis("dilations", dilations, data_format),
    }


def _conv2d_attrs(
    strides: Any, padding: Any, data_format: str | None, dilations: Any, use_cudnn_on_gpu: bool | None = True
) -> dict[str, Any]:
    """Conv2D alone takes explicit padding: a pair for each axis."""
    attrs = {"explicit_paddings": [], "use_cudnn_on_gpu": use_cudnn_on_gpu is not False}
    if not isinstance(padding, list | tuple):
        return attrs | _attrs(2, strides, padding, data_format, dilations)
    if len(padding) != 4 or not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in padding):
        raise ValueError(f"Explicit padding must be four pairs of sizes, not {padding!r}")
    flat = [operator.index(size) for pair in padding for size in pair]
    if min(flat) < 0:
        raise ValueError(f"Explicit padding must not be negative, but it is {padding!r}")
    return (
        attrs | _attrs(2, strides, "VALID", data_format, dilations) | {"padding": "EXPLICIT", "explicit_paddings": flat}
    )


def _make(op_type: str, name: str | None, attrs: dict[str, Any], **inputs: Any) -> Tensor:
    """One of the convolution ops. An input whose name ends in "sizes" is a shape, and the others have one dtype."""
    with name_scope(name, op_type, inputs.values()) as scope:
        operands = {key: x for key, x in inputs.items() if not key.endswith("sizes")}
        tensors = dict(zip(operands, convert_alike(op_type, FLOATS | INDICES, operands)))
        ordered = [tensors[key] if key in tensors else convert_index(op_type, key, x) for key, x in inputs.items()]
        return make_op(op_type, ordered, scope, **attrs)


@export("nn.conv2d")
def conv2d(
    input: Any,
    filter: Any = None,
    strides: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool = True,
    data_format: str = "NHWC",
    dilations: Any = (1, 1, 1, 1),
    name: str | None = None,
    filters: Any = None,
) -> Tensor:
    """Correlates images with a filter of shape [height, width, in, out]. More than `in` channels form groups."""
    attrs = _conv2d_attrs(strides, padding, data_format, dilations, use_cudnn_on_gpu)
    filter = renamed_argument("filters", filters, "filter", filter)
    return _make(CONV_2D.forward, name, attrs, input=input, filter=filter)


@export("nn.conv2d_backprop_input")
def conv2d_backprop_input(
    input_sizes: Any,
    filter: Any = None,
    out_backprop: Any = None,
    strides: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool = True,
    data_format: str = "NHWC",
    dilations: Any = (1, 1, 1, 1),
    name: str | None = None,
    filters: Any = None,
) -> Tensor:
    """The gradient of the input of `conv2d`."""
    attrs = _conv2d_attrs(strides, padding, data_format, dilations, use_cudnn_on_gpu)
    filter = renamed_argument("filters", filters, "filter", filter)
    return _make(CONV_2D.backprop_input, name, attrs, input_sizes=input_sizes, filter=filter, out_backprop=out_backprop)


@export("nn.conv2d_backprop_filter")
def conv2d_backprop_filter(
    input: Any,
    filter_sizes: Any,
    out_backprop: Any,
    strides: Any,
    padding: Any,
    use_cudnn_on_gpu: bool = True,
    data_format: str = "NHWC",
    dilations: Any = (1, 1, 1, 1),
    name: str | None = None,
) -> Tensor:
    """The gradient of the filter of `conv2d`."""
    attrs = _conv2d_attrs(strides, padding, data_format, dilations, use_cudnn_on_gpu)
    inputs = {"input": input, "filter_sizes": filter_sizes, "out_backprop": out_backprop}
    return _make(CONV_2D.backprop_filter, name, attrs, **inputs)


@export("nn.conv2d_transpose")
def conv2d_transpose(
    value: Any = None,
    filter: Any = None,
    output_shape: Any = None,
    strides: Any = None,
    padding: Any = "SAME",
    data_format: str = "NHWC",
    name: str | None = None,
    input: Any = None,
    filters: Any = None,
    dilations: Any = None,
) -> Tensor:
    """The transpose of a `conv2d` whose input has `output_shape`. The filter has shape [height, width, out, in]."""
    value = renamed_argument("input", input, "value", value)
    name = name or "conv2d_transpose"
    return conv2d_backprop_input(
        output_shape, filter, value, strides, padding, True, data_format, dilations, name, filters
    )


@export("nn.conv1d")
def conv1d(
    value: Any = None,
    filters: Any = None,
    stride: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool | None = None,
    data_format: str | None = None,
    name: str | None = None,
    input: Any = None,
    dilations: Any = None,
) -> Tensor:
    """Correlates sequences with a filter of shape [width, in, out]."""
    value = renamed_argument("input", input, "value", value)
    with name_scope(name, "conv1d", [value, filters]) as scope:
        axis, data_format, stride, dilations = with_unit_height(data_format, stride=stride, dilations=dilations)
        value, filters = convert_alike("Conv2D", None, {"input": value, "filter": filters})
        attrs = _conv2d_attrs(stride, padding, data_format, dilations, use_cudnn_on_gpu)
        image, filters = arrays.expand_dims(value, axis), arrays.expand_dims(filters, 0)
        return arrays.squeeze(_make(CONV_2D.forward, scope, attrs, input=image, filter=filters), [axis])


@export("nn.conv1d_transpose")
def conv1d_transpose(
    input: Any,
    filters: Any,
    output_shape: Any,
    strides: Any,
    padding: Any = "SAME",
    data_format: str | None = "NWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """The transpose of a `conv1d` whose input has `output_shape`. The filter has shape [width, out, in]."""
    with name_scope(name, "conv1d_transpose", [input, filters, output_shape]) as scope:
        axis, planar, strides, dilations = with_unit_height(data_format, strides=strides, dilations=dilations)
        input, filters = convert_alike("Conv2DBackpropInput", None, {"input": input, "filter": filters})
        sizes = convert_index("Conv2DBackpropInput", "output_shape", output_shape)
        sizes = arrays.concat([sizes[:axis], arrays.ones([1], sizes.dtype), sizes[axis:]], 0)
        image, filters = arrays.expand_dims(input, axis), arrays.expand_dims(filters, 0)
        image = conv2d_transpose(image, filters, sizes, strides, padding, planar, scope, dilations=dilations)
        return arrays.squeeze(image, [axis])


@export("nn.conv3d")
def conv3d(
    input: Any,
    filter: Any = None,
    strides: Any = None,
    padding: Any = None,
    data_format: str = "NDHWC",
    dilations: Any = (1, 1, 1, 1, 1),
    name: str | None = None,
    filters: Any = None,
) -> Tensor:
    """Correlates volumes with a filter of shape [depth, height, width, in, out]."""
    filter = renamed_argument("filters", filters, "filter", filter)
    return _make(CONV_3D.forward, name, _attrs(3, strides, padding, data_format, dilations), input=input, filter=filter)


@export("nn.conv3d_backprop_filter", "nn.conv3d_backprop_filter_v2")
def conv3d_backprop_filter(
    input: Any,
    filter_sizes: Any,
    out_backprop: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NDHWC",
    dilations: Any = (1, 1, 1, 1, 1),
    name: str | None = None,
) -> Tensor:
    """The gradient of the filter of `conv3d`."""
    inputs = {"input": input, "filter_sizes": filter_sizes, "out_backprop": out_backprop}
    return _make(CONV_3D.backprop_filter, name, _attrs(3, strides, padding, data_format, dilations), **inputs)


@export("nn.conv3d_transpose")
def conv3d_transpose(
    value: Any,
    filter: Any = None,
    output_shape: Any = None,
    strides: Any = None,
    padding: Any = "SAME",
    data_format: str = "NDHWC",
    name: str | None = None,
    input: Any = None,
    filters: Any = None,
    dilations: Any = None,
) -> Tensor:
    """The transpose of a `conv3d` whose input has `output_shape`."""
    return _make(
        CONV_3D.backprop_input,
        name or "conv3d_transpose",
        _attrs(3, strides, padding, data_format, dilations),
        input_sizes=output_shape,
        filter=renamed_argument("filters", filters, "filter", filter),
        out_backprop=renamed_argument("input", input, "value", value),
    )


@export("nn.convolution")
def convolution(
    input: Any,
    filter: Any,
    padding: Any,
    strides: Any = None,
    dilation_rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    filters: Any = None,
    dilations: Any = None,
) -> Tensor:
    """`conv1d`, `conv2d` or `conv3d`, by the rank of the input."""
    filter = renamed_argument("filters", filters, "filter", filter)
    dilations = renamed_argument("dilations", dilations, "dilation_rate", dilation_rate)
    with name_scope(name, "convolution", [input, filter]) as scope:
        input, filter = convert_alike("convolution", None, {"input": input, "filter": filter})
        if (rank := input.shape.rank or filter.shape.rank) is None:
            raise ValueError("convolution needs to know the rank of the input or of the filter")
        data_format = layout(rank - 2, data_format)
        _refuse_strided_dilation(strides, dilations, data_format)
        function: Any = (conv1d, conv2d, conv3d)[rank - 3]
        return function(input, filter, strides, padding, data_format=data_format, dilations=dilations, name=scope)


def _refuse_strided_dilation(strides: Any, dilations: Any, data_format: str) -> None:
    if max(per_axis("strides", strides, data_format)) > 1 < max(per_axis("dilations", dilations, data_format)):
        raise ValueError("strides > 1 not supported in conjunction with dilation_rate > 1")


@export("nn.conv_transpose")
def conv_transpose(
    input: Any,
    filters: Any,
    output_shape: Any,
    strides: Any,
    padding: Any = "SAME",
    data_format: str | None = None,
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """`conv1d_transpose`, `conv2d_transpose` or `conv3d_transpose`, by the length of `output_shape`."""
    with name_scope(name, "conv_transpose", [input, filters, output_shape]) as scope:
        sizes = convert_to_tensor(output_shape, name="output_shape")
        if (rank := sizes.shape.with_rank(1)[0].value) is None:
            raise ValueError("conv_transpose needs to know the length of output_shape")
        data_format = layout(rank - 2, data_format)
        function: Any = (conv1d_transpose, conv2d_transpose, conv3d_transpose)[rank - 3]
        return function(input, filters, sizes, strides, padding, data_format, dilations=dilations, name=scope)


@export("nn.atrous_conv2d")
def atrous_conv2d(value: Any, filters: Any, rate: Any, padding: Any, name: str | None = None) -> Tensor:
    """`conv2d` with `rate - 1` pixels skipped between the filter's taps."""
    return conv2d(value, filters, 1, padding, dilations=rate, name=name or "convolution")


@export("nn.atrous_conv2d_transpose")
def atrous_conv2d_transpose(
    value: Any, filters: Any, output_shape: Any, rate: Any, padding: Any, name: str | None = None
) -> Tensor:
    """The transpose of an `atrous_conv2d` whose input has `output_shape`."""
    name = name or "atrous_conv2d_transpose"
    return conv2d_transpose(value, filters, output_shape, 1, padding, name=name, dilations=rate)


@export("nn.depthwise_conv2d_native")
def depthwise_conv2d_native(
    input: Any,
    filter: Any,
    strides: Any,
    padding: Any,
    data_format: str | None = "NHWC",
    dilations: Any = (1, 1, 1, 1),
    name: str | None = None,
) -> Tensor:
    """Correlates each channel with its own filters, of shape [height, width, channel, multiplier]."""
    attrs = _attrs(2, strides, padding, data_format, dilations)
    return _make(DEPTHWISE.forward, name, attrs, input=input, filter=filter)


@export("nn.depthwise_conv2d_backprop_input", "nn.depthwise_conv2d_native_backprop_input")
def depthwise_conv2d_backprop_input(
    input_sizes: Any,
    filter: Any,
    out_backprop: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NHWC",
    dilations: Any = (1, 1, 1, 1),
    name: str | None = None,
) -> Tensor:
    """The gradient of the input of `depthwise_conv2d`."""
    inputs = {"input_sizes": input_sizes, "filter": filter, "out_backprop": out_backprop}
    return _make(DEPTHWISE.backprop_input, name, _attrs(2, strides, padding, data_format, dilations), **inputs)


@export("nn.depthwise_conv2d_backprop_filter", "nn.depthwise_conv2d_native_backprop_filter")
def depthwise_conv2d_backprop_filter(
    input: Any,
    filter_sizes: Any,
    out_backprop: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NHWC",
    dilations: Any = (1, 1, 1, 1),
    name: str | None = None,
) -> Tensor:
    """The gradient of the filter of `depthwise_conv2d`."""
    inputs = {"input": input, "filter_sizes": filter_sizes, "out_backprop": out_backprop}
    return _make(DEPTHWISE.backprop_filter, name, _attrs(2, strides, padding, data_format, dilations), **inputs)


@export("nn.depthwise_conv2d")
def depthwise_conv2d(
    input: Any,
    filter: Any,
    strides: Any,
    padding: Any,
    rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    """Correlates each channel with its own filters, of shape [height, width, channel, multiplier]."""
    dilations = renamed_argument("dilations", dilations, "rate", rate)
    attrs = _attrs(2, strides, padding, data_format, dilations)
    if max(attrs["strides"]) > 1 < max(attrs["dilations"]):
        with name_scope(name, "depthwise", [input, filter]):
            input, filter = convert_alike(DEPTHWISE.forward, None, {"input": input, "filter": filter})
            return _strided_by_phase(input, filter, attrs)
    return _make(DEPTHWISE.forward, name or "depthwise", attrs, input=input, filter=filter)


def _strided_by_phase(x: Tensor, filter: Tensor, attrs: dict[str, Any]) -> Tensor:
    """Given both a rate and strides, TensorFlow makes an image of each phase of the rate, and strides within those."""
    order = [attrs["data_format"].index(label) for label in "NHWC"]
    x = arrays.transpose(x, order)
    strides, rates = [attrs["strides"][axis] for axis in order], [attrs["dilations"][axis] for axis in order[1:3]]
    paddings, crops = [], []
    for axis, rate in enumerate(rates):
        margin = (arrays.shape(filter)[axis] - 1) * (rate if attrs["padding"] == "SAME" else 0)
        extra = -(arrays.shape(x)[axis + 1] + margin) % rate
        paddings.append([margin // 2, margin - margin // 2 + extra])
        crops.append([0, extra])
    phases = depthwise_conv2d_native(arrays.space_to_batch_nd(x, rates, paddings), filter, strides, "VALID")
    return arrays.transpose(arrays.batch_to_space_nd(phases, rates, crops), [order.index(axis) for axis in range(4)])


@export("nn.separable_conv2d")
def separable_conv2d(
    input: Any,
    depthwise_filter: Any,
    pointwise_filter: Any,
    strides: Any,
    padding: Any,
    rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    """`depthwise_conv2d`, then a `conv2d` with a window of one pixel that mixes the channels."""
    with name_scope(name, "separable_conv2d", [input, depthwise_filter, pointwise_filter]) as scope:
        spread = depthwise_conv2d(input, depthwise_filter, strides, padding, rate, None, data_format, dilations)
        pointwise = convert_to_tensor(pointwise_filter, name="pointwise_filter", preferred_dtype=spread.dtype)
        pointwise.shape.assert_is_compatible_with([1, 1, None, None])
        return conv2d(spread, pointwise, 1, "VALID", data_format=layout(2, data_format), name=scope)
