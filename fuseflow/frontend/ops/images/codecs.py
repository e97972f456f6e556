"""Reading and writing JPEG, PNG, GIF and BMP data, through Pillow."""

from __future__ import annotations

import io
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.frontend.building import check_dtype, make_op
from fuseflow.frontend.conversion import convert_to_tensor
from fuseflow.frontend.lowering import Lowering
from fuseflow.frontend.ops.arrays.arguments import require
from fuseflow.frontend.ops.images.colours import convert_image_dtype
from fuseflow.frontend.registry import not_differentiable, op
from fuseflow.frontend.scopes import name_scope
from fuseflow.frontend.shape_rules import always, scalar
from fuseflow.frontend.tensor import Operation, Tensor
from fuseflow.frontend.tensor_shape import TensorShape
from fuseflow.ir import Value

_FORMATS = "JPEG", "PNG", "GIF", "BMP"
_MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}  # Pillow's, by the number of channels
_PNG_DEPTH_AT = 24  # the byte of a PNG file that has its bits per sample
_PNG_GREY_WEIGHTS = np.array([9797, 19234, 3737])  # libpng's for 0.299 and 0.587, in units of 2**-15

not_differentiable("DecodeBmp", "DecodeGif", "DecodeImage", "DecodeJpeg", "DecodePng", "EncodeJpeg", "EncodePng")


def _decoder(op_type: str, contents: Any, name: str | None, **attrs: Any) -> Tensor:
    if attrs.get("channels", 0) not in (0, *_MODES):
        raise ValueError(f"channels must be 0, 1, 2, 3 or 4, not {attrs['channels']}")
    with name_scope(name, op_type, [contents]) as scope:
        return make_op(op_type, [convert_to_tensor(contents, dtypes.string, "contents")], scope, **attrs)


def decode_jpeg(
    contents: Any,
    channels: int = 0,
    ratio: int = 1,
    fancy_upscaling: bool = True,
    try_recover_truncated: bool = False,
    acceptable_fraction: float = 1,
    dct_method: str = "",
    name: str | None = None,
) -> Tensor:
    """The pixels of a JPEG image, `ratio` times smaller. `dct_method` is a hint: it is always INTEGER_ACCURATE."""
    if not fancy_upscaling or try_recover_truncated:
        raise NotImplementedError("decode_jpeg does not support fancy_upscaling=False or try_recover_truncated=True")
    if ratio not in (1, 2, 4, 8):
        raise ValueError(f"ratio must be 1, 2, 4, or 8, not {ratio}")
    return _decoder("DecodeJpeg", contents, name, channels=channels or 0, ratio=ratio)


def decode_png(contents: Any, channels: int = 0, dtype: Any = dtypes.uint8, name: str | None = None) -> Tensor:
    """The pixels of a PNG image, as uint8 or uint16."""
    if (dtype := dtypes.as_dtype(dtype)) not in (dtypes.uint8, dtypes.uint16):
        raise TypeError(f"decode_png gives uint8 or uint16, not {dtype.name}")
    return _decoder("DecodePng", contents, name, channels=channels or 0, dtype=dtype)


def decode_bmp(contents: Any, channels: int = 0, name: str | None = None) -> Tensor:
    """The pixels of a BMP image."""
    return _decoder("DecodeBmp", contents, name, channels=channels or 0)


def decode_gif(contents: Any, name: str | None = None) -> Tensor:
    """The RGB frames of a GIF image."""
    return _decoder("DecodeGif", contents, name)


def decode_image(
    contents: Any,
    channels: int | None = None,
    dtype: Any = dtypes.uint8,
    name: str | None = None,
    expand_animations: bool = True,
) -> Tensor:
    """The pixels of a JPEG, PNG, BMP or GIF image. With `expand_animations`, a GIF has a first axis of frames."""
    with name_scope(name, "decode_image", [contents]):
        depth = dtypes.uint8 if dtypes.as_dtype(dtype) is dtypes.uint8 else dtypes.uint16
        attrs = {"channels": channels or 0, "dtype": depth, "expand_animations": bool(expand_animations)}
        return convert_image_dtype(_decoder("DecodeImage", contents, None, **attrs), dtype)


def _pixels(image: Any, channels: int) -> np.ndarray:
    """One frame as [height, width, channels], in uint16 only if it is 16-bit grey."""
    if image.mode.startswith("I"):
        grey = np.asarray(image).astype(np.uint16)
        alpha = [np.full_like(grey, 0xFFFF)] * (channels in (2, 4))
        return np.stack([grey] * (3 if channels > 2 else 1) + alpha, -1)
    is_grey = image.mode in ("1", "L", "LA")
    if not channels:
        has_alpha = image.format != "GIF" and (
            image.mode in ("LA", "RGBA") or (image.mode == "P" and image.has_transparency_data)
        )
        channels = (1 if is_grey and image.format != "GIF" else 3) + has_alpha
    if is_grey or image.format == "JPEG":
        return np.atleast_3d(np.asarray(image.convert(_MODES[channels])))
    colours = np.asarray(image.convert("RGBA"))
    if channels > 2:
        return colours[..., :channels]
    grey = (colours[..., :3] @ _PNG_GREY_WEIGHTS >> 15).astype(np.uint8)
    return np.stack([grey, colours[..., 3]][:channels], -1)


