"""`tf.saved_model.main_op`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.saving.main_op import (main_op as main_op, main_op_with_restore as main_op_with_restore)

__all__ = [
    "main_op", "main_op_with_restore",
]
