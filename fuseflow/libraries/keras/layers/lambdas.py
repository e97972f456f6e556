"""`Lambda`. Its configuration holds bytecode, which is run only if this process wrote it or the user trusts it."""

from __future__ import annotations

import base64
import importlib.util
import marshal
import os
import sys
import types
import weakref
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.structures import as_shapes, as_tuples, leaves, map_shapes
from fuseflow.libraries.keras.layers.builtin import traced_output_shape
from fuseflow.libraries.keras.serialization import deserialize_keras_object, get_custom_objects, has_arg
from fuseflow.libraries.objects.trackable import NoDependency

TRUST = "FUSEFLOW_TRUST_LAMBDAS"

_written: weakref.WeakValueDictionary[str, types.CodeType] = weakref.WeakValueDictionary()


def func_dump(func: Any) -> tuple[str, Any, Any]:
    """A function's code as text, its defaults and its closure. `marshal` ignores the version that follows the code."""
    text = base64.encodebytes(marshal.dumps(func.__code__) + importlib.util.MAGIC_NUMBER).decode()
    _written[text] = func.__code__
    return text, func.__defaults__, func.__closure__ and tuple(cell.cell_contents for cell in func.__closure__)


def func_load(dumped: Any, namespace: dict[str, Any], layer_name: Any = None) -> Any:
    """Undoes `func_dump`, with these globals."""
    text, defaults, closure = (dumped, None, None) if isinstance(dumped, str) else dumped
    if (code := _written.get(text)) is None:
        advice = f"Supply the function as `custom_objects={{{layer_name!r}: function}}`"
        raw = base64.b64decode(text)
        if not raw.endswith(importlib.util.MAGIC_NUMBER):
            raise ValueError(f"The Lambda layer {layer_name!r} holds the bytecode of another Python. {advice}")
        if os.environ.get(TRUST) != "1":
            raise ValueError(
                f"The Lambda layer {layer_name!r} holds code, which loading would run. {advice}, or if you trust "
                f"the file, set {TRUST}=1"
            )
        code = marshal.loads(raw)
    cells = closure and tuple(types.CellType(value) for value in closure)
    return types.FunctionType(code, namespace, None, defaults and tuple(defaults), cells or None)


def _described(value: Any) -> tuple[Any, str, str | None]:
    if isinstance(value, types.FunctionType):
        return func_dump(value), "lambda", value.__module__
    return (value.__name__, "function", value.__module__) if callable(value) else (value, "raw", None)


@export("keras.layers.Lambda")
class Lambda(Layer):
    """A function as a layer. It gets `arguments`, and `mask` and `training` if it has parameters of those names."""

    def __init__(
        self, function: Any, output_shape: Any = None, mask: Any = None, arguments: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.function, self.mask, self.supports_masking = function, mask, mask is not None
        self.arguments: Any = NoDependency(arguments or {})
        self._output_shape: Any = NoDependency(output_shape)
        self._made: Any = NoDependency({})

    def call(self, inputs: Any, mask: Any = None, training: Any = None) -> Any:
        offered = {"mask": mask, "training": training}
        wanted = {key: value for key, value in offered.items() if has_arg(self.function, key)}
        with tf.variable_creator_scope(self._variable):
            return self.function(inputs, **self.arguments | wanted)

    def _variable(self, make: Any, **options: Any) -> Any:
        """A variable that the function makes is a weight, and is found again by its name in later calls."""
        if (name := options.get("name")) not in self._made:
            self._made[name] = variable = make(**options)
            self._keep_weight(variable, variable.trainable)
        return self._made[name]

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return self.mask(inputs, mask) if callable(self.mask) else self.mask

    def compute_output_shape(self, input_shape: Any) -> Any:
        if self._output_shape is None:
            twin = Lambda(self.function, None, None, self.arguments, name=self.name, dtype=self.dtype)
            return traced_output_shape(twin, input_shape)
        if callable(self._output_shape):
            return as_shapes(self._output_shape(as_tuples(input_shape)))
        batch = leaves(as_shapes(input_shape))[0][:1]
        return map_shapes(batch.concatenate, self._output_shape)

    def get_config(self) -> dict[str, Any]:
        config = super().get_config()
        config |= zip(("function", "function_type", "module"), _described(self.function))
        config |= zip(("output_shape", "output_shape_type", "output_shape_module"), _described(self._output_shape))
        if self.mask is not None:
            config |= zip(("mask", "mask_type", "mask_module"), _described(self.mask))
        return config | {"arguments": self.arguments}

    @classmethod
    def from_config(cls, config: Mapping[str, Any], custom_objects: Any = None) -> Self:
        """A custom object with the layer's name takes the place of its function, and of all its other code."""
        options, custom = dict(config), get_custom_objects() | (custom_objects or {})
        name = options.get("name")
        for role, where in ("function", "module"), ("output_shape", "output_shape_module"), ("mask", "mask_module"):
            kind, module = options.pop(f"{role}_type", "raw"), sys.modules.get(options.pop(where, None) or "__main__")
            if name in custom and (role == "function" or (role, kind) == ("output_shape", "lambda")):
                options[role] = custom[name] if role == "function" else None
            elif kind == "lambda":
                namespace = {"tf": tf, "K": tf.keras.backend, **(vars(module) if module else {}), **custom}
                options[role] = func_load(options[role], namespace, name)
            elif kind == "function":
                options[role] = deserialize_keras_object(options[role], None, custom, "function in Lambda layer")
            elif kind != "raw":
                raise TypeError(f"Unknown function type {kind!r} in the Lambda layer {name!r}")
        options["arguments"] = {key: _as_argument(value) for key, value in (options.get("arguments") or {}).items()}
        return cls(**options)


def _as_argument(value: Any) -> Any:
    """Keras 2.2 marks the arrays in its JSON."""
    return np.array(value["value"]) if isinstance(value, dict) and value.get("type") == "ndarray" else value
