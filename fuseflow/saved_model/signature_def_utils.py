"""`tf.saved_model.signature_def_utils`."""

from fuseflow.frontend.saving.signature_defs import (
    build_signature_def,
    classification_signature_def,
    is_valid_signature,
    predict_signature_def,
    regression_signature_def,
)
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "build_signature_def", "classification_signature_def", "is_valid_signature", "predict_signature_def",
    "regression_signature_def",
]  # fmt: skip

__getattr__ = _late_names(__name__)
