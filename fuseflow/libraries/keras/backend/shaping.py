"""Functions that move elements: reshaping, joining, repeating, padding and enlarging."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.settings import checked_format
from fuseflow.libraries.keras.backend.tensors import is_sparse, to_dense


def sizes_of(x: Any) -> list[Any]:
    """For each axis a number if its size is known now, and otherwise a tensor."""
    known = x.shape.as_list()
    found = tf.shape(x) if None in known else known
    return [found[axis] if size is None else size for axis, size in enumerate(known)]


def in_layout(data_format: str | None, batch: Any, spatial: Any, channels: Any) -> list[Any]:
    """Something for each axis of a batch, in the order of `data_format`."""
    is_first = checked_format(data_format) == "channels_first"
    return [batch, channels, *spatial] if is_first else [batch, *spatial, channels]


def spatial_axes(data_format: str | None, rank: int) -> range:
    first = 2 if checked_format(data_format) == "channels_first" else 1
    return range(first, first + rank)


@export("keras.backend.shape")
def shape(x: Any) -> tf.Tensor:
    """The shape as a tensor."""
    return tf.shape(x)


@export("keras.backend.reshape")
def reshape(x: Any, shape: Any) -> tf.Tensor:
    """The same elements in another shape."""
    return tf.reshape(x, shape)


@export("keras.backend.flatten")
def flatten(x: Any) -> tf.Tensor:
    """All elements as a vector."""
    return tf.reshape(x, [-1])


@export("keras.backend.batch_flatten")
def batch_flatten(x: Any) -> tf.Tensor:
    """Each example as a vector."""
    return tf.reshape(x, [-1, tf.reduce_prod(tf.shape(x)[1:])])


@export("keras.backend.expand_dims")
def expand_dims(x: Any, axis: Any = -1) -> tf.Tensor:
    """Adds an axis of size 1."""
    return tf.expand_dims(x, axis)


@export("keras.backend.squeeze")
def squeeze(x: Any, axis: int) -> tf.Tensor:
    """Removes an axis of size 1."""
    return tf.squeeze(x, [axis])


@export("keras.backend.transpose")
def transpose(x: Any) -> tf.Tensor:
    """Reverses the order of the axes."""
    return tf.transpose(x)


@export("keras.backend.permute_dimensions")
def permute_dimensions(x: Any, pattern: Any) -> tf.Tensor:
    """Puts the axes in another order."""
    return tf.transpose(x, pattern)


@export("keras.backend.reverse")
def reverse(x: Any, axes: Any) -> tf.Tensor:
    """Reverses the elements along one axis, or several."""
    return tf.reverse(x, [axes] if isinstance(axes, int) else axes)


@export("keras.backend.gather")
def gather(reference: Any, indices: Any) -> tf.Tensor:
    """The rows at these indices."""
    return tf.gather(reference, indices)


@export("keras.backend.one_hot")
def one_hot(indices: Any, num_classes: Any) -> tf.Tensor:
    """For each index a float32 row of zeros, with a 1 there."""
    return tf.one_hot(indices, num_classes)


@export("keras.backend.stack")
def stack(x: Any, axis: int = 0) -> tf.Tensor:
    """Joins tensors along a new axis."""
    return tf.stack(x, axis)


@export("keras.backend.concatenate")
def concatenate(tensors: Sequence[Any], axis: int = -1) -> Any:
    """Joins tensors along an axis. The result is sparse if they all are."""
    if all(map(is_sparse, tensors)):
        rank = tensors[0].shape.rank
        return tf.sparse_concat(axis + rank if axis < 0 and rank else axis, list(tensors))
    return tf.concat([to_dense(x) for x in tensors], axis)


@export("keras.backend.tile")
def tile(x: Any, n: Any) -> tf.Tensor:
    """Copies of `x` side by side, `n[axis]` along each axis."""
    return tf.tile(x, [n] if isinstance(n, int) else n)


@export("keras.backend.repeat")
def repeat(x: Any, n: Any) -> tf.Tensor:
    """A batch of sequences, each of which is a row of the matrix `x`, `n` times."""
    x = tf.convert_to_tensor(x)
    x.shape.assert_has_rank(2)
    return tf.tile(tf.expand_dims(x, 1), [1, n, 1])


@export("keras.backend.repeat_elements")
def repeat_elements(x: Any, rep: int, axis: int) -> tf.Tensor:
    """Each element `rep` times in a row along an axis, as `numpy.repeat` gives."""
    x = tf.convert_to_tensor(x)
    sizes, known = sizes_of(x), list(x.shape)
    axis = range(len(sizes))[axis]
    copies = tf.tile(tf.expand_dims(x, axis + 1), [rep if each == axis + 1 else 1 for each in range(len(sizes) + 1)])
    sizes[axis] *= rep
    known[axis] *= rep
    repeated = tf.reshape(copies, sizes)
    repeated.set_shape(known)
    return repeated


def enlarged(x: Any, factors: Sequence[int], data_format: str | None) -> tf.Tensor:
    """Repeats each element along the spatial axes."""
    for axis, factor in zip(spatial_axes(data_format, len(factors)), factors):
        x = repeat_elements(x, factor, axis)
    return x


@export("keras.backend.resize_images")
def resize_images(
    x: Any, height_factor: int, width_factor: int, data_format: str, interpolation: str = "nearest"
) -> tf.Tensor:
    """Enlarges images by whole factors, with the "nearest" pixel or a "bilinear" mix of four."""
    if interpolation not in ("nearest", "bilinear"):
        raise ValueError(f'interpolation must be "nearest" or "bilinear", not {interpolation!r}')
    if interpolation == "nearest":
        return enlarged(x, (height_factor, width_factor), data_format)
    is_first = checked_format(data_format) == "channels_first"
    images = tf.transpose(x, [0, 2, 3, 1]) if is_first else tf.convert_to_tensor(x)
    _, height, width, _ = sizes_of(images)
    images = tf.image.resize_bilinear(images, [height * height_factor, width * width_factor], half_pixel_centers=True)
    return tf.transpose(images, [0, 3, 1, 2]) if is_first else images


@export("keras.backend.resize_volumes")
def resize_volumes(x: Any, depth_factor: int, height_factor: int, width_factor: int, data_format: str) -> tf.Tensor:
    """Enlarges volumes by repeating each element."""
    return enlarged(x, (depth_factor, height_factor, width_factor), data_format)


def padded(x: Any, pairs: Any, data_format: str | None) -> tf.Tensor:
    """Adds zeros before and after along each spatial axis."""
    return tf.pad(x, in_layout(data_format, [0, 0], map(list, pairs), [0, 0]))


@export("keras.backend.temporal_padding")
def temporal_padding(x: Any, padding: Any = (1, 1)) -> tf.Tensor:
    """Adds steps of zeros before and after each sequence."""
    return padded(x, [padding], "channels_last")


@export("keras.backend.spatial_2d_padding")
def spatial_2d_padding(x: Any, padding: Any = ((1, 1), (1, 1)), data_format: str | None = None) -> tf.Tensor:
    """Adds zeros around images."""
    return padded(x, padding, data_format)


@export("keras.backend.spatial_3d_padding")
def spatial_3d_padding(x: Any, padding: Any = ((1, 1), (1, 1), (1, 1)), data_format: str | None = None) -> tf.Tensor:
    """Adds zeros around volumes."""
    return padded(x, padding, data_format)
