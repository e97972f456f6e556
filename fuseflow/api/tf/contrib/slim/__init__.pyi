"""`tf.contrib.slim`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.slim import (
    data_decoder as data_decoder, data_provider as data_provider, dataset as dataset,
    dataset_data_provider as dataset_data_provider, evaluation as evaluation, initializers as initializers,
    layers as layers, learning as learning, losses as losses, metrics as metrics, model_analyzer as model_analyzer,
    nest as nest, nets as nets, parallel_reader as parallel_reader, prefetch_queue as prefetch_queue, queues as queues,
    regularizers as regularizers, summaries as summaries, tfexample_decoder as tfexample_decoder, utils as utils,
)
from fuseflow.frontend.control.modes import (smart_cond as smart_cond, smart_constant_value as smart_constant_value)
from fuseflow.frontend.graph.conversion import (is_tensor as is_tensor)
from fuseflow.frontend.ops.arrays.sorting import (argsort as argsort, sort as sort)
from fuseflow.frontend.saving.warm_starting import (load_embedding_initializer as load_embedding_initializer)
from fuseflow.frontend.variables.global_step import (
    assert_global_step as assert_global_step, create_global_step as create_global_step,
    get_global_step as get_global_step, get_or_create_global_step as get_or_create_global_step,
)
from fuseflow.libraries.contrib.framework.arg_scopes import (
    add_arg_scope as add_arg_scope, arg_scope as arg_scope, arg_scoped_arguments as arg_scoped_arguments,
    current_arg_scope as current_arg_scope, has_arg_scope as has_arg_scope,
)
from fuseflow.libraries.contrib.framework.checkpoints import (
    init_from_checkpoint as init_from_checkpoint, list_variables as list_variables, load_checkpoint as load_checkpoint,
    load_variable as load_variable,
)
from fuseflow.libraries.contrib.framework.tensors import (
    assert_or_get_global_step as assert_or_get_global_step, assert_scalar_int as assert_scalar_int,
    get_placeholders as get_placeholders, get_variable_full_name as get_variable_full_name,
    reduce_sum_n as reduce_sum_n, with_same_shape as with_same_shape, with_shape as with_shape,
    zero_initializer as zero_initializer,
)
from fuseflow.libraries.contrib.framework.variables import (
    add_model_variable as add_model_variable, assign_from_checkpoint as assign_from_checkpoint,
    assign_from_checkpoint_fn as assign_from_checkpoint_fn, assign_from_values as assign_from_values,
    assign_from_values_fn as assign_from_values_fn, filter_variables as filter_variables,
    get_local_variables as get_local_variables, get_model_variables as get_model_variables,
    get_trainable_variables as get_trainable_variables, get_unique_variable as get_unique_variable,
    get_variables as get_variables, get_variables_by_name as get_variables_by_name,
    get_variables_by_suffix as get_variables_by_suffix, get_variables_to_restore as get_variables_to_restore,
    global_variable as global_variable, local_variable as local_variable, model_variable as model_variable,
    variable as variable,
)
from fuseflow.libraries.contrib.layers.initializers import (
    variance_scaling_initializer as variance_scaling_initializer, xavier_initializer as xavier_initializer,
    xavier_initializer as xavier_initializer_conv2d,
)
from fuseflow.libraries.contrib.layers.normalization import (
    batch_norm as batch_norm, group_norm as group_norm, instance_norm as instance_norm, layer_norm as layer_norm,
)
from fuseflow.libraries.contrib.layers.optimizers import (
    OPTIMIZER_CLS_NAMES as OPTIMIZER_CLS_NAMES, OPTIMIZER_SUMMARIES as OPTIMIZER_SUMMARIES,
    optimize_loss as optimize_loss,
)
from fuseflow.libraries.contrib.layers.regularizers import (
    apply_regularization as apply_regularization, l1_l2_regularizer as l1_l2_regularizer,
    l1_regularizer as l1_regularizer, l2_regularizer as l2_regularizer, sum_regularizer as sum_regularizer,
)
from fuseflow.libraries.contrib.layers.weighted import (
    bias_add as bias_add, conv1d as conv1d, conv2d as conv2d, conv2d_transpose as conv2d_transpose, conv3d as conv3d,
    conv3d_transpose as conv3d_transpose, convolution as convolution, convolution1d as convolution1d,
    convolution2d as convolution2d, convolution2d_transpose as convolution2d_transpose, convolution3d as convolution3d,
    convolution3d_transpose as convolution3d_transpose, elu as elu, embed_sequence as embed_sequence,
    fully_connected as fully_connected, linear as linear, relu as relu, relu6 as relu6,
    separable_convolution2d as separable_conv2d, separable_convolution2d as separable_convolution2d,
)
from fuseflow.libraries.contrib.layers.weightless import (
    avg_pool2d as avg_pool2d, avg_pool3d as avg_pool3d, dropout as dropout, flatten as flatten,
    max_pool2d as max_pool2d, max_pool3d as max_pool3d, maxout as maxout, one_hot_encoding as one_hot_encoding,
    repeat as repeat, softmax as softmax, stack as stack, unit_norm as unit_norm,
)
from fuseflow.libraries.contrib.wrappers import (
    embedding_lookup_unique as embedding_lookup_unique, remove_squeezable_dimensions as remove_squeezable_dimensions,
    safe_embedding_lookup_sparse as safe_embedding_lookup_sparse,
)
from fuseflow.libraries.internals.deprecation import (
    deprecated as deprecated, deprecated_arg_values as deprecated_arg_values, deprecated_args as deprecated_args,
)
from fuseflow.libraries.internals.framework import (
    get_graph_from_inputs as get_graph_from_inputs, get_name_scope as get_name_scope,
    prepend_name_scope as prepend_name_scope, smart_case as smart_case, strip_name_scope as strip_name_scope,
)
from tf_slim.layers.layers import (
    GDN as GDN, conv2d_in_plane as conv2d_in_plane, convolution2d_in_plane as convolution2d_in_plane,
    dense_to_sparse as dense_to_sparse, gdn as gdn, images_to_sequence as images_to_sequence,
    legacy_fully_connected as legacy_fully_connected, legacy_linear as legacy_linear, legacy_relu as legacy_relu,
    pool as pool, scale_gradient as scale_gradient, sequence_to_images as sequence_to_images,
    spatial_softmax as spatial_softmax,
)
from tf_slim.layers.optimizers import (adaptive_clipping_fn as adaptive_clipping_fn)
from tf_slim.layers.rev_block_lib import (
    RevBlock as RevBlock, recompute_grad as recompute_grad, rev_block as rev_block,
)
from tf_slim.layers.summaries import (
    summarize_activation as summarize_activation, summarize_activations as summarize_activations,
    summarize_collection as summarize_collection, summarize_tensor as summarize_tensor,
    summarize_tensors as summarize_tensors,
)
from tf_slim.ops.variables import (VariableDeviceChooser as VariableDeviceChooser)

__all__ = [
    "GDN", "OPTIMIZER_CLS_NAMES", "OPTIMIZER_SUMMARIES", "RevBlock", "VariableDeviceChooser", "adaptive_clipping_fn",
    "add_arg_scope", "add_model_variable", "apply_regularization", "arg_scope", "arg_scoped_arguments", "argsort",
    "assert_global_step", "assert_or_get_global_step", "assert_scalar_int", "assign_from_checkpoint",
    "assign_from_checkpoint_fn", "assign_from_values", "assign_from_values_fn", "avg_pool2d", "avg_pool3d",
    "batch_norm", "bias_add", "conv1d", "conv2d", "conv2d_in_plane", "conv2d_transpose", "conv3d", "conv3d_transpose",
    "convolution", "convolution1d", "convolution2d", "convolution2d_in_plane", "convolution2d_transpose",
    "convolution3d", "convolution3d_transpose", "create_global_step", "current_arg_scope", "data_decoder",
    "data_provider", "dataset", "dataset_data_provider", "dense_to_sparse", "deprecated", "deprecated_arg_values",
    "deprecated_args", "dropout", "elu", "embed_sequence", "embedding_lookup_unique", "evaluation", "filter_variables",
    "flatten", "fully_connected", "gdn", "get_global_step", "get_graph_from_inputs", "get_local_variables",
    "get_model_variables", "get_name_scope", "get_or_create_global_step", "get_placeholders", "get_trainable_variables",
    "get_unique_variable", "get_variable_full_name", "get_variables", "get_variables_by_name",
    "get_variables_by_suffix", "get_variables_to_restore", "global_variable", "group_norm", "has_arg_scope",
    "images_to_sequence", "init_from_checkpoint", "initializers", "instance_norm", "is_tensor", "l1_l2_regularizer",
    "l1_regularizer", "l2_regularizer", "layer_norm", "layers", "learning", "legacy_fully_connected", "legacy_linear",
    "legacy_relu", "linear", "list_variables", "load_checkpoint", "load_embedding_initializer", "load_variable",
    "local_variable", "losses", "max_pool2d", "max_pool3d", "maxout", "metrics", "model_analyzer", "model_variable",
    "nest", "nets", "one_hot_encoding", "optimize_loss", "parallel_reader", "pool", "prefetch_queue",
    "prepend_name_scope", "queues", "recompute_grad", "reduce_sum_n", "regularizers", "relu", "relu6",
    "remove_squeezable_dimensions", "repeat", "rev_block", "safe_embedding_lookup_sparse", "scale_gradient",
    "separable_conv2d", "separable_convolution2d", "sequence_to_images", "smart_case", "smart_cond",
    "smart_constant_value", "softmax", "sort", "spatial_softmax", "stack", "strip_name_scope", "sum_regularizer",
    "summaries", "summarize_activation", "summarize_activations", "summarize_collection", "summarize_tensor",
    "summarize_tensors", "tfexample_decoder", "unit_norm", "utils", "variable", "variance_scaling_initializer",
    "with_same_shape", "with_shape", "xavier_initializer", "xavier_initializer_conv2d", "zero_initializer",
]
