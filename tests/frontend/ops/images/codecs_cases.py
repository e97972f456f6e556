"""Image files, and the pixels that TensorFlow makes of them."""

import struct
import zlib

import numpy as np


def noise(*shape, bits=8):
    return np.random.RandomState(0).randint(0, 2**bits, shape).astype(np.uint16 if bits > 8 else np.uint8)


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(samples, bits, kind, extra=b"", size=None):
    if bits < 8:
        rows = np.packbits(np.unpackbits(samples, axis=2)[..., 8 - bits :].reshape(len(samples), -1), axis=1)
    else:
        rows = samples.astype(f">u{bits // 8}")
    height, width = size or samples.shape[:2]
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, kind, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows)))
    return b"\x89PNG\r\n\x1a\n" + header + extra + pixels + chunk(b"IEND", b"")


def gamma(value):
    return chunk(b"gAMA", struct.pack(">I", value))


def bmp(channels, height):
    rows = noise(abs(height), -(-3 * channels // 4) * 4).tobytes()
    return b"BM" + struct.pack("<IIIIiiHH24x", 54 + len(rows), 0, 54, 40, 3, height, 1, 8 * channels) + rows


def jpeg(shape, halved=True, **options):
    return lambda tf: tf.image.decode_jpeg(tf.image.encode_jpeg(noise(*shape), chroma_downsampling=halved), **options)


def to_grey(bits, extra):
    samples = noise(2, 8, 3, bits=bits)
    samples[1] = samples[1, :, :1]
    return lambda tf: [tf.image.decode_png(png(samples, bits, 2, extra), 1, dtype) for dtype in (tf.uint8, tf.uint16)]


def every_layout(data):
    return lambda tf: [tf.image.decode_png(data, channels, tf.uint16) for channels in (0, 1, 3, 4)]


def cut_off(tf):
    data = tf.image.encode_jpeg(noise(64, 2, 1))
    return tf.image.decode_jpeg(tf.strings.substr(data, 0, tf.strings.length(data) - 100), acceptable_fraction=0.25)


def unusually_sampled(tf):
    """The data of 4:2:0, said to be sampled 2x1, 2x1, 1x2. The pixels are noise, but the same for any reader."""
    data = tf.image.encode_jpeg(noise(5, 7, 3), quality=30)
    at = 169  # of the first component's sampling
    parts = tf.strings.substr(data, 0, at), b"\x21\0\2\x21\1\3\x12", tf.strings.substr(data, at + 7, 10000)
    return [tf.image.decode_jpeg(tf.strings.join(parts), channels) for channels in (1, 3)]


def encoded(**options):
    return lambda tf: tf.strings.to_hash_bucket_fast(tf.image.encode_jpeg(noise(9, 7, 3), **options), 2**62)


def other_types(tf):
    files = tf.image.encode_jpeg(noise(2, 2, 1)), png(noise(2, 2, 1), 8, 0)
    return [tf.image.decode_image(file, dtype=dtype) for file in files for dtype in (tf.uint16, tf.float32)]


PALETTE, SRGB = chunk(b"PLTE", noise(4, 3).tobytes()), chunk(b"sRGB", b"\0")

CASES = {
    "jpeg by default": jpeg((5, 9, 3)),
    "jpeg with full chroma": jpeg((3, 5, 3), halved=False),
    "jpeg accurately": jpeg((5, 9, 3), dct_method="INTEGER_ACCURATE"),
    "jpeg with plain upscaling": jpeg((5, 9, 3), fancy_upscaling=False),
    "jpeg to grey": jpeg((5, 9, 3), channels=1),
    "jpeg from grey": jpeg((3, 3, 1), channels=3),
    "jpeg at a quarter": jpeg((13, 19, 3), ratio=4),
    "jpeg of less than a block at a half": jpeg((3, 4, 3), ratio=2),
    "jpeg that is unusually sampled": unusually_sampled,
    "jpeg that is cut off": cut_off,
    "jpeg's bytes": encoded(),
    "jpeg's bytes with options": encoded(quality=40, progressive=True, density_unit="cm", xmp_metadata="<x/>"),
    "png to grey": to_grey(8, b""),
    "png to grey in sRGB": to_grey(8, SRGB),
    "png to grey with a gamma": to_grey(8, gamma(55555)),
    "png to grey with a gamma near 1": to_grey(8, gamma(97000)),
    "png to grey with a gamma that contradicts sRGB": to_grey(8, SRGB + gamma(80000)),
    "deep png to grey": to_grey(16, b""),
    "deep png to grey in sRGB": to_grey(16, SRGB),
    "deep png to grey with 12 significant bits": to_grey(16, chunk(b"sBIT", b"\x0c" * 3) + SRGB),
    "png of 2 bits": every_layout(png(noise(2, 3, 1, bits=2), 2, 0)),
    "png with a palette": every_layout(png(noise(2, 3, 1, bits=2), 2, 3, PALETTE + chunk(b"tRNS", b"\x07\x80"))),
    "png with a clear colour": every_layout(
        png(noise(1, 2, 3), 8, 2, chunk(b"tRNS", noise(3).astype(">u2").tobytes()))
    ),
    "deep png with alpha": every_layout(png(noise(2, 2, 4, bits=16), 16, 6)),
    "deep grey png with alpha": every_layout(png(noise(2, 2, 2, bits=16), 16, 4)),
    "bmp": lambda tf: [tf.image.decode_bmp(bmp(channels, height)) for channels in (1, 3, 4) for height in (2, -2)],
    "decode_image to other types": other_types,
}
