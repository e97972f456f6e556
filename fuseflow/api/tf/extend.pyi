"""Adding ops and devices of one's own. TensorFlow has no such module: see docs/extending.md."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.user_ops import (register_op as register_op)
from fuseflow.runtime.devices.array_device import (Device as Device)
from fuseflow.runtime.devices.device_types import (register_device as register_device)

__all__ = [
    "Device", "register_device", "register_op",
]
