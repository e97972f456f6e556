"""The other names, mostly private, under which TensorFlow has what fuseflow defines for other purposes."""

from fuseflow.exports import export_names

_LEARN = "contrib.learn.python.learn"

# By module of ours: some of its names, and the internal modules that have them.
_PRIVATE = [
    ("frontend.graph.tensor_shape", "as_dimension as_shape", "python.framework.tensor_shape"),
    ("frontend.inputs.tables", "StaticHashTable StaticVocabularyTable", "python.ops.lookup_ops"),
    ("frontend.ops.images.geometry", "ResizeMethod", "python.ops.image_ops python.ops.image_ops_impl"),
    ("frontend.ops.basic", "with_dependencies", "python.ops.control_flow_ops"),
    ("frontend.train.moving_averages", "assign_moving_average", "python.training.moving_averages"),
    ("frontend.variables.initializers", "Initializer", "python.ops.init_ops"),
    ("frontend.variables.sharing", "_ReuseMode", "python.ops.variable_scope"),
    ("frontend.variables.variable", "Variable", "python.ops.variables"),
    ("frontend.graph.composites", "CompositeTensor=Composite", "python.framework.composite_tensor"),
    ("frontend.graph.static_values", "constant_value_as_shape", "python.framework.tensor_util"),
    ("frontend.saving.checkpoint_reading", "NewCheckpointReader", "python.pywrap_tensorflow"),
    ("libraries.contrib.learn.preprocessing", "VocabularyProcessor tokenizer", f"{_LEARN}.preprocessing.text"),
    ("libraries.tutorials.mnist", "DataSet dense_to_one_hot read_data_sets", f"{_LEARN}.datasets.mnist"),
    ("libraries.tutorials.mnist", "extract_images extract_labels", f"{_LEARN}.datasets.mnist"),
    ("tools.inspection.timeline", "Timeline", "python.client.timeline"),
]  # fmt: skip

for _module, _names, _spaces in _PRIVATE:
    export_names(f"fuseflow.{_module}", _names, *_spaces.split())

export_names("fuseflow", "batch_to_space_nd gather_nd reshape reverse roll scatter_nd space_to_batch_nd tile", "manip")
export_names("fuseflow", "tables_initializer", "initializers")
export_names("fuseflow", "constant_value=get_static_value make_ndarray make_tensor_proto", "contrib.util")
export_names("fuseflow", "string_split", "python.ops.string_ops")
export_names("fuseflow", "broadcast_shape=broadcast_static_shape", "python.framework.common_shapes")
