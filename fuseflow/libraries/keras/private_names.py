"""What programs import from the modules of `tensorflow.python.keras` that `tf.keras` does not offer."""

from fuseflow.exports import export_names

_PRIVATE = {  # by our module: its names, and TensorFlow's modules that have them
    "backend.graph_state": ("get_graph symbolic_learning_phase track_variable unique_object_name", "backend"),
    "backend.sessions": ("GraphExecutionFunction=Function", "backend"),
    "backend.tensors": ("is_keras_tensor is_placeholder", "backend"),
    "callbacks.reporting": ("TensorBoard", "callbacks"),
    "engine.input_spec": ("assert_input_compatibility", "engine.input_spec"),
    "engine.network": ("Network", "engine.network", "engine.training", "models"),
    "engine.nodes": ("Node", "engine.node", "engine.base_layer"),
    "engine.op_layers": ("AddLoss AddMetric TensorFlowOpLayer", "engine.base_layer"),
    "layers.batch_norm": ("BatchNormalizationBase=BatchNormalization", "layers.normalization"),
    "layers.convolution": ("Conv SeparableConv", "layers.convolutional"),
    "losses.classes": ("LossFunctionWrapper", "losses"),
    "losses.functions": ("huber_loss", "losses"),
    "losses.weighting": ("ReductionV2 compute_weighted_loss", "utils.losses_utils"),
    "metrics.accuracies": ("accuracy", "metrics"),
    "metrics.means": ("MeanMetricWrapper", "metrics"),
}
for _module, (_names, *_paths) in _PRIVATE.items():
    export_names(f"fuseflow.libraries.keras.{_module}", _names, *(f"python.keras.{path}" for path in _paths))

export_names("fuseflow.frontend.graph.scopes", "name_scope", "python.keras.backend")
export_names("fuseflow.libraries.keras.losses.weighting", "ReductionV2", "python.ops.losses.loss_reduction")
export_names(
    "fuseflow.libraries.keras.optimizers.older",
    "sgd=SGD rmsprop=RMSprop adagrad=Adagrad adadelta=Adadelta adam=Adam adamax=Adamax nadam=Nadam",
    "python.keras.optimizers",
)
