"""`tf.layers`: layers as classes, and as functions that make one and call it."""

from fuseflow.frontend.layers.base import InputSpec, Layer

__all__ = ["InputSpec", "Layer"]
