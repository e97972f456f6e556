"""See tests/recording.py."""

import base64

import numpy as np

BYTES = np.random.RandomState(0).randint(0, 256, [2, 3, 4, 3]).astype(np.uint8)
COLOURS = BYTES[0, :2].astype(np.float32) / 255
GREY = BYTES[..., :1].astype(np.float32)


def of(build, array, shape=None):
    def case(tf):
        x = tf.placeholder(array.dtype, shape or [None] * (array.ndim - 1) + [array.shape[-1]])
        return build(tf, tf.image, x), {x: array}

    return case


def smooth(tf, image, x):
    results = [image.resize_bicubic(x, [2, 5]), image.resize_bicubic(x, [4, 3], half_pixel_centers=True)]
    areas = [image.resize_area(x, [2, 3]), image.resize_area(x, [4, 2], align_corners=True)]
    return results + areas + tf.gradients([tf.square(y) for y in results], x)


def crop_gradients(tf, image, x):
    boxes = tf.constant([[0.1, 0.2, 0.8, 0.7], [-0.2, 0.9, 0.9, 0.1], [0, 0, 1, 1.4]])
    options = [([3, 2], "bilinear"), ([1, 4], "bilinear"), ([2, 3], "nearest")]
    crops = [image.crop_and_resize(x / 100, boxes, [1, 0, 1], size, method) for size, method in options]
    return [tf.gradients(tf.sin(y), [x, boxes]) for y in crops]


def decoded(tf):
    files = {name: tf.constant(base64.b85decode(data)) for name, data in FILES.items()}
    return [
        [tf.image.decode_png(files["png"], channels) for channels in (0, 1, 3)],
        tf.image.decode_png(files["deep"], dtype=tf.uint16), tf.image.decode_jpeg(files["deep"], 3),
        [tf.image.decode_jpeg(files["jpeg"], *options, dct_method="INTEGER_ACCURATE") for options in [(0, 2), (1, 1)]],
        tf.image.decode_image(files["gif"]), tf.image.decode_image(files["png"], 3, tf.float32),
        tf.image.decode_image(files["bmp"]), tf.image.decode_image(files["gif"], expand_animations=False),
    ]  # fmt: skip


CASES = {
    "crop_gradients": of(crop_gradients, BYTES[..., :2].astype(np.float32)),
    "flips": of(
        lambda tf, image, x: [
            image.flip_left_right(x), image.random_flip_up_down(x, 3), image.random_flip_left_right(x[0], 1),
            image.random_flip_left_right(x[0], 2), image.rot90(x[0], -1), image.rot90(x[0], tf.shape(x)[0] - 1),
        ],
        GREY,
    ),
    "boxes": of(
        lambda tf, image, x: [
            image.resize_image_with_crop_or_pad(x, 6, 1), image.central_crop(x[0], 0.5),
            image.pad_to_bounding_box(image.crop_to_bounding_box(x, 1, 2, 2, 1), 0, 1, 2, 3),
        ],
        GREY,
    ),
    "resizing": of(
        lambda tf, image, x: [
            image.resize_images(x, (2, 3)), image.resize_images(x, [2, 2], image.ResizeMethod.NEAREST_NEIGHBOR, True),
            image.resize_images(x, [9, 3], preserve_aspect_ratio=True), image.resize_image_with_pad(x, 4, 3),
        ],
        BYTES[0, ..., :1],
    ),
    "smooth": of(smooth, GREY[:1] / 255),
    "types": of(
        lambda tf, image, x: [
            image.convert_image_dtype(image.convert_image_dtype(x, dtype), tf.int16)
            for dtype in (tf.float32, tf.int32, tf.int8)
        ] + [image.per_image_standardization(x), image.adjust_brightness(x, 0.3), image.rgb_to_grayscale(x)],
        BYTES[0, :1],
    ),
    "colours": of(
        lambda tf, image, x: [
            image.per_image_standardization(x), image.random_contrast(x, 0.5, 2, 1), image.random_hue(x, 0.5, 2),
            image.random_saturation(x, 1, 3, 3), image.random_brightness(x, 1, 4), image.adjust_gamma(x, 2.2, 0.5),
        ],
        COLOURS,
    ),
    "spaces": of(
        lambda tf, image, x: [
            image.rgb_to_hsv(x), image.hsv_to_rgb(x), image.rgb_to_yuv(x), image.yuv_to_rgb(x),
            image.rgb_to_hsv(image.grayscale_to_rgb(x[..., :1])),
        ],
        COLOURS[:1],
    ),
    "measures": of(
        lambda tf, image, x: [
            image.total_variation(x), image.image_gradients(x[:1]), image.sobel_edges(x[:1]),
            image.psnr(x, x[0] / 2, 255), image.ssim(x, x[::-1], 255, filter_size=2),
        ],
        GREY, GREY.shape,
    ),
    "decoded": decoded,
}  # fmt: skip

# Made with Pillow from parts of BYTES.
FILES = {
    "png": "iBL{Q4GJ0x0000DNk~Le00002000022nGNE0CKhsBme*a8%ab#RCt_YSfgKh!1?##bVkn0qMxK&44(l2N$Cg^x3?qJ00000NkvXXu0mjf",
    "deep": "iBL{Q4GJ0x0000DNk~Le00004000015C8xG0F1|sQUCw|5lKWrRCt_Y>^&k_!&J#@000hU0+`&LlVAV<002ovPDHLkV1f",
    "jpeg": "|JeWF01!$>Nk#wx0RR9200961|JwjV00;&K2L=TQ2L}fU2?z=d6b%du3k(?&6Au&}8Xq1V8XO!TBrYc)A}k{u94I#_EHE)NG&CP4"
    "IXyTsJT5adGXL8ELjeg12@DGi7!3^=G9erxGBPqUGBPqUGBPqUGBPqUGBPqUGBPqUGBPqUGBPqUGBPqUGBPqUGBPqUGBPqUGBW?b"
    "01*fP0{{dA0U`hb5di}c0sq7R6#xMN00000000000000000005|HJ?u5C8!L0{{a6000000000000IC30|f*TAqFBb|HJ?l0RaI3"
    "00000000000000000IR6!~h-<00II42LJ#700000000000RjL61Q9VZL1A(K+5ij#0RRFK0}%i}0J-4Q6_>OJkz<bYOBO-GB+{5@"
    "2U>4eZT)_~Q4t$)SEH3zAbMnpb(wBDo_nAF*#",
    "bmp": "LQOsZ00000001@s001Ze0006200031000317ytkO000O8006`e006`e0000000000004C_touX2000",
    "gif": "M@dFFH(>$*0RVvj0Kh~0tS@x{0000004x9i000620RR991pos82nYZn`2+y~00ICk000000ssL3f&Ndgz*1uX0000000;#D0R#vL06P",
}
