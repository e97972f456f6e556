"""`tf.version`: that of the TensorFlow whose API fuseflow has, since programs choose their code by it."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.platform.version import (VERSION as VERSION)

__all__ = [
    "VERSION",
]
