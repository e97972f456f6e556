"""What only JPEG images have: a shape that is read without decoding, cropping as they are decoded, and a quality."""

from __future__ import annotations

from typing import Any

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import INDICES, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import composition, not_differentiable
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always, dtype_attr, scalar
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.array_functions import host_op, shaped
from fuseflow.frontend.ops.images import jpeg
from fuseflow.frontend.ops.images.checks import provided
from fuseflow.frontend.ops.images.codecs import decode_jpeg
from fuseflow.frontend.ops.images.colours import convert_image_dtype
from fuseflow.frontend.ops.random import random_uniform
from fuseflow.frontend.ops.strings.text import substr

not_differentiable("EncodeJpegVariableQuality", "ExtractJpegShape")


@export("image.is_jpeg", "io.is_jpeg")
def is_jpeg(contents: Any, name: str | None = None) -> Tensor:
    """Whether a string begins as JPEG files do."""
    with name_scope(name, "is_jpeg", [contents]):
        return maths.equal(substr(contents, 0, len(jpeg.SIGNATURE)), jpeg.SIGNATURE, name=name)


@export("image.extract_jpeg_shape", "io.extract_jpeg_shape")
def extract_jpeg_shape(contents: Any, output_type: Any = dtypes.int32, name: str | None = None) -> Tensor:
    """The height, the width and the channels of a JPEG image, from its header alone."""
    if (output_type := dtypes.as_dtype(output_type)) not in INDICES:
        raise TypeError(f"extract_jpeg_shape gives int32 or int64, not {output_type.name}")
    with name_scope(name, "ExtractJpegShape", [contents]) as scope:
        contents = convert_to_tensor(contents, dtypes.string, "contents")
        return make_op("ExtractJpegShape", [contents], scope, output_type=output_type)


@host_op(
    "ExtractJpegShape",
    signature="string -> image_shape=output_type; output_type:type='int32'",
    shape=shaped([3]),
    dtype=dtype_attr("output_type"),
    ranks=[0],
)
def read_shape(contents: np.ndarray) -> np.ndarray:
    return np.array(jpeg.stored_shape(contents.item()))


@export("image.decode_and_crop_jpeg", "io.decode_and_crop_jpeg")
def decode_and_crop_jpeg(
    contents: Any,
    crop_window: Any,
    channels: int = 0,
    ratio: int = 1,
    fancy_upscaling: bool = True,
    try_recover_truncated: bool = False,
    acceptable_fraction: float = 1,
    dct_method: str = "",
    name: str | None = None,
) -> Tensor:
    """The part of `decode_jpeg` that the window `[top, left, height, width]` shows."""
    options = channels, ratio, fancy_upscaling, try_recover_truncated, acceptable_fraction, dct_method
    with name_scope(name, "DecodeAndCropJpeg", [contents, crop_window]) as scope:
        window = convert_to_tensor(crop_window, dtypes.int32, "crop_window")
        window.shape.assert_is_compatible_with([4])
        image = decode_jpeg(contents, *options)
        room = arrays.shape(image)[:2] - window[2:]
        fits = maths.reduce_all((window[:2] >= 0) & (window[:2] <= room) & (window[2:] > 0))
        window = provided(window, [fits], "The crop window must lie inside the image.")
        top, left, height, width = arrays.unstack(window, 4)
        return arrays.slice(image, [top, left, 0], [height, width, -1], scope)


@composition(
    "DecodeAndCropJpeg",
    signature="string int32 -> image=uint8; channels=0 ratio=1 fancy_upscaling=True try_recover_truncated=False"
    " acceptable_fraction=1.0 dct_method=''",
)
def cropped_node(
    contents: Tensor,
    window: Tensor,
    *,
    channels: int,
    ratio: int,
    fancy_upscaling: bool,
    try_recover_truncated: bool,
    acceptable_fraction: float,
    dct_method: str,
) -> Tensor:
    options = channels, ratio, fancy_upscaling, try_recover_truncated, acceptable_fraction, dct_method
    return decode_and_crop_jpeg(contents, window, *options)


@export("image.adjust_jpeg_quality")
def adjust_jpeg_quality(image: Any, jpeg_quality: Any, name: str | None = None) -> Tensor:
    """An image as it comes out of a JPEG file of this quality, from 0 to 100."""
    with name_scope(name, "adjust_jpeg_quality", [image, jpeg_quality]):
        x = convert_to_tensor(image, name="image")
        inputs = [convert_image_dtype(x, dtypes.uint8), convert_to_tensor(jpeg_quality, dtypes.int32, "quality")]
        return convert_image_dtype(decode_jpeg(make_op("EncodeJpegVariableQuality", inputs)), x.dtype)


@export("image.random_jpeg_quality")
def random_jpeg_quality(image: Any, min_jpeg_quality: int, max_jpeg_quality: int, seed: int | None = None) -> Tensor:
    """`adjust_jpeg_quality` by one random quality, which is below the larger limit."""
    if not 0 <= min_jpeg_quality < max_jpeg_quality <= 100:
        raise ValueError(f"Need 0 <= min < max <= 100 for the quality, not {min_jpeg_quality} and {max_jpeg_quality}")
    return adjust_jpeg_quality(image, random_uniform([], min_jpeg_quality, max_jpeg_quality, dtypes.int32, seed))


@host_op(
    "EncodeJpegVariableQuality",
    signature="uint8 int32 -> contents=string",
    shape=scalar,
    dtype=always(dtypes.string),
    ranks=[3, 0],
)
def encode_at_quality(pixels: np.ndarray, quality: np.ndarray) -> bytes:
    if pixels.shape[2] not in (1, 3) or not pixels.size or max(pixels.shape) > jpeg.MAX_SIDE:
        raise ValueError(f"a JPEG image cannot have the shape {pixels.shape}")
    if not 0 <= quality <= 100:
        raise ValueError(f"the quality must be from 0 to 100, not {quality}")
    layout: dict[str, Any] = {"progressive": False, "optimize_size": False, "chroma_downsampling": True}
    notes: dict[str, Any] = {"density_unit": "in", "x_density": 300, "y_density": 300, "xmp_metadata": b""}
    return jpeg.encode(pixels, quality=int(quality), **layout, **notes)
