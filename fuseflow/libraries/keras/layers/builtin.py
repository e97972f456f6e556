"""What the built-in layers share: attributes and a configuration that follow from their constructors' arguments."""

from __future__ import annotations

import copy
import inspect
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import fuseflow as tf
from fuseflow.libraries.keras import activations, constraints, initializers, regularizers
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.structures import map_shapes
from fuseflow.libraries.keras.engine.weights import own_list

_KINDS: dict[str, Any] = {
    "activation": activations,
    "initializer": initializers,
    "regularizer": regularizers,
    "constraint": constraints,
}
_PER_CALL = (
    "_trainable_weights _non_trainable_weights _losses _callable_losses _updates _inbound_nodes _outbound_nodes"
    " _self_dependencies _self_restorations _initial_weights _layers _scope _reuse"
)


def _kind_of(argument: str) -> Any:
    return _KINDS.get(argument.rpartition("_")[2])


class BuiltinLayer(Layer):
    """A layer whose constructor calls `self._keep(locals())`, and which then needs no `get_config`."""

    _config_keys = own_list()

    def _keep(self, arguments: Mapping[str, Any]) -> None:
        """Sets an attribute for each argument. One whose name ends in "initializer", and so on, is looked up."""
        for key, value in arguments.items():
            if key not in ("self", "kwargs", "__class__", "name", "trainable"):
                setattr(self, key, kind.get(value) if (kind := _kind_of(key)) else value)
                self._config_keys.append(key)

    def _add(self, role: str, shape: Any, name: str | None = None, **options: Any) -> Any:
        """The weight `role`, with the `role_initializer`, `role_regularizer` and `role_constraint` that there are."""
        settings = {key: getattr(self, f"{role}_{key}", None) for key in ("initializer", "regularizer", "constraint")}
        return self.add_weight(name or role, shape, **settings, **options)

    def get_config(self) -> dict[str, Any]:
        config = super().get_config()
        for key in self._config_keys:
            value = getattr(self, key)
            config[key] = kind.serialize(value) if (kind := _kind_of(key)) else value
        return config

    def compute_output_shape(self, input_shape: Any) -> Any:
        return traced_output_shape(self, input_shape)


def traced_output_shape(layer: Layer, input_shape: Any) -> Any:
    """What an unbuilt copy of a layer gives in a graph of its own, for placeholders of these shapes."""
    twin = copy.copy(layer)
    for name in _PER_CALL.split():
        vars(twin).pop(name, None)
    twin.built = False
    with tf.Graph().as_default():
        inputs = map_shapes(lambda shape: tf.placeholder(layer.dtype or floatx(), shape), input_shape)
        return tf.nest.map_structure(lambda x: x.shape, twin(inputs))


def per_axis(value: Any, rank: int, name: str) -> tuple[int, ...]:
    """An integer for each of `rank` axes, given one for all or one for each."""
    try:
        sizes = tuple(map(int, value)) if hasattr(value, "__len__") else (operator.index(value),) * rank
    except (TypeError, ValueError):
        sizes = ()
    if len(sizes) != rank:
        raise ValueError(f"`{name}` must be an integer or a tuple of {rank} integers, not {value!r}")
    return sizes


def variant(
    init: Callable[..., None], fixed: Mapping[str, Any] | None = None, more: Iterable[str] = (), **defaults: Any
) -> Any:
    """A constructor like `init`, without the `fixed` parameters, with `more` at the end, and with other defaults."""
    *kept, rest = (p for p in inspect.signature(init).parameters.values() if p.name not in (fixed or ()))
    kept += [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in more]
    signature = inspect.Signature([*(p.replace(default=defaults.get(p.name, p.default)) for p in kept), rest])

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        try:
            given = signature.bind(self, *args, **kwargs).arguments
        except TypeError as error:
            raise TypeError(f"{type(self).__name__}() {error}") from None
        others = given.pop(rest.name, {})
        init(**{**(fixed or {}), **defaults, **given, **others})

    vars(__init__)["__signature__"] = signature
    return __init__
