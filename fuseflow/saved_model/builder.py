"""`tf.saved_model.builder`."""

from fuseflow.frontend.saving.saved_model import SavedModelBuilder

__all__ = ["SavedModelBuilder"]
