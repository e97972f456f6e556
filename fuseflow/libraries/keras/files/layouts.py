"""Weights that were stored in another arrangement than a layer's own: by cuDNN's layers, Theano or Keras 1."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

_GATE_COUNTS = {"LSTM": 4, "CuDNNLSTM": 4, "GRU": 3, "CuDNNGRU": 3}
_KERNEL_COUNTS = {"Conv1D": 1, "Conv2D": 1, "Conv3D": 1, "Conv2DTranspose": 1, "ConvLSTM2D": 2}
# For each gate of today's, its place in Keras 1, which kept three arrays for each.
_FIRST_GATES = {"GRU": (0, 1, 2), "LSTM": (0, 2, 1, 3), "ConvLSTM2D": (0, 2, 1, 3)}


@dataclass(frozen=True)
class Origin:
    """What wrote a file. Keras 1 did not say."""

    version: str | None
    backend: str | None


def stored_weights(layer: Any) -> list[Any]:
    """In the order of a file, which for a layer that holds others is not that of `weights`."""
    return layer.trainable_weights + layer.non_trainable_weights


def flipped(kernel: np.ndarray) -> np.ndarray:
    """A kernel for convolution as one for correlation, and the reverse. Theano convolves."""
    if not 3 <= np.ndim(kernel) <= 5:
        raise ValueError(f"A convolution's kernel has from 3 to 5 axes, but this has the shape {np.shape(kernel)}")
    return np.flip(kernel, tuple(range(np.ndim(kernel) - 2))).copy()


def kernels_of(layer: Any) -> list[Any]:
    """Those that Theano would have flipped."""
    count = _KERNEL_COUNTS.get(type(layer).__name__)
    return stored_weights(layer)[:count] if count else []


def converted(layer: Any, arrays: list[np.ndarray], origin: Origin) -> list[np.ndarray]:
    """The arrays of a file, as the layer's `stored_weights` need them. Those that cannot fit are left as they are."""
    weights, parts = stored_weights(layer), layer._all_layers()
    if origin.version is None and len(arrays) > len(weights):
        arrays = _with_gates_joined(parts, arrays, len(weights))
    if len(arrays) != len(weights):
        return arrays
    found = dict(zip(map(id, weights), arrays))
    for part in parts:
        for kernel in kernels_of(part):
            own = _kernel_of_keras_1(part, found[id(kernel)], kernel) if origin.version is None else found[id(kernel)]
            found[id(kernel)] = flipped(own) if origin.backend == "theano" else own
        if type(part).__name__ in _GATE_COUNTS and len(keys := [id(x) for x in stored_weights(part)]) == 3:
            found.update(zip(keys, _recurrent(part, *(found[key] for key in keys))))
    return [found[id(weight)] for weight in weights]


def _with_gates_joined(parts: list[Any], arrays: list[np.ndarray], count: int) -> list[np.ndarray]:
    part = next((part for part in parts if type(part).__name__ in _FIRST_GATES), None)
    gates = _FIRST_GATES.get(type(part).__name__, ())
    if len(arrays) != count * len(gates):
        return arrays
    is_leading = getattr(part, "data_format", None) == "channels_first"  # then so were the filters
    return [
        np.concatenate([arrays[start + 3 * gate + role] for gate in gates], 0 if is_leading else -1)
        for start in range(0, len(arrays), 3 * len(gates))
        for role in range(3)
    ]


def _kernel_of_keras_1(layer: Any, array: np.ndarray, kernel: Any) -> np.ndarray:
    """Keras 1 put the channels of a kernel where those of the images were."""
    kind, is_leading, rank = type(layer).__name__, layer.data_format == "channels_first", array.ndim
    rows_first = array.transpose(*range(2, rank), 1, 0) if rank > 2 else array
    if kind == "Conv1D":
        choices = [x[:, 0] for x in (array, rows_first) if rank == 4 and x.shape[1] == 1]
    else:
        choices = [rows_first if is_leading else array]
    if kind == "Conv2DTranspose" and rank == 4:
        choices = [choices[0].swapaxes(2, 3)]
    return next((x for x in choices if kernel.shape.is_compatible_with(x.shape)), array)


def _recurrent(layer: Any, kernel: np.ndarray, recurrent: np.ndarray, bias: np.ndarray) -> list[np.ndarray]:
    """cuDNN has two biases in one vector, and reads each gate's matrix as its transpose. The bias shows which it is."""
    kind = type(layer).__name__
    gates = _GATE_COUNTS[kind]
    width, own = gates * layer.units, tuple(stored_weights(layer)[2].shape.as_list())
    is_sized = kernel.shape[1:] == recurrent.shape[1:] == (width,)
    if not is_sized or bias.shape == own or bias.shape not in ((width,), (2, width), (2 * width,)):
        return [kernel, recurrent, bias]
    if gates == 3 and (width,) in (own, bias.shape):
        raise ValueError(
            f"The weights for the layer {layer.name} are not compatible with it: only one of the two is a GRU with "
            "reset_after=False, which computes something else"
        )
    if kind.startswith("CuDNN"):
        kernels = [np.hstack([x.T.reshape(x.shape) for x in np.hsplit(m, gates)]) for m in (kernel, recurrent)]
        return [*kernels, bias.ravel() if gates == 3 else np.tile(bias / 2, 2)]
    kernels = [np.hstack([x.reshape(x.shape[::-1]).T for x in np.hsplit(m, gates)]) for m in (kernel, recurrent)]
    return [*kernels, bias.reshape(2, width) if gates == 3 else bias.reshape(2, width).sum(0)]