def _decode(data: bytes, op: Operation) -> np.ndarray:
    from PIL import Image, ImageSequence

    channels, ratio, dtype = op.attrs.get("channels", 3), op.attrs.get("ratio", 1), op.outputs[0].dtype.numpy
    image: Any = Image.open(io.BytesIO(data), formats=["GIF"] if op.type == "DecodeGif" else _FORMATS)
    if image.format == "JPEG":
        width, height = image.size
        image.draft("L" if channels == 1 else None, (max(width // ratio, 1), max(height // ratio, 1)))
    if op.type == "DecodeGif" or (image.format == "GIF" and op.attrs.get("expand_animations")):
        pixels = np.stack([_pixels(frame, channels) for frame in ImageSequence.Iterator(image)])
    else:
        pixels = _pixels(image, channels)
    if pixels.dtype == dtype:
        return pixels
    if dtype == np.uint8:
        return (pixels >> 8).astype(dtype)
    if image.format == "PNG" and data[_PNG_DEPTH_AT] == 16:
        raise errors.UnimplementedError(None, None, "16-bit PNG images with several channels decode only to uint8")
    return pixels.astype(dtype) * 257


def _decoded_shape(op: Operation) -> TensorShape:
    op.inputs[0].shape.assert_has_rank(0)
    if op.type == "DecodeGif":
        return TensorShape([None, None, None, 3])
    return TensorShape(None if op.attrs.get("expand_animations") else [None, None, op.attrs["channels"] or None])


@op("DecodeBmp", shape=_decoded_shape, dtype=always(dtypes.uint8))
@op("DecodeGif", shape=_decoded_shape, dtype=always(dtypes.uint8))
@op("DecodeJpeg", shape=_decoded_shape, dtype=always(dtypes.uint8))
@op("DecodeImage", shape=_decoded_shape, dtype=lambda op: op.attrs["dtype"])
@op("DecodePng", shape=_decoded_shape, dtype=lambda op: op.attrs["dtype"])
def lower_decode(b: Lowering, contents: Value) -> tuple[Value, ...]:
    require(b, not contents.rank, "the contents must be one string, but have shape {}", contents.shape)
    op = b.op

    def decode(data: np.ndarray) -> list[np.ndarray]:
        from PIL.Image import DecompressionBombError

        try:
            return [np.ascontiguousarray(_decode(data.item(), op))]
        except (DecompressionBombError, EOFError, OSError, SyntaxError, ValueError) as error:
            message = f"these {len(data.item())} bytes are no valid JPEG, PNG, GIF or BMP image: {error}"
            raise errors.InvalidArgumentError(None, None, message) from None

    return b.host(decode, [contents], [(op.outputs[0].dtype.numpy, op.outputs[0].shape.sizes)])


def _encoder(op_type: str, image: Any, allowed: list[dtypes.DType], name: str | None, **attrs: Any) -> Tensor:
    with name_scope(name, op_type, [image]) as scope:
        x = check_dtype(op_type, "image", convert_to_tensor(image, name="image", preferred_dtype=dtypes.uint8), allowed)
        x.shape.assert_has_rank(3)
        return make_op(op_type, [x], scope, **attrs)


def encode_png(image: Any, compression: int = -1, name: str | None = None) -> Tensor:
    """The PNG file of a uint8 image with 1 to 4 channels, or of a uint16 image with one."""
    return _encoder("EncodePng", image, [dtypes.uint8, dtypes.uint16], name, compression=compression)


def encode_jpeg(
    image: Any,
    format: str = "",
    quality: int = 95,
    progressive: bool = False,
    optimize_size: bool = False,
    chroma_downsampling: bool = True,
    density_unit: str = "in",
    x_density: int = 300,
    y_density: int = 300,
    xmp_metadata: str = "",
    name: str | None = None,
) -> Tensor:
    """The JPEG file of a uint8 image with 1 or 3 channels."""
    if density_unit != "in" or xmp_metadata:
        raise NotImplementedError("encode_jpeg supports neither xmp_metadata nor a density_unit other than 'in'")
    if format not in ("", "grayscale", "rgb") or not 0 <= quality <= 100:
        raise ValueError(f"Need the format '', 'grayscale' or 'rgb' and a quality in [0, 100]: {format!r}, {quality}")
    attrs = {"format": format, "quality": quality, "progressive": progressive, "optimize_size": optimize_size}
    attrs |= {"chroma_downsampling": chroma_downsampling, "x_density": x_density, "y_density": y_density}
    return _encoder("EncodeJpeg", image, [dtypes.uint8], name, **attrs)


def _encoded(b: Lowering, image: Value, kind: str, channels: list[int], **options: Any) -> tuple[Value, ...]:
    require(b, image.rank == 3, "needs one image, but the input has shape {}", image.shape)

    def encode(pixels: np.ndarray) -> list[np.ndarray]:
        from PIL import Image

        if pixels.shape[2] not in channels or not pixels.size:
            message = f"needs pixels with {' or '.join(map(str, channels))} channels, not the shape {pixels.shape}"
            raise errors.InvalidArgumentError(None, None, message)
        Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(file := io.BytesIO(), kind, **options)
        return [np.array(file.getvalue(), object)]

    return b.host(encode, [image], [(dtypes.string.numpy, [])])


@op("EncodePng", shape=scalar, dtype=always(dtypes.string))
def lower_encode_png(b: Lowering, image: Value, *, compression: int) -> tuple[Value, ...]:
    return _encoded(b, image, "PNG", list(_MODES) if image.dtype == np.uint8 else [1], compress_level=compression)


@op("EncodeJpeg", shape=scalar, dtype=always(dtypes.string))
def lower_encode_jpeg(b: Lowering, image: Value, *, format: str, quality: int, progressive: bool) -> tuple[Value, ...]:
    attrs = b.op.attrs
    options = {"optimize": attrs["optimize_size"], "dpi": (attrs["x_density"], attrs["y_density"])}
    options |= {"quality": quality, "progressive": progressive}
    options["subsampling"] = "4:2:0" if attrs["chroma_downsampling"] else "4:4:4"
    return _encoded(b, image, "JPEG", {"grayscale": [1], "rgb": [3]}.get(format, [1, 3]), **options)
