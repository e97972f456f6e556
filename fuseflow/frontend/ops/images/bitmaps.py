"""BMP and GIF files. One that cannot be decoded raises ValueError."""

from __future__ import annotations

import io
import struct

import numpy as np

from fuseflow import errors
from fuseflow.frontend.ops.images.pixel_limit import check_size

BMP_SIGNATURE, GIF_SIGNATURE = b"BM", b"GIF8"

_BMP_HEADER = struct.Struct("<10xI4xii2xHI")  # where the pixels start, width, height, bits, compression
_BMP_UNCOMPRESSED = 0, 3, 6  # the last two have masks for the channels, which TensorFlow does not read
_FROM_BGRA = {1: [0], 3: [2, 1, 0], 4: [2, 1, 0, 3]}


def decode_bmp(data: bytes) -> np.ndarray:
    """A channel for each byte of a pixel. As in TensorFlow, a file with a palette gives the indices into it."""
    if len(data) < _BMP_HEADER.size:
        raise ValueError("it has no complete header")
    start, width, signed_height, bits, compression = _BMP_HEADER.unpack_from(data)
    height, channels = abs(signed_height), bits // 8
    check_size(height, width)
    if bits not in (8, 24, 32):
        raise ValueError(f"it has {bits} bits in a pixel, not 8, 24 or 32")
    if compression not in _BMP_UNCOMPRESSED:
        raise errors.UnimplementedError(None, None, "compressed BMP images are not supported")
    stride = -(-width * channels // 4) * 4
    if start + (height - 1) * stride + width * channels > len(data):
        raise ValueError("it is cut off")
    rows = np.ndarray((height, width, channels), np.uint8, data, start, (stride, channels, 1))
    return np.stack([(rows if signed_height < 0 else rows[::-1])[..., i] for i in _FROM_BGRA[channels]], -1)


def decode_gif(data: bytes, only_first: bool = False) -> np.ndarray:
    """The frames as [frame, height, width, 3]."""
    from PIL import GifImagePlugin, Image

    try:
        image = GifImagePlugin.GifImageFile(io.BytesIO(data))
        count = 1 if only_first else image.n_frames
        check_size(image.height, image.width, count)
        frames = []
        for index in range(count):
            image.seek(index)
            frames.append(image.convert("RGBA").tobytes("raw", "RGB"))
    except (Image.DecompressionBombError, EOFError, IndexError, OSError, SyntaxError, struct.error) as error:
        raise ValueError(str(error)) from None
    return np.frombuffer(bytearray().join(frames), np.uint8).reshape(count, image.height, image.width, 3)
