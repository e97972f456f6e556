"""`tf.contrib.layers`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.layers import (
    initializers as initializers, regularizers as regularizers, summaries as summaries, utils as utils,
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
    embedding_lookup_unique as embedding_lookup_unique, safe_embedding_lookup_sparse as safe_embedding_lookup_sparse,
)
from tf_slim.layers.layers import (
    GDN as GDN, conv2d_in_plane as conv2d_in_plane, convolution2d_in_plane as convolution2d_in_plane,
    dense_to_sparse as dense_to_sparse, gdn as gdn, images_to_sequence as images_to_sequence,
    legacy_fully_connected as legacy_fully_connected, legacy_linear as legacy_linear, legacy_relu as legacy_relu,
    scale_gradient as scale_gradient, sequence_to_images as sequence_to_images, spatial_softmax as spatial_softmax,
)
from tf_slim.layers.rev_block_lib import (
    RevBlock as RevBlock, recompute_grad as recompute_grad, rev_block as rev_block,
)
from tf_slim.layers.summaries import (
    summarize_activation as summarize_activation, summarize_activations as summarize_activations,
    summarize_collection as summarize_collection, summarize_tensor as summarize_tensor,
    summarize_tensors as summarize_tensors,
)

__all__ = [
    "GDN", "OPTIMIZER_CLS_NAMES", "OPTIMIZER_SUMMARIES", "RevBlock", "apply_regularization", "avg_pool2d", "avg_pool3d",
    "batch_norm", "bias_add", "conv1d", "conv2d", "conv2d_in_plane", "conv2d_transpose", "conv3d", "conv3d_transpose",
    "convolution", "convolution1d", "convolution2d", "convolution2d_in_plane", "convolution2d_transpose",
    "convolution3d", "convolution3d_transpose", "dense_to_sparse", "dropout", "elu", "embed_sequence",
    "embedding_lookup_unique", "flatten", "fully_connected", "gdn", "group_norm", "images_to_sequence", "initializers",
    "instance_norm", "l1_l2_regularizer", "l1_regularizer", "l2_regularizer", "layer_norm", "legacy_fully_connected",
    "legacy_linear", "legacy_relu", "linear", "max_pool2d", "max_pool3d", "maxout", "one_hot_encoding", "optimize_loss",
    "recompute_grad", "regularizers", "relu", "relu6", "repeat", "rev_block", "safe_embedding_lookup_sparse",
    "scale_gradient", "separable_conv2d", "separable_convolution2d", "sequence_to_images", "softmax", "spatial_softmax",
    "stack", "sum_regularizer", "summaries", "summarize_activation", "summarize_activations", "summarize_collection",
    "summarize_tensor", "summarize_tensors", "unit_norm", "utils", "variance_scaling_initializer", "xavier_initializer",
    "xavier_initializer_conv2d",
]
