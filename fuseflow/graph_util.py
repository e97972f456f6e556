"""`tf.graph_util`."""

from fuseflow.frontend.exchange.graph_util import (
    convert_variables_to_constants,
    extract_sub_graph,
    remove_training_nodes,
    tensor_shape_from_node_def_name,
)
from fuseflow.frontend.exchange.importer import import_graph_def
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "convert_variables_to_constants", "extract_sub_graph", "import_graph_def", "remove_training_nodes",
    "tensor_shape_from_node_def_name",
]  # fmt: skip

__getattr__ = _late_names(__name__)
