"""`tf.audio`."""

from fuseflow.frontend.ops.audio import decode_wav
from fuseflow.namespaces import late_names as _late_names

__all__ = ["decode_wav"]

__getattr__ = _late_names(__name__)
