"""Adding ops and devices of one's own. TensorFlow has no such module: see docs/extending.md."""

from fuseflow.frontend.user_ops import register_op

__all__ = ["register_op"]
