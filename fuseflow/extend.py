"""Adding ops and devices of one's own. TensorFlow has no such module: see docs/extending.md."""

from fuseflow.frontend.user_ops import register_op
from fuseflow.namespaces import late_names as _late_names
from fuseflow.runtime.array_device import Device
from fuseflow.runtime.device_types import register_device

__all__ = ["Device", "register_device", "register_op"]


__getattr__ = _late_names(__name__)
