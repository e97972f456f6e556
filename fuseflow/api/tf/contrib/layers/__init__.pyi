"""`tf.contrib.layers`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.layers import (initializers as initializers, regularizers as regularizers, utils as utils)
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

__all__ = [
    "OPTIMIZER_CLS_NAMES", "OPTIMIZER_SUMMARIES", "apply_regularization", "avg_pool2d", "avg_pool3d", "batch_norm",
    "bias_add", "conv1d", "conv2d", "conv2d_transpose", "conv3d", "conv3d_transpose", "convolution", "convolution1d",
    "convolution2d", "convolution2d_transpose", "convolution3d", "convolution3d_transpose", "dropout", "elu",
    "embed_sequence", "flatten", "fully_connected", "group_norm", "initializers", "instance_norm", "l1_l2_regularizer",
    "l1_regularizer", "l2_regularizer", "layer_norm", "linear", "max_pool2d", "max_pool3d", "maxout",
    "one_hot_encoding", "optimize_loss", "regularizers", "relu", "relu6", "repeat", "separable_conv2d",
    "separable_convolution2d", "softmax", "stack", "sum_regularizer", "unit_norm", "utils",
    "variance_scaling_initializer", "xavier_initializer", "xavier_initializer_conv2d",
]
