"""What the cases on Keras share."""

import zlib

import numpy as np


def noise(*shape, key=0):
    """Fixed float32 values in (-1, 1). Each key gives others."""
    return np.random.RandomState(zlib.crc32(str(key).encode())).uniform(-1, 1, shape).astype(np.float32)


def described(variables):
    return [f"{variable.name} {variable.shape.as_list()}" for variable in variables]


def filled(layer):
    """Gives a layer fixed weights, by their order. Spreads are positive."""
    values = [noise(*weight.shape.as_list(), key=index) for index, weight in enumerate(layer.weights)]
    is_spread = ["variance" in weight.name or "stddev" in weight.name for weight in layer.weights]
    layer.set_weights([1 + value / 2 if spread else value for spread, value in zip(is_spread, values)])
    return layer


def plain(value):
    """A configuration, losses or metrics, in Python's own types."""
    if hasattr(value, "items"):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, (np.generic, np.ndarray)) else value


def digest(array):
    """The shape, and two sums that depend on each element and its place."""
    flat = np.ravel(array).astype(np.float64)
    return [list(np.shape(array)), (10 + flat @ noise(flat.size, 2, key="digest")).tolist()]
