"""`tf.saved_model.utils`."""

from fuseflow.frontend.saving.signature_defs import build_tensor_info, get_tensor_from_tensor_info
from fuseflow.namespaces import late_names as _late_names

__all__ = ["build_tensor_info", "get_tensor_from_tensor_info"]

__getattr__ = _late_names(__name__)
