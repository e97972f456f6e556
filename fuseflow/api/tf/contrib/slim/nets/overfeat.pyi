"""`tf.contrib.slim.nets.overfeat`."""
# Written by tools/generate_api.py. Do not edit it.
from tf_slim.nets.overfeat import (
    overfeat as overfeat, overfeat_arg_scope as overfeat_arg_scope, trunc_normal as trunc_normal,
)

__all__ = [
    "overfeat", "overfeat_arg_scope", "trunc_normal",
]
