"""`tf.contrib.layers.utils`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.control.modes import (smart_constant_value as constant_value, smart_cond as smart_cond)
from fuseflow.libraries.contrib.layers.utils import (
    collect_named_outputs as collect_named_outputs, convert_collection_to_dict as convert_collection_to_dict,
    get_variable_collections as get_variable_collections,
)

__all__ = [
    "collect_named_outputs", "constant_value", "convert_collection_to_dict", "get_variable_collections", "smart_cond",
]
