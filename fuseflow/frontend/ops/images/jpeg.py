"""JPEG files, through libjpeg-turbo as in TensorFlow. A file that cannot be decoded raises ValueError.

simplejpeg offers each of the library's methods, and does the decoding. Pillow's binding can do two things that it
cannot: read unusual samplings of the colours, and stop where a file was cut off.
"""

from __future__ import annotations

import io
import re
import struct
from dataclasses import dataclass

import numpy as np

from fuseflow import errors
from fuseflow.frontend.ops.images import jpeg_colours
from fuseflow.frontend.ops.images.pixel_limit import check_size

SIGNATURE = b"\xff\xd8\xff"
MAX_SAMPLES = 2**29 - 1  # TensorFlow's limit on the pixels of the result times the components of the file
MAX_SIDE = 65_500  # libjpeg's

_BLOCK = 8
_MARKER = re.compile(rb"\xff([^\x00\x01\xd0-\xd8\xff])")  # of those that a segment follows
_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_SCAN_MARKER = 0xDA
_FRAME = struct.Struct(">HHxHHB")  # a marker, its segment's length, and what begins a frame's segment
_ORDINARY_FRAMES = 0xFFC0, 0xFFC1, 0xFFC2
_PLAIN_SEGMENTS = {0xFFC4, 0xFFDB, 0xFFDD, 0xFFFE, *range(0xFFE0, 0xFFF0)}  # tables, comments, applications' data
_JFIF, _ADOBE = (0xE0, b"JFIF\0"), (0xEE, b"Adobe")  # the marker and the name of each of these segments
_END = b"\xff\xd9"
_COLOUR_SPACES = {"L": "GRAY", "RGB": "RGB", "CMYK": "CMYK"}  # simplejpeg's names for Pillow's modes
_JFIF_UNIT_AT, _JFIF_END = 13, 20
_XMP_NAMESPACE = b"http://ns.adobe.com/xap/1.0/\0"
MAX_XMP_BYTES = 0xFFFF - 2 - len(_XMP_NAMESPACE)  # what is left of one segment


@dataclass(frozen=True)
class Options:
    """The attrs of DecodeJpeg."""

    ratio: int = 1
    fancy_upscaling: bool = True
    try_recover_truncated: bool = False
    acceptable_fraction: float = 1.0
    dct_method: str = ""

    @property
    def is_fast(self) -> bool:
        return self.dct_method != "INTEGER_ACCURATE"


@dataclass(frozen=True)
class _Header:
    height: int
    width: int
    samplings: list[tuple[int, int]]  # across and down, for each component
    size_at: int
    is_adobe: bool
    is_ycc: bool  # whether the first three components are brightness and chroma


def _parsed(data: bytes) -> tuple[_Header, bytes]:
    """The header, and the file without the flaws of a header that libjpeg forgives and simplejpeg does not.

    Those are stray bytes between segments, and an unknown version of JFIF.
    """
    at, tidy, frame, size_at, is_jfif, adobe = 2, bytearray(data[:2]), b"", 0, False, b""
    while (marker := _MARKER.search(data, at)) and (kind := marker[1][0]) != _SCAN_MARKER:
        at = marker.end() + max(2, int.from_bytes(data[marker.end() : marker.end() + 2]))
        segment = data[marker.start() : at]
        if kind in _FRAME_MARKERS and not frame:
            frame, size_at = segment, len(tidy) + 5
        elif (kind, segment[4:9]) == _JFIF and len(segment) >= 18:
            segment, is_jfif = segment[:9] + b"\x01" + segment[10:], True
        elif (kind, segment[4:9]) == _ADOBE and len(segment) >= 16:
            adobe = segment
        tidy += segment
    if not marker or len(frame) < 13:
        raise ValueError("it has no complete header")
    names, samplings = frame[10::3], [divmod(both, 16) for both in frame[11::3]]
    if not all(1 <= factor <= 4 for pair in samplings for factor in pair):
        raise ValueError(f"its components cannot be sampled {samplings}")
    is_ycc = adobe[15] != 0 if adobe else len(names) == 3 and names != b"RGB"
    height, width = struct.unpack_from(">HH", frame, 5)
    header = _Header(height, width, samplings, size_at, bool(adobe), is_ycc or (is_jfif and len(names) == 3))
    return header, bytes(tidy) + data[marker.start() :]


