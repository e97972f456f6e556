"""`tf.contrib.layers.utils`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.control.modes import (smart_constant_value as constant_value, smart_cond as smart_cond)
from fuseflow.libraries.contrib.layers.utils import (
    collect_named_outputs as collect_named_outputs, convert_collection_to_dict as convert_collection_to_dict,
    get_variable_collections as get_variable_collections,
)
from tf_slim.layers.utils import (
    NamedOutputs as NamedOutputs, append_tensor_alias as append_tensor_alias, channel_dimension as channel_dimension,
    gather_tensors_aliases as gather_tensors_aliases, get_tensor_aliases as get_tensor_aliases,
    last_dimension as last_dimension, n_positive_integers as n_positive_integers, static_cond as static_cond,
    two_element_tuple as two_element_tuple,
)

__all__ = [
    "NamedOutputs", "append_tensor_alias", "channel_dimension", "collect_named_outputs", "constant_value",
    "convert_collection_to_dict", "gather_tensors_aliases", "get_tensor_aliases", "get_variable_collections",
    "last_dimension", "n_positive_integers", "smart_cond", "static_cond", "two_element_tuple",
]
