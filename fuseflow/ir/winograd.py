"""Winograd's convolution: its matrices, and what its primitives compute.

Along one axis, `tile` outputs of a filter of `window` taps take `tile + window - 1` multiplications: the filter and the
inputs are each turned into values at that many **points**, multiplied point by point, and turned back. With channels,
the multiplications at each point are one matrix product.

A row of tiles is a **band**. The bands of all images are numbered through, and grouped into blocks.

The gradient by the filter is the same, transposed: the inputs and the outputs' gradient are turned into points,
multiplied and summed over all the tiles, and turned back into taps.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuseflow.ir.alignment import aligned_empty

MIN_CHANNELS = 16  # stencils and counting filters have fewer, and must stay exact. They also fill the widest vector
# The finite points, by the number of all points. The textbook's 1 and 2 for six give four times the error of these.
POINTS = {1: (), 4: (0, 1, -1), 6: (0, 0.625, -0.625, 1.5, -1.5), 8: (0, 0.5, -0.5, 1, -1, 2, -2)}


class Matrices(NamedTuple):
    input: np.ndarray  # [point, pixel]
    filter: np.ndarray  # [point, tap]
    output: np.ndarray  # [pixel, point]

    @property
    def gradient(self) -> np.ndarray:
        return self.output.T

    @property
    def taps(self) -> np.ndarray:
        return self.filter.T


@functools.lru_cache(64)
def matrices(tile: int, window: int) -> Matrices:
    """Toom and Cook's construction. The last point is infinity. Float32 holds `input` and `output` exactly."""
    points = np.array(POINTS[tile + window - 1], float)
    others = [np.delete(points, i) for i in range(len(points))]
    inputs = [*(np.append(np.poly(rest)[::-1], 0) for rest in others), np.atleast_1d(np.poly(points))[::-1]]
    taps = [point ** np.arange(window) / np.prod(point - rest) for point, rest in zip(points, others)]
    outputs = [point ** np.arange(tile) for point in points]
    return Matrices(np.array(inputs), np.array([*taps, np.eye(window)[-1]]), np.array([*outputs, np.eye(tile)[-1]]).T)


def is_too_small(sides: Sequence[int], window: Sequence[int], starts: Sequence[int]) -> bool:
    """Whether an image is no longer than the filter's reach to either side, so that most taps meet only padding.

    Their rounding errors would still reach every result of a tile, and exceed the bound.
    """
    return any(side <= max(start, taps - 1 - start) for side, taps, start in zip(sides, window, starts))


def _along_both(part: str, tile: Sequence[int], window: Sequence[int]) -> np.ndarray:
    down, across = (getattr(matrices(*sizes), part) for sizes in zip(tile, window))
    return np.kron(down, across)


def _patches(
    x: np.ndarray, shape: Sequence[int], tile: Sequence[int], window: Sequence[int], starts: Sequence[int], count: int
) -> np.ndarray:
    """What each tile reads, as [band, tile, row, column, channel]. Outside the images, that is zero."""
    blocks, _, bands, columns, _ = shape
    image, band = np.divmod(np.arange(blocks * bands), max(count, 1))
    rows = (band * tile[0] - starts[0])[:, None] + np.arange(tile[0] + window[0] - 1)
    across = (np.arange(columns) * tile[1] - starts[1])[:, None] + np.arange(tile[1] + window[1] - 1)
    indices = image[:, None, None, None], rows[:, None, :, None], across[None, :, None, :]
    inside = (np.where((index >= 0) & (index < size), index, size) for index, size in zip(indices, x.shape))
    return np.pad(x.astype(np.float64), [(0, 1), (0, 1), (0, 1), (0, 0)])[tuple(inside)]


def transformed_input(
    x: np.ndarray, shape: Sequence[int], tile: Sequence[int], window: Sequence[int], starts: Sequence[int], count: int
) -> np.ndarray:
    """[block, point, band, tile, channel], of images that have `starts` zeros before them and `count` bands each."""
    blocks, points, bands, columns, channels = shape
    patches = _patches(x, shape, tile, window, starts, count).reshape(blocks, bands, columns, points, channels)
    return np.moveaxis(_along_both("input", tile, window) @ patches, 3, 1)


def transformed_gradient(
    gradient: np.ndarray, shape: Sequence[int], tile: Sequence[int], window: Sequence[int], count: int
) -> np.ndarray:
    """Laid out as the transformed input is."""
    blocks, _, bands, columns, channels = shape
    tiles = _patches(gradient, shape, tile, (1, 1), (0, 0), count)
    tiles = tiles.reshape(blocks, bands, columns, tile[0] * tile[1], channels)
    return np.moveaxis(_along_both("gradient", tile, window) @ tiles, 3, 1)


def transformed_filter(filter: np.ndarray, shape: Sequence[int], tile: Sequence[int]) -> np.ndarray:
    """[point, panel, input channel, output channel within the panel], which is how a product reads it best."""
    (height, width, inputs, outputs), (_, panels, _, panel_width) = filter.shape, shape
    padded = np.pad(filter, [(0, 0)] * 3 + [(0, rest)]) if (rest := panels * panel_width - outputs) else filter
    taps = padded.reshape(height * width, inputs, panels, panel_width).swapaxes(1, 2).reshape(height * width, -1)
    matrix = _along_both("filter", tile, (height, width)).astype(filter.dtype)
    return np.matmul(matrix, taps, out=aligned_empty((len(matrix), taps.shape[1]), filter.dtype))


def transformed_output(
    products: np.ndarray, x: np.ndarray, filter: np.ndarray, tile: Sequence[int], starts: Sequence[int], count: int
) -> np.ndarray:
    """[row of any image, column, channel], in whole tiles.

    The transforms would spread a NaN over a tile and turn an infinity into one, so such a tile is summed directly.
    So is an image that turns out too small.
    """
    (blocks, _, bands, columns, outputs), window = products.shape, filter.shape[:2]
    tiles = _along_both("output", tile, window) @ np.moveaxis(products, 1, 3)
    tiles = tiles.reshape(blocks * bands, columns, *tile, outputs)
    spoilt = ~np.isfinite(tiles.astype(products.dtype)).all((2, 3, 4)) | is_too_small(x.shape[1:3], window, starts)
    if spoilt.any():
        patches = _patches(x, products.shape, tile, window, starts, count)[spoilt]
        tiles[spoilt] = sum(patches[:, i : i + tile[0], j : j + tile[1]] @ filter[i, j] for i, j in np.ndindex(window))
    return tiles.swapaxes(1, 2)


def transformed_taps(
    sums: np.ndarray,
    x: np.ndarray,
    gradient: np.ndarray,
    shape: Sequence[int],
    tile: Sequence[int],
    starts: Sequence[int],
) -> np.ndarray:
    """The filter's gradient, from [point, input channel, output channel]. A spoilt one is summed directly."""
    window, (images, height, width, _) = shape[:2], gradient.shape
    taps = np.tensordot(_along_both("taps", tile, window), sums, 1)
    if np.isfinite(taps.astype(sums.dtype)).all() and not is_too_small(x.shape[1:3], window, starts):
        return taps
    patches = _patches(x, (images, 0, height, width, 0), (1, 1), window, starts, height)
    return np.tensordot(patches, gradient.reshape(images * height, width, shape[3]), ((0, 1), (0, 1)))
