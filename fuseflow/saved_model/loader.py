"""`tf.saved_model.loader`."""

from fuseflow.frontend.saving.saved_model import contains_saved_model as maybe_saved_model_directory
from fuseflow.frontend.saving.saved_model import load

__all__ = ["load", "maybe_saved_model_directory"]
