"""`tf.graph_util`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.graphdef.graph_util import (
    convert_variables_to_constants as convert_variables_to_constants, extract_sub_graph as extract_sub_graph,
    remove_training_nodes as remove_training_nodes, tensor_shape_from_node_def_name as tensor_shape_from_node_def_name,
)
from fuseflow.frontend.graphdef.importing.importer import (import_graph_def as import_graph_def)
from fuseflow.libraries.internals.framework import (must_run_on_cpu as must_run_on_cpu)

__all__ = [
    "convert_variables_to_constants", "extract_sub_graph", "import_graph_def", "must_run_on_cpu",
    "remove_training_nodes", "tensor_shape_from_node_def_name",
]
