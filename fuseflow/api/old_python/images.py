"""The image functions of `scipy.misc` up to 1.2. All that make a picture stretch any dtype but uint8 over 0 to 255."""

from __future__ import annotations

from typing import Any

import numpy as np
from PIL import Image

_FILTERS = {
    "nearest": Image.Resampling.NEAREST,
    "lanczos": Image.Resampling.LANCZOS,
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
    "cubic": Image.Resampling.BICUBIC,
}
_CHANNELS = {"RGB": 3, "YCbCr": 3, "RGBA": 4, "CMYK": 4}


def _stretched(data: np.ndarray, cmin: Any, cmax: Any, high: float, low: float) -> np.ndarray:
    least, most = data.min() if cmin is None else cmin, data.max() if cmax is None else cmax
    if most < least:
        raise ValueError(f"cmax is {most}, which is less than cmin, {least}")
    values = data if data.dtype.kind == "f" else data.astype(np.float64)
    return (values - float(least)) * ((high - low) / (float(most) - float(least) or 1)) + low


def bytescale(data: np.ndarray, cmin: Any = None, cmax: Any = None, high: float = 255, low: float = 0) -> np.ndarray:
    if data.dtype == np.uint8:
        return data
    if not 0 <= low <= high <= 255:
        raise ValueError(f"low and high must be in order, and from 0 to 255, but they are {low} and {high}")
    return (_stretched(data, cmin, cmax, high, low).clip(low, high) + 0.5).astype(np.uint8)


def toimage(
    arr: Any,
    high: float = 255,
    low: float = 0,
    cmin: Any = None,
    cmax: Any = None,
    pal: Any = None,
    mode: str | None = None,
    channel_axis: int | None = None,
) -> Image.Image:
    data = np.asarray(arr)
    if data.dtype.kind == "c":
        raise ValueError("An image cannot be made of complex numbers")
    if data.ndim == 2 and mode == "F":
        return Image.fromarray(data.astype(np.float32))
    if data.ndim == 2 and mode == "I":
        return Image.fromarray(_stretched(data, cmin, cmax, high, low).astype(np.int32))
    if data.ndim == 2 and mode in (None, "L", "P"):
        image = Image.fromarray(bytescale(data, cmin, cmax, high, low))
        if pal is not None or mode == "P":
            image.putpalette(np.asarray(np.arange(256).repeat(3) if pal is None else pal, np.uint8).tobytes())
        return image
    if data.ndim == 3 and (3 in data.shape or 4 in data.shape):
        axis = data.shape.index(3 if 3 in data.shape else 4) if channel_axis is None else channel_axis
        pixels = np.moveaxis(bytescale(data, cmin, cmax, high, low), axis, 2)
        height, width, channels = pixels.shape
        chosen = mode or ("RGB" if channels == 3 else "RGBA")
        if _CHANNELS.get(chosen) == channels:
            return Image.frombytes(chosen, (width, height), pixels.tobytes())
    raise ValueError(f"toimage cannot make an image of mode {mode} from an array of shape {data.shape}")


def fromimage(im: Image.Image, flatten: bool = False, mode: str | None = None) -> np.ndarray:
    if mode is None and im.mode == "P":
        mode = "RGBA" if "transparency" in im.info else "RGB"
    if mode not in (None, im.mode):
        im = im.convert(mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return np.array(im)


def imread(name: Any, flatten: bool = False, mode: str | None = None) -> np.ndarray:
    with Image.open(name) as image:
        return fromimage(image, flatten, mode)


def imsave(name: Any, arr: Any, format: str | None = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: str | None = None) -> np.ndarray:
    """An integer `size` is a percentage, a float is a factor, and a sequence starts with the height and the width."""
    image = toimage(arr, mode=mode)
    if isinstance(size, int | np.integer | float | np.floating):
        factor = size / 100 if isinstance(size, int | np.integer) else size
        size = image.height * factor, image.width * factor
    return fromimage(image.resize((int(size[1]), int(size[0])), _FILTERS[interp]))


def imrotate(arr: Any, angle: float, interp: str = "bilinear") -> np.ndarray:
    return fromimage(toimage(arr).rotate(angle, _FILTERS[interp]))
