"""`tf.keras.preprocessing.image`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.preprocessing.images import (
    DirectoryIterator as DirectoryIterator, ImageDataGenerator as ImageDataGenerator, Iterator as Iterator,
    NumpyArrayIterator as NumpyArrayIterator, array_to_img as array_to_img, img_to_array as img_to_array,
    save_img as save_img,
)
from keras_preprocessing.image import (
    apply_affine_transform as apply_affine_transform, apply_brightness_shift as apply_brightness_shift,
    apply_channel_shift as apply_channel_shift, load_img as load_img, random_brightness as random_brightness,
    random_channel_shift as random_channel_shift, random_rotation as random_rotation, random_shear as random_shear,
    random_shift as random_shift, random_zoom as random_zoom,
)

__all__ = [
    "DirectoryIterator", "ImageDataGenerator", "Iterator", "NumpyArrayIterator", "apply_affine_transform",
    "apply_brightness_shift", "apply_channel_shift", "array_to_img", "img_to_array", "load_img", "random_brightness",
    "random_channel_shift", "random_rotation", "random_shear", "random_shift", "random_zoom", "save_img",
]
