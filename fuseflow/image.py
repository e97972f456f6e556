"""`tf.image`."""

from fuseflow.frontend.ops.images.codecs import (
    decode_bmp,
    decode_gif,
    decode_image,
    decode_jpeg,
    decode_png,
    encode_jpeg,
    encode_png,
)
from fuseflow.frontend.ops.images.colours import (
    adjust_brightness,
    adjust_contrast,
    adjust_gamma,
    adjust_hue,
    adjust_saturation,
    convert_image_dtype,
    grayscale_to_rgb,
    hsv_to_rgb,
    per_image_standardization,
    random_brightness,
    random_contrast,
    random_hue,
    random_saturation,
    rgb_to_grayscale,
    rgb_to_hsv,
    rgb_to_yuv,
    yuv_to_rgb,
)
from fuseflow.frontend.ops.images.geometry import (
    ResizeMethod,
    central_crop,
    crop_to_bounding_box,
    flip_left_right,
    flip_up_down,
    pad_to_bounding_box,
    random_flip_left_right,
    random_flip_up_down,
    resize_image_with_crop_or_pad,
    resize_image_with_pad,
    resize_images,
    rot90,
    transpose,
)
from fuseflow.frontend.ops.images.geometry import resize_image_with_crop_or_pad as resize_with_crop_or_pad
from fuseflow.frontend.ops.images.geometry import resize_images as resize
from fuseflow.frontend.ops.images.geometry import transpose as transpose_image
from fuseflow.frontend.ops.images.measures import image_gradients, psnr, sobel_edges, ssim, total_variation
from fuseflow.frontend.ops.images.resizing import crop_and_resize, resize_bilinear, resize_nearest_neighbor
from fuseflow.frontend.ops.images.smooth_resizing import resize_area, resize_bicubic
from fuseflow.frontend.ops.images.suppression import non_max_suppression
from fuseflow.frontend.ops.nn.patches import extract_image_patches
from fuseflow.frontend.ops.nn.patches import extract_image_patches as extract_patches
from fuseflow.frontend.ops.random import random_crop
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "ResizeMethod", "adjust_brightness", "adjust_contrast", "adjust_gamma", "adjust_hue", "adjust_saturation",
    "central_crop", "convert_image_dtype", "crop_and_resize", "crop_to_bounding_box", "decode_bmp", "decode_gif",
    "decode_image", "decode_jpeg", "decode_png", "encode_jpeg", "encode_png", "extract_image_patches",
    "extract_patches", "flip_left_right", "flip_up_down", "grayscale_to_rgb", "hsv_to_rgb", "image_gradients",
    "non_max_suppression", "pad_to_bounding_box", "per_image_standardization", "psnr", "random_brightness",
    "random_contrast", "random_crop", "random_flip_left_right", "random_flip_up_down", "random_hue",
    "random_saturation", "resize", "resize_area", "resize_bicubic", "resize_bilinear", "resize_image_with_crop_or_pad",
    "resize_image_with_pad", "resize_images", "resize_nearest_neighbor", "resize_with_crop_or_pad", "rgb_to_grayscale",
    "rgb_to_hsv", "rgb_to_yuv", "rot90", "sobel_edges", "ssim", "total_variation", "transpose", "transpose_image",
    "yuv_to_rgb",
]  # fmt: skip

__getattr__ = _late_names(__name__)
