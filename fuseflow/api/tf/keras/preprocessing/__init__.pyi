"""`tf.keras.preprocessing`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.keras.preprocessing import (image as image, sequence as sequence, text as text)

__all__ = [
    "image", "sequence", "text",
]
