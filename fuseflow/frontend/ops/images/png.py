"""PNG files, with the pixels that libpng gives TensorFlow. A file that cannot be decoded raises ValueError.

Pillow inflates and unfilters the rows. Its reader of whole files is not used, since that drops the low byte of 16-bit
colours, and refuses a file for the sake of text that nobody reads.
"""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from fuseflow.frontend.ops.images import png_grey
from fuseflow.frontend.ops.images.pixel_limit import check_size

SIGNATURE = b"\x89PNG\r\n\x1a\n"
MAX_INFLATION = 1032  # the most bytes that one byte of a zlib stream can stand for

_HEADER = struct.Struct(">IIBBBBB")
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6  # the colour types
_SAMPLES = {_GREY: 1, _RGB: 3, _PALETTE: 1, _GREY_ALPHA: 2, _RGBA: 4}
_DEPTHS = {_GREY: (1, 2, 4, 8, 16), _RGB: (8, 16), _PALETTE: (1, 2, 4, 8), _GREY_ALPHA: (8, 16), _RGBA: (8, 16)}
_MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}  # Pillow's, by the bytes in a pixel
_BACKGROUND = 171  # any byte that seldom fills a whole row


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The name and contents of each chunk. One that is damaged is skipped if the image can do without it."""
    at, name = len(SIGNATURE), b""
    while name != b"IEND":
        name, end = data[at + 4 : at + 8], at + 8 + int.from_bytes(data[at : at + 4])
        if end + 4 > len(data):
            raise ValueError("it is cut off")
        body = data[at + 8 : end]
        if zlib.crc32(body, zlib.crc32(name)) == int.from_bytes(data[end : end + 4]):
            yield name, body
        elif name[:1].isupper():
            raise ValueError(f"its chunk {name.decode('latin-1')} has a wrong checksum")
        at = end + 4


class _File:
    def __init__(self, data: bytes) -> None:
        chunks = _chunks(data)
        name, header = next(chunks, (b"", b""))
        if name != b"IHDR" or len(header) != _HEADER.size:
            raise ValueError("it has no header")
        self.width, self.height, self.depth, self.kind, _, _, self.interlacing = _HEADER.unpack(header)
        if self.depth not in _DEPTHS.get(self.kind, ()):
            raise ValueError(f"there is no colour type {self.kind} with {self.depth} bits")
        check_size(self.height, self.width)
        self.settings: list[tuple[bytes, bytes]] = []  # the chunks before the pixels, in order
        parts: list[bytes] = []
        for name, body in chunks:
            if name == b"IDAT":
                parts.append(body)
            elif not parts:
                self.settings.append((name, body))
        self.stream = b"".join(parts)
        if self.height * self.width * _SAMPLES[self.kind] * self.depth > 8 * MAX_INFLATION * len(self.stream):
            raise ValueError(f"it has too little data for {self.height} x {self.width} pixels")

    def setting(self, name: bytes) -> bytes:
        return next((body for each, body in self.settings if each == name), b"")

    def _unfiltered(self, mode: str, layout: str) -> np.ndarray:
        from PIL import Image

        def drawn_over(background: int) -> np.ndarray:
            image = Image.new(mode, (self.width, self.height), (background,) * len(mode) if mode != "P" else background)
            image.frombytes(self.stream, "zip", layout, self.interlacing)
            return np.atleast_3d(np.asarray(image))

        # Pillow says nothing if the stream ends after a row that is not the last. The background then shows.
        pixels = drawn_over(_BACKGROUND)
        may_show = np.any(np.all(pixels[-2:] == _BACKGROUND, (1, 2)))
        if may_show and not np.array_equal(pixels, drawn_over(0)):
            raise ValueError(f"it has too little data for {self.height} x {self.width} pixels")
        return pixels

    def samples(self) -> np.ndarray:
        """The numbers that the file holds, as [height, width, samples]."""
        if self.depth < 8:
            return self._unfiltered("P", f"P;{self.depth}")
        count = _SAMPLES[self.kind]
        if mode := _MODES.get(count * self.depth // 8):
            return self._unfiltered(mode, mode).view(f">u{self.depth // 8}").astype(f"u{self.depth // 8}", copy=False)
        # No mode has so many bytes. Pillow keeps the high one of each pair, which is the other in the other order.
        high, low = (self._unfiltered(_MODES[count], f"{_MODES[count]};16{order}") for order in "BL")
        return high.astype(np.uint16) << 8 | low

    def colours_and_alpha(self) -> tuple[np.ndarray, np.ndarray | None]:
        """One or three channels of at least 8 bits, and their opacity if the file has any."""
        samples, transparency = self.samples(), self.setting(b"tRNS")
        if self.kind in (_GREY_ALPHA, _RGBA):
            return samples[..., :-1], samples[..., -1:]
        if self.kind == _PALETTE:
            if not (entries := self.setting(b"PLTE")[: 3 << self.depth]):
                raise ValueError("it has no palette")
            colours = np.frombuffer(entries.ljust(3 * 256, b"\0"), np.uint8).reshape(256, 3)[samples[..., 0]]
            if not 0 < len(transparency) <= len(entries) // 3:
                return colours, None
            return colours, np.frombuffer(transparency.ljust(256, b"\xff"), np.uint8)[samples]
        alpha, largest, white = None, 2**self.depth - 1, np.iinfo(samples.dtype).max
        if len(transparency) == 2 * samples.shape[2]:
            is_opaque = np.any(samples != np.frombuffer(transparency, ">u2") & largest, -1, keepdims=True)
            alpha = is_opaque.astype(samples.dtype) * white
        return samples * (white // largest) if self.depth < 8 else samples, alpha


def decode(data: bytes, channels: int, dtype: np.dtype) -> np.ndarray:
    """The pixels as [height, width, channels], in uint8 or uint16. With `channels` 0, the file decides."""
    file = _File(data)
    pixels, alpha = file.colours_and_alpha()
    channels = channels or (3 + (alpha is not None) if file.kind == _PALETTE else _SAMPLES[file.kind])
    if channels < 3 and pixels.shape[2] == 3:
        pixels = png_grey.to_grey(pixels, file.settings, will_narrow=dtype == np.uint8)
    elif channels >= 3 and pixels.shape[2] == 1:
        pixels = pixels.repeat(3, -1)
    if channels in (2, 4):
        # Like TensorFlow's, the opacity that is added is not scaled up: it is 15 for a file of 4 bits.
        alpha = np.full_like(pixels[..., :1], 2**file.depth - 1) if alpha is None else alpha
        pixels = np.concatenate([pixels, alpha], -1)
    if pixels.dtype == dtype:
        return pixels
    return (pixels >> 8).astype(dtype) if dtype == np.uint8 else pixels.astype(dtype) * 257


def encode(pixels: np.ndarray, compression: int) -> bytes:
    """The file of a uint8 or uint16 image with one to four channels."""
    height, width, channels = pixels.shape
    if pixels.dtype == np.uint8:
        from PIL import Image

        image, file = Image.fromarray(pixels[..., 0] if channels == 1 else pixels), io.BytesIO()
        image.save(file, "PNG", compress_level=compression)
        return file.getvalue()
    # Pillow has no 16-bit colours. Each byte is stored as its difference from Paeth's prediction, which is filter 4.
    octets = np.pad(np.ascontiguousarray(pixels, ">u2").view(np.uint8), [(1, 0), (1, 0), (0, 0)]).astype(np.int16)
    around = np.stack([octets[1:, :-1], octets[:-1, 1:], octets[:-1, :-1]])
    nearest = np.abs(around - (around[0] + around[1] - around[2])).argmin(0)
    filtered = np.insert((octets[1:, 1:] - np.choose(nearest, around)).astype(np.uint8).reshape(height, -1), 0, 4, 1)
    header = _HEADER.pack(width, height, 16, (_GREY, _GREY_ALPHA, _RGB, _RGBA)[channels - 1], 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(filtered.tobytes(), compression), b"IEND"]
    return SIGNATURE + b"".join((len(x) - 4).to_bytes(4) + x + zlib.crc32(x).to_bytes(4) for x in chunks)
