"""`tf.image`."""

from fuseflow.frontend.ops.images.resizing import crop_and_resize, resize_bilinear, resize_nearest_neighbor
from fuseflow.frontend.ops.images.suppression import non_max_suppression
from fuseflow.frontend.ops.nn.patches import extract_image_patches

__all__ = [
    "crop_and_resize", "extract_image_patches", "non_max_suppression", "resize_bilinear", "resize_nearest_neighbor",
]  # fmt: skip
