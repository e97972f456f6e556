"""What the authors of layers import as `tensorflow.python.keras.utils.tf_utils`, and from the back end's own module."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.keras.backend.graph_state import is_symbolic
from fuseflow.libraries.keras.engine.structures import as_shapes, as_tuples

_UTILS, _BACKEND = "python.keras.utils.tf_utils", "python.keras.backend"
export_names("fuseflow.frontend.control.modes", "smart_cond constant_value=smart_constant_value", _UTILS)
export_names("fuseflow.libraries.keras.backend.graph_state", "is_symbolic_tensor=is_symbolic", _UTILS)
export_names("fuseflow.libraries.keras.backend.sessions", "_get_session=get_session", _BACKEND)


@export(f"{_UTILS}.convert_shapes")
def convert_shapes(input_shape: Any, to_tuples: bool = True) -> Any:
    return as_tuples(input_shape) if to_tuples else as_shapes(input_shape)


@export(f"{_UTILS}.shape_type_conversion")
def shape_type_conversion(fn: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Decorates a `build` or a `compute_output_shape` that is written for tuples, to take and give TensorShapes."""

    @functools.wraps(fn)
    def converting(layer: Any, input_shape: Any) -> Any:
        result = fn(layer, None if input_shape is None else as_tuples(input_shape))
        return None if result is None else as_shapes(result)

    return converting


@export(f"{_UTILS}.map_structure_with_atomic")
def map_structure_with_atomic(is_atomic_fn: Any, map_fn: Any, nested: Any) -> Any:
    """`nest.map_structure`, for which `is_atomic_fn` says what is a leaf."""
    if is_atomic_fn(nested):
        return map_fn(nested)
    if not tf.nest.is_nested(nested):
        raise ValueError(f"{nested!r} is neither atomic nor a structure")
    within = functools.partial(map_structure_with_atomic, is_atomic_fn, map_fn)
    if isinstance(nested, Mapping):
        return {key: within(item) for key, item in nested.items()}
    return getattr(nested, "_make", type(nested))(map(within, nested))


@export(f"{_UTILS}.is_tensor_or_tensor_list")
def is_tensor_or_tensor_list(v: Any) -> bool:
    return isinstance(next(iter(tf.nest.flatten(v)), None), tf.Tensor)


@export(f"{_UTILS}.is_tensor_or_variable")
def is_tensor_or_variable(x: Any) -> bool:
    return is_symbolic(x)


@export(f"{_UTILS}.are_all_symbolic_tensors")
def are_all_symbolic_tensors(tensors: Iterable[Any]) -> bool:
    return all(map(is_symbolic, tensors))


@export(f"{_UTILS}.maybe_init_scope")
def maybe_init_scope(layer: Any) -> Any:
    return tf.init_scope()


@export(f"{_BACKEND}._to_tensor", f"{_BACKEND}._constant_to_tensor")
def to_tensor(x: Any, dtype: Any) -> tf.Tensor:
    return tf.convert_to_tensor(x, dtype)


@export(f"{_BACKEND}._get_available_gpus")
def available_gpus() -> list[str]:
    return [device.name for device in tf.keras.backend.get_session().list_devices() if device.device_type == "GPU"]
