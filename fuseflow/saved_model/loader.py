"""`tf.saved_model.loader`."""

from fuseflow.frontend.saving.saved_model import contains_saved_model as maybe_saved_model_directory
from fuseflow.frontend.saving.saved_model import load
from fuseflow.namespaces import late_names as _late_names

__all__ = ["load", "maybe_saved_model_directory"]

__getattr__ = _late_names(__name__)
