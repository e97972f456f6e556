"""`tf.saved_model.builder`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.saving.saved_model import (SavedModelBuilder as SavedModelBuilder)

__all__ = [
    "SavedModelBuilder",
]
