"""`tf.saved_model.tag_constants`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.saving.saved_model import (GPU as GPU, SERVING as SERVING, TPU as TPU, TRAINING as TRAINING)

__all__ = [
    "GPU", "SERVING", "TPU", "TRAINING",
]
