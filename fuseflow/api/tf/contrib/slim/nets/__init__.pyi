"""`tf.contrib.slim.nets`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.slim.nets import (
    alexnet as alexnet, inception as inception, overfeat as overfeat, resnet_utils as resnet_utils,
    resnet_v1 as resnet_v1, resnet_v2 as resnet_v2, vgg as vgg,
)

__all__ = [
    "alexnet", "inception", "overfeat", "resnet_utils", "resnet_v1", "resnet_v2", "vgg",
]
