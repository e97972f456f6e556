"""The collections to which layers add their variables and their named outputs."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export


@export("contrib.layers.utils.collect_named_outputs")
def collect_named_outputs(collections: Any, alias: str, outputs: Any) -> Any:
    """Adds `outputs` to the collections, if any, under a name that `convert_collection_to_dict` uses."""
    if collections:
        vars(outputs).setdefault("aliases", []).append(alias.removesuffix("/"))
        tf.add_to_collections(collections, outputs)
    return outputs


@export("contrib.layers.utils.convert_collection_to_dict")
def convert_collection_to_dict(collection: Any, clear_collection: bool = False) -> OrderedDict[str, Any]:
    """The tensors of a collection by their aliases, or else by their names."""
    tensors = tf.get_collection(collection)
    if clear_collection:
        tf.get_default_graph().clear_collection(collection)
    return OrderedDict((alias, x) for x in tensors for alias in getattr(x, "aliases", [x.name.removesuffix(":0")]))


@export("contrib.layers.utils.get_variable_collections")
def get_variable_collections(variables_collections: Any, name: str) -> Any:
    """The collections for a layer's variable: there may be one list for all, or a dictionary of lists by name."""
    return variables_collections.get(name) if isinstance(variables_collections, Mapping) else variables_collections
