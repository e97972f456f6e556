"""The ops that read and write JPEG, PNG, GIF and BMP data."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import check_dtype, make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.arrays.arguments import require
from fuseflow.frontend.ops.images import bitmaps, jpeg, png
from fuseflow.frontend.ops.images.colours import convert_image_dtype
from fuseflow.frontend.ops.nn.activations import float_attr
from fuseflow.frontend.ops.strings.mapping import as_bytes, as_text
from fuseflow.ir import Value

_SIGNATURES = {"JPEG": jpeg.SIGNATURE, "PNG": png.SIGNATURE, "GIF": bitmaps.GIF_SIGNATURE, "BMP": bitmaps.BMP_SIGNATURE}
_DCT_METHODS = "", "INTEGER_FAST", "INTEGER_ACCURATE"
_JPEG_CHANNELS = {"": [1, 3], "grayscale": [1], "rgb": [3]}  # by `format`
_JPEG_SETTINGS = "quality progressive optimize_size chroma_downsampling density_unit x_density y_density"

not_differentiable("DecodeBmp", "DecodeGif", "DecodeImage", "DecodeJpeg", "DecodePng", "EncodeJpeg", "EncodePng")


def _decoder(op_type: str, contents: Any, name: str | None, **attrs: Any) -> Tensor:
    if attrs.get("channels", 0) not in range(5):
        raise ValueError(f"channels must be 0, 1, 2, 3 or 4, not {attrs['channels']}")
    with name_scope(name, op_type, [contents]) as scope:
        return make_op(op_type, [convert_to_tensor(contents, dtypes.string, "contents")], scope, **attrs)


@export("image.decode_jpeg", "io.decode_jpeg")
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
    """The pixels of a JPEG image, `ratio` times smaller. `dct_method` is INTEGER_FAST or INTEGER_ACCURATE.

    If a file is cut off, `try_recover_truncated` makes the rest grey. Otherwise the rest is black, provided that
    `acceptable_fraction` of the rows are there.
    """
    if ratio not in (1, 2, 4, 8):
        raise ValueError(f"ratio must be 1, 2, 4, or 8, not {ratio}")
    flags = bool(fancy_upscaling), bool(try_recover_truncated)
    options = jpeg.Options(int(ratio), *flags, float_attr(acceptable_fraction), as_text(as_bytes(dct_method or "")))
    return _decoder("DecodeJpeg", contents, name, channels=channels or 0, **dataclasses.asdict(options))


@export("image.decode_png", "io.decode_png")
def decode_png(contents: Any, channels: int = 0, dtype: Any = dtypes.uint8, name: str | None = None) -> Tensor:
    """The pixels of a PNG image, as uint8 or uint16."""
    if (dtype := dtypes.as_dtype(dtype)) not in (dtypes.uint8, dtypes.uint16):
        raise TypeError(f"decode_png gives uint8 or uint16, not {dtype.name}")
    return _decoder("DecodePng", contents, name, channels=channels or 0, dtype=dtype)


@export("image.decode_bmp", "io.decode_bmp")
def decode_bmp(contents: Any, channels: int = 0, name: str | None = None) -> Tensor:
    """The pixels of a BMP image. `channels`, if given, must be the number of bytes in each."""
    return _decoder("DecodeBmp", contents, name, channels=channels or 0)


@export("image.decode_gif", "io.decode_gif")
def decode_gif(contents: Any, name: str | None = None) -> Tensor:
    """The RGB frames of a GIF image."""
    return _decoder("DecodeGif", contents, name)


@export("image.decode_image", "io.decode_image")
def decode_image(
    contents: Any,
    channels: int | None = None,
    dtype: Any = dtypes.uint8,
    name: str | None = None,
    expand_animations: bool = True,
) -> Tensor:
    """The pixels of a JPEG, PNG, BMP or GIF image. With `expand_animations`, a GIF has a first axis of frames."""
    with name_scope(name, "decode_image", [contents]):
        dtype = dtypes.as_dtype(dtype)
        decoded = dtypes.float32 if dtype.is_floating else dtype if dtype is dtypes.uint8 else dtypes.uint16
        attrs = {"channels": channels or 0, "dtype": decoded, "expand_animations": bool(expand_animations)}
        return convert_image_dtype(_decoder("DecodeImage", contents, None, **attrs), dtype)


def _bmp_pixels(data: bytes, channels: int, may_convert: bool) -> np.ndarray:
    pixels = bitmaps.decode_bmp(data)
    if channels in (0, pixels.shape[2]):
        return pixels
    if not may_convert or channels < 3:
        raise ValueError(f"it has {pixels.shape[2]} channels, not {channels}")
    colours = pixels.repeat(3, -1) if pixels.shape[2] == 1 else pixels[..., :3]
    return colours if channels == 3 else np.insert(colours, 3, 255, -1)


def _gif_pixels(data: bytes, channels: int, op: Operation) -> np.ndarray:
    if channels not in (0, 3):
        raise ValueError(f"it has 3 channels, not {channels}")
    if op.type == "DecodeGif" or op.attrs.get("expand_animations"):
        return bitmaps.decode_gif(data)
    frames = bitmaps.decode_gif(data, only_first=op.type == "DecodeImage")
    if len(frames) > 1:
        raise ValueError(f"it has {len(frames)} frames, which takes decode_gif or decode_image")
    return frames[0]


def _decode(data: bytes, kind: str, op: Operation, options: jpeg.Options) -> np.ndarray:
    """As in TensorFlow, each op reads the other ops' formats too."""
    channels, dtype = op.attrs.get("channels", 3), op.outputs[0].dtype.numpy
    if kind == "PNG":
        pixels = png.decode(data, channels, np.dtype(np.uint8 if dtype == np.uint8 else np.uint16))
    elif kind == "JPEG":
        pixels = jpeg.decode(data, channels, options)
    elif kind == "GIF":
        pixels = _gif_pixels(data, channels, op)
    else:
        pixels = _bmp_pixels(data, channels, may_convert=op.type != "DecodeBmp")
    if op.type == "DecodeGif" and pixels.ndim == 3:
        return pixels[None]
    if dtype.kind == "f":
        return pixels.astype(dtype) * dtype.type(1 / np.iinfo(pixels.dtype).max)
    return pixels if pixels.dtype == dtype else pixels.astype(dtype) << 8


