"""`tf.saved_model.tag_constants`."""

from fuseflow.frontend.saving.saved_model import GPU, SERVING, TPU, TRAINING
from fuseflow.namespaces import late_names as _late_names

__all__ = ["GPU", "SERVING", "TPU", "TRAINING"]

__getattr__ = _late_names(__name__)
