"""The functions that make pools. `pooling_ops.py` defines the ops."""

from __future__ import annotations

from typing import Any, NamedTuple

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import FLOATS, INDICES, NUMBERS, make_uniform_op, renamed_argument
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.nn import pooling_ops as pooling_ops
from fuseflow.frontend.ops.nn.windows import layout, padding_attr, per_axis, with_unit_height


class MaxPoolWithArgmax(NamedTuple):
    output: Tensor
    argmax: Tensor


def _pool(
    op_type: str,
    rank: int,
    x: Any,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str | None,
    name: str | None,
    dilations: Any = None,
) -> Tensor:
    """A MaxPool or an AvgPool along `rank` spatial axes."""
    if rank == 1:
        with name_scope(name, op_type, [x]) as scope:
            settings = {"ksize": ksize, "strides": strides, "dilations": dilations}
            axis, planar, ksize, strides, dilations = with_unit_height(data_format, **settings)
            image = _pool(op_type, 2, arrays.expand_dims(x, axis), ksize, strides, padding, planar, scope, dilations)
            return arrays.squeeze(image, [axis])
    data_format = layout(rank, data_format)
    attrs = _window_attrs(ksize, strides, padding, data_format) | {"data_format": data_format}
    if max(dilations := per_axis("dilations", dilations, data_format)) > 1:
        attrs["dilations"] = dilations
    allowed = NUMBERS if op_type == "MaxPool" else FLOATS
    return make_uniform_op(f"{op_type}3D" if rank == 3 else op_type, allowed, {"input": x}, name, **attrs)


def _window_attrs(ksize: Any, strides: Any, padding: Any, data_format: str) -> dict[str, Any]:
    return {
        "ksize": per_axis("ksize", ksize, data_format),
        "strides": per_axis("strides", strides, data_format),
        "padding": padding_attr(padding),
    }


@export("nn.max_pool")
def max_pool(
    value: Any,
    ksize: Any,
    strides: Any,
    padding: str,
    data_format: str = "NHWC",
    name: str | None = None,
    input: Any = None,
) -> Tensor:
    """The largest value in each window of images."""
    value = renamed_argument("input", input, "value", value)
    return _pool("MaxPool", 2, value, ksize, strides, padding, data_format, name)


@export("nn.avg_pool", "nn.avg_pool2d")
def avg_pool(
    value: Any,
    ksize: Any,
    strides: Any,
    padding: str,
    data_format: str = "NHWC",
    name: str | None = None,
    input: Any = None,
) -> Tensor:
    """The mean of each window of images."""
    value = renamed_argument("input", input, "value", value)
    return _pool("AvgPool", 2, value, ksize, strides, padding, data_format, name)


@export("nn.max_pool1d")
def max_pool1d(
    input: Any, ksize: Any, strides: Any, padding: str, data_format: str = "NWC", name: str | None = None
) -> Tensor:
    """The largest value in each window of sequences."""
    return _pool("MaxPool", 1, input, ksize, strides, padding, data_format, name or "MaxPool1d")


@export("nn.avg_pool1d")
def avg_pool1d(
    input: Any, ksize: Any, strides: Any, padding: str, data_format: str = "NWC", name: str | None = None
) -> Tensor:
    """The mean of each window of sequences."""
    return _pool("AvgPool", 1, input, ksize, strides, padding, data_format, name or "AvgPool1D")


@export("nn.max_pool2d")
def max_pool2d(
    input: Any, ksize: Any, strides: Any, padding: str, data_format: str = "NHWC", name: str | None = None
) -> Tensor:
    """The largest value in each window of images."""
    return _pool("MaxPool", 2, input, ksize, strides, padding, data_format, name or "MaxPool2d")


@export("nn.max_pool3d")
def max_pool3d(
    input: Any, ksize: Any, strides: Any, padding: str, data_format: str = "NDHWC", name: str | None = None
) -> Tensor:
    """The largest value in each window of volumes."""
    return _pool("MaxPool", 3, input, ksize, strides, padding, data_format, name)


@export("nn.avg_pool3d")
def avg_pool3d(
    input: Any, ksize: Any, strides: Any, padding: str, data_format: str = "NDHWC", name: str | None = None
) -> Tensor:
    """The mean of each window of volumes."""
    return _pool("AvgPool", 3, input, ksize, strides, padding, data_format, name)


def _spatial_rank(x: Any, data_format: str | None) -> int:
    rank = len(data_format) if data_format else convert_to_tensor(x).shape.rank
    if rank is None:
        raise ValueError("A pool needs a data_format, or an input of known rank")
    return rank - 2


@export("nn.max_pool_v2")
def max_pool_v2(
    input: Any, ksize: Any, strides: Any, padding: str, data_format: str | None = None, name: str | None = None
) -> Tensor:
    """The largest value in each window, along as many spatial axes as the input has."""
    return _pool("MaxPool", _spatial_rank(input, data_format), input, ksize, strides, padding, data_format, name)


@export("nn.avg_pool_v2")
def avg_pool_v2(
    input: Any, ksize: Any, strides: Any, padding: str, data_format: str | None = None, name: str | None = None
) -> Tensor:
    """The mean of each window, along as many spatial axes as the input has."""
    return _pool("AvgPool", _spatial_rank(input, data_format), input, ksize, strides, padding, data_format, name)


@export("nn.pool")
def pool(
    input: Any,
    window_shape: Any,
    pooling_type: str,
    padding: str,
    dilation_rate: Any = None,
    strides: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    """A "MAX" or "AVG" pool along as many spatial axes as `window_shape` has."""
    if pooling_type not in ("MAX", "AVG"):
        raise ValueError(f'pooling_type must be "MAX" or "AVG", not {pooling_type!r}')
    rank = len(window_shape)
    data_format = layout(rank, data_format)
    dilations = per_axis(
        "dilations", renamed_argument("dilations", dilations, "dilation_rate", dilation_rate), data_format
    )
    ksize, strides = per_axis("window_shape", window_shape, data_format), per_axis("strides", strides, data_format)
    if max(dilations) > 1 and (padding == "SAME" or max(strides) > 1):
        raise ValueError('A pool with dilation_rate > 1 needs "VALID" padding and strides of 1')
    if any(stride > size for stride, size in zip(strides, ksize)):
        raise ValueError("strides > window_shape not supported by pool")
    name = name or f"{pooling_type.lower()}_pool"
    return _pool(f"{pooling_type.title()}Pool", rank, input, ksize, strides, padding, data_format, name, dilations)


@export("nn.max_pool_with_argmax")
def max_pool_with_argmax(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: str,
    data_format: str = "NHWC",
    Targmax: Any = None,
    name: str | None = None,
    output_dtype: Any = None,
    include_batch_in_index: bool = False,
) -> MaxPoolWithArgmax:
    """`max_pool`, and the flat index of each maximum within its image or, if asked, within the batch."""
    if data_format != "NHWC":
        raise ValueError(f"max_pool_with_argmax supports only the data_format NHWC, not {data_format!r}")
    dtype = dtypes.as_dtype(renamed_argument("output_dtype", output_dtype, "Targmax", Targmax) or dtypes.int64)
    if dtype not in INDICES:
        raise TypeError(f"The output_dtype of max_pool_with_argmax must be int32 or int64, not {dtype.name}")
    attrs = _window_attrs(ksize, strides, padding, data_format)
    attrs |= {"Targmax": dtype, "include_batch_in_index": bool(include_batch_in_index)}
    return MaxPoolWithArgmax(*make_uniform_op("MaxPoolWithArgmax", NUMBERS, {"input": input}, name, **attrs))
