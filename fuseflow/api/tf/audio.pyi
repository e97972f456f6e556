"""`tf.audio`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.audio import (decode_wav as decode_wav, encode_wav as encode_wav)

__all__ = [
    "decode_wav", "encode_wav",
]