def _decoded_shape(op: Operation) -> TensorShape:
    op.inputs[0].shape.assert_has_rank(0)
    if op.type == "DecodeGif":
        return TensorShape([None, None, None, 3])
    return TensorShape(None if op.attrs.get("expand_animations") else [None, None, op.attrs["channels"] or None])


@op("DecodeBmp", signature="string -> image=uint8; channels=0", shape=_decoded_shape, dtype=always(dtypes.uint8))
@op("DecodeGif", signature="string -> image=uint8", shape=_decoded_shape, dtype=always(dtypes.uint8))
@op(
    "DecodeJpeg",
    signature="string -> image=uint8; channels=0 ratio=1 fancy_upscaling=True try_recover_truncated=False"
    " acceptable_fraction=1.0 dct_method=''",
    shape=_decoded_shape,
    dtype=always(dtypes.uint8),
)
@op(
    "DecodeImage",
    signature="string -> dtype; channels=0 dtype:type='uint8' expand_animations=True",
    shape=_decoded_shape,
    dtype=lambda op: op.attrs["dtype"],
)
@op(
    "DecodePng",
    signature="string -> image=dtype; channels=0 dtype:type='uint8'",
    shape=_decoded_shape,
    dtype=lambda op: op.attrs["dtype"],
)
def lower_decode(b: Lowering, contents: Value) -> tuple[Value, ...]:
    require(b, not contents.rank, "the contents must be one string, but have shape {}", contents.shape)
    op = b.op
    if op.attrs.get("dct_method", "") not in _DCT_METHODS:
        raise b.error(errors.InvalidArgumentError, f"dct_method must be one of {_DCT_METHODS}")
    if op.attrs.get("ratio", 1) not in (1, 2, 4, 8) or op.attrs.get("channels", 0) not in range(5):
        raise b.error(errors.InvalidArgumentError, "ratio must be 1, 2, 4 or 8, and channels from 0 to 4")

    given = op.attrs.keys() & {field.name for field in dataclasses.fields(jpeg.Options)}
    options = jpeg.Options(**{key: op.attrs[key] for key in given})

    def decode(scalar: np.ndarray) -> list[np.ndarray]:
        data = scalar.item()
        kind = next((kind for kind, signature in _SIGNATURES.items() if data.startswith(signature)), None)
        if kind is None:
            message = f"these {len(data)} bytes are no valid JPEG, PNG, GIF or BMP image: they begin {data[:16]!r}"
            raise errors.InvalidArgumentError(None, None, message)
        try:
            return [np.ascontiguousarray(_decode(data, kind, op, options))]
        except ValueError as error:
            message = f"cannot decode this {kind} image of {len(data)} bytes: {error}"
            raise errors.InvalidArgumentError(None, None, message) from None

    if op.outputs[0].shape.rank is None:  # only a GIF has a fourth axis
        b.inputs.guessed.setdefault(op, b.inputs.ranks.get(op, (3,)))
    return b.host(decode, [contents], [(op.outputs[0].dtype.numpy, op.outputs[0].shape.sizes)])


