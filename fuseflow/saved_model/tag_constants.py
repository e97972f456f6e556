"""`tf.saved_model.tag_constants`."""

from fuseflow.frontend.saving.saved_model import GPU, SERVING, TPU, TRAINING

__all__ = ["GPU", "SERVING", "TPU", "TRAINING"]
