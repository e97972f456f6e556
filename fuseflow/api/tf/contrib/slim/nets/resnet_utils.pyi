"""`tf.contrib.slim.nets.resnet_utils`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.nets.resnet_utils import (
    Block as Block, conv2d_same as conv2d_same, resnet_arg_scope as resnet_arg_scope,
    stack_blocks_dense as stack_blocks_dense, subsample as subsample,
)

__all__ = [
    "Block", "conv2d_same", "resnet_arg_scope", "stack_blocks_dense", "subsample",
]
