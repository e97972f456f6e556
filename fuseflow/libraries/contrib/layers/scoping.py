"""What the layers of `tf.contrib.layers` share: their scopes, the names of their variables, and their last steps."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.frontend.variables.partitioned import parts_of
from fuseflow.libraries.contrib.framework.variables import model_variable
from fuseflow.libraries.contrib.layers import utils

# What `tf.layers` calls a variable, and what it is called here.
_RENAMED = {
    "bias": "biases",
    "depthwise_kernel": "depthwise_weights",
    "kernel": "weights",
    "pointwise_kernel": "pointwise_weights",
}


def _model_getter(getter: Callable[..., Any], name: str, **options: Any) -> Any:
    scope, slash, last = name.rpartition("/")
    passed = {key: options.pop(key) for key in ("reuse", "validate_shape", "constraint") if key in options}
    return model_variable(
        scope + slash + _RENAMED.get(last, last), custom_getter=lambda **own: getter(**own, **passed), **options
    )


def layer_scope(scope: Any, default_name: str, inputs: Any, reuse: Any) -> tf.variable_scope:
    """A scope in which the layers of `tf.layers` make model variables, named as in `tf.contrib.layers`."""
    return tf.variable_scope(scope, default_name, [inputs], reuse=reuse, custom_getter=_model_getter)


def collect_variables(variables_collections: Any, kind: str, *variables: Any) -> None:
    """Adds these variables, which may be None, to the collections that the user asked for that kind."""
    for key in utils.get_variable_collections(variables_collections, kind) or ():
        collection = tf.get_collection_ref(key)
        parts = [part for var in variables if var is not None for part in parts_of(var)]
        collection.extend(part for part in parts if not any(part is x for x in collection))


def finish(
    outputs: Any,
    name: str,
    outputs_collections: Any,
    activation_fn: Any = None,
    normalizer_fn: Any = None,
    normalizer_params: Any = None,
) -> tf.Tensor:
    """Normalises, activates and collects a layer's outputs."""
    if normalizer_fn is not None:
        outputs = normalizer_fn(outputs, **(normalizer_params or {}))
    if activation_fn is not None:
        outputs = activation_fn(outputs)
    return utils.collect_named_outputs(outputs_collections, name, outputs)


def channels_first(data_format: str | None) -> bool:
    if data_format not in (None, "NWC", "NCW", "NHWC", "NCHW", "NDHWC", "NCDHW"):
        raise ValueError(f"Invalid data_format: {data_format!r}")
    return bool(data_format and data_format.startswith("NC"))