class _Decoder:
    def __init__(self, header: _Header, mode: str, options: Options) -> None:
        self.header, self.mode, self.options = header, mode, options
        self.height, self.width = (-(-size // options.ratio) for size in (header.height, header.width))

    def pixels(self, data: bytes, strict: bool) -> np.ndarray:
        """Unless `strict`, libjpeg's warnings pass, and the blocks that the file lacks are grey."""
        import simplejpeg

        header, options, file, size = self.header, self.options, data, (self.height, self.width)
        if options.ratio > 1 and max(header.height, header.width) < _BLOCK:
            # The scale is inferred from the size that is asked for, which only a whole block makes unambiguous.
            # So the image is extended over its padding, in a direction in which nothing is interpolated.
            is_coarse_across = len({across for across, _ in header.samplings}) > 1
            full = (_BLOCK, header.width) if is_coarse_across else (header.height, _BLOCK)
            file = data[: header.size_at] + struct.pack(">HH", *full) + data[header.size_at + 4 :]
            size = -(-full[0] // options.ratio), -(-full[1] // options.ratio)
        sizes = {"min_height": size[0], "min_width": size[1]} if options.ratio > 1 else {}
        methods = {"fastdct": options.is_fast, "fastupsample": not options.fancy_upscaling}
        try:
            pixels = simplejpeg.decode_jpeg(file, _COLOUR_SPACES[self.mode], strict=strict, **methods, **sizes)
        except ValueError as error:
            if "subsampling" not in str(error):
                raise
            return self._unusually_sampled(data)
        return pixels[: self.height, : self.width]

    def _through_pillow(
        self, data: bytes, is_draft: bool, background: int = 0, converts: bool = True
    ) -> tuple[np.ndarray, bool]:
        """The rows that the data reaches over a background, and whether that is all of the file.

        A draft has the fast DCT and plain upscaling. Otherwise the DCT is accurate and the upscaling fancy.
        """
        from PIL import Image

        image, is_whole = Image.new(self.mode, (self.width, self.height), (background,) * len(self.mode)), True
        stored_as = "" if converts or self.mode == "L" else self.mode
        try:
            image.frombytes(data, "jpeg", self.mode, stored_as, self.options.ratio, is_draft)
        except ValueError as error:
            if "not enough" not in str(error):
                raise
            is_whole = False
        return np.atleast_3d(np.asarray(image)), is_whole

    def _upscalings(self) -> list[tuple[int, int]]:
        """How many times each component that is wanted must be enlarged, across and down."""
        samplings, factors = self.header.samplings, []
        most_across, most_down = map(max, zip(*samplings))
        for across, down in samplings[: len(self.mode)]:
            gain = 1  # libjpeg shrinks a coarse component less, as far as that spares it the upscaling
            while gain < self.options.ratio and most_across % (2 * gain * across) == most_down % (2 * gain * down) == 0:
                gain *= 2
            factors.append((most_across // (gain * across), most_down // (gain * down)))
        return factors

    def _unusually_sampled(self, data: bytes) -> np.ndarray:
        options, factors = self.options, self._upscalings()
        can_be_fancy = options.ratio < _BLOCK and any(max(pair) == 2 for pair in factors)
        is_beyond_pillow = can_be_fancy and options.is_fast == options.fancy_upscaling
        if is_beyond_pillow and not options.is_fast:
            samplings = ", ".join(f"{across}x{down}" for across, down in self.header.samplings)
            message = (
                f"INTEGER_ACCURATE needs fancy_upscaling for a JPEG image whose components are sampled {samplings}"
            )
            raise errors.UnimplementedError(None, None, message)
        pixels, is_whole = self._through_pillow(data, options.is_fast, converts=not is_beyond_pillow)
        if not is_whole:
            raise ValueError("it is cut off")
        if not is_beyond_pillow:
            return pixels
        pixels = np.stack([jpeg_colours.smoothed(pixels[..., i], *pair) for i, pair in enumerate(factors)], -1)
        return jpeg_colours.from_ycc(pixels) if self.header.is_ycc and self.mode != "L" else pixels

    def rows_present(self, data: bytes) -> int:
        """How many rows libjpeg gives before it runs out of data. The others show whatever is behind them."""
        is_draft = not self.options.fancy_upscaling
        on_black, is_whole = self._through_pillow(data, is_draft)
        if is_whole:
            return self.height
        on_white, _ = self._through_pillow(data, is_draft, 255)
        return int(np.sum(on_black[:, 0, 0] == on_white[:, 0, 0]))


def stored_shape(data: bytes) -> tuple[int, int, int]:
    """The height, the width and the number of components that the header states."""
    if not data.startswith(SIGNATURE):
        raise ValueError(f"these {len(data)} bytes are no JPEG image: they begin {data[:16]!r}")
    header, _ = _parsed(data)
    return header.height, header.width, len(header.samplings)


def _ordinary_frame(data: bytes) -> tuple[int, ...] | None:
    """The height, the width and the number of components, if only plain segments come before them."""
    at = 2
    while at + _FRAME.size <= len(data):
        marker, length, *frame = _FRAME.unpack_from(data, at)
        if marker in _ORDINARY_FRAMES:
            return tuple(frame)
        if marker not in _PLAIN_SEGMENTS or length < 2:
            break
        at += 2 + length
    return None


def _if_ordinary(data: bytes, channels: int, options: Options) -> np.ndarray | None:
    """The pixels of a sound file in grey or three colours. It lets go of the GIL once, and holds it for little."""
    import simplejpeg

    height, width, components = _ordinary_frame(data) or (0, 0, 0)
    if (components, channels := channels or components) not in ((1, 1), (1, 3), (3, 3)):
        return None
    if not 0 < height * width * components <= MAX_SAMPLES:
        return None
    try:
        return simplejpeg.decode_jpeg(
            data, "GRAY" if channels == 1 else "RGB", options.is_fast, not options.fancy_upscaling
        )
    except ValueError:
        return None


def decode(data: bytes, channels: int, options: Options) -> np.ndarray:
    """The first picture of the file, as [height, width, channels]. With `channels` 0, the file decides."""
    if options.ratio == 1 and (pixels := _if_ordinary(data, channels, options)) is not None:
        return pixels
    header, data = _parsed(data)
    components = len(header.samplings)
    channels = channels or min(components, 3)
    if channels not in (1, 3) or (channels, components) == (1, 4):
        raise ValueError(f"its {components} components cannot be given as {channels} channels")
    is_stored_grey = channels == 1 and (components == 1 or header.is_ycc)
    decoder = _Decoder(header, "L" if is_stored_grey else "CMYK" if components == 4 else "RGB", options)
    check_size(header.height, header.width)
    if decoder.height * decoder.width * components > MAX_SAMPLES:
        size = f"{decoder.height} x {decoder.width} x {components}"
        raise ValueError(f"it has {size} samples, and the limit is {MAX_SAMPLES:,}")
    rows = decoder.height
    try:
        pixels = decoder.pixels(data, strict=True)
    except ValueError:
        if not options.try_recover_truncated:
            rows = decoder.rows_present(data)
        if not rows or np.float32(rows / decoder.height) < min(options.acceptable_fraction, 1):
            raise ValueError(f"it is cut off after {rows} of {decoder.height} rows") from None
        pixels = decoder.pixels(data + _END, strict=False)
    if components == 4:
        pixels = jpeg_colours.from_cmyk(pixels, header.is_adobe)
    elif channels == 1 and not is_stored_grey:
        pixels = jpeg_colours.brightness(pixels)
    return pixels if rows == decoder.height else np.concatenate([pixels[:rows], np.zeros_like(pixels[rows:])])


def encode(
    pixels: np.ndarray,
    *,
    quality: int,
    progressive: bool,
    optimize_size: bool,
    chroma_downsampling: bool,
    density_unit: str,
    x_density: int,
    y_density: int,
    xmp_metadata: bytes,
) -> bytes:
    """The file of a uint8 image with one channel or three."""
    from PIL import Image

    is_grey = pixels.shape[2] == 1
    subsampling = "4:2:0" if chroma_downsampling and not is_grey else "4:4:4"
    image, file = Image.fromarray(pixels[..., 0] if is_grey else pixels), io.BytesIO()
    image.save(file, "JPEG", quality=quality, progressive=progressive, optimize=optimize_size, subsampling=subsampling)
    data = bytearray(file.getvalue())
    struct.pack_into(">BHH", data, _JFIF_UNIT_AT, 1 + (density_unit == "cm"), x_density & 0xFFFF, y_density & 0xFFFF)
    if xmp_metadata:
        segment = _XMP_NAMESPACE + xmp_metadata
        data[_JFIF_END:_JFIF_END] = b"\xff\xe1" + (2 + len(segment)).to_bytes(2) + segment
    return bytes(data)
