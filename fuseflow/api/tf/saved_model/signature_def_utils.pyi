"""`tf.saved_model.signature_def_utils`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.saving.signature_defs import (
    build_signature_def as build_signature_def, classification_signature_def as classification_signature_def,
    is_valid_signature as is_valid_signature, predict_signature_def as predict_signature_def,
    regression_signature_def as regression_signature_def,
)

__all__ = [
    "build_signature_def", "classification_signature_def", "is_valid_signature", "predict_signature_def",
    "regression_signature_def",
]
