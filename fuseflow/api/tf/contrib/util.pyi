"""`tf.contrib.util`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow import (
    get_static_value as constant_value, make_ndarray as make_ndarray, make_tensor_proto as make_tensor_proto,
)
from fuseflow.libraries.contrib.framework.tensors import (ops_used_by_graph_def as ops_used_by_graph_def)

__all__ = [
    "constant_value", "make_ndarray", "make_tensor_proto", "ops_used_by_graph_def",
]
