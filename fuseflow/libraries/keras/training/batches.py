"""Checks a program's data against a model, and brings it into the order of the placeholders."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

import fuseflow as tf
from fuseflow.libraries.keras.backend.graph_state import is_symbolic
from fuseflow.libraries.keras.engine.structures import leaves

_log = logging.getLogger("fuseflow")


class Batch(NamedTuple):
    """Data as a program gives it."""

    x: Any
    y: Any = None
    sample_weight: Any = None


def as_batch(item: Any, needs_targets: bool = True) -> Batch:
    """What a generator or a dataset gave. Inputs may come alone."""
    is_parted = type(item) is tuple or (needs_targets and isinstance(item, list | tuple))
    if not is_parted:
        return Batch(item)
    if not 1 <= len(item) <= 3:
        raise ValueError(f"A batch must be `(x, y)` or `(x, y, sample_weight)`, but it has {len(item)} items")
    return Batch(*item)


def length_of(data: Any) -> int | None:
    """The number of rows, or None if only a run can tell."""
    if isinstance(data, tf.SparseTensorValue):
        return int(data.dense_shape[0])
    return None if data is None or is_symbolic(data) else data.shape[0]


def _as_array(data: Any, expected: Any) -> Any:
    """A vector is a column, unless a vector is expected. What has a shape and rows, as in HDF5, is not read whole."""
    if type(data) is not np.ndarray:
        if data is None or isinstance(data, tf.SparseTensorValue):
            return data
        if hasattr(data, "tocsr"):
            return data.tocsr()
        if not hasattr(data, "shape") or hasattr(data, "iloc") or isinstance(data, np.ndarray | np.generic):
            data = np.asarray(data)
        if is_symbolic(data) and data.shape.rank is None:
            return data
    if not len(data.shape):
        raise ValueError(f"Expected an array of samples, but got the scalar {data!r}")
    if len(data.shape) == 1 and (expected is None or len(expected) != 1):
        return tf.expand_dims(data, 1) if is_symbolic(data) else np.asarray(data)[:, None]
    return data


def _parts(data: Any, names: Sequence[str], structure: Any) -> list[Any]:
    if isinstance(data, Mapping):
        if isinstance(structure, Mapping) and data.keys() == structure.keys() and not data.keys() >= set(names):
            return leaves(data)
        if missing := [name for name in names if name not in data]:
            raise ValueError(f'No data provided for "{missing[0]}". Need data for each key in: {list(names)}')
        return [data[name] for name in names]
    if not isinstance(data, list | tuple) or isinstance(data, tf.SparseTensorValue):
        return [data]
    if len(names) == 1 and len(data) and not isinstance(data[0], list | Mapping) and not np.ndim(data[0]):
        return data if len(data) == 1 and is_symbolic(data[0]) else [np.asarray(data)]  # type: ignore[return-value]
    if len(data) != len(names) and all(hasattr(item, "shape") for item in leaves(data)):
        return leaves(data)
    is_one = len(names) == 1 and len(data) > 1 and isinstance(data[0], list)
    return [np.asarray(data)] if is_one else list(data)


def arrays_for(data: Any, names: Sequence[str], shapes: Any, what: str, structure: Any = None) -> list[Any]:
    """One array for each name, whose sizes after the first are checked if there are `shapes`."""
    if not names:
        if data is not None and (not isinstance(data, list | tuple | Mapping) or len(data)):
            raise ValueError(f"Error when checking model {what}: expected no data, but got {data!r:.200}")
        return []
    parts = [data] if type(data) is np.ndarray else _parts(data, names, structure)
    if data is None or len(parts) != len(names):
        raise ValueError(
            f"Error when checking model {what}: expected {len(names)} arrays, for {list(names)}, but got "
            f"{0 if data is None else len(parts)}"
        )
    arrays = [_as_array(part, shapes and shapes[index]) for index, part in enumerate(parts)]
    for name, array, shape in zip(names, arrays, shapes or ()):
        if not fits(array, shape):
            raise ValueError(
                f"Error when checking {what}: expected {name} to have shape {shape}, but got an array with shape "
                f"{array.shape}"
            )
    return arrays


def fits(array: Any, shape: Any) -> bool:
    if shape is None or not hasattr(array, "shape"):
        return True
    if is_symbolic(array):
        return array.shape[1:].is_compatible_with(shape[1:])
    found = array.shape
    return found[1:] == shape[1:] or (
        len(found) == len(shape) and all(size in (None, other) for size, other in zip(shape[1:], found[1:]))
    )


def check_lengths(arrays: Sequence[Any]) -> None:
    if len(lengths := {length_of(array) for array in arrays} - {None}) > 1:
        raise ValueError(
            f"Inputs, targets and sample weights should have the same number of samples, but they have {lengths}"
        )


def by_output(given: Any, names: Sequence[str], what: str) -> list[Any]:
    """Sample or class weights for each output, or None."""
    if given is None or (isinstance(given, list | tuple) and not given):
        return [None] * len(names)
    if len(names) == 1:
        if isinstance(given, Mapping) and names[0] in given:
            return [given[names[0]]]
        is_listed = isinstance(given, list | tuple) and len(given) == 1 and not np.isscalar(given[0])
        return list(given) if is_listed else [given]
    if isinstance(given, Mapping):
        if unknown := given.keys() - set(names):
            raise ValueError(f"Unknown entries in the {what} dictionary: {list(unknown)}. The outputs are {names}")
        return [given.get(name) for name in names]
    if not isinstance(given, list | tuple):
        raise TypeError(f"The model has several outputs, so `{what}` should be a list or a dict, not {given!r:.200}")
    if len(given) != len(names):
        raise ValueError(f"`{what}` is a list of {len(given)} elements, but the model has {len(names)} outputs")
    return list(given)


def weights_for(target: Any, sample_weight: Any, class_weight: Any, is_temporal: bool) -> Any:
    """The product of the two kinds of weight, or None if there is neither."""
    if sample_weight is not None and not is_symbolic(sample_weight):
        sample_weight = np.asarray(sample_weight)
        if sample_weight.ndim != 1 + is_temporal:
            raise ValueError(
                f"Found a sample_weight array with shape {sample_weight.shape}. It needs two axes if `compile` got "
                'sample_weight_mode="temporal", and otherwise one'
            )
        if isinstance(target, np.ndarray) and target.shape[: sample_weight.ndim] != sample_weight.shape:
            raise ValueError(
                f"Found a sample_weight of shape {sample_weight.shape} for targets of shape {target.shape}"
            )
    if not isinstance(class_weight, Mapping):
        return sample_weight
    if target is None or is_symbolic(target) or len(target.shape) > 2:
        raise ValueError("`class_weight` is not supported for targets that are tensors, or have three or more axes")
    classes = np.argmax(target, 1) if target.shape[1:] > (1,) else np.reshape(target, -1)
    present, places = np.unique(classes, return_inverse=True)
    if missing := [kind for kind in present.tolist() if kind not in class_weight]:
        raise ValueError(f"`class_weight` must contain all classes in the data, but it lacks {missing}")
    weights = np.array([class_weight[kind] for kind in present.tolist()], np.float64)[places]
    return weights if sample_weight is None else weights * sample_weight


def warn_of_unused_class_weight(class_weight: Any) -> None:
    """Programs pass scikit-learn's array, or "auto", which have no effect in TensorFlow either."""
    items = class_weight if isinstance(class_weight, list | tuple) else [class_weight]
    if not all(isinstance(item, Mapping | None) for item in items):
        _log.warning("`class_weight` has no effect unless it is a dictionary, but it is %r", class_weight)
