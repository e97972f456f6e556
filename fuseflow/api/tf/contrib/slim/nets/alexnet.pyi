"""`tf.contrib.slim.nets.alexnet`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.nets.alexnet import (
    alexnet_v2 as alexnet_v2, alexnet_v2_arg_scope as alexnet_v2_arg_scope, trunc_normal as trunc_normal,
)

__all__ = [
    "alexnet_v2", "alexnet_v2_arg_scope", "trunc_normal",
]
