"""`tf.saved_model.utils`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.saving.signature_defs import (
    build_tensor_info as build_tensor_info, get_tensor_from_tensor_info as get_tensor_from_tensor_info,
)

__all__ = [
    "build_tensor_info", "get_tensor_from_tensor_info",
]
