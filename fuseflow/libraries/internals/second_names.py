"""The private names under which TensorFlow has what fuseflow defines for other purposes."""

from fuseflow.exports import export_names

# By module of ours: some of its names, and the internal modules that have them.
_PRIVATE = [
    ("frontend.graph.tensor_shape", "as_dimension as_shape", "python.framework.tensor_shape"),
    ("frontend.inputs.tables", "HashTable", "python.ops.lookup_ops"),
    ("frontend.inputs.tables", "StaticHashTable StaticVocabularyTable", "python.ops.lookup_ops"),
    ("frontend.ops.images.geometry", "ResizeMethod", "python.ops.image_ops python.ops.image_ops_impl"),
    ("frontend.variables.updates", "is_variable_initialized", "python.ops.state_ops"),
    ("frontend.ops.basic", "with_dependencies", "python.ops.control_flow_ops"),
    ("frontend.train.moving_averages", "assign_moving_average", "python.training.moving_averages"),
    ("frontend.train.slots", "create_slot", "python.training.slot_creator"),
    ("frontend.variables.initializers", "Initializer", "python.ops.init_ops"),
    ("frontend.variables.sharing", "_ReuseMode", "python.ops.variable_scope"),
    ("frontend.variables.variable", "Variable RefVariable=Variable", "python.ops.variables"),
    ("libraries.tutorials.mnist", "DataSet read_data_sets", "contrib.learn.python.learn.datasets.mnist"),
    ("tools.inspection.timeline", "Timeline", "python.client.timeline"),
]  # fmt: skip

for _module, _names, _spaces in _PRIVATE:
    export_names(f"fuseflow.{_module}", _names, *_spaces.split())
