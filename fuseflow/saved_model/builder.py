"""`tf.saved_model.builder`."""

from fuseflow.frontend.saving.saved_model import SavedModelBuilder
from fuseflow.namespaces import late_names as _late_names

__all__ = ["SavedModelBuilder"]

__getattr__ = _late_names(__name__)
