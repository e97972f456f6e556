"""`tf.config`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.config import (experimental as experimental, optimizer as optimizer, threading as threading)
from fuseflow.libraries.platform.config import (
    experimental_list_devices as experimental_list_devices, get_soft_device_placement as get_soft_device_placement,
    set_soft_device_placement as set_soft_device_placement,
)

__all__ = [
    "experimental", "experimental_list_devices", "get_soft_device_placement", "optimizer", "set_soft_device_placement",
    "threading",
]