def _encoder(op_type: str, image: Any, allowed: list[dtypes.DType], name: str | None, **attrs: Any) -> Tensor:
    with name_scope(name, op_type, [image]) as scope:
        x = check_dtype(op_type, "image", convert_to_tensor(image, name="image", preferred_dtype=dtypes.uint8), allowed)
        x.shape.assert_has_rank(3)
        return make_op(op_type, [x], scope, **attrs)


@export("image.encode_png")
def encode_png(image: Any, compression: int = -1, name: str | None = None) -> Tensor:
    """The PNG file of a uint8 or uint16 image with 1 to 4 channels."""
    return _encoder("EncodePng", image, [dtypes.uint8, dtypes.uint16], name, compression=compression)


@export("image.encode_jpeg", "io.encode_jpeg")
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
    if format not in _JPEG_CHANNELS or not 0 <= quality <= 100:
        raise ValueError(f"Need the format '', 'grayscale' or 'rgb' and a quality in [0, 100]: {format!r}, {quality}")
    if density_unit not in ("in", "cm"):
        raise ValueError(f"density_unit must be 'in' or 'cm', not {density_unit!r}")
    attrs = {"format": format, "quality": quality, "progressive": progressive, "optimize_size": optimize_size}
    attrs |= {"chroma_downsampling": chroma_downsampling, "density_unit": density_unit}
    attrs |= {"x_density": x_density, "y_density": y_density, "xmp_metadata": xmp_metadata}
    return _encoder("EncodeJpeg", image, [dtypes.uint8], name, **attrs)


def _encoded(b: Lowering, image: Value, channels: list[int], write: Callable[[np.ndarray], bytes]) -> tuple[Value, ...]:
    require(b, image.rank == 3, "needs one image, but the input has shape {}", image.shape)

    def encode(pixels: np.ndarray) -> list[np.ndarray]:
        if pixels.shape[2] not in channels or not pixels.size:
            message = f"needs pixels with {' or '.join(map(str, channels))} channels, not the shape {pixels.shape}"
            raise errors.InvalidArgumentError(None, None, message)
        return [np.array(write(pixels), object)]

    return b.host(encode, [image], [(dtypes.string.numpy, [])])


@op("EncodePng", signature="T -> contents=string; compression=-1", shape=scalar, dtype=always(dtypes.string))
def lower_encode_png(b: Lowering, image: Value, *, compression: int) -> tuple[Value, ...]:
    require(b, -1 <= compression <= 9, "compression must be from -1 to 9, not {}", compression)
    return _encoded(b, image, [1, 2, 3, 4], lambda pixels: png.encode(pixels, compression))


@op(
    "EncodeJpeg",
    signature="uint8 -> contents=string; format='' quality=95 progressive=False optimize_size=False"
    " chroma_downsampling=True density_unit='in' x_density=300 y_density=300 xmp_metadata=''",
    shape=scalar,
    dtype=always(dtypes.string),
)
def lower_encode_jpeg(b: Lowering, image: Value, *, format: str, xmp_metadata: str | bytes) -> tuple[Value, ...]:
    settings, xmp = {key: b.op.attrs[key] for key in _JPEG_SETTINGS.split()}, as_bytes(xmp_metadata)
    require(b, len(xmp) <= jpeg.MAX_XMP_BYTES, "xmp_metadata can have at most {} bytes", jpeg.MAX_XMP_BYTES)
    for size in image.shape[:2]:
        b.require_at_most(size, jpeg.MAX_SIDE, "a JPEG image has at most {} pixels a side, not {}", jpeg.MAX_SIDE, size)
    return _encoded(b, image, _JPEG_CHANNELS[format], lambda pixels: jpeg.encode(pixels, xmp_metadata=xmp, **settings))
