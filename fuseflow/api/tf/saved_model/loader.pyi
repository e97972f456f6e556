"""`tf.saved_model.loader`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.saving.saved_model import (load as load, contains_saved_model as maybe_saved_model_directory)

__all__ = [
    "load", "maybe_saved_model_directory",
]
