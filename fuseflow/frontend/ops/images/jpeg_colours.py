"""The last steps of decoding a JPEG image, in libjpeg's integer arithmetic, for where no binding does them."""

from __future__ import annotations

import numpy as np

_FROM_CHROMA = np.array([[0, -22554, 116130], [91881, -46802, 0]])  # JFIF's weights of Cb and Cr, in units of 2**-16
_TO_BRIGHTNESS = np.array([[19595], [38470], [7471]])  # and of red, green and blue


def _doubled(x: np.ndarray, axis: int, biases: tuple[int, int]) -> np.ndarray:
    """Two sums for each sample: three times itself, a bias, and its neighbour on one side or the other."""
    index = np.arange(x.shape[axis])
    halves = [3 * x + x.take(index + side, axis, mode="clip") + bias for side, bias in zip((-1, 1), biases)]
    return np.stack(halves, axis + 1).reshape((-1, x.shape[1]) if axis == 0 else (x.shape[0], -1))


def smoothed(plane: np.ndarray, across: int, down: int) -> np.ndarray:
    """Fancy upscaling, from a component whose samples were each repeated so many times."""
    coarse = plane[::down, ::across].astype(np.int32)
    if max(across, down) != 2 or (across == 2 and coarse.shape[1] <= 2):
        return plane
    if across == down:
        fine = _doubled(_doubled(coarse, 0, (0, 0)), 1, (8, 7)) >> 4
    else:
        fine = _doubled(coarse, across - 1, (1, 2)) >> 2
    return fine[: plane.shape[0], : plane.shape[1]].astype(np.uint8)


def from_ycc(samples: np.ndarray) -> np.ndarray:
    """RGB from YCbCr, or CMYK from YCCK."""
    shifts = ((samples[..., 1:3].astype(np.int32) - 128) @ _FROM_CHROMA + 2**15) >> 16
    rgb = np.clip(samples[..., :1] + shifts, 0, 255).astype(np.uint8)
    return rgb if samples.shape[2] == 3 else np.concatenate([255 - rgb, samples[..., 3:]], -1)


def brightness(rgb: np.ndarray) -> np.ndarray:
    return ((rgb @ _TO_BRIGHTNESS + 2**15) >> 16).astype(np.uint8)


def from_cmyk(inks: np.ndarray, is_inverted: bool) -> np.ndarray:
    """RGB, as TensorFlow makes it. Adobe's programs store the inks inverted."""
    light = (inks if is_inverted else 255 - inks).astype(np.uint16)
    return (light[..., :3] * light[..., 3:] // 255).astype(np.uint8)
