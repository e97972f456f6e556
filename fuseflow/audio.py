"""`tf.audio`."""

from fuseflow.frontend.ops.audio import decode_wav

__all__ = ["decode_wav"]
