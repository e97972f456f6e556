"""`tf.keras.preprocessing.image`: the package's, with Keras's settings as the defaults for formats and types."""

from __future__ import annotations

import functools
import inspect
import types
from collections.abc import Callable
from typing import Any, Self

from keras_preprocessing import image
from scipy import ndimage

from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.backend.settings import floatx, image_data_format
from fuseflow.libraries.keras.training.enqueuers import Sequence

_SPACE = "keras.preprocessing.image"
_SETTINGS = {"data_format": image_data_format, "dtype": floatx}

# It finds `affine_transform` in `ndimage.interpolation`, which SciPy is removing.
image.affine_transformations.ndimage = types.SimpleNamespace(interpolation=ndimage)


def _with_settings(function: Callable[..., Any]) -> Any:
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        bound = signature.bind(*args, **kwargs)
        for name in _SETTINGS.keys() & signature.parameters.keys():
            if bound.arguments.get(name) is None:
                bound.arguments[name] = _SETTINGS[name]()
        return function(*bound.args, **bound.kwargs)

    return call


array_to_img, img_to_array, save_img = map(_with_settings, (image.array_to_img, image.img_to_array, image.save_img))

export_names(__name__, "array_to_img img_to_array save_img", _SPACE)
export_names(
    "keras_preprocessing.image",
    "apply_affine_transform apply_brightness_shift apply_channel_shift load_img random_brightness random_channel_shift"
    " random_rotation random_shear random_shift random_zoom",
    _SPACE,
    f"python.{_SPACE}",
)


@export(f"{_SPACE}.Iterator")
class Iterator(image.Iterator, Sequence):
    """Batches of images, by their index or one after another without end."""


class _OwnSequence:
    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        """The package's `__new__` would import TensorFlow, to add its Sequence to the bases."""
        return object.__new__(cls)


@export(f"{_SPACE}.NumpyArrayIterator")
class NumpyArrayIterator(_OwnSequence, image.NumpyArrayIterator, Iterator):
    """Batches of the images in an array."""

    __init__ = _with_settings(image.NumpyArrayIterator.__init__)


@export(f"{_SPACE}.DirectoryIterator")
class DirectoryIterator(_OwnSequence, image.DirectoryIterator, Iterator):
    """Batches of the images under a directory, which has a subdirectory for each class."""

    __init__ = _with_settings(image.DirectoryIterator.__init__)


class DataFrameIterator(_OwnSequence, image.DataFrameIterator, Iterator):
    """Batches of the images whose files a table of pandas lists."""


def _giving(kind: type, method: Any) -> Any:
    """The package's method, making our iterator in the place of its own of that name."""
    names = method.__globals__ | {kind.__name__: kind}
    return functools.wraps(method)(types.FunctionType(method.__code__, names, None, method.__defaults__))


@export(f"{_SPACE}.ImageDataGenerator")
class ImageDataGenerator(image.ImageDataGenerator):
    """Standardizes images and changes them at random. Its `flow` methods give batches of those."""

    __init__ = _with_settings(image.ImageDataGenerator.__init__)
    flow = _giving(NumpyArrayIterator, image.ImageDataGenerator.flow)
    flow_from_directory = _giving(DirectoryIterator, image.ImageDataGenerator.flow_from_directory)
    flow_from_dataframe = _giving(DataFrameIterator, image.ImageDataGenerator.flow_from_dataframe)
