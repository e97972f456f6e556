import io
import runpy
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from helpers import run
from PIL import Image
from recording import recorded_test

import fuseflow as tf

test_agrees_with_tensorflow = recorded_test(__file__)

_FILES = runpy.run_path(str(Path(__file__).with_name("codecs_cases.py")))
bmp, chunk, noise, png = (_FILES[name] for name in ("bmp", "chunk", "noise", "png"))


def saved(pixels, kind="JPEG", mode="RGB", **options):
    Image.frombytes(mode, pixels.shape[1::-1], pixels.tobytes()).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def opened(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))


def accurately(data, **options):
    return run(tf.image.decode_jpeg(data, dct_method="INTEGER_ACCURATE", **options))


def test_only_the_first_of_several_pictures_counts():
    pixels = noise(20, 12, 3)
    several = saved(pixels, "MPO", save_all=True, append_images=[Image.new("RGB", (5, 5))])
    got, want = run([tf.image.decode_jpeg(data, 1, ratio=2) for data in (several, saved(pixels))])
    assert got.shape == (10, 6, 1)
    np.testing.assert_array_equal(got, want)


def test_inks_become_light():
    data = saved(noise(8, 8, 4), mode="CMYK")
    inks = np.asarray(Image.open(io.BytesIO(data))).astype(int)
    np.testing.assert_array_equal(accurately(data), (255 - inks[..., :3]) * (255 - inks[..., 3:]) // 255)


def test_an_unusual_sampling_is_read():
    data = saved(noise(32, 16, 3), subsampling="4:2:0")
    at = data.index(b"\xff\xc0") + 5
    # The same data, said to be sampled 3x2. Its pixels are then noise, but the same noise for any reader.
    data = data[:at] + struct.pack(">HH", 16, 24) + data[at + 4 : at + 6] + b"\x32" + data[at + 7 :]
    np.testing.assert_array_equal(accurately(data), opened(data))


def test_flaws_that_libjpeg_forgives_change_nothing():
    data = saved(noise(9, 9, 3), progressive=True)
    flawed = data[:11] + b"\x03" + data[12:20] + b"stray" + data[20:-2] + b"more stray bytes" + data[-2:]
    np.testing.assert_array_equal(accurately(flawed), opened(data))


def test_a_cut_off_jpeg_is_refused_unless_it_is_to_be_recovered():
    data = saved(noise(96, 16, 3))
    half = data[: (len(data) + data.index(b"\xff\xda")) // 2]
    for fraction in (1, 0.75):
        with pytest.raises(tf.errors.InvalidArgumentError, match=r"cut off after \d+ of 96 rows"):
            accurately(half, acceptable_fraction=fraction)
    recovered = accurately(half, try_recover_truncated=True)
    np.testing.assert_array_equal(recovered[:24], opened(data)[:24])
    assert np.all(recovered[72:] == 128)


def test_text_of_any_length_is_skipped():
    notes = chunk(b"zTXt", b"Notes\0\0" + zlib.compress(bytes(3 << 20)))
    np.testing.assert_array_equal(run(tf.image.decode_png(png(noise(2, 2, 3), 8, 2, notes))), noise(2, 2, 3))


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_sixteen_bits_survive_a_png(channels):
    pixels = noise(5, 3, channels, bits=16)
    data = tf.image.encode_png(tf.constant(pixels))
    np.testing.assert_array_equal(run(tf.image.decode_png(data, dtype=tf.uint16)), pixels)


def with_size(data, height, width):
    at = data.index(b"\xff\xc0") + 5
    return data[:at] + struct.pack(">HH", height, width) + data[at + 4 :]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (png(noise(1, 1, 1), 8, 0, size=(2**15, 2**15)), "the limit is 1,073,741,823"),
        (png(noise(1, 1, 1), 8, 0, size=(30000, 30000)), "too little data"),
        (png(noise(4, 4, 1), 8, 0, size=(5, 4)), "too little data"),
        (png(noise(4, 4, 1), 8, 0)[:-20], "cut off"),
        (png(noise(4, 4, 1), 8, 0).replace(b"IDATx", b"IDATy"), "IDAT has a wrong checksum"),
        (png(noise(4, 4, 1), 8, 3), "no palette"),
        (with_size(saved(noise(1, 1, 3)), 15000, 15000), "the limit is 536,870,911"),
        (saved(noise(1, 1, 3))[:200], "no complete header"),
        (bmp(3, 2)[:-5], "cut off"),
        (bmp(2, 2), "16 bits"),
        (saved(noise(1, 1, 3), "GIF")[:15], "GIF image"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_reason(data, message):
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        run(tf.image.decode_image(data))


def test_bad_options_are_refused():
    with pytest.raises(tf.errors.InvalidArgumentError, match="dct_method"):
        run(tf.image.decode_jpeg(saved(noise(1, 1, 3)), dct_method="FLOAT"))
    with pytest.raises(tf.errors.InvalidArgumentError, match="4 channels, not 3"):
        run(tf.image.decode_bmp(bmp(4, 1), 3))


def test_the_options_survive_a_graph_def():
    data = tf.image.encode_jpeg(noise(9, 9, 3), density_unit="cm", xmp_metadata="<x/>")
    pixels = tf.image.decode_jpeg(data, fancy_upscaling=False, try_recover_truncated=True)
    copies = tf.import_graph_def(tf.get_default_graph().as_graph_def(), return_elements=[data.name, pixels.name])
    np.testing.assert_equal(run(copies), run([data, pixels]))
