"""The collections to which layers add their variables and their named outputs."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any

import fuseflow as tf
from fuseflow.frontend.layers.modes import smart_cond
from fuseflow.frontend.layers.modes import smart_constant_value as constant_value
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "collect_named_outputs", "constant_value", "convert_collection_to_dict", "get_variable_collections", "smart_cond",
]  # fmt: skip


def collect_named_outputs(collections: Any, alias: str, outputs: Any) -> Any:
    """Adds `outputs` to the collections, if any, under a name that `convert_collection_to_dict` uses."""
    if collections:
        vars(outputs).setdefault("aliases", []).append(alias.removesuffix("/"))
        tf.add_to_collections(collections, outputs)
    return outputs


def convert_collection_to_dict(collection: Any, clear_collection: bool = False) -> OrderedDict[str, Any]:
    """The tensors of a collection by their aliases, or else by their names."""
    tensors = tf.get_collection(collection)
    if clear_collection:
        tf.get_default_graph().clear_collection(collection)
    return OrderedDict((alias, x) for x in tensors for alias in getattr(x, "aliases", [x.name.removesuffix(":0")]))


def get_variable_collections(variables_collections: Any, name: str) -> Any:
    """The collections for a layer's variable: there may be one list for all, or a dictionary of lists by name."""
    return variables_collections.get(name) if isinstance(variables_collections, Mapping) else variables_collections


__getattr__ = _late_names(__name__)
